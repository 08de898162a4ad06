#include "harness/analysis/reasons.hpp"

#include <algorithm>
#include <cmath>

#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/analysis/outlook.hpp"

namespace breakeven {
namespace {

std::string both_times(const Contest& contest, std::size_t step) {
  return tr("at {} the GPU takes {} and the CPU {}", contest.size_text(step),
            seconds_text(time_of(contest.gpu(step))), seconds_text(time_of(contest.cpu(step))));
}

std::string why_moving_decides(const Contest& contest, std::size_t step, const Costs& costs) {
  const Measurement& gpu = contest.gpu(step);
  const Measurement& cpu = contest.cpu(step);
  const auto moved = static_cast<double>(gpu.upload_bytes + gpu.download_bytes);
  const double warm_s = time_of(gpu) - costs.start_up_s;
  return tr(
      "{} decides: at {} the GPU takes {}, since {} must move to and from it, at {}{}, while the CPU works "
      "through the data at {} and is done in {}",
      costs.deciding == Cost::copying ? tr("copying") : tr("the bus"), contest.size_text(step),
      seconds_text(time_of(gpu)), bytes_text(moved), rate_text(moved / warm_s),
      costs.kernel_s > 0 ? tr(" (the kernel needs only {})", seconds_text(costs.kernel_s)) : "",
      rate_text(static_cast<double>(cpu.bytes) / time_of(cpu)), seconds_text(time_of(cpu)));
}

std::string why_gpu_loses(const Contest& contest, std::size_t step, const Costs& costs) {
  const Measurement& gpu = contest.gpu(step);
  std::string times = both_times(contest, step);
  const double kernel_s = costs.kernel_s > 0 ? costs.kernel_s : time_of(gpu);
  const auto per_item = [&](double seconds) {
    return seconds_text(seconds / static_cast<double>(contest.size(step)));
  };
  switch (costs.deciding) {
    case Cost::start_up:
      return tr("start-up decides: the context, the modules and the memory cost {}, and {}",
                seconds_text(costs.start_up_s), times);
    case Cost::launch:
      return tr("the launch decides: it costs {} however small the work, and {}",
                seconds_text(costs.launch_s), times);
    case Cost::latency:
      return tr("latency decides: the copies cost {} however short they are, the launch {}, and {}",
                seconds_text(costs.latency_s), seconds_text(costs.launch_s), times);
    case Cost::bus:
    case Cost::copying:
      return why_moving_decides(contest, step, costs);
    case Cost::device_memory:
      return tr("device memory decides: the kernel needs {} to pass over {}, at {}, and {}",
                seconds_text(kernel_s), bytes_text(static_cast<double>(gpu.bytes)),
                rate_text(static_cast<double>(gpu.bytes) / kernel_s), times);
    case Cost::arithmetic:
      return tr("arithmetic decides: the kernel needs {}, at {}, and {}", seconds_text(kernel_s),
                rate_text(gpu.flops / kernel_s, "FLOP/s"), times);
    case Cost::fixed:
      return tr("a fixed cost of about {} decides: {}", seconds_text(costs.launch_s), times);
    case Cost::per_item:
      return tr("the cost per item decides, {} on the GPU and {} on the CPU: {}", per_item(costs.working_s),
                per_item(time_of(contest.cpu(step))), times);
    default:
      return times;
  }
}

// The CPU's own limit is what the GPU gets past.
Cost what_gpu_gets_past(const Contest& contest, std::size_t step) {
  if (contest.results().imported) return contest.last() > 0 ? Cost::per_item : Cost::unknown;
  return is_bound_by_arithmetic(contest.results(), contest.cpu(step)) ? Cost::arithmetic : Cost::host_memory;
}

std::string why_gpu_wins(const Contest& contest, std::size_t step, Cost deciding) {
  const Measurement& slower = contest.cpu(step);
  const Measurement& faster = contest.gpu(step);
  std::string lead = tr("at {} the GPU is {} times as fast, {} against {}", contest.size_text(step),
                        three_digits(time_of(slower) / time_of(faster)), seconds_text(time_of(faster)),
                        seconds_text(time_of(slower)));
  if (contest.results().imported) return lead;
  const bool by_arithmetic = deciding == Cost::arithmetic;
  const auto rate = [&](const Measurement& row) {
    return by_arithmetic ? rate_text(slower.flops / time_of(row), "FLOP/s")
                         : rate_text(static_cast<double>(slower.bytes) / time_of(row));
  };
  return tr("{} decides: {}, with {}{} to the CPU's {}",
            by_arithmetic ? tr("arithmetic") : tr("memory bandwidth"), lead, rate(faster),
            faster.upload_bytes + faster.download_bytes > 0 ? tr(" including transfers") : "", rate(slower));
}

std::string from_about(const Contest& contest, const Verdict& verdict) {
  const std::string size = with_unit(estimate_text(verdict.size.value_or(0)), contest.results(), verdict);
  if (!verdict.low || !verdict.high)
    return tr("from about {} (one sample per size gives no statistical interval)", size);
  const std::string low = estimate_text(*verdict.low);
  const std::string high = estimate_text(*verdict.high);
  return verdict.source == Origin::predicted ? tr("from about {} (range {} to {})", size, low, high)
                                             : tr("from about {} (95% interval {} to {})", size, low, high);
}

std::string who_wins(const Contest& contest, const Crossover& crossover, const Verdict& verdict) {
  const std::vector<Winner>& winners = crossover.winners;
  const std::string everywhere =
      contest.last() == 0
          ? tr("at {}", contest.size_text(0))
          : tr("at every size from {} to {}", count_text(contest.size(0)), contest.size_text(contest.last()));
  switch (verdict.outcome) {
    case Outcome::cpu_always:
      return std::count(winners.begin(), winners.end(), Winner::tie) > 0
                 ? tr("the CPU wins or ties {}", everywhere)
                 : tr("the CPU wins {}", everywhere);
    case Outcome::gpu_always:
      return tr("the GPU wins {}", everywhere);
    case Outcome::crossover:
      return tr("the GPU wins {}", from_about(contest, verdict));
    case Outcome::window:
      return tr("the GPU wins {} up to {}, and then loses again", from_about(contest, verdict),
                contest.size_text(crossover.last_win));
    default:
      break;
  }
  if (verdict.source == Origin::predicted) return tr("it could go either way within the model's range");
  if (crossover.alternates) return tr("it is undecided, since the two sides win in turns");
  if (winners.back() == Winner::gpu)
    return tr("it is undecided, since the GPU wins the last size but not the one before");
  if (winners.back() == Winner::tie)
    return tr("it is undecided, since the two cannot be told apart at the largest size");
  return tr("it is undecided, since the GPU wins at {} but never at two sizes in a row",
            contest.size_text(crossover.last_win));
}

std::string opening(const Scenario& scenario, Origin source) {
  std::string phrase(translated(scenario.phrase));
  if (phrase.empty())
    phrase =
        scenario.lacks_copies ? tr("Without the copies, as {}", scenario.name) : tr("With {}", scenario.name);
  if (source == Origin::recorded) return tr("{}, against a GPU recorded on another machine", phrase);
  return source == Origin::predicted ? tr("{}, as predicted", phrase) : phrase;
}

// Rates say who is faster, but not what a call costs.
std::string by_rates(const Contest& contest, const Crossover& crossover, const Verdict& verdict) {
  const auto rate = [&](const Measurement& row) {
    return three_digits(1 / time_of(row)) + " " + contest.results().work_unit + "/s";
  };
  const std::size_t last = contest.last();
  return tr("{}, {}; {}.", opening(contest.scenario(), verdict.source), who_wins(contest, crossover, verdict),
            tr("at {} the GPU reaches {} and the CPU {}", contest.size_text(last), rate(contest.gpu(last)),
               rate(contest.cpu(last))));
}

}  // namespace

std::string estimate_text(double size) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(1.0, size))) - 2));
  return grouped_digits(std::llround(std::round(size / unit) * unit));
}

