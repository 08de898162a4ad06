#include "harness/cli/request.hpp"

#include <fmt/format.h>

#include <charconv>

#include "common/parameters.hpp"
#include "common/quantities.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "cpu/isa.hpp"
#include "harness/measure/contender.hpp"

namespace breakeven {
namespace {

constexpr Index most_threads = 1024;
constexpr Index most_streams = 128;
constexpr std::size_t most_subjects = 1000;

template <class T>
void add_once(std::vector<T>& all, const T& one) {
  if (std::find(all.begin(), all.end(), one) == all.end()) all.push_back(one);
}

std::map<std::string, std::vector<std::string>> parse_settings(const Options& options) {
  std::map<std::string, std::vector<std::string>> settings;
  for (const std::string& setting : options.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw UsageError(fmt::format("--set: write NAME=VALUE, not {}", in_quotes(setting)));
    for (const std::string& value : split(setting.substr(equals + 1), ',')) {
      if (value.find('=') != std::string::npos)
        throw UsageError(
            fmt::format("--set: {} names two parameters; give each its own --set", in_quotes(setting)));
      std::vector<std::string>& values = settings[std::string(trimmed(setting.substr(0, equals)))];
      if (value.find("..") == std::string::npos) {
        values.push_back(value);
      } else {
        for (const Index count : parse_counts("--set", value)) values.push_back(std::to_string(count));
      }
    }
  }
  return settings;
}

std::uint64_t parse_unsigned(std::string_view option, const std::string& text, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number > most) {
    throw UsageError(fmt::format("{}: {} is not a whole number from 0 to {}", option, in_quotes(text), most));
  }
  return number;
}

}  // namespace

std::vector<Entry> choose_workloads(const Options& options, const Catalogue& catalogue, bool all) {
  if (options.all && !options.workloads.empty())
    throw UsageError("give either --all or the names of workloads");
  std::vector<std::string> names;
  for (const std::string& word : options.workloads) {
    for (const std::string& name : split(word, ',')) add_once(names, name);
  }
  for (const Entry& entry : options.workloads.empty() ? catalogue.entries() : std::vector<Entry>()) {
    if (all || entry.workload->stands_for_family) names.push_back(entry.workload->name);
  }
  std::vector<Entry> entries;
  entries.reserve(names.size());
  for (const std::string& name : names) entries.push_back(catalogue.find(name));
  return entries;
}

void check_settings(const Options& options, const std::vector<Entry>& entries) {
  std::vector<std::string> known;
  std::vector<std::string> qualified;
  for (const Entry& entry : entries) {
    for (const Parameter& parameter : entry.workload->parameters) add_once(known, parameter.name);
    for (const Parameter& parameter : entry.workload->parameters)
      qualified.push_back(entry.workload->name + "." + parameter.name);
  }
  for (const auto& setting : parse_settings(options)) {
    const std::vector<std::string>& valid = setting.first.find('.') == std::string::npos ? known : qualified;
    if (std::find(valid.begin(), valid.end(), setting.first) != valid.end()) continue;
    throw UsageError((entries.size() == 1 ? entries.front().workload->name + ": " : "") +
                     unknown_name("parameter", setting.first, valid));
  }
}

std::vector<Subject> subjects_for(const Workload& workload, Type dtype, const Options& options,
                                  const Inputs& inputs, bool with_defaults) {
  require_dtype(workload, dtype);
  Params from_files = inputs.empty() ? Params() : params_of(workload, inputs.fit(workload));
  Params base = from_files;
  if (with_defaults) base.merge(default_params(workload));

  std::vector<Subject> subjects = {{workload.name, std::string(name_of(dtype)), base}};
  for (const auto& [given, texts] : parse_settings(options)) {
    const std::string name =
        given.starts_with(workload.name + ".") ? given.substr(workload.name.size() + 1) : given;
    const Parameter* parameter = find_parameter(workload, name);
    if (parameter == nullptr) continue;
    if (subjects.size() * texts.size() > most_subjects)
      throw UsageError(fmt::format("--set: more than {} combinations", most_subjects));
    std::vector<Subject> swept;
    for (Subject subject : subjects) {
      for (const std::string& text : texts) {
        subject.params[name] = parse_parameter(*parameter, text);
        if (from_files.contains(name) && from_files[name] != subject.params[name]) {
          throw UsageError(fmt::format("--set {}={} contradicts the input, whose shape is {}", name, text,
                                       shape_text(inputs.shapes().front())));
        }
        add_once(swept, subject);
      }
    }
    subjects = std::move(swept);
  }
  return subjects;
}

std::vector<Type> choose_dtypes(const Options& options, const Workload& workload) {
  const bool counts_only = is_integer(dtypes_of(workload).at(0));
  std::vector<Type> dtypes;
  for (const std::string& name :
       options.dtype.empty() ? std::vector<std::string>() : split(options.dtype, ',')) {
    if (const Type type = parse_dtype(name); is_integer(type) || !counts_only) add_once(dtypes, type);
  }
  return dtypes;
}

Inputs read_inputs(const Options& options, const std::vector<Entry>& entries) {
  const Workload& first = *entries.at(0).workload;
  const std::vector<Type> dtypes = choose_dtypes(options, first);
  if (!options.inputs.empty() && options.workloads.empty())
    throw UsageError("--input needs the name of a workload");
  if (!options.inputs.empty() && dtypes.size() > 1) throw UsageError("--input takes one --dtype");
  const auto numbers_of = [](const Workload& workload) {
    return std::pair(workload.complex_inputs, is_integer(dtypes_of(workload).at(0)));
  };
  for (const Entry& entry : entries) {
    if (options.inputs.empty() || numbers_of(*entry.workload) == numbers_of(first)) continue;
    throw UsageError(
        fmt::format("{} and {} take different kinds of number, so each needs a command of its own",
                    first.name, entry.workload->name));
  }
  check_settings(options, entries);
  return {options, dtypes.empty() ? std::nullopt : std::optional(dtypes.front()), first};
}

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
