breakeven_add_workload(chain DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
