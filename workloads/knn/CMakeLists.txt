breakeven_add_workload(knn DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
