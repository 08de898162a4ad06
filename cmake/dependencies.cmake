# The libraries, from the system or from the conda environment at BREAKEVEN_PREFIX.

if(BREAKEVEN_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH "${BREAKEVEN_PREFIX}")
  # conda-forge's oneTBB needs the environment's libstdc++, which may be newer than the compiler's. With -L alone,
  # CMake would drop the run path, and the system's oneTBB would be loaded unnoticed.
  add_link_options("-L${BREAKEVEN_PREFIX}/lib")
  set(CMAKE_BUILD_RPATH "${BREAKEVEN_PREFIX}/lib")
endif()

find_package(Threads REQUIRED)
find_package(TBB 2021 REQUIRED CONFIG)
find_package(fmt 8 REQUIRED CONFIG)
include("${CMAKE_CURRENT_LIST_DIR}/header_libraries.cmake")
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_library(BREAKEVEN_UCHARDET_LIBRARY uchardet REQUIRED)
find_path(BREAKEVEN_UCHARDET_INCLUDE uchardet/uchardet.h REQUIRED)
find_package(GTest QUIET CONFIG)
# glibc has iconv built in, but an environment's own iconv.h hides it.
set(BREAKEVEN_ICONV "")
if(BREAKEVEN_PREFIX AND EXISTS "${BREAKEVEN_PREFIX}/include/iconv.h")
  set(BREAKEVEN_ICONV "${BREAKEVEN_PREFIX}/lib/libiconv.so")
endif()

# The CPU's library baselines. Their CMake packages differ between distributions or are missing, so this looks for
# the files. OpenBLAS's cblas.h lies beside its openblas_config.h.
find_library(BREAKEVEN_OPENBLAS_LIBRARY openblas)
find_path(BREAKEVEN_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-pthread openblas)
if(BREAKEVEN_OPENBLAS_LIBRARY AND BREAKEVEN_OPENBLAS_INCLUDE)
  add_library(breakeven::openblas INTERFACE IMPORTED)
  target_include_directories(breakeven::openblas INTERFACE "${BREAKEVEN_OPENBLAS_INCLUDE}")
  target_link_libraries(breakeven::openblas INTERFACE "${BREAKEVEN_OPENBLAS_LIBRARY}")
else()
  message(WARNING "OpenBLAS was not found, so gemm has no cpu/library.")
endif()

if(BREAKEVEN_FFTW)
  find_path(BREAKEVEN_FFTW_INCLUDE fftw3.h)
  set(fftw_libraries "")
  foreach(name IN ITEMS fftw3_threads fftw3 fftw3f_threads fftw3f)
    find_library(BREAKEVEN_${name}_LIBRARY ${name})
    list(APPEND fftw_libraries "${BREAKEVEN_${name}_LIBRARY}")
  endforeach()
  if(BREAKEVEN_FFTW_INCLUDE AND NOT fftw_libraries MATCHES NOTFOUND)
    add_library(breakeven::fftw INTERFACE IMPORTED)
    target_include_directories(breakeven::fftw INTERFACE "${BREAKEVEN_FFTW_INCLUDE}")
    target_link_libraries(breakeven::fftw INTERFACE ${fftw_libraries})
    # The header names no version. This function came with 3.3.9.
    file(STRINGS "${BREAKEVEN_FFTW_INCLUDE}/fftw3.h" fftw_callback REGEX "threads_set_callback")
    if(fftw_callback)
      target_compile_definitions(breakeven::fftw INTERFACE BREAKEVEN_FFTW_BORROWS_THREADS)
    endif()
  else()
    message(WARNING "FFTW 3, with threads, was not found, so there is no fft workload.")
  endif()
endif()
