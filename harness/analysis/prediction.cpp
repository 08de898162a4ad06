#include "harness/analysis/prediction.hpp"

#include <cmath>

namespace breakeven {
namespace {

std::vector<Measurement> predicted_rows(const Results& results, const std::string& dtype, Index size,
                                        Efficiency cpu, Efficiency gpu) {
  const auto total = [&](const char* name) {
    return figure(results.prediction, name) * static_cast<double>(size);
  };
  const double calls = std::max(1.0, figure(results.prediction, "reuse"));
  const Work work{dtype,
                  total("flops"),
                  total("bytes_in"),
                  total("bytes_out"),
                  total("bytes_in") + total("bytes_out"),
                  total("bytes_in"),
                  total("bytes_out")};
  Measurement row{Subject{"work", dtype}};
  row.size = size;
  row.source = Origin::predicted;
  row.flops = work.flops;
  row.bytes = row.working_set_bytes = std::llround(work.working_set_bytes);
  row.written_bytes = std::llround(work.written_bytes);
  std::vector<Measurement> rows;
  const auto add = [&](const char* series, double seconds) {
    row.series = series;
    row.median_s = seconds;
    row.samples_s = {seconds};
    rows.push_back(row);
  };

  const Model model(results);
  const GpuTimes times = model.gpu(work, gpu);
  add("cpu/threads", model.cpu_s(work, cpu));
  add("gpu/kernel", times.kernel_s);
  add("gpu/resident", times.resident_s);
  // With reuse, each call bears its share of the transfers.
  row.upload_bytes = std::llround(std::ceil(work.upload_bytes / calls));
  row.download_bytes = std::llround(std::ceil(work.download_bytes / calls));
  for (const auto& [series, seconds] : {std::pair{"gpu/pageable", times.pageable_s},
                                        {"gpu/staged", times.staged_s},
                                        {"gpu/streams", times.overlapped_s}})
    add(series, (seconds + (calls - 1) * times.resident_s) / calls);
  return rows;
}

Results with_rows(const Results& results, const std::string& dtype, const std::vector<Index>& sizes,
                  Efficiency cpu, Efficiency gpu) {
  Results predicted;
  for (const Index size : sizes) {
    const std::vector<Measurement> rows = predicted_rows(results, dtype, size, cpu, gpu);
    predicted.measurements.insert(predicted.measurements.end(), rows.begin(), rows.end());
  }
  return predicted;
}

}  // namespace

void add_predicted_rows(Results& results, const std::string& dtype, const std::vector<Index>& sizes) {
  results.measurements = with_rows(results, dtype, sizes, {}, {}).measurements;
  results.workloads = {{"work", {.unit = "items"}}};
}

Results predicted_with(const Results& results, Efficiency cpu, Efficiency gpu) {
  const Subject& subject = results.measurements.at(0);
  return with_rows(results, subject.dtype, Rows(results, subject).sizes(), cpu, gpu);
}

std::optional<Finding> predicted_finding(const Results& results, const Scenario& scenario) {
  const Model model(results);
  if (results.prediction.empty() || !model.knows_cpu() || !model.knows_gpu()) return std::nullopt;
  const auto crossover_in = [&](const Results& predicted) {
    return find_crossover(
        Rows(predicted, results.measurements.at(0)).duels(scenario.rivals, scenario.allows));
  };
  Crossover usual = crossover_in(results);
  if (usual.winners.empty()) return std::nullopt;
  const Crossover early = crossover_in(predicted_with(results, at_worst, at_best));
  const Crossover late = crossover_in(predicted_with(results, at_best, at_worst));
  if (early.winners.back() != late.winners.back()) return Finding{};
  if (usual.size) {
    const std::vector<Index> sizes = Rows(results, results.measurements.at(0)).sizes();
    usual.low = std::min(*usual.size, early.size.value_or(static_cast<double>(sizes.front())));
    usual.high = std::max(*usual.size, late.size.value_or(static_cast<double>(sizes.back())));
  }
  return usual;
}

}  // namespace breakeven
