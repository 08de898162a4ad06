breakeven_add_workload(axpy DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
