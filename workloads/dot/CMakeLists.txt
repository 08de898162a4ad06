breakeven_add_workload(dot GENERIC workload.cpp)
