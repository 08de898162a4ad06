#pragma once

#include <filesystem>

#include "common/results.hpp"

namespace breakeven {

/// JSON with a line per measurement, which keeps the file small and easy to search.
std::string results_text(const Results& results);

/// For --json: the verdicts and warnings, and of a prediction also its rows.
std::string verdicts_text(const Results& results);

/// Throws UsageError, naming the file, if it is no results file, is cut short, or has a newer format.
Results load_results(const std::filesystem::path& path);

}  // namespace breakeven
