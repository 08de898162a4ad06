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

void check_outputs(Bench& bench, Series& series, Measurement& row) {
  const Pointers outputs = series.outputs();
  const Comparison result = bench.reference().check(outputs, series.borders());
  row.checked_values = result.compared;
  row.check_sampled = bench.reference().is_sampled();
  if (!result.passed()) {
    row.status = Status::wrong;
    row.reason = result.text();
    return;
  }
  const Problem& problem = bench.problem();
  if (problem.count_flops != nullptr)
    row.flops = problem.count_flops(chunk_in(problem, outputs, {0, problem.items}));
  row.max_error = result.max_error;
  row.mean_error = result.error_sum / static_cast<double>(std::max<Index>(1, result.compared));
}

double check_series(Bench& bench, Series& series, Measurement& row) {
  series.poison();
  series.restore();
  const double constructed_s = bench.workspace().state_construction_s();
  const double whole_s = elapsed_s([&] { series.call(); });
  // Several threads may have made their states at once.
  const double setup_s = std::min(bench.workspace().state_construction_s() - constructed_s, 0.999 * whole_s);
  if (row.setup_s) *row.setup_s += setup_s;
  check_outputs(bench, series, row);
  return whole_s - setup_s;
}

}  // namespace breakeven
