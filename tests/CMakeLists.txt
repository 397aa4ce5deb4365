# Each AREA/test_NAME.c becomes the test AREA_NAME, linked with the other .c files of its folder.
# An AREA/tests.cmake may add more, or give them libraries.
find_package(Threads REQUIRED)
if(KKH_CMOCKA_SOURCE_DIR) # for a cross build, which has no package of it
  add_library(kkhuman_cmocka STATIC ${KKH_CMOCKA_SOURCE_DIR}/src/cmocka.c)
  target_include_directories(kkhuman_cmocka PRIVATE ${KKH_CMOCKA_SOURCE_DIR}/include)
  target_compile_definitions(kkhuman_cmocka PRIVATE HAVE_MALLOC_H HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_IO_H
    HAVE_STRINGS_H HAVE_SNPRINTF HAVE_VSNPRINTF HAVE_GCC_THREAD_LOCAL_STORAGE)
  target_compile_options(kkhuman_cmocka PRIVATE -w)
  set_target_properties(kkhuman_cmocka PROPERTIES C_EXTENSIONS ON)
  set(KKH_CMOCKA_INCLUDE_DIR ${KKH_CMOCKA_SOURCE_DIR}/include)
  set(KKH_CMOCKA_LIBRARY kkhuman_cmocka)
endif()
find_path(KKH_CMOCKA_INCLUDE_DIR cmocka.h)
find_library(KKH_CMOCKA_LIBRARY cmocka)
mark_as_advanced(KKH_CMOCKA_INCLUDE_DIR KKH_CMOCKA_LIBRARY)
if(NOT KKH_CMOCKA_INCLUDE_DIR OR NOT KKH_CMOCKA_LIBRARY)
  message(WARNING "kkhuman: the tests are not built, because cmocka is not installed")
  return()
endif()

if(NOT WIN32) # there, programs must lie beside the DLL
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

# The kkhuman command for tests to run: the same objects, on the library with asserts.
set(kkh_tested_command kkhuman-cli)
if(TARGET kkhuman_checked)
  set(kkh_tested_command kkhuman-checked)
  get_target_property(libraries kkhuman-cli LINK_LIBRARIES)
  add_executable(kkhuman-checked $<TARGET_OBJECTS:kkhuman-cli>)
  target_link_libraries(kkhuman-checked PRIVATE ${libraries})
  set_target_properties(kkhuman-checked PROPERTIES LINKER_LANGUAGE C)
  add_dependencies(kkhuman-checked kkhuman-cli)
endif()

# kkh_add_test(NAME COMMAND...): a test that skips with status 77. Its environment has KKH_TEST_SCRATCH, a
# folder of its own, and KKH_PACK.
function(kkh_add_test name)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
  file(MAKE_DIRECTORY ${scratch})
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "KKH_TEST_SCRATCH=${scratch};KKH_PACK=${KKH_PACK}")
endfunction()

# kkh_test_needs_npm(NAME...): installs package.json's pinned tools in tests/node_modules before these tests.
# Without npm or a network they are left out, and the tests skip.
function(kkh_test_needs_npm)
  set_property(TEST ${ARGN} APPEND PROPERTY FIXTURES_REQUIRED npm)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT NODE_PATH=${CMAKE_CURRENT_SOURCE_DIR}/node_modules)
  if(NOT TEST npm_tools)
    kkh_add_test(npm_tools bash ${PROJECT_SOURCE_DIR}/tools/scripts/npm-install.sh ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(npm_tools PROPERTIES FIXTURES_SETUP npm)
  endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(kkhuman_test_support STATIC ${support_sources})
target_include_directories(kkhuman_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(kkhuman_test_support SYSTEM PUBLIC ${KKH_CMOCKA_INCLUDE_DIR})
target_link_libraries(kkhuman_test_support PUBLIC kkhuman_internal ${KKH_CMOCKA_LIBRARY} Threads::Threads)
target_compile_definitions(kkhuman_test_support PRIVATE
  KKH_TEST_SHARED_DIR="${KKH_SHARED_DIR}" KKH_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  KKH_TEST_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}" KKH_TEST_PACK="${KKH_PACK}")

# The programs named *threads*, which are all that a ThreadSanitizer build needs.
add_custom_target(kkhuman-thread-tests)
# The programs that open and save files, which CI also runs on Windows. Their tests have the label "files".
add_custom_target(kkhuman-file-tests)
set(file_tests "^(base|io|catalogue|makehuman|custom)_|^export_glb|^look_(saves|released)")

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
  kkh_add_test(${name} test_${name})
  if(name MATCHES "threads")
    add_dependencies(kkhuman-thread-tests test_${name})
  elseif(name MATCHES "${file_tests}")
    add_dependencies(kkhuman-file-tests test_${name})
    set_property(TEST ${name} APPEND PROPERTY LABELS files)
  endif()
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()

get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets bake_hash) # which pins the bits of the library as it is released
set_target_properties(${targets} PROPERTIES KKH_CHECKED ON)
