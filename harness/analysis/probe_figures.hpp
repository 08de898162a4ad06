#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Adds to the probe's figures what follows from its curves: the bus's fit and block sizes, when pinning
/// pays, and the like. A figure whose curves are missing is left out.
void add_derived_figures(Probe& probe, const Machine& machine);

/// What one direction of a PCIe link carries after its line code, before packet headers. Zero if it is not
/// known.
double link_bytes_per_s(Index generation, Index width);

}  // namespace breakeven
