// Several runs, side by side.
#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/chapters/plotting.hpp"
#include "harness/report/charts/canvas.hpp"
#include "harness/report/charts/styles.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

Table with_column_per_run(const std::vector<Results>& runs, std::vector<Table::Column> leading,
                          const char* name, const std::string& caption) {
  Table table{.caption = caption, .columns = std::move(leading), .name = name};
  for (std::size_t number = 1; number <= runs.size(); ++number)
    table.columns.push_back({tr("Run {}", number), false});
  return table;
}

Table limit_table(const std::vector<Results>& runs) {
  Table table =
      with_column_per_run(runs, {{tr("item"), false}}, "machines", tr("The machines and their limits."));
  const auto add = [&](const std::string& item, const std::function<std::string(const Results&)>& cell) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, item);
    for (const Results& results : runs) cells.push_back(cell(results));
  };
  const auto gpu_mark = [](const Results& results, const std::string& text) {
    return marked(text, results.recording ? Origin::recorded : Origin::measured);
  };
  add("CPU", [](const Results& results) {
    return results.machine.cpu.name.empty() && results.imported ? tr("imported timings")
                                                                : cpu_text(results.machine.cpu);
  });
  add("GPU", [&](const Results& results) {
    return results.imported && !results.machine.gpu ? "" : gpu_mark(results, gpu_text(gpu_machine(results)));
  });
  const std::tuple<std::string, std::string, Quantity> limits[] = {
      {tr("CPU memory"), "cpu_read_bytes_per_s", Quantity::byte_rate},
      {tr("CPU peak, f32"), "cpu_flops_f32", Quantity::flop_rate},
      {tr("device memory"), "gpu_copy_bytes_per_s", Quantity::byte_rate},
      {tr("GPU peak, f32"), "gpu_flops_f32", Quantity::flop_rate},
      {tr("pinned upload"), "upload_bytes_per_s", Quantity::byte_rate},
      {tr("launch and wait"), "launch_sync_s", Quantity::seconds}};
  for (const auto& limit : limits) {
    add(std::get<0>(limit), [&](const Results& results) {
      const bool of_cpu = std::get<1>(limit).starts_with("cpu");
      const double value = figure(of_cpu ? results.limits : gpu_limits(results), std::get<1>(limit));
      const std::string text = value > 0 ? value_text(value, std::get<2>(limit)) : "";
      if (!results.prediction.empty()) return marked(text, Origin::predicted);
      return of_cpu ? text : gpu_mark(results, text);
    });
  }
  return table;
}

/// A subject's rows in each run that has it, by the run's number.
using RowsByRun = std::map<std::size_t, Rows>;

Chart machines_chart(const std::vector<Results>& runs, const Subject& subject, const RowsByRun& by_run) {
  Plot plot{.y = time_axis(runs[by_run.begin()->first])};
  Chart chart{"machines " + subject.label(), tr("Time against size for {} in each run.", subject.label())};
  for (const auto& [i, rows] : by_run) {
    if (rows.sizes().empty()) continue;
    const std::string run = tr("Run {}", i + 1);
    plot.x = size_axis(runs[i], subject);
    chart.notes.push_back(run_title(runs, i));
    plot.lines.push_back(time_line(rows, {tr("{}: {}", run, tr("best CPU")), styles::other(2 * i)}, on_cpu));
    plot.lines.push_back(time_line(
        rows, {tr("{}: {}", run, key_of(end_to_end()).name), styles::other(2 * i + 1)}, end_to_end().allows));
    for (const std::string& note : missing_notes(
             runs[i], rows, [](const Measurement& row) { return on_cpu(row) || end_to_end().allows(row); }))
      chart.notes.push_back(tr("{}: {}", run, note));
  }
  if (plot.lines.size() > 2) chart.content = plot;
  return chart;
}

void add_verdict_rows(Table& table, const RowsByRun& by_run, const std::vector<Results>& runs) {
  std::map<std::string, std::size_t> row_of_scenario;
  for (const auto& [run, rows] : by_run) {
    for (const Scenario& scenario :
         runs[run].imported ? rows.scenarios() : std::vector{end_to_end(), resident_data()}) {
      const Verdict* verdict = rows.verdict(scenario);
      if (verdict == nullptr) continue;
      const auto [row, is_new] = row_of_scenario.try_emplace(scenario.name, table.rows.size());
      if (is_new)
        table.rows.emplace_back(std::vector{rows.subject().label(), title_of(scenario)})
            .resize(table.columns.size());
      table.rows[row->second][2 + run] = marked(outcome_text(*verdict), verdict->source);
    }
  }
}

}  // namespace

std::string run_title(const std::vector<Results>& runs, std::size_t run) {
  const Results& results = runs[run];
  const std::optional<DeviceInfo>& gpu = gpu_machine(results).gpu;
  const std::string machine = listed(
      {results.machine.cpu.name,
       gpu ? name_with_source(gpu->name, results.recording ? Origin::recorded : Origin::measured) : ""});
  return tr("{}: {}", tr("Run {}", run + 1),
            results.imported ? tr("imported timings")
                             : name_with_source(machine, results.prediction.empty() ? Origin::measured
                                                                                    : Origin::predicted));
}

void add_machines(Document& document, const std::vector<Results>& runs) {
  std::vector<Subject> subjects;
  std::map<Subject, RowsByRun> by_subject;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (Rows& rows : rows_by_subject(runs[run])) {
      RowsByRun& by_run = by_subject[rows.subject()];
      if (by_run.empty()) subjects.push_back(rows.subject());
      by_run.emplace(run, std::move(rows));
    }
  }
  Table verdicts =
      with_column_per_run(runs, {{tr("workload"), false}, {tr("scenario"), false}}, "machines verdicts",
                          tr("Who wins against the best CPU series in each run."));
  for (const Subject& subject : subjects) add_verdict_rows(verdicts, by_subject.at(subject), runs);
  document.add(Heading{1, tr("The runs compared")});
  document.add(limit_table(runs));
  document.add(verdicts);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (const std::string note = marks_note(runs[i]); !note.empty())
      document.warn(tr("{}: {}", tr("Run {}", i + 1), note));
  }
  for (const Subject& subject : subjects) document.add(machines_chart(runs, subject, by_subject.at(subject)));
}

}  // namespace breakeven
