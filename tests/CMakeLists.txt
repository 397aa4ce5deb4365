# Each AREA/test_NAME.c becomes the test AREA_NAME, linked with the other .c files of its folder.
# An AREA/tests.cmake may add more, or give them libraries.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(kkhuman_test_support STATIC ${support_sources})
target_include_directories(kkhuman_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(kkhuman_test_support PUBLIC kkhuman_internal PkgConfig::cmocka)
target_compile_definitions(kkhuman_test_support PRIVATE
  KKH_TEST_SHARED_DIR="${KKH_SHARED_DIR}" KKH_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  KKH_TEST_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}" KKH_TEST_PACK="${KKH_PACK}")

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1" area ${program})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${program})
  if(NOT TARGET kkhuman_test_${area}_helpers)
    file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
    list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
    if(helpers)
      add_library(kkhuman_test_${area}_helpers STATIC ${helpers})
      target_link_libraries(kkhuman_test_${area}_helpers PUBLIC kkhuman_test_support)
    else()
      add_library(kkhuman_test_${area}_helpers ALIAS kkhuman_test_support)
    endif()
  endif()
  add_executable(test_${name} ${program})
  target_link_libraries(test_${name} PRIVATE kkhuman_test_${area}_helpers)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT KKH_TEST_SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
