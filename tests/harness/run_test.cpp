// `run` and `probe`, as a user calls them.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "analysis/analysis.hpp"
#include "base/json.hpp"
#include "base/quantities.hpp"
#include "common/modules.hpp"
#include "record/run_file.hpp"
#include "record/series_id.hpp"
#include "report/reasons.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

TEST(Run, MeasuresEverySeriesAndEndsOnAVerdict) {
  const Sandbox sandbox(Gpu::stand_in);
  const Ending ending = sandbox.quick_run("distance --sizes 512,20000 --repeat 4");
  ASSERT_EQ(ending.status, 0) << ending.err;
  const breakeven::Run results = sandbox.results();
  EXPECT_THAT(rows_of(results, "cpu/library"), IsEmpty());
  for (const SeriesInfo& series : all_series()) {
    if (!is_of_plain_workloads(series)) continue;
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
              std::llround(
                  transfers ? 320000 * (series.side == Side::gpu ? 1 : row.tuning.gpu_share) : 0))
        << series.name;
  }
  EXPECT_GT(rows_of(results, "gpu/staged")[1].tuning.slot_bytes, 0);
  EXPECT_GT(rows_of(results, "hybrid")[1].tuning.gpu_share, 0);
  ASSERT_EQ(sandbox.verdicts().size(), 6);
  EXPECT_THAT(ending.out, ::testing::EndsWith(reason_of(results, sandbox.verdicts()[0]) + "\n"));
  EXPECT_THAT(ending.err, HasSubstr("Report: out/report.html"));
  EXPECT_THAT(sandbox.read("out/report.html"),
              AllOf(HasSubstr("<svg"), HasSubstr("From ordinary memory")));
  EXPECT_THAT(sandbox.read("out/results.json"), Not(HasSubstr(installation_root().string())));
}

TEST(Run, OneShotTakesANewProcessForEachSampleAndIsChecked) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(sandbox
                .run("run sum --up-to 16K --no-probe --no-refine --series cpu/simd,gpu/pageable "
                     "--one-shot --out out")
                .status,
            0);
  const breakeven::Run results = sandbox.results();
  for (const char* series : {"cpu/one-shot", "gpu/one-shot"}) {
    const std::vector<Measurement> rows = rows_of(results, series);
    ASSERT_THAT(column(rows, &Measurement::size), ElementsAre(256, 2048, 4096));
    EXPECT_EQ(rows[2].samples_s.size(), 5);
    EXPECT_EQ(rows[2].checked_values, 1);
    // Loading a module alone takes longer than a warm call.
    EXPECT_GT(rows[0].median_s, rows_of(results, rows[0].variant).at(0).median_s);
  }
  EXPECT_EQ(sandbox.verdicts().back().scenario, "one-shot");

  ASSERT_EQ(sandbox.quick_run("sum --sizes 512 --no-one-shot").status, 0);
  EXPECT_THAT(rows_of(sandbox.results(), "gpu/one-shot"), IsEmpty());
}

// The run is resumed from scripted times, which cross at size 40,000.
TEST(Run, AddsSizesAroundACrossingUnlessSizesWereNamed) {
  for (const bool refines : {false, true}) {
    const Sandbox sandbox(Gpu::stand_in);
    const std::string arguments =
        std::string("sum --series cpu/serial,gpu/kernel --sizes 8K..128K --resume") +
        (refines ? " --refine" : "");
    ASSERT_EQ(sandbox.quick_run(arguments).status, 0);
    breakeven::Run part = sandbox.results();
    // The real times may have crossed, and added sizes of their own.
    std::erase_if(part.measurements, [](const Measurement& row) {
      return row.size != power_of_two_below(static_cast<double>(row.size));
    });
    for (Measurement& row : part.measurements) {
      const auto n = static_cast<double>(row.size);
      row.median_s = on_cpu(row) ? 1e-9 * n : 20e-6 + 0.5e-9 * n;
      row.samples_s.assign(9, time_of(row));
    }
    part.edit_experiment().unfinished = {part.measurements[0].label()};
    sandbox.write("out/results.json", saved_text(part));

    ASSERT_EQ(sandbox.quick_run(arguments).status, 0);
    const std::vector<Index> sizes =
        column(rows_of(sandbox.results(), "gpu/kernel"), &Measurement::size);
    ASSERT_GE(sizes.size(), refines ? 9 : 5);
    if (refines) {
      EXPECT_THAT(sizes, ::testing::IsSupersetOf({28672, 40960, 49152, 57344}));
      EXPECT_TRUE(std::ranges::is_sorted(sizes));
    } else {
      EXPECT_EQ(sizes.size(), 5);
    }
  }
}

