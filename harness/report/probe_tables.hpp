#pragma once

#include "common/results.hpp"
#include "harness/report/table.hpp"

namespace breakeven {

/// The figures behind one topic of the probe's advice.
std::vector<Table> probe_tables(const Results& results, std::string_view topic);

}  // namespace breakeven
