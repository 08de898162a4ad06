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

/// `given` unless it is empty, and then $BREAKEVEN_RESULTS, which may be empty too.
std::string saved_results_path(const std::string& given);

}  // namespace breakeven
