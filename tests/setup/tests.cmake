include(${CMAKE_CURRENT_LIST_DIR}/samples.cmake)

# Each ```c block of docs/ is compiled as a file of its own, against the public headers alone.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(samples "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  kkh_read_samples(${page} sample)
  foreach(number IN LISTS sample)
    set(code "${sample_${number}}")
    set(line ${sample_line_${number}})
    file(CONFIGURE OUTPUT samples/${name}_${number}.c @ONLY
      CONTENT "#include <kkhuman/kkhuman.h>\n#include <stdio.h>\n#line @line@ \"@page@\"\n@code@")
    list(APPEND samples ${CMAKE_CURRENT_BINARY_DIR}/samples/${name}_${number}.c)
  endforeach()
endforeach()
if(samples)
  add_library(kkhuman_doc_samples OBJECT ${samples})
  target_link_libraries(kkhuman_doc_samples PRIVATE kkhuman::kkhuman)
  target_compile_options(kkhuman_doc_samples PRIVATE ${kkh_warnings}
    $<$<NOT:$<BOOL:${MSVC}>>:-Wno-unused-function>)
endif()

kkh_add_test(setup_readme_code ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/readme.cmake)
if(TARGET minimal)
  kkh_add_test(setup_minimal_example minimal ${KKH_PACK})
  set_tests_properties(setup_minimal_example PROPERTIES
    PASS_REGULAR_EXPRESSION "163 joints, 1\\.66 m tall\nnow 1\\.9[0-9] m tall\n$")
endif()

# Its hundreds of forks are slow under a sanitizer, and a NULL crashes without one.
find_program(KKH_PYTHON python3)
if(KKH_PYTHON AND UNIX AND NOT KKH_SANITIZE)
  set(folder ${CMAKE_CURRENT_LIST_DIR}/null_calls)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/kkhuman/*.h)
  add_custom_command(OUTPUT null_calls.c
    COMMAND ${KKH_PYTHON} -B ${folder}/generate.py ${PROJECT_SOURCE_DIR}/include/kkhuman ${folder}/samples.h null_calls.c
    DEPENDS ${headers} ${folder}/generate.py ${folder}/samples.h VERBATIM)
  add_executable(test_setup_null_calls ${folder}/main.c ${CMAKE_CURRENT_BINARY_DIR}/null_calls.c)
  target_link_libraries(test_setup_null_calls PRIVATE kkhuman_test_support)
  kkh_add_test(setup_null_calls test_setup_null_calls)
endif()

# What follows tests the build and not the code, so once is enough.
if(KKH_SANITIZE)
  return()
endif()

if(KKH_SHARED AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  kkh_add_test(setup_exports bash ${CMAKE_CURRENT_LIST_DIR}/exports.sh $<TARGET_FILE:kkhuman>)
  kkh_add_test(setup_asserts bash ${CMAKE_CURRENT_LIST_DIR}/asserts.sh ${CMAKE_C_COMPILER}
    $<$<NOT:$<BOOL:${KKH_ASSERTS}>>:$<TARGET_FILE:kkhuman>>)
endif()

if(KKH_PYTHON AND UNIX)
  kkh_add_test(setup_structure ${KKH_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/structure.py)
  kkh_add_test(setup_data_sources ${KKH_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/data_sources.py
    ${CMAKE_COMMAND} $<TARGET_FILE:kkhuman-cli> ${KKH_SHARED_DIR}/data)
endif()
