// What the columns of a file of timings mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace breakeven {

struct TimingColumns {
  struct Time {
    std::size_t column = 0;
    double unit_s = 1;
    /// If the column is one series' own.
    std::string series;
  };
  struct Named {
    std::size_t column = 0;
    std::string name;
  };
  bool has_header = true;
  std::size_t width = 0;
  std::size_t size = 0;
  std::optional<std::size_t> series;
  std::optional<std::size_t> workload;
  std::vector<Time> times;
  /// They part a series' rows, of which the fastest counts; and they part the problems.
  std::vector<Named> settings;
  std::vector<Named> parameters;
  std::vector<Named> left_out;
  /// The unit, and the columns that are left out.
  std::string note;
};

/// From a header, or from a first row of size, series and time. Nothing for any other row, such as a title.
/// Throws UsageError if the times' unit is in doubt; `unit`, the value of --unit, settles that.
std::optional<TimingColumns> timing_columns(const std::vector<std::string_view>& cells,
                                            std::string_view unit);

/// The name with its "cpu" or "gpu" in lower case. Throws UsageError if it begins with neither.
std::string series_named(std::string_view name);

}  // namespace breakeven
