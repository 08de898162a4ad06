#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Of a GPU that was throttled, ran far below its clock, or stalled.
std::vector<std::string> condition_warnings(const Results& results);

/// Empty unless other programs were on the GPU.
std::string sharing_warning(const Machine& machine);

}  // namespace breakeven
