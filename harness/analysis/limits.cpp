#include "harness/analysis/limits.hpp"

#include <fmt/format.h>

#include <set>
#include <span>

#include "common/probing.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/analysis/curves.hpp"

namespace breakeven {
namespace {

double rate_at(const Curve& curve, std::size_t point, const Mix& mix) {
  return curve.x[point] / working_set_per_item * mix.bytes_per_item / curve.best_s[point];
}

double best_rate(const Curve& curve) {
  double best = 0;
  for (std::size_t i = 0; i < curve.x.size(); ++i) best = std::max(best, curve.x[i] / curve.best_s[i]);
  return best;
}

// The best rate at any working set from the probe's next smaller one upwards, since a larger one is never
// easier. Within the caches the rate falls in steps, and small things decide on which side of a step a
// working set lands, so there it counts as half its size. Work that writes may have any mix, and gets the
// best of all.
double memory_ceiling(const Probe& probe, const char* curve_pattern, const Measurement& row, double share,
                      Index cache_bytes) {
  const bool only_reads = row.written_bytes * 100 < row.bytes;
  const double bytes =
      share * static_cast<double>(row.working_set_bytes) / (row.working_set_bytes <= cache_bytes ? 2 : 1);
  double ceiling = 0;
  for (const Mix& mix : std::span(mixes).first(only_reads ? 1 : std::size(mixes))) {
    const Curve* curve = curve_named(probe, fmt::format(fmt::runtime(curve_pattern), mix.name));
    if (curve == nullptr) return 0;
    for (std::size_t i = 0; i < curve->x.size(); ++i) {
      if (i + 1 == curve->x.size() || curve->x[i + 1] > bytes)
        ceiling = std::max(ceiling, rate_at(*curve, i, mix));
    }
  }
  return ceiling;
}

// The longest of the times that the limits allow.
struct Floor {
  double seconds = 0;
  std::string limit;

  void raise(const char* name, double amount, double rate) {
    if (rate <= 0 || amount / rate <= seconds) return;
    seconds = amount / rate;
    limit = name;
  }
};

void add_cpu(Floor& floor, const Results& results, const Measurement& row, double share) {
  const double bytes = share * static_cast<double>(row.bytes);
  const double flops = share * row.flops;
  const Index cache_bytes = results.machine.cpu.cache_bytes;
  const std::string peak = "cpu_flops_" + row.dtype;
  if (row.tuning.threads > 1) {
    floor.raise("memory", bytes, memory_ceiling(results.probe, "cpu_{}_by_bytes", row, share, cache_bytes));
    floor.raise("arithmetic", flops, figure(results.limits, peak));
  }
  // Each thread has a part of the working set, and is no faster than it would be alone.
  const auto threads = static_cast<double>(std::max<Index>(1, row.tuning.threads));
  floor.raise(
      "memory", bytes,
      threads * memory_ceiling(results.probe, "cpu_{}_1_thread_by_bytes", row, share / threads, cache_bytes));
  floor.raise("arithmetic", flops, threads * figure(results.limits, peak + "_1_thread"));
}

void add_gpu(Floor& floor, const Results& results, const Measurement& row, double share) {
  floor.raise("device memory", share * static_cast<double>(row.bytes),
              memory_ceiling(results.probe, "gpu_{}_by_bytes", row, share,
                             results.machine.gpu ? results.machine.gpu->cache_bytes : 0));
  floor.raise("arithmetic", share * row.flops, figure(results.limits, "gpu_flops_" + row.dtype));
  floor.raise("bus", static_cast<double>(row.upload_bytes), figure(results.limits, "upload_bytes_per_s"));
  floor.raise("bus", static_cast<double>(row.download_bytes), figure(results.limits, "download_bytes_per_s"));
}

}  // namespace

Figures limits_of(const Probe& probe) {
  Figures limits;
  for (const Mix& mix : mixes) {
    for (const auto& [side, threads] : {std::pair{"cpu", ""}, {"cpu", "_1_thread"}, {"gpu", ""}}) {
      const Curve* curve = curve_named(probe, fmt::format("{}_{}{}_by_bytes", side, mix.name, threads));
      if (curve != nullptr)
        limits[fmt::format("{}_{}{}_bytes_per_s", side, mix.name, threads)] =
            rate_at(*curve, curve->x.size() - 1, mix);
    }
  }
  for (const auto& [limit, name] :
       {std::pair{"upload", "pinned_upload"}, {"download", "pinned_download"}, {"duplex", "pinned_both"}}) {
    const double directions = std::string_view(limit) == "duplex" ? 2 : 1;
    if (const Curve* curve = curve_named(probe, name + std::string("_by_bytes")))
      limits[limit + std::string("_bytes_per_s")] = directions * best_rate(*curve);
  }
  for (const auto& [name, value] : probe.figures) {
    const bool is_fixed_cost =
        name == "launch_sync_s" || name == "context_s" || name == "first_launch_s" || name == "fork_join_s";
    if (is_fixed_cost || name.find("_flops_") != std::string::npos) limits[name] = value;
  }
  return limits;
}

void add_limit_shares(Results& results) {
  for (Measurement& row : results.measurements) {
    if (row.source != Origin::measured || !row.is_timed() || is_one_shot(row.series) || row.passes_peak)
      continue;
    const double gpu_share = is_gpu_series(row.series) ? 1 : row.tuning.gpu_share;
    Floor floor;
    if (gpu_share < 1) add_cpu(floor, results, row, 1 - gpu_share);
    if (gpu_share > 0) add_gpu(floor, results, row, gpu_share);
    if (floor.seconds == 0) continue;
    row.limit = floor.limit;
    row.limit_share = floor.seconds / row.median_s.value_or(1);
  }
}

bool beats_its_limit(const Measurement& row) {
  return row.source == Origin::measured && row.limit_share.value_or(0) > 1.05;
}

void keep_higher_ceilings(Probe& probe, const Probe& again) {
  for (const auto& [name, curve] : again.curves) keep_faster(probe.curves[name], curve);
  for (const auto& [name, value] : again.figures) {
    if (name.find("_flops_") != std::string::npos) probe.figures[name] = std::max(probe.figures[name], value);
  }
}

std::vector<std::string> ceiling_warnings(const Results& results) {
  std::vector<std::string> warnings;
  std::set<std::string> named;
  for (const Measurement& row : results.measurements) {
    if (!beats_its_limit(row) || !named.insert(row.workload + row.series).second) continue;
    warnings.push_back(fmt::format(
        "{} in {} at size {} reached {} of the probe's {} limit. The machine was slower during the probe, or "
        "the workload declares more work than it does; the times themselves stand.",
        row.label(), row.name(), count_text(row.size), percent_text(row.limit_share.value_or(0)), row.limit));
  }
  return warnings;
}

}  // namespace breakeven
