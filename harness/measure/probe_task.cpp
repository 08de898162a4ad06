// The machine's description, limits and fixed costs.
#include <fmt/format.h>

#include "cpu/host.hpp"
#include "cpu/probe/probe.hpp"
#include "gpu/probe/probe.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven {
namespace {

struct Part {
  const char* name;
  void (*measure)(const gpu::ProbeBench&);
};

// The short timings come first, before large allocations can disturb them.
constexpr Part gpu_parts[] = {
    {"launches", gpu::probe_launches},     {"gaps between kernels", gpu::probe_gaps},
    {"clocks", gpu::probe_clocks},         {"device memory", gpu::probe_bandwidth},
    {"arithmetic", gpu::probe_arithmetic}, {"latency", gpu::probe_latency},
    {"the bus", gpu::probe_bus},           {"allocation", gpu::probe_allocation}};

// The bus needs two blocks on each side.
ProbeOptions within_memory(ProbeOptions options, Index device_bytes) {
  const Index room_bytes = std::min(device_bytes, cpu::available_memory_bytes()) / 3;
  if (options.asked_bytes > room_bytes) {
    throw Unavailable(fmt::format("--bytes: this machine has room to measure {} at most",
                                  bytes_text(static_cast<double>(room_bytes))));
  }
  while (options.largest_bytes > room_bytes) options.largest_bytes /= 2;
  return options;
}

}  // namespace

void probe_task(const Job& job, const Send& send) {
  Machine machine{.cpu = cpu::describe_host(job.hardware.isa), .no_gpu_reason = job.hardware.no_gpu_reason};
  Probe probe;
  const auto announce = [&](const std::string& part) {
    send({.kind = Message::Kind::machine, .text = part, .machine = machine, .probe = probe});
  };

  std::unique_ptr<gpu::Device> device;
  try {
    if (machine.no_gpu_reason.empty())
      device = gpu::probe_start_up(static_cast<int>(job.hardware.device), probe);
    if (device) machine.gpu = device->info();
  } catch (const Unavailable& error) {
    machine.no_gpu_reason = error.what();
  }

  if (job.task == Job::Task::probe && machine.gpu) {
    const Index cap_bytes = job.hardware.device_memory_bytes;
    const Index device_bytes =
        cap_bytes > 0 ? std::min(cap_bytes, device->free_bytes()) : device->free_bytes();
    const gpu::ProbeBench bench{*device, load_variants(module_folder() / "probe", device->module_kind()),
                                within_memory(job.probe, device_bytes), probe};
    for (const Part& part : gpu_parts) {
      announce(part.name);
      try {
        part.measure(bench);
      } catch (const std::runtime_error& error) {
        send({.text = fmt::format("The probe could not finish measuring {}: {}.", part.name, error.what())});
      }
    }
  }
  if (job.task == Job::Task::probe) {
    announce("the CPU");
    cpu::ThreadPool pool(static_cast<int>(machine.cpu.threads));
    pool.seat_threads();
    cpu::probe_host(machine.cpu, pool, job.probe, probe);
  }
  announce("");
}

}  // namespace breakeven
