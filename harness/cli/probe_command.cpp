#include <fmt/format.h>

#include "common/clock.hpp"
#include "common/quantities.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/run_folder.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {

Results survey_machine(const Options& options, const Job& job, Watch watch, Progress& progress) {
  Results results{.version = version(),
                  .date = utc_now("%Y-%m-%dT%H:%M:%SZ"),
                  .command = options.command_line,
                  .seed = job.seed};
  add_warning(results, build_warning());
  watch.on_tick = [&] { progress.draw(); };
  watch.on_message = [&](const Message& message) {
    if (message.kind == Message::Kind::warning) add_warning(results, message.text);
    if (!message.machine || !message.probe) return;
    results.machine = *message.machine;
    results.probe = *message.probe;
    progress.set_detail(message.text);
  };
  if (job.task == Job::Task::probe) progress.begin_stage("Probing the machine");
  if (const std::optional<Fault> fault = run_child(job, watch)) {
    // The GPU's part comes first. Without a description, starting CUDA is what failed, and the CPU can do
    // without it.
    if (results.machine.cpu.threads == 0 && job.hardware.no_gpu_reason.empty()) {
      Job without_gpu = job;
      without_gpu.hardware.no_gpu_reason = "starting CUDA failed: " + fault->row.reason;
      return survey_machine(options, without_gpu, watch, progress);
    }
    if (results.machine.cpu.threads == 0) throw std::runtime_error("the probe failed: " + fault->row.reason);
    add_warning(results, "The probe did not finish, so some limits are missing: " + fault->row.reason + ".");
  }
  results.machine.build = build_info();
  if (results.machine.gpu && !results.machine.gpu->has_machine_code) {
    add_warning(results,
                "This build has no machine code for this GPU, so the driver compiles the kernels at start, "
                "and they may be slower. Run ./run build on this machine.");
  }
  return results;
}

Figures usage_since(double start_s) {
  return {{"elapsed_s", now_s() - start_s},
          {"peak_host_bytes", static_cast<double>(cpu::peak_memory_bytes())}};
}

void warn_of_load(Results& results, double cores_used_by_others) {
  if (cores_used_by_others < std::max(0.25, 0.05 * static_cast<double>(results.machine.cpu.threads))) return;
  add_warning(results, fmt::format("Other programs kept {:.1f} of the {} cores busy, which slows the CPU's "
                                   "side most. Repeat the run on an idle machine.",
                                   cores_used_by_others, results.machine.cpu.threads));
}

int probe_command(const Options& options) {
  Job job = job_from(options);
  job.task = Job::Task::probe;
  if (!options.bytes.empty()) job.probe.asked_bytes = parse_bytes("--bytes", options.bytes);
  if (!options.up_to.empty()) job.probe.largest_bytes = parse_bytes("--up-to", options.up_to);
  if (job.probe.largest_bytes < 64 * kibi) throw UsageError("--up-to: the least is 64K");
  const Watch watch = watch_from(options);
  std::optional<RunFolder> folder;
  if (!options.out.empty()) folder.emplace(options.out);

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
  print(probe_text(results, output_width()));
  for (const std::string& warning : results.warnings) tell("Warning: " + warning);
  if (folder) tell("Report: " + folder->report_path().string());
  return 0;
}

}  // namespace breakeven
