// Making one set of results from several runs.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Joins shards, or runs of different workloads. Of two runs of the same workloads, it keeps every size:
/// where both have one, the first gives the CPU and the second the GPU. `names` are for messages. Throws
/// UsageError.
Results merge_results(std::vector<Results> runs, const std::vector<std::string>& names);

}  // namespace breakeven
