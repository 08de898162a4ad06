#include "harness/planning/step_planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "analysis/refinement.hpp"
#include "harness/planning/effort.hpp"

namespace breakeven {
namespace {

// The first pass multiplies the work by at least this from one size to the next. All sizes before
// the largest then cost a small part of it, and still tell what it will take.
constexpr double stride = 16;
// A user's comparison need not declare its work, which may grow much faster than its data.
constexpr double own_stride = 4;
// Four for each of five crossings, and a finer grid for those with transfers.
constexpr Index most_further_sizes = 32;
// Of a subject's share: a size that costs less is not worth leaving out, or a baseline at it.
constexpr double cheap_share = 0.03;

double least_cost_of_all_s(const SweepPlan& plan) {
  double sum_s = 0;
  for (const Index size : plan.sizes) sum_s += least_cost_s(effort_s(plan.problem_at(size)));
  return sum_s;
}

// What a course compares with, whether or not it can win.
bool is_baseline(const Measurement& row) {
  return row.series == SeriesId::cpu_serial || row.series == SeriesId::cpu_openmp ||
         row.series == SeriesId::cpu_own;
}

// A value that the user swept is wanted for its own sake, and plain copies have their own verdict.
bool is_needed(const Forecast& forecast) {
  return forecast.can_win || !forecast.like->setting.empty() ||
         plain_copies().allows(*forecast.like);
}

Order order_for(const Measurement& row) {
  return {row.series, row.variant, row.setting};
}

// Zero unless it is a comparison in a user's file.
double own_reference_s(const SweepPlan& plan, const std::vector<Forecast>& forecasts) {
  const std::optional<Versions>& versions = plan.workload->versions;
  for (const Forecast& forecast : forecasts) {
    if (versions && on_cpu(*forecast.like) && forecast.like->variant == versions->cpu.front().name)
      return forecast.call_s;
  }
  return 0;
}

// Work that is bound by memory shows its true pace only beyond the caches. Dense work gets slow
// long before that, and once the GPU is well ahead, larger sizes only repeat the verdict.
bool range_matters(const Rows& rows, Index reached) {
  // Most CPUs are bound by their arithmetic from here on.
  constexpr double dense_flops_per_byte = 10;
  // Well ahead: by more than a cache's overflow could take back.
  constexpr double lead = 2;
  // Shorter calls are cheap to go on with.
  constexpr double long_s = 1e-3;
  const Measurement* cpu = rows.fastest_at(reached, on_cpu);
  const Measurement* gpu = rows.fastest_at(reached, end_to_end().allows);
  return cpu == nullptr || flops_per_byte(*cpu) < dense_flops_per_byte || time_of(*cpu) < long_s ||
         (gpu != nullptr && time_of(*cpu) < lead * time_of(*gpu));
}

// Those of `open` whose neighbours in the plan are open too.
std::vector<Index> far_from_measured(const SweepPlan& plan, const std::vector<Index>& open) {
  std::vector<Index> far;
  for (std::size_t i = 1; i + 1 < plan.sizes.size(); ++i) {
    if (std::ranges::includes(open, std::span(plan.sizes).subspan(i - 1, 3)))
      far.push_back(plan.sizes[i]);
  }
  return far;
}

// The first of the strides that lead from the size reached to the last of `open`.
std::size_t next_stride(const SweepPlan& plan, const std::vector<Index>& open, Index reached) {
  std::size_t chosen = open.size() - 1;
  for (std::size_t place = chosen; place-- > 0;) {
    const double work = plan.work_at(open[place]);
    if (work * (plan.workload->versions ? own_stride : stride) <= plan.work_at(open[chosen]) &&
        work >= 2 * plan.work_at(reached))
      chosen = place;
  }
  return chosen;
}

}  // namespace

bool is_selective(const SweepPlan& plan, const Manner& manner) {
  // The later passes take a third of the time. With less than half of their effort, searches stop
  // short.
  return manner.fair_s && !manner.sizes_were_asked && !manner.series_were_asked &&
         *manner.fair_s * 2 / 3 < least_cost_of_all_s(plan) + plan.effort_s() / 2;
}

StepPlanner::StepPlanner(const SweepPlan& plan, const Manner& manner, Pass pass, Index repeats_done)
    : plan_(plan),
      manner_(manner),
      pass_(pass),
      repeats_done_(repeats_done),
      is_selective_(is_selective(plan, manner)) {}

std::optional<Step> StepPlanner::next(const Rows& rows, const std::optional<Allotment>& time) {
  std::optional<Step> step;
  if (pass_ == Pass::fill) {
    step = next_in_fill(rows, time);
  } else if (pass_ == Pass::repeat) {
    step = next_repeat(rows, time);
  } else if (time && !rows.all().empty()) {
    step = next_in_range(rows, *time);
  } else if (const std::vector<Index> open = open_sizes(rows); !open.empty()) {
    step = draft(rows, open.front(), Extra::all, HUGE_VAL).step;
  }
  if (!step) return step;

  const auto is_power_of_two = [](Index size) {
    return std::has_single_bit(static_cast<std::uint64_t>(size));
  };
  step->tries_odd_size = rows.all().empty() && std::ranges::all_of(plan_.sizes, is_power_of_two);
  step->measures_energy = !is_selective_ && !step->is_repeat && step->size == plan_.sizes.back();
  step->takes_fewest_samples = is_selective_ || step->is_repeat;
  if (time) step->left_s = time->left_s;
  tried_.insert(step->size);
  return step;
}

// Where the largest size is out of reach, by time or by memory, it takes the largest that is not.
std::optional<Step> StepPlanner::next_in_range(const Rows& rows, const Allotment& time) const {
  const Index reached = rows.sizes().empty() ? rows.all().front()->size : rows.sizes().back();
  std::vector<Index> open = open_sizes(rows);
  std::erase_if(open, [&](Index size) { return size < reached; });
  if (open.empty()) return std::nullopt;

  const bool matters = !is_selective_ || manner_.range_was_asked || range_matters(rows, reached);
  const auto obstacle_at = [&](std::size_t place) {
    const Draft least = draft(rows, open[place], Extra::baselines, 0);
    if (!least.too_slow.empty() || least.cost_s <= (matters ? time.most_s : time.own_s))
      return least.too_slow;
    return matters ? notices::budget_spent() : notices::would_add_little();
  };
  const std::size_t wanted = next_stride(plan_, open, reached);
  std::size_t place = wanted;
  while (place > 0 && !obstacle_at(place).empty()) --place;
  if (const Notice obstacle = obstacle_at(place); !obstacle.empty())
    return skipping(rows, open[place], obstacle);

  // The tables show every series at the last size, so most of the time is kept for that.
  const bool is_last = place < wanted || place + 1 == open.size();
  const double spare_s = time.own_s - draft(rows, open[place], Extra::baselines, 0).cost_s;
  // Enough for the baselines of work that is bound by memory, whatever the time.
  constexpr double baselines_share = 0.06;
  const double least_spare_s = baselines_share * manner_.fair_s.value_or(0);
  return draft(rows, open[place], Extra::all,
               std::max(least_spare_s, is_last ? spare_s : spare_s / 6))
      .step;
}

std::optional<Step> StepPlanner::next_in_fill(const Rows& rows,
                                              const std::optional<Allotment>& time) {
  const double cheap_s = cheap_share * manner_.fair_s.value_or(0);
  const auto first_of = [&](const std::vector<Index>& sizes, bool is_close,
                            double most_s) -> std::optional<Step> {
    for (const Index size : sizes) {
      Draft drafted = draft(rows, size, Extra::baselines, cheap_s);
      if (!drafted.too_slow.empty() || (time && drafted.cost_s > most_s)) continue;
      drafted.step.allowance_s = allowance_s(size, is_close);
      return drafted.step;
    }
    return std::nullopt;
  };
  const auto [own_s, most_s, left_s] = time.value_or(Allotment{});
  const std::vector<Index> open = open_sizes(rows);

  if (auto step = first_of(sizes_between_turns(rows, open), true, most_s)) return step;
  // The lead may change and change back within a long stride.
  if (auto step = is_selective_
                      ? first_of(far_from_measured(plan_, open), false, std::min(cheap_s, most_s))
                      : first_of(open, false, most_s))
    return step;
  // Choosing anew after each would let one noisy size lead the others astray.
  std::erase_if(further_, [&](Index size) { return tried_.contains(size); });
  if (further_.empty()) further_ = further_sizes(rows);
  if (auto step = first_of(further_, true, most_s)) return step;
  if (is_selective_) {
    const std::optional<Step> step = first_of(far_from_measured(plan_, open), false, most_s);
    return step ? step : first_of(open, false, own_s);
  }
  // Whoever wanted the whole table is told what it lacks.
  if (open.empty()) return std::nullopt;
  return skipping(rows, open.front(), notices::budget_spent());
}

std::optional<Step> StepPlanner::next_repeat(const Rows& rows,
                                             const std::optional<Allotment>& time) const {
  // An earlier repeat may have moved the crossing into a stride that was never filled.
  for (const Index size : sizes_between_headline_turns(rows, open_sizes(rows))) {
    Draft drafted = draft(rows, size, Extra::baselines, 0);
    if (!drafted.too_slow.empty() || (time && drafted.cost_s > time->most_s)) continue;
    drafted.step.allowance_s = allowance_s(size, true);
    return drafted.step;
  }
  for (const CloseRows& close : rows_worth_repeating(rows)) {
    if (tried_.contains(close.size)) continue;
    Step step{.size = close.size, .is_repeat = true};
    double cost_s = loading_s(plan_, close.size);
    for (const Forecast& forecast : forecasts_at(plan_, rows, close.size)) {
      Order& order = step.orders.emplace_back(order_for(*forecast.like));
      // A resumed run may have repeated it already.
      order.runs = std::ranges::count(close.rows, forecast.below) > 0 &&
                   std::ssize(forecast.below->samples_per_process) <= repeats_done_ + 1;
      if (!order.runs) continue;
      order.tuning = forecast.below->tuning;
      cost_s += forecast.cost_s;
    }
    // The first step also starts the process.
    if (tried_.empty()) cost_s += process_s;
    if (std::ranges::any_of(step.orders, &Order::runs) && (!time || cost_s <= time->most_s))
      return step;
  }
  return std::nullopt;
}

std::vector<Index> StepPlanner::open_sizes(const Rows& rows) const {
  std::vector<Index> open = plan_.sizes;
  std::erase_if(open, [&](Index size) { return tried_.contains(size) || !rows.at(size).empty(); });
  return open;
}

std::vector<Index> StepPlanner::further_sizes(const Rows& rows) const {
  const auto is_further = [&](Index size) {
    return !std::ranges::binary_search(plan_.sizes, size);
  };
  if (!manner_.refines || std::ranges::count_if(rows.sizes(), is_further) >= most_further_sizes)
    return {};

  const auto is_closed = [&](Index size) { return tried_.contains(size) || !plan_.suits(size); };
  std::vector<Index> sizes = sizes_around_crossings(rows);
  std::erase_if(sizes, is_closed);
  if (sizes.empty()) sizes = sizes_within_wide_intervals(rows);
  std::erase_if(sizes, is_closed);
  return sizes;
}

StepPlanner::Draft StepPlanner::draft(const Rows& rows, Index size, Extra extra,
                                      double spare_s) const {
  // A choice from further away says less than the rule of thumb.
  constexpr Index hint_reach = 4;
  std::vector<Forecast> forecasts = forecasts_at(plan_, rows, size);
  std::ranges::stable_sort(forecasts, {}, [](const Forecast& forecast) {
    return std::pair(!is_baseline(*forecast.like), forecast.cost_s);
  });

  Draft drafted{{.size = size, .allowance_s = allowance_s(size, false)}, loading_s(plan_, size)};
  bool has_cpu = false;
  for (const Forecast& forecast : forecasts) {
    Order& order = drafted.step.orders.emplace_back(order_for(*forecast.like));
    order.reason = why_too_slow(forecast);
    order.runs = order.reason.empty();
    if (!order.runs && forecast.can_win && on_cpu(*forecast.like)) drafted.too_slow = order.reason;
    if (order.runs && is_selective_ && !is_needed(forecast)) {
      order.runs =
          (extra == Extra::all || is_baseline(*forecast.like)) && forecast.cost_s <= spare_s;
      spare_s -= order.runs ? forecast.cost_s : 0;
      if (!order.runs && extra == Extra::all) order.reason = notices::cannot_win();
    }
    if (!order.runs) continue;

    drafted.cost_s += forecast.cost_s;
    has_cpu = has_cpu || (on_cpu(*forecast.like) && forecast.below != nullptr);
    if (forecast.below != nullptr && size <= hint_reach * forecast.below->size)
      order.tuning = forecast.below->tuning;
  }
  if (has_cpu || !is_selective_) drafted.too_slow = {};

  // A user's reference cannot check a sample, and may have to run three times.
  constexpr double longest_reference_s = 3;
  const double reference_s = own_reference_s(plan_, forecasts);
  drafted.cost_s += 2 * reference_s;
  if (reference_s > longest_reference_s && !manner_.sizes_were_asked) {
    drafted.too_slow = notices::reference_would_be_slow();
    drafted.step = skipping(rows, size, drafted.too_slow);
  }
  return drafted;
}

// Empty if it goes on to the forecast's size.
Notice StepPlanner::why_too_slow(const Forecast& forecast) const {
  // A row takes at least four calls, which past these would be most of its size's time. The notices
  // name both numbers.
  constexpr double longest_call_s = 0.5;
  constexpr double longest_expected_call_s = 1;
  if (manner_.sizes_were_asked || forecast.below == nullptr || forecast.has_above) return {};

  const Amount size{Unit::size, forecast.below->size};
  if (time_of(*forecast.below) >= longest_call_s) return notices::call_was_slow(size);
  if (manner_.fair_s && forecast.call_s > longest_expected_call_s)
    return notices::call_would_be_slow(size);
  return {};
}

Step StepPlanner::skipping(const Rows& rows, Index size, const Notice& reason) const {
  Step step{.size = size};
  for (const Forecast& forecast : forecasts_at(plan_, rows, size)) {
    Order& order = step.orders.emplace_back(order_for(*forecast.like));
    order.runs = false;
    order.reason = reason;
  }
  return step;
}

double StepPlanner::allowance_s(Index size, bool is_close) const {
  // Even a tight budget leaves a search enough time for its first steps.
  constexpr double least_share = 0.12;
  // Where the sides are close, a better tuning moves the crossing.
  constexpr double close_share = 0.6;
  const double whole_s = effort_s(plan_.problem_at(size));
  if (!manner_.fair_s) return whole_s;
  if (is_selective_) return whole_s * (is_close ? close_share : least_share);
  // Half of the time is kept for the later passes.
  const double spare_s = (*manner_.fair_s - least_cost_of_all_s(plan_)) / 2;
  return whole_s * std::clamp(spare_s / plan_.effort_s(), least_share, 1.0);
}

}  // namespace breakeven
