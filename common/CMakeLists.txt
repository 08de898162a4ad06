# The public headers: all that a workload sees.
add_library(breakeven_headers INTERFACE)
add_library(breakeven::headers ALIAS breakeven_headers)
target_include_directories(breakeven_headers INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                           $<INSTALL_INTERFACE:include>)
target_compile_features(breakeven_headers INTERFACE cxx_std_20)

# An installation has a copy of xsimd's headers, so that a workload's author needs no library.
add_library(breakeven_xsimd INTERFACE)
add_library(breakeven::xsimd ALIAS breakeven_xsimd)
target_include_directories(breakeven_xsimd SYSTEM INTERFACE "$<BUILD_INTERFACE:${xsimd_FOLDERS}>"
                           $<INSTALL_INTERFACE:include/breakeven/third-party>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp files/*.cpp)
add_library(breakeven_common STATIC ${sources})
breakeven_unite_by_folder(breakeven_common)
target_include_directories(breakeven_common PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(breakeven_common
  PUBLIC breakeven::headers fmt::fmt breakeven::nlohmann_json_headers
  PRIVATE breakeven::FastFloat_headers ZLIB::ZLIB PNG::PNG JPEG::JPEG
          "${BREAKEVEN_UCHARDET_LIBRARY}" ${BREAKEVEN_ICONV} ${CMAKE_DL_LIBS})
target_include_directories(breakeven_common SYSTEM PRIVATE "${BREAKEVEN_UCHARDET_INCLUDE}")

file(GLOB sources CONFIGURE_DEPENDS timings/*.cpp)
add_library(breakeven_timings STATIC ${sources})
breakeven_unite_by_folder(breakeven_timings)
target_link_libraries(breakeven_timings PUBLIC breakeven_common)
target_compile_options(breakeven_timings PRIVATE ${BREAKEVEN_QUICK_COMPILE})

# The catalogue of messages is part of the program, as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS messages/zh.po)
file(READ messages/zh.po catalogue)
file(CONFIGURE OUTPUT generated/zh_po.inc CONTENT "R\"po(@catalogue@)po\"\n" @ONLY)
target_include_directories(breakeven_common PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
