add_library(breakeven_cpu STATIC cgroup.cpp eviction.cpp executor.cpp host.cpp isa.cpp seats.cpp sensors.cpp
                                 thread_pool.cpp probe/probe.cpp)
breakeven_unite_by_folder(breakeven_cpu)
target_link_libraries(breakeven_cpu PUBLIC breakeven_common PRIVATE TBB::tbb Threads::Threads)

breakeven_add_workload(probe SIMD probe/simd.cpp INCLUDE "${PROJECT_SOURCE_DIR}")
if(BREAKEVEN_SANITIZE)
  # Their loops have fixed lengths, and would take minutes.
  foreach(isa IN LISTS BREAKEVEN_ISAS)
    target_compile_options(probe_${isa} PRIVATE -fno-sanitize=all -O2)
  endforeach()
endif()
