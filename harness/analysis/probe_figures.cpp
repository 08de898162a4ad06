#include "harness/analysis/probe_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/analysis/curves.hpp"

namespace breakeven {
namespace {

void add_bus(Probe& probe) {
  for (const std::string name :
       {"pageable_upload", "pageable_download", "pinned_upload", "pinned_download"}) {
    const Curve* curve = curve_named(probe, name + "_by_bytes");
    if (curve == nullptr) continue;
    const LinearCost cost = fit_linear_cost(*curve);
    probe.figures[name + "_latency_s"] = cost.latency_s;
    probe.figures[name + "_fitted_bytes_per_s"] = cost.rate;
    probe.figures[name + "_peak_bytes_per_s"] = peak_rate(*curve);
    for (const int percent : {50, 90, 95}) {
      probe.figures[fmt::format("{}_{}_percent_bytes", name, percent)] =
          std::ceil(least_x_reaching(*curve, peak_rate(*curve) * percent / 100));
    }
  }
}

// Pinning has paid once the uploads have saved what it costs to pin and to release.
void add_pinning(Probe& probe) {
  const Curve* pageable = curve_named(probe, "pageable_upload_by_bytes");
  const Curve* pinned = curve_named(probe, "pinned_upload_by_bytes");
  if (pageable == nullptr || pinned == nullptr) return;
  const double asked_bytes = figure(probe.figures, "asked_bytes");
  const double bytes = asked_bytes > 0 ? asked_bytes : std::min(0x1p26, pinned->x.back());
  probe.figures["example_bytes"] = bytes;
  for (const char* name :
       {"malloc", "free", "pool_malloc", "host_alloc", "host_free", "register", "unregister",
        "pageable_upload", "pageable_download", "pinned_upload", "pinned_download"}) {
    if (const Curve* curve = curve_named(probe, fmt::format("{}_by_bytes", name)))
      probe.figures[fmt::format("example_{}_s", name)] = time_at(*curve, bytes);
  }
  const double saved_s = time_at(*pageable, bytes) - time_at(*pinned, bytes);
  for (const auto& [take, give] : {std::pair{"host_alloc", "host_free"}, {"register", "unregister"}}) {
    const double cost_s = figure(probe.figures, fmt::format("example_{}_s", take)) +
                          figure(probe.figures, fmt::format("example_{}_s", give));
    if (saved_s > 0 && cost_s > 0)
      probe.figures[fmt::format("{}_pays_after_transfers", take)] = std::ceil(cost_s / saved_s);
  }
}

void add_zero_copy(Probe& probe) {
  const Curve* curve = curve_named(probe, "zero_copy_byte_by_threads");
  if (curve == nullptr) return;
  const double least_s = *std::min_element(curve->median_s.begin(), curve->median_s.end());
  const auto enough = std::find_if(curve->median_s.begin(), curve->median_s.end(),
                                   [&](double seconds) { return 0.9 * seconds <= least_s; });
  probe.figures["zero_copy_peak_bytes_per_s"] = 1 / least_s;
  probe.figures["zero_copy_90_percent_threads"] = curve->x[enough - curve->median_s.begin()];
}

// What one direction of a PCIe link carries after its line code, before packet headers. Zero if it is not
// known.
double link_bytes_per_s(Index generation, Index width) {
  // Transfers per second and lane, times the line code's share, over 8 bits.
  constexpr double lane_bytes_per_s[] = {2.5e9 / 10,      5e9 / 10,        8e9 * 16 / 130,
                                         16e9 * 16 / 130, 32e9 * 16 / 130, 64e9 / 8 * 242 / 256};
  return generation < 1 || generation > std::ssize(lane_bytes_per_s)
             ? 0
             : lane_bytes_per_s[generation - 1] * static_cast<double>(width);
}

}  // namespace

void add_derived_figures(Probe& probe, const Machine& machine) {
  add_bus(probe);
  add_pinning(probe);
  add_zero_copy(probe);
  if (const Curve* periods = curve_named(probe, "period_by_kernel_s")) {
    if (const double kernel_s = least_x_reaching(*periods, 0.9); kernel_s > 0)
      probe.figures["kernel_for_90_percent_busy_s"] = kernel_s;
  }
  if (machine.gpu && !machine.gpu->integrated) {
    const double link = link_bytes_per_s(machine.gpu->link_generation, machine.gpu->link_width);
    if (link > 0) probe.figures["link_bytes_per_s"] = link;
  }
}

}  // namespace breakeven
