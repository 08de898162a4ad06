// All that `run` measures of one subject.
#pragma once

#include "harness/cli/console.hpp"
#include "harness/cli/sweep_plan.hpp"

namespace breakeven {

struct Extras {
  /// Further sizes around the crossings. A recording has none there, so it takes a GPU.
  bool refines = false;
  bool one_shot = false;
  /// What stands in for the GPU, or null.
  const Results* recorded = nullptr;
  /// Is called after each size, while no clock runs, with the processor time of the child that is waiting.
  std::function<void(double)> on_size_done;
};

/// The plan's sizes and then the extras, within the job's budget. Rows go into `results` as they come, and
/// what is there already is not measured again.
void measure_subject(const SweepPlan& plan, const Job& job, const Extras& extras, const Watch& watch,
                     Progress& progress, Results& results);

}  // namespace breakeven
