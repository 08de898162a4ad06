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
    return results.imported ? tr("imported timings") : cpu_text(results.machine.cpu);
  });
  add("GPU", [&](const Results& results) {
    return results.imported ? "" : gpu_mark(results, gpu_text(gpu_machine(results)));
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

Chart machines_chart(const std::vector<Results>& runs, const Subject& subject) {
  Plot plot{.y = time_axis()};
  Chart chart{"machines " + subject.label(), tr("Time against size for {} in each run.", subject.label())};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Rows rows(runs[i], subject);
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
  std::vector<Scenario> scenarios = {end_to_end(), resident_data()};
  for (const Results& results : runs) {
    for (const Scenario& scenario : results.imported ? scenarios_of(results) : std::vector<Scenario>()) {
      if (std::none_of(scenarios.begin(), scenarios.end(),
                       [&](const Scenario& other) { return other.name == scenario.name; }))
        scenarios.push_back(scenario);
    }
    for (const Subject& subject : subjects_of(results)) {
      if (std::find(subjects.begin(), subjects.end(), subject) == subjects.end()) subjects.push_back(subject);
    }
  }
  Table verdicts =
      with_column_per_run(runs, {{tr("workload"), false}, {tr("scenario"), false}}, "machines verdicts",
                          tr("Who wins against the best CPU series in each run."));
  for (const Subject& subject : subjects) {
    for (const Scenario& scenario : scenarios) {
      std::vector<std::string> cells = {subject.label(), title_of(scenario)};
      for (const Results& results : runs) {
        const Verdict* verdict = find_verdict(results, subject, scenario.name);
        cells.push_back(verdict != nullptr ? marked(outcome_text(*verdict), verdict->source) : "");
      }
      if (std::count(cells.begin(), cells.end(), "") < std::ssize(runs)) verdicts.rows.push_back(cells);
    }
  }
  document.add(Heading{1, tr("The runs compared")});
  document.add(limit_table(runs));
  document.add(verdicts);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (const std::string note = marks_note(runs[i]); !note.empty())
      document.warn(tr("{}: {}", tr("Run {}", i + 1), note));
  }
  for (const Subject& subject : subjects) document.add(machines_chart(runs, subject));
}

}  // namespace breakeven
