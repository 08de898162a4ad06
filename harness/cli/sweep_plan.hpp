#pragma once

#include "harness/cli/request.hpp"

namespace breakeven {

/// One subject over its sizes.
struct SweepPlan {
  const Workload* workload = nullptr;
  Subject subject;
  std::vector<Index> sizes;
  /// For each size.
  std::vector<double> efforts_s;

  [[nodiscard]] double effort_s() const;
};

/// The sizes are those of --sizes; or the files' own and leading parts of it, each half the next; or doubling
/// sizes with working sets between --from and --up-to. Throws UsageError if any of them is no valid problem.
/// Shards take the workloads in turn, so that rivals always share a node.
std::vector<SweepPlan> plan_sweeps(const Options& options, const std::vector<Entry>& entries,
                                   const Inputs& inputs);

/// The value of --shard: its number from 1, and how many there are. Zeros without it. Throws UsageError.
std::pair<Index, Index> shard_of(const Options& options);

/// The values of --sizes, which must not pass the size of the user's files.
std::vector<Index> asked_sizes(const Options& options, const Workload& workload, const Inputs& inputs);

}  // namespace breakeven
