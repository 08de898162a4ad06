#include "harness/cli/recording.hpp"

#include <fmt/format.h>

#include "common/parameters.hpp"
#include "common/results_file.hpp"
#include "common/text.hpp"
#include "harness/analysis/recorded.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {
namespace {

void add_under_named_defaults(Results& recorded, const SweepPlan& plan) {
  if (!Rows(recorded, plan.subject).all().empty()) return;
  Subject plain = plan.subject;
  for (const Parameter& parameter : plan.workload->parameters) {
    const auto named = plain.params.find(parameter.name);
    if (parameter.tuning && named != plain.params.end() &&
        named->second == recorded_value(parameter, parameter.initial))
      plain.params.erase(named);
  }
  std::vector<Measurement> rows;
  for (const Measurement& row : recorded.measurements) {
    if (plain == row) rows.emplace_back(row).params = plan.subject.params;
  }
  std::ranges::move(rows, std::back_inserter(recorded.measurements));
}

}  // namespace

Results load_recording(const std::filesystem::path& path, Cache cache, const std::vector<SweepPlan>& plans) {
  Results recorded = load_results(path);
  if (!has_gpu_times(recorded) || recorded.imported)
    throw UsageError(path.string() + ": it holds no times of a GPU");
  if (recorded.cache != cache) throw UsageError(path.string() + ": it differs from this run in --cache");
  Results blank;
  set_against(blank, recorded);  // It throws now rather than at the end.
  for (const SweepPlan& plan : plans) add_under_named_defaults(recorded, plan);
  return recorded;
}

std::string unrecorded_text(const Results& recorded, const std::vector<SweepPlan>& plans) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> gaps;
  for (const SweepPlan& plan : plans) {
    const Rows rows(recorded, plan.subject);
    if (std::ranges::any_of(plan.sizes, [&](Index size) { return rows.fastest_at(size) != nullptr; }))
      continue;
    gaps.push_back(printable(plan.subject.label()) +
                   (rows.sizes().empty()
                        ? ""
                        : fmt::format(" at these sizes (try --sizes {}..{})",
                                      count_text(rows.sizes().front()), count_text(rows.sizes().back()))));
  }
  if (gaps.empty()) return "";
  const std::string more =
      gaps.size() > most_named ? fmt::format("; and {} more", gaps.size() - most_named) : "";
  gaps.resize(std::min(gaps.size(), most_named));
  return fmt::format("The recording has no GPU times of {}{}.", join(gaps, "; "), more);
}

}  // namespace breakeven
