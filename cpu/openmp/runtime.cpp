#include "cpu/openmp/runtime.hpp"

#include <omp.h>

namespace {
using breakeven::cpu::OpenMpRuntime;

void run_static(int threads, std::int64_t count, OpenMpRuntime::Task task, void* context) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::int64_t number = 0; number < count; ++number)
    task(number, omp_get_thread_num(), context);
}

void run_dynamic(int threads, std::int64_t count, OpenMpRuntime::Task task, void* context) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (std::int64_t number = 0; number < count; ++number)
    task(number, omp_get_thread_num(), context);
}

void for_each(int threads, std::int64_t count, bool is_dynamic, OpenMpRuntime::Task task,
              void* context) {
  (is_dynamic ? run_dynamic : run_static)(threads, count, task, context);
}

void end_threads() {
  omp_pause_resource_all(omp_pause_soft);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const OpenMpRuntime* breakeven_openmp_v1() {
#ifdef KMP_VERSION_MAJOR
  // LLVM's idle threads spin for 200 ms, even through a soft pause, and would slow the next series.
  // A few milliseconds still keep them awake from one call of a block to the next.
  kmp_set_blocktime(4);
#endif
  static constexpr OpenMpRuntime runtime{for_each, end_threads};
  return &runtime;
}
