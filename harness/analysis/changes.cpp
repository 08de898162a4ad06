#include "harness/analysis/changes.hpp"

#include "common/series_names.hpp"
#include "common/statistics.hpp"
#include "harness/analysis/estimates.hpp"

namespace breakeven {
namespace {

// Two runs of one build differ by this much even where nothing shows it.
constexpr double least_drift = 0.025;
constexpr double false_discovery_rate = 0.05;
constexpr std::size_t fewest_for_scatter = 5;

std::string contender_key(const Measurement& row) {
  return row.label() + "\n" + row.name() + "\n" + row.variant;
}

// The probe's kernels are the same in both runs, so what changed there is the machine's doing.
double probe_drift(const Results& before, const Results& after, bool of_cpu) {
  std::vector<double> shifts;
  for (const auto& [name, value] : before.limits) {
    const bool is_rate = name.ends_with("_per_s") || name.find("_flops_") != std::string::npos;
    if (is_rate && name.starts_with("cpu") == of_cpu && value > 0 && figure(after.limits, name) > 0)
      shifts.push_back(std::abs(std::log(figure(after.limits, name) / value)));
  }
  return shifts.empty() ? 0 : median(shifts);
}

// By series: how far rows scatter about the typical change of their own workload and variant. A real change
// moves those together, or is one row among many, so neither kind passes for scatter.
std::map<std::string, double> scatter_by_series(const std::vector<Change>& changes) {
  std::map<std::string, std::vector<const Change*>> by_contender;
  for (const Change& change : changes) {
    if (change.kind != Change::Kind::broken) by_contender[contender_key(*change.after)].push_back(&change);
  }
  std::map<std::string, std::vector<double>> residuals;
  for (const auto& entry : by_contender) {
    std::vector<double> shifts;
    for (const Change* change : entry.second) shifts.push_back(std::log(change->ratio));
    const double typical = median(shifts);
    for (const double shift : shifts.size() > 2 ? shifts : std::vector<double>())
      residuals[entry.second[0]->after->series].push_back(std::abs(shift - typical));
  }
  std::map<std::string, double> scatter;
  for (const auto& [series, values] : residuals) {
    // Timings have heavy tails, so the spread is taken where 80% lie, which is 1.28 deviations out.
    if (values.size() >= fewest_for_scatter)
      scatter[series] = quantile(values, values.size() < 10 ? 0.7 : 0.8) / 1.28;
  }
  return scatter;
}

// By Benjamini and Hochberg: the largest p that still counts as a discovery.
double discovery_limit(std::vector<double> p_values) {
  std::sort(p_values.begin(), p_values.end());
  for (std::size_t rank = p_values.size(); rank > 0; --rank) {
    if (p_values[rank - 1] <=
        false_discovery_rate * static_cast<double>(rank) / static_cast<double>(p_values.size()))
      return p_values[rank - 1];
  }
  return -1;
}

Changes paired_rows(const Results& before, const Results& after) {
  const auto key = [](const Measurement& row) { return std::pair(contender_key(row), row.size); };
  std::map<std::pair<std::string, Index>, const Measurement*> earlier;
  for (const Measurement& row : before.measurements) {
    if (row.source == Origin::measured && row.is_timed()) earlier[key(row)] = &row;
  }
  Changes changes;
  for (const Measurement& row : after.measurements) {
    if (row.source != Origin::measured || row.status == Status::skipped) continue;
    const auto old = earlier.extract(key(row));
    if (!old) {
      changes.only_after += row.is_timed() ? 1 : 0;
    } else if (row.is_timed()) {
      changes.rows.push_back(
          {old.mapped(), &row, Change::Kind::same, median(row.samples_s) / median(old.mapped()->samples_s)});
    } else {
      changes.rows.push_back({old.mapped(), &row, Change::Kind::broken});
    }
  }
  changes.only_before = std::ssize(earlier);
  return changes;
}

}  // namespace

Changes changes_between(const Results& before, const Results& after) {
  Changes changes = paired_rows(before, after);
  const std::map<std::string, double> scatter = scatter_by_series(changes.rows);
  const double machine_drift[] = {probe_drift(before, after, false), probe_drift(before, after, true)};
  std::vector<Change*> timed;
  std::vector<double> p_values;
  std::vector<double> drifts;
  for (Change& change : changes.rows) {
    if (change.kind == Change::Kind::broken) continue;
    const std::string& series = change.after->series;
    const double drift = drifts.emplace_back(
        std::hypot(least_drift, figure(scatter, series), machine_drift[is_gpu_series(series) ? 0 : 1]));
    const Estimate shift =
        ratio_of(estimate_median(change.after->samples_s), estimate_median(change.before->samples_s));
    const double below = std::hypot(shift.below, 1.96 * drift);
    const double above = std::hypot(shift.above, 1.96 * drift);
    change.low = std::exp(shift.log_s - below);
    change.high = std::exp(shift.log_s + above);
    p_values.push_back(
        std::erfc(1.96 * std::abs(shift.log_s) / (shift.log_s > 0 ? below : above) / std::sqrt(2)));
    timed.push_back(&change);
  }
  const double limit = discovery_limit(p_values);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    if (p_values[i] <= limit)
      timed[i]->kind = timed[i]->ratio > 1 ? Change::Kind::slower : Change::Kind::faster;
  }
  changes.drift = drifts.empty() ? 0 : median(drifts);
  return changes;
}

}  // namespace breakeven
