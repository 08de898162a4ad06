#include "harness/analysis/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/quantities.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "harness/analysis/rows.hpp"

namespace breakeven {
namespace {

// All that crosses the bus passes through the host's memory too, unless a cache holds it.
std::string slower_host_warning(const Results& results) {
  const double own_rate = std::max(figure(results.limits, "cpu_read_bytes_per_s"),
                                   figure(results.limits, "cpu_copy_bytes_per_s"));
  double recorded_rate = 0;
  for (const Measurement& row : results.measurements) {
    if (row.source == Origin::recorded && row.is_timed() &&
        row.working_set_bytes > std::min(results.machine.cpu.cache_bytes, 64 * mebi))
      recorded_rate =
          std::max(recorded_rate, static_cast<double>(row.upload_bytes + row.download_bytes) / time_of(row));
  }
  if (own_rate == 0 || recorded_rate <= own_rate) return "";
  return fmt::format(
      "The recorded host fed its GPU faster than this machine's memory can ({}). Beside this CPU, the same "
      "GPU would be slower wherever the data must be moved.",
      rate_text(own_rate));
}

}  // namespace

std::vector<std::string> condition_warnings(const Results& results) {
  std::vector<std::string> warnings;
  // A GPU slows down by itself between short kernels, so only its highest clock tells.
  double highest_hz = 0;
  Index samples = 0;
  Index stalls = 0;
  for (const Measurement& row : results.measurements) {
    if (!is_gpu_series(row.series) || row.source != Origin::measured || !row.is_timed()) continue;
    highest_hz = std::max(highest_hz, row.clock_hz);
    samples += std::ssize(row.samples_s);
    stalls +=
        std::ranges::count_if(row.samples_s, [&](double s) { return s > 20 * row.median_s.value_or(s); });
    if (row.throttled_by.empty()) continue;
    warnings.push_back(fmt::format(
        "The GPU's clock was held down by {} during {}, so its times may be slower than its best.",
        row.throttled_by, row.workload));
  }
  const double most_hz = results.machine.gpu ? results.machine.gpu->max_clock_hz : 0;
  if (highest_hz > 0 && highest_hz < 0.7 * most_hz) {
    warnings.push_back(fmt::format(
        "The GPU ran at {} of its clock at most, so its times are slower than its best. Check its "
        "cooling and its power limit with nvidia-smi.",
        percent_text(highest_hz / most_hz)));
  }
  if (stalls >= 3 && 200 * stalls >= samples) {
    warnings.push_back(
        fmt::format("{} of the GPU's {} samples took over 20 times their median. The medians stand, but the "
                    "means do not; look for other programs on the GPU.",
                    grouped_digits(stalls), grouped_digits(samples)));
  }
  if (std::string text = slower_host_warning(results); !text.empty()) warnings.push_back(std::move(text));
  return warnings;
}

std::string sharing_warning(const Machine& machine) {
  if (!machine.gpu || machine.gpu->other_processes == 0) return "";
  return fmt::format(
      "Other programs are using the GPU ({} of them), which slows it and makes its times jump. "
      "nvidia-smi names them.",
      machine.gpu->other_processes);
}

}  // namespace breakeven
