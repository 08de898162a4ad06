#include "harness/analysis/advice.hpp"

#include "common/language.hpp"
#include "common/probing.hpp"
#include "common/text.hpp"
#include "harness/analysis/curves.hpp"

namespace breakeven {
namespace {

class Adviser {
 public:
  explicit Adviser(const Results& results) : results_(results), probe_(results.probe) {}

  [[nodiscard]] bool knows(const std::string& name) const {
    return probe_.figures.contains(name) || results_.limits.contains(name) ||
           curve_named(probe_, name) != nullptr;
  }

  [[nodiscard]] std::string bus() const {
    std::string link;
    if (knows("link_bytes_per_s") && results_.machine.gpu) {
      link = tr(", {} of the {} that its PCIe {} x{} link could carry",
                percent_text(number("pinned_upload_peak_bytes_per_s") / number("link_bytes_per_s")),
                rate("link_bytes_per_s"), results_.machine.gpu->link_generation,
                results_.machine.gpu->link_width);
    }
    return tr(
        "A pinned upload costs {} plus its bytes at {}, and peaks at {}{}; from ordinary memory the peak is "
        "{}. "
        "Move at least {} at a time to get 90% of the pinned peak ({} gets half, {} gets 95%).",
        time("pinned_upload_latency_s"), rate("pinned_upload_fitted_bytes_per_s"),
        rate("pinned_upload_peak_bytes_per_s"), link, rate("pageable_upload_peak_bytes_per_s"),
        bytes("pinned_upload_90_percent_bytes"), bytes("pinned_upload_50_percent_bytes"),
        bytes("pinned_upload_95_percent_bytes"));
  }

  [[nodiscard]] std::string allocation() const {
    std::string text =
        tr("For {}, expect {} in all: {} for cudaMalloc and {} for the upload from ordinary memory ({} from "
           "pinned memory). "
           "A download adds {}, cudaFree {}, and the first CUDA call of a process {}.",
           bytes("example_bytes"),
           seconds_text(number("example_malloc_s") + number("example_pageable_upload_s")),
           time("example_malloc_s"), time("example_pageable_upload_s"), time("example_pinned_upload_s"),
           time("example_pageable_download_s"), time("example_free_s"), time("context_s"));
    const std::string reuse =
        knows("example_pool_malloc_s")
            ? tr("Allocate once, or use the stream-ordered pool ({})", time("example_pool_malloc_s"))
            : tr("Allocate once");
    if (!knows("host_alloc_pays_after_transfers"))
      return sentences({text, tr("{}; pinning does not pay at this size.", reuse)});
    return sentences(
        {text, tr("{}; pinning pays for itself after {} with cudaHostAlloc ({}) and after {} with "
                  "cudaHostRegister ({}).",
                  reuse, uploads("host_alloc_pays_after_transfers"), time("example_host_alloc_s"),
                  uploads("register_pays_after_transfers"), time("example_register_s"))});
  }

  [[nodiscard]] std::string start_up() const {
    const bool compiled = results_.machine.gpu && results_.machine.gpu->has_machine_code;
    return tr(
        "Creating the context takes {}, and the first launch {} against {} for later ones; this build {}. "
        "Without a wait, a timer "
        "reports a kernel of {} as {}, and clock() as {}. Discard the first call, wait for the GPU before "
        "you stop the "
        "clock, and time nothing near its step: {} for CUDA events, {} for steady_clock, {} for clock().",
        time("context_s"), time("first_launch_s"), time("launch_sync_s"),
        compiled ? tr("has machine code for this GPU")
                 : tr("has no machine code for this GPU, so the driver compiles its kernels at start"),
        time("test_kernel_s"), time("test_kernel_without_wait_s"), time("test_kernel_c_clock_without_wait_s"),
        time("event_resolution_s"), time("steady_clock_resolution_s"), time("c_clock_resolution_s"));
  }

  [[nodiscard]] std::string launches() const {
    const Curve& gaps = *curve_named(probe_, "gap_by_quantile");
    const std::string remedy =
        knows("kernel_for_90_percent_busy_s")
            ? tr("Give each kernel at least {} of work to keep the GPU 90% busy",
                 time("kernel_for_90_percent_busy_s"))
            : tr("No kernel of the probe was long enough to keep the GPU 90% busy; give each more work");
    return tr(
        "One launch and wait costs {}; in a chain of {} each kernel costs {}, and {} as a CUDA graph. "
        "Between tiny kernels the GPU "
        "typically idles for {}; {} of {} gaps were ten times that or more, the longest {}. {}, or fuse "
        "them, or launch them as a graph.",
        time("launch_sync_s"), number("chain_length"), time("launch_in_chain_s"), time("launch_in_graph_s"),
        seconds_text(time_at(gaps, 0.5)), number("long_gaps"), count_text(static_cast<Index>(number("gaps"))),
        seconds_text(gaps.median_s.back()), remedy);
  }

