// Timings that another program printed.
#pragma once

#include <filesystem>

#include "common/files/array.hpp"
#include "common/results.hpp"

namespace breakeven {

struct Timings {
  /// A row per workload, size and series, with its samples in the file's order.
  std::vector<Measurement> rows;
  /// What was read, assumed and left out.
  std::string description;
};

/// Delimited text with a row per sample: the columns size, series and a time, and perhaps workload; or size
/// and a column per series. `unit` is the value of --unit. Throws UsageError with the file's name and the
/// cause.
Timings read_timings(const std::filesystem::path& path, std::string_view unit,
                     Decimal decimal = Decimal::detect);

}  // namespace breakeven
