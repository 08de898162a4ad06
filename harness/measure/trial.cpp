#include "harness/measure/trial.hpp"

namespace breakeven {

void with_series(Bench& bench, const Contender& contender, const Tuning& tuning, Measurement& row,
                 const std::function<void(Series&)>& action) {
  gpu::Context* gpu = contender.series->side == Side::cpu ? nullptr : bench.rig().gpu();
  try {
    std::optional<gpu::ProfilerRange> range;
    if (gpu != nullptr) range.emplace(gpu->device(), row.series.c_str());

    action(*contender.make(bench, tuning));
  } catch (const Unavailable& error) {
    row.status = Status::skipped;
    row.reason = error.what();
  } catch (const std::exception& error) {
    if (gpu != nullptr && !gpu->device().is_usable()) throw;
    row.status = Status::failed;
    row.reason = error.what();
  }
}

double check_series(Bench& bench, Series& series, Measurement& row) {
  Reference& reference = bench.reference();
  series.poison();
  series.restore();
  const double call_s = elapsed_s([&] { series.call(); });
  const Comparison result = reference.check(series.outputs(), series.borders());
  row.checked_values = result.compared;
  row.check_sampled = reference.is_sampled();
  if (result.passed()) {
    row.max_error = result.max_error;
    row.mean_error = result.error_sum / static_cast<double>(std::max<Index>(1, result.compared));
  } else {
    row.status = Status::wrong;
    row.reason = result.text();
  }
  return call_s;
}

}  // namespace breakeven