  [[nodiscard]] std::string zero_copy() const {
    return tr(
        "A dependent load takes {} from device memory and {} over the bus. Use zero-copy for data that is "
        "read once, in order, by "
        "{} threads or more, which reach 90% of its {}; copy anything that a kernel reads twice.",
        time("device_latency_s"), time("bus_latency_s"),
        count_text(static_cast<Index>(number("zero_copy_90_percent_threads"))),
        rate("zero_copy_peak_bytes_per_s"));
  }

  [[nodiscard]] std::string cpu() const {
    const Index threads = results_.machine.cpu.threads;
    std::string text =
        tr("It reads memory at {} on one thread and {} on {}, and peaks at {} in f32 and {} in f64. clock() "
           "adds up the threads: it showed {} times "
           "the real time.",
           rate("cpu_read_1_thread_bytes_per_s"), rate("cpu_read_bytes_per_s"), threads,
           rate_text(number("cpu_flops_f32"), "FLOP/s"), rate_text(number("cpu_flops_f64"), "FLOP/s"),
           three_digits(number("c_clock_over_wall_with_threads")));
    const std::string forking = threads > 1
                                    ? tr("Fork and join cost {}, so keep work of under {} on one thread.",
                                         time("fork_join_s"), seconds_text(2 * number("fork_join_s")))
                                    : "";
    if (!knows("upload_bytes_per_s"))
      return sentences(
          {text, forking,
           tr("A GPU can win a single pass over large data only if its bus is faster than that read rate.")});
    const std::string bus = rate("upload_bytes_per_s");
    return sentences({text, forking,
                      number("upload_bytes_per_s") < number("cpu_read_bytes_per_s")
                          ? tr("The bus ({}) is slower than the CPU's memory, so a single pass over large "
                               "data in host memory cannot be faster on the GPU.",
                               bus)
                          : tr("The bus ({}) is faster than the CPU's memory, so a single pass over large "
                               "data in host memory can be faster on the GPU.",
                               bus)});
  }

 private:
  [[nodiscard]] double number(const std::string& name) const {
    return figure(probe_.figures.contains(name) ? probe_.figures : results_.limits, name);
  }
  [[nodiscard]] std::string time(const std::string& name) const { return seconds_text(number(name)); }
  [[nodiscard]] std::string rate(const std::string& name) const { return rate_text(number(name)); }
  [[nodiscard]] std::string bytes(const std::string& name) const { return bytes_text(number(name)); }
  [[nodiscard]] std::string uploads(const std::string& name) const {
    return number(name) == 1 ? tr("1 upload") : tr("{} uploads", number(name));
  }

  const Results& results_;
  const Probe& probe_;
};

struct Topic {
  const char* name;
  std::string question;
  /// The last figures that its parts of the probe write.
  std::vector<std::string> needs;
  std::string (Adviser::*answer)() const;
};

}  // namespace

std::vector<Advice> advice_from(const Results& results) {
  const Topic topics[] = {
      {"bus",
       tr("How large should one transfer be?"),
       {"pinned_upload_latency_s", "pageable_upload_latency_s"},
       &Adviser::bus},
      {"allocation",
       tr("Is this time to allocate and copy normal?"),
       {"example_register_s"},
       &Adviser::allocation},
      {"start-up",
       tr("Why do my timings jump?"),
       {"event_resolution_s", "launch_sync_s", "c_clock_resolution_s"},
       &Adviser::start_up},
      {"launches",
       tr("Why is the GPU idle between my kernels?"),
       {"launch_in_graph_s", "long_gaps", "gap_by_quantile"},
       &Adviser::launches},
      {"latency", tr("When does zero-copy pay?"), {"zero_copy_peak_bytes_per_s"}, &Adviser::zero_copy},
      {"cpu", tr("What can this CPU do?"), {"fork_join_s"}, &Adviser::cpu}};
  const Adviser adviser(results);
  std::vector<Advice> advice;
  for (const Topic& topic : topics) {
    if (std::all_of(topic.needs.begin(), topic.needs.end(),
                    [&](const std::string& name) { return adviser.knows(name); })) {
      advice.push_back({topic.name, topic.question, (adviser.*topic.answer)()});
    }
  }
  return advice;
}

}  // namespace breakeven
