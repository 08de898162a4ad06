#include "harness/report/terminal.hpp"

#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/analysis/prediction.hpp"
#include "harness/report/lines.hpp"
#include "harness/report/probe_tables.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

std::string paragraph(std::string_view text, std::size_t width, std::string_view indent = "") {
  if (text.empty()) return "";
  const std::string plain = printable(text);
  if (width <= indent.size()) return std::string(indent) + plain + "\n";
  std::string lines;
  for (const std::string& line : wrapped(plain, static_cast<double>(width - indent.size()), columns_of))
    lines += std::string(indent) + line + "\n";
  return lines;
}

std::string spaced(const std::string& text) {
  return text.empty() ? "" : "\n" + text;
}

std::string start_up_text(const Results& results) {
  const Figures& figures = results.probe.figures;
  if (!figures.contains("context_s")) return "";
  const auto time = [&](const char* name) { return seconds_text(figure(figures, name)); };
  return tr(
      "Not in the warm times: creating the context ({}), the first launch ({}){}.", time("context_s"),
      time("first_launch_s"),
      figures.contains("example_host_alloc_s")
          ? tr(", and per {} allocation ({}) and pinning ({})", bytes_text(figure(figures, "example_bytes")),
               time("example_malloc_s"), time("example_host_alloc_s"))
          : "");
}

// Without a GPU's times, the cost model can still answer.
std::string predict_hint(const Results& results, const Rows& rows) {
  if (results.machine.gpu || rows.sizes().empty() || !rows.verdicts().empty()) return "";
  const Measurement& row = *rows.fastest_at(rows.sizes().back());
  const auto items = static_cast<double>(row.size);
  const auto written = static_cast<double>(row.written_bytes);
  return tr("For an estimate: {}",
            fmt::format("breakeven predict --flops {:.4g} --bytes-in {:.4g} --bytes-out {:.4g} --sizes {}{}",
                        row.flops / items, (static_cast<double>(row.bytes) - written) / items,
                        written / items, row.size, row.dtype == "f64" ? " --dtype f64" : "")) +
         "\n";
}

std::string missing_text(const Results& results, const Rows& rows, std::size_t width) {
  std::string text;
  for (const Status status : {Status::skipped, Status::wrong, Status::failed}) {
    for (const std::string& line : missing_rows(results, rows, status)) text += paragraph(line, width, "  ");
  }
  return text;
}

std::string verdict_tables_text(const Results& results) {
  Table best = verdict_table(results);
  Table serial = verdict_table(results, true);
  best.caption = tr("Against the best CPU series");
  serial.caption = tr("Against the serial CPU");
  const std::string headline = spaced(table_text(best, ""));
  const std::string other = spaced(table_text(serial, ""));
  // A run's long output is read from its end, and that of `analyze` from its top.
  return results.imported ? headline + other : other + headline;
}

Table range_table(const Results& results) {
  const Results fast = predicted_with(results, at_best, at_best);
  const Results slow = predicted_with(results, at_worst, at_worst);
  const Subject& subject = results.measurements.front();
  const Rows low(fast, subject);
  const Rows high(slow, subject);
  Table table{.caption = tr("Predicted time per call"),
              .columns = {{unit_of(results, subject)},
                          {"CPU"},
                          {title_of(end_to_end())},
                          {title_of(from_pinned())},
                          {title_of(resident_data())}}};
  for (const Index size : chosen_sizes(low.sizes(), 9)) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, count_text(size));
    for (const RowFilter& filter :
         {RowFilter(on_cpu), end_to_end().allows, from_pinned().allows, resident_data().allows})
      cells.push_back(tr("{} to {}", seconds_text(time_of(*low.fastest_at(size, filter))),
                         seconds_text(time_of(*high.fastest_at(size, filter)))));
  }
  return table;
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
      widths[i] = std::max(widths[i], columns_of(cells[i]));
    }
  }
  std::string text =
      table.caption.empty() ? "" : std::string(indent) + tr("{}:", printable(table.caption)) + "\n";
  for (const auto& cells : lines) {
    std::string line(indent);
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - columns_of(cells[i]), ' ');
      if (i > 0) line += table.columns[i].title.empty() ? " " : "  ";
      line += table.columns[i].is_number ? padding + cells[i] : cells[i] + padding;
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string machine_text(const Results& results) {
  return fmt::format("CPU: {}\nGPU: {}\n", printable(cpu_text(results.machine.cpu)),
                     printable(gpu_text(results.machine, true)));
}

std::string comparison_text(const Results& results, std::size_t width) {
  std::string text = machine_text(results);
  const std::vector<Rows> subjects = rows_by_subject(results);
  for (const Rows& rows : subjects) {
    text += "\n" + printable(rows.subject().label()) + "\n" +
            table_text(size_table(results, rows, results.inputs.empty() ? 10 : 12)) +
            spaced(table_text(series_table(results, rows)));
    text += missing_text(results, rows, width);
  }
  text += spaced(table_text(intensity_table(results), "")) + verdict_tables_text(results);
  for (const std::string& note :
       {marks_note(results), cache_note(results), start_up_text(results), model_text(results.model)})
    text += paragraph(note, width);
  for (const Rows& rows : subjects)
    text += "\n" + paragraph(tr("{}: {}", rows.subject().label(), conclusion(results, rows)), width) +
            predict_hint(results, rows);
  return text;
}

std::string every_verdict_text(const Results& results, std::size_t width) {
  std::string text = verdict_tables_text(results) + paragraph(marks_note(results), width);
  const std::vector<Rows> subjects = rows_by_subject(results);
  for (const Rows& rows : subjects) {
    const auto say = [&](const std::string& sentence) {
      text +=
          "\n" +
          paragraph(subjects.size() > 1 ? tr("{}: {}", rows.subject().label(), sentence) : sentence, width);
    };
    for (const Verdict* verdict : rows.verdicts()) say(verdict->reason);
    if (rows.verdicts().empty()) say(conclusion(results, rows));
    text += missing_text(results, rows, width);
  }
  return text.substr(text.find_first_not_of('\n'));
}

std::string imported_text(const Results& results, std::size_t width) {
  return paragraph(named_machine_text(results.machine), width) + table_text(role_table(results), "") + "\n" +
         every_verdict_text(results, width);
}

std::string prediction_text(const Results& results, std::size_t width) {
  const std::string& dtype = results.measurements.front().dtype;
  const auto side = [&](const std::string& name, const Figures& limits, const std::string& prefix,
                        const char* memory) {
    return listed({name, rate_text(figure(limits, prefix + "_flops_" + dtype), "FLOP/s"),
                   tr("memory at {}", rate_text(figure(limits, memory)))});
  };
  const Machine& machine = gpu_machine(results);
  return paragraph(
             "CPU: " + side(cpu_text(results.machine.cpu), results.limits, "cpu", "cpu_read_bytes_per_s"),
             width) +
         paragraph("GPU: " + listed({side(machine.gpu ? machine.gpu->name : "", gpu_limits(results), "gpu",
                                          "gpu_copy_bytes_per_s"),
                                     tr("bus at {}",
                                        rate_text(figure(gpu_limits(results), "upload_bytes_per_s")))}),
                   width) +
         spaced(table_text(range_table(results), "")) + "\n" + every_verdict_text(results, width);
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
