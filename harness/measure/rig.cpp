#include "harness/measure/rig.hpp"

#include <fmt/format.h>

#include "cpu/host.hpp"

namespace breakeven {
namespace {

// The checks use three threads even where there are fewer cores.
int most_threads(const HostInfo& host, const Selection& selection) {
  Index most = std::max<Index>(host.threads, 3);
  for (const Index threads : selection.threads) most = std::max(most, threads);
  return static_cast<int>(most);
}

void require_host_memory(Index needed_bytes, const char* purpose) {
  if (needed_bytes < 16 * mebi) return;  // Not worth asking the kernel.
  const Index available_bytes = cpu::available_memory_bytes();
  if (needed_bytes + 256 * mebi <= available_bytes) return;
  throw Unavailable(fmt::format("needs {} ({} bytes) of host memory for {}, and {} are free",
                                bytes_text(static_cast<double>(needed_bytes)), grouped_digits(needed_bytes),
                                purpose, bytes_text(static_cast<double>(available_bytes))));
}

Problem problem_that_fits(const Workload& workload, const Request& request) {
  Problem problem = plan_problem(workload, request);
  require_host_memory(host_bytes_for(problem), "its data");
  return problem;
}

}  // namespace

Index host_bytes_for(const Problem& problem) {
  const Traffic traffic = traffic_of(problem);
  // In-out buffers are held twice, which is how they are counted as traffic.
  const Index bytes = traffic.read_bytes + traffic.written_bytes;
  // The reference of uncuttable work is held whole, in twice the precision.
  return problem.uncuttable.empty() ? bytes : 3 * bytes;
}

void require_named(const std::string& gpu_name, const std::string& wanted) {
  if (!wanted.empty() && gpu_name != wanted)
    throw Unavailable(fmt::format("the GPU is {}, not {}", in_quotes(gpu_name), in_quotes(wanted)));
}

Rig::Rig(const Hardware& hardware, const Selection& selection, std::unique_ptr<gpu::Device> device)
    : host_(cpu::describe_host(hardware.isa)),
      pool_(most_threads(host_, selection)),
      no_gpu_reason_(hardware.no_gpu_reason) {
  if (!no_gpu_reason_.empty()) return;
  try {
    if (!device) device = gpu::open_device(static_cast<int>(hardware.device));
    // It throws if the build has no code for this GPU.
    require_named(device->info().name, hardware.gpu_name);
    gpu_.emplace(std::move(device), hardware.device_memory_bytes);
  } catch (const Unavailable& error) {
    no_gpu_reason_ = error.what();
  }
}

void Rig::open_gpu(const Hardware& hardware) {
  gpu_.emplace(gpu::open_device(static_cast<int>(hardware.device)), hardware.device_memory_bytes);
}

Bench::Bench(Rig& rig, const Workload& workload, const Request& request, const Source& source)
    : rig_(rig),
      workload_(workload),
      dtype_(request.dtype),
      reference_options_{.exact = source.small_integers, .seed = source.seed, .is_answer = source.is_answer},
      workspace_(source.borrowed ? plan_problem(workload, request) : problem_that_fits(workload, request),
                 source, rig.pool().team(rig.host().threads)) {}

gpu::Site& Bench::site() {
  if (rig_.gpu() == nullptr) throw Unavailable(rig_.no_gpu_reason());
  return site_ ? *site_ : site_.emplace(*rig_.gpu(), workspace_);
}

gpu::Site& Bench::site_with_pinned_copy() {
  if (!has_pinned_copy_ && !workspace_.is_pinned()) {
    require_host_memory(workspace_.traffic().working_set_bytes, "a pinned copy");
    site().pinned();
    has_pinned_copy_ = true;
  }
  return site();
}

Reference& Bench::reference() {
  return reference_ ? *reference_ : reference_.emplace(workload_, dtype_, workspace_, reference_options_);
}

}  // namespace breakeven
