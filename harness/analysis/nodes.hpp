// Merged results, whose workloads were measured on several nodes.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// The same model, threads and instruction set.
bool same_cpu(const HostInfo& a, const HostInfo& b);
/// And the same GPU, or none.
bool same_hardware(const Machine& a, const Machine& b);

/// The machine on which a row's run took place.
const Machine& machine_of(const Results& results, const Measurement& row);

/// What the node with this number, from 1, measured, as the results of its own run.
Results part_on(const Results& merged, Index node);

/// One for each kind of hardware, with the machine and the probe of the first such node. Results that are not
/// merged come back as they are.
std::vector<Results> by_hardware(const Results& results);

/// Joins shards, or runs of different workloads. Two runs of the same workloads give the CPU of the first
/// against the GPU of the second. `names` are for messages. Throws UsageError.
Results merge_results(std::vector<Results> runs, const std::vector<std::string>& names);

}  // namespace breakeven
