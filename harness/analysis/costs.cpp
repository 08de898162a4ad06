#include "harness/analysis/costs.hpp"

#include "common/series_names.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

// Zero if it was not measured. In mapped memory the kernel's phase is mostly the bus.
double kernel_time_s(const Contest& contest, std::size_t step) {
  if (const Measurement* kernel = contest.rows().fastest_at(contest.size(step), kernel_only().allows))
    return time_of(*kernel);
  const Measurement& row = contest.gpu(step);
  return row.phases && row.tuning.mapped == Mapped::none ? row.phases->kernel_s : 0;
}

// Without counts or phases, only the times tell: what the smallest size takes is taken as fixed.
Costs from_times_alone(const Contest& contest, std::size_t step) {
  const double total_s = time_of(contest.gpu(step));
  if (contest.last() == 0) return {.working_s = total_s, .deciding = Cost::unknown};
  const double first_s = time_of(contest.gpu(0));
  const double item_s = std::max(0.0, time_of(contest.gpu(contest.last())) - first_s) /
                        static_cast<double>(contest.size(contest.last()) - contest.size(0));
  const double fixed_s = std::clamp(first_s - item_s * static_cast<double>(contest.size(0)), 0.0, total_s);
  return {.launch_s = fixed_s,
          .working_s = total_s - fixed_s,
          .deciding = 2 * fixed_s > total_s ? Cost::fixed : Cost::per_item};
}

// What a call with next to no data takes beyond its launch.
double copy_latency_s(const Contest& contest, double launch_s) {
  constexpr Index next_to_none = 65536;
  const Measurement& first = contest.gpu(0);
  if (launch_s > 0 && first.upload_bytes + first.download_bytes <= next_to_none)
    return std::max(0.0, time_of(first) - launch_s);
  const Figures& figures = contest.results().probe.figures;
  return figure(figures, "pinned_upload_latency_s") + figure(figures, "pinned_download_latency_s");
}

}  // namespace

Contest::Contest(const Results& results, const Rows& rows, const Scenario& scenario,
                 const std::vector<Duel>& duels)
    : results_(results), rows_(rows), scenario_(scenario) {
  for (const Duel& duel : duels) sizes_.push_back(static_cast<Index>(duel.size));
}

std::string Contest::size_text(std::size_t step) const {
  return with_unit(count_text(sizes_[step]), results_, rows_.subject());
}

const Measurement& Contest::cpu(std::size_t step) const {
  return *rows_.fastest_at(sizes_[step], scenario_.rivals);
}

const Measurement& Contest::gpu(std::size_t step) const {
  return *rows_.fastest_at(sizes_[step], scenario_.allows);
}

std::optional<std::size_t> Contest::half_way(int halvings) const {
  for (std::size_t step = last(); step-- > 0;) {
    if (static_cast<double>(sizes_[step]) * std::pow(1.8, halvings) <= static_cast<double>(sizes_.back()))
      return step;
  }
  return std::nullopt;
}

bool Contest::is_integrated() const {
  const std::optional<DeviceInfo>& gpu = gpu_machine(results_).gpu;
  return gpu && gpu->integrated;
}

bool is_bound_by_arithmetic(const Results& results, const Measurement& row) {
  const bool is_cpu = is_cpu_series(row.series);
  if (is_cpu && !row.limit.empty()) return row.limit == "arithmetic";
  const Figures& limits = is_cpu ? results.limits : gpu_limits(results);
  const double peak = figure(limits, (is_cpu ? "cpu_flops_" : "gpu_flops_") + row.dtype);
  const double rate = figure(limits, is_cpu ? "cpu_read_bytes_per_s" : "gpu_copy_bytes_per_s");
  // Without a probe, the operations per byte at which most processors of that kind balance.
  const double balance = peak > 0 && rate > 0 ? peak / rate : is_cpu ? 4 : 16;
  return row.flops > balance * static_cast<double>(row.bytes);
}

Costs costs_at(const Contest& contest, std::size_t step) {
  if (contest.results().imported) return from_times_alone(contest, step);
  const Measurement& row = contest.gpu(step);
  const double launch_sync_s = figure(gpu_limits(contest.results()), "launch_sync_s");
  // What a kernel takes however little it does is part of the launch's cost.
  const double least_kernel_s = std::min(kernel_time_s(contest, 0), launch_sync_s);
  Costs costs{.kernel_s = kernel_time_s(contest, step)};
  double left_s = time_of(row);
  const auto take = [&](double seconds) {
    const double taken_s = std::clamp(seconds, 0.0, left_s);
    left_s -= taken_s;
    return taken_s;
  };
  if (row.series == gpu_one_shot.name) {
    const Measurement* warm = contest.rows().fastest_at(row.size, in_series(row.variant));
    costs.start_up_s = take(warm != nullptr ? left_s - time_of(*warm) : time_of(contest.gpu(0)));
  }
  costs.launch_s = take(row.series == "gpu/kernel" ? least_kernel_s : launch_sync_s);
  if (row.upload_bytes + row.download_bytes > 0) {
    costs.working_s = take(costs.kernel_s - least_kernel_s);
    if (row.series != gpu_one_shot.name) costs.latency_s = take(copy_latency_s(contest, launch_sync_s));
    costs.moving_s = left_s;
  } else {
    costs.working_s = left_s;
  }

  // At under half of what the bus can do, copies from ordinary memory wait for the host.
  const double bus_s = static_cast<double>(row.upload_bytes + row.download_bytes) /
                       figure(gpu_limits(contest.results()), "upload_bytes_per_s");
  const bool waits_for_host =
      (end_to_end().allows(row) || costs.start_up_s > 0) && costs.moving_s > 2 * bus_s;
  const std::pair<double, Cost> parts[] = {
      {costs.start_up_s, Cost::start_up},
      {costs.launch_s, Cost::launch},
      {costs.latency_s, Cost::latency},
      {costs.moving_s, contest.is_integrated() || waits_for_host ? Cost::copying : Cost::bus},
      {costs.working_s,
       is_bound_by_arithmetic(contest.results(), row) ? Cost::arithmetic : Cost::device_memory}};
  costs.deciding = std::max_element(std::begin(parts), std::end(parts))->second;
  return costs;
}

}  // namespace breakeven
