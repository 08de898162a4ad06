// Which further measurements would sharpen the verdicts. Those for the headline scenario come
// first.
#pragma once

#include <vector>

#include "analysis/rows.hpp"

namespace breakeven {

/// Wherever the winner changes from one measured size to the next: the middle one of the sizes in
/// `open` between those two. `open` ascends.
std::vector<Index> sizes_between_turns(const Rows& rows, const std::vector<Index>& open);
/// Only those of the end-to-end verdict.
std::vector<Index> sizes_between_headline_turns(const Rows& rows, const std::vector<Index>& open);

/// Unmeasured sizes around the crossings. They come from a fixed grid with four steps to each
/// doubling, so that runs and scenarios share them.
std::vector<Index> sizes_around_crossings(const Rows& rows);

/// After those: sizes from a grid twice as fine, for the crossings from ordinary and from pinned
/// memory whose interval is still wide.
std::vector<Index> sizes_within_wide_intervals(const Rows& rows);

struct CloseRows {
  Index size = 0;
  std::vector<const Measurement*> rows;
};

/// The rows that decide a crossing, or a tie at the largest size. Each size stands once.
std::vector<CloseRows> rows_worth_repeating(const Rows& rows);

}  // namespace breakeven
