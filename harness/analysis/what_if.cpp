#include "harness/analysis/what_if.hpp"

#include "common/probing.hpp"
#include "harness/analysis/curves.hpp"
#include "harness/analysis/limits.hpp"

namespace breakeven {
namespace {

void retime(Curve& curve, const std::function<double(double x, double seconds)>& time_s) {
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    curve.median_s[i] = time_s(curve.x[i], curve.median_s[i]);
    curve.best_s[i] = time_s(curve.x[i], curve.best_s[i]);
  }
}

// The first point is nearly all fixed cost, which a faster memory does not shorten.
void scale_memory(Probe& probe, const std::string& side, double rate) {
  const double factor =
      figure(limits_of(probe), side + (side == "cpu" ? "_read" : "_copy") + "_bytes_per_s") / rate;
  for (const Mix& mix : mixes) {
    for (const char* threads : {"", "_1_thread"}) {
      const auto curve = probe.curves.find(side + "_" + mix.name + threads + "_by_bytes");
      if (curve == probe.curves.end()) continue;
      const double fixed_s = curve->second.best_s.front();
      retime(curve->second, [&](double /*x*/, double seconds) {
        return fixed_s + std::max(0.0, seconds - fixed_s) * factor;
      });
    }
  }
}

void scale_peaks(Probe& probe, const std::string& side, const std::string& dtype, double flops) {
  const double factor = flops / figure(probe.figures, side + "_flops_" + dtype);
  for (auto& [name, value] : probe.figures) {
    if (name.starts_with(side + "_flops_")) value *= factor;
  }
}

// Threads share the peak evenly, but no thread passes what one does alone. Memory follows the probe's curve
// by threads, and gains nothing past its end.
void set_threads(Results& results, Index threads) {
  Probe& probe = results.probe;
  const auto asked = static_cast<double>(threads);
  const auto measured = static_cast<double>(std::max<Index>(1, results.machine.cpu.threads));
  for (const std::string peak : {"cpu_flops_f32", "cpu_flops_f64"}) {
    const double alone = probe.figures[peak + "_1_thread"];
    const double all = probe.figures[peak];
    probe.figures[peak] = asked >= measured ? all * asked / measured : std::min(all, asked * alone);
  }
  const Curve* by_threads = curve_named(probe, "cpu_read_by_threads");
  const double slower = by_threads != nullptr
                            ? time_at(*by_threads, std::min(asked, measured)) / by_threads->median_s.back()
                            : 1;
  for (const Mix& mix : mixes) {
    const Curve& alone = probe.curves.at(std::string("cpu_") + mix.name + "_1_thread_by_bytes");
    retime(probe.curves.at(std::string("cpu_") + mix.name + "_by_bytes"), [&](double x, double seconds) {
      return threads == 1 ? time_at(alone, x) : std::min(time_at(alone, x), seconds * slower);
    });
  }
  results.machine.cpu.threads = threads;
}

// Copies from ordinary memory are held up by the host, so a faster bus does not help them.
void set_bus(Probe& probe, double rate) {
  for (const std::string name :
       {"pinned_upload", "pinned_download", "pinned_both", "pageable_upload", "pageable_download"}) {
    Curve& curve = probe.curves.at(name + "_by_bytes");
    const double latency_s = curve.median_s.front();
    retime(curve, [&](double x, double seconds) {
      return std::max(latency_s + x / rate, name.starts_with("pageable") ? seconds : 0);
    });
  }
}

}  // namespace

void apply(const WhatIf& what_if, const std::string& dtype, Results& results) {
  Probe& gpu = results.recording ? results.recording->probe : results.probe;
  if (what_if.threads > 0) set_threads(results, what_if.threads);
  if (what_if.cpu_flops > 0) scale_peaks(results.probe, "cpu", dtype, what_if.cpu_flops);
  if (what_if.cpu_memory_bytes_per_s > 0) scale_memory(results.probe, "cpu", what_if.cpu_memory_bytes_per_s);
  if (what_if.gpu_flops > 0) scale_peaks(gpu, "gpu", dtype, what_if.gpu_flops);
  if (what_if.gpu_memory_bytes_per_s > 0) scale_memory(gpu, "gpu", what_if.gpu_memory_bytes_per_s);
  if (what_if.bus_bytes_per_s > 0) {
    set_bus(gpu, what_if.bus_bytes_per_s);
    std::optional<DeviceInfo>& device =
        (results.recording ? results.recording->machine : results.machine).gpu;
    if (device) device->link_generation = device->link_width = 0;
  }
  if (what_if.launch_s > 0) {
    gpu.figures["launch_in_chain_s"] *= what_if.launch_s / gpu.figures["launch_sync_s"];
    gpu.figures["launch_sync_s"] = what_if.launch_s;
  }
  if (results.recording) results.recording->limits = limits_of(gpu);
}

}  // namespace breakeven
