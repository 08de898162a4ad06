#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Adds to the probe's figures what follows from its curves: the bus's fit and block sizes, when pinning
/// pays, and the like. A figure whose curves are missing is left out.
void add_derived_figures(Probe& probe, const Machine& machine);

}  // namespace breakeven
