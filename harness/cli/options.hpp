#pragma once

#include <optional>
#include <string>
#include <vector>

namespace breakeven {

/// The command line, as typed. An empty string is an option that was not given.
struct Options {
  std::string command;
  /// For the results: the command that repeats the run.
  std::string command_line;
  /// Every word, from the program's name on.
  std::vector<std::string> typed;
  /// For `Results::plan`.
  std::string plan_line;
  std::vector<std::string> workloads;
  bool all = false;
  bool json = false;
  bool no_probe = false;
  bool refine = false;
  bool no_refine = false;
  bool one_shot = false;
  bool no_one_shot = false;
  bool resume = false;

  std::string sizes;
  std::string from;
  std::string up_to;
  std::string dtype;
  std::vector<std::string> settings;
  std::vector<std::string> inputs;
  std::string columns;
  std::string decimal;
  std::string gaps;
  std::string skip_lines;
  std::string encoding;
  std::string seed;

  std::string series;
  std::string threads;
  std::string streams;
  std::string chunk;
  std::string isa;
  std::string device;
  std::string device_memory;
  std::vector<std::string> plugins;

  std::string cache;
  std::string shard;
  std::string repeat;
  std::string budget;
  std::string time_limit;
  std::string against;
  std::string out;
  std::string output;
  std::string on;
  std::string bytes;
  std::string like;

  /// What `analyze`, `diff` and `report` read.
  std::vector<std::string> files;
  std::string lang;
  std::string title;
  std::string formats;
  std::string unit;
  std::string fail_on_regression;

  std::string size_column;
  std::string cpu_series;
  std::string gpu_series;
  std::string time_column;
  std::string series_column;
  std::string calls_column;
  std::vector<std::string> by;
  std::vector<std::string> ignore;
  std::vector<std::string> where;
  bool log2_sizes = false;
  std::string cpu_name;
  std::string gpu_name;

  std::string machine;
  std::string flops;
  std::string bytes_in;
  std::string bytes_out;
  std::string reuse;
  std::string bus;
  std::string launch;
  std::string cpu_flops;
  std::string cpu_memory;
  std::string gpu_flops;
  std::string gpu_memory;
};

struct OptionHelp {
  std::string name;
  /// Empty for a flag, and for an argument without a name.
  std::string value;
  std::string help;
};

struct CommandHelp {
  std::string name;
  std::string description;
  std::string examples;
  std::vector<OptionHelp> options;
};

std::vector<CommandHelp> describe_commands();

/// Nothing if the user asked for help or the version, which has then been printed. Throws UsageError.
std::optional<Options> parse_command_line(int argc, const char* const* argv);

}  // namespace breakeven
