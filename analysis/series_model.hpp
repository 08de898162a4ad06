// The time of each of the GPU's series, around a kernel whose time is known or predicted.
#pragma once

#include <optional>

#include "analysis/kernel_model.hpp"

namespace breakeven {

/// What a problem is like, beyond its counts.
struct Structure {
  /// Zero: not known.
  Index items = 0;
  Index granule = 1;
  /// Why it cannot be cut into chunks.
  Notice obstacle;
  bool rereads = false;
  /// Its time depends on its values, and those are a user's.
  bool has_own_values = false;
  /// As `Problem::may_screen`.
  bool may_screen = false;
  Index steps = 1;
};

/// One size of one subject, for the series to run.
struct Case {
  Work work;
  Structure structure;
  Ranged kernel;
  /// Of the CPU's threads, for `hybrid`. Zero: not known.
  double cpu_s = 0;
  /// Calls on the data for each time that it is moved.
  double reuse = 1;
  /// How far below its profile the card's bus may be in this computer.
  double least_bus_share = at_worst.memory;
};

/// Gives the row its time and its range, or a reason. Its tuning holds what the user has fixed, and
/// gains what the model chose.
void predict_row(const Computer& computer, const Case& one, Measurement& row);

/// Makes it a predicted row with that time.
void set_time(Measurement& row, Ranged time);

}  // namespace breakeven
