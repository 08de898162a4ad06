#include "harness/analysis/model.hpp"

#include <algorithm>

#include "common/probing.hpp"
#include "common/staging.hpp"
#include "harness/analysis/curves.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {
namespace {

// The bus idles now and then while the threads copy.
constexpr double staged_bus_share = 0.9;

bool has_all(const Probe& probe, std::initializer_list<const char*> curves,
             std::initializer_list<const char*> figures) {
  return std::all_of(curves.begin(), curves.end(),
                     [&](const char* name) { return curve_named(probe, name) != nullptr; }) &&
         std::all_of(figures.begin(), figures.end(),
                     [&](const char* name) { return figure(probe.figures, name) > 0; });
}

// The curves go by working set, so they hold the steps of the cache levels. Each written byte pairs with a
// read one at the pace of a copy, or of an update where it is written in place, and the rest are read.
double memory_s(const Probe& probe, const std::string& side, const std::string& threads, const Work& work) {
  const double traffic = work.read_bytes + work.written_bytes;
  const double bytes = std::max(work.working_set_bytes, 1.0);
  const auto per_byte_s = [&](const Mix& mix) {
    return time_at(probe.curves.at(side + "_" + mix.name + threads + "_by_bytes"), bytes) /
           (bytes * mix.bytes_per_item / working_set_per_item);
  };
  const Mix& writing = traffic > bytes ? mixes[2] : mixes[1];
  const double with_writes = std::min(traffic, work.written_bytes * writing.bytes_per_item / 4);
  return with_writes * per_byte_s(writing) + (traffic - with_writes) * per_byte_s(mixes[0]);
}

// Integer work is held to the f32 peak.
double peak_of(const Probe& probe, const std::string& side, const Work& work, const char* threads = "") {
  return figure(probe.figures, side + (work.dtype == "f64" ? "_flops_f64" : "_flops_f32") + threads);
}

double last_rate(const Curve& curve) {
  return curve.x.back() / curve.median_s.back();
}

}  // namespace

Work work_of(const Measurement& row) {
  return {row.dtype,
          row.flops,
          static_cast<double>(row.bytes - row.written_bytes),
          static_cast<double>(row.written_bytes),
          static_cast<double>(row.working_set_bytes),
          static_cast<double>(row.upload_bytes),
          static_cast<double>(row.download_bytes)};
}

Model::Model(const Results& results)
    : cpu_(results.probe),
      gpu_(results.recording ? results.recording->probe : results.probe),
      gpu_host_threads_(static_cast<double>(std::max<Index>(1, gpu_machine(results).cpu.threads))) {}

bool Model::knows_cpu() const {
  return has_all(cpu_,
                 {"cpu_read_by_bytes", "cpu_copy_by_bytes", "cpu_update_by_bytes",
                  "cpu_read_1_thread_by_bytes", "cpu_copy_1_thread_by_bytes", "cpu_update_1_thread_by_bytes"},
                 {"cpu_flops_f32", "cpu_flops_f64", "cpu_flops_f32_1_thread", "cpu_flops_f64_1_thread"});
}

bool Model::knows_gpu() const {
  return has_all(gpu_,
                 {"gpu_read_by_bytes", "gpu_copy_by_bytes", "gpu_update_by_bytes", "pageable_upload_by_bytes",
                  "pageable_download_by_bytes", "pinned_upload_by_bytes", "pinned_download_by_bytes",
                  "pinned_both_by_bytes", "cpu_copy_by_bytes", "cpu_copy_1_thread_by_bytes"},
                 {"gpu_flops_f32", "gpu_flops_f64", "launch_sync_s", "launch_in_chain_s"});
}

double Model::cpu_s(const Work& work, Efficiency efficiency) const {
  const auto roofline_s = [&](const char* threads, double fixed_s) {
    return std::max(memory_s(cpu_, "cpu", threads, work) / efficiency.memory,
                    fixed_s + work.flops / (efficiency.arithmetic * peak_of(cpu_, "cpu", work, threads)));
  };
  return std::min(roofline_s("_1_thread", 0), roofline_s("", figure(cpu_.figures, "fork_join_s")));
}

GpuTimes Model::gpu(const Work& work, Efficiency efficiency) const {
  const auto curve = [&](const std::string& name) -> const Curve& {
    return gpu_.curves.at(name + "_by_bytes");
  };
  const auto copy_s = [&](const char* name, double bytes) {
    return bytes > 0 ? time_at(curve(name), bytes) / efficiency.memory : 0;
  };
  const double launch_s = figure(gpu_.figures, "launch_sync_s");
  const double enqueue_s = figure(gpu_.figures, "launch_in_chain_s");
  const double least_kernel_s = curve("gpu_copy").median_s.front();

  GpuTimes times;
  times.kernel_s =
      std::max(memory_s(gpu_, "gpu", "", work) / efficiency.memory,
               least_kernel_s + work.flops / (efficiency.arithmetic * peak_of(gpu_, "gpu", work)));
  const double working_s = times.kernel_s - least_kernel_s;
  times.resident_s = launch_s + working_s;
  // The copies' own waits stand in for that of the launch.
  times.pageable_s =
      std::max(times.resident_s, copy_s("pageable_upload", work.upload_bytes) + enqueue_s + times.kernel_s +
                                     copy_s("pageable_download", work.download_bytes));

  const double moved = work.upload_bytes + work.download_bytes;
  const double bus_s = std::max({work.upload_bytes / peak_rate(curve("pinned_upload")),
                                 work.download_bytes / peak_rate(curve("pinned_download")),
                                 moved / (2 * peak_rate(curve("pinned_both")))}) /
                       efficiency.memory;
  const double fixed_s = launch_s + 2 * figure(gpu_.figures, "bus_latency_s");
  times.overlapped_s = fixed_s + std::max(bus_s, working_s);

  // The bus has nothing to carry while the first slot is filled and the last one emptied.
  const bool together = moved < staging::apart_from_bytes;
  const double threads = together ? staging::threads_together(moved, gpu_host_threads_) : gpu_host_threads_;
  const double one_thread_rate = efficiency.memory * last_rate(curve("cpu_copy_1_thread")) / 2;
  const double team_rate =
      std::min(threads * one_thread_rate, efficiency.memory * last_rate(curve("cpu_copy")) / 2);
  const double staging_s = moved / team_rate;
  // The curves go by working set, which is twice what is copied.
  const auto slot_s = [&](double bytes) {
    const double part = std::min(1.0, staging::shared_slot_bytes(moved) / moved);
    return copy_s(threads > 1 ? "cpu_copy" : "cpu_copy_1_thread", 2 * part * bytes);
  };
  const double filling_s = together ? slot_s(work.upload_bytes) + slot_s(work.download_bytes)
                                    : staging::own_slot_bytes / one_thread_rate;
  const auto one_way_s = [&](const char* name, double bytes) {
    return std::max(copy_s(name, bytes) / staged_bus_share,
                    bytes / team_rate - (together ? slot_s(bytes) : 0));
  };
  const double flowing_s =
      work.rereads ? one_way_s("pinned_upload", work.upload_bytes) + enqueue_s + times.kernel_s +
                         one_way_s("pinned_download", work.download_bytes)
                   : fixed_s + std::max({bus_s / staged_bus_share, working_s, staging_s - filling_s});
  times.staged_s = filling_s + flowing_s;
  return times;
}

}  // namespace breakeven
