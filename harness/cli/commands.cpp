// What the commands share.
#include "harness/cli/commands.hpp"

#include <fmt/format.h>

#include "common/clock.hpp"
#include "common/results_file.hpp"
#include "cpu/host.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/conditions.hpp"
#include "harness/analysis/diagnosis.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/run_folder.hpp"

namespace breakeven {

Results blank_results(const Options& options) {
  return {.version = version(), .date = utc_now("%Y-%m-%dT%H:%M:%SZ"), .command = options.command_line};
}

void show(Results results, Language language, std::string (*text)(const Results&, std::size_t width)) {
  const Speaking speaking(language);
  analyse(results);
  print(text(results, output_width()));
  for (const std::string& warning : results.warnings) tell(tr("Warning: {}", retranslated(warning)));
}

int present(Results results, const Options& options, std::string (*text)(const Results&, std::size_t)) {
  const Language language = parse_language(options.lang);
  analyse(results);
  if (results.verdicts.empty()) throw UsageError("no size has times of both a CPU and a GPU series");
  std::optional<RunFolder> folder;
  if (!options.out.empty()) folder.emplace(options.out, language).save(results);
  if (options.json) {
    print(verdicts_text(results));
  } else {
    show(results, language, text);
  }
  if (folder) folder->announce();
  return 0;
}

std::filesystem::path shipped_recording() {
  return installation_root() / "share" / "breakeven" / "h100.json";
}

Results survey_machine(const Options& options, const Job& job, Watch watch, Progress& progress) {
  Results results = blank_results(options);
  results.seed = job.seed;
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
  add_warning(results, sharing_warning(results.machine));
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
  if (!is_busy(results.machine.cpu, cores_used_by_others)) return;
  // A resumed run may have one already.
  std::erase_if(results.warnings,
                [](const std::string& text) { return text.starts_with("Other programs kept"); });
  add_warning(results, fmt::format("Other programs kept {:.1f} of the {} cores busy, which slows the CPU's "
                                   "side most. Repeat the run on an idle machine.",
                                   cores_used_by_others, results.machine.cpu.threads));
}

}  // namespace breakeven
