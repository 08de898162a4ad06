// `run` and `probe`, as a user calls them.
#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <span>

#include "common/modules.hpp"
#include "common/results_file.hpp"
#include "common/series_names.hpp"
#include "tests/support/program.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

template <class Member>
auto column(const std::vector<Measurement>& rows, Member member) {
  std::vector<std::decay_t<decltype(rows[0].*member)>> values;
  values.reserve(rows.size());
  for (const Measurement& row : rows) values.push_back(row.*member);
  return values;
}

TEST(Run, MeasuresEverySeriesAndEndsOnAVerdict) {
  const Sandbox sandbox(Gpu::stand_in);
  const Ending ending = sandbox.quick_run("distance --sizes 512,20000 --repeat 4");
  ASSERT_EQ(ending.status, 0) << ending.err;
  const Results results = sandbox.results();
  EXPECT_THAT(rows_of(results, "cpu/library"), IsEmpty());
  for (const SeriesInfo& series : all_series) {
    if (series.name == "cpu/library") continue;
    const std::vector<Measurement> rows = rows_of(results, series.name);
    ASSERT_THAT(column(rows, &Measurement::size), ElementsAre(512, 20000)) << series.name;
    const Measurement& row = rows[1];
    EXPECT_EQ(row.samples_s.size(), 4) << series.name << ": " << row.reason;
    EXPECT_EQ(row.checked_values, 20000);
    EXPECT_EQ(row.bytes, 400000);
    EXPECT_TRUE(row.first_call_s && row.setup_s);
    const bool transfers = series.side != Side::cpu && series.data != Data::device;
    EXPECT_EQ(row.phases.has_value(), transfers) << series.name;
    EXPECT_EQ(row.timeline.empty(), !transfers) << series.name;
    EXPECT_THAT(rows[0].timeline, IsEmpty());
    EXPECT_EQ(row.upload_bytes,
              std::llround(transfers ? 320000 * (series.side == Side::gpu ? 1 : row.tuning.gpu_share) : 0))
        << series.name;
  }
  EXPECT_GT(rows_of(results, "gpu/staged")[1].tuning.slot_bytes, 0);
  EXPECT_GT(rows_of(results, "hybrid")[1].tuning.gpu_share, 0);
  ASSERT_EQ(results.verdicts.size(), 5);
  EXPECT_THAT(ending.out, ::testing::EndsWith(results.verdicts[0].reason + "\n"));
  EXPECT_THAT(ending.err, HasSubstr("Report: out/report.html"));
  EXPECT_THAT(sandbox.read("out/report.html"), AllOf(HasSubstr("<svg"), HasSubstr("From ordinary memory")));
  EXPECT_THAT(sandbox.read("out/results.json"), Not(HasSubstr(installation_root().string())));
}

TEST(Run, OneShotTakesANewProcessForEachSampleAndIsChecked) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(sandbox
                .run("run sum --up-to 16K --no-probe --no-refine --series cpu/simd,gpu/pageable --one-shot "
                     "--out out")
                .status,
            0);
  const Results results = sandbox.results();
  for (const char* series : {"cpu/one-shot", "gpu/one-shot"}) {
    const std::vector<Measurement> rows = rows_of(results, series);
    ASSERT_THAT(column(rows, &Measurement::size), ElementsAre(256, 2048, 4096));
    EXPECT_EQ(rows[2].samples_s.size(), 5);
    EXPECT_EQ(rows[2].checked_values, 1);
    // Loading a module alone takes longer than a warm call.
    EXPECT_GT(rows[0].median_s, rows_of(results, rows[0].variant).at(0).median_s);
  }
  EXPECT_EQ(results.verdicts.back().scenario, "one-shot");

  ASSERT_EQ(sandbox.quick_run("sum --sizes 512 --no-one-shot").status, 0);
  EXPECT_THAT(rows_of(sandbox.results(), "gpu/one-shot"), IsEmpty());
}

// The stand-in's timers give a kernel 1 us and 0.1 ns an item, which the serial loop passes at some size.
TEST(Run, AddsSizesAroundACrossingUnlessSizesWereNamed) {
  const Sandbox sandbox(Gpu::stand_in);
  const auto sizes_of = [&](const std::string& options) {
    EXPECT_EQ(sandbox.quick_run("poly --series cpu/serial,gpu/kernel --repeat 9 " + options).status, 0);
    return column(rows_of(sandbox.results(), "gpu/kernel"), &Measurement::size);
  };
  EXPECT_EQ(sizes_of("--sizes 1..32K").size(), 16);
  const std::vector<Index> sizes = sizes_of("--sizes 1..32K --refine");
  const Verdict verdict = sandbox.results().verdicts.at(0);
  if (verdict.outcome != Outcome::crossover)
    GTEST_SKIP() << "this machine's times do not cross: " << verdict.reason;
  ASSERT_GT(sizes.size(), 16);
  for (const Index size : std::span(sizes).subspan(16))
    EXPECT_NEAR(std::log(static_cast<double>(size) / verdict.size.value_or(1)), 0, 1.5);
}