TEST(Run, TakesTheSamplesOfACrossingInSeveralProcesses) {
  const Sandbox sandbox(Gpu::stand_in);
  const std::string command =
      "run axpy --series cpu/serial,gpu/kernel --sizes 1K,2K,4K --refine --no-probe --resume --out "
      "out";
  ASSERT_EQ(sandbox.run(command).status, 0);
  // So slow and so steady that further samples cannot move the crossing, which lies next to 1K.
  breakeven::Run part = sandbox.results();
  const std::vector<Measurement> first = std::exchange(part.measurements, {});
  for (const Index size : {1024, 1280, 1536, 1792, 2048, 4096, 1152, 1408}) {
    for (const Measurement& like : {first.at(0), first.at(1)}) {
      Measurement& row = part.measurements.emplace_back(like);
      row.size = size;
      row.samples_per_process.clear();
      row.median_s = on_cpu(row) ? 1e-4 * static_cast<double>(size) : 0.11;
      row.samples_s.assign(99, time_of(row));
    }
  }
  part.edit_experiment().unfinished = {part.measurements[0].label()};
  sandbox.write("out/results.json", saved_text(part));

  ASSERT_EQ(sandbox.run(command).status, 0);
  const std::vector<Measurement> rows = rows_of(sandbox.results(), "gpu/kernel");
  EXPECT_THAT(rows.front().samples_per_process,
              ElementsAre(99, ::testing::Ge(3), ::testing::Ge(3), ::testing::Ge(3)));
  EXPECT_EQ(rows.front().samples_by_process().size(), 4);
  EXPECT_THAT(rows.back().samples_per_process, IsEmpty());
}

TEST(Run, PrintsOneScreenThatEndsOnTheVerdictsUnlessItIsVerbose) {
  const Sandbox sandbox(Gpu::stand_in);
  const Ending brief = sandbox.quick_run("--up-to 2K --no-one-shot --no-refine");
  EXPECT_LE(std::ranges::count(brief.out + brief.err, '\n'), 45);
  EXPECT_THAT(brief.out, AllOf(::testing::ContainsRegex("end-to-end +plain-copies +pinned"),
                               Not(HasSubstr("largest error"))));
  EXPECT_THAT(brief.out.substr(brief.out.rfind("\n\n")),
              HasSubstr("sum (f32): From ordinary memory"));
  EXPECT_THAT(sandbox.quick_run("--up-to 2K --no-one-shot --no-refine --resume --verbose").out,
              HasSubstr("largest error"));
}

TEST(Run, SaysWhenItsOptionsHeldTheCpuBack) {
  const Sandbox sandbox(Gpu::stand_in);
  const std::string out =
      sandbox.quick_run("sum --sizes 1K --series cpu/serial,cpu/simd,gpu/pageable").out;
  EXPECT_THAT(out, HasSubstr("--series left out cpu/threads, so"));
  EXPECT_THAT(sandbox.quick_run("sum --sizes 1K --series cpu,gpu/pageable").out,
              Not(HasSubstr("left out")));

  ASSERT_EQ(sandbox.quick_run("sum --sizes 1K --series cpu,gpu/pageable --threads 1").status, 0);
  breakeven::Run results = sandbox.results();
  results.machine.cpu.threads = 8;
  EXPECT_THAT(reason_of(results, analyse(results).verdicts().at(0)),
              HasSubstr("--threads held the CPU to 1 of its 8 threads"));
}

TEST(Run, DescribesTheLoopAndTheThreadsThatRan) {
  const Sandbox sandbox;
  const Ending ending = sandbox.quick_run("reverse --sizes 64K --threads 1,8 --verbose");
  EXPECT_THAT(ending.out, ::testing::ContainsRegex("threads=8 .ran on 1."));
  EXPECT_THAT(rows_of(sandbox.results(), "cpu/openmp").at(0).reason.code, NoticeCode::uncuttable);
}

TEST(Run, TheDefaultIsOneWorkloadPerFamilyAtDoublingSizes) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.quick_run("--up-to 8K --series cpu/simd").status, 0);
  std::multiset<std::string> families;
  std::vector<Index> sizes;
  const breakeven::Run results = sandbox.results();
  for (const auto& entry : results.workloads) families.insert(entry.second.family);
  for (const Measurement& row : results.measurements) {
    if (row.workload == "axpy") sizes.push_back(row.size);
  }
  EXPECT_THAT(families, ElementsAre("compute-heavy", "distance", "elementwise", "reduction"));
  EXPECT_THAT(sizes, ElementsAre(256, 512, 1024));
}

