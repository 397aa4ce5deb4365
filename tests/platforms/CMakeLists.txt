# A project of its own, which ./run test-platforms builds once for each platform.
cmake_minimum_required(VERSION 3.21...3.31)
project(kkhuman_platforms LANGUAGES C)

add_subdirectory(../.. kkhuman EXCLUDE_FROM_ALL)
add_executable(bake_hash bake_hash.c)
target_link_libraries(bake_hash PRIVATE kkhuman_internal)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  add_executable(open_files open_files.c)
  target_link_libraries(open_files PRIVATE kkhuman_internal)
  add_subdirectory(../../integrations/web web)
endif()
