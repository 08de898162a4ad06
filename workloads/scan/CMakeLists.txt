breakeven_add_workload(scan DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