TEST(Run, TheDefaultIsOneWorkloadPerFamilyAtDoublingSizes) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.quick_run("--up-to 8K --series cpu/simd").status, 0);
  std::multiset<std::string> families;
  std::vector<Index> sizes;
  const Results results = sandbox.results();
  for (const auto& entry : results.workloads) families.insert(entry.second.family);
  for (const Measurement& row : results.measurements) {
    if (row.workload == "axpy") sizes.push_back(row.size);
  }
  EXPECT_THAT(families, ElementsAre("compute-heavy", "distance", "elementwise", "reduction"));
  EXPECT_THAT(sizes, ElementsAre(256, 512, 1024));
}

TEST(Run, SweepsOptionsAndParameters) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(sandbox
                .quick_run("axpy --sizes 8K --series cpu/threads,gpu/streams --threads 1,3 --streams 2,4 "
                           "--chunk 1K --set block=128,256")
                .status,
            0);
  const Results results = sandbox.results();
  const std::vector<Measurement> streams = rows_of(results, "gpu/streams");
  ASSERT_THAT(column(streams, &Measurement::setting),
              ElementsAre("streams=2", "streams=4", "streams=2", "streams=4"));
  EXPECT_EQ(streams[1].tuning, (Tuning{.streams = 4, .chunk_items = 1024}));
  EXPECT_EQ(streams[3].label(), "axpy (f32, a=2.5, block=256)");
  EXPECT_EQ(rows_of(results, "cpu/threads").at(1).tuning.threads, 3);
}

TEST(Run, AParameterCanBeSetForOneWorkload) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.quick_run("distance pairwise --sizes 8 --series cpu/simd --set pairwise.dim=5").status,
            0);
  const Results results = sandbox.results();
  EXPECT_EQ(results.measurements.at(0).label(), "distance (f32, dim=2, metric=euclidean)");
  EXPECT_EQ(results.measurements.at(1).label(), "pairwise (f32, dim=5, metric=euclidean)");
}

TEST(Run, TimesAFileAtItsOwnSizeAndAtLeadingParts) {
  const Sandbox sandbox;
  std::string csv = "x,y,z\n";
  for (int row = 0; row < 50; ++row) csv += std::to_string(row) + ",1.5,-2\n";
  sandbox.write("points.csv", csv);
  const Ending ending = sandbox.quick_run("pairwise --input points.csv");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("points.csv: 50 x 3 values of text, as f64"));
  const std::vector<Measurement> rows = rows_of(sandbox.results(), "cpu/threads");
  EXPECT_THAT(column(rows, &Measurement::size), ElementsAre(4, 8, 16, 32, 50));
  EXPECT_EQ(rows.back().label(), "pairwise (f64, dim=3, metric=euclidean)");
  EXPECT_EQ(rows.back().checked_values, 2500);
}

TEST(Run, WithoutAGpuSaysWhyAndUsesTheShippedRecording) {
  const Sandbox sandbox;
  const Ending ending = sandbox.run("run distance --sizes 512,1000 --repeat 3 --no-probe --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  const Results results = sandbox.results();
  EXPECT_THAT(ending.out, AllOf(HasSubstr("GPU: none, since " + results.machine.no_gpu_reason),
                                HasSubstr("* Recorded on another machine"), HasSubstr("H100")));
  const std::vector<Measurement> rows = rows_of(results, "gpu/pinned");
  EXPECT_THAT(column(rows, &Measurement::source), ElementsAre(Origin::recorded, Origin::measured));
  EXPECT_THAT(column(rows, &Measurement::status), ElementsAre(Status::ok, Status::skipped));
  EXPECT_THAT(results.verdicts,
              AllOf(Not(IsEmpty()), ::testing::Each(Field(&Verdict::source, Origin::recorded))));

  ASSERT_EQ(sandbox.quick_run("distance --sizes 512").status, 0);
  EXPECT_THAT(sandbox.results().verdicts, IsEmpty());
  EXPECT_EQ(rows_of(sandbox.results(), "gpu/pinned").at(0).reason, results.machine.no_gpu_reason);
  EXPECT_EQ(results_text(sandbox.results("out/earlier-1/results.json")), results_text(results));
}

TEST(Run, TheRecordingServesANamedDefaultAndSaysAtOnceWhatItLacks) {
  const Sandbox sandbox;
  const Ending ending =
      sandbox.run("run sum --sizes 512 --set block=128,256 --repeat 3 --no-probe --no-one-shot --out out");
  EXPECT_THAT(ending.err, HasSubstr("The recording has no GPU times of sum (f32, block=128).\n"));
  EXPECT_THAT(column(rows_of(sandbox.results(), "gpu/pinned"), &Measurement::source),
              ElementsAre(Origin::measured, Origin::recorded));
  const Ending other = sandbox.run("run sum --sizes 500 --repeat 3 --no-probe --no-one-shot --out out");
  EXPECT_THAT(other.err, HasSubstr("of sum (f32) at these sizes (try --sizes 256.."));
  EXPECT_THAT(other.out, HasSubstr("predict --flops 1 --bytes-in 4 --bytes-out 0.008 --sizes 500"));
}

TEST(Run, AgainstTakesAnotherRecording) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(sandbox.quick_run("sum --sizes 777 --series gpu/pageable").status, 0);
  sandbox.write("other.json", sandbox.read("out/results.json"));
  ASSERT_EQ(sandbox.quick_run("sum --sizes 777 --against other.json").status, 0);
  const Measurement row = rows_of(sandbox.results(), "gpu/pageable").at(0);
  EXPECT_EQ(row.source, Origin::recorded);
  EXPECT_EQ(row.samples_s, sandbox.results("other.json").measurements.at(0).samples_s);
}

