#include <fmt/format.h>
#include <unistd.h>

#include "common/files/images.hpp"
#include "common/files/npy.hpp"
#include "common/files/output_folder.hpp"
#include "common/parameters.hpp"
#include "common/results_file.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/analysis/chooser.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/sweep_plan.hpp"
#include "harness/measure/contender.hpp"

namespace breakeven {
namespace fs = std::filesystem;
namespace {

bool chooses(const Options& options) {
  return options.on.empty() || options.on == "auto";
}

std::string series_for(const Options& options, const Entry& entry) {
  if (!chooses(options) && !options.machine.empty()) throw UsageError("--machine is for --on auto");
  if (chooses(options) || options.on == "cpu") return std::string(usual_cpu_series(entry));
  if (options.on == "gpu") return "gpu/pageable";
  const std::vector<std::string> series = parse_series(options.on);
  if (series.size() > 1) throw UsageError("--on takes one series");
  return series.front();
}

// Moves the job to the series that saved results make the fastest for one call, and gives the reason.
std::string choose_series(const Options& options, Job& job) {
  const std::string path = saved_results_path(options.machine);
  if (path.empty()) return "neither --machine nor BREAKEVEN_RESULTS names results to choose by";
  if (!options.threads.empty()) return "--threads asks for the CPU's threads";
  const Results results = load_results(path);
  const Chooser chooser(results, cpu::describe_host(job.hardware.isa), job.subject,
                        {.counts_start_up = true});
  const Measurement* row = chooser.at(job.sizes[0]);
  if (row == nullptr) return chooser.why_none();
  job.selection.series = {row->series};
  job.variant = row->variant;
  job.tuning = row->tuning;
  job.hardware.gpu_name = gpu_name_of(results, *row);
  return "the results make it the fastest at this size, start-up included";
}

Measurement compute(Job job, const Watch& watch) {
  if (is_cpu_series(job.selection.series.front())) job.hardware.no_gpu_reason = "it was not asked for";
  Measurement row = row_from_child(job, watch);
  row.series = job.selection.series.front();
  return row;
}

// A .npy file holds one array, so with several each gets its buffer's name: near.indices.npy.
std::vector<fs::path> output_paths(const Options& options, const std::vector<Buffer>& arrays) {
  const fs::path path = options.output;
  if (path.empty()) return {};
  const bool is_matrix = arrays.size() == 1 && arrays[0].shape.size() == 2 && !arrays[0].complex;
  if (path.extension() != ".npy" && path.extension() != ".csv" && !(path.extension() == ".png" && is_matrix))
    throw UsageError(fmt::format("--output: {} must end in .npy or .csv{}", in_quotes(options.output),
                                 is_matrix ? ", or .png" : ""));
  if (path.extension() == ".csv" || arrays.size() == 1) return {path};
  std::vector<fs::path> paths;
  paths.reserve(arrays.size());
  for (const Buffer& array : arrays) paths.push_back(fs::path(path).replace_extension(array.name + ".npy"));
  return paths;
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

void check_output(const Options& options, const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    throw UsageError(fmt::format("--output: {} is a folder", in_quotes(path.string())));
  const fs::path folder = folder_of(path);
  if (!fs::is_directory(folder, ignored) || access(folder.c_str(), W_OK) != 0) {
    throw UsageError(
        fmt::format("--output: {} is no folder that can be written to", in_quotes(folder.string())));
  }
  for (const std::string& input : options.inputs) {
    if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored))
      throw UsageError(
          fmt::format("--output: {} is also an input, which would be lost", in_quotes(path.string())));
  }
}

// The user named none of several files, so they replace only what breakeven wrote.
void require_own(const OutputFolder& folder, const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const fs::path& path : paths) names.push_back(path.filename());
  folder.require_own(names, "give another --output");
}

