#pragma once

#include "harness/analysis/crossover.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {

/// Who wins, from which size, and which cost decides it, in the run's own numbers. `sizes` are those of the
/// duels.
std::string explain(const Results& results, const Rows& rows, const Scenario& scenario,
                    const std::vector<Index>& sizes, const Crossover& crossover);

/// An estimated size, to three digits: "41,300".
std::string estimate_text(double size);

}  // namespace breakeven
