cmake_minimum_required(VERSION 3.22)
project(choosing LANGUAGES CXX)
find_package(breakeven REQUIRED)

add_executable(distances distances.cpp)
target_link_libraries(distances PRIVATE breakeven::breakeven)
add_test(NAME distances COMMAND distances)
set_tests_properties(distances PROPERTIES PASS_REGULAR_EXPRESSION "^5 and 13, on ")
