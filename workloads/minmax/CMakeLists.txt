breakeven_add_workload(minmax DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
