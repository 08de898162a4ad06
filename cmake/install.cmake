# What `cmake --install` puts where. The build tree has the same layout, so either serves
# find_package, and either can be moved as a whole: the program and the library find the rest
# relative to themselves.

set(bundled lib/breakeven/bundled)
install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")

# CMake cannot follow the libraries of another architecture, so a cross build bundles none.
set(dependencies RUNTIME_DEPENDENCY_SET libraries)
if(CMAKE_CROSSCOMPILING)
  set(dependencies "")
endif()

# This machine's best instruction set.
set(host_isa neon)
if(sse2 IN_LIST BREAKEVEN_ISAS)
  set(host_isa sse2)
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
  if(cpu_flags MATCHES " avx512vl" AND cpu_flags MATCHES " avx512bw" AND cpu_flags MATCHES
     " avx512dq")
    set(host_isa avx512)
  elseif(cpu_flags MATCHES " avx2" AND cpu_flags MATCHES " fma" AND cpu_flags MATCHES " bmi2")
    set(host_isa avx2)
  endif()
endif()

# pip may have been asked for this machine's instruction set alone.
set(if_built "")
if(SKBUILD)
  set(if_built OPTIONAL)
endif()

# That run takes the harness's own modules, and those of the workloads that stand for a family.
function(breakeven_offer_to_default_run module)
  string(REGEX REPLACE "_[^_]+$" "" stem ${module})
  set(description "${PROJECT_SOURCE_DIR}/workloads/${stem}/workload.cpp")
  set(is_needed ON)
  if(EXISTS "${description}")
    file(STRINGS "${description}" is_needed REGEX "stands_for_family = true")
  endif()
  if(is_needed)
    add_dependencies(breakeven_for_default_run ${module})
  endif()
endfunction()

get_property(modules GLOBAL PROPERTY BREAKEVEN_MODULES)
foreach(module IN LISTS modules)
  string(REGEX MATCH "[^_]+$" kind ${module})
  string(REGEX REPLACE "^openmp-" "" kind ${kind})
  get_target_property(folder ${module} LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH folder "${PROJECT_BINARY_DIR}" "${folder}")
  set_property(TARGET ${module} PROPERTY INSTALL_RPATH "$ORIGIN/../breakeven/bundled")
  if(folder STREQUAL lib/breakeven AND (kind STREQUAL host_isa OR NOT kind IN_LIST BREAKEVEN_ISAS))
    add_dependencies(breakeven_for_this_machine ${module})
    breakeven_offer_to_default_run(${module})
  endif()
  if(kind STREQUAL cuda-library)
    # cuBLAS, cuFFT and cuSPARSE are too large to bundle, so they come from the machine's toolkit.
    set_property(TARGET ${module} APPEND PROPERTY INSTALL_RPATH /usr/local/cuda/lib64)
  endif()
  if(kind STREQUAL library AND dependencies)
    install(TARGETS ${module} ${dependencies} DESTINATION ${folder})
  elseif(folder STREQUAL lib/breakeven OR BREAKEVEN_PACKAGE_TESTS)
    install(TARGETS ${module} DESTINATION ${folder} ${if_built})
  endif()
endforeach()

set(programs breakeven)
if(BREAKEVEN_TESTS AND BREAKEVEN_PACKAGE_TESTS)
  list(APPEND programs breakeven_tests breakeven_gpu_tests breakeven_choosing)
  install(FILES tests/formats/format-1.json DESTINATION lib/breakeven-tests)
  install(DIRECTORY tests/coursework tests/own_files tests/programs tests/traces DESTINATION lib/breakeven-tests)
endif()
set_property(TARGET ${programs} PROPERTY INSTALL_RPATH "$ORIGIN/../${bundled};$ORIGIN/../lib")
set_property(TARGET breakeven_library PROPERTY INSTALL_RPATH "$ORIGIN/breakeven/bundled")
if(BREAKEVEN_PREFIX)
  # The old kind of run path also serves the libraries' own needs, and LD_LIBRARY_PATH cannot
  # override it.
  set_property(TARGET ${programs} breakeven_library APPEND PROPERTY LINK_OPTIONS
               LINKER:--disable-new-dtags)
endif()
install(TARGETS ${programs} ${dependencies} DESTINATION bin)
install(TARGETS breakeven_emulator ${dependencies} DESTINATION lib/breakeven)

