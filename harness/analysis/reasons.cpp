#include "harness/analysis/reasons.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/text.hpp"

namespace breakeven {
namespace {

double time_of(const Measurement& row) {
  return row.median_s.value_or(0);
}

class Explanation {
 public:
  Explanation(const Results& results, const Rows& rows, const Scenario& scenario,
              const std::vector<Index>& sizes)
      : rows_(rows),
        scenario_(scenario),
        sizes_(sizes),
        unit_(unit_of(results, *rows.all().front())),
        limits_(results.recording ? results.recording->limits : results.limits),
        gpu_(results.recording ? results.recording->machine.gpu : results.machine.gpu) {}

  [[nodiscard]] std::string at(std::size_t step) const { return count_text(sizes_[step]) + " " + unit_; }

  [[nodiscard]] std::string everywhere() const {
    return sizes_.size() == 1
               ? "at " + at(0)
               : fmt::format("at every size from {} to {}", count_text(sizes_[0]), at(sizes_.size() - 1));
  }

  [[nodiscard]] std::string from(const Crossover& crossover) const {
    return fmt::format("from about {} {} (95% interval {} to {})", estimate_text(crossover.size.value_or(0)),
                       unit_, estimate_text(crossover.low.value_or(0)),
                       estimate_text(crossover.high.value_or(0)));
  }

  [[nodiscard]] std::string both_times(std::size_t step) const {
    return fmt::format("at {} the GPU takes {} and the CPU {}", at(step), seconds_text(time_of(gpu(step))),
                       seconds_text(time_of(cpu(step))));
  }

  // Splits the GPU's time into a fixed cost, moving the data, and the kernel, and names the largest.
  [[nodiscard]] std::string why_gpu_loses(std::size_t step) const {
    const double total_s = time_of(gpu(step));
    const bool moves_data = gpu(step).upload_bytes + gpu(step).download_bytes > 0;
    const double launch_s = &scenario_ == &kernel_only ? least_kernel_s() : figure(limits_, "launch_sync_s");
    const double fixed_s = std::min(total_s, launch_s);
    const double working_s = std::min(total_s, std::max(0.0, kernel_s(step) - least_kernel_s()));
    const double moving_s = moves_data ? total_s - fixed_s - working_s : 0;
    const std::string cpu_s = seconds_text(time_of(cpu(step)));
    if (fixed_s >= std::max(moving_s, moves_data ? working_s : total_s - fixed_s)) {
      return fmt::format(
          "the launch decides: any {} costs {} however small, and at {} the CPU is done in {} and the GPU in "
          "{}",
          &scenario_ == &kernel_only ? "kernel" : "call", seconds_text(fixed_s), at(step), cpu_s,
          seconds_text(total_s));
    }
    if (moving_s < working_s || !moves_data) {
      return fmt::format("the kernel decides: {}, of which the kernel is {}", both_times(step),
                         seconds_text(moves_data ? kernel_s(step) : total_s));
    }
    const auto moved = static_cast<double>(gpu(step).upload_bytes + gpu(step).download_bytes);
    const std::string kernel =
        kernel_s(step) > 0 ? fmt::format(" (the kernel needs only {})", seconds_text(kernel_s(step))) : "";
    return fmt::format(
        "{} decides: at {} the GPU takes {}, since {} must move to and from it, at {}{}, while the CPU works "
        "through "
        "the data at {} and is done in {}",
        gpu_ && gpu_->integrated ? "copying" : "the bus", at(step), seconds_text(total_s), bytes_text(moved),
        rate_text(moved / total_s), kernel,
        rate_text(static_cast<double>(cpu(step).bytes) / time_of(cpu(step))), cpu_s);
  }

