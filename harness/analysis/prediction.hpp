// Rows and verdicts for work that has no kernel yet. `Results::prediction` holds its counts per item.
#pragma once

#include "harness/analysis/model.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {

/// Replaces the measurements by predicted ones at these sizes. The model must know both sides.
void add_predicted_rows(Results& results, const std::string& dtype, const std::vector<Index>& sizes);

/// The same rows if each side's code did that well.
Results predicted_with(const Results& results, Efficiency cpu, Efficiency gpu);

/// Its range runs from the CPU at its worst against the GPU at its best, to the reverse. It is undecided if
/// those two end on different winners. Nothing for results that are no prediction.
std::optional<Finding> predicted_finding(const Results& results, const Scenario& scenario);

}  // namespace breakeven
