set(cuda_compiler none)
if(BREAKEVEN_HAS_CUDA)
  string(REPLACE ";" ", " architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set(cuda_compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}, for the architectures ${architectures}")
endif()
# Without the paths that an environment may add, since results are meant to be shared.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL " -[Ogfm][^ /]*| -DNDEBUG" cxx_flags " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
string(REGEX MATCHALL " -[^ /I]+" cuda_flags " ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}")
string(JOIN "" cxx_flags -std=c++20 ${cxx_flags} " -fno-math-errno -ffp-contract=fast")
string(JOIN "" cuda_flags -std=c++20 ${cuda_flags})
file(CONFIGURE OUTPUT generated/build_config.hpp CONTENT [[
#define BREAKEVEN_VERSION "@PROJECT_VERSION@"
#define BREAKEVEN_BUILD_TYPE "@CMAKE_BUILD_TYPE@"
#define BREAKEVEN_CXX_COMPILER "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@"
#define BREAKEVEN_CUDA_COMPILER "@cuda_compiler@"
#define BREAKEVEN_CXX_FLAGS R"(@cxx_flags@)"
#define BREAKEVEN_CUDA_FLAGS R"(@cuda_flags@)"
#define BREAKEVEN_XSIMD_VERSION "@xsimd_VERSION@"
]])

file(GLOB sources CONFIGURE_DEPENDS measure/*.cpp analysis/*.cpp report/*.cpp report/*/*.cpp cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(breakeven_harness STATIC ${sources})
breakeven_unite_by_folder(breakeven_harness)
target_include_directories(breakeven_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(breakeven_harness PUBLIC breakeven_cpu breakeven_gpu breakeven_timings PRIVATE breakeven::CLI11_headers)
target_compile_options(breakeven_harness PRIVATE ${BREAKEVEN_QUICK_COMPILE})

add_executable(breakeven cli/main.cpp)
target_link_libraries(breakeven PRIVATE breakeven_harness)
add_dependencies(breakeven_for_this_machine breakeven)

# libbreakeven, for other programs: the Runner and the equality tests. All else in it is hidden.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_library(breakeven_api OBJECT ${sources})
breakeven_unite_by_folder(breakeven_api)
target_include_directories(breakeven_api PUBLIC include)
target_link_libraries(breakeven_api PUBLIC breakeven_harness)

add_library(breakeven_library SHARED)
add_library(breakeven::breakeven ALIAS breakeven_library)
target_link_libraries(breakeven_library PUBLIC breakeven::headers PRIVATE breakeven_api)
target_include_directories(breakeven_library INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_options(breakeven_library PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/library.map"
                    # Its own libraries may lie where the linker does not look.
                    INTERFACE LINKER:--allow-shlib-undefined)
set_target_properties(breakeven_library PROPERTIES OUTPUT_NAME breakeven SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(BREAKEVEN_PREFIX)
  # A program loads its libstdc++ before this library's oneTBB asks for the environment's newer one.
  target_link_options(breakeven_library INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath=${BREAKEVEN_PREFIX}/lib>"
                      "$<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/lib/breakeven/bundled>")
endif()
add_dependencies(breakeven_for_this_machine breakeven_library)
breakeven_define_testing()

# The recorded run that stands in where there is no GPU.
set(recording "${PROJECT_SOURCE_DIR}/results/h100/results.json")
if(EXISTS "${recording}")
  configure_file("${recording}" "${PROJECT_BINARY_DIR}/share/breakeven/h100.json" COPYONLY)
  install(FILES "${recording}" DESTINATION share/breakeven RENAME h100.json)
endif()
