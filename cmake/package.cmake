# Installation, and a tarball that runs wherever it is unpacked.

set(programs breakeven)
if(BREAKEVEN_TESTS AND BREAKEVEN_PACKAGE_TESTS)
  list(APPEND programs breakeven_tests breakeven_gpu_tests)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
# The old kind of run path also serves the libraries' own needs, and LD_LIBRARY_PATH cannot override it.
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS "$<$<BOOL:${BREAKEVEN_PREFIX}>:LINKER:--disable-new-dtags>")

# The libraries go inside, except for the C library and the driver, which belong to the machine.
set(search_folders "${BREAKEVEN_PREFIX}/lib" ${CUDAToolkit_LIBRARY_DIR})
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
get_property(library_modules GLOBAL PROPERTY BREAKEVEN_LIBRARY_MODULES)
if(library_modules)
  install(TARGETS ${library_modules} RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/breakeven)
endif()
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib DIRECTORIES ${search_folders}
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|cuda)\\.so")
if(BREAKEVEN_HAS_CUDA)
  get_target_property(cudart CUDA::cudart IMPORTED_LOCATION)
  file(REAL_PATH "${cudart}" cudart)
  install(FILES "${cudart}" DESTINATION lib RENAME libcudart.so.${CUDAToolkit_VERSION_MAJOR})
endif()
install(DIRECTORY docs DESTINATION share/doc/breakeven)
install(FILES README.md DESTINATION share/doc/breakeven)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "breakeven-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
