#pragma once

#include <map>
#include <memory>

#include "common/workers.hpp"

namespace breakeven::cpu {

/// oneTBB's threads, in teams of any size up to `most_threads`.
class ThreadPool {
 public:
  explicit ThreadPool(int most_threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// The calling thread is one of the team.
  Workers& team(Index threads);

  /// Returns once the threads have stopped spinning for more work, so that they do not slow what comes next.
  void settle();

  static std::string library_version();

 private:
  class Team;
  struct Limit;
  std::unique_ptr<Limit> limit_;
  std::map<Index, std::unique_ptr<Team>> teams_;
};

}  // namespace breakeven::cpu
