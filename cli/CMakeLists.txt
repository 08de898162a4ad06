breakeven_add_layer(cli SOURCES *.cpp USES harness report PRIVATE breakeven::CLI11_headers)
target_compile_options(breakeven_cli PRIVATE ${BREAKEVEN_QUICK_COMPILE})

add_executable(breakeven main.cpp)
target_link_libraries(breakeven PRIVATE breakeven_cli)
add_dependencies(breakeven_for_this_machine breakeven)
add_dependencies(breakeven_for_default_run breakeven)
