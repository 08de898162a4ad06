#include <gmock/gmock.h>

#include "harness/analysis/analysis.hpp"
#include "harness/report/chart.hpp"
#include "harness/report/html.hpp"
#include "harness/report/terminal.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Results example() {
  Results results;
  add_series(results, "cpu/serial", [](double n) { return 8e-9 * n; });
  add_series(results, "cpu/threads", [](double n) { return 1e-9 * n; });
  add_series(results, "gpu/kernel", [](double n) { return 1e-11 * n; });
  add_series(results, "gpu/pageable", [](double n) { return 2e-9 * n; });
  return results;
}

TEST(Terminal, ARowHasBothSidesAndBothSpeedUpsAndTheTextEndsOnTheVerdict) {
  Results results = example();
  analyse(results);
  const std::string text = comparison_text(results, 0);
  EXPECT_THAT(text, ContainsRegex("16M +16.8 ms threads +168 us +33.6 ms pageable +4.00x +0.500x\n"));
  EXPECT_THAT(text, ::testing::EndsWith("\ntoy (f32, dim=2): " + results.verdicts.at(0).reason + "\n"));
}

TEST(Reports, MarkEveryRecordedFigure) {
  Results results = example();
  results.recording = Recording{.machine = {.gpu = DeviceInfo{.name = "Other GPU"}}};
  for (Measurement& row : results.measurements)
    row.source = row.series.starts_with("gpu") ? Origin::recorded : Origin::measured;
  analyse(results);
  EXPECT_THAT(comparison_text(results, 0),
              AllOf(ContainsRegex("16.8 ms threads +168 us\\* +33.6 ms\\* pageable +4.00x\\* +0.500x\\*\n"),
                    HasSubstr("CPU always*"), HasSubstr("* Recorded on another machine")));
  EXPECT_THAT(html_report(results), AllOf(HasSubstr("GPU, end to end, recorded"), HasSubstr("33.6 ms*"),
                                          HasSubstr("Other GPU"), Not(HasSubstr("best CPU, recorded"))));
}

TEST(Reports, UsersTextStaysText) {
  const std::string hostile = "<script>\"'&\x1b";
  Results results = example();
  results.command = results.machine.cpu.name = results.machine.no_gpu_reason = hostile;
  results.inputs = results.warnings = {hostile};
  results.workloads[hostile] = {hostile, hostile, hostile};
  for (Measurement& row : results.measurements) row.workload = row.variant = row.setting = hostile;
  results.measurements[3].status = Status::wrong;
  results.measurements[3].reason = hostile;
  analyse(results);
  EXPECT_THAT(html_report(results), AllOf(Not(HasSubstr("<script")), Not(HasSubstr("\x1b")),
                                          HasSubstr("&#60;script&#62;&#34;&#39;&#38;")));
  EXPECT_THAT(comparison_text(results, 80), Not(HasSubstr("\x1b")));
}

TEST(Chart, PlacesOnePointAndIsEmptyWithoutAny) {
  const std::string svg =
      chart_svg({.title = "t", .size_unit = "pairs", .lines = {{"one", "cpu/simd", false, {{512, 1e-6}}}}});
  EXPECT_THAT(svg, AllOf(HasSubstr("translate(340.0 181.0)"), HasSubstr(">512<"), HasSubstr(">1 us<"),
                         Not(HasSubstr("nan"))));
  EXPECT_EQ(chart_svg({}), "");
}

}  // namespace
}  // namespace breakeven::testing
