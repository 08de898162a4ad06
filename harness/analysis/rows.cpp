#include "harness/analysis/rows.hpp"

#include "common/series_names.hpp"

namespace breakeven {
namespace {

bool is_gpu_from(const Measurement& row, Data data) {
  const SeriesInfo* info = series_info(row.series);
  return info != nullptr && info->side == Side::gpu && info->data == data;
}

}  // namespace

constexpr Scenario end_to_end{"end-to-end", "from ordinary memory",
                              [](const Measurement& row) { return is_gpu_from(row, Data::ordinary); }};
constexpr Scenario from_pinned{"pinned", "from pinned memory", [](const Measurement& row) {
                                 return is_gpu_from(row, Data::ordinary) || is_gpu_from(row, Data::pinned);
                               }};
constexpr Scenario resident_data{"resident", "with the data on the device",
                                 [](const Measurement& row) { return row.series == "gpu/resident"; }};
constexpr Scenario kernel_only{"kernel-only", "counting only the kernel",
                               [](const Measurement& row) { return row.series == "gpu/kernel"; }};

bool on_cpu(const Measurement& row) {
  return is_cpu_series(row.series);
}
bool is_serial(const Measurement& row) {
  return row.series == "cpu/serial";
}

std::vector<Subject> subjects_of(const Results& results) {
  std::vector<Subject> subjects;
  for (const Subject& subject : results.measurements) {
    if (std::find(subjects.rbegin(), subjects.rend(), subject) == subjects.rend())
      subjects.push_back(subject);
  }
  return subjects;
}

Rows::Rows(const Results& results, const Subject& subject) {
  for (const Measurement& row : results.measurements) {
    if (subject != static_cast<const Subject&>(row)) continue;
    rows_.push_back(&row);
    if (row.is_timed()) sizes_.push_back(row.size);
  }
  std::sort(sizes_.begin(), sizes_.end());
  sizes_.erase(std::unique(sizes_.begin(), sizes_.end()), sizes_.end());
}

std::vector<const Measurement*> Rows::timed_at(Index size, const Filter& filter) const {
  std::vector<const Measurement*> found;
  std::copy_if(rows_.begin(), rows_.end(), std::back_inserter(found),
               [&](const Measurement* row) { return row->size == size && row->is_timed() && filter(*row); });
  return found;
}

const Measurement* Rows::fastest_at(Index size, const Filter& filter) const {
  const std::vector<const Measurement*> found = timed_at(size, filter);
  const auto fastest = std::min_element(found.begin(), found.end(),
                                        [](auto* a, auto* b) { return a->median_s < b->median_s; });
  return fastest == found.end() ? nullptr : *fastest;
}

std::string Rows::name_of(const Measurement& row) const {
  const bool has_siblings = std::any_of(rows_.begin(), rows_.end(), [&](const Measurement* other) {
    return other->series == row.series && other->variant != row.variant && !other->variant.empty();
  });
  return has_siblings && !row.variant.empty() ? row.name() + " (" + row.variant + ")" : row.name();
}

std::string unit_of(const Results& results, const Subject& subject) {
  const auto found = results.workloads.find(subject.workload);
  return found == results.workloads.end() ? "items" : found->second.unit;
}

}  // namespace breakeven
