# Each fuzz_NAME.c is linked with libFuzzer under KKH_FUZZ. Otherwise replay.c drives it, and the test
# fuzz_NAME passes it every file of tests/fixtures/NAME.
file(GLOB fuzz_targets CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fuzz_*.c)
file(GLOB fuzz_helpers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER fuzz_helpers EXCLUDE REGEX "/fuzz_[^/]*$")

# libFuzzer's main comes first on the link line, so replay.c's stays in the archive.
add_library(kkhuman_fuzz_support STATIC ${fuzz_helpers})
target_include_directories(kkhuman_fuzz_support PUBLIC . ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(kkhuman_fuzz_support PUBLIC kkhuman_internal)
target_compile_definitions(kkhuman_fuzz_support PUBLIC KKH_FUZZ_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_custom_target(kkhuman-fuzzers)
foreach(source IN LISTS fuzz_targets)
  cmake_path(GET source STEM target)
  string(REGEX REPLACE "^fuzz_" "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE kkhuman_fuzz_support)
  add_dependencies(kkhuman-fuzzers ${target})
  if(KKH_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    kkh_add_test(${target} ${target} ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/${name})
  endif()
endforeach()
