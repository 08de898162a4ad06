#pragma once

#include <optional>
#include <set>

#include "harness/planning/budget.hpp"
#include "harness/planning/forecast.hpp"
#include "harness/planning/step.hpp"

namespace breakeven {

/// How a subject is to be measured.
struct Manner {
  /// Slow series then run at every size.
  bool sizes_were_asked = false;
  /// Even dense work that the GPU has won then goes on to the largest size.
  bool range_was_asked = false;
  /// Each series then runs at every size.
  bool series_were_asked = false;
  /// Further sizes around the crossings.
  bool refines = false;
  /// The subject's share of the budget. Nothing: there is none.
  std::optional<double> fair_s;
};

/// Whether the budget is too small for every series at every size. A series that cannot win then
/// runs only at the few sizes of the first pass, which is where the figures show it.
bool is_selective(const SweepPlan& plan, const Manner& manner);

/// Chooses what a child measures next, in one pass over one subject. It measures nothing itself,
/// and knows only the rows so far and the time that is left:
///
///     StepPlanner planner(plan, manner, Pass::fill);
///     while (const auto step = planner.next(Rows(run, plan.subject), time)) measure(*step);
class StepPlanner {
 public:
  /// `repeats_done` counts the earlier passes of that kind.
  StepPlanner(const SweepPlan& plan, const Manner& manner, Pass pass, Index repeats_done = 0);

  /// Nothing once the pass is over. `time` is empty without a budget.
  std::optional<Step> next(const Rows& rows, const std::optional<Allotment>& time);

 private:
  /// A step, with what it is expected to take apart from its allowance.
  struct Draft {
    Step step;
    double cost_s = 0;
    /// Not empty: no series of the CPU is quick enough, so the size could give no verdict.
    Notice too_slow;
  };
  /// Which of the series that cannot win a draft takes, as far as `spare_s` pays for them.
  enum class Extra : std::uint8_t { baselines, all };

  [[nodiscard]] std::optional<Step> next_in_range(const Rows& rows, const Allotment& time) const;
  std::optional<Step> next_in_fill(const Rows& rows, const std::optional<Allotment>& time);
  [[nodiscard]] std::optional<Step> next_repeat(const Rows& rows,
                                                const std::optional<Allotment>& time) const;

  [[nodiscard]] std::vector<Index> open_sizes(const Rows& rows) const;
  [[nodiscard]] std::vector<Index> further_sizes(const Rows& rows) const;
  [[nodiscard]] Draft draft(const Rows& rows, Index size, Extra extra, double spare_s) const;
  [[nodiscard]] Notice why_too_slow(const Forecast& forecast) const;
  [[nodiscard]] Step skipping(const Rows& rows, Index size, const Notice& reason) const;
  [[nodiscard]] double allowance_s(Index size, bool is_close) const;

  const SweepPlan& plan_;
  Manner manner_;
  Pass pass_;
  Index repeats_done_;
  bool is_selective_;
  std::set<Index> tried_;
  /// Around the crossings, and yet to be measured.
  std::vector<Index> further_;
};

}  // namespace breakeven
