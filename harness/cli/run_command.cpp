#include <fmt/format.h>

#include <numeric>

#include "common/clock.hpp"
#include "common/quantities.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/limits.hpp"
#include "harness/analysis/recorded.hpp"
#include "harness/cli/budget.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/recording.hpp"
#include "harness/cli/resuming.hpp"
#include "harness/cli/run_folder.hpp"
#include "harness/cli/subject_run.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {
namespace {

constexpr Index most_repeats = 100000;

// Ends the run: measuring on would only lose more.
struct CannotSave : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whoever names sizes or a sample count wants all of them, so then there is no budget unless one is given.
double budget_s(const Options& options, std::size_t subjects) {
  if (!options.budget.empty()) return parse_seconds("--budget", options.budget);
  const bool is_explicit =
      !options.sizes.empty() || !options.up_to.empty() || !options.repeat.empty() || !options.inputs.empty();
  return is_explicit ? 0 : std::max(58.0, 30 * static_cast<double>(subjects) - 62);
}

class Run {
 public:
  explicit Run(const Options& options)
      : options_(options),
        language_(parse_language(options.lang)),
        catalogue_(options.plugins),
        entries_(choose_workloads(options, catalogue_, options.all)),
        inputs_(read_inputs(options, entries_)),
        plans_(plan_sweeps(options, entries_, inputs_)),
        budget_s_(budget_s(options, plans_.size())),
        watch_(watch_from(options)),
        job_(job_from(options)) {
    if ((options.refine && options.no_refine) || (options.one_shot && options.no_one_shot))
      throw UsageError("an option and its --no- form contradict each other");
    if (options.resume && options.out.empty())
      throw UsageError("--resume needs the --out of the run to finish");
    if (!options.repeat.empty()) job_.repeat = parse_count("--repeat", options.repeat, most_repeats);
    job_.sizes_were_asked = !options.sizes.empty() || !inputs_.empty();
    job_.inputs = inputs_.refs();
    const auto& series = job_.selection.series;
    wants_gpu_ = series.empty() || !std::all_of(series.begin(), series.end(), is_cpu_series);
    if (!wants_gpu_) job_.hardware.no_gpu_reason = "--series names none of its series";
    if (!options.against.empty() && options.against != "none") {
      if (configures_gpu(options))
        throw UsageError("a recording cannot follow --device, --device-memory, --streams or --chunk");
      recorded_ = load_recording(options.against, job_.cache, plans_);
      job_.hardware.no_gpu_reason = "--against names a recording in its place";
    }
  }

  int execute() {
    catch_interrupts();
    Progress progress(effort_s() + (wants_probe() ? probe_effort_s : 0), budget_s_);
    if (demands_gpu(options_) && !recorded_) {
      const Machine machine = survey_machine(options_, job_, watch_, progress).machine;
      const std::string instead = configures_gpu(options_) ? ""
                                                           : ". For a recorded GPU, add --against " +
                                                                 shell_word(shipped_recording().string());
      if (!machine.gpu)
        throw Unavailable("there is no GPU to run on, since " + machine.no_gpu_reason + instead);
    }
    RunFolder folder(options_.out, language_);
    for (const std::string& line : inputs_.descriptions()) tell("Read " + line);
    if (plans_.empty()) tell("This shard has no work, since there are fewer workloads than shards.");
    survey(options_.resume ? folder.take_over() : std::nullopt, progress);
    if (const std::string gaps = recorded_ ? unrecorded_text(*recorded_, plans_) : ""; !gaps.empty())
      tell(gaps);

    int status = 0;
    try {
      for (std::size_t number = 0; number < plans_.size(); ++number) sweep(number, folder, progress);
      probe_again_if_beaten(progress);
    } catch (const Interrupted&) {
      status = 130;
    } catch (const CannotSave&) {
      status = 3;
    }
    progress.clear();
    const Results results = finished();
    std::string unsaved;
    try {
      folder.save(results);
    } catch (const UsageError& error) {
      unsaved = error.what();
    }
    show(results, language_, comparison_text);
    const std::string remedy = fmt::format("the same command with --resume --out {} finishes the run",
                                           shell_word(folder.results_path().parent_path().string()));
    if (!unsaved.empty())
      throw Unavailable(fmt::format("{}; what was saved before is whole, and {}", unsaved, remedy));
    folder.announce();
    if (status != 0) tell("Not all is measured; " + remedy);
    return status != 0 || plans_.empty() ? status : status_of(results);
  }

 private:
  // A probe that took most of a short budget would leave nothing to measure.
  [[nodiscard]] bool wants_probe() const {
    return !options_.no_probe && !plans_.empty() && (budget_s_ == 0 || budget_s_ >= 2 * probe_effort_s);
  }

  [[nodiscard]] double effort_s() const {
    return std::accumulate(plans_.begin(), plans_.end(), 0.0,
                           [](double sum, const SweepPlan& plan) { return sum + plan.effort_s(); });
  }

  // Each subject also starts processes, whatever its sizes. On a GPU that takes seconds.
  [[nodiscard]] std::vector<double> weights() const {
    std::vector<double> all;
    all.reserve(plans_.size());
    for (const SweepPlan& plan : plans_) all.push_back(plan.effort_s() + (results_.machine.gpu ? 4 : 0.1));
    return all;
  }

