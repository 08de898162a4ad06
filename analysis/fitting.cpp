#include "analysis/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/curves.hpp"
#include "analysis/model_error.hpp"
#include "analysis/own_kernels.hpp"

namespace breakeven {
namespace {

// A user's files can give the same size and parameters other extents, which the bytes reveal.
using ProblemKey = std::tuple<Subject, Index, SeriesId, Index, Index>;

ProblemKey key_of(const Measurement& row) {
  return {row, row.size, row.series, row.bytes, row.written_bytes};
}

// Without any result.
Measurement blank_of(const Measurement& row) {
  Measurement blank{row, row.size, row.series};
  blank.status = Status::skipped;
  blank.flops = row.flops;
  for (const auto field :
       {&Measurement::bytes, &Measurement::written_bytes, &Measurement::working_set_bytes,
        &Measurement::upload_bytes, &Measurement::download_bytes, &Measurement::steps})
    blank.*field = row.*field;
  return blank;
}

// The first row of each series at a size stands for all its variants and settings.
class FirstOfSeries {
 public:
  bool operator()(const Measurement& row) {
    return seen_.emplace(row, row.size, row.series).second;
  }

 private:
  std::set<std::tuple<Subject, Index, SeriesId>> seen_;
};

std::string checksum_in(const std::map<std::string, WorkloadInfo>& workloads,
                        const std::string& name) {
  return workloads.contains(name) ? workloads.at(name).checksum : "";
}

// Without the workload's description, a run's own rows tell whether its problem can be screened.
bool has_screened(const Rows& rows, Index size) {
  return std::ranges::any_of(rows.all(), [&](const Measurement* row) {
    return row->size == size && row->screen_flops > 0 && is_gpu_series(row->series);
  });
}

class Fitter {
 public:
  Fitter(const Run& run, const Fitting& fitting)
      : run_(run), fitting_(fitting), computer_(computer_of(run)), model_(computer_) {
    for (const Measurement& row : fitting.card->rows) recorded_[key_of(row)].push_back(&row);
  }

  void add_subject(const Rows& rows) {
    const std::string& name = rows.subject().workload;
    const std::string checksum = checksum_in(run_.workloads, name);
    const bool card_has_it = std::ranges::count(fitting_.card->rows, name, &Subject::workload) > 0;
    is_same_code_ = checksum == checksum_in(fitting_.card->workloads, name) &&
                    (card_has_it || checksum.empty());
    kernels_.clear();
    if (is_same_code_)
      kernels_ = KernelModel::all_for(rows.subject(), *fitting_.card, *fitting_.reference);
    versions_.clear();
    if (!is_same_code_) versions_ = OwnKernels::all_for(run_, rows.subject());
    seems_to_reread_ = !fitting_.structure_of && seems_to_reread(rows);
    FirstOfSeries is_first;
    for (const Measurement* row : rows.all()) {
      if (is_cpu_series(row->series)) {
        fitted.push_back(*row);
      } else if (is_first(*row)) {
        add_series(rows, *row);
      }
    }
  }

  std::vector<Measurement> fitted;
  std::vector<Notice> warnings;

 private:
  void add_series(const Rows& rows, const Measurement& own) {
    Structure structure = fitting_.structure_of
                              ? fitting_.structure_of(own)
                              : Structure{.items = own.size,
                                          .rereads = seems_to_reread_,
                                          .may_screen = has_screened(rows, own.size)};
    structure.steps = std::max<Index>(1, own.steps);
    const auto found = recorded_.find(key_of(own));
    if (found != recorded_.end() && is_same_code_ && !structure.has_own_values &&
        holds_here(*found->second.front())) {
      for (const Measurement* row : found->second) {
        fitted.push_back(*row);
        fitted.back().source = Origin::recorded;
        fitted.back().node = 0;
      }
    } else if (model_.knows_gpu() && !versions_.empty()) {
      add_versions(rows, own, structure);
    } else if (model_.knows_gpu()) {
      add_predictions(rows, own, structure);
    } else {
      fitted.emplace_back(blank_of(own)).reason = notices::not_recorded(run_.machine.no_gpu_reason);
    }
  }

