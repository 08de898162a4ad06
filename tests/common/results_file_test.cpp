#include "common/results_file.hpp"

#include <gmock/gmock.h>

#include "common/json.hpp"
#include "harness/analysis/analysis.hpp"
#include "tests/support/program.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

Results example() {
  Results results{.command = "breakeven run \"x\"\n"};
  add_series(results, "cpu/simd", [](double n) { return n * 1e-9; });
  add_series(results, "gpu/pinned", [](double n) { return 2e-5 + n * 5e-10; });
  results.measurements[0].timeline = {{1, Phase::download, 0.5, 1}};
  results.measurements[0].tuning = {.streams = 2, .mapped = Mapped::read_once};
  results.probe.curves["pinned_upload_by_bytes"] =
      curve_of(4, 1e6, [](double bytes) { return 1e-5 + bytes / 1e10; });
  analyse(results);
  return results;
}

TEST(ResultsFile, ReadsBackUnchanged) {
  const Sandbox sandbox;
  const std::string text = results_text(example());
  sandbox.write("r.json", text);
  EXPECT_EQ(results_text(sandbox.results("r.json")), text);
}

TEST(ResultsFile, HasTheFieldsThatScriptsRelyOn) {
  const auto document = json::Json::parse(results_text(example()));
  EXPECT_EQ(document["format"], 1);
  for (const char* key : {"machine", "limits", "measurements", "verdicts", "warnings"})
    EXPECT_TRUE(document.contains(key)) << key;
  for (const char* key :
       {"workload", "dtype", "params", "size", "series", "variant", "source", "status", "reason", "samples_s",
        "median_s", "flops", "bytes", "upload_bytes", "download_bytes"}) {
    EXPECT_TRUE(document["measurements"][0].contains(key)) << key;
  }
  for (const char* key :
       {"workload", "dtype", "params", "scenario", "outcome", "size", "low", "high", "reason"})
    EXPECT_TRUE(document["verdicts"][0].contains(key)) << key;
  EXPECT_EQ(document["measurements"][0]["params"].dump(), R"({"dim":2})");
  EXPECT_EQ(document["verdicts"][0]["outcome"], "crossover");
}

TEST(ResultsFile, ABrokenOneIsRefusedByItsCause) {
  const Sandbox sandbox;
  const std::pair<std::string, const char*> cases[] = {
      {results_text(example()).substr(0, 5000), "cut short"},
      {R"({"format": 2})", "its format is 2"},
      {"size,seconds\n1,2\n", "not JSON"},
      {R"({"format": 1, "x": )" + std::string(100000, '[') + std::string(100000, ']') + "}",
       "nested more than 100 deep"},
      {"{\"format\": 1, \"date\": \"\xe9\"}", "not JSON in UTF-8"},
      {"[1]", "not a results file"},
      {R"({"format": 1, "measurements": [{"size": "x"}]})", "'size' has the wrong type"},
      {R"({"format": 1, "measurements": [{"size": 1, "samples_s": [-1]}]})", "not positive"}};
  for (const auto& [contents, message] : cases) {
    sandbox.write("r.json", contents);
    EXPECT_THAT([&] { std::ignore = sandbox.results("r.json"); },
                ::testing::ThrowsMessage<UsageError>(::testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace breakeven::testing
