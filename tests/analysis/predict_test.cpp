// The cost model, and `predict`.
#include <gmock/gmock.h>

#include "analysis/model.hpp"
#include "analysis/model_error.hpp"
#include "base/json.hpp"
#include "base/quantities.hpp"
#include "record/run_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

GpuTimes times_of(const Model& model, const Work& work) {
  return model.gpu(work, model.kernel_s(work));
}

TEST(CostModel, HasARooflineWithCacheLevelsOnEachSideAndOverlapsTheBus) {
  const breakeven::Run machine = round_machine();
  const Model model(computer_of(machine));
  const auto work = [](double flops, double in, double out) {
    return Work{"f32", flops, in, out, in + out, in, out};
  };
  EXPECT_NEAR(model.cpu_s(work(0, 2e5, 0)), 1e-6, 1e-9);
  EXPECT_NEAR(model.cpu_s(work(0, 8e8, 2e8)), 0.025, 1e-4);
  EXPECT_NEAR(model.cpu_s(work(4e11, 8e8, 2e8), {.arithmetic = 0.5}), 2, 1e-4);
  const GpuTimes large = times_of(model, work(0, 8e8, 2e8));
  EXPECT_NEAR(large.kernel_s, 1e-3, 1e-5);
  EXPECT_NEAR(large.pageable_s, 0.201, 1e-4);
  EXPECT_NEAR(large.overlapped_s, 0.04, 1e-4);
  // Four threads copy 20 GB/s in all.
  EXPECT_NEAR(large.staged_s, 0.05, 1e-4);
  Work tiled = work(6.5e11, 8e8, 2e8);
  EXPECT_NEAR(times_of(model, tiled).staged_s, 0.1, 1e-3);
  tiled.rereads = true;
  EXPECT_NEAR(times_of(model, tiled).staged_s, 0.04 / 0.9 + 0.1 + 0.01 / 0.9, 1e-3);
  EXPECT_NEAR(times_of(model, work(0, 4, 4)).resident_s, 1e-5, 1e-8);
}

TEST(CostModel, WorkThatRereadsWaitsForTheHostsCopiesToo) {
  breakeven::Run machine = round_machine();
  // One thread copies 5 GB/s, a quarter of what the bus carries.
  machine.machine.cpu.threads = 1;
  const Work tiled{"f32", 6.5e11, 8e8, 2e8, 1e9, 8e8, 2e8, true};
  EXPECT_NEAR(times_of(Model(computer_of(machine)), tiled).staged_s, 0.16 + 0.1 + 0.04, 1e-3);
}

// Whether the largest size is predicted as for work that rereads. An item is 16 bytes in and 4 out.
bool taken_to_reread(double flops_per_item, Index fixed_input_bytes, Index fixed_output_bytes) {
  breakeven::Run results = round_machine();
  for (const char* series : {"cpu/simd", "gpu/pageable"})
    add_series(results, series, [](double n) { return n; });
  for (Measurement& row : results.measurements) {
    row.flops = flops_per_item * static_cast<double>(row.size);
    row.bytes += fixed_input_bytes + fixed_output_bytes;
    row.written_bytes += fixed_output_bytes;
  }
  const double as_stream_s =
      times_of(Model(computer_of(results)), work_of(results.measurements.back())).end_to_end_s();
  return model_points(results, Rows(results, toy)).back().predicted_gpu_s > as_stream_s;
}

TEST(CostModel, SeesRereadingThatHasLevelledOffButNotInConstantsOrAFixedOutput) {
  // Each row of a database meets 1 MiB of queries.
  EXPECT_TRUE(taken_to_reread(6000, mebi, 0));
  EXPECT_FALSE(taken_to_reread(6000, 2 * kibi, 0));
  EXPECT_FALSE(taken_to_reread(6000, 0, 64 * mebi));
  EXPECT_FALSE(taken_to_reread(6000, 0, 0));
}

TEST(CostModel, CountsAPassAndALaunchForEachStep) {
  breakeven::Run results = round_machine();
  for (const char* series : {"cpu/simd", "gpu/pageable"})
    add_series(results, series, [](double n) { return n; });
  const auto points_with = [&](Index steps) {
    for (Measurement& row : results.measurements) {
      row.flops = 0;
      row.steps = steps;
    }
    return model_points(results, Rows(results, toy));
  };
  const std::vector<ModelPoint> once = points_with(0);
  const std::vector<ModelPoint> repeated = points_with(100);
  EXPECT_DOUBLE_EQ(repeated.back().predicted_cpu_s, 100 * once.back().predicted_cpu_s);
  EXPECT_GT(repeated.front().predicted_gpu_s, 99 * results.profile.card.launch_in_chain_s);
  EXPECT_LT(once.front().predicted_gpu_s, 99 * results.profile.card.launch_in_chain_s);
}

