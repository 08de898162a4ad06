// From recipes to measurements.
#pragma once

#include "common/timings/recipes.hpp"

namespace breakeven::timings {

/// Adds a measurement for each recipe at each of its places, and says in `results.columns` where they come
/// from. Throws Question for a time of zero.
void add_series(const Sheet& sheet, const Tracks& tracks, const std::vector<Recipe>& recipes,
                Results& results);

}  // namespace breakeven::timings
