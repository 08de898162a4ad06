#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <vector>

#include "common/workers.hpp"

namespace breakeven::cpu {

/// Hands the shares of a short call to threads that are already waiting for them. A task scheduler
/// passes work from thread to thread, which takes longer than many a kernel does. Here the leader
/// sets a flag for each helper, and the helper clears it when its share is done.
///
/// It owns no threads. It asks for helpers, which stay until no call has come for a moment. The
/// leader takes over any share that nobody has begun, so a call ends even if no helper ever comes.
class Crew {
 public:
  /// Does one of `size` shares, in the lane of the thread that has taken it.
  using Job = std::function<void(int share, int lane)>;

  explicit Crew(int size) : flags_(size) {}

  /// One thread at a time may call it, which has lane 0. It calls `ask_for_helper` for each helper
  /// that is missing, and some other thread should then call `help` once. Throws what a share
  /// threw.
  void lead(const Job& job, const std::function<void()>& ask_for_helper);
  /// No two helpers have the same lane at once. One with lane 0 leaves straight away.
  void help(int lane);

 private:
  enum class State : std::uint8_t { done, waiting, begun };
  // CPUs fetch cache lines in pairs.
  static constexpr int apart_bytes = 128;
  struct alignas(apart_bytes) Flag {
    std::atomic<State> state = State::done;
  };

  [[nodiscard]] int size() const { return static_cast<int>(flags_.size()); }
  [[nodiscard]] bool is_short_handed() const { return present_ < size() - 1; }
  void do_share(int share, int lane);
  /// False if that share is not waiting.
  bool take(int share, int lane);
  void join();
  void help_until_idle(int lane);

  std::vector<Flag> flags_;
  const Job* job_ = nullptr;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  /// The helpers that were asked for and have not left, and those of them that have come.
  alignas(apart_bytes) std::atomic<int> engaged_ = 0;
  std::atomic<int> present_ = 0;
};

}  // namespace breakeven::cpu
