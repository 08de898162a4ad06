#include "harness/cli/resuming.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <set>

#include "common/text.hpp"
#include "harness/analysis/conditions.hpp"
#include "harness/analysis/limits.hpp"
#include "harness/analysis/nodes.hpp"
#include "harness/analysis/recorded.hpp"
#include "harness/measure/effort.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {

namespace {

// A file of version 0.1.0 has no checksums. Each description begins with the input's name, shape and type.
void require_same_input(Results& saved, const Results& fresh) {
  const auto shape_of = [](const std::string& description) {
    return description.substr(0, description.find(';'));
  };
  const bool is_checked = saved.input_checksums.size() == saved.inputs.size();
  if (is_checked ? saved.input_checksums != fresh.input_checksums
                 : !std::ranges::equal(saved.inputs, fresh.inputs, {}, shape_of, shape_of)) {
    throw UsageError(
        "--resume: the input has changed since the run in that folder read it; without --resume, a "
        "new run starts");
  }
  if (!is_checked)
    add_warning(saved,
                "This run was resumed without a checksum of its input, which may have changed in between.");
}

}  // namespace

Results resumed(Results saved, const Results& fresh, std::vector<SweepPlan>& plans) {
  if (saved.plan != fresh.plan || saved.shard != fresh.shard || saved.shard_count != fresh.shard_count ||
      !saved.nodes.empty())
    throw UsageError(fmt::format("--resume: the run in that folder is of another command, `{}`",
                                 printable(saved.command)));
  require_same_input(saved, fresh);
  if (!same_hardware(saved.machine, fresh.machine)) {
    throw UsageError(fmt::format("--resume: the run in that folder is of another machine, with {}; GPU: {}",
                                 printable(cpu_text(saved.machine.cpu)), printable(gpu_text(saved.machine))));
  }
  take_back_recording(saved);
  std::erase(saved.warnings, unfinished_warning);
  for (const auto warnings_of : {condition_warnings, ceiling_warnings}) {
    for (const std::string& warning : warnings_of(saved)) std::erase(saved.warnings, warning);
  }

  // What a budget left out is measured now. A size goes whole, since rivals are sampled together.
  const auto place_of = [](const Measurement& row) {
    return std::tuple(row.label(), row.size, row.series.ends_with("one-shot"));
  };
  std::set<std::tuple<std::string, Index, bool>> left_out;
  const auto reopen = [&](const std::string& label) {
    if (std::ranges::find(saved.unfinished, label) == saved.unfinished.end())
      saved.unfinished.push_back(label);
  };
  for (const Measurement& row : saved.measurements) {
    if (row.reason != budget_spent) continue;
    left_out.insert(place_of(row));
    reopen(row.label());
  }
  std::erase_if(saved.measurements, [&](const Measurement& row) { return left_out.contains(place_of(row)); });
  for (SweepPlan& plan : plans) {
    for (std::size_t step = 0; step < plan.sizes.size(); ++step) {
      const auto is_here = [&](const Measurement& row) {
        return row.size == plan.sizes[step] && plan.subject == row;
      };
      if (std::ranges::any_of(saved.measurements, is_here)) {
        plan.efforts_s[step] = 0;
      } else {
        reopen(plan.subject.label());
      }
    }
  }
  if (!saved.unfinished.empty() && saved.command.find(fresh.command) == std::string::npos)
    saved.command += "; " + fresh.command + " --resume";
  return saved;
}

Figures usage_with(const Figures& before, Figures now) {
  now["elapsed_s"] += figure(before, "elapsed_s");
  now["peak_host_bytes"] = std::max(now["peak_host_bytes"], figure(before, "peak_host_bytes"));
  return now;
}

}  // namespace breakeven
