breakeven_add_workload(sum DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
