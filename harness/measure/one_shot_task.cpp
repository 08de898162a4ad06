// One call in this new process, with all that a program must do before its first one.
#include "common/parameters.hpp"
#include "cpu/eviction.hpp"
#include "harness/measure/tasks.hpp"
#include "harness/measure/trial.hpp"

namespace breakeven {

void one_shot_task(const Job& job, const Entry& entry, const Send& send) {
  // The data is there when the clock starts, as in every other series.
  const JobData data(job);
  Rig rig({.isa = job.hardware.isa, .no_gpu_reason = "it is not open yet"}, job.selection);
  const Request request = request_for(*entry.workload, job.subject, job.sizes.front(), data.shapes());
  Bench bench(rig, *entry.workload, request, data.source());
  if (job.cache == Cache::cold)
    cpu::evict(bench.workspace(), bench.workspace().buffers(), rig.host().cache_bytes,
               bench.workspace().workers());
  rig.pool().settle();

  const double start_s = now_s();
  if (is_gpu_series(job.selection.series.front())) rig.open_gpu(job.hardware);
  const Contender contender = contender_for(entry, request.dtype, job.selection, job.variant, rig);
  Measurement row = contender.row(job.subject, request.size, bench.problem());
  with_series(bench, contender, job.tuning, row, [&](Series& series) {
    series.call();
    row.samples_s = {now_s() - start_s};
    row.tuning = series.tuning();
    if (job.checks) check_outputs(bench, series, row);
  });
  send({.kind = Message::Kind::row, .row = row});
}

}  // namespace breakeven
