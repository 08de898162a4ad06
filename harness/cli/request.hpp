// From the options to what is to be done. All of it is checked here, before any work starts.
#pragma once

#include "common/modules.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/measure/child.hpp"

namespace breakeven {

/// The named workloads. With no name: every one if `all`, and otherwise one per family.
std::vector<Entry> choose_workloads(const Options& options, const Catalogue& catalogue, bool all);

/// Every combination of the values of --set that apply to this workload, in the given type. Parameters that
/// --set and the files leave open get their defaults if `with_defaults`.
std::vector<Subject> subjects_for(const Workload& workload, Type dtype, const Options& options,
                                  const Inputs& inputs, bool with_defaults = true);

/// Throws UsageError if --set names a parameter that none of the workloads has.
void check_settings(const Options& options, const std::vector<Entry>& entries);

/// The values of --dtype. A choice of precision leaves a workload on integers as it is.
std::vector<Type> choose_dtypes(const Options& options, const Workload& workload);

/// The user's files, in the one type of --dtype.
Inputs read_inputs(const Options& options, const std::vector<Entry>& entries);

/// A job with the hardware, the selection, the seed and the plug-ins filled in.
Job job_from(const Options& options);

/// A watch with --time-limit filled in.
Watch watch_from(const Options& options);

/// The series for a list of names, in which "cpu" and "gpu" stand for all of theirs.
std::vector<std::string> parse_series(std::string_view list);

/// Throws UsageError for an option that none of these series would heed. No series stands for all.
void check_options_apply(const Options& options, const std::vector<std::string>& series);

/// Whether an option says how to use the GPU, which a recording cannot follow.
bool configures_gpu(const Options& options);

/// Whether the options ask for a GPU in so many words, so that having none is an error.
bool demands_gpu(const Options& options);

}  // namespace breakeven
