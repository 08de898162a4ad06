cmake_minimum_required(VERSION 3.22)
project(breakeven VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION
        "Is it faster on the GPU once the data has been moved, from which size on, and why?")

option(BREAKEVEN_CUDA "Build the CUDA modules if a toolkit is found" ON)
option(BREAKEVEN_FFTW "Give fft a cpu/library if FFTW, which is under the GPL, is found" ON)
option(BREAKEVEN_UNITY "Compile each folder as one unit, which halves the time" ON)
option(BREAKEVEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BREAKEVEN_PACKAGE_TESTS "Put the tests into the tarball" OFF)
option(BREAKEVEN_WERROR "Treat warnings as errors" OFF)
option(BREAKEVEN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(BREAKEVEN_PREFIX "" CACHE PATH "A conda environment that holds the libraries")
set(BREAKEVEN_PYTHON "" CACHE FILEPATH "A Python with nanobind, for which to build the module")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(SKBUILD)
  include(cmake/pip.cmake)
endif()
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/modules.cmake)

# All that this machine needs to run: no tests, and only its own instruction set.
add_custom_target(breakeven_for_this_machine)
# The part of that which the default run needs.
add_custom_target(breakeven_for_default_run)
set(BREAKEVEN_DEFAULT_FOLDER lib/breakeven)

foreach(folder IN ITEMS include base record data common cpu gpu analysis harness report library cli
        workloads)
  add_subdirectory(${folder})
endforeach()
if(BREAKEVEN_TESTS)
  enable_testing()
endif()
if(BREAKEVEN_PYTHON)
  add_subdirectory(python)
endif()
if(BREAKEVEN_TESTS)
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
