#include "analysis/refinement.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/crossing.hpp"
#include "base/quantities.hpp"

namespace breakeven {
namespace {

// Half a doubling on each side, which is as far as the crossing's fit looks.
constexpr double reach = 1.42;

std::array<const Scenario*, 5> warm_scenarios() {
  return {&end_to_end(), &plain_copies(), &from_pinned(), &resident_data(), &kernel_only()};
}

// If the GPU wins only the largest size, the sizes just below it decide whether it is a crossover.
Finding crossing_in(const Rows& rows, const Scenario& scenario) {
  const std::vector<SamplePair> pairs = rows.pairs(scenario.baseline, scenario.allows);
  Crossover crossover = find_crossover(pairs);
  if (crossover.outcome == Outcome::undecided && pairs.size() > 1 &&
      crossover.winners.back() == Winner::gpu)
    crossover.size = pairs.back().size / reach;
  return crossover;
}

void add_around(std::vector<Index>& sizes, const Rows& rows, double crossing, Index steps) {
  for (Index size = power_of_two_below(crossing / reach);
       static_cast<double>(size) <= crossing * reach;
       size += std::max<Index>(1, power_of_two_below(static_cast<double>(size)) / steps)) {
    const bool is_new = rows.at(size).empty() && std::ranges::count(sizes, size) == 0;
    if (is_new && static_cast<double>(size) * reach >= crossing && size > rows.sizes().front() &&
        size < rows.sizes().back())
      sizes.push_back(size);
  }
}

// The sizes that a crossing rests on: those near it, and at least one on each side.
std::vector<Index> deciding_sizes(const std::vector<SamplePair>& pairs) {
  const Crossover crossover = find_crossover(pairs);
  std::vector<Index> sizes;
  for (std::size_t i = 0; crossover.size && i < pairs.size(); ++i) {
    const double at = *crossover.size;
    const bool is_beside = pairs[std::max<std::size_t>(i, 1) - 1].size <= at &&
                           at <= pairs[std::min(i + 1, pairs.size() - 1)].size;
    if (is_beside || std::abs(std::log(pairs[i].size / at)) <= std::log(near_crossing))
      sizes.push_back(static_cast<Index>(pairs[i].size));
  }
  if (!pairs.empty() && crossover.winners.back() == Winner::tie)
    sizes.push_back(static_cast<Index>(pairs.back().size));
  return sizes;
}

void add_fastest(CloseRows& close, const Rows& rows, const RowFilter& side) {
  // In another process, a row that is this far behind can be ahead.
  constexpr double behind = 1.25;
  const double fastest_s = time_of(*rows.fastest_at(close.size, side));
  for (const Measurement* row : rows.timed_at(close.size, side)) {
    if (time_of(*row) <= behind * fastest_s) close.rows.push_back(row);
  }
}

void add_between_turns(std::vector<Index>& sizes, const std::vector<SamplePair>& pairs,
                       const std::vector<Index>& open) {
  for (std::size_t i = 1; i < pairs.size(); ++i) {
    const auto first = std::ranges::upper_bound(open, static_cast<Index>(pairs[i - 1].size));
    const auto end = std::ranges::lower_bound(open, static_cast<Index>(pairs[i].size));
    if (first < end && winner_of(pairs[i - 1]) != winner_of(pairs[i]))
      sizes.push_back(first[(end - first) / 2]);
  }
}

}  // namespace

std::vector<Index> sizes_between_turns(const Rows& rows, const std::vector<Index>& open) {
  std::vector<Index> sizes;
  for (const auto baseline : {on_cpu, is_serial}) {
    for (const Scenario* scenario : warm_scenarios())
      add_between_turns(sizes, rows.pairs(baseline, scenario->allows), open);
  }
  return sizes;
}

std::vector<Index> sizes_between_headline_turns(const Rows& rows, const std::vector<Index>& open) {
  std::vector<Index> sizes;
  add_between_turns(sizes, rows.pairs(on_cpu, end_to_end().allows), open);
  return sizes;
}

std::vector<Index> sizes_around_crossings(const Rows& rows) {
  std::vector<Index> sizes;
  for (const Scenario* scenario : warm_scenarios()) {
    if (const Finding found = crossing_in(rows, *scenario); found.size)
      add_around(sizes, rows, *found.size, 4);
  }
  return sizes;
}

std::vector<Index> sizes_within_wide_intervals(const Rows& rows) {
  // Runs of one machine differ by about this much, so a narrower interval gains nothing.
  constexpr double narrow = 1.15;
  std::vector<Index> sizes;
  for (const Scenario* scenario : {&end_to_end(), &from_pinned()}) {
    const Finding found = crossing_in(rows, *scenario);
    if (found.size && found.low && found.high && *found.high > narrow * *found.low)
      add_around(sizes, rows, *found.size, 8);
  }
  return sizes;
}

std::vector<CloseRows> rows_worth_repeating(const Rows& rows) {
  std::vector<CloseRows> all;
  for (const Scenario* scenario : warm_scenarios()) {
    for (const Index size : deciding_sizes(rows.pairs(scenario->baseline, scenario->allows))) {
      auto close = std::ranges::find(all, size, &CloseRows::size);
      if (close == all.end()) close = all.insert(close, CloseRows{size});
      add_fastest(*close, rows, scenario->baseline);
      add_fastest(*close, rows, scenario->allows);
    }
  }
  return all;
}

}  // namespace breakeven
