# The transfer modes are plain C++ over the Device interface, so they are built and tested without CUDA too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp probe/*.cpp)
add_library(breakeven_gpu STATIC ${sources})
breakeven_unite_by_folder(breakeven_gpu)
target_link_libraries(breakeven_gpu PUBLIC breakeven_common)

breakeven_add_workload(probe CUDA probe/cuda.cu INCLUDE "${PROJECT_SOURCE_DIR}")
breakeven_add_workload(device CUDA cuda/device.cu INCLUDE "${PROJECT_SOURCE_DIR}")
if(BREAKEVEN_HAS_CUDA)
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
  file(CONFIGURE OUTPUT generated/cuda_architectures.hpp CONTENT "#define BREAKEVEN_CUDA_ARCHITECTURES \"@architectures@\"\n")
  target_include_directories(device_cuda PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
  target_link_libraries(device_cuda PRIVATE ${CMAKE_DL_LIBS})
endif()
