breakeven_add_workload(axpy GENERIC workload.cpp)
