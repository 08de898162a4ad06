#include "common/language.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/nodes.hpp"
#include "harness/report/chapters/chapters.hpp"

namespace breakeven {
namespace {

void add_run(Document& document, const Results& results) {
  add_overview(document, results);
  add_set_up(document, results);
  add_method(document, results);
  document.add(Heading{1, tr("Workloads")});
  for (const Rows& rows : rows_by_subject(results)) add_workload(document, results, rows);
  document.drop_empty_section();
  document.add(Heading{1, tr("Across workloads")});
  add_across_workloads(document, results);
  add_sweeps(document, results);
  document.refer_to_figures();
  document.drop_empty_section();
  add_probe(document, results);
}

}  // namespace

Document compose_report(const std::vector<Results>& files, const std::string& title) {
  std::vector<Results> runs;
  for (const Results& file : files) std::ranges::move(by_hardware(file), std::back_inserter(runs));
  const bool is_probe = runs.size() == 1 && runs[0].measurements.empty();
  Document document(!title.empty() ? title : is_probe ? tr("A probe of the machine") : tr("CPU against GPU"));
  for (Results& results : runs) analyse(results);
  if (runs.size() > 1) add_machines(document, runs);
  for (std::size_t number = 1; number <= runs.size(); ++number) {
    if (runs.size() > 1) {
      document.nest(0, "");
      document.add(Heading{1, run_title(runs, number - 1)});
      document.nest(1, fmt::format("run {}", number));
    }
    add_run(document, runs[number - 1]);
  }
  return document;
}

}  // namespace breakeven
