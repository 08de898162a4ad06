#include "harness/measure/race.hpp"

#include <limits>

#include "common/statistics.hpp"
#include "harness/measure/cold_series.hpp"
#include "harness/measure/effort.hpp"
#include "harness/measure/energy.hpp"
#include "harness/measure/phases.hpp"
#include "harness/measure/trial.hpp"

namespace breakeven {
namespace {

// A call this long is not repeated just to check a warm one.
constexpr double slow_call_s = 0.05;
// One call this long says enough about the others, for an estimate or a trace.
constexpr double steady_call_s = 0.01;
constexpr std::size_t most_timeline_spans = 96;

// The timers cost time themselves, so these calls are never among the samples.
void trace_phases(Series& series, double call_s, Measurement& row) {
  std::vector<std::vector<Span>> traces;
  for (int i = 0; i < (call_s < steady_call_s ? 3 : 1); ++i) {
    series.restore();
    traces.push_back(series.trace());
    if (traces.back().empty()) return;
  }
  const auto ends_earlier = [](const auto& a, const auto& b) { return a.back().end_s < b.back().end_s; };
  std::sort(traces.begin(), traces.end(), ends_earlier);
  row.timeline = std::move(traces[traces.size() / 2]);
  row.phases = phases_of(row.timeline);
  row.timeline.resize(std::min(row.timeline.size(), most_timeline_spans));
}

}  // namespace

void Race::visit(const Contender& contender, const Tuning& tuning, Measurement& row,
                 const std::function<void(Series&)>& action) {
  if (now_s() > deadline_s_) throw Unavailable(budget_spent);
  send_({.kind = Message::Kind::working, .row = contender.row(row, row.size, bench_.problem())});
  bench_.rig().pool().settle();
  with_series(bench_, contender, tuning, row, [&](Series& series) {
    ColdSeries cold(series, *contender.series, bench_);
    action(cache_ == Cache::cold ? cold : series);
  });
}

Tuning Race::tune(const Contender& contender, const SearchSpace& space, const Measurement& row,
                  Index searches_left) {
  const double start_s = now_s();
  // One more share is kept for the samples.
  const double end_s = start_s + (allowance_s_ - optional_s_) / static_cast<double>(searches_left + 1);
  const auto time_s = [&](const Tuning& candidate) {
    Measurement trial = row;
    double seconds = std::numeric_limits<double>::infinity();
    visit(contender, candidate, trial, [&](Series& series) { seconds = estimate_call_s(series); });
    return seconds;
  };
  const Tuning best = search(space.starts, space.moves, time_s, [&] { return now_s() < end_s; });
  optional_s_ += now_s() - start_s;
  return best;
}

void Race::enter(const Contender& contender, Measurement row, std::optional<Tuning>& tuning,
                 Index searches_left) {
  Rival& rival = rivals_.emplace_back(Rival{.row = std::move(row)});
  if (rival.row.status != Status::ok) return;
  hints_.at_last_size = tuning;
  const SearchSpace space = search_space(contender, bench_.workspace(), bench_.rig().host(), hints_);
  const auto examine = [&](Series& series, double call_s) {
    if (rival.row.status != Status::ok) return;
    bench_.rig().pool().settle();
    rival.call_s = call_s < steady_call_s ? estimate_call_s(series) : call_s;
    rival.row.tuning = series.tuning();
    const gpu::Device* device = contender.series->side == Side::cpu ? nullptr : &bench_.site().device();
    rival.row.clock_hz = device != nullptr ? device->clock_hz() : cpu::clock_hz();
    if (device != nullptr) rival.row.throttled_by = device->throttling();
    trace_phases(series, rival.call_s, rival.row);
  };

  // The first call pays for whatever is loaded or planned lazily, and shows early if the kernel is wrong.
  bench_.rig().pool().settle();
  const double start_s = now_s();
  visit(contender, space.starts.front(), rival.row, [&](Series& series) {
    rival.row.setup_s = now_s() - start_s;
    const double call_s = check_series(bench_, series, rival.row);
    rival.row.first_call_s = call_s;
    // Some faults show only from the second call on.
    if (space.moves.empty())
      examine(series, call_s < slow_call_s ? check_series(bench_, series, rival.row) : call_s);
  });
  Tuning chosen = space.starts.front();
  if (rival.row.status == Status::ok && !space.moves.empty()) {
    chosen = tune(contender, space, rival.row, searches_left);
    visit(contender, chosen, rival.row,
          [&](Series& series) { examine(series, check_series(bench_, series, rival.row)); });
  }
  if (rival.row.status != Status::ok) return;

  tuning = chosen;
  learn_from(rival, contender, chosen);
  rival.visit = [this, &contender, chosen](Measurement& visited, const std::function<void(Series&)>& action) {
    visit(contender, chosen, visited, action);
  };
}

void Race::learn_from(const Rival& rival, const Contender& contender, const Tuning& tuning) {
  const SeriesInfo& series = *contender.series;
  if (series.name == "gpu/streams") hints_.streams = tuning;
  if (series.name == "cpu/threads") hints_.threads = tuning;
  if (series.side == Side::both || series.data == Data::device) return;
  double& best_s = series.side == Side::cpu ? hints_.cpu_s : hints_.gpu_s;
  if (best_s == 0 || rival.call_s < best_s) best_s = rival.call_s;
}

void Race::measure_energies(double until_s) {
  cpu::EnergyMeter meter;
  gpu::Device* device = bench_.rig().gpu() != nullptr ? &bench_.rig().gpu()->device() : nullptr;
  using Filter = bool (*)(const SeriesInfo&);
  constexpr Filter filters[] = {
      [](const SeriesInfo& series) { return series.side == Side::cpu; },
      [](const SeriesInfo& series) { return series.side == Side::gpu && series.data == Data::ordinary; },
      [](const SeriesInfo& series) { return series.name == "gpu/resident"; }};
  for (const Filter allows : filters) {
    Rival* fastest = nullptr;
    for (Rival& rival : rivals_) {
      if (rival.row.is_timed() && allows(*series_info(rival.row.series)) &&
          (fastest == nullptr || rival.row.median_s < fastest->row.median_s))
        fastest = &rival;
    }
    if (fastest == nullptr ||
        now_s() + energy_effort_s + 3 * fastest->call_s > std::min(until_s, deadline_s_))
      continue;
    gpu::Device* used = is_cpu_series(fastest->row.series) ? nullptr : device;
    if (!meter.energy_j() && (used == nullptr || !used->energy_j())) continue;
    fastest->visit(fastest->row, [&](Series& series) {
      measure_energy(series, fastest->call_s, meter, used, fastest->row);
    });
  }
}

std::vector<Measurement> Race::finish(Index repeat, double energy_until_s) {
  std::optional<double> fewest_done_s;
  sample(rivals_, {repeat, [&] {
                     if (!fewest_done_s) fewest_done_s = now_s();
                     return now_s() - *fewest_done_s < allowance_s_ - optional_s_;
                   }});
  if (fewest_done_s) optional_s_ += now_s() - *fewest_done_s;
  if (energy_until_s > now_s() && cache_ == Cache::warm) measure_energies(energy_until_s);

  std::vector<Measurement> rows;
  for (Rival& rival : rivals_) {
    Measurement& row = rows.emplace_back(std::move(rival.row));
    if (row.status != Status::ok) {
      // No time of any kind stands beside a result that was not verified.
      row.setup_s = row.first_call_s = row.max_error = row.mean_error = std::nullopt;
      row.median_s.reset();
      row.samples_s.clear();
      row.phases.reset();
      row.timeline.clear();
    } else if (row.tuning.gpu_share > 0) {
      row.upload_bytes = std::llround(static_cast<double>(row.upload_bytes) * row.tuning.gpu_share);
      row.download_bytes = std::llround(static_cast<double>(row.download_bytes) * row.tuning.gpu_share);
    }
  }
  return rows;
}

}  // namespace breakeven