# The libraries go into a folder of their own, where they hide none of the system's from other
# programs. The C library and the driver belong to the machine.
if(dependencies)
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundled} DIRECTORIES
          "${BREAKEVEN_PREFIX}/lib" ${CUDAToolkit_LIBRARY_DIR}
          PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|cuda|cudart|breakeven)\\.so")
endif()
if(SKBUILD)
  # A wheel has no links, and would hold each of these files twice.
  install(CODE [[
    file(GLOB files "${CMAKE_INSTALL_PREFIX}/lib/breakeven/bundled/*")
    foreach(file IN LISTS files)
      if(IS_SYMLINK "${file}")
        file(REAL_PATH "${file}" real)
        file(RENAME "${real}" "${file}")
      endif()
    endforeach()]])
endif()
if(BREAKEVEN_HAS_CUDA)
  get_target_property(cudart CUDA::cudart IMPORTED_LOCATION)
  file(REAL_PATH "${cudart}" cudart)
  install(FILES "${cudart}" DESTINATION ${bundled} RENAME libcudart.so.${CUDAToolkit_VERSION_MAJOR})
endif()

# For other projects.
set(config lib/cmake/breakeven)
foreach(name IN ITEMS headers xsimd)
  set_property(TARGET breakeven_${name} PROPERTY EXPORT_NAME ${name})
endforeach()
set_property(TARGET breakeven_library PROPERTY EXPORT_NAME breakeven)
install(TARGETS breakeven_headers breakeven_xsimd breakeven_library EXPORT breakevenTargets
        DESTINATION lib)
install(EXPORT breakevenTargets NAMESPACE breakeven:: DESTINATION ${config})
export(EXPORT breakevenTargets NAMESPACE breakeven:: FILE
       "${PROJECT_BINARY_DIR}/${config}/breakevenTargets.cmake")
find_path(xsimd_folder xsimd/xsimd.hpp HINTS ${xsimd_FOLDERS} NO_CACHE REQUIRED)
install(DIRECTORY "${xsimd_folder}/xsimd" DESTINATION include/breakeven/third-party)

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${config}/breakevenConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
# Only the build tree knows of the environment that holds GoogleTest.
set(environment "${BREAKEVEN_PREFIX}")
configure_file(cmake/breakevenConfig.cmake.in ${config}/breakevenConfig.cmake @ONLY)
set(environment "")
configure_file(cmake/breakevenConfig.cmake.in generated/breakevenConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/generated/breakevenConfig.cmake"
              "${PROJECT_BINARY_DIR}/${config}/breakevenConfigVersion.cmake" DESTINATION ${config})

# Copies files of the source tree into the build tree and the installation.
function(breakeven_ship source_folder destination)
  foreach(file IN LISTS ARGN)
    configure_file(${source_folder}/${file} ${destination}/${file} COPYONLY)
    get_filename_component(below ${file} DIRECTORY)
    set(kind FILES)
    if(file MATCHES "\\.sh$")
      set(kind PROGRAMS)
    endif()
    install(${kind} ${source_folder}/${file} DESTINATION ${destination}/${below})
  endforeach()
endfunction()
breakeven_ship(cmake ${config} modules.cmake cuda.cmake exports.map gpu-architectures)
# The program compiles users' files with these.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     include/breakeven/*)
breakeven_ship(include include ${headers})
file(GLOB examples CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/examples" examples/*.*
     examples/*/*.c* examples/*/*.py examples/*/*.txt examples/*/*.sh)
breakeven_ship(examples share/breakeven/examples ${examples})

# A chapter shows the kernels.
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/workloads" workloads/*/cuda.cu
     workloads/*/workload.cpp workloads/*/*.cuh workloads/*/*.hpp)
breakeven_ship(workloads share/breakeven/workloads ${kernels})

# The program writes its own manual page and completion.
set(manual "${PROJECT_BINARY_DIR}/generated/breakeven.1")
set(completion "${PROJECT_BINARY_DIR}/generated/breakeven")
add_custom_command(OUTPUT "${manual}" "${completion}" DEPENDS breakeven VERBATIM
                   COMMAND breakeven manual > "${manual}" COMMAND breakeven completion >
                   "${completion}")
add_custom_target(breakeven_manual ALL DEPENDS "${manual}" "${completion}")
install(FILES "${manual}" DESTINATION share/man/man1 ${if_built})
install(FILES "${completion}" DESTINATION share/bash-completion/completions ${if_built})
install(DIRECTORY docs DESTINATION share/doc/breakeven)
install(FILES README.md README.zh.md CHANGELOG.md DESTINATION share/doc/breakeven)
