#include <gmock/gmock.h>

#include <regex>

#include "analysis/analysis.hpp"
#include "base/text.hpp"
#include "common/modules.hpp"
#include "record/run_file.hpp"
#include "report/chapters/chapters.hpp"
#include "report/charts/styles.hpp"
#include "report/forms/forms.hpp"
#include "report/language.hpp"
#include "report/lines.hpp"
#include "report/reasons.hpp"
#include "report/screen.hpp"
#include "report/terminal.hpp"
#include "tests/support/program.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Run example() {
  breakeven::Run results;
  add_series(results, "cpu/serial", [](double n) { return 8e-9 * n; });
  add_series(results, "cpu/threads", [](double n) { return 1e-9 * n; });
  add_series(results, "gpu/kernel", [](double n) { return 1e-11 * n; });
  add_series(results, "gpu/pageable", [](double n) { return 2e-9 * n; });
  return results;
}

TEST(Terminal, AScreenKeepsToItsLinesAndItsWidthAndEndsOnTheVerdicts) {
  breakeven::Run results;
  for (const char* name : {"a", "b", "c", "d"}) {
    for (Measurement row : example().measurements) {
      row.workload = name;
      results.measurements.push_back(row);
    }
  }
  for (const std::size_t width : {0, 40, 80, 110}) {
    for (const std::size_t lines : {20, 38}) {
      const std::string text = screen_text(analyse(results), width, lines);
      EXPECT_LE(std::ranges::count(text, '\n'), lines) << text;
      EXPECT_EQ(lines_taken(text, width), lines_taken(text, 0)) << text;
      EXPECT_THAT(text, HasSubstr("Against the best CPU series"));
    }
  }
  EXPECT_THAT(screen_text(analyse(results), 110, 38), HasSubstr("d (f32, dim=2): From ordinary"));
}

TEST(Terminal, SaysWhyPhasesAddUpToMoreThanTheirMedian) {
  breakeven::Run results = example();
  EXPECT_THAT(comparison_text(analyse(results), 0), Not(HasSubstr("can add up")));
  for (Measurement& row : results.measurements) row.phases = Phases{.upload_s = 1.1 * time_of(row)};
  EXPECT_THAT(comparison_text(analyse(results), 0), HasSubstr("can add up"));
}

TEST(Terminal, ARowHasBothSidesAndBothSpeedUpsAndTheTextEndsOnTheVerdict) {
  breakeven::Run results = example();

  const std::string text = comparison_text(analyse(results), 0);
  EXPECT_THAT(
      text,
      ContainsRegex("16M +16.8 ms threads +168 us +33.6 ms pageable +4.00x +0.500x +33.6 ms\n"));
  EXPECT_THAT(text,
              ::testing::EndsWith("\ntoy (f32, dim=2): " +
                                  reason_of(results, analyse(results).verdicts().at(0)) + "\n"));
}

// HTML, Markdown, and all of the LaTeX.
std::vector<std::string> forms_of(const std::vector<Run>& runs, const std::string& title = "") {
  const Document document = compose_report(runs, title);
  std::string latex;
  for (const auto& file : latex_files(document)) latex += file.second;
  return {html_text(document), markdown_text(document), latex};
}

template <class Block>
Block block_named(const Document& document, const std::string& name) {
  for (const Document::Block& block : document.blocks()) {
    if (const auto* found = std::get_if<Block>(&block); found != nullptr && found->name == name)
      return *found;
  }
  throw std::runtime_error("there is no " + name);
}

Run h100() {
  return load_run(installation_root() / "share" / "breakeven" / "recordings" / "h100.json");
}

TEST(Reports, MarkEveryRecordedFigure) {
  breakeven::Run results = example();
  results.recording = Recording{.machine = {.gpu = DeviceInfo{.name = "Other GPU"}}};
  for (Measurement& row : results.measurements)
    row.source = is_gpu_series(row.series) ? Origin::recorded : Origin::measured;

  EXPECT_THAT(
      comparison_text(analyse(results), 0),
      AllOf(
          ContainsRegex(
              "16.8 ms threads +168 us\\* +33.6 ms\\* pageable +4.00x\\* +0.500x\\* +33.6 ms\\*\n"),
          HasSubstr("CPU up to 16M*"), HasSubstr("* Recorded on another machine")));
  EXPECT_THAT(forms_of({results})[0],
              AllOf(HasSubstr("GPU, end-to-end (recorded)"), HasSubstr("33.6 ms*"),
                    HasSubstr("Other GPU"), Not(HasSubstr(">best CPU (recorded)"))));
  const Document document = compose_report({results});
  for (const Document::Block& block : document.blocks()) {
    if (const auto* chart = std::get_if<Chart>(&block)) {
      EXPECT_THAT(chart_svg(*chart), ContainsRegex("[Rr]ecorded[^<]*</text>")) << chart->name;
    }
  }
}

