#include <fmt/format.h>

#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

std::string without_verdict(const Results& results, const Rows& rows) {
  if (rows.sizes().empty()) return "No series has a verified time.";
  const Index size = rows.sizes().back();
  const Measurement* cpu = rows.fastest_at(size, on_cpu);
  const Measurement* best =
      cpu != nullptr ? cpu : rows.fastest_at(size, [](const Measurement&) { return true; });
  std::string why = "no size has a verified time on both the CPU and the GPU";
  if (cpu != nullptr && results.recording)
    why = "the recording has none of these sizes with these parameters";
  if (cpu != nullptr && !results.recording && !results.machine.gpu) why = "no GPU took part";
  std::string text =
      fmt::format("No verdict, since {}. At {} {}, {} takes {}{}", why, count_text(size),
                  unit_of(results, *best), rows.name_of(*best), seconds_text(best->median_s.value_or(0)),
                  best->source == Origin::recorded ? ", recorded on another machine" : "");
  if (const Measurement* serial = rows.fastest_at(size, is_serial); serial != nullptr && serial != best) {
    text += fmt::format(", {} times as fast as the serial loop",
                        three_digits(serial->median_s.value_or(0) / best->median_s.value_or(1)));
  }
  return text + ".";
}

}  // namespace

std::string recorded_note(const Results& results) {
  const auto is_recorded = [](const Measurement& row) { return row.source == Origin::recorded; };
  if (!results.recording ||
      std::none_of(results.measurements.begin(), results.measurements.end(), is_recorded))
    return "";
  const Machine& machine = results.recording->machine;
  return fmt::format("{} Recorded on another machine, on {}: {}, beside {}.", recorded_mark,
                     results.recording->date.substr(0, 10), machine.gpu ? machine.gpu->name : "a GPU",
                     machine.cpu.name);
}

std::string conclusion(const Results& results, const Subject& subject) {
  for (const Scenario* scenario : all_scenarios) {
    if (const Verdict* verdict = find_verdict(results, subject, scenario->name)) return verdict->reason;
  }
  return without_verdict(results, Rows(results, subject));
}

std::vector<std::string> missing_rows(const Results& results, const Rows& rows, bool with_skipped) {
  // Rows that differ only in the numbers of their reason are one story, told by the first.
  struct Group {
    const Measurement* first;
    std::vector<std::string> names;
    Index last_size;
  };
  const auto story = [](const Measurement& row) {
    return row.status == Status::skipped ? row.reason.substr(0, row.reason.find_first_of("0123456789"))
                                         : row.name() + row.variant;
  };
  std::vector<Group> groups;
  for (const Measurement* row : rows.all()) {
    if (row->status == Status::ok || (row->status == Status::skipped && !with_skipped)) continue;
    // Without a GPU, the head of the output has said why already.
    if (row->status == Status::skipped && !results.machine.gpu && !is_cpu_series(row->series) &&
        (!results.recording || !is_gpu_series(row->series)))
      continue;
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Group& g) {
      return g.first->status == row->status && story(*g.first) == story(*row);
    });
    if (group == groups.end()) group = groups.insert(groups.end(), {row, {}, 0});
    const std::string name = rows.name_of(*row);
    if (std::find(group->names.begin(), group->names.end(), name) == group->names.end())
      group->names.push_back(name);
    group->last_size = row->size;
  }
  std::vector<std::string> lines;
  for (const Group& group : groups) {
    const Measurement& first = *group.first;
    const char* status = first.status == Status::wrong ? "WRONG" : "FAILED";
    const std::string where =
        group.last_size == first.size
            ? "size " + count_text(first.size)
            : fmt::format("sizes {} to {}", count_text(first.size), count_text(group.last_size));
    lines.push_back(
        fmt::format("{} {} at {}: {}", first.status == Status::skipped ? "Skipped" : status,
                    group.names.size() > 4 ? fmt::format("{} series", group.names.size()) : join(group.names),
                    where, first.reason));
  }
  return lines;
}

std::string cpu_text(const HostInfo& host) {
  return fmt::format("{}, {} thread{}, {}", host.name, host.threads, host.threads == 1 ? "" : "s", host.isa);
}

std::string gpu_text(const DeviceInfo& device) {
  std::string text = fmt::format("{}, CUDA {}", device.name, device.cuda_runtime);
  if (device.link_generation > 0 && !device.integrated)
    text += fmt::format(", PCIe {} x{}", device.link_generation, device.link_width);
  return text;
}

}  // namespace breakeven
