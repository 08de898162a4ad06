breakeven_add_workload(histogram DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
