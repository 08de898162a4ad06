#include "harness/runs/driver.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "analysis/limits.hpp"
#include "base/text.hpp"
#include "harness/measure/implementation.hpp"
#include "harness/planning/cards.hpp"
#include "harness/runs/emulation.hpp"
#include "harness/runs/one_shots.hpp"
#include "harness/runs/own_files.hpp"
#include "harness/runs/resuming.hpp"
#include "harness/runs/subject_run.hpp"
#include "harness/runs/survey.hpp"
#include "harness/sources/listings.hpp"

namespace breakeven {
namespace {

// Ends the run: measuring on would only lose more.
struct CannotSave : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whoever names sizes or a sample count wants all of them, so then there is no budget unless one is
// given.
double budget_for(const RunRequest& request, std::size_t subjects) {
  const ProblemRequest& problem = request.work.problem;
  const bool is_explicit = !problem.sizes.empty() || !request.range.up_to.empty() ||
                           request.repeat > 0 || !problem.inputs.empty();
  return request.budget_s.value_or(is_explicit ? 0 : usual_budget_s(subjects));
}

Notice stage_of(Pass pass, const Subject& subject) {
  constexpr NoticeMaker<1> stages[] = {notices::measuring, notices::filling_in,
                                       notices::measuring_again, notices::timing_one_shots};
  return stages[static_cast<std::size_t>(pass)](subject.label());
}

// By subject and then by size, whichever pass measured them. The one-shots end a subject.
void put_in_order(std::vector<Measurement>& rows) {
  std::map<Subject, std::size_t> places;
  for (const Measurement& row : rows) places.try_emplace(row, places.size());
  std::ranges::stable_sort(rows, {}, [&](const Measurement& row) {
    return std::tuple(places.at(row), is_one_shot(row.series), row.size);
  });
}

// Raises the ceilings of a profile to those of a second one, of the same machine.
void keep_higher_ceilings(HostProfile& host, const HostProfile& again) {
  for (const Mix& mix : mixes) {
    keep_faster(host.memory.*mix.curve, again.memory.*mix.curve);
    keep_faster(host.memory_1_thread.*mix.curve, again.memory_1_thread.*mix.curve);
  }
  keep_faster(host.read_by_threads, again.read_by_threads);
  for (const auto peaks : {&HostProfile::flops, &HostProfile::flops_1_thread}) {
    for (Figure Peaks::*unit : {&Peaks::f32, &Peaks::f64, &Peaks::narrow}) {
      if (again.*peaks.*unit > host.*peaks.*unit) host.*peaks.*unit = again.*peaks.*unit;
    }
  }
}

}  // namespace

RunDriver::RunDriver(RunRequest request, const std::optional<Surroundings>& surroundings)
    : request_(std::move(request)),
      catalogue_(request_.work.problem.plugins),
      entries_(choose_workloads(request_.work.problem, catalogue_)),
      inputs_(read_inputs(request_.work.problem, entries_)),
      plans_(plan_sweeps(request_.work.problem, entries_, inputs_, request_.range)),
      budget_s_(budget_for(request_, plans_.size())),
      watch_(watch_for(request_.work.hardware)),
      job_{.work = assignment_for(request_.work),
           .cache = request_.cache,
           .repeat = request_.repeat},
      sizes_were_asked_(!request_.work.problem.sizes.empty() || !inputs_.empty()),
      // Only now, so that reading the inputs counts against neither the budget nor the load.
      surroundings_(surroundings.value_or(Surroundings())),
      start_s_(surroundings_.clock()) {
  watch_.clock = surroundings_.clock;
  job_.work.inputs = inputs_.refs();

  const std::vector<SeriesId>& series = job_.work.selection.series;
  wants_gpu_ = series.empty() || !std::ranges::all_of(series, is_cpu_series);
  if (!wants_gpu_) job_.work.hardware.no_gpu_reason = notices::no_gpu_series_named();
  if (!request_.card) return;
  if (configures_device(request_.work))
    throw UsageError("a card that is not here cannot follow --device or --device-memory");
  take_card(*request_.card);
  job_.work.hardware.no_gpu_reason = notices::card_named();
}

void RunDriver::take_card(const std::string& name) {
  Card card = load_card(name);
  if (card.cache != job_.cache)
    throw UsageError(printable(name) +
                     ": it differs from this run in --cache, and times with warm caches do not "
                     "tell those with cold ones");
  add_named_defaults(card, all_plans_);

  const Selection& selection = job_.work.selection;
  Fitting& fitting = fitting_.emplace(fitting_of(std::move(card)));
  fitting.structure_of = structures_in(all_plans_);
  fitting.threads = selection.threads;
  fitting.streams = selection.streams;
  fitting.chunks = selection.chunks;
}

// A probe that took most of a short budget would leave nothing to measure.
bool RunDriver::wants_probe() const {
  return request_.probes && !plans_.empty() && (budget_s_ == 0 || budget_s_ >= 2 * probe_effort_s);
}

double RunDriver::effort_s() const {
  return std::accumulate(
      plans_.begin(), plans_.end(), wants_probe() ? probe_effort_s : 0,
      [](double sum_s, const SweepPlan& plan) { return sum_s + plan.effort_s(); });
}

// A prediction's range is wider than the doubling sizes leave open, so refining takes a GPU.
Manner RunDriver::manner(const std::optional<Budget>& budget) const {
  return {.sizes_were_asked = sizes_were_asked_,
          .range_was_asked = !request_.range.up_to.empty(),
          .series_were_asked = !job_.work.selection.series.empty(),
          .refines = run_.machine.gpu && request_.refines.value_or(!sizes_were_asked_),
          .fair_s = budget ? std::optional(budget->fair_s()) : std::nullopt};
}

std::vector<Pass> RunDriver::passes() const {
  const bool refines = manner(std::nullopt).refines;
  // --repeat promises an exact number of samples.
  const bool repeats = refines && request_.repeat == 0;
  const bool one_shots = (run_.machine.gpu || fitting_) &&
                         request_.times_one_shots.value_or(job_.work.selection.series.empty());

  std::vector<Pass> all = {Pass::range};
  if (budget_s_ > 0 || refines) all.push_back(Pass::fill);
  if (repeats) all.insert(all.end(), 2, Pass::repeat);
  if (one_shots) all.push_back(Pass::one_shots);
  if (repeats) all.push_back(Pass::repeat);
  return all;
}

void RunDriver::check_gpu(Progress& progress) const {
  // With a series of the CPU there is something to measure, and a card can stand in for the rest.
  const std::vector<SeriesId>& series = job_.work.selection.series;
  const bool may_take_card =
      request_.takes_usual_card && job_.cache == Cache::warm && !configures_device(request_.work);
  const bool has_cpu = series.empty() || std::ranges::any_of(series, is_cpu_series);
  if (!demands_gpu(request_.work) || fitting_ || (may_take_card && has_cpu && has_cards())) return;

  const Machine machine =
      survey_machine(job_.work.hardware, std::nullopt, watch_, progress).machine;
  if (machine.gpu) return;
  throw Unavailable(
      "there is no GPU to run on, since " + english(machine.no_gpu_reason) +
      (may_take_card ? ". For a card that is not here, add --gpu h100 or another of `list --gpus`"
                     : ""));
}

RunDriver::Ending RunDriver::measure(std::optional<Run> saved, Progress& progress,
                                     const Save& save) {
  if (plans_.empty()) progress.tell(notices::shard_without_work());
  survey(std::move(saved), progress);
  if (!run_.machine.gpu && wants_gpu_ && !fitting_) do_without_gpu(progress);
  if (fitting_ && has_work()) probe_copying(progress);

  try {
    if (fitting_) emulate_own_files(progress);
    take_passes(progress, save);
    probe_again_if_beaten(progress);
  } catch (const Interrupted&) {
    return Ending::interrupted;
  } catch (const CannotSave&) {
    return Ending::cannot_save;
  }
  return Ending::complete;
}

void RunDriver::survey(std::optional<Run> saved, Progress& progress) {
  std::optional<ProbeOptions> probe;
  // The full probe may take a tenth of a budget.
  constexpr double full_probe_s = 15;
  if (wants_probe() && !saved) probe = {.brief = budget_s_ > 0 && budget_s_ < 10 * full_probe_s};
  progress.begin_step(probe ? probe_effort_s : 0);
  run_ = survey_machine(job_.work.hardware, probe, watch_, progress);

  run_.command = request_.command;
  run_.inputs = inputs_.files_with_checksums();
  run_.kind = Experiment{request_.plan, request_.range.shard, job_.work.seed, job_.cache};
  for (const SweepPlan& plan : plans_)
    run_.edit_experiment().unfinished.push_back(plan.subject.label());
  if (!probe && request_.probes && !plans_.empty()) run_.warn(notices::no_time_for_probe());
  for (const SweepPlan& plan : plans_) describe_file(*plan.workload, run_);
  if (saved) run_ = resumed(std::move(*saved), run_, plans_);

  std::erase_if(plans_, [&](const SweepPlan& plan) {
    return std::ranges::count(run_.experiment().unfinished, plan.subject.label()) == 0;
  });
  job_.work.hardware.no_gpu_reason = run_.machine.no_gpu_reason;
}

void RunDriver::do_without_gpu(Progress& progress) {
  const Notice& reason = run_.machine.no_gpu_reason;
  if (job_.cache == Cache::cold) return progress.tell(notices::only_the_cpu_cold(reason));
  if (!request_.takes_usual_card || !has_cards())
    return progress.tell(notices::only_the_cpu(reason));
  take_card(usual_card);
  progress.tell(notices::using_card(reason, gpu_name_of(fitting_->card->machine)));
}

// The card's times with transfers rest on it, so even a run without a probe takes that moment.
void RunDriver::probe_copying(Progress& progress) {
  if (!knows_copying(run_.profile.host))
    run_.profile.host = copying_of_host(job_.work.hardware, watch_, progress);
}

void RunDriver::describe_file(const Workload& workload, Run& run) const {
  const OwnFile* file = file_of(request_.work.problem, catalogue_.find(workload.name));
  WorkloadInfo& info = run.workloads[workload.name];
  // So that it never borrows the recorded times of the workload whose place it took.
  if (!catalogue_.find(workload.name).is_built_in() &&
      has_module(module_folder() / workload.name, "workload"))
    info.checksum = "plug-in";
  if (file == nullptr) {
    if (const Entry& entry = catalogue_.find(workload.name); !entry.is_built_in())
      info.listings = plug_in_listings(entry);
    return;
  }
  info.listings = listings_of_versions(file->source, workload.name);
  info.file = std::filesystem::path(file->path).filename();
  info.checksum = file->checksum;
  run.machine.build[info.file] = verbatim(file->compiled_by);
}

// No time is predicted for a version that has not been checked, as far as it can be.
void RunDriver::emulate_own_files(Progress& progress) {
  Watch watch = watch_;
  watch.on_tick = [&progress] { progress.tick(); };
  for (const SweepPlan& plan : plans_) {
    const auto is_of_subject = [&](const Measurement& row) { return plan.subject == row; };
    const Entry& entry = catalogue_.find(plan.workload->name);
    if (!plan.workload->versions || !can_emulate(entry) ||
        std::ranges::any_of(run_.emulations, is_of_subject))
      continue;
    Assignment work = job_.work;
    work.subject = plan.subject;
    std::ranges::move(emulate_versions(work, entry, request_.work.problem, watch, progress),
                      std::back_inserter(run_.emulations));
  }
}

void RunDriver::describe_plans(const Manner& manner) {
  const Selection& selection = job_.work.selection;
  Experiment& experiment = run_.edit_experiment();
  if (!selection.threads.empty()) experiment.most_threads = std::ranges::max(selection.threads);
  for (const SweepPlan& plan : plans_) {
    const Workload& workload = *plan.workload;
    run_.workloads[workload.name] = {
        workload.family, workload.formula, workload.unit,
        faster_series_left_out(catalogue_.find(workload.name), selection)};
    describe_file(workload, run_);
    if (manner.refines || is_selective(plan, manner)) experiment.is_adaptive = true;
  }
}

void RunDriver::take_passes(Progress& progress, const Save& save) {
  // What writing the results and the report takes.
  constexpr double for_saving = 0.02;
  const std::vector<Pass> all = passes();
  const double begun_s = spent_s();
  std::optional<Budget> budget;
  if (budget_s_ > 0) budget.emplace((1 - for_saving) * budget_s_ - begun_s, all, plans_.size());
  describe_plans(manner(budget));

  for (std::size_t pass = 0; pass < all.size(); ++pass) {
    for (std::size_t number = 0; number < plans_.size(); ++number) {
      const SweepPlan& plan = plans_[number];
      SubjectWork work{
          plan,   manner(budget),       job_,
          watch_, fitting_.has_value(), [&](double child_s) { save_now_and_then(save, child_s); }};
      work.job.work.subject = plan.subject;
      work.watch.on_tick = [&progress] { progress.tick(); };
      std::optional<Allotment> time;
      if (budget) time = budget->allot(pass, number, spent_s() - begun_s);

      progress.begin_stage(stage_of(all[pass], plan.subject));
      if (all[pass] == Pass::one_shots) {
        measure_one_shots(work, time, run_);
      } else {
        const Index repeats_done = std::ranges::count(std::span(all).first(pass), Pass::repeat);
        measure_steps(work, {plan, work.manner, all[pass], repeats_done}, time, progress, run_);
      }

      if (pass + 1 < all.size()) continue;
      std::erase(run_.edit_experiment().unfinished, plan.subject.label());
      if (number + 1 < plans_.size()) save_now_and_then(save, 0);
    }
  }
}

// A new warning does not wait.
void RunDriver::save_now_and_then(const Save& save, double running_child_s) try {
  // So saving takes 4% of the run at most.
  constexpr double pause_per_save = 24;
  const double before_s = spent_s();
  if (before_s < next_save_s_ && run_.warnings.size() == saved_warnings_) return;

  save(run_so_far(running_child_s));
  next_save_s_ = spent_s() + pause_per_save * (spent_s() - before_s);
  saved_warnings_ = run_.warnings.size();
} catch (const UsageError& error) {
  throw CannotSave(error.what());
}

// On a shared host, the probe can meet a slower CPU than the workloads do.
void RunDriver::probe_again_if_beaten(Progress& progress) {
  if (!request_.probes || (budget_s_ > 0 && spent_s() + probe_effort_s > budget_s_)) return;
  const auto is_beaten = [&](const Measurement& row) {
    return is_cpu_series(row.series) && beats_its_limit(run_, row);
  };
  if (std::ranges::none_of(run_.measurements, is_beaten)) return;

  Hardware hardware = job_.work.hardware;
  hardware.no_gpu_reason = notices::gpu_not_asked_for();
  keep_higher_ceilings(run_.profile.host,
                       survey_machine(hardware, ProbeOptions{}, watch_, progress).profile.host);
}

Run RunDriver::run_so_far(double running_child_s) const {
  Run run = run_;
  warn_of_load(run, surroundings_.cores_used_by_others(running_child_s));
  if (fitting_) fit_card(run, *fitting_);
  put_in_order(run.measurements);
  if (!run.experiment().unfinished.empty()) run.warn(notices::interrupted());

  Usage& usage = run.edit_experiment().usage;
  usage = {usage.elapsed_s + spent_s(),
           std::max<double>(usage.peak_host_bytes, static_cast<double>(cpu::peak_memory_bytes()))};
  // A tenth and a second more are the usual overrun of the last size.
  if (budget_s_ > 0 && spent_s() > 1.1 * budget_s_ + 1) run.warn(notices::over_budget());
  return run;
}

}  // namespace breakeven
