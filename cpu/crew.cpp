#include "cpu/crew.hpp"

#include <thread>
#include <utility>

#include "base/clock.hpp"

namespace breakeven::cpu {
namespace {

// A thread that has a CPU answers well within this time. One that has none may need ours.
constexpr double prompt_s = 20e-6;
// Longer than the harness or a user's loop takes between two calls, and far shorter than a time
// slice.
constexpr double idle_s = 200e-6;

class Waiting {
 public:
  /// Returns how long the wait has lasted.
  [[nodiscard]] double pause() const {
    const double waited_s = now_s() - start_s_;
    if (waited_s > prompt_s) std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    return waited_s;
  }

 private:
  double start_s_ = now_s();
};

}  // namespace

void Crew::lead(const Job& job, const std::function<void()>& ask_for_helper) {
  job_ = &job;
  for (int share = 1; share < size(); ++share)
    flags_[share].state.store(State::waiting, std::memory_order_release);
  // A helper that is just leaving then either sees its flag, or is seen to be missing.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (int missing = size() - 1 - engaged_; missing > 0; --missing) {
    ++engaged_;
    ask_for_helper();
  }

  do_share(0, 0);
  join();
  if (!has_failed_) return;
  has_failed_ = false;
  std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::do_share(int share, int lane) {
  try {
    (*job_)(share, lane);
  } catch (...) {
    if (!has_failed_.exchange(true)) failure_ = std::current_exception();
  }
}

bool Crew::take(int share, int lane) {
  std::atomic<State>& state = flags_[share].state;
  State expected = State::waiting;
  if (state != expected || !state.compare_exchange_strong(expected, State::begun)) return false;
  do_share(share, lane);
  state.store(State::done, std::memory_order_release);
  return true;
}

// A share stays with its own helper if it can, since its data is in that core's cache.
void Crew::join() {
  Waiting waiting;
  for (double waited_s = 0;; waited_s = waiting.pause()) {
    const bool takes_over = is_short_handed() || waited_s > prompt_s;
    int unfinished = 0;
    for (int share = 1; share < size(); ++share) {
      if (takes_over) take(share, 0);
      unfinished += flags_[share].state == State::done ? 0 : 1;
    }
    if (unfinished == 0) return;
  }
}

void Crew::help(int lane) {
  for (;; ++engaged_) {
    if (lane > 0) help_until_idle(lane);
    --engaged_;
    if (lane == 0 || flags_[lane].state != State::waiting) return;
  }
}

void Crew::help_until_idle(int lane) {
  ++present_;
  for (Waiting waiting; waiting.pause() < idle_s;) {
    bool has_worked = take(lane, lane);
    for (int share = 1; share < size() && is_short_handed(); ++share)
      has_worked = take(share, lane) || has_worked;
    if (has_worked) waiting = {};
  }
  --present_;
}

}  // namespace breakeven::cpu
