#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Fills in all that follows from the samples and the probe's curves: limits, advice, shares of the limits,
/// verdicts, and the warnings that belong to them. It reads nothing but the results.
void analyse(Results& results);

/// Null if the two sides have no size in common.
const Verdict* find_verdict(const Results& results, const Subject& subject, std::string_view scenario);

}  // namespace breakeven
