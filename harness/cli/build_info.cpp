#include "harness/cli/build_info.hpp"

#include "build_config.hpp"
#include "cpu/thread_pool.hpp"

namespace breakeven {

std::string version() {
  return BREAKEVEN_VERSION;
}

std::map<std::string, std::string> build_info() {
  return {{"build type", BREAKEVEN_BUILD_TYPE}, {"C++ compiler", BREAKEVEN_CXX_COMPILER},
          {"C++ flags", BREAKEVEN_CXX_FLAGS},   {"CUDA compiler", BREAKEVEN_CUDA_COMPILER},
          {"CUDA flags", BREAKEVEN_CUDA_FLAGS}, {"oneTBB", cpu::ThreadPool::library_version()},
          {"xsimd", BREAKEVEN_XSIMD_VERSION}};
}

std::string build_warning() {
#if defined(BREAKEVEN_SANITIZED)
  return "This build has sanitizers, which slow the CPU's side several times over. Compare with a Release "
         "build.";
#elif !defined(__OPTIMIZE__)
  return "This is a debug build, which slows the CPU's side many times over. Compare with a Release build.";
#else
  return "";
#endif
}

}  // namespace breakeven
