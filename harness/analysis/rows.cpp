#include "harness/analysis/rows.hpp"

#include "common/language.hpp"
#include "common/series_names.hpp"

namespace breakeven {
namespace {

bool is_gpu_from(const Measurement& row, Data data) {
  const SeriesInfo* info = series_info(row.series);
  return info != nullptr && info->side == Side::gpu && info->data == data;
}

std::string english_unit(const Results& results, const Subject& subject) {
  const auto found = results.workloads.find(subject.workload);
  return found == results.workloads.end() ? "items" : found->second.unit;
}

}  // namespace

bool on_cpu(const Measurement& row) {
  return is_cpu_series(row.series) && row.series != cpu_one_shot.name;
}

// Imported timings have names such as "cpu_serial".
bool is_serial(const Measurement& row) {
  return is_cpu_series(row.series) && row.series.find("serial") != std::string::npos;
}

RowFilter in_series(std::string_view series) {
  return [name = std::string(series)](const Measurement& row) { return row.series == name; };
}

const Scenario& end_to_end() {
  static const Scenario scenario{"end-to-end", "From ordinary memory",
                                 [](const Measurement& row) { return is_gpu_from(row, Data::ordinary); }};
  return scenario;
}

const Scenario& from_pinned() {
  static const Scenario scenario{"pinned", "From pinned memory", [](const Measurement& row) {
                                   return is_gpu_from(row, Data::ordinary) || is_gpu_from(row, Data::pinned);
                                 }};
  return scenario;
}

const Scenario& resident_data() {
  static const Scenario scenario{"resident", "With the data on the device", in_series("gpu/resident")};
  return scenario;
}

const Scenario& kernel_only() {
  static const Scenario scenario{"kernel-only", "Counting only the kernel", in_series("gpu/kernel")};
  return scenario;
}

const Scenario& one_shot() {
  static const Scenario scenario{"one-shot", "For one call in a new process", in_series(gpu_one_shot.name),
                                 in_series(cpu_one_shot.name)};
  return scenario;
}

std::vector<Scenario> scenarios_of(const Results& results) {
  if (!results.imported) return {end_to_end(), from_pinned(), resident_data(), kernel_only(), one_shot()};
  std::vector<Scenario> scenarios;
  for (const Measurement& row : results.measurements) {
    const auto is_its = [&](const Scenario& scenario) { return scenario.name == row.series; };
    if (is_gpu_series(row.series) && std::none_of(scenarios.begin(), scenarios.end(), is_its))
      scenarios.push_back({row.series, "", in_series(row.series),
                           [](const Measurement& rival) { return is_cpu_series(rival.series); }});
  }
  return scenarios;
}

std::vector<Subject> subjects_of(const Results& results) {
  std::vector<Subject> subjects;
  for (const Subject& subject : results.measurements) {
    if (std::find(subjects.rbegin(), subjects.rend(), subject) == subjects.rend())
      subjects.push_back(subject);
  }
  return subjects;
}

Rows::Rows(const Results& results, const Subject& subject) : subject_(subject) {
  for (const Measurement& row : results.measurements) {
    if (subject == static_cast<const Subject&>(row)) by_size_[row.size].push_back(&row);
  }
  for (const auto& [size, rows] : by_size_) {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    if (fastest_at(size) != nullptr) sizes_.push_back(size);
  }
}

std::vector<const Measurement*> Rows::at(Index size, const RowFilter& filter) const {
  const auto rows = by_size_.find(size);
  std::vector<const Measurement*> found =
      rows == by_size_.end() ? std::vector<const Measurement*>() : rows->second;
  std::erase_if(found, [&](const Measurement* row) { return filter && !filter(*row); });
  return found;
}

std::vector<const Measurement*> Rows::timed_at(Index size, const RowFilter& filter) const {
  return at(size, [&](const Measurement& row) { return row.is_timed() && (!filter || filter(row)); });
}

const Measurement* Rows::fastest_at(Index size, const RowFilter& filter) const {
  const std::vector<const Measurement*> found = timed_at(size, filter);
  const auto fastest = std::min_element(found.begin(), found.end(),
                                        [](auto* a, auto* b) { return a->median_s < b->median_s; });
  return fastest == found.end() ? nullptr : *fastest;
}

std::optional<Duel> Rows::duel_at(Index size, const RowFilter& cpu, const RowFilter& gpu) const {
  Duel duel{.size = static_cast<double>(size)};
  for (const Measurement* row : timed_at(size, cpu)) duel.cpu.push_back(row->samples_s);
  for (const Measurement* row : timed_at(size, gpu)) duel.gpu.push_back(row->samples_s);
  if (duel.cpu.empty() || duel.gpu.empty()) return std::nullopt;
  return duel;
}

std::vector<Duel> Rows::duels(const RowFilter& cpu, const RowFilter& gpu) const {
  std::vector<Duel> all;
  for (const Index size : sizes_) {
    if (std::optional<Duel> duel = duel_at(size, cpu, gpu)) all.push_back(std::move(*duel));
  }
  return all;
}

std::string Rows::name_of(const Measurement& row) const {
  const bool has_siblings = std::any_of(rows_.begin(), rows_.end(), [&](const Measurement* other) {
    return other->series == row.series && other->variant != row.variant && !other->variant.empty();
  });
  return has_siblings && !row.variant.empty() ? row.name() + " (" + row.variant + ")" : row.name();
}

std::string unit_of(const Results& results, const Subject& subject) {
  return std::string(translated(english_unit(results, subject)));
}

std::string with_unit(const std::string& size, const Results& results, const Subject& subject) {
  const std::string message = "{} " + english_unit(results, subject);
  return translated(message) == message ? size + message.substr(2) : tr(message, size);
}

const Machine& gpu_machine(const Results& results) {
  return results.recording ? results.recording->machine : results.machine;
}

const Figures& gpu_limits(const Results& results) {
  return results.recording ? results.recording->limits : results.limits;
}

bool lacks_gpu(const Results& results, const Measurement& row) {
  return row.status == Status::skipped && !is_cpu_series(row.series) && !results.machine.gpu;
}

bool was_never_expected(const Results& results, const Measurement& row) {
  return lacks_gpu(results, row) && !(results.recording && is_gpu_series(row.series));
}

}  // namespace breakeven
