#include "cli/work_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "common/parameters.hpp"
#include "harness/runs/own_files.hpp"

namespace breakeven {
namespace {

// More than any machine has use for, so a larger value is a slip.
constexpr Index most_threads = 1024;
constexpr Index most_streams = 128;
constexpr std::uint64_t last_device = 1023;
/// As far as a table's head is searched.
constexpr Index most_skipped_lines = 200;
/// JSON's readers hold no larger whole number exactly.
constexpr std::uint64_t largest_seed = std::uint64_t{1} << 53;

std::uint64_t parse_unsigned(std::string_view option, const std::string& text, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number > most) {
    throw UsageError(
        fmt::format("{}: {} is not a whole number from 0 to {}", option, in_quotes(text), most));
  }
  return number;
}

std::vector<Type> parse_dtypes(std::string_view /*option*/, const std::string& list) {
  std::vector<Type> types;
  for (const std::string& name : split(list, ',')) types.push_back(parse_dtype(name));
  return types;
}

Gaps parse_gaps(std::string_view option, const std::string& text) {
  return static_cast<Gaps>(parse_choice(option, text, {"refuse", "drop", "nan"}));
}

Decimal parse_decimal(std::string_view option, const std::string& text) {
  return parse_choice(option, text, {"point", "comma"}) == 0 ? Decimal::point : Decimal::comma;
}

Index parse_skipped_lines(std::string_view option, const std::string& text) {
  return text == "0" ? 0 : parse_count(option, text, most_skipped_lines);
}

void add_parameter_values(const std::string& setting, ProblemRequest& problem) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos)
    throw UsageError(fmt::format("--set: write NAME=VALUE, not {}", in_quotes(setting)));

  std::vector<std::string>& values =
      problem.settings[std::string(trimmed(setting.substr(0, equals)))];
  for (const std::string& value : split(setting.substr(equals + 1), ',')) {
    if (value.find('=') != std::string::npos)
      throw UsageError(fmt::format("--set: {} names two parameters; give each its own --set",
                                   in_quotes(setting)));
    if (value.find("..") == std::string::npos) {
      values.push_back(value);
    } else {
      for (const Index count : parse_counts("--set", value))
        values.push_back(std::to_string(count));
    }
  }
}

}  // namespace

std::vector<SeriesId> parse_series(std::string_view /*option*/, const std::string& list) {
  std::vector<std::string> known;
  for (const SeriesInfo& series : all_series()) known.emplace_back(series.name);

  std::vector<SeriesId> chosen;
  for (const std::string& name : split(list, ',')) {
    const std::size_t before = chosen.size();
    for (const SeriesInfo& series : all_series()) {
      if (series.name == name || series.name.starts_with(name + "/")) chosen.push_back(series.id);
    }
    if (chosen.size() == before) throw UsageError(unknown_name("series", name, known));
  }
  return chosen;
}

TakeValue names_appended_to(std::vector<std::string>& names) {
  return [&names](std::string_view /*name*/, const std::string& list) {
    std::ranges::move(split(list, ','), std::back_inserter(names));
  };
}

void add_text_options(Command& command, Decimal& decimal, std::string& encoding) {
  command.add("--decimal", "point|comma",
              "The text's decimal mark; the other may part thousands. Default: detect it",
              into(decimal, parse_decimal));
  command.add("--encoding", "NAME", "The text's encoding: GBK, UTF-16LE. Default: detect it",
              into(encoding));
}

void add_plugins(Command& command, std::vector<std::string>& plugins) {
  command.add_repeated("--plugin", "PATH",
                       "Further workloads: a *.workload.so, or a folder of them",
                       appended_to(plugins));
}

void add_device(Command& command, HardwareRequest& hardware) {
  command.add("--device", "N", "The GPU's number. Default: 0",
              into(hardware.device, parse_unsigned, last_device));
}

void add_parameters(Command& command, ProblemRequest& problem) {
  command.add("--dtype", "TYPE",
              "f32 or f64; f32,f64 runs both. Default: f32, a binary file's own type, f64 for text",
              into(problem.dtypes, parse_dtypes));
  command.add_repeated(
      "--set", "NAME=VALUE[,...]",
      "A parameter; several values, or a range such as 1..512, sweep it",
      [&](auto /*name*/, const std::string& text) { add_parameter_values(text, problem); });
}

void add_problem(Command& command, ProblemRequest& problem) {
  ReadOptions& reading = problem.reading;
  add_parameters(command, problem);
  command.add_repeated("--input", "FILE",
                       "Your data, a row per vector: .npy, CSV, .mtx, .fvecs, an image; - is "
                       "standard input. Once per array",
                       appended_to(problem.inputs));
  command.add("--columns", "LIST", "The columns to take, by name or by number from 0: 0-3",
              into(reading.columns));
  add_text_options(command, reading.decimal, reading.encoding);
  command.add("--gaps", "drop|nan",
              "For rows of text with a cell that is empty or no number. Default: refuse them",
              into(reading.gaps, parse_gaps));
  command.add("--skip-lines", "N", "Lines to pass over first, such as a header of numbers",
              into(reading.skipped_lines, parse_skipped_lines));
  command.add("--seed", "N", "For generated data. Default: 1",
              into(problem.seed, parse_unsigned, largest_seed));
}

void add_hardware(Command& command, HardwareRequest& hardware) {
  command.add("--isa", "NAME", "sse2, avx2 or avx512. Default: the CPU's best", into(hardware.isa));
  add_device(command, hardware);
  command.add("--device-memory", "BYTES", "Use no more of the GPU's memory: 256M",
              into(hardware.device_memory_bytes, parse_bytes));
  command.add("--time-limit", "TIME",
              command.name == "compute" ? "Stop after so long. Default: no limit"
                                        : "Stop a series that is silent for so long. Default: 120s",
              into(hardware.time_limit_s, parse_seconds));
}

void add_execution(Command& command, WorkRequest& work) {
  Selection& selection = work.selection;
  command.add("--threads", "LIST", "CPU threads; several values sweep",
              into(selection.threads, parse_counts, most_threads));
  command.add("--streams", "LIST", "CUDA streams; several values sweep",
              into(selection.streams, parse_counts, most_streams));
  command.add("--chunk", "LIST", "Items per chunk; several values sweep",
              into(selection.chunks, parse_counts, max_count));
  add_hardware(command, work.hardware);
  add_plugins(command, work.problem.plugins);
}

void add_comparison(Command& command, WorkRequest& work) {
  ProblemRequest& problem = work.problem;
  command.add("workloads", "NAME", "As `list` names them, or a .cu file of your own",
              [&](std::string_view name, const std::string& text) {
                if (is_own_file(text)) return problem.workloads.push_back(text);
                names_appended_to(problem.workloads)(name, text);
              });
  command.add_repeated("--flag", "FLAG",
                       "For compiling that file, as nvcc takes it: --flag=-lcublas",
                       appended_to(problem.flags));
  command.add("--all", "", "Every workload", [&](auto /*name*/, auto /*text*/) {
    if (!problem.workloads.empty()) throw UsageError("give either --all or the names of workloads");
    problem.all = true;
  });
  command.add("--sizes", "LIST", "512,1M or a doubling range, 1K..64M; 1e6 and 2^20 work too",
              into(problem.sizes, parse_counts, max_count));
  command.add("--series", "LIST",
              "Only these: cpu/simd,gpu/pinned. cpu and gpu stand for all of theirs",
              into(work.selection.series, parse_series));
  add_problem(command, problem);
  add_execution(command, work);
}

}  // namespace breakeven
