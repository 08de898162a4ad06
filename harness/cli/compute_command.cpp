#include <fmt/format.h>
#include <unistd.h>

#include "common/files/npy.hpp"
#include "common/parameters.hpp"
#include "common/series_names.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/sweep_plan.hpp"

namespace breakeven {
namespace fs = std::filesystem;
namespace {

// One call in a new process never earns back the GPU's start-up unless it is long, so `auto` is the CPU.
std::string series_for(const Options& options, const Entry& entry, const std::string& isa) {
  if (options.on.empty() || options.on == "auto" || options.on == "cpu")
    return has_module(entry.stem, isa) ? "cpu/threads" : "cpu/serial";
  if (options.on == "gpu") return "gpu/pageable";
  const std::vector<std::string> series = parse_series(options.on);
  if (series.size() > 1) throw UsageError("--on takes one series");
  return series.front();
}

void check_output(const Options& options, std::size_t arrays) {
  if (options.output.empty()) return;
  const fs::path path = options.output;
  if (path.extension() != ".npy" && path.extension() != ".csv")
    throw UsageError(fmt::format("--output: {} must end in .npy or .csv", in_quotes(options.output)));
  if (path.extension() == ".npy" && arrays > 1)
    throw UsageError("--output: this workload gives several arrays, so it needs .csv");
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    throw UsageError(fmt::format("--output: {} is a folder", in_quotes(options.output)));
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder, ignored) || access(folder.c_str(), W_OK) != 0) {
    throw UsageError(
        fmt::format("--output: {} is no folder that can be written to", in_quotes(folder.string())));
  }
  for (const std::string& input : options.inputs) {
    if (fs::equivalent(input, path, ignored))
      throw UsageError(
          fmt::format("--output: {} is also an input, which would be lost", in_quotes(options.output)));
  }
}

void write_outputs(const Options& options, const std::vector<SharedArray>& outputs) {
  std::vector<ArrayView> views;
  views.reserve(outputs.size());
  for (const SharedArray& array : outputs) views.push_back(array.view());
  if (options.output.empty()) return write_csv(views, print);
  replace_file(options.output, [&](const Sink& sink) {
    options.output.ends_with(".npy") ? write_npy(views.front(), sink) : write_csv(views, sink);
  });
  tell(fmt::format("Wrote {} values of {} to {}", shape_text(views.front().shape),
                   name_of(views.front().type), options.output));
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
  job.selection.series = {series_for(options, entry, job.hardware.isa)};
  check_options_apply(options, selection.series);
  if (is_cpu_series(selection.series.front())) job.hardware.no_gpu_reason = "it was not asked for";

  const Problem problem =
      plan_problem(*entry.workload, request_for(*entry.workload, job.subject, job.sizes[0], inputs.shapes()));
  check_output(options, std::count_if(problem.buffers.begin(), problem.buffers.end(), is_output));
  Watch watch = watch_from(options);
  if (options.time_limit.empty()) watch.silence_limit_s = std::numeric_limits<double>::infinity();
  if (const Index bytes = 2 * traffic_of(problem).written_bytes; bytes > cpu::available_memory_bytes()) {
    throw Unavailable(fmt::format("the answer needs {} of memory, and {} are free",
                                  bytes_text(static_cast<double>(bytes)),
                                  bytes_text(static_cast<double>(cpu::available_memory_bytes()))));
  }
  std::vector<SharedArray> outputs;
  for (const Buffer& buffer : problem.buffers) {
    if (is_output(buffer)) job.outputs.push_back(outputs.emplace_back(buffer.type, buffer.shape).ref());
  }
  for (const std::string& line : inputs.descriptions()) tell("Read " + line);

  Measurement row;
  watch.on_message = [&](const Message& message) {
    if (message.kind == Message::Kind::row && message.row) row = *message.row;
  };
  if (const std::optional<Fault> fault = run_child(job, watch)) row = fault->row;
  const std::string failure = fmt::format("{}: {}", selection.series.front(), row.reason);
  if (row.status == Status::skipped) throw Unavailable(failure);
  if (row.status == Status::wrong) {
    throw std::runtime_error(fmt::format("{}; if the data's range is too wide for {}, rescale it{}", failure,
                                         job.subject.dtype,
                                         job.subject.dtype == "f32" ? " or use --dtype f64" : ""));
  }
  if (row.status != Status::ok) throw std::runtime_error(failure);
  if (options.on == "auto") tell("Computed on " + row.series);
  write_outputs(options, outputs);
  return 0;
}

}  // namespace breakeven
