#include "harness/analysis/crossover.hpp"

#include <limits>

#include "common/random.hpp"
#include "common/statistics.hpp"

namespace breakeven {
namespace {

constexpr int resamples = 400;
constexpr double least_lead = 1.02;
constexpr double widest_step = 4;

struct Times {
  double cpu_s = 0;
  double gpu_s = 0;
};

// The fastest series is chosen anew in each resample, so the interval also covers the doubt over which one it
// is.
double fastest_s(const std::vector<std::vector<double>>& series, Random* random) {
  double best_s = std::numeric_limits<double>::infinity();
  for (const std::vector<double>& samples_s : series) {
    if (*std::min_element(samples_s.begin(), samples_s.end()) >= best_s) continue;
    std::vector<double> drawn = samples_s;
    if (random != nullptr) {
      for (double& sample_s : drawn) sample_s = samples_s[random->below(std::ssize(samples_s))];
    }
    best_s = std::min(best_s, median(std::move(drawn)));
  }
  return best_s;
}

std::vector<Times> times_of(const std::vector<Duel>& duels, Random* random) {
  std::vector<Times> times;
  times.reserve(duels.size());
  for (const Duel& duel : duels) times.push_back({fastest_s(duel.cpu, random), fastest_s(duel.gpu, random)});
  return times;
}

Winner winner_at(std::size_t step, const Times& medians, const std::vector<std::vector<Times>>& resampled) {
  std::vector<double> ratios;
  ratios.reserve(resampled.size());
  for (const auto& times : resampled) ratios.push_back(times[step].cpu_s / times[step].gpu_s);
  const double ratio = medians.cpu_s / medians.gpu_s;
  if (ratio >= least_lead && quantile(ratios, 0.025) > 1) return Winner::gpu;
  return ratio <= 1 / least_lead && quantile(ratios, 0.975) < 1 ? Winner::cpu : Winner::tie;
}

// Where the GPU overtakes for the last time before `first_win`. Between two sizes the curves are unknown:
// straight lines on linear and on logarithmic axes give an answer each, and the truth usually lies between
// them.
Interval crossing(const std::vector<Duel>& duels, const std::vector<Times>& times, std::size_t first_win) {
  std::size_t after = first_win;
  if (times[after].gpu_s >= times[after].cpu_s) return {duels[after].size, duels[after].size};
  while (after > 0 && times[after - 1].gpu_s < times[after - 1].cpu_s) --after;
  if (after == 0) return {duels[0].size, duels[0].size};
  const auto zero_between = [&](double (*scale)(double)) {
    const double behind = scale(times[after - 1].gpu_s) - scale(times[after - 1].cpu_s);
    const double ahead = scale(times[after].cpu_s) - scale(times[after].gpu_s);
    return std::lerp(scale(duels[after - 1].size), scale(duels[after].size), behind / (behind + ahead));
  };
  const double linear = zero_between([](double x) { return x; });
  const double logarithmic = std::exp(zero_between([](double x) { return std::log(x); }));
  return {std::min(linear, logarithmic), std::max(linear, logarithmic)};
}

void classify(Crossover& result) {
  const std::vector<Winner>& winners = result.winners;
  const auto count = [&](Winner who) {
    return static_cast<std::size_t>(std::count(winners.begin(), winners.end(), who));
  };
  if (count(Winner::gpu) == 0) {
    result.outcome = winners.back() == Winner::cpu ? Outcome::cpu_always : Outcome::undecided;
    return;
  }
  // The last run of two wins or more; failing that, the last lone win.
  for (std::size_t step = 0; step < winners.size(); ++step) {
    if (winners[step] != Winner::gpu) continue;
    const std::size_t first = step;
    while (step + 1 < winners.size() && winners[step + 1] == Winner::gpu) ++step;
    if (step == first && result.last_win > result.first_win) continue;
    result.first_win = first;
    result.last_win = step;
  }
  const bool is_run = result.last_win > result.first_win;
  if (count(Winner::gpu) == winners.size()) {
    result.outcome = Outcome::gpu_always;
  } else if (is_run && result.last_win + 1 == winners.size()) {
    result.outcome = Outcome::crossover;
  } else if (is_run && winners.back() == Winner::cpu) {
    result.outcome = Outcome::window;
  }
}

}  // namespace

Crossover find_crossover(const std::vector<Duel>& duels) {
  Crossover result;
  if (duels.empty()) return result;
  Random random(1);
  const std::vector<Times> medians = times_of(duels, nullptr);
  std::vector<std::vector<Times>> resampled(resamples);
  for (auto& times : resampled) times = times_of(duels, &random);
  for (std::size_t step = 0; step < duels.size(); ++step)
    result.winners.push_back(winner_at(step, medians[step], resampled));
  classify(result);
  if (result.outcome != Outcome::crossover && result.outcome != Outcome::window) return result;

  const Interval estimate = crossing(duels, medians, result.first_win);
  std::vector<double> lows = {estimate.low};
  std::vector<double> highs = {estimate.high};
  for (const auto& times : resampled) {
    const Interval drawn = crossing(duels, times, result.first_win);
    lows.push_back(drawn.low);
    highs.push_back(drawn.high);
  }
  result.size = std::round(std::sqrt(estimate.low * estimate.high));
  result.low = std::floor(std::min(estimate.low, quantile(lows, 0.025)));
  result.high = std::ceil(std::max(estimate.high, quantile(highs, 0.975)));
  // Across a wide gap the curves can bend in any way, as when another series becomes the fastest.
  for (std::size_t step = 1; step < duels.size(); ++step) {
    const Interval gap{duels[step - 1].size, duels[step].size};
    if (gap.high <= widest_step * gap.low || estimate.high < gap.low || estimate.low > gap.high) continue;
    result.low = std::min(*result.low, gap.low);
    result.high = std::max(*result.high, gap.high);
  }
  return result;
}

}  // namespace breakeven
