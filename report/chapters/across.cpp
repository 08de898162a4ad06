// What the workloads show together.
#include <cmath>
#include <utility>

#include "analysis/break_even.hpp"
#include "analysis/limits.hpp"
#include "analysis/model.hpp"
#include "base/text.hpp"
#include "report/chapters/breakdowns.hpp"
#include "report/chapters/chapters.hpp"
#include "report/charts/styles.hpp"
#include "report/language.hpp"
#include "report/summary.hpp"

namespace breakeven {
namespace {

Axis intensity_axis() {
  return {tr("operations per byte")};
}

// Lines without markers look alike in greyscale, so each has a label, where it reaches
// `label_rate`.
Plot::Line roof(Key key, const std::string& label, double rate, double peak, double label_rate,
                double least, double most) {
  Plot::Line line{.key = std::move(key), .marked = false};
  if (rate <= 0 || peak <= 0) return line;
  for (const double intensity : {least, std::min(label_rate, peak) / rate, peak / rate, most}) {
    const double x = std::clamp(intensity, least, most);
    line.points.push_back({x, std::min(peak, rate * x)});
  }
  line.points[1].label = label;
  return line;
}

Chart roofline_chart(const Run& run, const std::string& dtype) {
  Plot plot{intensity_axis(), {tr("operations per second"), Quantity::flop_rate}};
  const auto sides = main_sides();
  for (const auto& side : sides) plot.lines.push_back({.key = side.first, .joined = false});
  std::vector<std::string> numbered;
  double least = 0.1;
  double most = 100;
  for (const Rows& rows : rows_by_subject(run)) {
    const Subject& subject = rows.subject();
    const Measurement* any = rows.sizes().empty() ? nullptr : rows.fastest_at(rows.sizes().back());
    if (subject.dtype != dtype || any == nullptr || any->flops <= 0 || any->bytes <= 0) continue;
    const double intensity = flops_per_byte(*any);
    least = std::min(least, intensity / 2);
    most = std::max(most, intensity * 2);
    std::string number = std::to_string(numbered.size() + 1);
    numbered.push_back(number + " " + std::string(trimmed(stem_of(rows))));
    // The three points lie above one another, so one number serves them all.
    for (const std::size_t i : {2, 0, 1}) {
      const Measurement* row = rows.fastest_at(any->size, sides[i].second);
      if (row == nullptr) continue;
      plot.lines[i].points.push_back(
          {.x = intensity, .y = row->flops / time_of(*row), .label = std::exchange(number, "")});
      plot.lines[i].key.source = row->source;
    }
  }
  const Limits limits = limits_of(computer_of(run));
  const Origin source = computer_of(run).gpu_source();
  const double cpu_peak = limits.host_flops.of(dtype);
  const double gpu_peak = limits.card_flops.of(dtype);
  if (numbered.empty() || cpu_peak == 0) return {};
  // The slopes of the CPU and the bus lie close together, so they are labelled where they have
  // parted.
  plot.lines.push_back(roof({tr("the CPU's limit"), styles::best_cpu}, "CPU",
                            limits.host_bytes_per_s.read, cpu_peak, cpu_peak, least, most));
  plot.lines.push_back(roof({tr("the GPU's limit"), plot.lines[2].key.style, source}, "GPU",
                            limits.card_bytes_per_s.copy, gpu_peak, gpu_peak / 2, least, most));
  plot.lines.push_back(roof({tr("the bus's limit"), styles::end_to_end, source}, tr("bus"),
                            limits.upload_bytes_per_s, gpu_peak, 3 * cpu_peak, least, most));
  return {"roofline " + dtype,
          tr("The roofline in {}, with each workload at its largest size. A point can pass a "
             "sloping roof if its data fits a cache, or crosses the bus both ways at once. It can "
             "pass a flat one if it screens in a lower precision, as knn does.",
             dtype),
          plot,
          {listed(numbered)}};
}

Chart measured_intensity_chart(const Run& run, const IntensitySweep& sweep) {
  const Rows& first = sweep.subjects.front();
  const std::vector<Index> sizes = chosen_sizes(first.sizes(), 24);
  WinnerMap map{size_axis(run, first.subject()), intensity_axis(), {sizes.begin(), sizes.end()}};
  std::map<double, std::vector<double>> by_intensity;
  for (const Rows& rows : sweep.subjects) {
    const Measurement& any = *rows.all().front();
    std::vector<double>& speed_ups = by_intensity[flops_per_byte(any)] =
        std::vector<double>(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Measurement* cpu = rows.fastest_at(sizes[i], on_cpu);
      const Measurement* gpu = rows.fastest_at(sizes[i], end_to_end().allows);
      if (cpu == nullptr || gpu == nullptr) continue;
      speed_ups[i] = time_of(*cpu) / time_of(*gpu);
      map.source = gpu->source;
      map.ys = {0};
    }
  }
  if (map.ys.empty()) return {};
  map.ys.clear();
  for (const auto& [intensity, speed_ups] : by_intensity) {
    map.ys.push_back(intensity);
    map.speed_ups.push_back(speed_ups);
  }
  return {"intensity " + sweep.workload,
          tr("Who wins {} from ordinary memory, by size and operations per byte. A stroke marks a "
             "cell without a time.",
             Subject{sweep.workload, sweep.dtype}.label()),
          map};
}

Chart predicted_intensity_chart(const Run& run) {
  const Model model(computer_of(run));
  if (!model.knows_cpu() || !model.knows_gpu()) return {};
  WinnerMap map{.x = {tr("size of the data"), Quantity::bytes},
                .y = intensity_axis(),
                .source = Origin::predicted};
  for (int exponent = 10; exponent <= 32; ++exponent) map.xs.push_back(std::ldexp(1, exponent));
  for (int exponent = -2; exponent <= 9; ++exponent) {
    const double intensity = map.ys.emplace_back(std::ldexp(1, exponent));
    std::vector<double>& speed_ups = map.speed_ups.emplace_back();
    for (const double bytes : map.xs) {
      const Work work{"f32", intensity * bytes, bytes / 2, bytes / 2, bytes, bytes / 2, bytes / 2};
      speed_ups.push_back(model.cpu_s(work) / model.gpu(work, model.kernel_s(work)).end_to_end_s());
    }
  }
  return {"intensity predicted",
          tr("Who wins from ordinary memory, by size and operations per byte, as the cost model "
             "predicts it for f32 work that writes as much as it reads."),
          map};
}

// The run's best example of overlap.
Chart best_timeline(const Run& run) {
  const Measurement* best = nullptr;
  const auto overlap_of = [](const Measurement& row) {
    return row.phases
               ? row.phases->overlap * std::min(row.phases->upload_s, row.phases->download_s) /
                     row.phases->traced_s
               : 0;
  };
  for (const Measurement& row : run.measurements) {
    if (row.series == SeriesId::gpu_streams && !row.timeline.empty() &&
        (best == nullptr || overlap_of(row) > overlap_of(*best)))
      best = &row;
  }
  return best != nullptr ? timeline_chart(run, *best) : Chart();
}

}  // namespace

void add_across_workloads(Document& document, const Analysis& analysis) {
  const Run& run = analysis.run;
  if (run.is_imported() || run.measurements.empty()) return;
  document.say(model_text(analysis.model_error));
  for (const char* dtype : {"f32", "f64"}) document.add(roofline_chart(run, dtype));
  for (const IntensitySweep& sweep : intensity_sweeps(run))
    document.add(measured_intensity_chart(run, sweep));
  document.add(predicted_intensity_chart(run));
  document.add(best_timeline(run));
  Table intensity = intensity_table(analysis);
  intensity.name = "intensity";
  document.add(intensity);
}

}  // namespace breakeven
