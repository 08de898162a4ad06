#pragma once

#include "harness/analysis/costs.hpp"

namespace breakeven {

/// Fills in the verdict's deciding cost, its remedies, and its reason: who wins, from which size and why,
/// whether a larger size could change that, and what would. All of it comes from the rows' numbers.
void explain(const Contest& contest, const Crossover& crossover, Verdict& verdict);

/// An estimated size, to three digits: "41,300".
std::string estimate_text(double size);

}  // namespace breakeven
