// One run of one series, with its outputs handed to the main process.
#include <cstring>

#include "common/parameters.hpp"
#include "harness/measure/search_space.hpp"
#include "harness/measure/tasks.hpp"
#include "harness/measure/trial.hpp"

namespace breakeven {

void compute_task(const Job& job, Rig& rig, const Entry& entry, const Send& send) {
  const JobData data(job);
  const Request request = request_for(*entry.workload, job.subject, job.sizes.front(), data.shapes());
  const Contender contender = contender_for(entry, request.dtype, job.selection, job.variant, rig);
  Source source = data.source();
  // A GPU series may pin its inputs, which a driver need not allow for a shared file.
  source.reads_in_place = contender.series->side == Side::cpu;
  source.is_answer = true;
  Bench bench(rig, *entry.workload, request, source);
  Measurement row = contender.row(job.subject, request.size, bench.problem());
  send({.kind = Message::Kind::working, .row = row});

  const Tuning tuning = job.tuning == Tuning{}
                            ? search_space(contender, bench.workspace(), rig.host()).starts.front()
                            : job.tuning;
  with_series(bench, contender, tuning, row, [&](Series& series) {
    check_series(bench, series, row);
    const Pointers outputs = series.outputs();
    auto target = job.outputs.begin();
    for (std::size_t b = 0; b < bench.problem().buffers.size(); ++b) {
      if (!is_output(bench.problem().buffers[b])) continue;
      const SharedArray array(*target++);
      std::memcpy(array.bytes().data(), outputs[b], array.bytes().size());
    }
  });
  send({.kind = Message::Kind::row, .row = row});
}

}  // namespace breakeven
