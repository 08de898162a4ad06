// What the descriptions of the distance family share.
#pragma once

#include <breakeven/workload.hpp>

#include <limits>

#include "metric.hpp"

namespace breakeven::distance {

inline Parameter dim_parameter(double initial, std::vector<double> tested) {
  return {.name = "dim",
          .help = "coordinates per row",
          .initial = initial,
          .low = 1,
          .high = 1 << 20,
          .tested = std::move(tested)};
}

inline Parameter metric_parameter() {
  return {.name = "metric",
          .help = "the distance",
          .kind = Parameter::Kind::choice,
          .choices = {"euclidean", "sqeuclidean", "manhattan", "cosine"}};
}

inline Metric metric_of(const Request& request) {
  return static_cast<Metric>(request.value<int>("metric"));
}

/// A sum of `dim` terms that are never negative has a relative error of at most `dim` roundings, in any
/// order, and each term brings three more. A cosine is at most 1 and has two such sums' worth of error, which
/// is absolute. Squares below the smallest normal number lose digits, which the absolute part allows for.
inline ErrorBound error_bound(const Request& request) {
  const auto dim = request.value<double>("dim");
  const bool single = request.dtype == Type::f32;
  const double underflow =
      dim * (single ? std::numeric_limits<float>::denorm_min() : std::numeric_limits<double>::denorm_min());
  switch (metric_of(request)) {
    case Metric::cosine:
      return {.absolute = (2 * dim + 8) * (single ? 0x1p-24 : 0x1p-53)};
    case Metric::euclidean:
      return {.roundings = dim / 2 + 3, .absolute = std::sqrt(underflow)};
    default:
      return {.roundings = dim + 3, .absolute = underflow, .exact_on_integers = true};
  }
}

/// The length of the rows of the user's files, which must agree. A file's first axis counts its rows.
inline Value common_dim(const std::vector<Shape>& shapes) {
  const auto dim_of = [](const Shape& shape) { return element_count(shape) / shape.front(); };
  if (dim_of(shapes.front()) != dim_of(shapes.back())) {
    throw UsageError("the inputs must have rows of equal length, but their shapes are " +
                     shape_text(shapes.front()) + " and " + shape_text(shapes.back()));
  }
  return {"dim", static_cast<double>(dim_of(shapes.front()))};
}

}  // namespace breakeven::distance
