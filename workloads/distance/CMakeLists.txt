breakeven_add_workload(distance DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
