// The recorded GPU that stands in where there is none.
#pragma once

#include <filesystem>

#include "harness/cli/sweep_plan.hpp"

namespace breakeven {

/// With its rows also under the subjects of plans that only spell out a default, such as block=256. Throws
/// UsageError if these plans cannot be set against it.
Results load_recording(const std::filesystem::path& path, Cache cache, const std::vector<SweepPlan>& plans);

/// What to tell before the run, if the recording has nothing for some of the plans. Otherwise empty.
std::string unrecorded_text(const Results& recorded, const std::vector<SweepPlan>& plans);

}  // namespace breakeven
