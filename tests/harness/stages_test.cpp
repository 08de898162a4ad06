// Work of several steps, an author's own check, and inputs that are mapped by offsets.
#include <gmock/gmock.h>
#include <breakeven/runner.hpp>

#include "base/json.hpp"
#include "harness/measure/trial.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Problem planned(const Problem& problem) {
  static const Problem* asked = nullptr;
  asked = &problem;
  return plan_problem({.name = "mine", .plan = [](const Request&) { return *asked; }}, {});
}

Problem one_counter(Index steps) {
  return {.items = 1,
          .buffers = {{.name = "x"}, {.name = "y", .role = Role::out}},
          .stages = Stages{steps, {{"x", "y"}}}};
}

TEST(Stages, TheLastStepWritesTheOutputAndTheInputStays) {
  for (Index steps = 1; steps < 12; ++steps) {
    for (const Index at_once : {1, 2, 5}) {
      const Problem problem = planned(one_counter(steps));
      float x = 100;
      float y = 0;
      float spare = 0;
      const Pointers buffers = {reinterpret_cast<std::byte*>(&x), reinterpret_cast<std::byte*>(&y),
                                reinterpret_cast<std::byte*>(&spare)};
      const auto count_on = [](const Chunk& step) {
        EXPECT_NE(step.in<float>("x"), step.out<float>("y"));
        EXPECT_EQ(*step.in<float>("x"), 100 + step.step);
        *step.out<float>("y") = *step.in<float>("x") + static_cast<float>(step.steps);
      };
      chunk_in(problem, buffers, {0, 1}).for_each_step(count_on, at_once);
      EXPECT_EQ(x, 100);
      EXPECT_EQ(y, 100 + steps);
    }
  }
}

TEST(Stages, MayLieWithinEachOther) {
  cpu::ThreadPool pool(3);
  StageThreads threads(pool.team(3));
  Chunk chunk;
  threads.lend_to(chunk);
  std::vector<int> calls(8);
  for (int round = 0; round < 1000; ++round)
    chunk.stage(2, [&](Index i) { chunk.stage(4, [&](Index j) { ++calls[4 * i + j]; }); });
  EXPECT_THAT(calls, ::testing::Each(1000));
}

TEST(Stages, EachThreadTakesPartAndAnExceptionReachesTheCaller) {
  cpu::ThreadPool pool(3);
  StageThreads threads(pool.team(3));
  Chunk chunk;
  threads.lend_to(chunk);
  for (const bool uneven : {false, true}) {
    std::vector<int> calls(1001);
    chunk.stage(
        1001, [&](Index i) { ++calls[i]; }, uneven);
    EXPECT_THAT(calls, ::testing::Each(1));
  }
  EXPECT_THAT(
      [&] {
        chunk.stage(9, [](Index i) {
          if (i == 7) throw UsageError("seven");
        });
      },
      ThrowsMessage<UsageError>("seven"));
}

