#include "harness/analysis/merging.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/analysis/nodes.hpp"
#include "harness/analysis/recorded.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {
namespace {

// A warning. Empty if none is missing.
std::string missing_shards(const std::vector<Node>& nodes) {
  std::vector<std::string> missing;
  const Index count = nodes.front().shard_count;
  for (Index shard = 1; shard <= count; ++shard) {
    if (std::ranges::none_of(nodes, [&](const Node& node) { return node.shard == shard; }))
      missing.push_back(std::to_string(shard));
  }
  return missing.empty() ? ""
                         : fmt::format("Of the {} shards, these are missing, and so are their workloads: {}.",
                                       count, join(missing));
}

void add_part(Results& merged, Results run) {
  const Index before = std::ssize(merged.nodes);
  if (run.shard > 0 && !run.unfinished.empty())
    merged.warnings.push_back(
        fmt::format("Shard {} is unfinished; its command with --resume finishes it.", run.shard));
  if (run.nodes.empty())
    run.nodes.push_back({run.shard, run.shard_count, run.date, run.machine, run.probe, run.recording});
  for (Measurement& row : run.measurements) row.node = before + std::max<Index>(row.node, 1);
  const auto append = [](auto& all, auto& more) { std::ranges::move(more, std::back_inserter(all)); };
  append(merged.nodes, run.nodes);
  append(merged.measurements, run.measurements);
  append(merged.unfinished, run.unfinished);
  merged.workloads.merge(run.workloads);
  std::erase_if(run.warnings, [](const std::string& warning) { return warning.starts_with("Of the "); });
  append(merged.warnings, run.warnings);
}

bool share_a_workload(const Results& a, const Results& b) {
  return std::ranges::any_of(a.workloads,
                             [&](const auto& entry) { return b.workloads.contains(entry.first); });
}

Index shard_count_of(const Results& run) {
  return run.nodes.empty() ? run.shard_count : run.nodes.front().shard_count;
}

void require_alike(const Results& a, const Results& b, const std::string& both) {
  if (a.cache != b.cache) throw UsageError(both + " differ in --cache");
  if (shard_count_of(a) != shard_count_of(b) || (shard_count_of(a) > 0 && a.plan != b.plan))
    throw UsageError(fmt::format("{} are not shards of one run: `{}` and `{}`", both, printable(a.command),
                                 printable(b.command)));
}

void require_joinable(const std::vector<Results>& runs, const std::vector<std::string>& names) {
  std::map<Index, std::size_t> run_of_shard;
  std::map<std::string, std::size_t> run_of_workload;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto both = [&](std::size_t other) {
      return in_quotes(names[other]) + " and " + in_quotes(names[i]);
    };
    require_alike(runs[0], runs[i], both(0));
    if (const auto [other, is_new] = run_of_shard.emplace(runs[i].shard, i); !is_new && runs[i].shard > 0)
      throw UsageError(fmt::format("{} are both shard {}", both(other->second), runs[i].shard));
    for (const auto& workload : runs[i].workloads) {
      if (const auto [other, is_new] = run_of_workload.emplace(workload.first, i); !is_new)
        throw UsageError(both(other->second) + " have a workload in common; merge such runs two at a time");
    }
  }
}

/// Rows at one place are rivals.
using Place = std::tuple<Subject, Index, bool>;

Place place_of(const Measurement& row) {
  return {row, row.size, is_one_shot(row.series)};
}

std::set<Place> timed_places(const Results& run, bool (*is_on_side)(std::string_view)) {
  std::set<Place> places;
  for (const Measurement& row : run.measurements) {
    if (row.is_timed() && is_on_side(row.series)) places.insert(place_of(row));
  }
  return places;
}

// A user's files can give one size other extents.
void require_same_problems(const Results& first, const Results& second, const std::string& both) {
  std::map<Place, Index> bytes;
  for (const Results* run : {&first, &second}) {
    for (const Measurement& row : run->measurements) {
      if (row.is_timed() && bytes.try_emplace(place_of(row), row.bytes).first->second != row.bytes)
        throw UsageError(
            fmt::format("{} ran {} on inputs of different shapes", both, printable(row.label())));
    }
  }
}

// A size that the leading run has no time of comes from the other, if that has the same hardware.
std::vector<Measurement> rows_of_side(const Results& leading, const Results& other, bool has_same_hardware,
                                      bool (*is_on_side)(std::string_view)) {
  std::set<Place> places = timed_places(leading, is_on_side);
  const std::set<Place> offered = has_same_hardware ? timed_places(other, is_on_side) : std::set<Place>();
  std::vector<Measurement> rows;
  for (const Measurement& row : leading.measurements) {
    if (is_on_side(row.series) && (places.contains(place_of(row)) || !offered.contains(place_of(row))))
      rows.push_back(row);
  }
  for (const Measurement& row : rows) places.insert(place_of(row));
  for (const Measurement& row : other.measurements) {
    if (has_same_hardware && is_on_side(row.series) && !places.contains(place_of(row))) rows.push_back(row);
  }
  return rows;
}

