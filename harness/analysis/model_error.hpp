// The model against the measurements.
#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// At one size: the fastest CPU series, and the fastest GPU series from ordinary memory.
struct ModelPoint {
  Index size = 0;
  double cpu_s = 0;
  double gpu_s = 0;
  double predicted_cpu_s = 0;
  double predicted_gpu_s = 0;
};

/// Empty unless both sides were probed.
std::vector<ModelPoint> model_points(const Results& results, const Rows& rows);

/// `end_to_end_median_error`, `cpu_median_error`, `winner_share` and `sizes`. Empty without points.
Figures model_error(const std::vector<ModelPoint>& points);
/// Over all subjects.
Figures model_error(const Results& results);

}  // namespace breakeven
