breakeven_add_workload(sum GENERIC workload.cpp CUDA cuda.cu)
