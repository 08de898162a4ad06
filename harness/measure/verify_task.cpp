// Every contender on every case, without timing.
#include "common/parameters.hpp"
#include "harness/measure/check_cases.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven {

void verify_task(const Job& job, Rig& rig, const Entry& entry, const Send& send) {
  const Workload& workload = *entry.workload;
  const std::vector<Contender> contenders =
      list_contenders(entry, parse_dtype(job.subject.dtype), job.selection, rig);
  const auto ended_a_child = [&](const Measurement& row) {
    const auto same = [&](const Measurement& fault) { return same_contender(fault, row); };
    return std::any_of(job.crashed.begin(), job.crashed.end(), same) ||
           std::any_of(job.hung.begin(), job.hung.end(), same);
  };
  const JobData data(job);
  std::vector<CheckCase> cases = check_cases(workload, job.subject, job.seed, job.sizes);
  if (!job.inputs.empty()) {
    cases.resize(1);
    cases[0].source = data.source();
  }

  for (const CheckCase& check : cases) {
    Measurement marker{check.subject};
    marker.size = check.size;
    send({.kind = Message::Kind::working, .row = marker});
    Bench bench(rig, workload, request_for(workload, check.subject, check.size, data.shapes()), check.source);
    for (const Contender& contender : contenders) {
      Measurement row = contender.row(check.subject, check.size, bench.problem());
      if (ended_a_child(row)) continue;
      if (contender.unavailable.empty()) send({.kind = Message::Kind::working, .row = row});
      row = check_contender(bench, contender, check);
      if (row.status == Status::wrong || row.status == Status::failed)
        row.reason = check.label() + ": " + row.reason;
      send({.kind = Message::Kind::row, .row = row});
    }
  }
}

}  // namespace breakeven
