#include "harness/analysis/analysis.hpp"

#include <fmt/format.h>

#include <cctype>

#include "harness/analysis/advice.hpp"
#include "harness/analysis/limits.hpp"
#include "harness/analysis/probe_figures.hpp"
#include "harness/analysis/reasons.hpp"

namespace breakeven {
namespace {

std::vector<std::vector<double>> samples_of(const std::vector<const Measurement*>& rows) {
  std::vector<std::vector<double>> samples;
  samples.reserve(rows.size());
  for (const Measurement* row : rows) samples.push_back(row->samples_s);
  return samples;
}

std::optional<Verdict> judge(const Results& results, const Subject& subject, const Rows& rows,
                             const Scenario& scenario) {
  Verdict verdict{subject};
  std::vector<Duel> duels;
  std::vector<Index> sizes;
  for (const Index size : rows.sizes()) {
    const auto cpu = rows.timed_at(size, on_cpu);
    const auto gpu = rows.timed_at(size, scenario.allows);
    if (cpu.empty() || gpu.empty()) continue;
    duels.push_back({static_cast<double>(size), samples_of(cpu), samples_of(gpu)});
    sizes.push_back(size);
    verdict.source = std::max(verdict.source, gpu.front()->source);
  }
  if (duels.empty()) return std::nullopt;

  const Crossover crossover = find_crossover(duels);
  verdict.scenario = scenario.name;
  verdict.outcome = crossover.outcome;
  verdict.size = crossover.size;
  verdict.low = crossover.low;
  verdict.high = crossover.high;
  verdict.reason =
      fmt::format("{}{}, {}.", scenario.phrase,
                  verdict.source == Origin::recorded ? ", against a GPU recorded on another machine" : "",
                  explain(results, rows, scenario, sizes, crossover));
  verdict.reason[0] = static_cast<char>(std::toupper(verdict.reason[0]));
  return verdict;
}

}  // namespace

void analyse(Results& results) {
  add_derived_figures(results.probe, results.machine);
  results.limits = limits_of(results.probe);
  results.probe.advice = advice_from(results);
  add_limit_shares(results);
  for (const std::string& warning : ceiling_warnings(results)) add_warning(results, warning);

  results.verdicts.clear();
  for (const Subject& subject : subjects_of(results)) {
    const Rows rows(results, subject);
    for (const Scenario* scenario : all_scenarios) {
      if (const auto verdict = judge(results, subject, rows, *scenario)) results.verdicts.push_back(*verdict);
    }
  }
}

const Verdict* find_verdict(const Results& results, const Subject& subject, std::string_view scenario) {
  for (const Verdict& verdict : results.verdicts) {
    if (verdict.scenario == scenario && static_cast<const Subject&>(verdict) == subject) return &verdict;
  }
  return nullptr;
}

}  // namespace breakeven
