// What the main process asks of a child, and what the child reports back.
#pragma once

#include <breakeven/problem.hpp>

#include <algorithm>
#include <functional>

#include "common/probing.hpp"
#include "common/results.hpp"

namespace breakeven {

/// Which hardware to use, and how much of it.
struct Hardware {
  std::string isa;
  Index device = 0;
  Index device_memory_bytes = 0;
  /// Not empty: leave the GPU alone, for this reason.
  std::string no_gpu_reason;
  /// Not empty: leave alone any GPU but one of this name.
  std::string gpu_name;
};

/// Which series to run. An empty list leaves the choice to the harness; several values are a sweep.
struct Selection {
  std::vector<std::string> series;
  std::vector<Index> threads;
  std::vector<Index> streams;
  std::vector<Index> chunks;
  /// More than one gives a row per instruction set.
  std::vector<std::string> isas;
};

/// An array in a memory file that the child inherits.
struct SharedArrayRef {
  Index descriptor = -1;
  Type type = Type::f32;
  Shape shape;
};

struct Job {
  enum class Task : std::uint8_t { describe, probe, sweep, verify, compute, one_shot };
  Task task = Task::describe;
  Hardware hardware;
  std::vector<std::string> plugins;
  ProbeOptions probe;

  Subject subject;
  Selection selection;
  std::vector<Index> sizes;
  /// Slow series then run at every size.
  bool sizes_were_asked = false;
  std::uint64_t seed = 1;
  Cache cache = Cache::warm;
  /// At the last size.
  bool measures_energy = false;
  /// Zero: until the median is sharp.
  Index repeat = 0;
  /// This job's part of the budget, and what is left of all of it. Zero: there is none.
  double budget_s = 0;
  double run_left_s = 0;
  /// What it may take beyond its part, to finish its sizes.
  double spare_s = 0;
  /// For `one_shot` and `compute`: how the series divides the work. For the first: whether the sample is
  /// checked.
  Tuning tuning;
  bool checks = true;
  /// For `compute`. Empty: the first.
  std::string variant;
  std::vector<SharedArrayRef> inputs;
  std::vector<SharedArrayRef> outputs;

  /// Rows that ended an earlier child. One without a series stands for the whole size.
  std::vector<Measurement> crashed;
  /// Rows on which an earlier child was stopped for silence.
  std::vector<Measurement> hung;
  /// Rows whose series may go on to no larger size, unless sizes were asked for.
  std::vector<Measurement> slow;
};

struct Message {
  enum class Kind : std::uint8_t {
    working,    ///< On `row` from now on; if the child dies, that row is to blame.
    row,        ///< `row` is final.
    size_done,  ///< All rows of `row.size` have been sent. The child waits for an empty line.
    warning,
    machine,  ///< `machine` and `probe` so far.
    error,    ///< The child is about to end, for the reason in `text`, with `status`.
    finished,
  };
  Kind kind = Kind::warning;
  std::string text;
  Index status = 0;
  std::optional<Measurement> row;
  std::optional<Machine> machine;
  std::optional<Probe> probe;
  /// With `size_done`: the processor time that the child has used. The supervisor fills it in.
  double child_cpu_s = 0;
};

using Send = std::function<void(const Message&)>;

/// A line of JSON, and back.
std::string encode(const Job& job);
std::string encode(const Message& message);
Job decode_job(std::string_view line);
Message decode_message(std::string_view line);

inline constexpr std::string_view stopped_for_silence = "it was stopped after ";

/// Notes in the job what a finished row means for the larger sizes.
void carry_over(const Measurement& row, Job& job);

inline bool ended_a_child(const Job& job, const Measurement& row) {
  const auto same = [&](const Measurement& fault) { return same_contender(fault, row); };
  return std::any_of(job.crashed.begin(), job.crashed.end(), same) ||
         std::any_of(job.hung.begin(), job.hung.end(), same);
}

}  // namespace breakeven
