# For ./run test-engines, which ctest does not run.
add_executable(engine_fixture ${CMAKE_CURRENT_LIST_DIR}/fixture.c)
target_link_libraries(engine_fixture PRIVATE kkhuman_internal)
