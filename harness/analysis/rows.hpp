// Finding one's way among the measurements.
#pragma once

#include <functional>

#include "harness/analysis/crossover.hpp"

namespace breakeven {

using RowFilter = std::function<bool(const Measurement&)>;

/// The warm series of the CPU.
bool on_cpu(const Measurement& row);
bool is_serial(const Measurement& row);
RowFilter in_series(std::string_view series);

/// The GPU series that a verdict may set against the fastest of some CPU series.
struct Scenario {
  std::string name;
  /// As it stands in a sentence, in English: "from ordinary memory". Empty for a series of imported timings.
  std::string phrase;
  RowFilter allows;
  RowFilter rivals = on_cpu;
  /// These two are for imported timings: the series' number among those of the GPU, and what it covers.
  std::size_t number = 0;
  bool lacks_copies = false;
};

const Scenario& end_to_end();
const Scenario& from_pinned();
const Scenario& resident_data();
const Scenario& kernel_only();
const Scenario& one_shot();

/// In the order of their first rows.
std::vector<Subject> subjects_of(const Results& results);

/// The measurements, verdicts and break-even points of one subject. They point into the results.
class Rows {
 public:
  /// Only the measurements, for which it looks through all the results. `rows_by_subject` gives the rest.
  Rows(const Results& results, const Subject& subject);
  friend std::vector<Rows> rows_by_subject(const Results& results);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  /// The workload, with only the type and the parameters that set this subject apart from its others.
  [[nodiscard]] const Subject& distinction() const { return distinction_; }
  /// Those five; for imported timings, one for each GPU series, with the headline first.
  [[nodiscard]] const std::vector<Scenario>& scenarios() const;
  [[nodiscard]] const std::vector<const Verdict*>& verdicts() const { return verdicts_; }
  /// Null if there is none.
  [[nodiscard]] const Verdict* verdict(const Scenario& scenario) const;
  [[nodiscard]] const std::vector<const Reuse*>& reuse() const { return reuse_; }
  [[nodiscard]] const std::vector<const Measurement*>& all() const { return rows_; }
  /// Ascending: the sizes at which some row has a time.
  [[nodiscard]] const std::vector<Index>& sizes() const { return sizes_; }
  /// With or without a time.
  [[nodiscard]] std::vector<const Measurement*> at(Index size, const RowFilter& filter = {}) const;
  [[nodiscard]] std::vector<const Measurement*> timed_at(Index size, const RowFilter& filter = {}) const;
  /// Null if none has a time.
  [[nodiscard]] const Measurement* fastest_at(Index size, const RowFilter& filter = {}) const;
  /// Nothing unless both sides have a time.
  [[nodiscard]] std::optional<Duel> duel_at(Index size, const RowFilter& cpu, const RowFilter& gpu) const;
  [[nodiscard]] std::vector<Duel> duels(const RowFilter& cpu, const RowFilter& gpu) const;
  /// The series, with its variant if this subject has several of that series, and its setting.
  [[nodiscard]] std::string name_of(const Measurement& row) const;

 private:
  explicit Rows(const Subject& subject) : subject_(subject), distinction_{subject.workload} {}
  void sort_by_size();
  void choose_scenarios(std::map<std::string, std::size_t>& numbers);

  Subject subject_;
  Subject distinction_;
  std::optional<std::vector<Scenario>> imported_scenarios_;
  std::vector<const Verdict*> verdicts_;
  std::vector<const Reuse*> reuse_;
  std::vector<const Measurement*> rows_;
  std::map<Index, std::vector<const Measurement*>> by_size_;
  std::vector<Index> sizes_;
};

/// In the order of their first rows.
std::vector<Rows> rows_by_subject(const Results& results);

inline double time_of(const Measurement& row) {
  return row.median_s.value_or(0);
}

inline double flops_per_byte(const Measurement& row) {
  return row.bytes > 0 ? row.flops / static_cast<double>(row.bytes) : 0;
}

/// What `size` counts for this workload, in the current language.
std::string unit_of(const Results& results, const Subject& subject);

/// "64K pairs". Chinese puts a measure word between the two.
std::string with_unit(const std::string& size, const Results& results, const Subject& subject);

/// The machine and the limits behind the GPU's rows, which may be a recording's.
const Machine& gpu_machine(const Results& results);
const Figures& gpu_limits(const Results& results);

/// Whether a row is skipped only because this machine has no GPU, which the head of every output says.
bool lacks_gpu(const Results& results, const Measurement& row);
/// The same, unless a recording might have stood in for it.
bool was_never_expected(const Results& results, const Measurement& row);

}  // namespace breakeven
