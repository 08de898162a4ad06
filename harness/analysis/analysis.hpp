#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// Fills in all that follows from the samples and the probe's curves: limits, advice, shares of the limits,
/// verdicts, break-even points, the model's error, and the warnings that belong to them. It reads nothing but
/// the results, and writes its sentences in the current language.
void analyse(Results& results);

/// Null if there is none.
const Verdict* find_verdict(const Results& results, const Subject& subject, std::string_view scenario);

}  // namespace breakeven
