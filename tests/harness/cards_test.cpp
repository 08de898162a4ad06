// Runs and predictions in which a card stands in for the GPU.
#include "harness/planning/cards.hpp"

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Cards : public ::testing::Test {
 protected:
  Ending run(const std::string& arguments) {
    Ending ending = sandbox.run("run " + arguments + " --repeat 3 --no-probe --out out");
    EXPECT_EQ(ending.status, 0) << ending.err;
    return ending;
  }
  json::Parsed predicted(const std::string& arguments) {
    const Ending ending = sandbox.run("predict " + arguments + " --json");
    EXPECT_EQ(ending.status, 0) << ending.err;
    return json::parse(ending.out);
  }
  static json::Parsed last_row(const json::Parsed& prediction, const char* series) {
    json::Parsed last;
    for (const json::Parsed& row : prediction.at("measurements")) {
      if (row["series"] == series) last = row;
    }
    return last;
  }

  Sandbox sandbox;
};

TEST_F(Cards, WithoutAGpuARunSaysWhyAndPutsTheUsualOneIntoThisComputer) {
  const Ending ending = run("distance --sizes 256,1000");
  const breakeven::Run results = sandbox.results();
  EXPECT_THAT(ending.err, HasSubstr(english(results.machine.no_gpu_reason)));
  EXPECT_THAT(ending.out, AllOf(HasSubstr("* Recorded on another machine"),
                                HasSubstr("Predicted for the NVIDIA H100")));
  EXPECT_THAT(column(rows_of(results, "gpu/pinned"), &Measurement::source),
              ElementsAre(Origin::recorded, Origin::predicted));
  for (const char* series :
       {"gpu/pageable", "gpu/staged", "gpu/registered", "hybrid", "gpu/one-shot"}) {
    ASSERT_EQ(rows_of(results, series).size(), 2) << series;
    for (const Measurement& row : rows_of(results, series))
      EXPECT_TRUE(row.source == Origin::predicted && row.low_s < row.median_s &&
                  row.median_s < row.high_s)
          << series;
  }
  EXPECT_EQ(sandbox.verdicts().size(), 6);

  ASSERT_EQ(sandbox.quick_run("distance --sizes 512").status, 0);
  EXPECT_THAT(sandbox.verdicts(), IsEmpty());
  EXPECT_EQ(rows_of(sandbox.results(), "gpu/pinned").at(0).reason, results.machine.no_gpu_reason);
  EXPECT_EQ(saved_text(sandbox.results("out/earlier-1/results.json")), saved_text(results));
}

TEST_F(Cards, EveryWorkloadHasVerdictsInAnotherTypeAndAtARoundSize) {
  const Ending ending = run("--all --dtype f64 --sizes 100 --series cpu/serial,gpu --gpu t4");
  EXPECT_THAT(
      ending.out + sandbox.read("out/report.html"),
      AllOf(HasSubstr("Tesla T4"), HasSubstr("No such card was run"), Not(HasSubstr("H100"))));
  EXPECT_EQ(sandbox.verdicts().size(), 5 * sandbox.results().workloads.size());
  EXPECT_THAT(column(sandbox.verdicts(), &Verdict::source), Each(Origin::predicted));
}

TEST_F(Cards, ANamedDefaultIsTheRecordedProblem) {
  run("sum --sizes 256 --set block=128,256 --no-one-shot");
  EXPECT_THAT(column(rows_of(sandbox.results(), "gpu/pinned"), &Measurement::source),
              ElementsAre(Origin::predicted, Origin::recorded));
}

TEST_F(Cards, SweepsAndPluginsNeedNoGpu) {
  run("stencil --sizes 64K --streams 1,2 --no-one-shot --plugin " +
      shell_word(plugin_folder().string()));
  EXPECT_THAT(column(rows_of(sandbox.results(), "gpu/streams"), &Measurement::setting),
              ElementsAre("streams=1", "streams=2"));
  EXPECT_THAT(sandbox.warnings(), Contains(HasSubstr("declared counts alone")));
}