TEST(Run, ASizeThatDoesNotFitIsSkippedWithWhatItNeeds) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.quick_run("sum --sizes 512,2^40 --series cpu/simd").status, 0);
  EXPECT_THAT(sandbox.results().measurements.at(1).reason,
              HasSubstr("needs 4.00 TiB (4,398,046,511,108 bytes) of host memory"));
  EXPECT_EQ(sandbox.quick_run("sum --sizes 2^40 --series cpu/simd").status, 3);
}

TEST(Run, ASpentBudgetSkipsTheLargerSizes) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.quick_run("sum --sizes 512,16M --series cpu/serial --repeat 2000 --budget 4s").status, 0);
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::reason),
              ElementsAre("", HasSubstr("budget is spent")));
}

TEST(Run, ManySamplesAreNotMistakenForAHang) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.quick_run("sum --sizes 512 --series cpu/serial --repeat 100000 --time-limit 1.5s").status,
            0);
}

TEST(Run, AHangIsStoppedAndNotTriedAgain) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox
                .quick_run(
                    "faulty --sizes 300,600 --series cpu/serial,cpu/threads --set fault=hang --time-limit 3s")
                .status,
            1);
  const Results results = sandbox.results();
  EXPECT_THAT(column(rows_of(results, "cpu/threads"), &Measurement::status),
              ElementsAre(Status::failed, Status::skipped));
  EXPECT_THAT(column(rows_of(results, "cpu/serial"), &Measurement::status),
              ElementsAre(Status::ok, Status::ok));
}

TEST(Run, ACrashOutsideAnyCallCostsOnlyItsWorkload) {
  const Sandbox sandbox;
  const std::string arguments = "faulty sum --sizes 300 --series cpu/threads";
  EXPECT_EQ(sandbox.quick_run(arguments, "env FAULTY_AT=load").status, 1);
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::status),
              ElementsAre(Status::failed, Status::ok));
  EXPECT_THAT(sandbox.quick_run(arguments, "env FAULTY_AT=exit").err,
              HasSubstr("failed after its last measurement"));
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::status),
              ElementsAre(Status::ok, Status::ok));
}

TEST(Run, AnInterruptKeepsWhatWasMeasured) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox
                .quick_run("sum faulty --sizes 300 --series cpu/threads --set fault=hang",
                           "timeout --foreground --preserve-status -s INT 5")
                .status,
            130);
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::workload), ElementsAre("sum"));
}

TEST(ProbeCommand, MeasuresTheCpuWithoutAGpu) {
  const Sandbox sandbox;
  const Ending ending = sandbox.run("probe --up-to 1M --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  const Results results = sandbox.results();
  for (const char* limit : {"cpu_read_bytes_per_s", "cpu_copy_bytes_per_s", "cpu_flops_f32", "cpu_flops_f64"})
    EXPECT_GT(figure(results.limits, limit), 0) << limit;
  EXPECT_FALSE(results.limits.contains("upload_bytes_per_s"));
  ASSERT_THAT(results.probe.advice, ElementsAre(Field(&Advice::topic, "cpu")));
  EXPECT_THAT(ending.out, HasSubstr(results.probe.advice[0].text));
}

// The stand-in has the CPU's probe kernels only, so some parts cannot run on it.
TEST(ProbeCommand, MeasuresTheAskedSizeAndGoesOnPastAPartThatFails) {
  const Sandbox sandbox(Gpu::stand_in);
  const Ending ending = sandbox.run("probe --up-to 1M --bytes 300K --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, AllOf(HasSubstr("How large should one transfer be?"),
                                HasSubstr("For 300 KiB, expect"), HasSubstr("Why do my timings jump?")));
  EXPECT_THAT(ending.err, HasSubstr("could not finish measuring latency"));
  EXPECT_THAT(sandbox.results().probe.curves.at("pinned_both_by_bytes").x,
              AllOf(::testing::Contains(4), ::testing::Contains(307200), ::testing::Contains(1048576)));
}

}  // namespace
}  // namespace breakeven::testing
