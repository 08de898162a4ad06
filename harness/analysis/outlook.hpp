// What could change a verdict.
#pragma once

#include "harness/analysis/costs.hpp"

namespace breakeven {

/// Whether a larger size could. `winner` and `costs` are those of the largest that was measured.
std::string larger_sizes_text(const Contest& contest, Winner winner, const Costs& costs);

/// What would let the GPU win at that size, or help at least. docs/results-format.md names the figures.
Figures remedies_for(const Contest& contest, const Costs& costs);
std::string remedies_text(const Contest& contest, const Figures& remedies);

}  // namespace breakeven
