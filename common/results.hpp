// The records of results.json. docs/results-format.md describes each field.
#pragma once

#include <breakeven/element.hpp>

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace breakeven {

inline constexpr int results_format = 1;

/// Parameters by name: a number, or a choice.
using Params = std::map<std::string, std::variant<double, std::string>>;
/// Named numbers. The name carries the unit.
using Figures = std::map<std::string, double>;

/// A workload with one type and one set of parameters: what a chart or a verdict is about.
struct Subject {
  std::string workload;
  std::string dtype;
  Params params;

  bool operator==(const Subject&) const = default;
  bool operator<(const Subject& other) const {
    return std::tie(workload, dtype, params) < std::tie(other.workload, other.dtype, other.params);
  }
  /// "distance (f32, dim=2, metric=euclidean)".
  [[nodiscard]] std::string label() const;
};

/// Which buffers a kernel reaches over the bus, in mapped host memory, rather than through a copy.
enum class Mapped : std::uint8_t { none, outputs, read_once, all };

/// How a series divides its work. Zero: it does not apply, or is left to the series.
struct Tuning {
  Index threads = 0;
  Index streams = 0;
  Index chunk_items = 0;
  /// The host memory that one chunk passes through in `gpu/staged`.
  Index slot_bytes = 0;
  double gpu_share = 0;
  Mapped mapped = Mapped::none;
  /// What the CPU's kernels are told in `Chunk::beyond_cache`.
  bool beyond_cache = false;
  /// In `gpu/staged`, all threads fill one of `streams` slots at a time, where otherwise each has its own.
  bool together = false;

  bool operator==(const Tuning&) const = default;
};

enum class Phase : std::uint8_t { upload, kernel, download };

/// A copy or a kernel on one stream, in seconds from the start of the call.
struct Span {
  Index stream = 0;
  Phase phase = Phase::kernel;
  double start_s = 0;
  double end_s = 0;
};

/// For how long each kind of work was under way during one call.
struct Phases {
  double upload_s = 0;
  double kernel_s = 0;
  double download_s = 0;
  /// Of the time that could hide behind the longest phase, the share that did.
  double overlap = 0;
  /// From the first span's start to the last one's end. The timers make this call longer than a sampled one.
  double traced_s = 0;
};

enum class Status : std::uint8_t { ok, skipped, wrong, failed };
enum class Origin : std::uint8_t { measured, recorded, predicted };

/// What sets a series of imported timings apart from the others of its side.
enum class ImportedAs : std::uint8_t { plain, serial, without_copies };

/// As results.json has them.
std::string name_of(Status status);
std::string name_of(Origin source);

struct Measurement : Subject {
  Index size = 0;
  std::string series;
  std::string variant;
  /// The swept options behind this row, such as "threads=4".
  std::string setting;
  ImportedAs imported_as = ImportedAs::plain;
  Origin source = Origin::measured;
  Status status = Status::ok;
  std::string reason;

  double flops = 0;
  Index bytes = 0;
  Index written_bytes = 0;
  Index working_set_bytes = 0;
  Index upload_bytes = 0;
  Index download_bytes = 0;

  std::vector<double> samples_s;
  std::optional<double> median_s;
  Index calls_per_sample = 0;
  std::optional<double> setup_s;
  std::optional<double> first_call_s;
  Tuning tuning;
  std::optional<Phases> phases;
  std::vector<Span> timeline;
  /// Of the row's own side, right after a call. Zero: not known.
  double clock_hz = 0;
  std::string throttled_by;
  /// Per call, of the CPU's packages and of the GPU's board, their idle draw included.
  std::optional<double> cpu_energy_j;
  std::optional<double> gpu_energy_j;
  /// In merged results: which of `Results::nodes` measured it, from 1.
  Index node = 0;

  Index checked_values = 0;
  bool check_sampled = false;
  std::optional<double> max_error;
  std::optional<double> mean_error;

  /// It may use arithmetic units that the probe does not measure, so it gets no share of a limit.
  bool passes_peak = false;
  std::string limit;
  std::optional<double> limit_share;

  /// The series, with its setting if it has one.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_timed() const { return status == Status::ok && median_s && !samples_s.empty(); }
};

/// The same series, variant and setting.
inline bool same_contender(const Measurement& a, const Measurement& b) {
  return a.series == b.series && a.variant == b.variant && a.setting == b.setting;
}

enum class Outcome : std::uint8_t { crossover, cpu_always, gpu_always, window, undecided };

/// Who wins along some axis: the size, or the operations per byte.
struct Finding {
  Outcome outcome = Outcome::undecided;
  /// For a crossover, and for where a window opens. There is no interval from single samples.
  std::optional<double> size;
  std::optional<double> low;
  std::optional<double> high;
};

/// `host_memory` is what a winning GPU gets past. `fixed` and `per_item` are all that imported timings can
/// show.
enum class Cost : std::uint8_t {
  unknown,
  start_up,
  launch,
  latency,
  bus,
  copying,
  device_memory,
  arithmetic,
  host_memory,
  fixed,
  per_item
};

struct Verdict : Subject, Finding {
  std::string scenario;
  /// Of imported timings: the GPU series.
  std::string series;
  Origin source = Origin::measured;
  std::optional<Finding> against_serial;
  /// These two are of the largest size.
  Cost deciding_cost = Cost::unknown;
  Figures remedies;
  std::string reason;
};

/// After how many calls on data that stays on the device the transfers from and to ordinary memory have paid.
struct Reuse : Subject {
  Index size = 0;
  Origin source = Origin::measured;
  double cpu_s = 0;
  double resident_s = 0;
  double transfers_s = 0;
  /// Nothing: never.
  std::optional<Index> calls;
};

/// From how many operations per byte offloading pays at one size.
struct Intensity {
  std::string workload;
  std::string dtype;
  std::string scenario;
  Index size = 0;
  Origin source = Origin::measured;
  Finding flops_per_byte;
};

/// Seconds against some quantity `x`, which the curve's entry in docs/results-format.md names.
struct Curve {
  std::vector<double> x;
  std::vector<double> median_s;
  std::vector<double> best_s;
};

struct Advice {
  std::string topic;
  std::string question;
  std::string text;
};

struct Probe {
  Figures figures;
  std::map<std::string, Curve> curves;
  std::vector<Advice> advice;
};

struct HostInfo {
  std::string name;
  std::string isa;
  Index threads = 0;
  /// All levels that the threads can use, added up.
  Index cache_bytes = 0;
  Index memory_bytes = 0;
  std::string huge_pages;
  std::string system;
  /// Empty where the system does not tell.
  std::string governor;
};

struct DeviceInfo {
  std::string name;
  std::string compute_capability;
  Index multiprocessors = 0;
  Index memory_bytes = 0;
  Index cache_bytes = 0;
  bool integrated = false;
  std::string driver;
  std::string cuda_runtime;
  /// Zero where the driver does not tell.
  Index link_generation = 0;
  Index link_width = 0;
  Index max_link_width = 0;
  double max_clock_hz = 0;
  Index other_processes = 0;
  /// False: the driver compiles the kernels from PTX at start.
  bool has_machine_code = false;
};

struct Machine {
  HostInfo cpu;
  std::optional<DeviceInfo> gpu;
  std::string no_gpu_reason;
  /// Compilers, build type and library versions.
  std::map<std::string, std::string> build;
};

/// The other machine from which the recorded rows come.
struct Recording {
  Machine machine;
  Figures limits;
  std::string date;
  Probe probe;
};

/// One of the runs behind merged results.
struct Node {
  Index shard = 0;
  Index shard_count = 0;
  std::string date;
  Machine machine;
  Probe probe;
  std::optional<Recording> recording;
};

enum class Cache : std::uint8_t { warm, cold };

struct WorkloadInfo {
  std::string family;
  std::string formula;
  std::string unit;
};

/// What a column of imported timings is taken for. docs/own-timings.md explains each.
enum class ColumnRole : std::uint8_t { remark, size, series, time, part, parameter, setting, rate, check };
std::string name_of(ColumnRole role);

struct ColumnUse {
  std::string name;
  ColumnRole role = ColumnRole::remark;
  /// Those whose times come from it.
  std::vector<std::string> series;
  /// How it is read, where that is not plain.
  std::string note;
};

struct Results {
  Index format = results_format;
  std::string version;
  std::string date;
  std::string command;
  /// The command without the options in which its shards, or a run and its resumption, may differ.
  std::string plan;
  /// From 1. Zero: the whole run.
  Index shard = 0;
  Index shard_count = 0;
  std::uint64_t seed = 0;
  Cache cache = Cache::warm;
  std::vector<std::string> inputs;
  /// Of the values of each of `inputs`.
  std::vector<std::string> input_checksums;
  /// The timings are another program's, so nothing is verified or counted.
  bool imported = false;
  std::vector<ColumnUse> columns;
  /// If they were rates, such as MB/s: the work that each time is for, "MB". Otherwise a time is for a call.
  std::string work_unit;
  /// Of `predict`: `flops`, `bytes_in` and `bytes_out` per item, and `reuse`.
  Figures prediction;
  Machine machine;
  Figures limits;
  Probe probe;
  std::optional<Recording> recording;
  /// In merged results. The four fields above are then those of the first.
  std::vector<Node> nodes;
  /// The labels of the subjects that the run has yet to finish.
  std::vector<std::string> unfinished;
  /// What the run cost: `elapsed_s`, `peak_host_bytes`.
  Figures usage;
  std::map<std::string, WorkloadInfo> workloads;
  std::vector<Measurement> measurements;
  std::vector<Verdict> verdicts;
  std::vector<Reuse> reuse;
  std::vector<Intensity> intensity;
  /// How far the cost model is from the measurements.
  Figures model;
  std::vector<std::string> warnings;
};

/// Unless it is empty, or there already.
void add_warning(Results& results, const std::string& warning);
void add_warnings(Results& results, const std::vector<std::string>& warnings);

/// Zero if there is no such figure.
double figure(const Figures& figures, const std::string& name);

}  // namespace breakeven
