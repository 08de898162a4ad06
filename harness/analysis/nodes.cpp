#include "harness/analysis/nodes.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>

#include "common/text.hpp"
#include "harness/analysis/recorded.hpp"

namespace breakeven {
namespace {

template <class Keeps>
Results part_with(const Results& merged, const Node& first, Keeps keeps) {
  Results part = merged;
  part.machine = first.machine;
  part.probe = first.probe;
  part.recording = first.recording;
  part.date = first.date;
  std::erase_if(part.measurements, [&](const Measurement& row) { return !keeps(row); });
  return part;
}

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
    add_warning(merged,
                fmt::format("Shard {} is unfinished; its command with --resume finishes it.", run.shard));
  if (run.nodes.empty())
    run.nodes.push_back({run.shard, run.shard_count, run.date, run.machine, run.probe, run.recording});
  for (Measurement& row : run.measurements) row.node = before + std::max<Index>(row.node, 1);
  const auto append = [](auto& all, auto& more) { std::ranges::move(more, std::back_inserter(all)); };
  append(merged.nodes, run.nodes);
  append(merged.measurements, run.measurements);
  append(merged.unfinished, run.unfinished);
  merged.workloads.merge(run.workloads);
  for (const std::string& warning : run.warnings) {
    if (!warning.starts_with("Of the ")) add_warning(merged, warning);
  }
}

bool share_a_workload(const Results& a, const Results& b) {
  return std::ranges::any_of(a.workloads,
                             [&](const auto& entry) { return b.workloads.contains(entry.first); });
}

Index shard_count_of(const Results& run) {
  return run.nodes.empty() ? run.shard_count : run.nodes.front().shard_count;
}

void require_joinable(const Results& a, const Results& b, const std::string& both) {
  if (a.cache != b.cache) throw UsageError(both + " differ in --cache");
  if (shard_count_of(a) != shard_count_of(b) || (shard_count_of(a) > 0 && a.plan != b.plan))
    throw UsageError(fmt::format("{} are not shards of one run: `{}` and `{}`", both, printable(a.command),
                                 printable(b.command)));
  if (a.shard > 0 && a.shard == b.shard) throw UsageError(fmt::format("{} are both shard {}", both, a.shard));
}

}  // namespace

bool same_cpu(const HostInfo& a, const HostInfo& b) {
  return a.name == b.name && a.threads == b.threads && a.isa == b.isa;
}

bool same_hardware(const Machine& a, const Machine& b) {
  return same_cpu(a.cpu, b.cpu) && (a.gpu ? a.gpu->name : "") == (b.gpu ? b.gpu->name : "");
}

const Machine& machine_of(const Results& results, const Measurement& row) {
  return row.node >= 1 && row.node <= std::ssize(results.nodes) ? results.nodes[row.node - 1].machine
                                                                : results.machine;
}

Results part_on(const Results& merged, Index node) {
  Results part =
      part_with(merged, merged.nodes.at(node - 1), [&](const Measurement& row) { return row.node == node; });
  part.nodes.clear();
  return part;
}

std::vector<Results> by_hardware(const Results& results) {
  std::vector<Results> parts;
  for (const Node& node : results.nodes) {
    if (std::ranges::any_of(parts,
                            [&](const Results& part) { return same_hardware(part.machine, node.machine); }))
      continue;
    Results part = part_with(results, node, [&](const Measurement& row) {
      return same_hardware(machine_of(results, row), node.machine);
    });
    if (!part.measurements.empty()) parts.push_back(std::move(part));
  }
  return parts.empty() ? std::vector{results} : parts;
}

Results merge_results(std::vector<Results> runs, const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].imported || !runs[i].prediction.empty())
      throw UsageError(in_quotes(names[i]) +
                       " is of analyze or predict; give it to report beside the others");
    for (std::size_t j = 0; j < i; ++j) {
      const std::string both = in_quotes(names[j]) + " and " + in_quotes(names[i]);
      const bool overlap = share_a_workload(runs[j], runs[i]);
      if (overlap && runs.size() == 2 && runs[0].nodes.empty() && runs[0].shard == 0 &&
          runs[0].cache == runs[1].cache)
        return cpu_against_gpu(std::move(runs[0]), runs[1], names[1]);
      require_joinable(runs[j], runs[i], both);
      if (overlap) throw UsageError(both + " have a workload in common; report compares such runs");
    }
  }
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
                 .machine = first.machine,
                 .probe = first.probe,
                 .recording = first.recording};
  if (shard_count_of(first) > 0) merged.command = first.plan;
  for (Results& run : runs) {
    if (shard_count_of(run) == 0 && &run != &first) merged.command += "; " + run.command;
    add_part(merged, std::move(run));
  }
  add_warning(merged, missing_shards(merged.nodes));
  return merged;
}

}  // namespace breakeven
