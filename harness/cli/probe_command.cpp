#include <fmt/format.h>

#include "common/clock.hpp"
#include "common/quantities.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/analysis/analysis.hpp"

#include "harness/cli/commands.hpp"
#include "harness/cli/run_folder.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {

int probe_command(const Options& options) {
  Job job = job_from(options);
  job.task = Job::Task::probe;
  if (!options.bytes.empty()) job.probe.asked_bytes = parse_bytes("--bytes", options.bytes);
  if (!options.up_to.empty()) job.probe.largest_bytes = parse_bytes("--up-to", options.up_to);
  if (job.probe.largest_bytes < 64 * kibi) throw UsageError("--up-to: the least is 64K");
  const Watch watch = watch_from(options);
  const Language language = parse_language(options.lang);
  std::optional<RunFolder> folder;
  if (!options.out.empty()) folder.emplace(options.out, language);

  catch_interrupts();
  const double start_s = now_s();
  const cpu::LoadMeter load;
  Progress progress(probe_effort_s, 0);
  if (!options.device.empty() || !options.bytes.empty()) {
    Job glance = job;
    glance.task = Job::Task::describe;
    const Machine machine = survey_machine(options, glance, watch, progress).machine;
    if (!machine.gpu)
      throw Unavailable(fmt::format("{} needs a GPU, but {}", options.bytes.empty() ? "--device" : "--bytes",
                                    machine.no_gpu_reason));
  }
  progress.begin_step(probe_effort_s);
  Results results = survey_machine(options, job, watch, progress);
  progress.clear();
  if (job.probe.asked_bytes > 0)
    results.probe.figures["asked_bytes"] = static_cast<double>(job.probe.asked_bytes);
  warn_of_load(results, load.cores_used_by_others());
  results.usage = usage_since(start_s);
  analyse(results);

  if (folder) folder->save(results);
  show(results, language, probe_text);
  if (folder) tell("Report: " + folder->report_path().string());
  return 0;
}

}  // namespace breakeven
