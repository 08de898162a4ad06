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
find_package(nlohmann_json 3.10 REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(FastFloat REQUIRED CONFIG)
# Debian's xsimd 8 names xtl without looking for it.
find_package(xtl QUIET CONFIG)
find_package(xsimd REQUIRED CONFIG)
# glibc has iconv built in, but an environment's own iconv.h hides it.
set(BREAKEVEN_ICONV "")
if(BREAKEVEN_PREFIX AND EXISTS "${BREAKEVEN_PREFIX}/include/iconv.h")
  set(BREAKEVEN_ICONV "${BREAKEVEN_PREFIX}/lib/libiconv.so")
endif()
