#include <fmt/format.h>

#include <cmath>

#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/reasons.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

std::string marked(const std::string& text, Origin source) {
  return source == Origin::recorded && !text.empty() ? text + std::string(recorded_mark) : text;
}

std::string time_cell(const Measurement* row) {
  return row == nullptr ? "" : marked(seconds_text(row->median_s.value_or(0)), row->source);
}

std::string mode_cell(const Measurement* row) {
  return row == nullptr ? "" : row->name().substr(row->series.find('/') + 1);
}

std::string speed_up_cell(const Measurement* base, const Measurement* row) {
  if (base == nullptr || row == nullptr) return "";
  const double ratio = base->median_s.value_or(0) / row->median_s.value_or(1);
  return marked((ratio < 0.1 ? fmt::format("{:.2g}", ratio) : three_digits(ratio)) + "x", row->source);
}

std::string error_text(double error) {
  return error == 0 ? "0" : fmt::format("{:.1e}", error);
}

std::string tuning_cell(const Measurement& row) {
  const Tuning& tuning = row.tuning;
  std::vector<std::string> parts;
  if (tuning.gpu_share > 0) parts.push_back(percent_text(tuning.gpu_share) + " on the GPU");
  if (tuning.threads > 1) parts.push_back(fmt::format("{} threads", tuning.threads));
  if (tuning.slot_bytes > 0) {
    parts.push_back("slots of " + bytes_text(static_cast<double>(tuning.slot_bytes)));
  } else if (tuning.streams > 1 || (row.phases && row.timeline.size() > 5)) {
    parts.push_back(fmt::format("{} stream{}, chunks of {}", tuning.streams, tuning.streams == 1 ? "" : "s",
                                count_text(tuning.chunk_items)));
  }
  return join(parts);
}

std::string outcome_cell(const Verdict* verdict) {
  if (verdict == nullptr) return "";
  const std::string size = estimate_text(verdict->size.value_or(0));
  const std::string texts[] = {"GPU from " + size, "CPU always", "GPU always", "GPU for a while from " + size,
                               "undecided"};
  return marked(texts[static_cast<int>(verdict->outcome)], verdict->source);
}

}  // namespace

Table size_table(const Results& results, const Rows& rows, std::size_t most_rows) {
  Table table{.columns = {{unit_of(results, *rows.all().front())},
                          {"best CPU"},
                          {"", false},
                          {"kernel-only"},
                          {"end-to-end"},
                          {"", false},
                          {"vs serial"},
                          {"vs best CPU"},
                          {"pinned"},
                          {"CPU vs serial"}}};
  const std::vector<Index>& sizes = rows.sizes();
  const auto is_there = [&](const Rows::Filter& filter) {
    return std::any_of(sizes.begin(), sizes.end(),
                       [&](Index size) { return rows.fastest_at(size, filter) != nullptr; });
  };
  const bool has_end_to_end = is_there(end_to_end.allows);
  const auto stride = static_cast<std::size_t>(
      ceil_div(std::max<Index>(1, std::ssize(sizes) - 1), static_cast<Index>(most_rows) - 1));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (i != 0 && (sizes.size() - 1 - i) % stride != 0) continue;
    const Measurement* serial = rows.fastest_at(sizes[i], is_serial);
    const Measurement* cpu = rows.fastest_at(sizes[i], on_cpu);
    const Measurement* gpu = rows.fastest_at(sizes[i], end_to_end.allows);
    const Measurement* pinned = rows.fastest_at(
        sizes[i], [](const Measurement& row) { return from_pinned.allows(row) && !end_to_end.allows(row); });
    table.rows.push_back({count_text(sizes[i]), time_cell(cpu), mode_cell(cpu),
                          time_cell(rows.fastest_at(sizes[i], kernel_only.allows)), time_cell(gpu),
                          mode_cell(gpu), speed_up_cell(serial, gpu), speed_up_cell(cpu, gpu),
                          time_cell(pinned), has_end_to_end ? "" : speed_up_cell(serial, cpu)});
  }
  table.drop_empty_columns();
  return table;
}

Table series_table(const Results& results, const Rows& rows, bool in_full) {
  Table table{.columns = {{"series", false},
                          {"median"},
                          {"upload"},
                          {"kernel"},
                          {"download"},
                          {"traced call"},
                          {"overlap"},
                          {"share"},
                          {"of limit", false},
                          {"tuning", false},
                          {"set-up"},
                          {"first call"},
                          {"largest error"},
                          {"mean error"},
                          {"samples"}}};
  if (rows.sizes().empty()) return {};
  table.caption =
      fmt::format("At {} {}", count_text(rows.sizes().back()), unit_of(results, *rows.all().front()));
  for (const Measurement* row : rows.timed_at(rows.sizes().back(), [](const Measurement&) { return true; })) {
    const auto time = [&](double seconds) {
      return marked(seconds > 0 ? seconds_text(seconds) : "", row->source);
    };
    const Phases phases = row->phases.value_or(Phases{});
    const bool can_overlap = row->tuning.streams > 1 && phases.upload_s + phases.download_s > 0;
    std::vector<std::string>& cells = table.rows.emplace_back();
    cells = {rows.name_of(*row),
             time_cell(row),
             time(phases.upload_s),
             (phases.kernel_s > 0 && row->tuning.mapped != Mapped::none ? "with bus " : "") +
                 time(phases.kernel_s),
             time(phases.download_s),
             time(in_full ? phases.traced_s : 0),
             marked(can_overlap ? percent_text(phases.overlap) : "", row->source),
             marked(row->limit_share ? percent_text(*row->limit_share) : "", row->source),
             row->limit};
    const auto error = [&](std::optional<double> value) {
      return marked(error_text(value.value_or(0)), row->source);
    };
    cells.insert(cells.end(), {in_full || !row->setting.empty() ? tuning_cell(*row) : "",
                               time(in_full ? row->setup_s.value_or(0) : 0),
                               time(in_full ? row->first_call_s.value_or(0) : 0), error(row->max_error),
                               error(row->mean_error), in_full ? std::to_string(row->samples_s.size()) : ""});
  }
  table.drop_empty_columns();
  return table;
}

Table verdict_table(const Results& results) {
  Table table{.columns = {{"workload", false}}};
  for (const Scenario* scenario : all_scenarios)
    table.columns.push_back({std::string(scenario->name), false});
  if (results.verdicts.empty()) return {};
  for (const Subject& subject : subjects_of(results)) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, subject.label());
    for (const Scenario* scenario : all_scenarios)
      cells.push_back(outcome_cell(find_verdict(results, subject, scenario->name)));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace breakeven