TEST(Stages, ADescriptionThatContradictsItselfIsRefused) {
  const auto expect_refused = [](const auto& change, const char* cause) {
    Problem problem = one_counter(2);
    change(problem);
    EXPECT_THAT([&] { planned(problem); }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  };
  expect_refused([](Problem& problem) { problem.stages->steps = 0; }, "at least one step");
  expect_refused([](Problem& problem) { problem.stages->swaps[0].output = "z"; }, "to swap");
  expect_refused([](Problem& problem) { problem.buffers[1].count = 2; }, "one type and length");
  expect_refused([](Problem& problem) { problem.buffers[1].mapping = partial(); },
                 "cannot go with stages");
  expect_refused([](Problem& problem) { problem.buffers[0].mapping = by_offsets("rows"); },
                 "mapped by offsets");
}

TEST(Stages, AUsersLoopRunsOnEveryThread) {
  const Sandbox sandbox;
  const Ending ending = sandbox.quick_run("hot_plate --sizes 32 --threads 2 --series cpu");
  ASSERT_EQ(ending.status, 0) << ending.err;
  for (const char* series : {"cpu/threads", "cpu/openmp"})
    EXPECT_EQ(rows_of(sandbox.results(), series).at(0).tuning.threads, 2) << series;
}

TEST(Stages, RoundTripsMoveTheDataAtEveryStep) {
  StandInProcessors machine;
  TestCase test(*machine.processors, "heat", 20, {{"steps", 7.0}});
  const Measurement row = test.check("gpu/round-trips");
  EXPECT_EQ(row.status, Status::ok) << row.reason;
  EXPECT_EQ(row.upload_bytes, 7 * 20 * 20 * 4);
  // A check makes two calls.
  EXPECT_EQ(machine.device->counts.uploaded_bytes, 2 * row.upload_bytes);
  EXPECT_EQ(machine.device->counts.downloaded_bytes, 2 * row.download_bytes);
}

TEST(Stages, WithoutAGpuTheBreakEvenStepsFollowFromThePredictedTimes) {
  const Sandbox sandbox;
  const Ending ending =
      sandbox.run("run heat --sizes 512 --no-probe --repeat 9 --series cpu/serial,gpu --out out");
  EXPECT_THAT(ending.out, AllOf(HasSubstr("home and back"), ContainsRegex("[0-9]+ steps?")))
      << ending.err;
  const json::Parsed reuse = json::parse(sandbox.read("out/results.json")).at("reuse").at(0);
  const double gain_s =
      (reuse.at("cpu_s").get<double>() - reuse.at("resident_s").get<double>()) / 100;
  EXPECT_NEAR(reuse.at("break_even_steps"), reuse.at("transfers_s").get<double>() / gain_s, 1.01);
  const breakeven::Run results = sandbox.results();
  EXPECT_GT(time_of(rows_of(results, "gpu/round-trips").at(0)),
            3 * time_of(rows_of(results, "gpu/pageable").at(0)));
}

// What the workload's check says once `spoil` has changed a right result.
template <class T>
std::string complaint(const char* workload, const char* buffer,
                      const std::function<void(T*)>& spoil) {
  StandInProcessors machine;
  TestCase test(*machine.processors, workload, 500);
  const std::unique_ptr<Series> series = test.implementation("cpu/serial").make(test.loaded, {});
  series->call();
  EXPECT_TRUE(test.loaded.check(series->outputs(), {}).passed());
  spoil(reinterpret_cast<T*>(series->outputs()[buffer_named(test.loaded.problem(), buffer)]));
  return english(test.loaded.check(series->outputs(), {}).account());
}

TEST(OwnCheck, OfKmeansFindsAWrongLabelCentreOrStep) {
  EXPECT_THAT(complaint<std::int32_t>("kmeans", "labels", [](auto* labels) { labels[77] ^= 1; }),
              HasSubstr("point 77 has the label"));
  EXPECT_THAT(complaint<float>("kmeans", "centres", [](float* centres) { centres[50] += 1e-5F; }),
              HasSubstr("in step 20, centre 3 is not the mean"));
  // The second step did not move the centres.
  constexpr std::ptrdiff_t each = std::ptrdiff_t{32} * 16;
  EXPECT_THAT(
      complaint<float>("kmeans", "trail",
                       [](float* trail) { std::copy_n(trail + each, each, trail + 2 * each); }),
      HasSubstr("in step 2,"));
  EXPECT_THAT(complaint<float>("kmeans", "trail", [](float* trail) { trail[0] = 0; }),
              HasSubstr("first rows"));
}

TEST(OwnCheck, OfSortFindsAMisplacedAndALostKey) {
  EXPECT_THAT(complaint<float>("sort", "y", [](float* y) { std::swap(y[8], y[9]); }),
              HasSubstr("y[9] belongs before"));
  EXPECT_THAT(complaint<float>("sort", "y", [](float* y) { y[8] = y[9]; }),
              HasSubstr("not those of the input"));
  EXPECT_THAT(complaint<std::int32_t>("sort", "y", [](auto* bits) { bits[499] = -1; }),
              HasSubstr("never written"));
}

TEST(Offsets, TheLibraryTakesCompressedRowsAndRefusesThoseThatLeadAstray) {
  const Runner product("spmv");
  const std::vector<double> values = {1, 2, 3};
  std::vector<std::int32_t> columns = {0, 3, 1};
  std::vector<std::int32_t> offsets = {0, 2, 2, 3};
  const std::vector<double> x = {1, 10, 100, 1000};
  std::vector<double> y(3);
  const auto multiply = [&] { product({values, columns, offsets, x}, {y}); };
  multiply();
  EXPECT_THAT(y, ElementsAre(2001, 0, 30));
  offsets = {0, 1, 2, 3};
  multiply();
  EXPECT_THAT(y, ElementsAre(1, 2000, 30));

  offsets[1] = 9;
  EXPECT_THAT(multiply, ThrowsMessage<UsageError>(HasSubstr("'offsets' must ascend from 0 to 3")));
  columns[0] = 4;
  EXPECT_THAT(multiply, ThrowsMessage<UsageError>(HasSubstr("columns[0] is 4")));
}

TEST(Stages, TheLibraryGivesNoOutputThatIsOnlyForTheCheck) {
  const std::vector<float> points = {0, 10, 1, 11};
  std::vector<std::int32_t> labels(4);
  std::vector<float> centres(2);
  Runner("kmeans", {.parameters = {{"k", "2"}}})({points}, {labels, centres});
  EXPECT_THAT(centres, ElementsAre(0.5, 10.5));
}

}  // namespace
}  // namespace breakeven::testing
