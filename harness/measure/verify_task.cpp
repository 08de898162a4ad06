// Every contender on every case, without timing.
#include "common/parameters.hpp"
#include "harness/measure/mistakes.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven {

void verify_task(const Job& job, Rig& rig, const Entry& entry, const Send& send) {
  const Workload& workload = *entry.workload;
  std::vector<Contender> contenders =
      list_contenders(entry, parse_dtype(job.subject.dtype), job.selection, rig);
  for (const CheckCase& check : canary_cases(workload, job.subject)) {
    for (const Side side : {Side::cpu, Side::gpu})
      mark_mistakes(rig, workload, check, side, contenders, announcer(job, check.subject, check.size, send));
  }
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
      if (ended_a_child(job, row)) continue;
      if (contender.unavailable.empty()) send({.kind = Message::Kind::working, .row = row});
      row = check_contender(bench, contender, check);
      if (row.status == Status::wrong || row.status == Status::failed)
        row.reason = check.label() + ": " + row.reason;
      send({.kind = Message::Kind::row, .row = row});
    }
  }
}

}  // namespace breakeven
