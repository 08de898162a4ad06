// The machine's ceilings, and how close each row comes to them.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Rates are the best that the probe saw; fixed costs are medians.
Figures limits_of(const Probe& probe);

/// Gives each measured row the limit that binds it, and the least time under that limit as a share of its
/// median.
void add_limit_shares(Results& results);

/// A warning for each series that beats a ceiling by more than 5%.
std::vector<std::string> ceiling_warnings(const Results& results);

/// By more than 5%.
bool beats_its_limit(const Measurement& row);

/// Raises the ceilings of a probe to those of a second one, of the same machine.
void keep_higher_ceilings(Probe& probe, const Probe& again);

}  // namespace breakeven
