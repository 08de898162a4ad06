#pragma once

#include "common/host_memory.hpp"
#include "common/partials.hpp"
#include "common/workspace.hpp"

namespace breakeven {

/// Runs a workload's loop in the next wider type, over one block of items at a time, so that no
/// wide copy of a whole per-item buffer is ever held.
class WideRunner {
 public:
  /// For each per-item or whole output, the block's window of it.
  using Outputs = std::array<std::vector<std::byte>, max_buffers>;

  /// The loop gets `row_stride` as `Share::stride`.
  WideRunner(const Workspace& workspace, Index row_stride);

  /// The problem with every floating-point type widened.
  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// Partial results and carries go to the given slot of `partials`. Safe from several threads.
  [[nodiscard]] Outputs run(Kernel loop, Range items, const Partials& partials, Index slot) const;

 private:
  [[nodiscard]] std::vector<std::byte> widened(std::size_t buffer, Range items) const;

  const Workspace& workspace_;
  Problem problem_;
  Index row_stride_;
  Outputs whole_inputs_;
};

}  // namespace breakeven
