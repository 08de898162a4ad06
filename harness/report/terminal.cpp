#include "harness/report/terminal.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "harness/report/probe_tables.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

std::string paragraph(std::string_view text, std::size_t width, std::string_view indent = "") {
  std::string lines;
  std::string line(indent);
  for (const std::string& word : split(printable(text), ' ')) {
    if (width > 0 && line.size() > indent.size() && line.size() + 1 + word.size() > width) {
      lines += line + "\n";
      line = indent;
    }
    line += (line.size() > indent.size() ? " " : "") + word;
  }
  return lines + line + "\n";
}

std::string start_up_text(const Results& results) {
  const Figures& figures = results.probe.figures;
  if (!figures.contains("context_s")) return "";
  std::string text = fmt::format("Not in these times: creating the context ({}), the first launch ({})",
                                 seconds_text(figure(figures, "context_s")),
                                 seconds_text(figure(figures, "first_launch_s")));
  if (figures.contains("example_host_alloc_s")) {
    text += fmt::format(", and per {} allocation ({}) and pinning ({})",
                        bytes_text(figure(figures, "example_bytes")),
                        seconds_text(figure(figures, "example_malloc_s")),
                        seconds_text(figure(figures, "example_host_alloc_s")));
  }
  return text + ".";
}

}  // namespace

std::string table_text(const Table& table, std::string_view indent) {
  if (table.rows.empty()) return "";
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Column& column : table.columns) lines[0].push_back(column.title);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.columns.size());
  for (auto& cells : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      cells[i] = printable(cells[i]);
      widths[i] = std::max(widths[i], cells[i].size());
    }
  }
  std::string text = table.caption.empty() ? "" : fmt::format("{}{}:\n", indent, printable(table.caption));
  for (const auto& cells : lines) {
    std::string line(indent);
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - cells[i].size(), ' ');
      if (i > 0) line += table.columns[i].title.empty() ? " " : "  ";
      line += table.columns[i].is_number ? padding + cells[i] : cells[i] + padding;
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string machine_text(const Results& results) {
  const Machine& machine = results.machine;
  return fmt::format(
      "CPU: {}\nGPU: {}\n", printable(cpu_text(machine.cpu)),
      printable(machine.gpu ? gpu_text(*machine.gpu) : "none, since " + machine.no_gpu_reason));
}

std::string comparison_text(const Results& results, std::size_t width) {
  std::string text = machine_text(results);
  const std::vector<Subject> subjects = subjects_of(results);
  for (const Subject& subject : subjects) {
    const Rows rows(results, subject);
    text += fmt::format("\n{}\n{}", printable(subject.label()),
                        table_text(size_table(results, rows, results.inputs.empty() ? 10 : 12)));
    if (!rows.sizes().empty()) text += "\n" + table_text(series_table(results, rows, false));
    for (const std::string& line : missing_rows(results, rows, true)) text += paragraph(line, width, "  ");
  }
  if (!results.verdicts.empty()) text += "\n" + table_text(verdict_table(results), "");
  for (const std::string& note : {recorded_note(results), start_up_text(results)}) {
    if (!note.empty()) text += paragraph(note, width);
  }
  for (const Subject& subject : subjects)
    text += "\n" + paragraph(subject.label() + ": " + conclusion(results, subject), width);
  return text;
}

std::string probe_text(const Results& results, std::size_t width) {
  std::string text = machine_text(results);
  for (const Advice& advice : results.probe.advice) {
    text += "\n" + advice.question + "\n";
    for (const Table& table : probe_tables(results, advice.topic)) {
      if (!table.rows.empty()) text += table_text(table) + "\n";
    }
    text += paragraph(advice.text, width, "  ");
  }
  return text;
}

}  // namespace breakeven