TEST(CostModel, ItsErrorIsAMedianOverTheSizes) {
  // The size; the CPU's and the GPU's times; and the same as predicted. The second names the wrong
  // winner.
  const ModelError error =
      model_error(
          std::vector<ModelPoint>{{1, 10, 20, 11, 20}, {2, 10, 8, 7, 12}, {4, 10, 4, 19, 3}})
          .value_or(ModelError{});
  EXPECT_EQ(error.sizes, 3);
  EXPECT_NEAR(error.cpu_median_error, 0.3, 1e-12);
  EXPECT_NEAR(error.end_to_end_median_error, 0.25, 1e-12);
  EXPECT_NEAR(error.winner_share, 2.0 / 3, 1e-12);
}

class Predict : public ::testing::Test {
 protected:
  Predict() { sandbox.write("machine.json", saved_text(round_machine())); }

  json::Json verdict(const std::string& options, std::size_t scenario = 0) {
    const Ending ending =
        sandbox.run("predict --machine machine.json --json --bytes-in 16 --bytes-out 4 " + options);
    EXPECT_EQ(ending.status, 0) << ending.err;
    return json::Json::parse(ending.out)["verdicts"][scenario];
  }

  Sandbox sandbox;
};

TEST_F(Predict, GivesARangeAndLabelsItAsPredicted) {
  const json::Json heavy = verdict("--flops 6000");
  EXPECT_EQ(heavy["outcome"], "crossover");
  EXPECT_EQ(heavy["source"], "predicted");
  EXPECT_TRUE(heavy["low"] < heavy["size"] && heavy["size"] < heavy["high"]) << heavy;
  EXPECT_THAT(heavy["reason"].get<std::string>(),
              AllOf(HasSubstr("as predicted"), HasSubstr("(range ")));
  EXPECT_EQ(verdict("--flops 6")["outcome"], "cpu_always");
  EXPECT_EQ(verdict("--flops 6")["deciding_cost"], "bus");
  EXPECT_EQ(verdict("--flops 260")["outcome"], "undecided");
}

TEST_F(Predict, AnswersWhatIf) {
  EXPECT_EQ(verdict("--flops 6 --reuse 20")["outcome"], "crossover");
  EXPECT_EQ(verdict("--flops 6 --bus 200GB/s", 2)["outcome"], "crossover");
  EXPECT_EQ(verdict("--flops 6000 --bus 100MB/s")["outcome"], "cpu_always");
  EXPECT_EQ(verdict("--flops 6 --threads 1", 2)["outcome"], "crossover");
  EXPECT_EQ(verdict("--flops 6 --cpu-memory 5GB/s", 2)["outcome"], "crossover");
  EXPECT_EQ(verdict("--flops 6 --gpu-memory 10GB/s", 3)["outcome"], "cpu_always");
  EXPECT_EQ(verdict("--flops 6000 --gpu-flops 100GFLOP/s")["outcome"], "cpu_always");
  EXPECT_EQ(verdict("--flops 6000 --cpu-flops 100TFLOP/s")["outcome"], "cpu_always");
  EXPECT_GT(verdict("--flops 6000 --launch 1ms")["size"],
            10 * verdict("--flops 6000")["size"].get<double>());
}

TEST_F(Predict, NeedsNoGpuAndNoMachineAndWritesAMarkedReport) {
  const Ending ending = sandbox.run("predict --flops 6 --bytes-in 16 --bytes-out 4 --out out");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out,
              AllOf(HasSubstr("H100"), HasSubstr("\u2020 Predicted"), HasSubstr("as predicted")));
  EXPECT_THAT(sandbox.read("out/report.html"),
              AllOf(HasSubstr("best CPU (predicted)"), HasSubstr("Nothing here was measured")));
}

TEST_F(Predict, SaysWhatItAssumesAndWhatCannotFit) {
  EXPECT_THAT(
      sandbox.run("predict --flops 6 --bytes-in 16 --bytes-out 4 --bus 12GB/s --sizes 1T").err,
      AllOf(HasSubstr("assumed, not measured: --bus 12GB/s"), HasSubstr("does not fit the GPU's")));
}

TEST_F(Predict, RefusesWhatMakesNoSense) {
  sandbox.write("unprobed.json", saved_text({}));
  for (const auto& [options, message] :
       {std::pair{"--bytes-in 4 --bytes-out 4", "--flops is missing"},
        {"--flops=-1 --bytes-in 4 --bytes-out 4", "not a number from 0"},
        {"--flops 1 --bytes-in 0 --bytes-out 0", "both 0"},
        {"--flops 1 --bytes-in 4 --bytes-out 4 --bus 12", "write it like 12GB/s"},
        {"--flops 1 --bytes-in 4 --bytes-out 4 --machine unprobed.json", "no probe of a CPU"}}) {
    const Ending ending = sandbox.run(std::string("predict ") + options);
    EXPECT_EQ(ending.status, 2) << options;
    EXPECT_THAT(ending.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace breakeven::testing
