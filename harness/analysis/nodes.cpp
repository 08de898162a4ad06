#include "harness/analysis/nodes.hpp"

#include <algorithm>
#include <utility>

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

std::vector<Results> split_by_node(Results& merged) {
  std::vector<Results> parts;
  parts.reserve(merged.nodes.size());
  for (const Node& node : merged.nodes) {
    parts.push_back({.date = node.date,
                     .cache = merged.cache,
                     .machine = node.machine,
                     .probe = node.probe,
                     .recording = node.recording});
  }
  for (Measurement& row : std::exchange(merged.measurements, {})) {
    Results& part = parts[std::clamp<Index>(row.node, 1, std::ssize(parts)) - 1];
    if (const auto info = merged.workloads.find(row.workload); info != merged.workloads.end())
      part.workloads.insert(*info);
    part.measurements.push_back(std::move(row));
  }
  return parts;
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

}  // namespace breakeven
