#pragma once

#include <algorithm>

#include "common/layout.hpp"

namespace breakeven {

/// The seconds of searching and of further samples that one size deserves where no budget is tighter. It also
/// weighs the sizes against each other, for dividing a budget and for the progress bar.
inline double effort_s(const Problem& problem) {
  const double by_bytes_s = static_cast<double>(traffic_of(problem).working_set_bytes) / 200e6;
  return std::min(8.0, 0.3 + by_bytes_s + problem.flops / 20e9);
}

}  // namespace breakeven
