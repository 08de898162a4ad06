#include "harness/runs/computation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/chooser.hpp"
#include "analysis/computer.hpp"
#include "base/text.hpp"
#include "common/parameters.hpp"
#include "cpu/host.hpp"
#include "harness/measure/implementation.hpp"
#include "harness/planning/sweep_plan.hpp"
#include "record/run_file.hpp"

namespace breakeven {
namespace {

Entry only_workload(const ProblemRequest& asked, const Catalogue& catalogue) {
  if (asked.workloads.size() != 1) throw UsageError("compute takes the name of one workload");
  Entry entry = catalogue.find(asked.workloads.front());
  if (asked.inputs.empty() && asked.sizes.empty())
    throw UsageError("compute needs --input FILE, or --sizes N for generated data");
  return entry;
}

SeriesId series_for(const ComputeRequest& request, const Entry& entry) {
  if (const auto* series = std::get_if<SeriesId>(&request.on)) return *series;
  const auto* side = std::get_if<Side>(&request.on);
  return side != nullptr && *side == Side::gpu ? SeriesId::gpu_pageable : usual_cpu_series(entry);
}

// Moves the job to the series that saved results make the fastest for one call, and gives the
// reason.
Notice choose_series(const std::string& results, ComputeJob& job) {
  if (results.empty()) return notices::no_results_named();
  if (!job.work.selection.threads.empty()) return notices::threads_asked_for();

  const Run run = load_run(results);
  const Chooser chooser(run, cpu::describe_host(job.work.hardware.isa), job.work.subject,
                        {.counts_start_up = true});
  const Measurement* row = chooser.at(job.call.size);
  if (row == nullptr) return chooser.why_none();

  job.work.selection.series = {row->series};
  job.call = {job.call.size, row->variant, row->tuning};
  job.work.hardware.gpu_name = gpu_name_of(computer_of(run, *row).machine);
  return notices::fastest_in_results();
}

Measurement computed_row(ComputeJob job, const Watch& watch) {
  const SeriesId series = job.work.selection.series.front();
  if (is_cpu_series(series)) job.work.hardware.no_gpu_reason = notices::gpu_not_asked_for();
  Measurement row = row_from_child(job, watch);
  row.series = series;
  return row;
}

void require_right(const Measurement& row) {
  if (row.status == Status::ok) return;
  const std::string failure = english(notices::in_case(row.series_name(), row.reason));
  if (row.status == Status::skipped) throw Unavailable(failure);
  if (row.status == Status::failed) throw std::runtime_error(failure);
  throw std::runtime_error(
      fmt::format("{}. If `verify` passes, the data's range may be too wide for {}: rescale it{}",
                  failure, row.dtype, row.dtype == "f32" ? " or use --dtype f64" : ""));
}

}  // namespace

Computation::Computation(ComputeRequest request)
    : request_(std::move(request)),
      catalogue_(request_.work.problem.plugins),
      entry_(only_workload(request_.work.problem, catalogue_)),
      inputs_(read_inputs(request_.work.problem, {entry_})) {
  const ProblemRequest& asked = request_.work.problem;
  Selection& selection = request_.work.selection;
  const std::vector<SweepPlan> plans = plan_sweeps(asked, {entry_}, inputs_);
  if (std::max({plans.size(), asked.sizes.size(), selection.threads.size(),
                selection.streams.size(), selection.chunks.size()}) > 1)
    throw UsageError("compute gives one answer, so each option takes one value");

  selection.series = {series_for(request_, entry_)};
  job_ = {assignment_for(request_.work), {plans[0].sizes.back()}};
  job_.work.subject = plans[0].subject;
  job_.work.inputs = inputs_.refs();

  const Workload& workload = *entry_.workload;
  const Problem problem = plan_problem(
      workload, request_for(workload, job_.work.subject, job_.call.size, inputs_.shapes()));
  std::ranges::copy_if(problem.buffers, std::back_inserter(output_buffers_), is_result);
}

void Computation::allocate_outputs() {
  // The child has a copy of its own.
  Index bytes = 0;
  for (const Buffer& buffer : output_buffers_) bytes += 2 * bytes_of(buffer);
  if (bytes > cpu::available_memory_bytes()) {
    throw Unavailable(fmt::format("the answer needs {} of memory, and {} are free",
                                  bytes_text(static_cast<double>(bytes)),
                                  bytes_text(static_cast<double>(cpu::available_memory_bytes()))));
  }
  for (const Buffer& buffer : output_buffers_) {
    job_.outputs.push_back(arrays_.emplace_back(buffer.type, buffer.shape).ref());
    views_.push_back({buffer.type, buffer.shape, arrays_.back().bytes(), buffer.complex});
  }
}

Computation::Route Computation::compute() {
  if (arrays_.empty()) allocate_outputs();
  // One call sends nothing until it is done, however long it rightly takes.
  const Watch watch{
      request_.work.hardware.time_limit_s.value_or(std::numeric_limits<double>::infinity())};

  ComputeJob chosen = job_;
  Notice why;
  if (std::holds_alternative<std::monostate>(request_.on))
    why = choose_series(request_.results, chosen);
  Measurement row = computed_row(chosen, watch);
  const bool has_moved = chosen.work.selection.series != job_.work.selection.series ||
                         chosen.call.variant != job_.call.variant;
  if (row.status == Status::skipped && has_moved) {
    why = notices::series_cannot_run(row.series_name(), row.reason);
    row = computed_row(job_, watch);
  }
  require_right(row);
  return {row.series, why};
}

}  // namespace breakeven
