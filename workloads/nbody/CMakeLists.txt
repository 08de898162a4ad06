breakeven_add_workload(nbody DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
