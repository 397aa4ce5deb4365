# The sources are compiled once, and linked twice: into kkhuman::kkhuman, which shows only the public API,
# and into kkhuman_internal, through which our tools and tests reach the rest.

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/assets assets/*.json)
list(FILTER assets EXCLUDE REGEX "^humans/")
list(TRANSFORM assets PREPEND ${PROJECT_SOURCE_DIR}/assets/ OUTPUT_VARIABLE asset_paths)
add_custom_command(OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/assets "-DFILES=${assets}" -DOUTPUT=embedded.c
    -P ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${asset_paths} ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  COMMENT "Embedding the assets" VERBATIM)

# A pack's prepared parts are used only by a library with the same hash of all that could shape them. The
# folders that are left out cannot; any new one counts.
file(GLOB_RECURSE generators CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c src/*.h)
list(TRANSFORM assets PREPEND assets/ OUTPUT_VARIABLE generator_data)
list(APPEND generators ${generator_data})
list(FILTER generators EXCLUDE REGEX "^(src|assets)/(acting|anatomy|anim|autorig|creator|export|io|look|presets|sculpt|sim|speech)/")
list(SORT generators)
list(JOIN generators "\n" lines)
file(CONFIGURE OUTPUT generators.txt CONTENT "${lines}\n")
list(TRANSFORM generators PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT generator_version.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR} -DLIST=generators.txt -DOUTPUT=generator_version.c
    -P ${CMAKE_CURRENT_LIST_DIR}/GeneratorVersion.cmake
  DEPENDS ${generators} ${PROJECT_BINARY_DIR}/generators.txt ${CMAKE_CURRENT_LIST_DIR}/GeneratorVersion.cmake
  COMMENT "Hashing the generators" VERBATIM)

function(kkh_add_objects target settings)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE ${settings})
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${KKH_SHARED}>:KKH_BUILDING_SHARED>)
  target_compile_options(${target} PRIVATE ${kkh_no_fusing})
  # A unity build would join files whose static names clash.
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF EXCLUDE_FROM_ALL ON)
  if(NOT CMAKE_SYSTEM_NAME MATCHES "Generic|WASI|Emscripten")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Compiles src/, and each *_wide.c once more for each instruction set. Adds the results to `objects`.
function(kkh_compile_sources prefix settings)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
  kkh_add_objects(${prefix}_objects ${settings} ${sources})
  list(FILTER sources INCLUDE REGEX "_wide\\.c$")
  foreach(kernel IN LISTS kkh_kernels)
    kkh_add_objects(${prefix}_${kernel} ${settings} ${sources})
    target_compile_definitions(${prefix}_${kernel} PRIVATE KKH_WIDE_${kernel})
    target_compile_options(${prefix}_${kernel} PRIVATE ${kkh_flags_${kernel}})
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

set(objects "")
kkh_add_objects(kkhuman_embedded kkhuman_settings ${PROJECT_BINARY_DIR}/embedded.c
  ${PROJECT_BINARY_DIR}/generator_version.c)
if(kkh_fetched_sources)
  kkh_add_objects(kkhuman_fetched kkhuman_dependencies ${kkh_fetched_sources})
  target_compile_options(kkhuman_fetched PRIVATE -w)
  set_target_properties(kkhuman_fetched PROPERTIES C_EXTENSIONS ON)
endif()

# The tests want asserts, and the products must not have them unless KKH_ASSERTS says so. A program with the
# property KKH_CHECKED gets this second copy wherever it, or a library that it uses, links kkhuman_internal.
function(kkh_add_checked_copy)
  add_library(kkhuman_checked_settings INTERFACE)
  target_link_libraries(kkhuman_checked_settings INTERFACE kkhuman_settings)
  target_compile_definitions(kkhuman_checked_settings INTERFACE KKH_ASSERTS)
  target_compile_options(kkhuman_checked_settings INTERFACE ${kkh_quick_to_compile})
  kkh_compile_sources(kkhuman_checked kkhuman_checked_settings)
  add_library(kkhuman_checked STATIC EXCLUDE_FROM_ALL ${objects})
  target_link_libraries(kkhuman_checked PUBLIC kkhuman_checked_settings)
endfunction()

add_library(kkhuman_internal INTERFACE)
if(KKH_BUILD_TESTS AND NOT KKH_ASSERTS)
  kkh_add_checked_copy()
  target_link_libraries(kkhuman_internal INTERFACE
    $<IF:$<BOOL:$<TARGET_PROPERTY:KKH_CHECKED>>,kkhuman_checked,kkhuman_static>)
else()
  target_link_libraries(kkhuman_internal INTERFACE kkhuman_static)
endif()

kkh_compile_sources(kkhuman kkhuman_settings)
add_library(kkhuman_static STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(kkhuman_static PUBLIC kkhuman_settings)

if(KKH_SHARED)
  add_library(kkhuman SHARED ${objects})
  set_target_properties(kkhuman PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
else()
  add_library(kkhuman STATIC ${objects})
endif()
add_library(kkhuman::kkhuman ALIAS kkhuman)
target_include_directories(kkhuman PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(kkhuman PRIVATE $<BUILD_INTERFACE:kkhuman_dependencies>)
