#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// Fills in all that follows from the samples and the probe's curves: limits, advice, shares of the limits,
/// verdicts, break-even points, the model's error, and the warnings that belong to them. It reads nothing but
/// the results, and writes its sentences in the current language.
void analyse(Results& results);

}  // namespace breakeven
