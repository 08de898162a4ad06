cmake_minimum_required(VERSION 3.22)
project(seven_point LANGUAGES CXX)
find_package(breakeven REQUIRED)

breakeven_add_workload(seven_point DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
breakeven_add_test(seven_point test.cpp)
