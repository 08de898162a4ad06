#include "harness/analysis/analysis.hpp"

#include <cmath>

#include "harness/analysis/advice.hpp"
#include "harness/analysis/break_even.hpp"
#include "harness/analysis/conditions.hpp"
#include "harness/analysis/limits.hpp"
#include "harness/analysis/model_error.hpp"
#include "harness/analysis/nodes.hpp"
#include "harness/analysis/prediction.hpp"
#include "harness/analysis/probe_figures.hpp"
#include "harness/analysis/reasons.hpp"

namespace breakeven {
namespace {

Finding in_whole_items(Finding finding) {
  if (finding.size) finding.size = std::round(*finding.size);
  if (finding.low) finding.low = std::floor(*finding.low + 1e-6);
  if (finding.high) finding.high = std::ceil(*finding.high - 1e-6);
  return finding;
}

// Each node's rows against that node's own probe.
void analyse_by_node(Results& results) {
  Results whole = results;
  whole.measurements = {};
  whole.verdicts = {};
  whole.reuse = {};
  whole.intensity = {};
  const auto append = [](auto& all, auto& more) { std::ranges::move(more, std::back_inserter(all)); };
  for (Index node = 1; node <= std::ssize(results.nodes); ++node) {
    Results part = part_on(results, node);
    analyse(part);
    append(whole.measurements, part.measurements);
    append(whole.verdicts, part.verdicts);
    append(whole.reuse, part.reuse);
    append(whole.intensity, part.intensity);
    for (const std::string& warning : part.warnings) add_warning(whole, warning);
  }
  whole.model = by_hardware(whole).size() == 1 ? model_error(whole) : Figures();
  results = std::move(whole);
}

// Nothing if the two sides have no size in common. `finding` replaces what the samples would give.
std::optional<Verdict> judge(const Results& results, const Rows& rows, const Scenario& scenario,
                             const std::optional<Finding>& finding) {
  const std::vector<Duel> duels = rows.duels(scenario.rivals, scenario.allows);
  if (duels.empty()) return std::nullopt;
  const Contest contest(results, rows, scenario, duels);
  const Crossover crossover = find_crossover(duels);
  Verdict verdict{rows.subject(), in_whole_items(finding.value_or(crossover))};
  verdict.scenario = scenario.name;
  if (results.imported) verdict.series = scenario.name;
  for (std::size_t step = 0; step < duels.size(); ++step)
    verdict.source = std::max(verdict.source, contest.gpu(step).source);
  const std::vector<Duel> serial = rows.duels(
      [&](const Measurement& row) { return is_serial(row) && scenario.rivals(row); }, scenario.allows);
  if (!serial.empty()) verdict.against_serial = in_whole_items(find_crossover(serial));
  explain(contest, crossover, verdict);
  return verdict;
}

}  // namespace

void analyse(Results& results) {
  add_derived_figures(results.probe, results.machine);
  results.limits = limits_of(results.probe);
  results.probe.advice = results.prediction.empty() ? advice_from(results) : std::vector<Advice>();
  if (!results.nodes.empty()) return analyse_by_node(results);
  add_limit_shares(results);
  for (const std::string& warning : condition_warnings(results)) add_warning(results, warning);
  for (const std::string& warning : ceiling_warnings(results)) add_warning(results, warning);

  results.verdicts.clear();
  for (const Subject& subject : subjects_of(results)) {
    const Rows rows(results, subject);
    for (const Scenario& scenario : scenarios_of(results)) {
      if (const auto verdict = judge(results, rows, scenario, predicted_finding(results, scenario)))
        results.verdicts.push_back(*verdict);
    }
  }
  add_break_even(results);
  results.model = model_error(results);
}

const Verdict* find_verdict(const Results& results, const Subject& subject, std::string_view scenario) {
  for (const Verdict& verdict : results.verdicts) {
    if (verdict.scenario == scenario && static_cast<const Subject&>(verdict) == subject) return &verdict;
  }
  return nullptr;
}

}  // namespace breakeven
