#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Whether the results hold a verified time of a GPU.
bool has_gpu_times(const Results& results);

/// Whether `set_against` would find a time for this row.
bool has_recorded(const Results& recorded, const Measurement& row);

/// Puts the GPU rows of another machine's run in place of this run's, which are all skipped, marked as
/// recorded. Only rows of the very same problem are taken; the rest stay skipped and say so. `hybrid` is
/// never taken, since it depends on the other machine's CPU.
void set_against(Results& results, const Results& recorded);

/// Undoes `set_against`.
void take_back_recording(Results& results);

/// The machine behind the GPU's rows of these results.
Recording recording_of(const Results& results);

}  // namespace breakeven
