// From the options to the series and the hardware that a child is to use.
#pragma once

#include "harness/cli/options.hpp"
#include "harness/measure/child.hpp"

namespace breakeven {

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
