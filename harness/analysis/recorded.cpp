#include "harness/analysis/recorded.hpp"

#include "common/series_names.hpp"

namespace breakeven {
namespace {

bool is_gpu_time(const Measurement& row) {
  return is_gpu_series(row.series) && row.is_timed() && row.source != Origin::predicted;
}

// A user's files can give the same size and parameters other extents, which the bytes reveal.
bool same_problem(const Measurement& a, const Measurement& b) {
  return a.size == b.size && a.series == b.series && a.bytes == b.bytes &&
         a.written_bytes == b.written_bytes &&
         static_cast<const Subject&>(a) == static_cast<const Subject&>(b);
}

}  // namespace

bool has_gpu_times(const Results& results) {
  return std::any_of(results.measurements.begin(), results.measurements.end(), is_gpu_time);
}

bool has_recorded(const Results& recorded, const Measurement& row) {
  return std::any_of(
      recorded.measurements.begin(), recorded.measurements.end(),
      [&](const Measurement& other) { return is_gpu_time(other) && same_problem(row, other); });
}

void set_against(Results& results, const Results& recorded) {
  results.recording = recorded.recording.value_or(
      Recording{recorded.machine, recorded.limits, recorded.date, recorded.probe});
  std::vector<Measurement> rows;
  for (Measurement& own : results.measurements) {
    const std::size_t before = rows.size();
    if (is_gpu_series(own.series)) {
      for (const Measurement& other : recorded.measurements) {
        if (!is_gpu_time(other) || !same_problem(own, other)) continue;
        rows.push_back(other);
        rows.back().source = Origin::recorded;
      }
      own.reason += ", and the recording has no figure for this problem";
    }
    if (rows.size() == before) rows.push_back(std::move(own));
  }
  results.measurements = std::move(rows);
}

}  // namespace breakeven
