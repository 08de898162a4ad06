# For record-runs.sh, so it travels in the tarball with the tests.
add_executable(breakeven_choosing choosing.cpp)
target_link_libraries(breakeven_choosing PRIVATE breakeven::breakeven)
