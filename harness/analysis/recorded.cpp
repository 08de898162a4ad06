#include "harness/analysis/recorded.hpp"

#include <breakeven/errors.hpp>

#include <map>
#include <set>

#include "common/series_names.hpp"
#include "harness/analysis/nodes.hpp"

namespace breakeven {
namespace {

constexpr std::string_view not_recorded = ", and the recording has no figure for this problem";

bool is_gpu_time(const Measurement& row) {
  return is_gpu_series(row.series) && row.is_timed() && row.source != Origin::predicted;
}

// A user's files can give the same size and parameters other extents, which the bytes reveal.
using ProblemKey = std::tuple<Subject, Index, std::string, Index, Index>;

ProblemKey key_of(const Measurement& row) {
  return {row, row.size, row.series, row.bytes, row.written_bytes};
}

// Makes the rows that `is_replaced` names skipped ones, a single one for all variants of a series.
template <class Test>
void skip_rows(Results& results, const std::string& reason, Test is_replaced) {
  std::set<std::tuple<std::string, Index, std::string>> seen;
  std::vector<Measurement> rows;
  for (Measurement& row : results.measurements) {
    if (!is_replaced(row)) {
      rows.push_back(std::move(row));
    } else if (seen.insert({row.label(), row.size, row.series}).second) {
      Measurement& blank = rows.emplace_back(Measurement{row, row.size, row.series});
      blank.status = Status::skipped;
      blank.reason = reason;
      blank.flops = row.flops;
      for (const auto field :
           {&Measurement::bytes, &Measurement::written_bytes, &Measurement::working_set_bytes,
            &Measurement::upload_bytes, &Measurement::download_bytes})
        blank.*field = row.*field;
    }
  }
  results.measurements = std::move(rows);
}

}  // namespace

bool has_gpu_times(const Results& results) {
  return std::any_of(results.measurements.begin(), results.measurements.end(), is_gpu_time);
}

bool has_recorded(const Results& recorded, const Measurement& row) {
  return std::any_of(recorded.measurements.begin(), recorded.measurements.end(),
                     [&](const Measurement& other) {
                       return is_gpu_time(other) && other.size == row.size && key_of(other) == key_of(row);
                     });
}

Recording recording_of(const Results& results) {
  return results.recording.value_or(Recording{results.machine, results.limits, results.date, results.probe});
}

void set_against(Results& results, const Results& recorded) {
  if (!recorded.nodes.empty() && by_hardware(recorded).size() > 1)
    throw UsageError("the recording is merged from different machines; name one of its shards");
  results.recording = recording_of(recorded);
  std::map<ProblemKey, std::vector<const Measurement*>> figures;
  for (const Measurement& row : recorded.measurements) {
    if (is_gpu_time(row)) figures[key_of(row)].push_back(&row);
  }
  std::vector<Measurement> rows;
  for (Measurement& own : results.measurements) {
    const std::size_t before = rows.size();
    if (is_gpu_series(own.series)) {
      for (const Measurement* figure : figures[key_of(own)]) {
        rows.push_back(*figure);
        rows.back().source = Origin::recorded;
        rows.back().node = 0;
      }
      own.reason += not_recorded;
    }
    if (rows.size() == before) rows.push_back(std::move(own));
  }
  results.measurements = std::move(rows);
}

void take_back_recording(Results& results) {
  results.recording.reset();
  skip_rows(results, results.machine.no_gpu_reason,
            [](const Measurement& row) { return row.source == Origin::recorded; });
  for (Measurement& row : results.measurements) {
    if (row.reason.ends_with(not_recorded)) row.reason.resize(row.reason.size() - not_recorded.size());
  }
}

}  // namespace breakeven
