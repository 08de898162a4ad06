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
  std::vector<Results> parts = split_by_node(results);
  results.verdicts = {};
  results.reuse = {};
  results.intensity = {};
  std::vector<std::string> warnings;
  const auto append = [](auto& all, auto& more) { std::ranges::move(more, std::back_inserter(all)); };
  for (Results& part : parts) {
    analyse(part);
    append(results.measurements, part.measurements);
    append(results.verdicts, part.verdicts);
    append(results.reuse, part.reuse);
    append(results.intensity, part.intensity);
    append(warnings, part.warnings);
  }
  add_warnings(results, warnings);
  results.model = by_hardware(results).size() == 1 ? model_error(results) : Figures();
}

// Nothing if the two sides have no size in common. `finding` replaces what the samples would give.
std::optional<Verdict> judge(const Results& results, const Rows& rows, const Scenario& scenario,
                             const std::optional<Finding>& finding) {
  const std::vector<Duel> duels = rows.duels(scenario.rivals, scenario.allows);
  if (duels.empty()) return std::nullopt;
  const Contest contest(results, rows, scenario, duels);
  const LastWins needed = results.imported ? LastWins::one_if_clear : LastWins::two;
  const Crossover crossover = find_crossover(duels, needed);
  Verdict verdict{rows.subject(), in_whole_items(finding.value_or(crossover))};
  verdict.scenario = scenario.name;
  if (results.imported) verdict.series = scenario.name;
  for (std::size_t step = 0; step < duels.size(); ++step)
    verdict.source = std::max(verdict.source, contest.gpu(step).source);
  const std::vector<Duel> serial = rows.duels(
      [&](const Measurement& row) { return is_serial(row) && scenario.rivals(row); }, scenario.allows);
  if (!serial.empty()) verdict.against_serial = in_whole_items(find_crossover(serial, needed));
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
  add_warnings(results, condition_warnings(results));
  add_warnings(results, ceiling_warnings(results));

  results.verdicts.clear();
  for (const Rows& rows : rows_by_subject(results)) {
    for (const Scenario& scenario : rows.scenarios()) {
      if (const auto verdict = judge(results, rows, scenario, predicted_finding(results, scenario)))
        results.verdicts.push_back(*verdict);
    }
  }
  add_break_even(results);
  results.model = model_error(results);
}

}  // namespace breakeven