std::string gpu_name_in(const Results& run) {
  return gpu_machine(run).gpu.value_or(DeviceInfo{}).name;
}

void warn_of_lone_sizes(Results& merged, const Results& first, const Results& second) {
  const std::set<Place> on_cpu = timed_places(merged, is_cpu_series);
  const std::set<Place> on_gpu = timed_places(merged, is_gpu_series);
  std::set<Index> lone;
  for (const Results* run : {&first, &second}) {
    for (const Measurement& row : run->measurements) {
      const bool has_both = on_cpu.contains(place_of(row)) && on_gpu.contains(place_of(row));
      if (row.is_timed() && !is_one_shot(row.series) && !has_both) lone.insert(row.size);
    }
  }
  if (lone.empty() || on_gpu.empty()) return;
  add_warning(
      merged,
      fmt::format("Some sizes, from {} to {}, have times of only one side, so no verdict covers them.",
                  count_text(*lone.begin()), count_text(*lone.rbegin())));
}

Results cpu_against_gpu(const Results& first, const Results& second, const std::vector<std::string>& names) {
  require_same_problems(first, second, in_quotes(names[0]) + " and " + in_quotes(names[1]));
  if (by_hardware(second).size() > 1)
    throw UsageError(in_quotes(names[1]) + " is merged from different machines; name one of its shards");
  const bool is_one_machine =
      same_hardware(first.machine, second.machine) && gpu_name_in(first) == gpu_name_in(second);
  // Rows of `hybrid` belong to a pair of a CPU and a GPU.
  const auto with_hybrid = [](std::string_view series) { return !is_cpu_series(series); };
  const Results& gpu_run = has_gpu_times(second) ? second : first;
  Results merged = first;
  merged.measurements =
      rows_of_side(first, second, same_cpu(first.machine.cpu, second.machine.cpu), is_cpu_series);
  if (!has_gpu_times(second) && timed_places(merged, is_cpu_series) == timed_places(first, is_cpu_series)) {
    throw UsageError(
        in_quotes(names[1]) +
        " has no GPU time, and no further size on the same CPU; the first file gives the CPU, and "
        "the second the GPU");
  }
  const bool is_recorded = !is_one_machine && &gpu_run == &second;
  for (Measurement& row : rows_of_side(gpu_run, &gpu_run == &first ? second : first, is_one_machine,
                                       is_recorded ? is_gpu_series : +with_hybrid)) {
    if (is_recorded && !row.is_timed()) continue;
    if (is_recorded) row.source = Origin::recorded;
    merged.measurements.push_back(std::move(row));
  }
  for (Measurement& row : merged.measurements) row.node = 0;
  if (is_recorded) {
    merged.machine.gpu.reset();
    merged.machine.no_gpu_reason = "--against names a recording in its place";
    merged.recording = recording_of(second);
  }
  merged.workloads.insert(second.workloads.begin(), second.workloads.end());
  merged.command += "; " + second.command;
  // No one command could finish it.
  merged.plan.clear();
  add_warnings(merged, second.warnings);
  warn_of_lone_sizes(merged, first, second);
  return merged;
}

}  // namespace

Results merge_results(std::vector<Results> runs, const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].imported || !runs[i].prediction.empty())
      throw UsageError(in_quotes(names[i]) +
                       " is of analyze or predict; give it to report beside the others");
  }
  if (runs.size() == 2 && share_a_workload(runs[0], runs[1]) && runs[0].nodes.empty() && runs[0].shard == 0 &&
      runs[0].cache == runs[1].cache)
    return cpu_against_gpu(runs[0], runs[1], names);
  require_joinable(runs, names);
  // A shard without work has no probe.
  std::ranges::stable_sort(runs, {},
                           [](const Results& run) { return std::pair(run.measurements.empty(), run.shard); });
  const Results& first = runs.front();
  Results merged{.version = first.version,
                 .date = first.date,
                 .command = first.command,
                 .plan = first.plan,
                 .seed = first.seed,
                 .cache = first.cache,
                 .inputs = first.inputs,
                 .input_checksums = first.input_checksums,
                 .machine = first.machine,
                 .probe = first.probe,
                 .recording = first.recording};
  if (shard_count_of(first) > 0) merged.command = first.plan;
  for (Results& run : runs) {
    if (shard_count_of(run) == 0 && &run != &first) merged.command += "; " + run.command;
    add_part(merged, std::move(run));
  }
  add_warnings(merged, std::exchange(merged.warnings, {}));
  add_warning(merged, missing_shards(merged.nodes));
  return merged;
}

}  // namespace breakeven