  // The CPU's own limit is what the GPU gets past.
  [[nodiscard]] std::string why_gpu_wins(std::size_t step) const {
    const Measurement& slower = cpu(step);
    const Measurement& faster = gpu(step);
    const bool by_arithmetic = slower.limit.empty() ? slower.flops > 4 * static_cast<double>(slower.bytes)
                                                    : slower.limit == "arithmetic";
    const double work = by_arithmetic ? slower.flops : static_cast<double>(slower.bytes);
    const char* unit = by_arithmetic ? "FLOP/s" : "B/s";
    return fmt::format(
        "{} decides: at {} the GPU is {} times as fast, {} against {}, with {}{} to the CPU's {}",
        by_arithmetic ? "arithmetic" : "memory bandwidth", at(step),
        three_digits(time_of(slower) / time_of(faster)), seconds_text(time_of(faster)),
        seconds_text(time_of(slower)), rate_text(work / time_of(faster), unit),
        faster.upload_bytes + faster.download_bytes > 0 ? " including transfers" : "",
        rate_text(work / time_of(slower), unit));
  }

 private:
  [[nodiscard]] const Measurement& cpu(std::size_t step) const {
    return *rows_.fastest_at(sizes_[step], on_cpu);
  }
  [[nodiscard]] const Measurement& gpu(std::size_t step) const {
    return *rows_.fastest_at(sizes_[step], scenario_.allows);
  }

  // Zero if it was not measured. In mapped memory the kernel's phase is mostly the bus.
  [[nodiscard]] double kernel_s(std::size_t step) const {
    if (const Measurement* kernel = rows_.fastest_at(sizes_[step], kernel_only.allows))
      return time_of(*kernel);
    const Measurement& row = gpu(step);
    return row.phases && row.tuning.mapped == Mapped::none ? row.phases->kernel_s : 0;
  }

  // What a kernel takes however little it does, which is part of the launch's cost.
  [[nodiscard]] double least_kernel_s() const {
    return std::min(kernel_s(0), figure(limits_, "launch_sync_s"));
  }

  const Rows& rows_;
  const Scenario& scenario_;
  const std::vector<Index>& sizes_;
  std::string unit_;
  const Figures& limits_;
  const std::optional<DeviceInfo>& gpu_;
};

}  // namespace

std::string estimate_text(double size) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(1.0, size))) - 2));
  return grouped_digits(std::llround(std::round(size / unit) * unit));
}

std::string explain(const Results& results, const Rows& rows, const Scenario& scenario,
                    const std::vector<Index>& sizes, const Crossover& crossover) {
  const Explanation text(results, rows, scenario, sizes);
  const std::size_t last = sizes.size() - 1;
  const auto& winners = crossover.winners;
  switch (crossover.outcome) {
    case Outcome::cpu_always: {
      const bool with_ties = std::find(winners.begin(), winners.end(), Winner::tie) != winners.end();
      return fmt::format("the CPU wins {}{}; {}", with_ties ? "or ties " : "", text.everywhere(),
                         text.why_gpu_loses(last));
    }
    case Outcome::gpu_always:
      return fmt::format("the GPU wins {}; {}", text.everywhere(), text.why_gpu_wins(last));
    case Outcome::crossover:
      return fmt::format("the GPU wins {}; {}", text.from(crossover), text.why_gpu_wins(last));
    case Outcome::window:
      return fmt::format("the GPU wins {} up to {}, and then loses again; {}", text.from(crossover),
                         text.at(crossover.last_win), text.why_gpu_loses(last));
    default:
      break;
  }
  if (winners[last] == Winner::gpu)
    return fmt::format(
        "undecided: the GPU wins the last size but not the one before, so measure larger ones; {}",
        text.why_gpu_wins(last));
  if (winners[last] == Winner::tie)
    return fmt::format("undecided: the two cannot be told apart at the largest size; {}",
                       text.both_times(last));
  return fmt::format("undecided: the GPU wins at {}, but never at two sizes in a row; {}",
                     text.at(crossover.last_win), text.why_gpu_loses(last));
}

}  // namespace breakeven
