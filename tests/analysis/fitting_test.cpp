// A card put into a computer, on machines with round figures.
#include "analysis/fitting.hpp"

#include <gmock/gmock.h>

#include "analysis/analysis.hpp"
#include "analysis/curves.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

class Fitted : public ::testing::Test {
 protected:
  // The recorded kernel moves its 20 bytes an item at the card's 1 TB/s.
  Fitted() {
    record([](double n) { return 2e-6 + 20 * n / 1e12; }, 6);
    host.machine = {.cpu = {.name = "This one", .threads = 4}};
    host.profile.card = {};
  }

  void record(const std::function<double(double)>& kernel_s, double flops_per_item) {
    breakeven::Run recorded = round_machine();
    recorded.date = "2026-01-01";
    recorded.machine.gpu = DeviceInfo{.name = "Recorded", .memory_bytes = Index{1} << 34};
    add_series(recorded, "gpu/kernel", kernel_s);
    add_series(recorded, "gpu/pageable", [](double n) { return 20 * n / 5e9; });
    for (Measurement& row : recorded.measurements)
      row.flops = flops_per_item * static_cast<double>(row.size);
    flops_per_item_ = flops_per_item;
    fitting.card = fitting.reference = std::make_shared<const Card>(card_of(recorded));
  }

  // The plain kernel takes 2 ns an item. From 64K items on, the screen's product takes 0.1 ns on
  // tensor cores, and the rest of it 0.3 ns.
  void record_screen() {
    record([](double n) { return 2e-6 + 2e-9 * n; }, 1e4);
    Card card = *fitting.card;
    card.profile.card.flops.narrow = 5e13;
    std::vector<Measurement> screened;
    for (Measurement& plain : card.rows) {
      if (plain.series != SeriesId::gpu_kernel) continue;
      plain.variant = "plain";
      Measurement& row = screened.emplace_back(plain);
      row.variant = "screened";
      if (row.size < 1 << 16) continue;
      row.screen_dtype = "f16";
      row.screen_flops = row.flops / 2;
      row.median_s = 2e-6 + 0.4e-9 * static_cast<double>(row.size);
      row.samples_s = {*row.median_s};
    }
    card.rows.insert(card.rows.begin(), screened.begin(), screened.end());
    std::ranges::stable_sort(card.rows, {}, &Measurement::size);
    fitting.card = fitting.reference = std::make_shared<const Card>(card);
    fitting.structure_of = [](const Measurement& row) {
      return Structure{.items = row.size, .may_screen = row.params == toy.params};
    };
  }

  // A tenth of the recorded card, with a thirtieth of that in f64.
  void take_small_card(Figure sustained = {}, Figure tensor_flops = {}) {
    Card reference = *fitting.reference;
    reference.sustained_flops = 8e12;
    fitting.reference = std::make_shared<const Card>(reference);
    const PublishedFigures figures{
        {.name = "Small", .memory_bytes = Index{1} << 30, .cache_bytes = 1 << 20},
        1e11,
        {1e12, 1e12 / 30, tensor_flops},
        sustained,
        5e9,
        5e9};
    fitting.card = std::make_shared<const Card>(card_from(figures, reference));
  }

  std::vector<Measurement> rows_for(SeriesId series, Index size, const Subject& subject = toy) {
    const Index item_bytes = subject.dtype == "f64" ? 8 : 4;
    Measurement row{subject, size, series};
    row.status = Status::skipped;
    row.flops = flops_per_item_ * static_cast<double>(size);
    row.bytes = row.working_set_bytes = 5 * item_bytes * size;
    row.written_bytes = item_bytes * size;
    if (info_of(series).data != Data::device) {
      row.upload_bytes = 4 * item_bytes * size;
      row.download_bytes = item_bytes * size;
    }
    breakeven::Run run = host;
    run.measurements = {row};
    fit_card(run, fitting);
    return run.measurements;
  }
  Measurement row_for(SeriesId series, Index size, const Subject& subject = toy) {
    return rows_for(series, size, subject).at(0);
  }
  double item_ns(SeriesId series, const Subject& subject = toy) {
    return 1e9 * time_of(row_for(series, large, subject)) / large;
  }

