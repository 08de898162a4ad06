// Which problems the GPU's screen takes.
#pragma once

#include <breakeven/chunk.hpp>

#include "margin.hpp"

namespace breakeven::knn {

/// A lane each, when they are examined.
inline constexpr int group_rows = 32;
/// The tensor cores take so many coordinates at a time.
inline constexpr int slice_coordinates = 32;
inline constexpr int most_screened_k = 128;
/// With fewer, rounding the database is too much of the work.
inline constexpr Index least_screened_queries = 256;

inline bool fits_tensor_screen(Index rows, Index dim, Index k) {
  return dim >= slice_coordinates && dim <= Margin::most_dim && k <= most_screened_k &&
         rows >= 64 * group_rows * k && rows <= Index{1} << 30;
}

}  // namespace breakeven::knn
