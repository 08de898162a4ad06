#include "harness/analysis/rows.hpp"

#include <set>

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

void keep_common(Subject& common, const Subject& other) {
  if (common.dtype != other.dtype) common.dtype.clear();
  std::erase_if(common.params, [&](const auto& entry) {
    return !other.params.contains(entry.first) || other.params.at(entry.first) != entry.second;
  });
}

Subject without_common(Subject subject, const Subject& common) {
  if (!common.dtype.empty()) subject.dtype.clear();
  std::erase_if(subject.params, [&](const auto& entry) { return common.params.contains(entry.first); });
  return subject;
}

}  // namespace

bool on_cpu(const Measurement& row) {
  return is_cpu_series(row.series) && row.series != cpu_one_shot.name;
}

bool is_serial(const Measurement& row) {
  return is_cpu_series(row.series) &&
         (row.imported_as == ImportedAs::serial || row.series.find("serial") != std::string::npos);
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

std::vector<Subject> subjects_of(const Results& results) {
  std::vector<Subject> subjects;
  std::set<Subject> known;
  for (const Subject& subject : results.measurements) {
    if (known.insert(subject).second) subjects.push_back(subject);
  }
  return subjects;
}

Rows::Rows(const Results& results, const Subject& subject) : Rows(subject) {
  for (const Measurement& row : results.measurements) {
    if (subject == static_cast<const Subject&>(row)) by_size_[row.size].push_back(&row);
  }
  sort_by_size();
}

std::vector<Rows> rows_by_subject(const Results& results) {
  std::vector<Rows> all;
  std::map<Subject, std::size_t> places;
  for (const Measurement& row : results.measurements) {
    const auto [place, is_new] = places.try_emplace(row, all.size());
    if (is_new) all.push_back(Rows(row));
    all[place->second].by_size_[row.size].push_back(&row);
  }
  for (const Verdict& verdict : results.verdicts) {
    if (const auto place = places.find(verdict); place != places.end())
      all[place->second].verdicts_.push_back(&verdict);
  }
  for (const Reuse& reuse : results.reuse) {
    if (const auto place = places.find(reuse); place != places.end())
      all[place->second].reuse_.push_back(&reuse);
  }
  // By workload: what all its subjects have in common.
  std::map<std::string, Subject> common;
  for (const Rows& rows : all)
    keep_common(common.try_emplace(rows.subject_.workload, rows.subject_).first->second, rows.subject_);
  std::map<std::string, std::size_t> series_numbers;
  for (Rows& rows : all) {
    rows.sort_by_size();
    rows.distinction_ = without_common(rows.subject_, common.at(rows.subject_.workload));
    if (results.imported) rows.choose_scenarios(series_numbers);
  }
  return all;
}

void Rows::sort_by_size() {
  for (const auto& [size, rows] : by_size_) {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    if (fastest_at(size) != nullptr) sizes_.push_back(size);
  }
}

// The headline is the series with its copies that is the fastest at the largest size.
void Rows::choose_scenarios(std::map<std::string, std::size_t>& numbers) {
  std::map<std::string, std::tuple<bool, Index, double>> ranks;
  std::vector<Scenario>& scenarios = imported_scenarios_.emplace();
  for (const Measurement* row : rows_) {
    if (!is_gpu_series(row->series)) continue;
    const bool lacks_copies = row->imported_as == ImportedAs::without_copies;
    const bool counts = row->is_timed() && fastest_at(row->size, on_cpu) != nullptr;
    const std::tuple rank(lacks_copies, counts ? -row->size : 0, time_of(*row));
    const auto [best, is_new] = ranks.try_emplace(row->series, rank);
    best->second = std::min(best->second, rank);
    if (!is_new) continue;
    scenarios.push_back({row->series, "", in_series(row->series), on_cpu,
                         numbers.try_emplace(row->series, numbers.size()).first->second, lacks_copies});
  }
  std::ranges::stable_sort(scenarios, {}, [&](const Scenario& scenario) { return ranks.at(scenario.name); });
}

const std::vector<Scenario>& Rows::scenarios() const {
  static const std::vector measured = {end_to_end(), from_pinned(), resident_data(), kernel_only(),
                                       one_shot()};
  return imported_scenarios_ ? *imported_scenarios_ : measured;
}

const Verdict* Rows::verdict(const Scenario& scenario) const {
  const auto found = std::ranges::find(verdicts_, scenario.name, &Verdict::scenario);
  return found == verdicts_.end() ? nullptr : *found;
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
  return row.status == Status::skipped && !is_cpu_series(row.series) && !results.machine.gpu &&
         !results.imported;
}

bool was_never_expected(const Results& results, const Measurement& row) {
  return lacks_gpu(results, row) && !(results.recording && is_gpu_series(row.series));
}

}  // namespace breakeven
