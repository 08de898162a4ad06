#include <fmt/format.h>
#include <breakeven/equality.hpp>

#include "common/differences.hpp"
#include "common/parameters.hpp"
#include "common/series_names.hpp"
#include "cpu/isa.hpp"
#include "harness/library/process_rig.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven::testing {
namespace {

const char* group_of(const SeriesInfo& series) {
  if (series.side == Side::cpu) return "cpu";
  return series.data == Data::device ? "gpu_kernels" : "gpu_transfers";
}

}  // namespace

std::vector<Part> parts_of(const std::string& workload, const std::vector<std::string>& plugins) {
  std::vector<Part> parts;
  for (const Type dtype : dtypes_of(*Catalogue(plugins).find(workload).workload)) {
    for (const char* group : {"cpu", "gpu_kernels", "gpu_transfers"})
      parts.push_back({std::string(name_of(dtype)), group});
  }
  return parts;
}

Outcome check_part(const std::string& workload, const std::vector<std::string>& plugins, const Part& part) {
  const Catalogue catalogue(plugins);
  const Entry& entry = catalogue.find(workload);
  ProcessRig& process = ProcessRig::get();
  const auto turn = process.take_turn();
  try {
    if (part.group != "cpu") process.require_gpu();
  } catch (const Unavailable& error) {
    return {.skipped = std::string("there is no GPU, since ") + error.what()};
  }
  Job job{.subject = {workload, part.dtype}, .selection = {.isas = cpu::built_isas(entry.stem)}};
  if (job.selection.isas.empty()) job.selection.isas = {process.host().isa};
  for (const SeriesInfo& series : all_series) {
    if (group_of(series) == part.group) job.selection.series.emplace_back(series.name);
  }

  Outcome outcome;
  std::map<std::string, std::string> faults;
  verify_task(job, process.rig(), entry, [&](const Message& message) {
    if (message.kind != Message::Kind::row || !message.row) return;
    const Measurement& row = *message.row;
    const std::string who = fmt::format("{} ({})", row.name(), row.variant);
    if (row.status == Status::ok) {
      ++outcome.passed;
    } else if (row.status == Status::skipped) {
      outcome.skipped = row.reason;
    } else if (std::string& fault = faults[who]; fault.empty() || tells_more(row.reason, fault)) {
      fault = row.reason;
    }
  });
  std::set<std::string> reasons;
  for (const auto& [who, reason] : faults) {
    if (reasons.insert(reason).second) outcome.faults.push_back(fmt::format("{}: {}", who, reason));
  }
  if (outcome.passed > 0 || !outcome.faults.empty()) outcome.skipped.clear();
  return outcome;
}

}  // namespace breakeven::testing
