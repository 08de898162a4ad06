# breakeven_add_workload, and the loadable modules that it builds.

set(BREAKEVEN_EXPORTS "${CMAKE_CURRENT_LIST_DIR}/exports.map")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(BREAKEVEN_ISAS sse2 avx2 avx512)
  set(BREAKEVEN_FLAGS_sse2 -march=x86-64)
  set(BREAKEVEN_FLAGS_avx2 -march=x86-64-v3)
  set(BREAKEVEN_FLAGS_avx512 -march=x86-64-v4)
  set(BREAKEVEN_HOST_ISA sse2)
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
  if(cpu_flags MATCHES " avx512vl" AND cpu_flags MATCHES " avx512bw" AND cpu_flags MATCHES " avx512dq")
    set(BREAKEVEN_HOST_ISA avx512)
  elseif(cpu_flags MATCHES " avx2" AND cpu_flags MATCHES " fma" AND cpu_flags MATCHES " bmi2")
    set(BREAKEVEN_HOST_ISA avx2)
  endif()
else()
  set(BREAKEVEN_ISAS neon)
  set(BREAKEVEN_HOST_ISA neon)
endif()

# All that this machine needs to run: no tests, and only its own instruction set.
add_custom_target(breakeven_for_this_machine)

# Builds FOLDER/STEM.KIND.so, as the target STEM_KIND.
function(breakeven_add_module stem kind folder)
  set(target ${stem}_${kind})
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE breakeven::headers)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${BREAKEVEN_EXPORTS}")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${stem}.${kind} UNITY_BUILD OFF
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${folder}" INSTALL_RPATH "$ORIGIN/.."
                        CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  if(kind MATCHES "^cuda")
    target_link_libraries(${target} PRIVATE CUDA::cudart)
  else()
    # Neither flag changes a result beyond the error bounds: a square root need not set errno, and a multiply-add
    # may be fused, as it is on the GPU.
    target_compile_options(${target} PRIVATE -fno-math-errno -ffp-contract=fast)
  endif()

  if(folder STREQUAL lib/breakeven)
    install(TARGETS ${target} DESTINATION ${folder})
    if(NOT kind IN_LIST BREAKEVEN_ISAS OR kind STREQUAL BREAKEVEN_HOST_ISA)
      add_dependencies(breakeven_for_this_machine ${target})
    endif()
  elseif(BREAKEVEN_PACKAGE_TESTS)
    install(TARGETS ${target} DESTINATION ${folder})
  endif()
endfunction()

# breakeven_add_workload(NAME [DESCRIPTION files...] [SIMD files...] [CUDA files...]
#                        [LIBRARY files... LINK targets...] [CUDA_LIBRARY files... CUDA_LINK targets...]
#                        [UNFUSED] [INCLUDE folders...] [FOLDER dir])
#
# Builds the description with the vectoriser off, the SIMD sources once per instruction set, and the CUDA sources
# if there is a toolkit. Calls to a library are modules of their own, so that the rest runs where it is missing.
# UNFUSED forbids the compilers to contract a product and a sum. FOLDER, relative to the build tree, is where the
# modules go.
function(breakeven_add_workload name)
  cmake_parse_arguments(PARSE_ARGV 1 arg UNFUSED FOLDER "DESCRIPTION;SIMD;CUDA;LIBRARY;LINK;CUDA_LIBRARY;CUDA_LINK;INCLUDE")
  if(NOT arg_FOLDER)
    set(arg_FOLDER lib/breakeven)
  endif()
  include_directories(${arg_INCLUDE})
  set(unfused "")
  if(arg_UNFUSED)
    set(unfused "$<IF:$<COMPILE_LANGUAGE:CUDA>,--fmad=false,-ffp-contract=off>")
  endif()

  if(arg_DESCRIPTION)
    breakeven_add_module(${name} workload ${arg_FOLDER} ${arg_DESCRIPTION})
    target_compile_options(${name}_workload PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize ${unfused})
  endif()
  if(arg_SIMD)
    foreach(isa IN LISTS BREAKEVEN_ISAS)
      breakeven_add_module(${name} ${isa} ${arg_FOLDER} ${arg_SIMD})
      target_link_libraries(${name}_${isa} PRIVATE xsimd)
      target_compile_options(${name}_${isa} PRIVATE ${BREAKEVEN_FLAGS_${isa}} ${BREAKEVEN_QUIET_${isa}} ${unfused})
    endforeach()
  endif()
  if(arg_LIBRARY)
    breakeven_add_module(${name} library ${arg_FOLDER} ${arg_LIBRARY})
    target_link_libraries(${name}_library PRIVATE ${arg_LINK})
    set_property(GLOBAL APPEND PROPERTY BREAKEVEN_LIBRARY_MODULES ${name}_library)
  endif()
  if(arg_CUDA AND BREAKEVEN_HAS_CUDA)
    breakeven_add_module(${name} cuda ${arg_FOLDER} ${arg_CUDA})
    target_compile_options(${name}_cuda PRIVATE ${unfused})
  endif()
  if(arg_CUDA_LIBRARY AND BREAKEVEN_HAS_CUDA)
    breakeven_add_module(${name} cuda-library ${arg_FOLDER} ${arg_CUDA_LIBRARY})
    target_link_libraries(${name}_cuda-library PRIVATE ${arg_CUDA_LINK})
    # cuBLAS and cuFFT are too large for the tarball, so they come from the machine's toolkit.
    set_property(TARGET ${name}_cuda-library APPEND PROPERTY INSTALL_RPATH /usr/local/cuda/lib64)
  endif()
endfunction()
