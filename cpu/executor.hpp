#pragma once

#include "common/partials.hpp"
#include "common/workspace.hpp"
#include "record/run.hpp"

namespace breakeven::cpu {

/// Runs a single-threaded kernel over a range of items, on a team of threads, and joins the partial
/// results. A kernel with stages gets the whole range, and the team to share them.
class Executor {
 public:
  /// Takes `chunk_items` and `beyond_cache` from `tuning`. Without the first, it cuts the range by
  /// its work.
  Executor(Workspace& workspace, Kernel kernel, Workers& team, Range range, const Tuning& tuning);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// For a library call, with a team of one: lets it use this many threads, its own or those of
  /// `lent`.
  void lend_threads(int threads, Threads& lent);

  /// `buffers` are whole. Partial results cover the range alone; a carry starts at item 0 all the
  /// same.
  void run(const Pointers& buffers);

  /// Gives in-out buffers their original contents, each chunk on the thread that will work on it.
  void restore(const Pointers& buffers);

  [[nodiscard]] const Cuts& cuts() const { return cuts_; }
  [[nodiscard]] Index task_count() const { return cuts_.count() * parts_; }
  [[nodiscard]] Index threads_at_work() const {
    return problem_.stages ? team_.count() : std::min<Index>(team_.count(), task_count());
  }

 private:
  struct Lane {
    std::vector<HostMemory> scratch_memory;
    Pointers scratch{};
    StateSlot* state_slot = nullptr;
  };

  void run_chunk(const Pointers& buffers, Range items, Index slot, int lane, Index part,
                 bool carry_only) const;
  void find_carries(const Pointers& buffers);

  Workspace& workspace_;
  const Problem& problem_;
  Kernel kernel_;
  Workers& team_;
  /// How many threads share the same items.
  int parts_;
  Cuts cuts_;
  /// The items before the range, which only a carry depends on.
  Cuts lead_in_;
  Workers::Schedule schedule_;
  bool beyond_cache_;
  int lent_count_ = 1;
  Threads* lent_ = nullptr;
  std::vector<Lane> lanes_;
  StageThreads stage_threads_;
  HostMemory slots_;
  Partials partials_;
  /// One chunk without a carry: it needs no slots.
  bool direct_;
};

}  // namespace breakeven::cpu
