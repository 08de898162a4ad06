cmake_minimum_required(VERSION 3.22)
project(skeleton LANGUAGES CXX)
find_package(breakeven REQUIRED)

breakeven_add_workload(skeleton DESCRIPTION workload.cpp SIMD simd.cpp CUDA cuda.cu)
breakeven_add_test(skeleton test.cpp)
