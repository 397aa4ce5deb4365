target_link_libraries(test_budget_covering PRIVATE kkhuman_test_part_helpers)

# Mesa leaks, so what draws is left out under the sanitizers.
if(TARGET kkhuman_viewer AND NOT KKH_SANITIZE)
  add_executable(test_budget_image_error budget/pictures/image_error.c)
  target_link_libraries(test_budget_image_error PRIVATE kkhuman_viewer kkhuman_test_budget_helpers)
  kkh_add_test(budget_image_error test_budget_image_error)
  if(TARGET crowd)
    kkh_add_test(budget_crowd_example crowd --people 12 --picture ${CMAKE_CURRENT_BINARY_DIR}/crowd.png)
    set_tests_properties(budget_crowd_example PROPERTIES PASS_REGULAR_EXPRESSION "12 people")
  endif()
endif()
