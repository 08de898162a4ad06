#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/reasons.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {

std::string outcome_text(const Finding& finding) {
  const std::string size = estimate_text(finding.size.value_or(0));
  const std::string texts[] = {tr("GPU from {}", size), tr("CPU always"), tr("GPU always"),
                               tr("GPU for a while from {}", size), tr("undecided")};
  return texts[static_cast<int>(finding.outcome)];
}

Table verdict_table(const Results& results, bool against_serial) {
  const std::vector<Scenario> scenarios = scenarios_of(results);
  Table table{.columns = {{tr("workload"), false}}};
  for (const Scenario& scenario : scenarios) table.columns.push_back({title_of(scenario), false});
  bool has_any = false;
  for (const Subject& subject : subjects_of(results)) {
    const Rows rows(results, subject);
    std::vector<std::string>& cells = table.rows.emplace_back(1, subject.label());
    for (const Scenario& scenario : scenarios) {
      const Verdict* verdict = find_verdict(results, subject, scenario.name);
      const std::optional<Finding> finding = verdict == nullptr ? std::nullopt
                                             : against_serial   ? verdict->against_serial
                                                                : static_cast<const Finding&>(*verdict);
      std::vector<const Measurement*> faulty = rows.all();
      std::erase_if(faulty, [&](const Measurement* row) {
        return row->status == Status::skipped || !scenario.allows(*row);
      });
      cells.push_back(finding ? marked(outcome_text(*finding), verdict->source) : status_text(faulty));
      has_any = has_any || finding;
    }
  }
  table.drop_empty_columns();
  for (auto& cells : table.rows) std::replace(cells.begin(), cells.end(), std::string(), tr("no verdict"));
  return has_any ? table : Table();
}

Table intensity_table(const Results& results) {
  Table table{.caption = tr("From how many operations per byte the GPU wins"),
              .columns = {{tr("workload"), false},
                          {tr("size")},
                          {title_of(end_to_end()), false},
                          {title_of(from_pinned()), false}}};
  std::map<std::pair<std::string, Index>, std::array<std::string, 2>> cells;
  for (const Intensity& entry : results.intensity) {
    const Finding& finding = entry.flops_per_byte;
    const std::string from = three_digits(finding.size.value_or(0)) +
                             (finding.low && finding.high ? " " + tr("({} to {})", three_digits(*finding.low),
                                                                     three_digits(*finding.high))
                                                          : "");
    cells[{Subject{entry.workload, entry.dtype}.label(), entry.size}]
         [entry.scenario == end_to_end().name ? 0 : 1] =
             marked(finding.outcome == Outcome::crossover ? tr("GPU from {}", from)
                    : finding.size                        ? tr("GPU for a while from {}", from)
                                                          : outcome_text(finding),
                    entry.source);
  }
  for (const auto& [where, texts] : cells)
    table.rows.push_back({where.first, count_text(where.second), texts[0], texts[1]});
  return table;
}

}  // namespace breakeven
