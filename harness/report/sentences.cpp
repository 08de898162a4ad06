#include "common/language.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

std::string without_verdict(const Results& results, const Rows& rows) {
  if (rows.sizes().empty()) return tr("No series has a verified time.");
  const Index size = rows.sizes().back();
  const Measurement* cpu = rows.fastest_at(size, on_cpu);
  const Measurement* best = cpu != nullptr ? cpu : rows.fastest_at(size);
  std::string why = tr("no size has a verified time on both the CPU and the GPU");
  if (cpu != nullptr && results.recording)
    why = tr("the recording does not have this workload with these sizes and parameters");
  if (cpu != nullptr && !results.recording && !results.machine.gpu && !results.imported)
    why = tr("no GPU took part");
  const Measurement* serial = rows.fastest_at(size, is_serial);
  return tr("No verdict, since {}. At {}, {} takes {}{}{}.", why, with_unit(count_text(size), results, *best),
            rows.name_of(*best), seconds_text(time_of(*best)),
            best->source == Origin::recorded ? tr(", recorded on another machine") : "",
            serial != nullptr && serial != best
                ? tr(", {} times as fast as the serial loop", three_digits(time_of(*serial) / time_of(*best)))
                : "");
}

}  // namespace

std::string marked(const std::string& text, Origin source) {
  constexpr const char* marks[] = {"", "*", "\u2020"};
  return text.empty() ? text : text + marks[static_cast<int>(source)];
}

std::string marks_note(const Results& results) {
  std::set<Origin> sources;
  for (const Measurement& row : results.measurements) sources.insert(row.source);
  return marks_note(results, sources);
}

std::string marks_note(const Results& results, const Rows& rows) {
  std::set<Origin> sources;
  for (const Measurement* row : rows.all()) sources.insert(row->source);
  return marks_note(results, sources);
}

std::string marks_note(const Results& results, const std::set<Origin>& sources) {
  const Machine& machine = gpu_machine(results);
  return sentences(
      {results.recording && sources.contains(Origin::recorded)
           ? tr("* Recorded on another machine, on {}: {}, beside {}.", results.recording->date.substr(0, 10),
                machine.gpu ? machine.gpu->name : "GPU", machine.cpu.name)
           : "",
       sources.contains(Origin::predicted) ? "\u2020 " + tr("Predicted by the cost model, not measured.")
                                           : ""});
}

std::string status_text(const std::vector<const Measurement*>& rows) {
  Status worst = Status::ok;
  for (const Measurement* row : rows) worst = std::max(worst, row->status);
  const std::string texts[] = {"", tr("skipped"), tr("WRONG"), tr("FAILED")};
  return texts[static_cast<int>(worst)];
}

std::string title_of(const Scenario& scenario) {
  return scenario.phrase.empty() ? scenario.name : std::string(translated(scenario.name));
}

std::string conclusion(const Results& results, const Rows& rows) {
  return rows.verdicts().empty() ? without_verdict(results, rows) : rows.verdicts().front()->reason;
}

std::vector<std::string> missing_rows(const Results& results, const Rows& rows, Status status) {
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
    if (row->status != status || was_never_expected(results, *row)) continue;
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const Group& g) { return story(*g.first) == story(*row); });
    if (group == groups.end()) group = groups.insert(groups.end(), {row, {}, 0});
    const std::string name = rows.name_of(*row);
    if (std::find(group->names.begin(), group->names.end(), name) == group->names.end())
      group->names.push_back(name);
    group->last_size = row->size;
  }
  std::vector<std::string> lines;
  for (const Group& group : groups) {
    const Measurement& first = *group.first;
    const std::string where = group.last_size == first.size
                                  ? tr("size {}", count_text(first.size))
                                  : tr("sizes {} to {}", count_text(first.size), count_text(group.last_size));
    lines.push_back(tr("{} {} at {}: {}", status == Status::skipped ? tr("Skipped") : status_text({&first}),
                       group.names.size() > 4 ? tr("{} series", group.names.size()) : listed(group.names),
                       where, retranslated(first.reason)));
  }
  return lines;
}

std::string model_text(const Figures& error) {
  if (error.empty()) return "";
  return tr(
      "From the probe and the declared counts alone, the cost model has a median error of {} on the GPU's "
      "end-to-end time and {} on the CPU's time, and names the winner at {} of {} sizes.",
      percent_text(figure(error, "end_to_end_median_error")), percent_text(figure(error, "cpu_median_error")),
      percent_text(figure(error, "winner_share")), figure(error, "sizes"));
}

std::string cpu_text(const HostInfo& host) {
  if (host.threads == 0) return host.name;
  return listed({host.name, host.threads == 1 ? tr("1 thread") : tr("{} threads", host.threads), host.isa});
}

std::string gpu_text(const Machine& machine, bool with_remedy) {
  if (!machine.gpu) {
    std::string reason = retranslated(machine.no_gpu_reason);
    if (!with_remedy) reason.resize(std::min({reason.size(), reason.find("; "), reason.find("\uff1b")}));
    return tr("none, since {}", reason);
  }
  const DeviceInfo& device = *machine.gpu;
  const bool has_link = device.link_generation > 0 && !device.integrated;
  return listed({device.name, device.cuda_runtime.empty() ? "" : "CUDA " + device.cuda_runtime,
                 has_link ? fmt::format("PCIe {} x{}", device.link_generation, device.link_width) : ""});
}

std::string named_machine_text(const Machine& machine) {
  return sentences({machine.cpu.name.empty() ? "" : tr("CPU: {}.", cpu_text(machine.cpu)),
                    machine.gpu ? tr("GPU: {}.", gpu_text(machine)) : ""});
}

std::string cache_note(const Results& results) {
  return results.cache == Cache::cold
             ? tr("Caches were cold: the data was evicted on both sides before each call.")
             : tr("Caches were warm on both sides.");
}

}  // namespace breakeven
