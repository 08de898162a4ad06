// Which sizes and series the planner chooses, on a machine that is only a set of formulas.
#include <gmock/gmock.h>

#include "analysis/analysis.hpp"
#include "base/quantities.hpp"
#include "harness/planning/step_planner.hpp"
#include "tests/support/fixtures.hpp"

namespace breakeven::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;

class Planning : public ::testing::Test {
 protected:
  Planning() { plan_for("axpy"); }

  void plan_for(const std::string& workload) {
    const std::vector entries = {catalogue().find(workload)};
    plan = plan_sweeps({}, entries, read_inputs({}, entries)).at(0);
  }

  // The GPU wins on resident data from 40,000 items of axpy, and never with copies.
  [[nodiscard]] std::map<SeriesId, double> times_at(Index size) const {
    const double bytes = plan.bytes_at(size);
    const double work = plan.work_at(size) / 10;
    return {{SeriesId::cpu_serial, slowness * 1e-9 * work},
            {SeriesId::cpu_threads, slowness * 0.25e-9 * work},
            {SeriesId::gpu_resident, 10e-6 + 1e-13 * work},
            {SeriesId::gpu_pageable, 30e-6 + slowness * bytes / 5e9},
            {SeriesId::gpu_registered, 300e-6 + slowness * bytes / 3e9},
            {SeriesId::gpu_staged, 20e-6 + slowness * bytes / 20e9}};
  }

  // Gives the steps that were taken. Each takes `step_s`.
  std::vector<Step> take(Pass pass, std::optional<Allotment> time, double step_s = 0) {
    StepPlanner planner(plan, manner, pass);
    std::vector<Step> steps;
    while (const std::optional<Step> step = planner.next(Rows(results, plan.subject), time)) {
      steps.push_back(*step);
      if (time) time = time->after(step_s);
      if (!step->is_repeat) add_rows(*step);
    }
    return steps;
  }

  [[nodiscard]] std::vector<Index> sizes_of(SeriesId series) const {
    const Rows rows(results, plan.subject);
    std::vector<Index> sizes = rows.sizes();
    std::erase_if(sizes,
                  [&](Index size) { return rows.fastest_at(size, in_series(series)) == nullptr; });
    return sizes;
  }

  static constexpr Allotment ample{10, 30, 50};
  SweepPlan plan;
  Manner manner{.refines = true, .fair_s = 13};
  double slowness = 1;
  double memory_bytes = HUGE_VAL;
  breakeven::Run results;

 private:
  void add_rows(const Step& step) {
    for (const auto& [series, seconds] : times_at(step.size)) {
      Measurement row{plan.subject, step.size, series};
      row.flops = plan.problem_at(step.size).flops;
      row.bytes = std::llround(plan.bytes_at(step.size));
      const auto order = std::ranges::find(step.orders, series, &Order::series);
      const bool runs = order == step.orders.end() || order->runs;
      if (!runs && order->reason.empty()) continue;

      if (!runs || plan.bytes_at(step.size) > memory_bytes) {
        row.status = Status::skipped;
        row.reason = runs ? notices::host_cannot_allocate("it") : order->reason;
      } else {
        row.median_s = seconds;
        row.samples_s.assign(9, seconds);
      }
      results.measurements.push_back(row);
    }
  }
};

TEST_F(Planning, ReachesHalfAGibibyteInAFewStrides) {
  EXPECT_THAT(column(take(Pass::range, ample), &Step::size),
              ElementsAre(256, kibi, 16 * kibi, 256 * kibi, 4 * mebi, 64 * mebi));
  EXPECT_EQ(plan.bytes_at(64 * mebi), 512 * mebi);
  EXPECT_THAT(sizes_of(SeriesId::gpu_registered), Contains(64 * mebi));
}

TEST_F(Planning, OnASlowHostGivesUpSeriesThatCannotWinAndNotTheRange) {
  slowness = 4;
  take(Pass::range, Allotment{0, 30, 50});
  EXPECT_THAT(sizes_of(SeriesId::cpu_threads), Contains(64 * mebi));
  EXPECT_THAT(sizes_of(SeriesId::gpu_pageable), Contains(64 * mebi));
  EXPECT_THAT(sizes_of(SeriesId::gpu_registered), Not(Contains(64 * mebi)));
  EXPECT_THAT(column(results.measurements, &Measurement::reason), Contains(notices::cannot_win()));
}

