#include "harness/cli/job_options.hpp"

#include <fmt/format.h>

#include <charconv>

#include "common/quantities.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "cpu/isa.hpp"
#include "harness/measure/contender.hpp"

namespace breakeven {
namespace {

constexpr Index most_threads = 1024;
constexpr Index most_streams = 128;

std::uint64_t parse_unsigned(std::string_view option, const std::string& text, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number > most) {
    throw UsageError(fmt::format("{}: {} is not a whole number from 0 to {}", option, in_quotes(text), most));
  }
  return number;
}

}  // namespace

std::vector<std::string> parse_series(std::string_view list) {
  std::vector<std::string> known;
  for (const SeriesInfo& series : all_series) known.emplace_back(series.name);
  std::vector<std::string> chosen;
  for (const std::string& name : split(list, ',')) {
    const auto matches = [&](const std::string& series) {
      return series == name || series.starts_with(name + "/");
    };
    if (std::none_of(known.begin(), known.end(), matches))
      throw UsageError(unknown_name("series", name, known));
    std::copy_if(known.begin(), known.end(), std::back_inserter(chosen), matches);
  }
  return chosen;
}

Job job_from(const Options& options) {
  Job job{.plugins = options.plugins};
  if (!options.series.empty()) job.selection.series = parse_series(options.series);
  if (!options.threads.empty())
    job.selection.threads = parse_counts("--threads", options.threads, most_threads);
  if (!options.streams.empty())
    job.selection.streams = parse_counts("--streams", options.streams, most_streams);
  if (!options.chunk.empty()) job.selection.chunks = parse_counts("--chunk", options.chunk);
  if (!options.seed.empty()) job.seed = parse_unsigned("--seed", options.seed, std::uint64_t{1} << 53);
  if (!options.device.empty())
    job.hardware.device = static_cast<Index>(parse_unsigned("--device", options.device, 1023));
  if (!options.device_memory.empty())
    job.hardware.device_memory_bytes = parse_bytes("--device-memory", options.device_memory);
  if (!options.cache.empty())
    job.cache = static_cast<Cache>(parse_choice("--cache", options.cache, {"warm", "cold"}));
  check_options_apply(options, job.selection.series);
  job.hardware.isa = cpu::choose_isa(options.isa);
  job.selection.isas = {job.hardware.isa};
  return job;
}

Watch watch_from(const Options& options) {
  Watch watch;
  if (!options.time_limit.empty()) watch.silence_limit_s = parse_seconds("--time-limit", options.time_limit);
  return watch;
}

bool configures_gpu(const Options& options) {
  return !options.device.empty() || !options.device_memory.empty() || !options.streams.empty() ||
         !options.chunk.empty();
}

bool demands_gpu(const Options& options) {
  const std::vector<std::string> series =
      options.series.empty() ? std::vector<std::string>() : parse_series(options.series);
  return configures_gpu(options) || !std::all_of(series.begin(), series.end(), is_cpu_series);
}

void check_options_apply(const Options& options, const std::vector<std::string>& series) {
  const auto require = [&](const std::string& value, const char* option,
                           bool (*applies)(const std::string&)) {
    if (value.empty() || series.empty() || std::any_of(series.begin(), series.end(), applies)) return;
    throw UsageError(fmt::format("{} does not apply to {}", option, join(series)));
  };
  const auto uses_gpu = [](const std::string& name) { return !is_cpu_series(name); };
  require(options.device, "--device", uses_gpu);
  require(options.device_memory, "--device-memory", uses_gpu);
  require(options.threads, "--threads", [](const std::string& name) { return knobs_of(name).threads; });
  require(options.streams, "--streams", [](const std::string& name) { return knobs_of(name).streams; });
  require(options.chunk, "--chunk", [](const std::string& name) { return knobs_of(name).chunk; });
}

}  // namespace breakeven
