breakeven_add_workload(blur DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