TEST_F(Cards, AFileSaysWhenItsValuesWereNotTheRecordedOnes) {
  sandbox.write("a.csv", "1\n2\n2\n3\n");
  run("histogram --input a.csv --no-one-shot");
  EXPECT_THAT(sandbox.warnings(), Contains(HasSubstr("depends on the values")));
  run("sum --input a.csv --no-one-shot");
  EXPECT_THAT(sandbox.warnings(), Not(Contains(HasSubstr("depends on the values"))));
}

TEST(OwnCards, AreAnEarlierRunOrAClassmatesProbe) {
  const Sandbox sandbox(Gpu::stand_in);
  ASSERT_EQ(sandbox.quick_run("sum --sizes 777 --series gpu/pageable").status, 0);
  sandbox.write("other.json", sandbox.read("out/results.json"));
  ASSERT_EQ(sandbox.quick_run("sum --sizes 777 --against other.json").status, 0);
  const Measurement row = rows_of(sandbox.results(), "gpu/pageable").at(0);
  EXPECT_EQ(row.source, Origin::recorded);
  EXPECT_EQ(row.samples_s, sandbox.results("other.json").measurements.at(0).samples_s);

  sandbox.write("probe.json", saved_text([] {
                  breakeven::Run probe = round_machine();
                  probe.machine.gpu = DeviceInfo{.name = "Classmate's"};
                  return probe;
                }()));
  EXPECT_THAT(sandbox.quick_run("sum --sizes 777 --gpu probe.json").out,
              HasSubstr("as predicted for the Classmate's"));
}

TEST_F(Cards, AreListedAndEachFigureHasASource) {
  EXPECT_THAT(card_names(),
              ElementsAre("a100", "gtx1650", "h100", "h200", "l4", "rtx3060", "rtx3060-laptop",
                          "rtx4060-laptop", "rtx4090", "t4", "v100"));
  EXPECT_EQ(json::parse(sandbox.run("list --gpus --json").out).size(), 11);
  for (const auto& file :
       std::filesystem::directory_iterator(installation_root() / "share/breakeven/cards")) {
    for (const json::Parsed& figure : json::parse(read_file(file.path()))) {
      if (figure.is_string()) continue;
      EXPECT_GT(figure.at("value"), 0) << file;
      EXPECT_THAT(figure.at("source").get<std::string>(), HasSubstr("https://")) << file;
    }
  }
  EXPECT_THAT(sandbox.run("run sum --gpu t5").err, HasSubstr("t4"));
}

TEST_F(Cards, ProbeAnswersForTheChosenOne) {
  const Ending ending = sandbox.run("probe --bytes 48M --up-to 1M --gpu t4");
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, AllOf(HasSubstr("For 48.0 MiB, expect"),
                                HasSubstr("predicted for the NVIDIA Tesla T4")));
}

TEST_F(Cards, PredictMeasuresTheCpuOfAWorkload) {
  const json::Parsed prediction = predicted("axpy --sizes 1K,4K --set a=1 --gpu rtx4090");
  EXPECT_EQ(last_row(prediction, "cpu/simd")["source"], "measured");
  EXPECT_EQ(last_row(prediction, "gpu/staged")["source"], "predicted");
  EXPECT_EQ(last_row(predicted("axpy --sizes 1K --threads 2"), "cpu/threads")["source"],
            "predicted");
}

TEST_F(Cards, AMergeKeepsTwoCardsApart) {
  const std::string quick = " --sizes 64 --repeat 3 --no-probe ";
  ASSERT_EQ(sandbox.run("run sum" + quick + "--gpu t4 --out a").status, 0);
  ASSERT_EQ(sandbox.run("run dot" + quick + "--gpu l4 --out b").status, 0);
  EXPECT_THAT(
      sandbox.run("merge a b --out m").out,
      AllOf(HasSubstr("sum (f32): From ordinary memory, as predicted for the NVIDIA Tesla T4"),
            HasSubstr("dot (f32): From ordinary memory, as predicted for the NVIDIA L4")));
  ASSERT_EQ(sandbox.run("run sum" + quick + "--gpu l4 --out c").status, 0);
  EXPECT_THAT(sandbox.run("diff a c").err,
              AllOf(HasSubstr("Only measured rows"), Not(HasSubstr("different machines"))));
  EXPECT_THAT(sandbox.run("run sum --gpu a").err, HasSubstr("was itself predicted"));
}

