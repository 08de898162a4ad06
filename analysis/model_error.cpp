#include "analysis/model_error.hpp"

#include "analysis/model.hpp"
#include "base/quantities.hpp"
#include "base/statistics.hpp"

namespace breakeven {

// Operations per byte of input can only grow with the size if the input is read again. The growth
// may have levelled off by the largest sizes, so it counts from where a few constants among the
// inputs cease to matter.
bool seems_to_reread(const Rows& rows) {
  const std::vector<Index>& sizes = rows.sizes();
  std::optional<Work> first;
  for (const Index size : sizes) {
    if (2 * size > sizes.back() || (first && first->read_bytes >= mebi)) break;
    first = work_of(*rows.fastest_at(size));
  }
  if (!first) return false;
  const Work last = work_of(*rows.fastest_at(sizes.back()));
  return last.flops * first->read_bytes > 1.05 * first->flops * last.read_bytes;
}

std::vector<ModelPoint> model_points(const Run& run, const Rows& rows) {
  const Model model(computer_of(run));
  std::vector<ModelPoint> points;
  if (!model.knows_cpu() || !model.knows_gpu() || run.is_predicted()) return points;
  const bool reads_again = seems_to_reread(rows);
  for (const Index size : rows.sizes()) {
    const Measurement* cpu = rows.fastest_at(size, on_cpu);
    const Measurement* gpu = rows.fastest_at(size, end_to_end().allows);
    if (cpu == nullptr || gpu == nullptr || gpu->source != Origin::measured) continue;
    Work work = work_of(*gpu);
    work.rereads = reads_again || gpu->steps > 1;
    points.push_back({size, time_of(*cpu), time_of(*gpu),
                      steps_of(*gpu) * model.cpu_s(step_of(*gpu)),
                      model.gpu(work, model.kernels_s(*gpu)).end_to_end_s()});
  }
  return points;
}

std::optional<ModelError> model_error(const std::vector<ModelPoint>& points) {
  if (points.empty()) return std::nullopt;
  std::vector<double> cpu_errors;
  std::vector<double> gpu_errors;
  double right = 0;
  for (const ModelPoint& point : points) {
    cpu_errors.push_back(std::abs(point.predicted_cpu_s / point.cpu_s - 1));
    gpu_errors.push_back(std::abs(point.predicted_gpu_s / point.gpu_s - 1));
    if ((point.gpu_s < point.cpu_s) == (point.predicted_gpu_s < point.predicted_cpu_s)) ++right;
  }
  return ModelError{median(gpu_errors), median(cpu_errors),
                    right / static_cast<double>(points.size()), std::ssize(points)};
}

std::optional<ModelError> model_error(const Run& run) {
  std::vector<ModelPoint> all;
  for (const Rows& rows : rows_by_subject(run)) {
    const std::vector<ModelPoint> points = model_points(run, rows);
    all.insert(all.end(), points.begin(), points.end());
  }
  return model_error(all);
}

}  // namespace breakeven
