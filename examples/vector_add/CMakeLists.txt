cmake_minimum_required(VERSION 3.22)
project(vector_add LANGUAGES CXX)
find_package(breakeven REQUIRED)

breakeven_add_workload(vector_add DESCRIPTION workload.cpp CUDA cuda.cu)
breakeven_add_test(vector_add test.cpp)
