if(TARGET kkhuman_viewer)
  add_executable(test_cli_viewer cli/viewer/viewer.c)
  target_link_libraries(test_cli_viewer PRIVATE kkhuman_viewer kkhuman_test_io_helpers)
  kkh_add_test(cli_viewer test_cli_viewer)
  # Mesa's driver keeps memory until the process ends.
  set_property(TEST cli_viewer APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()

find_package(Python3 COMPONENTS Interpreter QUIET)
if(TARGET kkhuman-cli AND Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
  set(scripts commands fitting glb_files models rigging sculpting)
  if(TARGET kkhuman_viewer)
    list(APPEND scripts pictures)
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT KKH_SANITIZE) # a sanitizer needs far more address space
    list(APPEND scripts limits)
  endif()
  foreach(script IN LISTS scripts)
    kkh_add_test(cli_${script} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_LIST_DIR}/${script}.py)
    set_property(TEST cli_${script} APPEND PROPERTY ENVIRONMENT
      KKH_COMMAND=$<TARGET_FILE:${kkh_tested_command}> KKH_SHARED=${KKH_SHARED_DIR} KKH_GLB_TEST=$<TARGET_FILE:test_export_glb>)
  endforeach()
  kkh_test_needs_npm(cli_glb_files)
endif()
