find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Workloads for the buffer mappings that no built-in one has, and one that misbehaves on request. Each has one host
# source, which is both its description and its CPU variant.
set(plugins lib/breakeven-tests)
foreach(name IN ITEMS stencil prefix reverse extremes faulty)
  breakeven_add_workload(${name} DESCRIPTION plugins/${name}.cpp SIMD plugins/${name}.cpp CUDA plugins/${name}.cu
                         FOLDER ${plugins})
  target_compile_definitions(${name}_workload PRIVATE AS_DESCRIPTION)
endforeach()

breakeven_add_module(stand_in device ${plugins} support/stand_in_module.cpp support/stand_in_device.cpp)
target_link_libraries(stand_in_device PRIVATE breakeven_cpu)

add_library(test_support OBJECT support/program.cpp support/test_rig.cpp support/stand_in_device.cpp)
target_link_libraries(test_support PUBLIC breakeven_harness GTest::gmock GTest::gtest)
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)

# These run twice: on the CPU and the stand-in device, and on a real GPU.
file(GLOB either_device CONFIGURE_DEPENDS workloads/*_test.cpp)
add_library(device_tests OBJECT ${either_device})
target_link_libraries(device_tests PUBLIC test_support)

file(GLOB host_only CONFIGURE_DEPENDS common/*_test.cpp cpu/*_test.cpp gpu/*_test.cpp harness/*_test.cpp)
add_executable(breakeven_tests support/main.cpp ${host_only})
add_executable(breakeven_gpu_tests support/gpu_main.cpp)
foreach(target IN ITEMS test_support device_tests breakeven_tests)
  breakeven_unite_by_folder(${target})
endforeach()
foreach(program IN ITEMS breakeven_tests breakeven_gpu_tests)
  target_link_libraries(${program} PRIVATE device_tests test_support)
endforeach()

gtest_discover_tests(breakeven_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
gtest_discover_tests(breakeven_gpu_tests TEST_PREFIX gpu. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 900)
add_test(NAME run_script COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/run_script_test.sh")