TEST(Run, SweepsOptionsAndParameters) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(
      sandbox
          .quick_run("axpy --sizes 8K --series cpu/threads,gpu/streams --threads 1,3 --streams 2,4 "
                     "--chunk 1K --set block=128,256")
          .status,
      0);
  const breakeven::Run results = sandbox.results();
  const std::vector<Measurement> streams = rows_of(results, "gpu/streams");
  ASSERT_THAT(column(streams, &Measurement::setting),
              ElementsAre("streams=2", "streams=4", "streams=2", "streams=4"));
  EXPECT_EQ(streams[1].tuning, (Tuning{.streams = 4, .chunk_items = 1024}));
  EXPECT_EQ(streams[3].label(), "axpy (f32, a=2.5, block=256)");
  EXPECT_EQ(rows_of(results, "cpu/threads").at(1).tuning.threads, 3);
}

TEST(Run, ThreadsDivideTheColumnsOfAProductWithFewRows) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox
                .quick_run("gemm --sizes 1,41 --set inner=300 --set columns=1000,1024 --threads 4 "
                           "--series cpu/threads")
                .status,
            0);
  const std::vector<Measurement> rows = rows_of(sandbox.results(), "cpu/threads");
  ASSERT_EQ(rows.size(), 4);
  for (const Measurement& row : rows) {
    EXPECT_EQ(row.status, Status::ok) << english(row.reason);
    EXPECT_EQ(row.tuning.threads, 4);
  }
}

TEST(Run, AParameterCanBeSetForOneWorkload) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.quick_run("distance pairwise --sizes 8 --series cpu/simd --set pairwise.dim=5")
                .status,
            0);
  const breakeven::Run results = sandbox.results();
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

TEST(Run, ASizeThatDoesNotFitIsSkippedWithWhatItNeeds) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.quick_run("sum --sizes 512,2^40 --series cpu/simd").status, 0);
  EXPECT_THAT(english(sandbox.results().measurements.at(1).reason),
              HasSubstr("needs 4.00 TiB (4,398,046,511,108 bytes) of host memory"));
  EXPECT_EQ(sandbox.quick_run("sum --sizes 2^40 --series cpu/simd").status, 3);
}

// However slow the machine, nothing answers within the limit. clock_test.cpp has the rest.
TEST(Run, ATimeLimitEndsAHang) {
  const Sandbox sandbox;
  EXPECT_EQ(
      sandbox.quick_run("faulty --sizes 300 --series cpu/threads --set fault=hang --time-limit 1s")
          .status,
      1);
  EXPECT_TRUE(sandbox.results().measurements.at(0).reason.mentions(notices::stopped_for_silence));
}

TEST(Run, ABudgetThatIsSpentAtOnceSkipsEverySize) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.quick_run("sum --sizes 512,1K --series cpu/serial --budget 1us").status, 3);
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::reason),
              ElementsAre(notices::budget_spent(), notices::budget_spent()));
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
  sandbox.write(
      "stop.sh",
      "\"$@\" & while ! test -s out/results.json && kill -0 $!; do sleep 0.05; done; kill "
      "-INT $!; wait $!");
  EXPECT_EQ(
      sandbox
          .quick_run("sum faulty --sizes 300 --series cpu/threads --set fault=hang", "sh stop.sh")
          .status,
      130);
  EXPECT_THAT(column(sandbox.results().measurements, &Measurement::workload), ElementsAre("sum"));
}

TEST(ProbeCommand, MeasuresTheCpuWithoutAGpu) {
  const Sandbox sandbox;
  const Ending ending = sandbox.run("probe --up-to 1M --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  const json::Parsed stored = json::parse(sandbox.read("out/results.json"));
  for (const char* limit :
       {"cpu_read_bytes_per_s", "cpu_copy_bytes_per_s", "cpu_flops_f32", "cpu_flops_f64"})
    EXPECT_GT(stored["limits"].at(limit), 0) << limit;
  EXPECT_FALSE(stored["limits"].contains("upload_bytes_per_s"));
  const json::Parsed& advice = stored["probe"]["advice"];
  ASSERT_EQ(advice.size(), 1);
  EXPECT_EQ(advice[0]["topic"], "cpu");
  EXPECT_THAT(ending.out, HasSubstr(advice[0]["text"].get<std::string>()));
}

// The stand-in has the CPU's probe kernels only, so some parts cannot run on it.
TEST(ProbeCommand, MeasuresTheAskedSizeAndGoesOnPastAPartThatFails) {
  const Sandbox sandbox(Gpu::stand_in);
  const Ending ending = sandbox.run("probe --up-to 1M --bytes 300K --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out,
              AllOf(HasSubstr("How large should one transfer be?"),
                    HasSubstr("For 300 KiB, expect"), HasSubstr("Why do my timings jump?")));
  EXPECT_THAT(ending.err, HasSubstr("could not finish measuring latency"));
  EXPECT_THAT(
      sandbox.results().profile.card.pinned_both.x,
      AllOf(::testing::Contains(4), ::testing::Contains(307200), ::testing::Contains(1048576)));
}

}  // namespace
}  // namespace breakeven::testing
