#include "harness/analysis/outlook.hpp"

#include <cmath>

#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/analysis/break_even.hpp"
#include "harness/analysis/reasons.hpp"

namespace breakeven {
namespace {

// A difference of slopes, or a gain, below this may be noise.
constexpr double clear_factor = 1.1;

// The best rate at which the GPU's side could take data in this scenario; zero if it is not known.
double gpu_ceiling(const Contest& contest) {
  const Measurement& row = contest.gpu(contest.last());
  const Figures& limits = gpu_limits(contest.results());
  const auto longer = static_cast<double>(std::max(row.upload_bytes, row.download_bytes));
  if (longer == 0) return figure(limits, "gpu_copy_bytes_per_s");
  return figure(limits, "upload_bytes_per_s") * static_cast<double>(row.bytes) / longer;
}

// While fixed costs or the CPU's caches shape the times, their slopes say little, and the limits say more.
std::string from_limits(const Contest& contest, const Costs& costs) {
  const Measurement& cpu = contest.cpu(contest.last());
  const double memory_rate = figure(contest.results().limits, "cpu_read_bytes_per_s");
  const double ceiling = gpu_ceiling(contest);
  const bool is_settled =
      cpu.working_set_bytes > contest.results().machine.cpu.cache_bytes &&
      costs.moving_s + costs.working_s > 4 * (costs.start_up_s + costs.launch_s + costs.latency_s);
  if (is_settled || memory_rate == 0 || ceiling == 0) return "";
  const double peak = figure(contest.results().limits, "cpu_flops_" + cpu.dtype);
  const double cpu_rate =
      peak > 0 && cpu.flops > 0 ? std::min(memory_rate, peak / flops_per_byte(cpu)) : memory_rate;
  const double achieved = static_cast<double>(cpu.bytes) / time_of(cpu);
  // A CPU that is slower than its limits on much data has another bottleneck, which only the slopes show.
  if (cpu_rate > ceiling && achieved < ceiling && time_of(cpu) > 1e-3) return "";
  return cpu_rate > ceiling ? tr("No larger size should change that: beyond its caches the CPU can still "
                                 "take {}, and the GPU at most {}.",
                                 rate_text(cpu_rate), rate_text(ceiling))
                            : tr("A larger size could change that: beyond its caches the CPU can take {}, "
                                 "and the GPU up to {}.",
                                 rate_text(cpu_rate), rate_text(ceiling));
}

struct Slopes {
  double cpu_item_s;
  double gpu_item_s;
};

Slopes slopes_from(const Contest& contest, std::size_t step) {
  const std::size_t last = contest.last();
  const auto items = static_cast<double>(contest.size(last) - contest.size(step));
  return {(time_of(contest.cpu(last)) - time_of(contest.cpu(step))) / items,
          (time_of(contest.gpu(last)) - time_of(contest.gpu(step))) / items};
}

// One slow size flattens the CPU's last step, so a longer stretch must agree before the win is doubted.
std::string after_a_win(const Contest& contest, std::size_t half) {
  const auto gains_from = [&](std::size_t step) {
    const Slopes slopes = slopes_from(contest, step);
    return slopes.gpu_item_s <= slopes.cpu_item_s;
  };
  if (gains_from(half))
    return tr(
        "Each further item costs the GPU less than the CPU, so no larger size should change the verdict "
        "while the data fits the GPU.");
  return gains_from(contest.half_way(2).value_or(half))
             ? tr("Only measuring larger sizes can tell whether they change that.")
             : tr("Each further item costs the GPU more than the CPU, so a larger size could change the "
                  "verdict.");
}

}  // namespace

std::string larger_sizes_text(const Contest& contest, Winner winner, const Costs& costs) {
  const std::size_t last = contest.last();
  const std::optional<std::size_t> half = contest.half_way();
  if (!half) return tr("These sizes span too little to tell what larger ones would do.");
  if (winner == Winner::gpu) return after_a_win(contest, *half);
  const auto [cpu_item_s, gpu_item_s] = slopes_from(contest, *half);
  if (flops_per_byte(contest.cpu(last)) > 1.2 * flops_per_byte(contest.cpu(*half))) {
    return tr(
        "A larger size could change that, since the operations per byte grow with it: from {} to {} here.",
        three_digits(flops_per_byte(contest.cpu(*half))), three_digits(flops_per_byte(contest.cpu(last))));
  }
  if (std::string text = from_limits(contest, costs); !text.empty()) return text;
  if (cpu_item_s > 0 && gpu_item_s > clear_factor * cpu_item_s &&
      costs.moving_s + costs.working_s > time_of(contest.gpu(last)) / 2) {
    return tr(
        "No larger size should change that: each further item costs the GPU {} times what it costs the CPU.",
        three_digits(gpu_item_s / cpu_item_s));
  }
  const double behind_s = time_of(contest.gpu(last)) - time_of(contest.cpu(last));
  const double level =
      static_cast<double>(contest.size(last)) + behind_s / (cpu_item_s - std::max(0.0, gpu_item_s));
  if (cpu_item_s > clear_factor * std::max(0.0, gpu_item_s) && behind_s > 0 && level < 1e15) {
    return tr("A larger size could change that: at the present slopes the GPU would draw level at about {}.",
              with_unit(estimate_text(level), contest.results(), contest.rows().subject()));
  }
  return tr("Only measuring larger sizes can tell whether they change that.");
}

Figures remedies_for(const Contest& contest, const Costs& costs) {
  Figures remedies;
  if (contest.results().imported) return remedies;
  const Rows& rows = contest.rows();
  const Index size = contest.size(contest.last());
  const Measurement& gpu = contest.gpu(contest.last());
  const double cpu_s = time_of(contest.cpu(contest.last()));
  if (const auto moved = static_cast<double>(gpu.upload_bytes + gpu.download_bytes); moved > 0) {
    if (const auto reuse = reuse_at(rows, size, contest.scenario().allows); reuse && reuse->calls > 1) {
      // A prediction's rows may have shared the transfers among several calls already.
      const double shared_by = std::max(1.0, figure(contest.results().prediction, "reuse"));
      remedies["reuse_calls"] = static_cast<double>(
          calls_to_break_even(reuse->cpu_s, reuse->resident_s, reuse->transfers_s * shared_by).value_or(0));
    }
    const double spare_s = cpu_s - (time_of(gpu) - costs.moving_s);
    // Where the bus is fast enough already, it is the host that holds the copies up.
    const double bus_rate = gpu_ceiling(contest) * moved / static_cast<double>(gpu.bytes);
    if (spare_s > 0.05 * cpu_s && !contest.is_integrated() && moved / spare_s > bus_rate)
      remedies["bus_bytes_per_s"] = moved / spare_s;
  }

  const double cpu_peak = figure(contest.results().limits, "cpu_flops_" + gpu.dtype);
  const double gpu_peak = figure(gpu_limits(contest.results()), "gpu_flops_" + gpu.dtype);
  if (cpu_peak > 0 && gpu_peak > cpu_peak && gpu.bytes > 0 && costs.deciding != Cost::arithmetic) {
    const double needed = time_of(gpu) / (1 / cpu_peak - 1 / gpu_peak) / static_cast<double>(gpu.bytes);
    if (needed > flops_per_byte(gpu)) remedies["flops_per_byte"] = needed;
  }

  if (contest.scenario().name == end_to_end().name) {
    const std::optional<Duel> pinned = rows.duel_at(size, on_cpu, from_pinned().allows);
    if (pinned && winner_of(*pinned) == Winner::gpu)
      remedies["pinned_s"] = time_of(*rows.fastest_at(size, from_pinned().allows));
  }
  const Measurement* together = rows.fastest_at(size, in_series("hybrid"));
  if (together != nullptr && gpu.upload_bytes > 0 && costs.start_up_s == 0 &&
      cpu_s > clear_factor * time_of(*together))
    remedies["hybrid_s"] = time_of(*together);
  return remedies;
}

std::string remedies_text(const Contest& contest, const Figures& remedies) {
  std::string text;
  const auto add = [&](const char* name, const auto& wording) {
    if (!remedies.contains(name)) return;
    const std::string part = wording(remedies.at(name));
    text = text.empty() ? part : tr("{}; or {}", text, part);
  };
  add("reuse_calls", [](double calls) {
    return tr("{} calls on data that stays on the device", grouped_digits(std::llround(calls)));
  });
  add("flops_per_byte", [&](double needed) {
    return tr("about {} operations per byte at the peak rates, where it has {}", three_digits(needed),
              three_digits(flops_per_byte(contest.gpu(contest.last()))));
  });
  add("pinned_s", [](double seconds) { return tr("pinned memory, which takes {}", seconds_text(seconds)); });
  add("bus_bytes_per_s", [](double rate) { return tr("a bus that moves {}", rate_text(rate)); });
  add("hybrid_s", [](double seconds) {
    return tr("CPU and GPU together on pinned memory, which takes {}", seconds_text(seconds));
  });
  return text.empty() ? "" : tr("At this size, using the GPU would pay with {}.", text);
}

}  // namespace breakeven
