#include "harness/analysis/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/series_names.hpp"
#include "common/text.hpp"

namespace breakeven {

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
