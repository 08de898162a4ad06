#include "harness/runs/predicting.hpp"

#include <cmath>

#include "analysis/prediction.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "common/layout.hpp"
#include "harness/measure/implementation.hpp"
#include "harness/planning/cards.hpp"
#include "harness/runs/build_info.hpp"
#include "harness/runs/driver.hpp"
#include "record/run_file.hpp"

namespace breakeven {
namespace {

// The machine without rows, with the card in it, and the fitting of that card.
std::pair<Run, Fitting> machine_with_card(const PredictRequest& request) {
  Run run = new_run(request.command);
  std::optional<Card> own;
  if (request.machine.empty()) {
    own = load_card(usual_card);
    run.machine = own->machine;
    run.profile = own->profile;
    run.warn(notices::for_recorded_machine());
  } else {
    const Run source = load_run(request.machine);
    if (!Model(computer_of(source)).knows_cpu())
      throw UsageError(printable(request.machine) +
                       ": it has no probe of a CPU; make one with `breakeven probe --out DIR`");
    run.machine = source.machine;
    run.profile = source.profile;
    if (Model(computer_of(source)).knows_gpu()) own = card_of(source);
  }

  if (!own && !request.card) run.warn(notices::recorded_gpu_stands_in());
  const bool is_own = own && !request.card;
  Card card = is_own ? std::move(*own) : load_card(request.card.value_or(usual_card));
  if (!is_whole(card.profile.card))
    throw UsageError("--gpu: that file has no whole probe of a GPU");
  if (!is_own || !run.machine.gpu) {
    run.recording = in_computer(card, run.machine, run.profile.host);
    run.machine.gpu.reset();
    run.machine.no_gpu_reason = notices::card_named();
    run.profile.card = {};
  }
  return {std::move(run), fitting_of(std::move(card))};
}

Type one_dtype(const PredictRequest& request) {
  const std::vector<Type>& dtypes = request.problem.dtypes;
  if (dtypes.size() > 1) throw UsageError("predict takes one --dtype");
  return dtypes.empty() ? Type::f32 : dtypes.front();
}

Run with_assumptions(Run run, const PredictRequest& request) {
  if (!request.assumptions.empty()) run.warn(notices::figures_assumed(request.assumptions));
  return assuming(std::move(run), request.what_if, std::string(name_of(one_dtype(request))));
}

std::vector<Index> predicted_sizes(const PredictRequest& request, double item_bytes,
                                   double device_bytes) {
  if (!request.problem.sizes.empty()) {
    if (static_cast<double>(request.problem.sizes.back()) * item_bytes >
        static_cast<double>(max_problem_bytes))
      throw UsageError("--sizes: the data may have " + bytes_text(max_problem_bytes) + " at most");
    return request.problem.sizes;
  }

  // Far past all caches and fixed costs, so that larger sizes would change nothing.
  constexpr Index most_items = 4 * gibi;
  const double most_bytes = std::min<double>(16 * gibi, device_bytes);
  std::vector<Index> sizes = {1};
  while (sizes.back() < most_items &&
         static_cast<double>(2 * sizes.back()) * item_bytes <= most_bytes)
    sizes.push_back(2 * sizes.back());
  return sizes;
}

Run predict_from_counts(const PredictRequest& request) {
  const double item_bytes = request.counts.bytes_in + request.counts.bytes_out;
  if (item_bytes == 0)
    throw UsageError("--bytes-in and --bytes-out are both 0, so the work has no effect");
  if (is_integer(one_dtype(request))) throw UsageError("predict takes --dtype f32 or f64");

  Run run = with_assumptions(machine_with_card(request).first, request);
  run.kind = request.counts;
  const std::optional<DeviceInfo>& gpu = gpu_machine(run).gpu;
  const auto device_bytes =
      static_cast<double>(gpu && gpu->memory_bytes > 0 ? gpu->memory_bytes : max_problem_bytes);
  const std::vector<Index> sizes = predicted_sizes(request, item_bytes, device_bytes);
  if (static_cast<double>(sizes.back()) * item_bytes > device_bytes)
    run.warn(notices::too_large_for_gpu(Amount{Unit::bytes, device_bytes}));
  return with_predicted_rows(std::move(run), std::string(name_of(one_dtype(request))), sizes);
}

// With assumed figures the card is no longer the one that was recorded, and only lends its kernels.
void fit_assumed_card(Run& run, Fitting fitting, const PredictRequest& request) {
  fitting.repetition = request.counts;
  if (!request.assumptions.empty()) {
    if (!fitting.card->rows.empty()) fitting.reference = fitting.card;
    fitting.card = std::make_shared<const Card>(
        Card{run.recording.value_or(Recording{run.machine, run.profile, run.date})});
  }
  fit_card(run, fitting);

  // From here on, a row's counts are those of a whole call.
  const double passes = request.counts.passes;
  for (Measurement& row : run.measurements) {
    row.flops *= passes;
    for (Index* bytes : {&row.bytes, &row.written_bytes})
      *bytes = std::llround(std::min<double>(passes * static_cast<double>(*bytes), 0x1p62));
  }
}

// The series that decide the verdicts.
constexpr SeriesId gpu_series[] = {
    SeriesId::gpu_kernel,  SeriesId::gpu_resident,  SeriesId::gpu_pageable,   SeriesId::gpu_pinned,
    SeriesId::gpu_streams, SeriesId::gpu_zero_copy, SeriesId::gpu_registered, SeriesId::gpu_staged};

// For a CPU that is not here. Its times are the file's if that has them, and otherwise the model's.
void add_rows_of(const SweepPlan& plan, const Run* saved, Run& run) {
  const Workload& workload = *plan.workload;
  run.workloads[workload.name] = {workload.family, workload.formula, workload.unit};
  const std::optional<Rows> known =
      saved != nullptr ? std::optional(Rows(*saved, plan.subject)) : std::nullopt;
  for (const Index size : plan.sizes) {
    const Problem problem = plan.problem_at(size);
    const auto row_of = [&](SeriesId series) {
      return Implementation{.series = &info_of(series)}.row(plan.subject, size, problem);
    };
    if (const Measurement* measured = known ? known->fastest_at(size, on_cpu) : nullptr) {
      run.measurements.push_back(*measured);
      run.measurements.back().node = 0;
    } else {
      Measurement& row = run.measurements.emplace_back(row_of(SeriesId::cpu_threads));
      set_time(row, predicted_cpu_time(computer_of(run), step_of(row), steps_of(row)));
    }
    for (const SeriesId series : gpu_series) run.measurements.push_back(row_of(series));
  }
}

void repeat_cpu_rows(Run& run, double passes) {
  for (Measurement& row : run.measurements) {
    if (passes == 1 || !on_cpu(row) || !row.is_timed()) continue;
    const auto [fastest_s, slowest_s] = std::ranges::minmax(row.samples_s);
    set_time(row, {passes * row.low_s.value_or(fastest_s), passes * time_of(row),
                   passes * row.high_s.value_or(slowest_s)});
  }
}

Run predict_for_another_cpu(const PredictRequest& request) {
  const Catalogue catalogue(request.problem.plugins);
  const std::vector<Entry> entries = choose_workloads(request.problem, catalogue);
  const std::vector<SweepPlan> plans =
      plan_sweeps(request.problem, entries, read_inputs(request.problem, entries));
  auto [machine, fitting] = machine_with_card(request);
  Run run = with_assumptions(std::move(machine), request);
  run.kind = request.counts;

  std::optional<Run> saved;
  if (!request.machine.empty() && !request.what_if.changes_cpu()) saved = load_run(request.machine);
  for (const SweepPlan& plan : plans) add_rows_of(plan, saved ? &*saved : nullptr, run);
  repeat_cpu_rows(run, request.counts.passes);
  fitting.structure_of = structures_in(plans);
  if (!run.recording) run.recording = Recording{run.machine, run.profile, fitting.card->date};
  fit_assumed_card(run, fitting, request);
  return run;
}

Run predict_for_this_cpu(const PredictRequest& request, Progress& progress) {
  // Enough for the CPU's series to reach the largest size.
  constexpr double workload_s = 12;
  RunRequest measuring{.work = {request.problem},
                       .probes = false,
                       .times_one_shots = false,
                       .card = request.card.value_or(usual_card),
                       .command = request.command};
  if (request.problem.sizes.empty())
    measuring.budget_s = workload_s * static_cast<double>(request.problem.workloads.size());

  RunDriver driver(measuring);
  if (driver.measure(std::nullopt, progress, [](const Run& /*so_far*/) {}) !=
      RunDriver::Ending::complete)
    throw Interrupted();
  Run run = with_assumptions(driver.run_so_far(), request);
  if (const Prediction& counts = request.counts; counts.reuse * counts.launches * counts.passes > 1)
    run.kind = counts;
  repeat_cpu_rows(run, request.counts.passes);
  fit_assumed_card(run, driver.fitting().value_or(Fitting{}), request);
  return run;
}

}  // namespace

Run predict(const PredictRequest& request, Progress& progress) {
  if (request.problem.workloads.empty()) return predict_from_counts(request);
  const bool is_this_cpu = request.machine.empty() && !request.what_if.changes_cpu();
  return is_this_cpu ? predict_for_this_cpu(request, progress) : predict_for_another_cpu(request);
}

}  // namespace breakeven
