breakeven_add_workload(blackscholes DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