void write_outputs(const std::vector<fs::path>& paths, const std::vector<ArrayView>& views) {
  if (paths.empty()) return write_csv(views, print);
  std::optional<OutputFolder> folder;
  if (paths.size() > 1) require_own(folder.emplace(folder_of(paths[0]), OutputFolder::Busy::wait), paths);
  for (std::size_t i = 0; i < views.size(); ++i) {
    const fs::path& path = paths[std::min(i, paths.size() - 1)];
    const auto write = [&](const Sink& sink) {
      if (path.extension() == ".csv") return write_csv(views, sink);
      (path.extension() == ".npy" ? write_npy : write_png)(views[i], sink);
    };
    if (i < paths.size()) folder ? folder->write(path.filename(), write) : replace_file(path, write);
    const Shape shape(views[i].shape.begin(), views[i].shape.end() - (views[i].complex ? 1 : 0));
    tell(fmt::format("Wrote {} values of {}{} to {}", shape_text(shape), views[i].complex ? "complex " : "",
                     name_of(views[i].type), path.string()));
  }
}

}  // namespace

int compute_command(const Options& options) {
  const Catalogue catalogue(options.plugins);
  if (options.workloads.size() != 1) throw UsageError("compute takes the name of one workload");
  const Entry& entry = catalogue.find(options.workloads.front());
  if (options.inputs.empty() && options.sizes.empty())
    throw UsageError("compute needs --input FILE, or --sizes N for generated data");
  const Inputs inputs = read_inputs(options, {entry});
  const std::vector<SweepPlan> plans = plan_sweeps(options, {entry}, inputs);
  Job job = job_from(options);
  const Selection& selection = job.selection;
  const std::size_t most_values =
      std::max({plans.size(), selection.threads.size(), selection.streams.size(), selection.chunks.size()});
  if (most_values > 1 || (!options.sizes.empty() && plans[0].sizes.size() > 1))
    throw UsageError("compute gives one answer, so each option takes one value");
  job.task = Job::Task::compute;
  job.subject = plans[0].subject;
  job.sizes = {plans[0].sizes.back()};
  job.inputs = inputs.refs();
  job.selection.series = {series_for(options, entry)};
  check_options_apply(options, selection.series);

  const Problem problem =
      plan_problem(*entry.workload, request_for(*entry.workload, job.subject, job.sizes[0], inputs.shapes()));
  std::vector<Buffer> results;
  std::copy_if(problem.buffers.begin(), problem.buffers.end(), std::back_inserter(results), is_output);
  const std::vector<fs::path> paths = output_paths(options, results);
  for (const fs::path& path : paths) check_output(options, path);
  if (paths.size() > 1) require_own(OutputFolder(folder_of(paths[0]), OutputFolder::Busy::wait), paths);
  Watch watch = watch_from(options);
  if (options.time_limit.empty()) watch.silence_limit_s = std::numeric_limits<double>::infinity();
  if (const Index bytes = 2 * traffic_of(problem).written_bytes; bytes > cpu::available_memory_bytes()) {
    throw Unavailable(fmt::format("the answer needs {} of memory, and {} are free",
                                  bytes_text(static_cast<double>(bytes)),
                                  bytes_text(static_cast<double>(cpu::available_memory_bytes()))));
  }
  std::vector<SharedArray> outputs;
  std::vector<ArrayView> views;
  for (const Buffer& buffer : results) {
    job.outputs.push_back(outputs.emplace_back(buffer.type, buffer.shape).ref());
    views.push_back({buffer.type, buffer.shape, outputs.back().bytes(), buffer.complex});
  }
  for (const std::string& line : inputs.descriptions()) tell("Read " + line);

  Job chosen = job;
  std::string why = chooses(options) ? choose_series(options, chosen) : "";
  Measurement row = compute(chosen, watch);
  if (row.status == Status::skipped && chosen.selection.series != selection.series) {
    why = fmt::format("{} cannot run: {}", row.series, row.reason);
    row = compute(job, watch);
  }
  const std::string failure = fmt::format("{}: {}", row.series, row.reason);
  if (row.status == Status::skipped) throw Unavailable(failure);
  if (row.status == Status::wrong) {
    throw std::runtime_error(
        fmt::format("{}. If `verify` passes, the data's range may be too wide for {}: rescale it{}", failure,
                    job.subject.dtype, job.subject.dtype == "f32" ? " or use --dtype f64" : ""));
  }
  if (row.status != Status::ok) throw std::runtime_error(failure);
  if (options.on == "auto" || (chooses(options) && !saved_results_path(options.machine).empty()))
    tell(fmt::format("Computed on {}, since {}", row.series, why));
  write_outputs(paths, views);
  return 0;
}

}  // namespace breakeven
