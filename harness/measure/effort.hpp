#pragma once

#include <algorithm>

#include "common/layout.hpp"

namespace breakeven {

/// The seconds that one size deserves where no budget is tighter. It also weighs the sizes against each other, for
/// dividing a budget and for the progress bar.
inline double effort_s(const Problem& problem) {
  const double by_bytes_s = static_cast<double>(traffic_of(problem).working_set_bytes) / 100e6;
  return std::min(20.0, 0.4 + by_bytes_s + problem.flops / 10e9);
}

}  // namespace breakeven
