#include "analysis/model.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/curves.hpp"
#include "analysis/staging.hpp"
#include "base/quantities.hpp"

namespace breakeven {
namespace {

// The bus idles now and then while the threads copy.
constexpr double staged_bus_share = 0.9;

bool has_all(const MemoryCurves& curves) {
  return !curves.read.empty() && !curves.copy.empty() && !curves.update.empty();
}

bool has_both(const Peaks& peaks) {
  return peaks.f32 > 0 && peaks.f64 > 0;
}

// The curves go by working set, so they hold the steps of the cache levels. Each written byte pairs
// with a read one at the pace of a copy, or of an update where it is written in place, and the rest
// are read.
double memory_s(const MemoryCurves& curves, const Work& work) {
  const double traffic = work.read_bytes + work.written_bytes;
  const double bytes = std::max(work.working_set_bytes, 1.0);
  const auto per_byte_s = [&](const Mix& mix) {
    return time_at(curves.*mix.curve, bytes) / (bytes * mix.bytes_per_item / working_set_per_item);
  };
  const Mix& writing = traffic > bytes ? update_mix : copy_mix;
  const double with_writes = std::min(traffic, work.written_bytes * writing.bytes_per_item / 4);
  return with_writes * per_byte_s(writing) + (traffic - with_writes) * per_byte_s(read_mix);
}

double copy_s(const Curve& curve, double bytes, Efficiency efficiency) {
  return bytes > 0 ? time_at(curve, bytes) / efficiency.memory : 0;
}

// With both directions at work at once.
double bus_s(const CardProfile& card, const Work& work, Efficiency efficiency) {
  const double moved = work.upload_bytes + work.download_bytes;
  return std::max({work.upload_bytes / peak_rate(card.pinned_upload),
                   work.download_bytes / peak_rate(card.pinned_download),
                   moved / (2 * peak_rate(card.pinned_both))}) /
         efficiency.memory;
}

double overlapped_fixed_s(const CardProfile& card) {
  return card.launch_sync_s + 2 * card.bus_latency_s;
}

}  // namespace

double least_kernel_s(const CardProfile& card) {
  return card.memory.copy.median_s.front();
}

double device_memory_s(const CardProfile& card, const Work& work) {
  // The probe's smaller points are nearly all fixed cost, and no cache is faster than this.
  constexpr double least_bytes = 4 * mebi;
  constexpr double most_cache_gain = 4;
  const double factor = std::max(1.0, least_bytes / std::max(work.working_set_bytes, 1.0));
  const Work large = work.times(factor);
  const double fastest_s =
      (large.read_bytes + large.written_bytes) / (most_cache_gain * last_rate(card.memory.copy));
  return std::max(memory_s(card.memory, large) - least_kernel_s(card), fastest_s) / factor;
}

bool is_whole(const CardProfile& card) {
  const Curve* copies[] = {&card.pageable_upload, &card.pageable_download, &card.pinned_upload,
                           &card.pinned_download, &card.pinned_both};
  return std::ranges::none_of(copies, &Curve::empty) && has_all(card.memory) &&
         has_both(card.flops) && card.launch_sync_s > 0 && card.launch_in_chain_s > 0;
}

bool knows_copying(const HostProfile& host) {
  return !host.memory.copy.empty() && !host.memory_1_thread.copy.empty();
}

Work work_of(const Measurement& row) {
  return {row.dtype,
          row.flops,
          static_cast<double>(row.bytes - row.written_bytes),
          static_cast<double>(row.written_bytes),
          static_cast<double>(row.working_set_bytes),
          static_cast<double>(row.upload_bytes),
          static_cast<double>(row.download_bytes)};
}

double steps_of(const Measurement& row) {
  return static_cast<double>(std::max<Index>(1, row.steps));
}

Work step_of(const Measurement& row) {
  Work step = work_of(row);
  step.flops /= steps_of(row);
  return step;
}

Model::Model(const Computer& computer)
    : cpu_(computer.profile.host),
      card_(computer.gpu_profile().card),
      threads_(static_cast<double>(std::max<Index>(1, computer.machine.cpu.threads))) {}

bool Model::knows_cpu() const {
  return has_all(cpu_.memory) && has_all(cpu_.memory_1_thread) && has_both(cpu_.flops) &&
         has_both(cpu_.flops_1_thread);
}

bool Model::knows_gpu() const {
  return is_whole(card_) && knows_copying(cpu_);
}

double Model::cpu_s(const Work& work, Efficiency efficiency) const {
  const auto roofline_s = [&](const MemoryCurves& memory, const Peaks& peaks, double fixed_s) {
    return std::max(memory_s(memory, work) / efficiency.memory,
                    fixed_s + work.flops / (efficiency.arithmetic * peaks.assumed_for(work.dtype)));
  };
  return std::min(roofline_s(cpu_.memory_1_thread, cpu_.flops_1_thread, 0),
                  roofline_s(cpu_.memory, cpu_.flops, cpu_.fork_join_s));
}

double Model::kernel_s(const Work& work, Efficiency efficiency) const {
  return std::max(memory_s(card_.memory, work) / efficiency.memory,
                  least_kernel_s(card_) +
                      work.flops / (efficiency.arithmetic * card_.flops.assumed_for(work.dtype)));
}

double Model::kernels_s(const Measurement& row, Efficiency efficiency) const {
  return repeated_s(kernel_s(step_of(row), efficiency), steps_of(row), steps_of(row));
}

// The host enqueues the next launch while a kernel runs, so the slower of the two sets the pace.
double Model::repeated_s(double one_pass_s, double launches, double passes) const {
  const double least_s = std::min(least_kernel_s(card_), one_pass_s);
  const double each_s = least_s + (one_pass_s - least_s) * passes / launches;
  return each_s + (launches - 1) * std::max<double>(each_s, card_.launch_in_chain_s);
}

GpuTimes Model::gpu(const Work& work, double kernel_s, Efficiency efficiency,
                    const Tuning& fixed) const {
  GpuTimes times{kernel_s};
  const double working_s = std::max(0.0, kernel_s - least_kernel_s(card_));
  times.resident_s = card_.launch_sync_s + working_s;

  // The copies' own waits stand in for that of the launch.
  const auto in_turn_s = [&](const Curve& upload, const Curve& download) {
    return std::max(times.resident_s, copy_s(upload, work.upload_bytes, efficiency) +
                                          card_.launch_in_chain_s + kernel_s +
                                          copy_s(download, work.download_bytes, efficiency));
  };
  times.pageable_s = in_turn_s(card_.pageable_upload, card_.pageable_download);
  times.pinned_s = in_turn_s(card_.pinned_upload, card_.pinned_download);
  times.overlapped_s =
      overlapped_fixed_s(card_) + std::max(bus_s(card_, work, efficiency), working_s);
  times.staged_s = staged_s(work, efficiency, times, fixed);
  return times;
}

// The first chunk goes through all three steps. After it, one follows at the pace of the slowest
// step, or at which the host enqueues them.
double Model::streams_s(const Work& work, double kernel_s, double chunks, double streams,
                        Efficiency efficiency) const {
  const Work chunk = work.times(1 / chunks);
  const double least_s = std::min(least_kernel_s(card_), kernel_s);
  const double working_s = (kernel_s - least_s) / chunks;
  const double first_s = gpu(chunk, least_s + working_s, efficiency).pinned_s;
  // Two copies and a launch.
  const double enqueue_s = 3 * card_.launch_in_chain_s;
  const double pace_s = std::max({bus_s(card_, chunk, efficiency), working_s, enqueue_s,
                                  (first_s - card_.launch_sync_s) / streams});
  return first_s + (chunks - 1) * pace_s;
}

double Model::registering_s(const Work& work, Efficiency efficiency) const {
  double sum_s = 0;
  for (const Curve* curve : {&card_.host_register, &card_.host_unregister}) {
    if (curve->empty()) return HUGE_VAL;
    // The inputs and the outputs are pinned apart.
    sum_s += 2 * copy_s(*curve, work.working_set_bytes / 2, efficiency);
  }
  return sum_s;
}

double Model::start_up_s(const Work& work) const {
  const double allocating_s =
      card_.device_malloc.empty() ? 0 : time_at(card_.device_malloc, work.working_set_bytes);
  return card_.context_s.is_known() ? card_.context_s + card_.first_launch_s + allocating_s
                                    : HUGE_VAL;
}

Index Model::staging_threads(const Work& work) const {
  const double moved = work.upload_bytes + work.download_bytes;
  return static_cast<Index>(
      moved < staging::apart_from_bytes ? staging::threads_together(moved, threads_) : threads_);
}

double Model::staged_s(const Work& work, Efficiency efficiency, const GpuTimes& times,
                       const Tuning& fixed) const {
  const double moved = work.upload_bytes + work.download_bytes;
  const bool together = moved < staging::apart_from_bytes;
  const double threads = std::min(
      threads_, static_cast<double>(fixed.threads > 0 ? fixed.threads : staging_threads(work)));
  const double usual_slot_bytes =
      together ? staging::shared_slot_bytes(moved) : staging::own_slot_bytes;
  const double slot_bytes =
      fixed.slot_bytes > 0 ? static_cast<double>(fixed.slot_bytes) : usual_slot_bytes;
  const double one_thread_rate = efficiency.memory * last_rate(cpu_.memory_1_thread.copy) / 2;
  const double team_rate =
      std::min(threads * one_thread_rate, efficiency.memory * last_rate(cpu_.memory.copy) / 2);

  // The curves go by working set, which is twice what is copied.
  const auto slot_s = [&](double bytes) {
    const double part = std::min(1.0, slot_bytes / moved);
    const MemoryCurves& host = threads > 1 ? cpu_.memory : cpu_.memory_1_thread;
    return copy_s(host.copy, 2 * part * bytes, efficiency);
  };
  // The bus has nothing to carry while the first slot is filled and the last one emptied.
  const double filling_s = together ? slot_s(work.upload_bytes) + slot_s(work.download_bytes)
                                    : std::min(slot_bytes, moved) / one_thread_rate;

  if (work.rereads) {
    const auto one_way_s = [&](double on_bus_s, double bytes) {
      return std::max(on_bus_s / staged_bus_share,
                      bytes / team_rate - (together ? slot_s(bytes) : 0));
    };
    // The kernel writes its outputs straight to the slots, so they cost no copy of their own.
    const double down_s =
        work.download_bytes / peak_rate(card_.pinned_download) / efficiency.memory;
    return filling_s +
           one_way_s(copy_s(card_.pinned_upload, work.upload_bytes, efficiency),
                     work.upload_bytes) +
           card_.launch_in_chain_s + times.kernel_s + one_way_s(down_s, work.download_bytes);
  }
  const double flowing_s = std::max(
      {bus_s(card_, work, efficiency) / staged_bus_share, times.kernel_s - least_kernel_s(card_),
       moved / team_rate - filling_s, (moved / slot_bytes - 1) * card_.launch_in_chain_s});
  return filling_s + (overlapped_fixed_s(card_) + flowing_s);
}

}  // namespace breakeven
