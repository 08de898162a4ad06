breakeven_add_workload(dot DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