TEST(Reports, MarkWrongAndSkippedRowsAndGiveThemNoTime) {
  breakeven::Run results = example();
  results.machine.gpu = DeviceInfo{};
  for (Measurement& row : results.measurements) {
    if (row.size != 1 << 24 || row.series == SeriesId::cpu_threads ||
        row.series == SeriesId::gpu_kernel)
      continue;
    row.status = row.series == SeriesId::cpu_serial ? Status::skipped : Status::wrong;
    row.median_s = 77.7;
  }
  const Document document = compose_report({results});
  EXPECT_THAT(chart_svg(block_named<Chart>(document, "toy-time")),
              AllOf(HasSubstr("Not shown (WRONG): gpu/pageable, at size 16M"),
                    HasSubstr("Not shown (skipped): cpu/serial")));
  EXPECT_THAT(block_named<Table>(document, "toy-sizes").rows.back(), ::testing::Contains("WRONG"));
  EXPECT_THAT(block_named<Table>(document, "toy-statistics").rows.front(),
              ::testing::Contains("skipped"));
  EXPECT_THAT(forms_of({results}), ::testing::Each(Not(HasSubstr("77.7 s"))));
  EXPECT_THAT(measurements_csv({results}),
              HasSubstr("16777216,gpu/pageable,,,measured,wrong,15,,,,,"));
}

TEST(Reports, GiveMedianMeanAndStandardDeviation) {
  breakeven::Run results;
  add_series(
      results, "cpu/serial", [](double /*n*/) { return 2e-3; }, 0, 512, 512);
  results.measurements[0].samples_s = {1e-3, 2e-3, 6e-3};
  EXPECT_THAT(block_named<Table>(compose_report({results}), "toy-statistics").rows[0],
              ::testing::ElementsAre("512", "cpu/serial", "2.00 ms", "3.00 ms", "2.65 ms", "3"));
  EXPECT_THAT(measurements_csv({results}),
              AllOf(::testing::StartsWith("\xef\xbb\xbfrun,workload,dtype,param_dim,size,"),
                    HasSubstr("\r\n1,toy,f32,2,512,cpu/"
                              "serial,,,measured,ok,3,0.002,0.003,0.00264575,0.001,0.006,")));
}

TEST(Reports, UsersTextStaysText) {
  const std::string hostile = "=1+1 <script>\"'\x1b\xff a_b & 50% \\input{x} [y](z) |";
  breakeven::Run results = example();
  results.command = results.machine.cpu.name = hostile;
  results.machine.no_gpu_reason = notices::cuda_does_not_start(hostile);
  results.inputs = {{hostile}};
  results.warnings = {verbatim(hostile)};
  results.workloads[hostile] = {hostile, "", hostile};
  for (Measurement& row : results.measurements) row.workload = row.variant = row.setting = hostile;
  results.measurements[3].status = Status::wrong;
  results.measurements[3].reason = verbatim(hostile);

  EXPECT_THAT(comparison_text(analyse(results), 80), Not(HasSubstr("\x1b")));
  results.command.clear();
  const std::vector<std::string> forms = forms_of({results, results}, hostile);
  EXPECT_THAT(forms, ::testing::Each(AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\xff")),
                                           Not(HasSubstr(" <script>")))));
  EXPECT_THAT(forms[0], HasSubstr("=1+1 &#60;script&#62;&#34;&#39;"));
  EXPECT_THAT(forms[1], HasSubstr(R"(a\_b \& 50% \\input{x} \[y\](z) \|)"));
  EXPECT_THAT(forms[2], AllOf(HasSubstr(R"(a\_b \& 50\% \textbackslash{}input\{x\})"),
                              Not(HasSubstr("\\input{x}"))));
  EXPECT_THAT(measurements_csv({results}), AllOf(HasSubstr(",\"'=1+1 <script>\"\"'"),
                                                 Not(HasSubstr(",=")), Not(HasSubstr(",\"="))));
  for (const auto& file : latex_files(compose_report({results})))
    EXPECT_THAT(file.first, ::testing::MatchesRegex("[a-z]*/?[a-z0-9-]+\\.tex"));
}