  static constexpr Index large = 1 << 24;
  breakeven::Run host = round_machine();
  Fitting fitting;

 private:
  double flops_per_item_ = 0;
};

TEST_F(Fitted, AKernelIsRecordedOnlyForTheVerySameProblem) {
  EXPECT_EQ(row_for(SeriesId::gpu_kernel, 1 << 20).source, Origin::recorded);
  const Measurement between = row_for(SeriesId::gpu_kernel, 1000000);
  EXPECT_EQ(between.source, Origin::predicted);
  EXPECT_NEAR(time_of(between), 22e-6, 0.5e-6);
  // This kernel runs at the card's limit, so its range lies above it.
  EXPECT_GE(between.low_s, 20e-6);
  EXPECT_TRUE(between.low_s <= between.median_s && between.median_s < between.high_s);
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel, {"toy", "f64", toy.params}), 0.04, 0.002);
}

TEST_F(Fitted, AScreenFollowsTheTensorCoresAndNeedsThem) {
  record_screen();
  take_small_card();
  EXPECT_EQ(row_for(SeriesId::gpu_resident, large).variant, "plain");
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel), 20, 0.5);

  take_small_card({}, 2.5e12);
  EXPECT_EQ(row_for(SeriesId::gpu_resident, large).variant, "screened");
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel), 2 + 3, 0.2);
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel, {"toy", "f64", toy.params}), 2 + 3, 0.2);
  EXPECT_EQ(row_for(SeriesId::gpu_resident, large, {"toy", "f32", {{"dim", 3.0}}}).variant,
            "plain");
}

TEST_F(Fitted, AScreenThatWasRecordedAtOneSizeStillCounts) {
  record_screen();
  Card card = *fitting.card;
  // The kernels are level at 32K items, and the screen has a fifth of the plain time at 1M.
  std::erase_if(card.rows,
                [](const Measurement& row) { return row.size > 1 << 15 && row.size != 1 << 20; });
  fitting.card = fitting.reference = std::make_shared<const Card>(card);
  const Measurement row = row_for(SeriesId::gpu_resident, 1 << 19);
  EXPECT_EQ(row.variant, "screened");
  EXPECT_GT(time_of(row), 0.4e-9 * (1 << 19));
  EXPECT_LT(time_of(row), 0.4e-9 * (1 << 20));
}

TEST_F(Fitted, AWideGapBetweenRecordedSizesIsBridgedByAPowerAndWidensTheRange) {
  // Up to 64K items, the card is not full, and each item's steps grow with the size.
  record([](double n) { return 2e-6 + 1e-8 * std::min(n, 65536.0) + 20 * n / 1e12; }, 6);
  const auto spread = [](const Measurement& row) { return *row.high_s / time_of(row); };
  const double close_spread = spread(row_for(SeriesId::gpu_kernel, 1025));
  const double truth_s = time_of(row_for(SeriesId::gpu_kernel, 8192));

  Card card = *fitting.card;
  std::erase_if(card.rows,
                [](const Measurement& row) { return row.size > 1024 && row.size < 65536; });
  fitting.card = fitting.reference = std::make_shared<const Card>(card);
  const Measurement bridged = row_for(SeriesId::gpu_kernel, 8192);
  EXPECT_EQ(bridged.source, Origin::predicted);
  EXPECT_NEAR(time_of(bridged), truth_s, 0.1 * truth_s);
  // It lies three doublings from either end.
  EXPECT_NEAR(spread(bridged), std::pow(close_spread, 4), 0.01);
  EXPECT_NEAR(spread(row_for(SeriesId::gpu_kernel, 1025)), close_spread, 1e-9);
}

TEST_F(Fitted, AUsersValuesNeverPassForTheRecordedOnes) {
  fitting.structure_of = [](const Measurement& row) {
    return Structure{.items = row.size, .has_own_values = true};
  };
  const Measurement row = row_for(SeriesId::gpu_kernel, 1 << 20);
  EXPECT_EQ(row.source, Origin::predicted);
  EXPECT_GT(row.high_s, 3 * time_of(row));
}

