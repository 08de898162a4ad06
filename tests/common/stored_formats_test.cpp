// tests/formats holds a file of each format, as a release wrote it. Never edit or replace one.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "common/json.hpp"
#include "common/results_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/test_rig.hpp"

namespace breakeven::testing {
namespace {

std::string format_1_text() {
  std::ostringstream text;
  text << std::ifstream(plugin_folder() / "format-1.json").rdbuf();
  return text.str();
}

TEST(StoredFormats, EveryValueOfFormat1SurvivesReading) {
  const Sandbox sandbox;
  sandbox.write("old.json", format_1_text());
  const auto stored = json::Json::parse(format_1_text());
  ASSERT_EQ(stored["measurements"].size(), 50);
  const auto read = json::Json::parse(results_text(sandbox.results("old.json")));
  for (const auto& change : json::Json::diff(stored, read)) EXPECT_EQ(change["op"], "add") << change.dump();
}

TEST(StoredFormats, EveryCommandThatReadsResultsTakesFormat1) {
  const Sandbox sandbox;
  sandbox.write("old.json", format_1_text());
  for (const char* command :
       {"report old.json --formats html,md,csv --out report", "diff old.json old.json",
        "merge old.json --out merged", "predict --flops 6 --bytes-in 16 --bytes-out 4 --machine old.json"}) {
    const Ending ending = sandbox.run(command);
    EXPECT_EQ(ending.status, 0) << command << "\n" << ending.err;
  }
  EXPECT_THAT(
      sandbox.read("report/report.md"),
      ::testing::AllOf(::testing::HasSubstr("28.1 ms"), ::testing::HasSubstr("Other programs kept 1.3")));
  EXPECT_EQ(sandbox.results("merged/results.json").measurements.size(), 50);
}

}  // namespace
}  // namespace breakeven::testing
