# For ./run test-engines, which ctest does not run.
add_executable(engine_fixture ${CMAKE_CURRENT_LIST_DIR}/fixture.c)
target_link_libraries(engine_fixture PRIVATE kkhuman_internal)
add_executable(godot_reference EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/godot/reference.c)
target_link_libraries(godot_reference PRIVATE kkhuman_internal)
