#include "harness/report/html.hpp"

#include <fmt/format.h>

#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/report/chart.hpp"
#include "harness/report/probe_tables.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>CPU against GPU</title>
<style>
body { font: 15px/1.5 sans-serif; color: #1a1a1a; background: #fff; max-width: 1180px; margin: 0 auto; padding: 8px 20px 40px; }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc; }
p, li { max-width: 62em; }
code { overflow-wrap: anywhere; }
.scroll { overflow-x: auto; margin: 14px 0; }
table { border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: bold; }
th, td { padding: 3px 6px; text-align: left; border-bottom: 1px solid #e3e3e3; }
th { border-bottom-color: #444; }
.n { text-align: right; }
.n, .w { white-space: nowrap; }
.warning { background: #fff4dc; border-left: 4px solid #e69f00; padding: 6px 12px; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 480px), 1fr)); gap: 12px; align-items: start; }
svg { width: 100%; break-inside: avoid; }
</style></head><body>
<h1>CPU against GPU</h1>
)";

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = "") {
  return text.empty() ? "" : fmt::format("<{0}{2}>{1}</{0}>\n", tag, escaped(text), attributes);
}

std::string warning(std::string_view text) {
  return element("p", text, R"( class="warning")");
}

std::string table_html(const Table& table) {
  if (table.rows.empty()) return "";
  const auto cell = [&](const char* tag, std::size_t column, const std::string& text) {
    return fmt::format("<{0}{2}>{1}</{0}>", tag, escaped(text),
                       table.columns[column].is_number ? R"( class="n")"
                       : text.size() < 30              ? R"( class="w")"
                                                       : "");
  };
  std::string html = R"(<div class="scroll"><table>)" + element("caption", table.caption) + "<tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].title);
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr></table></div>\n";
}

void add_line(Chart& chart, const Rows& rows, const std::string& name, std::string_view style,
              const Rows::Filter& filter) {
  Chart::Line line{name, std::string(style)};
  for (const Index size : rows.sizes()) {
    const Measurement* row = rows.fastest_at(size, filter);
    if (row == nullptr) continue;
    line.points.push_back({static_cast<double>(size), row->median_s.value_or(0)});
    line.recorded = row->source == Origin::recorded;
  }
  if (!line.points.empty()) chart.lines.push_back(std::move(line));
}

std::string charts_html(const Results& results, const Subject& subject, const Rows& rows) {
  const Verdict* verdict = find_verdict(results, subject, end_to_end.name);
  Chart sides{"Time against size: the best of each side",
              unit_of(results, subject),
              {},
              verdict != nullptr ? verdict->size : std::nullopt};
  add_line(sides, rows, "serial CPU", "cpu/serial", is_serial);
  add_line(sides, rows, "best CPU", "cpu/threads", on_cpu);
  add_line(sides, rows, "GPU, end to end", "gpu/staged", end_to_end.allows);
  add_line(sides, rows, "GPU, pinned memory allowed", "gpu/pinned", from_pinned.allows);
  add_line(sides, rows, "GPU, data resident", "gpu/resident", resident_data.allows);
  add_line(sides, rows, "GPU, kernel only", "gpu/kernel", kernel_only.allows);

  Chart every{"Time against size: every series", sides.size_unit};
  std::string timelines;
  for (const Measurement* row : rows.all()) {
    const std::string name = rows.name_of(*row);
    if (row->series == "gpu/streams" && row->setting.empty()) {
      timelines +=
          timeline_svg(fmt::format("{} at {} {}: the first copies and kernels{}", name, count_text(row->size),
                                   sides.size_unit, row->source == Origin::recorded ? ", recorded" : ""),
                       row->timeline);
    }
    if (!row->is_timed() || std::any_of(every.lines.begin(), every.lines.end(),
                                        [&](const Chart::Line& line) { return line.name == name; }))
      continue;
    add_line(every, rows, name, row->series, [&](const Measurement& other) {
      return other.series == row->series && other.variant == row->variant && other.setting == row->setting;
    });
  }
  return R"(<div class="charts">)" + chart_svg(sides) + chart_svg(every) + timelines + "</div>\n";
}

std::string subject_html(const Results& results, const Subject& subject) {
  const Rows rows(results, subject);
  std::string html = element("h2", subject.label());
  if (const auto info = results.workloads.find(subject.workload); info != results.workloads.end())
    html += "<p>" + element("code", info->second.formula) + "</p>";
  for (const std::string& line : missing_rows(results, rows, false)) html += warning(line);
  html += charts_html(results, subject, rows) + "<ul>";
  for (const Scenario* scenario : all_scenarios) {
    if (const Verdict* verdict = find_verdict(results, subject, scenario->name))
      html += element("li", verdict->reason);
  }
  html += "</ul>" + table_html(size_table(results, rows, 1000)) +
          table_html(series_table(results, rows, true)) + element("p", recorded_note(results));
  for (const std::string& line : missing_rows(results, rows, true)) {
    if (line.starts_with("Skipped")) html += element("p", line);
  }
  return html;
}

std::string method_html(const Results& results) {
  const Machine& machine = results.machine;
  Table set_up{.columns = {{"item", false}, {"in this run", false}},
               .rows = {{"CPU", cpu_text(machine.cpu)},
                        {"GPU", machine.gpu ? gpu_text(*machine.gpu) + ", driver " + machine.gpu->driver
                                            : "none, since " + machine.no_gpu_reason},
                        {"system", machine.cpu.system},
                        {"data", results.inputs.empty() ? fmt::format("generated from seed {}", results.seed)
                                                        : join(results.inputs)},
                        {"date", results.date},
                        {"breakeven", results.version}}};
  for (const auto& [name, value] : machine.build) set_up.rows.push_back({name, value});
  set_up.rows.push_back({"command", results.command});
  Table clocks{.columns = {{"series", false}, {"what its clock covers", false}}};
  for (const SeriesInfo& series : all_series) {
    const auto is_used = [&](const Measurement& row) { return row.series == series.name && row.is_timed(); };
    if (std::any_of(results.measurements.begin(), results.measurements.end(), is_used))
      clocks.rows.push_back({std::string(series.name), std::string(series.covers)});
  }
  const char* method =
      "Every time is the median of warm calls, and was taken only after the series had matched a reference "
      "in higher precision at that size. "
      "Upload, kernel and download come from a separate traced call, which its timers lengthen. "
      "Set-up (allocation and pinning) and the first call are shown apart. A speed-up is the CPU's time over "
      "the GPU's end-to-end time, so above 1 the GPU is faster. "
      "A share is the least time that the measured limit allows, over the median.";
  return element("h2", "Set-up") + table_html(set_up) + table_html(clocks) +
         element("p", clocks.rows.empty() ? "" : method);
}

}  // namespace

std::string html_report(const Results& results) {
  std::string html(head);
  const std::vector<Subject> subjects = subjects_of(results);
  const Machine& machine = results.machine;
  html += element("p",
                  fmt::format("CPU: {}. GPU: {}.", cpu_text(machine.cpu),
                              machine.gpu ? gpu_text(*machine.gpu) : "none, since " + machine.no_gpu_reason));
  for (const std::string& text : results.warnings) html += warning(text);
  html += table_html(verdict_table(results)) + warning(recorded_note(results));
  for (const Subject& subject : subjects)
    html += fmt::format("<p><b>{}.</b> {}</p>\n", escaped(subject.label()),
                        escaped(conclusion(results, subject)));
  for (const Subject& subject : subjects) html += subject_html(results, subject);
  if (!results.probe.advice.empty()) html += element("h2", "This machine's limits and fixed costs");
  for (const Advice& advice : results.probe.advice) {
    html += element("h3", advice.question);
    for (const Table& table : probe_tables(results, advice.topic)) html += table_html(table);
    html += element("p", advice.text);
  }
  return html + method_html(results) + "</body></html>\n";
}

}  // namespace breakeven
