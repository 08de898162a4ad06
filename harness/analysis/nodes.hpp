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

/// Moves each node's rows out of `merged`, into results with that node's machine and probe.
std::vector<Results> split_by_node(Results& merged);

/// One for each kind of hardware, with the machine and the probe of the first such node. Results that are not
/// merged come back as they are.
std::vector<Results> by_hardware(const Results& results);

}  // namespace breakeven
