// One subject's section.
#include "common/language.hpp"
#include "common/series_names.hpp"
#include "common/statistics.hpp"
#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/reasons.hpp"
#include "harness/report/chapters/breakdowns.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/chapters/curves.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

// A few sizes that somebody chose all go on paper.
constexpr std::size_t most_printed_sizes = 6;

Table statistics_table(const Results& results, const Rows& rows, const std::vector<Index>& sizes,
                       bool with_set_up) {
  Table table{.columns = {{unit_of(results, rows.subject())},
                          {tr("series"), false},
                          {tr("median")},
                          {tr("mean")},
                          {tr("std. dev.")},
                          {tr("samples")},
                          {tr("set-up")},
                          {tr("first call")},
                          {tr("tuning"), false}}};
  for (const Index size : sizes) {
    for (const Measurement* row : rows.at(size)) {
      if (lacks_gpu(results, *row)) continue;
      std::vector<std::string>& cells =
          table.rows.emplace_back(std::vector{count_text(size), rows.name_of(*row), status_text({row})});
      const auto time = [&](std::optional<double> seconds) {
        return marked(seconds ? seconds_text(*seconds) : "", row->source);
      };
      if (row->is_timed()) {
        cells[2] = time(row->median_s);
        cells.insert(cells.end(), {time(mean(row->samples_s)),
                                   row->samples_s.size() > 1 ? time(standard_deviation(row->samples_s)) : "",
                                   std::to_string(row->samples_s.size())});
        if (with_set_up)
          cells.insert(cells.end(), {time(row->setup_s), time(row->first_call_s), tuning_text(*row)});
      }
      cells.resize(table.columns.size());
    }
  }
  table.drop_empty_columns();
  return table;
}

Table crossover_table(const Results& results, const Rows& rows) {
  const Subject& subject = rows.subject();
  Table table{
      .caption = tr("The verdicts for {}, with sizes in {}.", subject.label(), unit_of(results, subject)),
      .columns = {{tr("scenario"), false},
                  {tr("against the best CPU"), false},
                  {results.prediction.empty() ? tr("95% interval") : tr("range")},
                  {tr("against the serial CPU"), false},
                  {tr("95% interval")}},
      .name = "verdicts"};
  for (const Scenario& scenario : rows.scenarios()) {
    const Verdict* verdict = rows.verdict(scenario);
    if (verdict == nullptr) continue;
    std::vector<std::string>& cells = table.rows.emplace_back(1, title_of(scenario));
    for (const std::optional<Finding>& finding :
         {std::optional<Finding>(*verdict), verdict->against_serial}) {
      cells.push_back(finding ? marked(outcome_text(*finding), verdict->source) : "");
      cells.push_back(
          finding && finding->low && finding->high
              ? marked(tr("{} to {}", estimate_text(*finding->low), estimate_text(*finding->high)),
                       verdict->source)
              : "");
    }
  }
  table.drop_empty_columns();
  return table;
}

std::vector<Table> tables_of(const Results& results, const Rows& rows) {
  const std::string label = rows.subject().label();
  std::vector<Table> tables = {crossover_table(results, rows)};
  if (rows.sizes().empty()) return tables;
  const auto add = [&](Table table, const char* name, const std::string& caption, bool is_appendix = false) {
    table.name = name;
    table.caption = caption;
    table.is_appendix = is_appendix;
    tables.push_back(std::move(table));
  };
  const std::string largest = size_with_unit(results, rows.subject(), rows.sizes().back());
  const bool has_few = rows.sizes().size() <= most_printed_sizes;
  if (results.imported)
    add(imported_size_table(results, rows), "sizes",
        sentences({tr("Times of {} by size.", label),
                   rows.scenarios().empty() ? ""
                                            : tr("The speed-up is that of {} over the best CPU.",
                                                 rows.scenarios().front().name)}));
  if (!results.imported)
    add(size_table(results, rows, 40), "sizes",
        sentences({tr("Times of {} by size.", label), rows.verdict(end_to_end()) != nullptr
                                                          ? tr("The speed-ups are of the end-to-end time.")
                                                          : ""}));
  if (!results.prediction.empty()) return tables;
  if (!results.imported)
    add(series_table(results, rows), "parts", tr("Each series of {} at {}, in detail.", label, largest));
  add(statistics_table(results, rows, has_few ? rows.sizes() : std::vector{rows.sizes().back()}, true),
      "statistics", tr("Statistics of the {} for {}.", time_axis(results).label, label));
  if (!has_few)
    add(statistics_table(results, rows, rows.sizes(), false), "all sizes", tr("Statistics at every size"),
        true);
  return tables;
}

}  // namespace

void add_workload(Document& document, const Results& results, const Rows& rows) {
  const Subject& subject = rows.subject();
  document.add(Heading{2, subject.label()});
  if (const auto info = results.workloads.find(subject.workload); info != results.workloads.end())
    document.add(Paragraph{std::string(translated(info->second.formula)), Paragraph::Kind::code});
  for (const Status status : {Status::wrong, Status::failed}) {
    for (const std::string& line : missing_rows(results, rows, status)) document.warn(line);
  }
  document.say(conclusion(results, rows));

  const std::string stem = stem_of(rows);
  for (const auto make : {time_chart, speed_up_chart, ladder_chart, share_chart, phases_chart, variants_chart,
                          reuse_chart, model_chart, error_chart}) {
    Chart chart = make(results, rows);
    chart.name = stem + chart.name;
    document.add(std::move(chart));
  }
  for (std::size_t i = 1; i < rows.verdicts().size(); ++i) document.say(rows.verdicts()[i]->reason);
  for (Table& table : tables_of(results, rows)) {
    table.name = stem + table.name;
    // A table may be taken out of the report, so it explains its own marks.
    if (!table.is_appendix) table.caption = sentences({table.caption, marks_note(results, rows)});
    document.add(std::move(table));
  }
  for (const std::string& line : missing_rows(results, rows, Status::skipped)) document.say(line);
  document.refer_to_figures();
}

}  // namespace breakeven
