// Whether there is a GPU to use, and what it is.
#pragma once

#include <cuda_runtime.h>

#include "cuda_architectures.hpp"
#include "gpu/cuda/nvml.hpp"
#include "gpu/device.hpp"

namespace breakeven::gpu {

/// Throws OutOfMemory or DeviceError.
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would be blamed.
  const std::string message = std::string(action) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw DeviceError(message);
}

inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// Creates the context on the GPU with this number, or throws Unavailable with the cause and its remedy.
inline void start_cuda(int number) {
  int driver = 0;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    throw Unavailable(
        "no NVIDIA driver is installed; if there is a card, install one (under WSL2, on Windows), and on a "
        "cluster ask for a GPU node");
  if (status == cudaErrorInsufficientDriver) {
    throw Unavailable("the driver supports CUDA " + version_text(driver) + ", but this build needs " +
                      version_text(CUDART_VERSION) + "; update the driver, or build with an older toolkit");
  }
  if (status == cudaErrorNoDevice)
    throw Unavailable("the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  if (status != cudaSuccess)
    throw Unavailable(std::string("CUDA does not start: ") + cudaGetErrorString(status));
  if (number >= count) {
    throw Unavailable("there is no GPU " + std::to_string(number) + "; they are numbered 0 to " +
                      std::to_string(count - 1));
  }
  if (const cudaError_t opened = cudaSetDevice(number); opened != cudaSuccess) {
    throw Unavailable(std::string("the GPU cannot be opened: ") + cudaGetErrorString(opened));
  }
}

/// `kernel` is any kernel of this build. Throws Unavailable if the build has no code that this GPU can run.
inline DeviceInfo describe(int number, const void* kernel, const Nvml& nvml) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number), "cudaGetDeviceProperties");
  const std::string capability = std::to_string(properties.major) + "." + std::to_string(properties.minor);
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) {
    const bool is_dropped = CUDART_VERSION >= 13000 && 10 * properties.major + properties.minor < 75;
    throw Unavailable("this build has no code for a GPU of compute capability " + capability +
                      (is_dropped
                           ? "; build on this machine with CUDA 12, the last toolkit that supports this GPU"
                           : "; run ./run build on this machine"));
  }
  // Machine code serves only its own major version, and an architecture named "-virtual" alone has none.
  const std::string built = "," BREAKEVEN_CUDA_ARCHITECTURES ",";
  const auto names = [&](const char* suffix) {
    return built.find("," + std::to_string(attributes.ptxVersion) + suffix + ",") != std::string::npos;
  };
  const bool only_ptx = names("-virtual") && !names("-real") && !names("");
  return {.name = properties.name,
          .compute_capability = capability,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = static_cast<Index>(properties.totalGlobalMem),
          .cache_bytes = properties.l2CacheSize,
          .integrated = properties.integrated != 0,
          .driver = nvml.driver_version(),
          .cuda_runtime = version_text(CUDART_VERSION),
          .link_generation = nvml.link_generation(),
          .link_width = nvml.link_width(),
          .max_link_width = nvml.max_link_width(),
          .max_clock_hz = nvml.max_clock_hz(),
          .other_processes = nvml.other_processes(),
          .has_machine_code = attributes.ptxVersion / 10 == properties.major && !only_ptx};
}

}  // namespace breakeven::gpu
