// What a GPU series' time at one size consists of.
#pragma once

#include "harness/analysis/rows.hpp"

namespace breakeven {

/// One subject under one scenario, at the sizes that both sides have.
class Contest {
 public:
  Contest(const Results& results, const Rows& rows, const Scenario& scenario, const std::vector<Duel>& duels);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] std::size_t last() const { return sizes_.size() - 1; }
  [[nodiscard]] Index size(std::size_t step) const { return sizes_[step]; }
  /// "64K pairs".
  [[nodiscard]] std::string size_text(std::size_t step) const;
  /// The fastest of each side.
  [[nodiscard]] const Measurement& cpu(std::size_t step) const;
  [[nodiscard]] const Measurement& gpu(std::size_t step) const;
  /// The last size that is about half of the largest or less, `halvings` times over: far enough from it for a
  /// slope.
  [[nodiscard]] std::optional<std::size_t> half_way(int halvings = 1) const;
  [[nodiscard]] bool is_integrated() const;

 private:
  const Results& results_;
  const Rows& rows_;
  const Scenario& scenario_;
  std::vector<Index> sizes_;
};

/// They add up to the median.
struct Costs {
  /// The context, the modules and the memory of a new process.
  double start_up_s = 0;
  /// What any call costs. For imported timings: all that does not grow with the size.
  double launch_s = 0;
  /// What the copies cost however short they are.
  double latency_s = 0;
  double moving_s = 0;
  double working_s = 0;
  /// The kernel by itself, with its share of the launch. Zero if that was not measured.
  double kernel_s = 0;
  /// The largest.
  Cost deciding = Cost::launch;
};

Costs costs_at(const Contest& contest, std::size_t step);

/// Whether arithmetic rather than memory limits the row.
bool is_bound_by_arithmetic(const Results& results, const Measurement& row);

}  // namespace breakeven
