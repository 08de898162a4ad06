// `compute`, `verify` and `list`, as a user calls them.
#include <gmock/gmock.h>

#include "common/files/array.hpp"
#include "common/json.hpp"
#include "common/series_names.hpp"
#include "tests/support/program.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Compute, PrintsOnlyTheAnswerWithDigitsEnoughToReadBack) {
  const Sandbox sandbox;
  sandbox.write("a.csv", "x,y\n0,0\n3,4\n1,1\n");
  sandbox.write("b.csv", "0 1\n0 0\n2 2\n");
  EXPECT_EQ(sandbox.run("compute distance --input a.csv --input b.csv").out, "1\n5\n1.4142135623730951\n");
  EXPECT_EQ(sandbox.run("compute distance --input a.csv --input b.csv --dtype f32").out, "1\n5\n1.4142135\n");
  EXPECT_EQ(sandbox.run("compute pairwise --input a.csv --set metric=manhattan").out,
            "0,7,2\n7,0,5\n2,5,0\n");
  EXPECT_EQ(sandbox.run("compute axpy --input a.csv --input b.csv --set a=2").out, "0,1\n6,8\n4,4\n");
  EXPECT_EQ(sandbox.run("compute sum --input a.csv --columns y").out, "5\n");
  EXPECT_THAT(sandbox.run("compute sum --input a.csv --dtype f32").err, HasSubstr("rounded to f32"));
}

TEST(Compute, EverySeriesGivesTheSameAnswer) {
  const Sandbox sandbox(Gpu::stand_in);
  std::string csv;
  for (int i = 1; i <= 1000; ++i) csv += std::to_string(i) + "\n";
  sandbox.write("x.csv", csv);
  for (const SeriesInfo& series : all_series) {
    const Ending ending = sandbox.run("compute sum --input x.csv --on " + std::string(series.name));
    EXPECT_EQ(ending.out, "500500\n") << series.name << ": " << ending.err;
  }
}

TEST(Compute, WritesNpyInTheInputsOwnType) {
  const Sandbox sandbox;
  sandbox.write("a.csv", "0\n3\n");
  ASSERT_EQ(sandbox.run("compute pairwise --input a.csv --dtype f32 --output d.npy").status, 0);
  ASSERT_EQ(sandbox.run("compute pairwise --input d.npy --set metric=manhattan --output e.npy").status, 0);
  const Array array = read_array(sandbox.path("e.npy"));
  EXPECT_EQ(array.stored_as, "float32");
  EXPECT_THAT(array.shape, ::testing::ElementsAre(2, 2));
  EXPECT_EQ(sandbox.run("compute sum --input e.npy").out, "12\n");
}

TEST(Compute, AnAnswerThatOverflowsIsRefusedRatherThanPrinted) {
  const Sandbox sandbox;
  sandbox.write("a.csv", "1e30\n-1e30\n");
  const Ending ending = sandbox.run("compute pairwise --input a.csv --dtype f32");
  EXPECT_EQ(ending.status, 1);
  EXPECT_EQ(ending.out, "");
  EXPECT_THAT(ending.err, HasSubstr("--dtype f64"));
}

TEST(Verify, ChecksWhatCanRunAndSaysWhatCannot) {
  const Ending ending = Sandbox().run("verify sum --dtype f32");
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.out, AllOf(HasSubstr("cpu/threads"),
                                HasSubstr("agree with the reference. The GPU's series were not checked.")));
}

TEST(List, AsJsonHasNamesFamiliesParametersAndVariants) {
  const auto listed = json::Json::parse(Sandbox().run("list --json").out);
  const auto distance = std::find_if(listed.begin(), listed.end(),
                                     [](const auto& entry) { return entry["name"] == "distance"; });
  ASSERT_NE(distance, listed.end());
  EXPECT_EQ((*distance)["family"], "distance");
  EXPECT_EQ((*distance)["parameters"][0]["default"], 2);
  EXPECT_EQ((*distance)["parameters"][1]["choices"].size(), 4);
  EXPECT_EQ((*distance)["variants"]["cpu"][0], "xsimd");
}

}  // namespace
}  // namespace breakeven::testing