  void survey(std::optional<Results> saved, Progress& progress) {
    const bool probes = wants_probe() && !saved;
    Job job = job_;
    job.task = probes ? Job::Task::probe : Job::Task::describe;
    job.probe.brief = budget_s_ > 0 && budget_s_ < 10 * probe_effort_s;
    progress.begin_step(probes ? probe_effort_s : 0);
    results_ = survey_machine(options_, job, watch_, progress);
    results_.inputs = inputs_.descriptions();
    results_.input_checksums = inputs_.checksums();
    results_.plan = options_.plan_line;
    results_.cache = job_.cache;
    std::tie(results_.shard, results_.shard_count) = shard_of(options_);
    for (const SweepPlan& plan : plans_) results_.unfinished.push_back(plan.subject.label());
    if (!probes && !options_.no_probe && !plans_.empty())
      add_warning(results_, "The budget left no time for the probe, so no limits are shown.");
    if (saved) results_ = resumed(std::move(*saved), results_, plans_);
    std::erase_if(plans_, [&](const SweepPlan& plan) {
      return std::ranges::find(results_.unfinished, plan.subject.label()) == results_.unfinished.end();
    });
    job_.hardware.no_gpu_reason = results_.machine.no_gpu_reason;
    if (results_.machine.gpu || !wants_gpu_ || recorded_) return;

    if (options_.against.empty() && job_.cache == Cache::warm && std::filesystem::exists(shipped_recording()))
      recorded_ = load_recording(shipped_recording(), job_.cache, plans_);
    progress.clear();
    const char* alone = job_.cache == Cache::warm
                            ? "Only the CPU is measured."
                            : "Only the CPU is measured, since the recorded GPU had warm caches.";
    tell(fmt::format("There is no GPU to use, since {}. {}", results_.machine.no_gpu_reason,
                     recorded_ ? "This CPU is set against a GPU recorded on another machine." : alone));
  }

  // On a shared host, the probe can meet a slower CPU than the workloads do.
  void probe_again_if_beaten(Progress& progress) {
    if (options_.no_probe || (budget_s_ > 0 && now_s() - start_s_ + probe_effort_s > budget_s_)) return;
    const auto is_beaten = [](const Measurement& row) {
      return is_cpu_series(row.series) && beats_its_limit(row);
    };
    if (!std::ranges::any_of(finished().measurements, is_beaten)) return;
    Job job = job_;
    job.task = Job::Task::probe;
    job.hardware.no_gpu_reason = "only the CPU is probed again";
    keep_higher_ceilings(results_.probe, survey_machine(options_, job, watch_, progress).probe);
  }

  // Saving takes a twenty-fifth of the time at most, but a new warning does not wait.
  void save_now_and_then(RunFolder& folder, double child_cpu_s) try {
    if (now_s() < next_save_s_ && results_.warnings.size() == saved_warnings_) return;
    const double took_s = elapsed_s([&] { folder.save_data(finished(child_cpu_s)); });
    next_save_s_ = now_s() + 24 * took_s;
    saved_warnings_ = results_.warnings.size();
  } catch (const UsageError& error) {
    throw CannotSave(error.what());
  }

  void sweep(std::size_t number, RunFolder& folder, Progress& progress) {
    const SweepPlan& plan = plans_[number];
    Job job = job_;
    if (budget_s_ > 0) {
      job.run_left_s = std::max(1e-6, budget_s_ - (now_s() - start_s_));
      if (number == 0) for_sweeps_s_ = job.run_left_s;
      const Share share = share_of(weights(), number, for_sweeps_s_, job.run_left_s);
      job.budget_s = share.own_s;
      job.spare_s = share.spare_s;
    }
    const Extras extras{.refines = options_.refine || (!job.sizes_were_asked && !options_.no_refine),
                        .one_shot = options_.one_shot || (options_.series.empty() && !options_.no_one_shot),
                        .recorded = recorded_ ? &*recorded_ : nullptr,
                        .on_size_done = [&](double child_cpu_s) { save_now_and_then(folder, child_cpu_s); }};
    measure_subject(plan, job, extras, watch_, progress, results_);
    std::erase(results_.unfinished, plan.subject.label());
    if (number + 1 < plans_.size()) save_now_and_then(folder, 0);
    progress.clear();
  }

  [[nodiscard]] Results finished(double child_cpu_s = 0) const {
    Results results = results_;
    warn_of_load(results, load_.cores_used_by_others(child_cpu_s));
    if (recorded_) set_against(results, *recorded_);
    if (!results.unfinished.empty()) add_warning(results, unfinished_warning);
    results.usage = usage_with(results_.usage, usage_since(start_s_));
    if (budget_s_ > 0 && now_s() - start_s_ > 1.1 * budget_s_ + 1) {
      add_warning(results,
                  "The run took longer than its budget, since a call that has begun is never cut short.");
    }
    analyse(results);
    return results;
  }

  static int status_of(const Results& results) {
    const auto any = [&](const auto& is_so) {
      return std::any_of(results.measurements.begin(), results.measurements.end(), is_so);
    };
    if (any([](const Measurement& row) {
          return row.status == Status::wrong || row.status == Status::failed;
        }))
      return 1;
    return any([](const Measurement& row) { return row.is_timed(); }) ? 0 : 3;
  }

  const Options& options_;
  Language language_;
  Catalogue catalogue_;
  std::vector<Entry> entries_;
  Inputs inputs_;
  std::vector<SweepPlan> plans_;
  double budget_s_;
  Watch watch_;
  Job job_;
  bool wants_gpu_ = true;
  std::optional<Results> recorded_;
  Results results_;
  cpu::LoadMeter load_;
  double start_s_ = now_s();
  double for_sweeps_s_ = 0;
  double next_save_s_ = 0;
  std::size_t saved_warnings_ = 0;
};

}  // namespace

int run_command(const Options& options) {
  return Run(options).execute();
}

}  // namespace breakeven
