breakeven_add_workload(minmax GENERIC workload.cpp)
