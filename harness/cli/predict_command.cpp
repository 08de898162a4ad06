#include "common/parameters.hpp"
#include "common/quantities.hpp"
#include "common/results_file.hpp"
#include "common/text.hpp"
#include "harness/analysis/prediction.hpp"
#include "harness/analysis/what_if.hpp"
#include "harness/cli/commands.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {
namespace {

double per_item(const char* option, const std::string& text) {
  if (text.empty())
    throw UsageError(
        fmt::format("predict needs --flops, --bytes-in and --bytes-out, per item; {} is missing", option));
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 0 || *number > 1e12)
    throw UsageError(fmt::format("{}: {} is not a number from 0 to 1e12", option, in_quotes(text)));
  return *number;
}

WhatIf what_if_from(const Options& options) {
  const auto rate = [](const char* option, const std::string& text, const char* unit) {
    return text.empty() ? 0 : parse_rate(option, text, unit);
  };
  const WhatIf what_if{
      .threads = options.threads.empty() ? 0 : parse_count("--threads", options.threads, 1024),
      .cpu_flops = rate("--cpu-flops", options.cpu_flops, "FLOP/s"),
      .cpu_memory_bytes_per_s = rate("--cpu-memory", options.cpu_memory, "B/s"),
      .gpu_flops = rate("--gpu-flops", options.gpu_flops, "FLOP/s"),
      .gpu_memory_bytes_per_s = rate("--gpu-memory", options.gpu_memory, "B/s"),
      .bus_bytes_per_s = rate("--bus", options.bus, "B/s"),
      .launch_s = options.launch.empty() ? 0 : parse_seconds("--launch", options.launch)};
  if (what_if.launch_s > 0.1)
    throw UsageError(
        fmt::format("--launch: {} is no likely time; write it like 20us", in_quotes(options.launch)));
  return what_if;
}

std::string what_if_text(const Options& options) {
  std::vector<std::string> given;
  for (const auto& [option, value] : {std::pair{"--threads ", &options.threads},
                                      {"--cpu-flops ", &options.cpu_flops},
                                      {"--cpu-memory ", &options.cpu_memory},
                                      {"--gpu-flops ", &options.gpu_flops},
                                      {"--gpu-memory ", &options.gpu_memory},
                                      {"--bus ", &options.bus},
                                      {"--launch ", &options.launch}}) {
    if (!value->empty()) given.push_back(option + *value);
  }
  return join(given, " ");
}

// A machine that has probed no GPU is given the recorded one.
Results machine_from(const Options& options) {
  const std::filesystem::path path =
      options.machine.empty() ? shipped_recording() : std::filesystem::path(options.machine);
  const Results source = load_results(path);
  if (!Model(source).knows_cpu())
    throw UsageError(path.string() + ": it has no probe of a CPU; make one with `breakeven probe --out DIR`");
  Results results = blank_results(options);
  results.machine = source.machine;
  results.probe = source.probe;
  results.recording = source.recording;
  if (!Model(results).knows_gpu()) {
    const Results shipped = load_results(shipped_recording());
    results.recording = {shipped.machine, shipped.limits, shipped.date, shipped.probe};
    add_warning(results, "That machine has no probe of a GPU, so the recorded one stands in.");
  }
  if (options.machine.empty())
    add_warning(results,
                "This is for the recorded machine. For yours, give --machine the results.json of `breakeven "
                "probe --out DIR`.");
  return results;
}

std::vector<Index> predicted_sizes(const Options& options, double item_bytes, double device_bytes) {
  if (!options.sizes.empty()) {
    std::vector<Index> sizes = parse_counts("--sizes", options.sizes);
    if (static_cast<double>(sizes.back()) * item_bytes > static_cast<double>(max_problem_bytes))
      throw UsageError("--sizes: the data may have " + bytes_text(max_problem_bytes) + " at most");
    return sizes;
  }
  std::vector<Index> sizes = {1};
  while (sizes.back() < 4 * gibi &&
         static_cast<double>(2 * sizes.back()) * item_bytes <= std::min<double>(16 * gibi, device_bytes))
    sizes.push_back(2 * sizes.back());
  return sizes;
}

}  // namespace

int predict_command(const Options& options) {
  const Figures counts = {{"flops", per_item("--flops", options.flops)},
                          {"bytes_in", per_item("--bytes-in", options.bytes_in)},
                          {"bytes_out", per_item("--bytes-out", options.bytes_out)},
                          {"reuse", options.reuse.empty() ? 1 : parse_count("--reuse", options.reuse)}};
  const double item_bytes = counts.at("bytes_in") + counts.at("bytes_out");
  if (item_bytes == 0) throw UsageError("--bytes-in and --bytes-out are both 0, so the work has no effect");
  const Type type = options.dtype.empty() ? Type::f32 : parse_dtype(options.dtype);
  if (is_integer(type)) throw UsageError("predict takes --dtype f32 or f64");
  const std::string dtype(name_of(type));
  const WhatIf what_if = what_if_from(options);

  Results results = machine_from(options);
  results.prediction = counts;
  apply(what_if, dtype, results);
  if (const std::string assumed = what_if_text(options); !assumed.empty())
    add_warning(results, "These figures of the machine are assumed, not measured: " + assumed);
  const std::optional<DeviceInfo>& gpu = gpu_machine(results).gpu;
  const auto device_bytes =
      static_cast<double>(gpu && gpu->memory_bytes > 0 ? gpu->memory_bytes : max_problem_bytes);
  const std::vector<Index> sizes = predicted_sizes(options, item_bytes, device_bytes);
  if (static_cast<double>(sizes.back()) * item_bytes > device_bytes)
    add_warning(
        results,
        fmt::format(
            "The largest size does not fit the GPU's {}, so there the data could not stay on the device.",
            bytes_text(device_bytes)));
  add_predicted_rows(results, dtype, sizes);
  return present(results, options, prediction_text);
}

}  // namespace breakeven
