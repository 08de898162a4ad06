// From the options to the workloads, subjects and inputs. They are checked here, before any work starts.
#pragma once

#include "common/modules.hpp"
#include "common/results.hpp"
#include "harness/cli/inputs.hpp"

namespace breakeven {

/// The named workloads. With no name: every one if `all`, and otherwise one per family.
std::vector<Entry> choose_workloads(const Options& options, const Catalogue& catalogue, bool all);

/// Every combination of the values of --set that apply to this workload, in the given type. Parameters that
/// --set and the files leave open get their defaults if `with_defaults`.
std::vector<Subject> subjects_for(const Workload& workload, Type dtype, const Options& options,
                                  const Inputs& inputs, bool with_defaults = true);

/// The values of --dtype. A choice of precision leaves a workload on integers as it is.
std::vector<Type> choose_dtypes(const Options& options, const Workload& workload);

/// The user's files, in the one type of --dtype.
Inputs read_inputs(const Options& options, const std::vector<Entry>& entries);

}  // namespace breakeven
