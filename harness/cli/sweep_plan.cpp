#include "harness/cli/sweep_plan.hpp"

#include <fmt/format.h>

#include <numeric>

#include "common/parameters.hpp"
#include "common/quantities.hpp"
#include "common/text.hpp"
#include "harness/measure/effort.hpp"

namespace breakeven {
namespace {

// Powers of two, since those are the sizes that a recording has.
std::vector<Index> leading_parts(Index whole_size, Index first_size) {
  std::vector<Index> sizes;
  const Index below = power_of_two_below(static_cast<double>(whole_size));
  for (Index size = std::clamp<Index>(below / 8, 1, first_size); size < whole_size; size *= 2)
    sizes.push_back(size);
  sizes.push_back(whole_size);
  return sizes;
}

// A value such as "2G,gemm=192M": a working set for all workloads, and others for some.
class WorkingSets {
 public:
  WorkingSets(const char* option, const std::string& text, const std::vector<Entry>& entries,
              Index usual_bytes)
      : usual_bytes_(usual_bytes) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) names.push_back(entry.workload->name);
    for (const std::string& part : text.empty() ? std::vector<std::string>() : split(text, ',')) {
      const std::size_t equals = part.find('=');
      const std::string name(equals == std::string::npos ? "" : trimmed(part.substr(0, equals)));
      if (equals != std::string::npos && std::ranges::find(names, name) == names.end())
        throw UsageError(fmt::format("{}: {}", option, unknown_name("workload", name, names)));
      if (!bytes_.emplace(name, parse_bytes(option, part.substr(equals + 1))).second)
        throw UsageError(fmt::format("{}: two values for {}", option, name.empty() ? "all workloads" : name));
    }
  }

  [[nodiscard]] Index bytes_for(const Workload& workload) const {
    const auto found = bytes_.find(bytes_.contains(workload.name) ? workload.name : "");
    return found != bytes_.end() ? found->second : usual_bytes_;
  }

 private:
  std::map<std::string, Index> bytes_;
  Index usual_bytes_;
};

std::vector<Index> doubling_sizes(const Workload& workload, const Subject& subject, Index from_bytes,
                                  Index up_to_bytes) {
  std::vector<Index> sizes;
  for (Index size = workload.first_size; size <= max_count; size *= 2) {
    const Index bytes =
        traffic_of(plan_problem(workload, request_for(workload, subject, size))).working_set_bytes;
    const bool is_last = bytes >= up_to_bytes || (workload.last_size > 0 && size >= workload.last_size) ||
                         size > max_count / 2;
    if (is_last || bytes >= from_bytes) sizes.push_back(size);
    if (is_last) break;
  }
  return sizes;
}

}  // namespace

double SweepPlan::effort_s() const {
  return std::accumulate(efforts_s.begin(), efforts_s.end(), 0.0);
}

std::pair<Index, Index> shard_of(const Options& options) {
  if (options.shard.empty()) return {0, 0};
  const std::vector<std::string> parts = split(options.shard, '/');
  if (parts.size() != 2 || parts[0] == "0")
    throw UsageError(fmt::format("--shard: write I/N with I from 1 to N, not {}", in_quotes(options.shard)));
  const Index count = parse_count("--shard", parts[1], 1000);
  return {parse_count("--shard", parts[0], count), count};
}

std::vector<Index> asked_sizes(const Options& options, const Workload& workload, const Inputs& inputs) {
  if (options.sizes.empty()) return {};
  std::vector<Index> sizes = parse_counts("--sizes", options.sizes);
  if (!inputs.empty() && sizes.back() > inputs.fit(workload).size) {
    throw UsageError(fmt::format("--sizes: {} is more than the input's {} {}", count_text(sizes.back()),
                                 count_text(inputs.fit(workload).size), workload.unit));
  }
  return sizes;
}

std::vector<SweepPlan> plan_sweeps(const Options& options, const std::vector<Entry>& entries,
                                   const Inputs& inputs) {
  if (!(options.from.empty() && options.up_to.empty()) && !(options.sizes.empty() && inputs.empty()))
    throw UsageError("--from and --up-to go with neither --sizes nor --input");
  const WorkingSets from("--from", options.from, entries, 0);
  const WorkingSets up_to("--up-to", options.up_to, entries, 256 * mebi);
  std::vector<SweepPlan> plans;
  const auto [shard, shard_count] = shard_of(options);
  for (const Entry& entry : entries) {
    if (shard_count > 0 && (&entry - entries.data()) % shard_count + 1 != shard) continue;
    const Workload& workload = *entry.workload;
    std::vector<Type> dtypes = choose_dtypes(options, workload);
    if (dtypes.empty()) dtypes = {inputs.empty() ? dtypes_of(workload).at(0) : inputs.dtype()};
    for (const Type dtype : dtypes) {
      for (const Subject& subject : subjects_for(workload, dtype, options, inputs)) {
        SweepPlan& plan =
            plans.emplace_back(SweepPlan{&workload, subject, asked_sizes(options, workload, inputs)});
        if (plan.sizes.empty()) {
          plan.sizes = inputs.empty() ? doubling_sizes(workload, subject, from.bytes_for(workload),
                                                       up_to.bytes_for(workload))
                                      : leading_parts(inputs.fit(workload).size, workload.first_size);
        }
        for (const Index size : plan.sizes) {
          const Problem problem =
              plan_problem(workload, request_for(workload, subject, size, inputs.shapes()));
          plan.efforts_s.push_back(effort_s(problem));
          if (size == plan.sizes.back()) inputs.check_values(problem);
        }
      }
    }
  }
  return plans;
}

}  // namespace breakeven