  // Virtual machines share one name over hosts that differ by a factor of two.
  [[nodiscard]] bool has_same_host() const {
    // Two probes of one machine differ by less.
    constexpr double alike = 1.1;
    const HostProfile& here = run_.profile.host;
    const HostProfile& there = fitting_.card->profile.host;
    if (!same_cpu(run_.machine.cpu, fitting_.card->machine.cpu)) return false;
    return !knows_copying(here) || !knows_copying(there) ||
           std::abs(std::log(last_rate(here.memory.copy) / last_rate(there.memory.copy))) <
               std::log(alike);
  }

  // Only the same host copies from ordinary memory as the recorded one did.
  [[nodiscard]] bool holds_here(const Measurement& row) const {
    const SeriesInfo& series = info_of(row.series);
    const Prediction& repetition = fitting_.repetition;
    if (repetition.reuse * repetition.launches * repetition.passes > 1 ||
        settings_of(row).front().tuning != Tuning{})
      return false;
    if (series.data == Data::device || has_same_host()) return true;
    const auto moved = static_cast<double>(row.upload_bytes + row.download_bytes);
    return series.data == Data::pinned &&
           moved / time_of(row) <= feeding_bytes_per_s(run_.machine, run_.profile.host);
  }

  [[nodiscard]] std::vector<Measurement> settings_of(const Measurement& own) const {
    const SeriesInfo& series = info_of(own.series);
    std::vector<Measurement> all = {blank_of(own)};
    if (series.has(knob::threads))
      sweep_over(all, &Measurement::tuning, "threads", fitting_.threads, &Tuning::threads);
    if (series.has(knob::streams))
      sweep_over(all, &Measurement::tuning, "streams", fitting_.streams, &Tuning::streams);
    if (series.has(knob::chunk))
      sweep_over(all, &Measurement::tuning, "chunk", fitting_.chunks, &Tuning::chunk_items);
    return all;
  }

  void add_predictions(const Rows& rows, Measurement own, const Structure& structure) {
    // Where the work depends on the data, the CPU's run has counted it.
    if (const Measurement* cpu = rows.fastest_at(own.size, on_cpu)) own.flops = cpu->flops;
    Case one = case_of(rows, own, structure);
    for (const KernelModel* kernel : kernels_for(own, one)) {
      one.kernel = kernel_time(kernel, own, one);
      for (Measurement& row : settings_of(own)) {
        if (kernel != nullptr) kernel->describe(row);
        if (is_one_shot(row.series)) row.variant = name_of(SeriesId::gpu_pageable);
        predict_row(computer_, one, row);
        fitted.push_back(std::move(row));
      }
    }
    if (kernels_.empty())
      warnings.push_back(notices::workload_not_recorded(own.workload).about(own.workload));
    if (!kernels_.empty() && structure.has_own_values)
      warnings.push_back(notices::recorded_on_other_values(own.workload).about(own.workload));
  }

  // Null stands for a workload that was never recorded. A screen is used only where it pays.
  [[nodiscard]] std::vector<const KernelModel*> kernels_for(const Measurement& own,
                                                            const Case& one) const {
    const auto time_s = [&](const KernelModel& kernel) {
      return kernel.at(own.size, one.work, false).median_s;
    };
    std::vector<const KernelModel*> kernels;
    for (const KernelModel& kernel : kernels_) {
      if (!kernel.screens() ||
          (one.structure.may_screen && time_s(kernel) <= time_s(kernels_.back())))
        kernels.push_back(&kernel);
    }
    if (kernels.empty() || !info_of(own.series).has(knob::variants)) kernels.resize(1);
    return kernels;
  }

