#pragma once

#include <chrono>

namespace breakeven {

/// The host's monotonic clock, in seconds since the process first asked.
inline double now_s() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

template <class Action>
double elapsed_s(Action&& action) {
  const double start_s = now_s();
  action();
  return now_s() - start_s;
}

}  // namespace breakeven