TEST_F(Fitted, CopiesGoAtThisHostsPaceAndNeverAtTheRecordedOnes) {
  for (MemoryCurves* curves : {&host.profile.host.memory, &host.profile.host.memory_1_thread})
    retime(curves->copy, [](double /*x*/, double seconds) { return 2 * seconds; });
  EXPECT_EQ(row_for(SeriesId::gpu_pageable, large).source, Origin::predicted);
  EXPECT_NEAR(item_ns(SeriesId::gpu_pageable), 20 / 2.5, 0.1);
  // Four threads copy 2.5 GB/s each.
  EXPECT_NEAR(item_ns(SeriesId::gpu_staged), 20 / 10.0, 0.1);
  fitting.threads = {1};
  EXPECT_NEAR(item_ns(SeriesId::gpu_staged), 20 / 2.5, 0.2);
}

TEST_F(Fitted, NoBusIsFasterThanTheHostsMemory) {
  EXPECT_NEAR(item_ns(SeriesId::gpu_pinned), 20 / 20.0, 0.05);
  retime(host.profile.host.memory.copy, [](double x, double /*seconds*/) { return x / 10e9; });
  EXPECT_NEAR(item_ns(SeriesId::gpu_pinned), 20 / 10.0, 0.05);
}

TEST_F(Fitted, AKernelScalesByTheLimitThatBindsIt) {
  take_small_card();
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel), 20 / 100.0, 0.01);

  record([](double n) { return 2e-6 + 8000 * n / 8e12; }, 8000);
  take_small_card();
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel), 10, 0.2);
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel, {"toy", "f64", toy.params}), 300, 6);
  take_small_card(0.4e12);
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel), 20, 0.4);
}

TEST_F(Fitted, WorkThatDoesNotFitTheCardCannotStayOnIt) {
  take_small_card();
  EXPECT_EQ(row_for(SeriesId::gpu_resident, 1 << 26).reason.code,
            NoticeCode::too_little_gpu_memory);
  EXPECT_TRUE(row_for(SeriesId::gpu_pageable, 1 << 26).is_timed());
}

TEST_F(Fitted, AWorkloadThatWasNeverRecordedGoesByItsCounts) {
  EXPECT_NEAR(item_ns(SeriesId::gpu_kernel, {"mine", "f32"}), 0.02, 0.001);
}

TEST_F(Fitted, StreamsAndChunksAreSwept) {
  fitting.streams = {1, 4};
  fitting.chunks = {64, 1 << 20};
  std::map<std::string, double> times_s;
  for (const Measurement& row : rows_for(SeriesId::gpu_streams, large))
    times_s[row.setting] = time_of(row);
  ASSERT_EQ(times_s.size(), 4);
  // The 16 bytes up hide the 4 down only on several streams, and tiny chunks wait for the host.
  EXPECT_NEAR(times_s["streams=1 chunk=1048576"] / times_s["streams=4 chunk=1048576"], 1.25, 0.05);
  EXPECT_GT(times_s["streams=4 chunk=64"], 100 * times_s["streams=4 chunk=1048576"]);
}

TEST(PredictedVerdicts, AreUndecidedWhereTheRangeIs) {
  const auto finding_with = [](double low, double high) {
    breakeven::Run results;
    add_series(results, "cpu/threads", [](double n) { return 1e-9 * n; });
    add_series(results, "gpu/pageable", [](double n) { return 20e-6 + 0.8e-9 * n; });
    for (Measurement& row : results.measurements) {
      if (!on_cpu(row)) set_time(row, {low * time_of(row), time_of(row), high * time_of(row)});
    }
    return static_cast<Finding>(analyse(results).verdicts().at(0));
  };
  const Finding narrow = finding_with(0.9, 1.1);
  EXPECT_EQ(narrow.outcome, Outcome::crossover);
  EXPECT_NEAR(narrow.low.value_or(0), 18e-6 / 0.28e-9, 2000);
  EXPECT_NEAR(narrow.high.value_or(0), 22e-6 / 0.12e-9, 6000);
  EXPECT_EQ(finding_with(0.9, 1.3).outcome, Outcome::undecided);
}

}  // namespace
}  // namespace breakeven::testing
