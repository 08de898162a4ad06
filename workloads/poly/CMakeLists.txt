breakeven_add_workload(poly DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
