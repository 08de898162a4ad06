#pragma once

#include "common/results.hpp"

namespace breakeven {

/// The report as one page that needs no other file and no network.
std::string html_report(const Results& results);

}  // namespace breakeven
