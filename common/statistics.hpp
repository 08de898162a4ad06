#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace breakeven {

/// The value below which the share `q` of the values lies, by linear interpolation. There must be one or
/// more.
inline double quantile(std::vector<double> values, double q) {
  std::sort(values.begin(), values.end());
  const double position = q * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, values.size() - 1);
  return std::lerp(values[below], values[above], position - static_cast<double>(below));
}

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

struct Interval {
  double low = 0;
  double high = 0;
};

/// A 95% interval for the median, from order statistics, so it assumes no distribution. Below six values no
/// such interval exists, and this is their whole range.
inline Interval median_interval(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto n = static_cast<double>(values.size());
  const auto outside = static_cast<std::size_t>(std::max(0.0, std::floor((n - 1.96 * std::sqrt(n) - 1) / 2)));
  return {values[outside], values[values.size() - 1 - outside]};
}

}  // namespace breakeven