TEST_F(Cards, RefuseWhatTheyCannotAnswer) {
  EXPECT_THAT(sandbox.run("probe --bytes 48G --gpu t4").err, HasSubstr("14.7 GiB"));
}

TEST_F(Cards, MayBeAUsersOwnFile) {
  json::Parsed card = json::parse(read_file(installation_root() / "share/breakeven/cards/t4.json"));
  card["name"] = "My card";
  sandbox.write("my.card.json", card.dump());
  const std::string command = "predict --flops 1 --bytes-in 4 --bytes-out 4 --gpu my.card.json";
  EXPECT_THAT(sandbox.run(command).out, HasSubstr("as predicted for the My card"));
  card["memory_bytes_per_s"]["value"] = 0;
  sandbox.write("my.card.json", card.dump());
  EXPECT_THAT(sandbox.run(command).err, HasSubstr("the value of memory_bytes_per_s must be"));
  sandbox.write("my.card.json", "{}");
  EXPECT_EQ(sandbox.run(command).status, 2);
}

TEST_F(Cards, HoldNoMoreDataThanTheirMemory) {
  const json::Parsed large =
      predicted("--flops 1 --bytes-in 4 --bytes-out 4 --gpu gtx1650 --sizes 1M,1G");
  EXPECT_EQ(last_row(large, "gpu/resident")["status"], "skipped");
  EXPECT_EQ(last_row(large, "gpu/staged")["status"], "ok");
}

TEST_F(Cards, PredictNamesTheTrueCause) {
  for (const std::string work : {"--flops 6 --bytes-in 16 --bytes-out 4", "axpy"}) {
    const json::Parsed chain = predicted(work + " --gpu t4 --sizes 1K --launches 1000");
    EXPECT_EQ(chain.at("verdicts").at(0).at("deciding_cost"), "launch") << work;
    const json::Parsed row = last_row(chain, "gpu/resident");
    EXPECT_GT(row.at("high_s").get<double>(), 1.3 * row.at("low_s").get<double>()) << work;
  }
  // The 12 GiB do not fit the card, but take only a second to move.
  EXPECT_THAT(sandbox.run("predict gemm --gpu gtx1650 --sizes 32K --threads 2").out,
              AllOf(HasSubstr("arithmetic decides"), Not(HasSubstr("Moving the data"))));
  // Two threads cannot copy from ordinary memory as fast as any bus that would help.
  EXPECT_THAT(predicted("axpy --gpu t4 --sizes 64M --threads 2").at("verdicts").at(0).dump(),
              AllOf(HasSubstr("the CPU wins"), Not(HasSubstr("a bus that"))));
}

TEST_F(Cards, NoRangePassesTheCardsPeak) {
  const json::Parsed row =
      last_row(predicted("gemm --gpu t4 --dtype f64 --sizes 4K --threads 2"), "gpu/kernel");
  EXPECT_LE(row.at("flops").get<double>() / row.at("low_s").get<double>(), 0.254e12);
}

TEST_F(Cards, PredictCountsLaunchesAndPasses) {
  EXPECT_EQ(last_row(predicted("axpy --sizes 1K --passes 10"), "cpu/simd")["bytes"],
            10 * 12 * 1024);
  const auto seconds = [&](const std::string& options, const char* series) {
    return last_row(predicted("--flops 2 --bytes-in 4 --bytes-out 4 " + options), series)
        .at("median_s")
        .get<double>();
  };
  // No host enqueues a launch in under a microsecond.
  EXPECT_GT(seconds("--sizes 1K --launches 1000", "gpu/resident"), 1e-3);
  EXPECT_NEAR(
      seconds("--sizes 64M --passes 10", "cpu/threads") / seconds("--sizes 64M", "cpu/threads"), 10,
      1e-3);
  EXPECT_NEAR(
      seconds("--sizes 64M --passes 10", "gpu/kernel") / seconds("--sizes 64M", "gpu/kernel"), 10,
      0.1);
  EXPECT_LT(
      seconds("--sizes 64M --passes 10", "gpu/pageable") / seconds("--sizes 64M", "gpu/pageable"),
      1.1);
}

}  // namespace
}  // namespace breakeven::testing
