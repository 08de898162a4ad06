// Finding one's way among the measurements.
#pragma once

#include <functional>

#include "common/results.hpp"

namespace breakeven {

/// The GPU series that a verdict may set against the fastest CPU series.
struct Scenario {
  std::string_view name;
  /// As it stands in a sentence: "from ordinary memory".
  std::string_view phrase;
  bool (*allows)(const Measurement&);
};

extern const Scenario end_to_end;
extern const Scenario from_pinned;
extern const Scenario resident_data;
extern const Scenario kernel_only;
inline constexpr const Scenario* all_scenarios[] = {&end_to_end, &from_pinned, &resident_data, &kernel_only};

bool on_cpu(const Measurement& row);
bool is_serial(const Measurement& row);

/// In the order of their first rows.
std::vector<Subject> subjects_of(const Results& results);

/// The rows of one subject. They point into the results.
class Rows {
 public:
  using Filter = std::function<bool(const Measurement&)>;

  Rows(const Results& results, const Subject& subject);

  [[nodiscard]] const std::vector<const Measurement*>& all() const { return rows_; }
  /// Ascending: the sizes at which some row has a time.
  [[nodiscard]] const std::vector<Index>& sizes() const { return sizes_; }
  [[nodiscard]] std::vector<const Measurement*> timed_at(Index size, const Filter& filter) const;
  /// Null if none has a time.
  [[nodiscard]] const Measurement* fastest_at(Index size, const Filter& filter) const;
  /// The series, with its variant if this subject has several of that series, and its setting.
  [[nodiscard]] std::string name_of(const Measurement& row) const;

 private:
  std::vector<const Measurement*> rows_;
  std::vector<Index> sizes_;
};

/// What `size` counts for this workload.
std::string unit_of(const Results& results, const Subject& subject);

}  // namespace breakeven
