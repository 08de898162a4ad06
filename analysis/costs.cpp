#include "analysis/costs.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/model.hpp"
#include "analysis/probe_figures.hpp"

namespace breakeven {
namespace {

// Zero if it was not measured. In mapped memory the kernel's phase is mostly the bus.
double kernel_time_s(const Sides& sides, std::size_t step) {
  if (const Measurement* kernel = sides.rows().fastest_at(sides.size(step), kernel_only().allows))
    return time_of(*kernel);
  const Measurement& row = sides.gpu(step);
  // Work that does not fit the card has no row for its kernel, and a prediction has no phases.
  if (const Model model(sides.computer()); row.source == Origin::predicted && model.knows_gpu())
    return model.kernels_s(row);
  return row.phases && row.tuning.mapped == Mapped::none ? row.phases->kernel_s : 0;
}

// Without counts or phases, only the times tell: what the smallest size takes is taken as fixed.
Costs from_times_alone(const Sides& sides, std::size_t step) {
  const double total_s = time_of(sides.gpu(step));
  if (sides.last() == 0) return {.working_s = total_s, .deciding = Cost::unknown};
  const double first_s = time_of(sides.gpu(0));
  const double item_s = std::max(0.0, time_of(sides.gpu(sides.last())) - first_s) /
                        static_cast<double>(sides.size(sides.last()) - sides.size(0));
  const double fixed_s =
      std::clamp(first_s - item_s * static_cast<double>(sides.size(0)), 0.0, total_s);
  return {.launch_s = fixed_s,
          .working_s = total_s - fixed_s,
          .deciding = 2 * fixed_s > total_s ? Cost::fixed : Cost::per_item};
}

// What a call with next to no data takes beyond its launch.
double copy_latency_s(const Sides& sides, double launch_s) {
  // Any bus moves this in less time than a launch takes.
  constexpr Index next_to_none = 65536;
  const Measurement& first = sides.gpu(0);
  if (launch_s > 0 && first.upload_bytes + first.download_bytes <= next_to_none)
    return std::max(0.0, time_of(first) - launch_s);
  const CardProfile& card = sides.computer().profile.card;
  return copy_figures_of(card.pinned_upload).latency_s +
         copy_figures_of(card.pinned_download).latency_s;
}

// At under half of what the bus can do, the copies wait for something else, such as the host.
bool is_bound_by_bus(const Sides& sides, const Measurement& row, const Costs& costs) {
  const Figure rate = sides.limits().upload_bytes_per_s;
  const auto moved = static_cast<double>(row.upload_bytes + row.download_bytes);
  return rate.is_known() && !sides.is_integrated() && costs.moving_s <= 2 * moved / rate;
}

Cost kernel_cost(const Sides& sides, std::size_t step) {
  if (sides.run().is_predicted())
    return is_bound_by_arithmetic(sides, sides.gpu(step)) ? Cost::arithmetic : Cost::device_memory;
  const std::optional<LimitShare> share = kernel_share_at(sides, step);
  if (!share || !share->is_near()) return Cost::kernel;
  return share->limit == Limit::arithmetic ? Cost::arithmetic : Cost::device_memory;
}

}  // namespace

Sides::Sides(const Run& run, const Rows& rows, const Scenario& scenario,
             const std::vector<SamplePair>& pairs)
    : run_(run),
      computer_(computer_of(run, *rows.all().front())),
      limits_(limits_of(computer_)),
      rows_(rows),
      scenario_(scenario) {
  for (const SamplePair& pair : pairs) sizes_.push_back(static_cast<Index>(pair.size));
}

const Measurement& Sides::cpu(std::size_t step) const {
  return *rows_.fastest_at(sizes_[step], scenario_.baseline);
}

const Measurement& Sides::gpu(std::size_t step) const {
  return *rows_.fastest_at(sizes_[step], scenario_.allows);
}

std::optional<std::size_t> Sides::half_way(int halvings) const {
  // Just under two, so that sizes which were rounded still count.
  constexpr double about_two = 1.8;
  for (std::size_t step = last(); step-- > 0;) {
    if (static_cast<double>(sizes_[step]) * std::pow(about_two, halvings) <=
        static_cast<double>(sizes_.back()))
      return step;
  }
  return std::nullopt;
}

bool Sides::is_integrated() const {
  const std::optional<DeviceInfo>& gpu = computer_.gpu_machine().gpu;
  return gpu && gpu->integrated;
}

bool is_bound_by_arithmetic(const Sides& sides, const Measurement& row) {
  const bool is_cpu = is_cpu_series(row.series);
  const Limits& limits = sides.limits();
  const double peak = (is_cpu ? limits.host_flops : limits.card_flops).of(row.dtype);
  const double rate = is_cpu ? limits.host_bytes_per_s.read : limits.card_bytes_per_s.copy;
  return row.flops * rate > peak * static_cast<double>(row.bytes);
}

std::optional<LimitShare> kernel_share_at(const Sides& sides, std::size_t step) {
  const Measurement* kernel = sides.rows().fastest_at(sides.size(step), kernel_only().allows);
  if (kernel == nullptr) kernel = sides.rows().fastest_at(sides.size(step), resident_data().allows);
  return kernel != nullptr ? limit_share_of(sides.run(), *kernel) : std::nullopt;
}

Costs costs_at(const Sides& sides, std::size_t step) {
  if (sides.run().is_imported()) return from_times_alone(sides, step);
  const Measurement& row = sides.gpu(step);
  const CardProfile& card = sides.computer().gpu_profile().card;
  const Prediction* counts = sides.run().predicted();
  const double further_launches_s = counts != nullptr && counts->launches > 1
                                        ? (counts->launches - 1) * card.launch_in_chain_s
                                        : 0;
  const double launch_sync_s = card.launch_sync_s + further_launches_s;
  // What a kernel takes however little it does is part of the launch's cost.
  const double least_kernel_s = std::min(kernel_time_s(sides, 0), launch_sync_s);
  Costs costs{.kernel_s = kernel_time_s(sides, step)};
  double left_s = time_of(row);
  const auto take = [&](double seconds) {
    const double taken_s = std::clamp(seconds, 0.0, left_s);
    left_s -= taken_s;
    return taken_s;
  };
  if (row.series == SeriesId::gpu_one_shot) {
    const Measurement* warm = sides.rows().fastest_at(row.size, in_series_named(row.variant));
    costs.start_up_s = take(warm != nullptr ? left_s - time_of(*warm) : time_of(sides.gpu(0)));
  }
  costs.launch_s = take(row.series == SeriesId::gpu_kernel ? least_kernel_s : launch_sync_s);
  if (row.upload_bytes + row.download_bytes > 0) {
    costs.working_s = take(costs.kernel_s - least_kernel_s);
    if (row.series != SeriesId::gpu_one_shot)
      costs.latency_s = take(copy_latency_s(sides, launch_sync_s));
    costs.moving_s = left_s;
  } else {
    costs.working_s = left_s;
  }

  const std::pair<double, Cost> parts[] = {
      {costs.start_up_s, Cost::start_up},
      {costs.launch_s, Cost::launch},
      {costs.latency_s, Cost::latency},
      {costs.moving_s, is_bound_by_bus(sides, row, costs) ? Cost::bus : Cost::copying},
      {costs.working_s, kernel_cost(sides, step)}};
  costs.deciding = std::max_element(std::begin(parts), std::end(parts))->second;
  return costs;
}

}  // namespace breakeven
