// Times from the probe's figures and a problem's counts alone. docs/model.md derives them.
#pragma once

#include "analysis/computer.hpp"

namespace breakeven {

struct Work {
  std::string dtype = "f32";
  double flops = 0;
  double read_bytes = 0;
  double written_bytes = 0;
  double working_set_bytes = 0;
  double upload_bytes = 0;
  double download_bytes = 0;
  /// The kernel goes over its data several times, so it cannot work on it as it crosses the bus.
  bool rereads = false;

  /// The same work with all its counts multiplied.
  [[nodiscard]] Work times(double factor) const {
    return {dtype,
            factor * flops,
            factor * read_bytes,
            factor * written_bytes,
            factor * working_set_bytes,
            factor * upload_bytes,
            factor * download_bytes,
            rereads};
  }
};

/// The counts of a row that moves data.
Work work_of(const Measurement& row);
/// At least one.
double steps_of(const Measurement& row);
/// The counts of one of those steps, which is taken to be a pass over all data.
Work step_of(const Measurement& row);

/// What any kernel takes, however little it does.
double least_kernel_s(const CardProfile& card);
/// What the card's memory or its cache takes for the work, apart from that.
double device_memory_s(const CardProfile& card, const Work& work);
/// Whether the profile has all that the model needs of a card.
bool is_whole(const CardProfile& card);
/// Whether it has the rates at which the host copies.
bool knows_copying(const HostProfile& host);

/// How well a side's code does, as shares of what the probe's kernels reach.
struct Efficiency {
  double arithmetic = 0.65;
  double memory = 1;
};

inline constexpr Efficiency at_best{0.95, 1.15};
inline constexpr Efficiency at_worst{0.35, 0.75};

struct GpuTimes {
  double kernel_s = 0;
  double resident_s = 0;
  double pageable_s = 0;
  double staged_s = 0;
  /// From pinned memory: upload, kernel, download.
  double pinned_s = 0;
  /// From pinned memory, with copies and kernels overlapped.
  double overlapped_s = 0;

  [[nodiscard]] double end_to_end_s() const { return std::min(pageable_s, staged_s); }
};

/// The times of one computer: its own CPU and memory, beside its GPU or a card that stands in.
class Model {
 public:
  /// It refers to the computer's profiles.
  explicit Model(const Computer& computer);

  /// Whether the probes have all that the side needs.
  [[nodiscard]] bool knows_cpu() const;
  [[nodiscard]] bool knows_gpu() const;

  /// The better of one thread and all.
  [[nodiscard]] double cpu_s(const Work& work, Efficiency efficiency = {}) const;
  /// From the counts alone.
  [[nodiscard]] double kernel_s(const Work& work, Efficiency efficiency = {}) const;
  /// The same for a row, with a launch for each of its steps.
  [[nodiscard]] double kernels_s(const Measurement& row, Efficiency efficiency = {}) const;
  /// The time of so many launches, in which a kernel of `one_pass_s` runs so many times in all.
  [[nodiscard]] double repeated_s(double one_pass_s, double launches, double passes) const;

  /// Around a kernel of this time. Staging keeps to the threads and the slot that `fixed` sets.
  [[nodiscard]] GpuTimes gpu(const Work& work, double kernel_s, Efficiency efficiency = {},
                             const Tuning& fixed = {}) const;
  /// In equal chunks over some streams, from pinned memory.
  [[nodiscard]] double streams_s(const Work& work, double kernel_s, double chunks, double streams,
                                 Efficiency efficiency) const;
  /// What pinning the data in place takes, and releasing it.
  [[nodiscard]] double registering_s(const Work& work, Efficiency efficiency) const;
  /// What a new process takes before its first call.
  [[nodiscard]] double start_up_s(const Work& work) const;
  /// Those with which `gpu/staged` starts out.
  [[nodiscard]] Index staging_threads(const Work& work) const;

 private:
  /// `times` has all but this.
  [[nodiscard]] double staged_s(const Work& work, Efficiency efficiency, const GpuTimes& times,
                                const Tuning& fixed) const;

  const HostProfile& cpu_;
  const CardProfile& card_;
  double threads_;
};

}  // namespace breakeven
