#pragma once

#include "common/results.hpp"

namespace breakeven {

/// An answer, in this machine's numbers, for each part of the probe that was measured.
std::vector<Advice> advice_from(const Results& results);

}  // namespace breakeven
