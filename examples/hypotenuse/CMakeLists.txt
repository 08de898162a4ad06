cmake_minimum_required(VERSION 3.22)
project(hypotenuse LANGUAGES CXX)
find_package(breakeven REQUIRED)

breakeven_add_workload(hypotenuse GENERIC workload.cpp)
breakeven_add_test(hypotenuse test.cpp)
