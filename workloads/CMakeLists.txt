# Every folder with a workload.cpp is a workload: there is no list to edit.
file(GLOB descriptions CONFIGURE_DEPENDS */workload.cpp)
foreach(description IN LISTS descriptions)
  get_filename_component(folder "${description}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
