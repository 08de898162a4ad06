set(nvcc_version "")
if(BREAKEVEN_HAS_CUDA)
  set(nvcc_version "${CMAKE_CUDA_COMPILER_VERSION}")
endif()
string(REPLACE ";" ", " architectures "${CMAKE_CUDA_ARCHITECTURES}")
# Without the paths that an environment may add, since results are meant to be shared.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL " -[Ogfm][^ /]*| -DNDEBUG" cxx_flags
       " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
string(REGEX MATCHALL " -[^ /I]+" cuda_flags
       " ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}")
string(JOIN "" cxx_flags -std=c++20 ${cxx_flags} " -fno-math-errno -ffp-contract=fast")
string(JOIN "" cuda_flags -std=c++20 ${cuda_flags})
set(nvcc_path "")
if(BREAKEVEN_HAS_CUDA)
  set(nvcc_path "${CMAKE_CUDA_COMPILER}")
endif()
# The emulator rests on GCC's way to instrument code.
set(gxx_path "")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
  set(gxx_path "${CMAKE_CXX_COMPILER}")
endif()
file(CONFIGURE OUTPUT generated/build_config.hpp CONTENT [[
#define BREAKEVEN_VERSION "@PROJECT_VERSION@"
#define BREAKEVEN_BUILD_TYPE "@CMAKE_BUILD_TYPE@"
#define BREAKEVEN_CXX_COMPILER "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@"
#define BREAKEVEN_NVCC_VERSION "@nvcc_version@"
#define BREAKEVEN_NVCC_ARCHITECTURES "@architectures@"
#define BREAKEVEN_CXX_FLAGS R"(@cxx_flags@)"
#define BREAKEVEN_CUDA_FLAGS R"(@cuda_flags@)"
#define BREAKEVEN_NVCC_PATH R"(@nvcc_path@)"
#define BREAKEVEN_GXX_PATH R"(@gxx_path@)"
#define BREAKEVEN_XSIMD_VERSION "@xsimd_VERSION@"
]])

breakeven_add_layer(harness SOURCES */*.cpp USES analysis cpu data gpu)
target_compile_options(breakeven_harness PRIVATE ${BREAKEVEN_QUICK_COMPILE})

# A file of its own, so that a new commit compiles nothing else again.
set(commit_header "${CMAKE_CURRENT_BINARY_DIR}/generated/commit_name.hpp")
set(name_commit "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DHEADER=${commit_header}"
    -P "${PROJECT_SOURCE_DIR}/cmake/commit.cmake")
# Once now, for tools that read the sources without a build.
execute_process(COMMAND ${name_commit})
add_custom_target(breakeven_commit COMMAND ${name_commit} BYPRODUCTS "${commit_header}" VERBATIM
                  COMMENT "Re-checking the commit")
add_dependencies(breakeven_harness breakeven_commit)
set_source_files_properties(runs/commit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON)

# The cards that stand in where there is no GPU: recorded runs, and published figures.
function(breakeven_ship_card file folder name)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/share/breakeven/${folder}/${name}.json" COPYONLY)
  install(FILES "${file}" DESTINATION share/breakeven/${folder} RENAME ${name}.json)
endfunction()
foreach(name IN ITEMS h100 h200)
  if(EXISTS "${PROJECT_SOURCE_DIR}/results/${name}/results.json")
    breakeven_ship_card("${PROJECT_SOURCE_DIR}/results/${name}/results.json" recordings ${name})
  endif()
endforeach()
file(GLOB cards CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cards/*.json")
foreach(card IN LISTS cards)
  get_filename_component(name "${card}" NAME_WE)
  breakeven_ship_card("${card}" cards ${name})
endforeach()
