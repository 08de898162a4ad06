// A probe as it would be on other hardware.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Zero: as it was measured.
struct WhatIf {
  Index threads = 0;
  double cpu_flops = 0;
  double cpu_memory_bytes_per_s = 0;
  double gpu_flops = 0;
  double gpu_memory_bytes_per_s = 0;
  double bus_bytes_per_s = 0;
  double launch_s = 0;
};

/// Changes the probes of results that the model knows on both sides. The peaks are those of `dtype`.
void apply(const WhatIf& what_if, const std::string& dtype, Results& results);

}  // namespace breakeven