  void add_versions(const Rows& rows, const Measurement& own, const Structure& structure) {
    // About what a plain loop does on one core.
    constexpr double guessed_flops = 2e9;
    const std::vector<const Measurement*> on_cpus = rows.timed_at(own.size, on_cpu);
    Case one = case_of(rows, own, structure);
    if (own.flops == 0) {
      warnings.push_back(notices::operations_not_declared(own.workload).about(own.workload));
      if (const Measurement* cpu = rows.fastest_at(own.size, on_cpu))
        one.work.flops = guessed_flops * time_of(*cpu) *
                         static_cast<double>(std::max<Index>(1, cpu->tuning.threads));
    }
    for (const OwnKernels& version : versions_) {
      const Measurement& outcome = version.outcome();
      one.kernel = version.at(own.size, one.work, model_);
      for (Measurement& row : settings_of(own)) {
        row.variant = is_one_shot(row.series) ? name_of(SeriesId::gpu_pageable) : outcome.variant;
        if (outcome.status == Status::ok && !on_cpus.empty()) {
          predict_row(computer_, one, row);
        } else if (outcome.status == Status::ok || is_one_shot(row.series)) {
          continue;
        } else {
          row.source = Origin::emulated;
          row.status = outcome.status;
          row.reason =
              outcome.status == Status::skipped
                  ? outcome.reason
                  : notices::under_emulation(Amount{Unit::size, outcome.size}, outcome.reason);
        }
        fitted.push_back(std::move(row));
      }
    }
  }

  [[nodiscard]] Case case_of(const Rows& rows, const Measurement& own,
                             const Structure& structure) const {
    // One model of card has been seen with buses this far apart.
    constexpr double least_published_bus_share = 0.62;
    const Prediction& repetition = fitting_.repetition;
    const Measurement* threads = rows.fastest_at(own.size, in_series(SeriesId::cpu_threads));
    Case one{.work = work_of(own),
             .structure = structure,
             .cpu_s = threads != nullptr ? time_of(*threads) : 0,
             .reuse = repetition.reuse};
    one.work.rereads = structure.rereads || !structure.obstacle.empty() ||
                       repetition.launches * repetition.passes > 1;
    if (fitting_.card->date.empty()) one.least_bus_share = least_published_bus_share;
    return one;
  }

  [[nodiscard]] Ranged kernel_time(const KernelModel* kernel, const Measurement& own,
                                   const Case& one) const {
    Ranged once = kernel == nullptr ? Ranged{model_.kernel_s(one.work, at_best),
                                             model_.kernels_s(own), model_.kernels_s(own, at_worst)}
                                    : kernel->at(own.size, one.work, one.structure.has_own_values);
    // No doubt takes a kernel past the card's limits.
    Work binding = one.work;
    if (kernel != nullptr && kernel->screens()) binding.flops = 0;
    const double floor_s = model_.kernel_s(binding, {.arithmetic = 1, .memory = 1});
    once.low_s = std::max(once.low_s, std::min(floor_s, once.median_s));
    const auto repeated_s = [&](double seconds) {
      return model_.repeated_s(seconds, fitting_.repetition.launches, fitting_.repetition.passes);
    };
    return {repeated_s(once.low_s), repeated_s(once.median_s), repeated_s(once.high_s)};
  }

  const Run& run_;
  const Fitting& fitting_;
  Computer computer_;
  Model model_;
  std::map<ProblemKey, std::vector<const Measurement*>> recorded_;
  // Of the present subject.
  bool is_same_code_ = true;
  std::vector<KernelModel> kernels_;
  std::vector<OwnKernels> versions_;
  bool seems_to_reread_ = false;
};

}  // namespace

void fit_card(Run& run, const Fitting& fitting) {
  if (!run.recording) run.recording = in_computer(*fitting.card, run.machine, run.profile.host);
  Fitter fitter(run, fitting);
  for (const Rows& rows : rows_by_subject(run)) fitter.add_subject(rows);
  run.measurements = std::move(fitter.fitted);
  add_warnings(run.warnings, fitter.warnings);
}

void take_out_card(Run& run) {
  if (!run.recording) return;
  run.recording.reset();
  FirstOfSeries is_first;
  std::vector<Measurement> rows;
  for (Measurement& row : run.measurements) {
    if (is_cpu_series(row.series)) {
      rows.push_back(std::move(row));
    } else if (is_first(row)) {
      rows.emplace_back(blank_of(row)).reason = run.machine.no_gpu_reason;
    }
  }
  run.measurements = std::move(rows);
}

}  // namespace breakeven
