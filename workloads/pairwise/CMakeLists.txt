breakeven_add_workload(pairwise DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