TEST(Reports, OfARealRunHaveEveryChartAndNoNumberThatIsNone) {
  const Document document = compose_report({h100()});
  for (const char* name :
       {"overview", "distance-f32-time", "distance-f32-speed-up", "distance-f32-series",
        "distance-f32-limits", "distance-f32-phases", "distance-f32-variants", "distance-f32-reuse",
        "distance-f32-model", "distance-f32-error", "roofline-f32", "roofline-f64",
        "intensity-predicted", "timeline", "pairwise-by-dim", "probe-bus", "probe-cpu"})
    EXPECT_GT(chart_numbers(block_named<Chart>(document, name)).size(), 2) << name;
  const std::string html = html_text(document);
  for (const char* word : {"nan ", "nan\"", "inf ", "inf\""})
    EXPECT_EQ(html.find(word), std::string::npos) << word;
}

TEST(Reports, ChartEachSweptOption) {
  breakeven::Run results;
  for (const int threads : {1, 2, 4}) {
    add_series(
        results, "cpu/threads", [=](double /*n*/) { return 1.0 / threads; }, 0, 512, 512);
    results.measurements.back().setting = "threads=" + std::to_string(threads);
  }
  EXPECT_THAT(chart_numbers(block_named<Chart>(compose_report({results}), "toy-by-threads")).back(),
              ::testing::ElementsAre("cpu/threads", "measured", "4", "0.25", "", "", ""));
}

TEST(Reports, TabulateASweptParameterAgainstTheSize) {
  breakeven::Run results;
  for (const double block : {128.0, 256.0}) {
    add_series(
        results, "gpu/pageable", [=](double n) { return n / block; }, 0, 512, 1024);
    add_series(
        results, "gpu/kernel", [=](double n) { return 1e-3 * n / block; }, 0, 512, 1024);
    for (Measurement& row : results.measurements) row.params.emplace("block", block);
  }
  const auto table = block_named<Table>(compose_report({results}), "toy-times-by-block");
  ASSERT_EQ(table.rows.size(), 4);
  EXPECT_THAT(table.rows[2], ::testing::ElementsAre("1K", "128", "8.00 s", "8.00 ms"));
}

TEST(Reports, CallAPlainLoopAPlainLoop) {
  breakeven::Run results = example();
  for (Measurement& row : results.measurements) {
    row.variant = "loop";
    row.tuning.threads = 1;
  }
  EXPECT_THAT(
      block_named<Table>(compose_report({results}), "clocks").rows,
      ::testing::Contains(::testing::ElementsAre("cpu/threads", "the plain loop on one thread")));
}

TEST(Reports, OfSeveralRunsCompareTheirMachines) {
  breakeven::Run slower = example();
  slower.machine.cpu.name = "Other CPU";
  for (Measurement& row : slower.measurements) {
    if (is_cpu_series(row.series)) row.samples_s = {(row.median_s = 9 * time_of(row)).value()};
  }
  const Document document = compose_report({example(), slower});
  EXPECT_THAT(block_named<Table>(document, "machines-verdicts").rows.at(0),
              ::testing::ElementsAre("toy (f32, dim=2)", "end-to-end", "CPU up to 16M",
                                     "GPU at 256 to 16M"));
  EXPECT_THAT(block_named<Table>(document, "machines").rows.at(0).at(2), HasSubstr("Other CPU"));
  EXPECT_FALSE(block_named<Chart>(document, "run-2-toy-time").empty());
}

TEST(Chinese, LeavesNoEnglishSentenceInARealReport) {
  breakeven::Run results = h100();
  results.command.clear();
  const Speaking speaking(Language::zh);
  const std::regex english("[a-z]{2,} [a-z]{2,} [a-z]{2,}");
  for (const std::string& line : split(markdown_text(compose_report({results})), '\n'))
    EXPECT_FALSE(std::regex_search(line, english)) << line;
}

TEST(Chinese, TranslatesStoredMessagesAndLeavesOtherTextAlone) {
  const Speaking speaking(Language::zh);
  EXPECT_EQ(worded(notices::not_recorded(notices::budget_spent())),
            "时间预算已用完；请增大 --budget，且异机实测数据中没有此问题的结果");
  EXPECT_EQ(worded(verbatim("mine: {0} at home, really")), "mine: {0} at home, really");
  // A name is never looked up, though the catalogue has this word.
  EXPECT_THAT(worded(notices::untuned_cpu("memory")), ::testing::StartsWith("memory 的"));
  EXPECT_THAT(wrapped("一二三，四五 six", 6, columns_of),
              ::testing::ElementsAre("一二", "三，四", "五 six"));
  EXPECT_EQ(table_text({.columns = {{"规模"}, {"b"}}, .rows = {{"1", "2"}}}, ""),
            "规模  b\n   1  2\n");
}

