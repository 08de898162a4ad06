#pragma once

namespace breakeven {

/// Independent chains enough to fill every multiply-add unit, and few enough for 16 registers.
inline constexpr int multiply_add_chains = 12;
inline constexpr int multiply_adds_per_item = multiply_add_chains * 4096;

}  // namespace breakeven
