// What it takes for offloading to pay, other than size.
#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// The fewest calls on data that stays on the device that beat as many on the CPU, when the transfers are
/// paid once. Nothing if no number does.
std::optional<Index> calls_to_break_even(double cpu_s, double resident_s, double transfers_s);

/// Nothing unless the size has times of the CPU, of `gpu/resident`, and of a series that `with_transfers`
/// allows.
std::optional<Reuse> reuse_at(const Rows& rows, Index size, const RowFilter& with_transfers);

/// The subjects of one workload that do different amounts of arithmetic on the same bytes, as those of `poly`
/// do.
struct IntensitySweep {
  std::string workload;
  std::string dtype;
  std::vector<Rows> subjects;

  /// By ascending operations per byte, which stand in each duel's `size`.
  [[nodiscard]] std::vector<Duel> duels_at(Index size, const Scenario& scenario) const;
};

std::vector<IntensitySweep> intensity_sweeps(const Results& results);

/// Fills in `reuse` and `intensity`.
void add_break_even(Results& results);

}  // namespace breakeven
