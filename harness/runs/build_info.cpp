#include "harness/runs/build_info.hpp"

#include <array>
#include <ctime>

#include "base/text.hpp"
#include "build_config.hpp"
#include "cpu/thread_pool.hpp"
#include "harness/runs/commit.hpp"

namespace breakeven {

std::string version() {
  return BREAKEVEN_VERSION;
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

Run new_run(const std::string& command) {
  return {.version = version(), .date = utc_now("%Y-%m-%dT%H:%M:%SZ"), .command = command};
}

std::map<std::string, Notice> build_info() {
  // NOLINTNEXTLINE(readability-redundant-string-init): it is empty only without CUDA.
  const std::string nvcc = BREAKEVEN_NVCC_VERSION;
  std::map<std::string, Notice> info = {
      {translatable("build type"), verbatim(BREAKEVEN_BUILD_TYPE)},
      {translatable("C++ compiler"), verbatim(BREAKEVEN_CXX_COMPILER)},
      {translatable("C++ flags"), verbatim(BREAKEVEN_CXX_FLAGS)},
      {translatable("CUDA compiler"),
       nvcc.empty() ? verbatim("none")
                    : notices::cuda_compiler(nvcc, BREAKEVEN_NVCC_ARCHITECTURES)},
      {translatable("CUDA flags"), verbatim(BREAKEVEN_CUDA_FLAGS)},
      {"oneTBB", verbatim(cpu::ThreadPool::library_version())},
      {"xsimd", verbatim(BREAKEVEN_XSIMD_VERSION)}};
  if (*commit() != 0) info[translatable("commit")] = verbatim(commit());
  return info;
}

Notice build_warning() {
#if defined(BREAKEVEN_SANITIZED)
  return notices::sanitized_build();
#elif !defined(__OPTIMIZE__)
  return notices::debug_build();
#else
  return {};
#endif
}

}  // namespace breakeven