TEST(Chinese, HasTheUnitOfEveryBuiltInWorkload) {
  const Speaking speaking(Language::zh);
  const Catalogue built_in;
  for (const Entry& entry : built_in.entries()) {
    const std::string& unit = entry.workload->unit;
    EXPECT_NE(translated(unit), unit);
    EXPECT_NE(translated("{} " + unit), "{} " + unit);
  }
}

TEST(Charts, EverySeriesHasAStyleOfItsOwn) {
  std::set<int> taken = {styles::best_cpu, styles::end_to_end, styles::from_pinned};
  for (const SeriesInfo& series : own_series()) {
    EXPECT_TRUE(taken.insert(series.style).second) << series.name;
    EXPECT_LT(series.style, styles::count) << series.name;
  }
}

TEST(Charts, NoTwoStylesLookAlikeInGreyscale) {
  std::set<std::pair<std::string, bool>> looks;
  for (int style = 0; style < styles::count; ++style)
    looks.emplace(styles::style_of(style).marker, styles::style_of(style).hollow);
  EXPECT_EQ(looks.size(), styles::count);
}

TEST(Charts, PlaceOnePointAndHaveUnits) {
  const Plot plot{
      {"size", Quantity::count}, {"time", Quantity::seconds}, {{{"one"}, {{512, 1e-6}}}}};
  EXPECT_THAT(chart_svg({.content = plot}),
              AllOf(HasSubstr(">512<"), HasSubstr(">1 \u00b5s<"),
                    HasSubstr("one: 1.00 \u00b5s at 512"), Not(HasSubstr("nan"))));
  EXPECT_TRUE(Chart().empty());
}

TEST(ReportCommand, WritesEveryFormAndSaysWhatIsMissingWithoutTheConverter) {
  const Sandbox sandbox;
  sandbox.write("results.json", saved_text(example()));
  const Ending ending =
      sandbox.run("report . --out 'a b' --lang zh --title 标题", "env PATH=/nowhere");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("rsvg-convert was not found"));
  for (const char* file : {"report.html", "report.md", "report.tex"})
    EXPECT_THAT(sandbox.read(std::string("a b/") + file),
                AllOf(HasSubstr("标题"), HasSubstr("CPU 更快")));
  for (const char* file : {"measurements.csv", "figures/toy-time.svg", "figures/toy-time.csv",
                           "figures/toy-time.tex", "tables/verdicts.tex"})
    EXPECT_NE(sandbox.read(std::string("a b/") + file), "");
}

TEST(ReportCommand, KeepsOnlyTheNamedWorkloads) {
  const Sandbox sandbox;
  breakeven::Run results = example();
  for (Measurement row : example().measurements) {
    row.workload = "other";
    results.measurements.push_back(row);
  }
  results.warn(notices::untuned_cpu(toy.workload).about(toy.workload));
  sandbox.write("results.json", saved_text(results));
  ASSERT_EQ(sandbox.run("report . --workloads other --formats md").status, 0);
  EXPECT_THAT(sandbox.read("report.md"),
              AllOf(HasSubstr("other (f32"), ::testing::Not(HasSubstr("toy"))));
  const Ending ending = sandbox.run("report . --workloads tyo");
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, AllOf(HasSubstr("unknown workload"), HasSubstr("toy")));
}

TEST(ReportCommand, NamesAFileThatIsCutShortOrNewer) {
  const Sandbox sandbox;
  const std::string text = saved_text(example());
  sandbox.write("short.json", text.substr(0, text.size() / 2));
  sandbox.write("newer.json", R"({"format": 2})");
  EXPECT_THAT(sandbox.run("report short.json --out out").err,
              HasSubstr("short.json: the file is cut short"));
  EXPECT_THAT(sandbox.run("report newer.json --out out").err, HasSubstr("its format is 2"));
  EXPECT_EQ(sandbox.run("report newer.json --out out").status, 2);
  EXPECT_FALSE(std::filesystem::exists(sandbox.path("out")));
}

}  // namespace
}  // namespace breakeven::testing
