#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// Fills in all that follows from the samples and the probe's curves: limits, advice, shares of the limits,
/// verdicts, break-even points, the model's error, and the warnings that belong to them. It reads nothing but
/// the results, and writes its sentences in the current language.
void analyse(Results& results);

/// Nothing if the two sides have no size in common. `finding` replaces what the samples would give.
std::optional<Verdict> judge(const Results& results, const Rows& rows, const Scenario& scenario,
                             const std::optional<Finding>& finding = {});

/// Null if there is none.
const Verdict* find_verdict(const Results& results, const Subject& subject, std::string_view scenario);

}  // namespace breakeven
