// The series by name, and what each one's clock covers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace breakeven {

enum class Side : std::uint8_t { cpu, gpu, both };
/// Where the inputs are when the clock starts, and the outputs when it stops.
enum class Data : std::uint8_t { ordinary, pinned, device };

struct SeriesInfo {
  std::string_view name;
  Side side;
  Data data;
  std::string_view covers;
};

inline constexpr SeriesInfo all_series[] = {
    {"cpu/serial", Side::cpu, Data::ordinary, "a scalar loop, optimised but not vectorised"},
    {"cpu/simd", Side::cpu, Data::ordinary, "the xsimd kernel on one thread"},
    {"cpu/threads", Side::cpu, Data::ordinary, "the xsimd kernel under oneTBB"},
    {"cpu/library", Side::cpu, Data::ordinary, "a multithreaded library such as OpenBLAS or FFTW"},
    {"gpu/kernel", Side::gpu, Data::device,
     "the kernels alone, by CUDA events, without the host's launch delay"},
    {"gpu/resident", Side::gpu, Data::device,
     "launch and wait, on the host's clock; the data stays on the device"},
    {"gpu/pageable", Side::gpu, Data::ordinary, "ordinary memory in and out, by plain copies"},
    {"gpu/pinned", Side::gpu, Data::pinned, "pinned memory in and out: upload, kernel, download"},
    {"gpu/streams", Side::gpu, Data::pinned, "pinned memory, in chunks over several streams"},
    {"gpu/streams-pageable", Side::gpu, Data::ordinary,
     "those streams over ordinary memory, where copies block the host"},
    {"gpu/zero-copy", Side::gpu, Data::pinned, "the kernel reads and writes mapped pinned memory"},
    {"gpu/registered", Side::gpu, Data::ordinary,
     "ordinary memory, pinned in place and released again inside the clock"},
    {"gpu/staged", Side::gpu, Data::ordinary,
     "ordinary memory, moved by several threads through small pinned slots"},
    {"hybrid", Side::both, Data::pinned,
     "the CPU's threads and the GPU each take a share of pinned memory at once"},
};

/// One of the series above, which is its variant, called once in a new process.
inline constexpr SeriesInfo cpu_one_shot{
    "cpu/one-shot", Side::cpu, Data::ordinary,
    "one call in a new process, with loading its module and any planning"};
inline constexpr SeriesInfo gpu_one_shot{
    "gpu/one-shot", Side::gpu, Data::ordinary,
    "one call in a new process, with creating the context, loading modules and allocating"};

inline bool is_one_shot(std::string_view name) {
  return name == cpu_one_shot.name || name == gpu_one_shot.name;
}

/// Null for those two, and for a name that this version does not know.
inline const SeriesInfo* series_info(std::string_view name) {
  const auto* found = std::find_if(std::begin(all_series), std::end(all_series),
                                   [&](const SeriesInfo& info) { return info.name == name; });
  return found == std::end(all_series) ? nullptr : found;
}

inline bool is_cpu_series(std::string_view name) {
  return name.starts_with("cpu");
}
inline bool is_gpu_series(std::string_view name) {
  return name.starts_with("gpu");
}

}  // namespace breakeven