TEST_F(Planning, EndsAtTheLargestSizeThatFitsTheMemory) {
  memory_bytes = 200 * mebi;
  take(Pass::range, ample);
  EXPECT_EQ(sizes_of(SeriesId::cpu_threads).back(), 16 * mebi);
}

TEST_F(Planning, SaysWhichSizesABudgetLeavesOut) {
  take(Pass::range, Allotment{0.5, 0.5, 0.5});
  EXPECT_LT(sizes_of(SeriesId::cpu_threads).back(), 64 * mebi);
  EXPECT_EQ(results.measurements.back().size, 64 * mebi);
  EXPECT_EQ(results.measurements.back().reason, notices::budget_spent());
}

TEST_F(Planning, DoesNotBorrowTimeForDenseWorkThatTheGpuHasWon) {
  plan_for("nbody");
  slowness = 0.3;
  take(Pass::range, Allotment{1, 30, 50});
  EXPECT_EQ(sizes_of(SeriesId::cpu_threads).back(), 16 * kibi);
  EXPECT_EQ(results.measurements.back().reason, notices::would_add_little());
}

TEST_F(Planning, BorrowsTimeForSuchWorkIfItsRangeWasAskedFor) {
  plan_for("nbody");
  slowness = 0.3;
  manner.range_was_asked = true;
  take(Pass::range, Allotment{1, 30, 50});
  EXPECT_GT(sizes_of(SeriesId::cpu_threads).back(), 16 * kibi);
}

TEST_F(Planning, FillsInAtTheCrossingFirstAndOnlyWithSeriesThatCanWin) {
  take(Pass::range, ample);
  const std::vector<Index> sizes = column(take(Pass::fill, ample), &Step::size);
  EXPECT_THAT(std::vector(sizes.begin(), sizes.begin() + 2), ElementsAre(64 * kibi, 32 * kibi));
  EXPECT_THAT(sizes_of(SeriesId::cpu_threads), IsSupersetOf(plan.sizes));
  EXPECT_THAT(sizes, IsSupersetOf({28672, 40960, 49152}));
  EXPECT_EQ(sizes_of(SeriesId::gpu_registered).size(), 6);
  EXPECT_NEAR(analyse(results).subjects.at(0).verdict(resident_data())->size.value_or(0), 40016,
              100);
}

TEST_F(Planning, FillsAStrideIntoWhichTheHeadlineHasMoved) {
  take(Pass::range, ample);
  for (Measurement& row : results.measurements) {
    if (row.series != SeriesId::gpu_staged || row.size < 64 * mebi) continue;
    row.median_s = 1e-4;
    row.samples_s.assign(9, 1e-4);
  }
  ASSERT_THAT(sizes_of(SeriesId::cpu_threads), Not(Contains(32 * mebi)));
  take(Pass::repeat, ample);
  EXPECT_THAT(sizes_of(SeriesId::cpu_threads), Contains(32 * mebi));
}

TEST_F(Planning, RepeatsOnlyTheRowsThatDecideACrossing) {
  take(Pass::range, ample);
  take(Pass::fill, ample);
  const std::vector<Step> steps = take(Pass::repeat, ample);
  EXPECT_THAT(column(steps, &Step::size), ElementsAre(28672, 32768, 40960, 49152));
  for (Step step : steps) {
    std::erase_if(step.orders, [](const Order& order) { return !order.runs; });
    EXPECT_THAT(column(step.orders, &Order::series),
                ElementsAre(SeriesId::cpu_threads, SeriesId::gpu_resident));
  }
  EXPECT_THAT(take(Pass::repeat, Allotment{}), IsEmpty());
}

TEST_F(Planning, WithAnAmpleBudgetOrNoneMeasuresEverySeriesAtEverySize) {
  for (const std::optional<double> fair_s : {std::optional(600.0), std::optional<double>()}) {
    results = {};
    manner = {.fair_s = fair_s};
    const std::optional<Allotment> time = fair_s ? std::optional(ample) : std::nullopt;
    take(Pass::range, time);
    take(Pass::fill, time);
    EXPECT_EQ(sizes_of(SeriesId::gpu_registered), plan.sizes);
  }
}

}  // namespace
}  // namespace breakeven::testing
