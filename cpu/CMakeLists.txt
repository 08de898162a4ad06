add_library(breakeven_cpu STATIC executor.cpp host.cpp isa.cpp thread_pool.cpp probe/probe.cpp)
breakeven_unite_by_folder(breakeven_cpu)
target_link_libraries(breakeven_cpu PUBLIC breakeven_common PRIVATE TBB::tbb Threads::Threads)

breakeven_add_workload(probe SIMD probe/simd.cpp INCLUDE "${PROJECT_SOURCE_DIR}")
