#pragma once

#include "common/results.hpp"
#include "harness/cli/sweep_plan.hpp"

namespace breakeven {

inline constexpr const char* unfinished_warning =
    "The run was interrupted; these are the sizes that it finished.";

/// Makes saved results the start of the run that `fresh` describes: the rows that this machine measured, and
/// as `unfinished` the subjects that still need some. The plans' sizes that are done lose their effort.
/// Throws UsageError if they are of another command or machine.
Results resumed(Results saved, const Results& fresh, std::vector<SweepPlan>& plans);

/// The time and memory of a run whose earlier parts took `before`.
Figures usage_with(const Figures& before, Figures now);

}  // namespace breakeven