void explain(const Contest& contest, const Crossover& crossover, Verdict& verdict) {
  const std::size_t last = contest.last();
  const bool gpu_wins = crossover.winners.back() == Winner::gpu;
  if (!contest.results().work_unit.empty()) {
    verdict.reason = by_rates(contest, crossover, verdict);
    return;
  }
  const Costs costs = costs_at(contest, last);
  verdict.deciding_cost = gpu_wins ? what_gpu_gets_past(contest, last) : costs.deciding;
  if (time_of(contest.gpu(last)) > time_of(contest.cpu(last)))
    verdict.remedies = remedies_for(contest, costs);
  const std::string why =
      gpu_wins ? why_gpu_wins(contest, last, verdict.deciding_cost) : why_gpu_loses(contest, last, costs);
  const bool is_held_by_moving = gpu_wins && (costs.deciding == Cost::bus || costs.deciding == Cost::copying);
  const bool is_open = verdict.outcome == Outcome::undecided &&
                       (crossover.winners.back() != Winner::cpu || verdict.source == Origin::predicted);
  const std::string if_open = verdict.source == Origin::predicted
                                  ? ""
                                  : tr("Only measuring larger sizes can tell whether they change that.");
  verdict.reason =
      sentences({tr("{}, {}; {}.", opening(contest.scenario(), verdict.source),
                    who_wins(contest, crossover, verdict), why),
                 is_held_by_moving ? tr("Moving the data is still {} of the GPU's time.",
                                        percent_text(costs.moving_s / time_of(contest.gpu(last))))
                                   : "",
                 is_open ? if_open : larger_sizes_text(contest, crossover.winners.back(), costs),
                 remedies_text(contest, verdict.remedies)});
}

}  // namespace breakeven
