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

set(objects "")
function(kkh_add_objects target settings)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE ${settings})
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${KKH_SHARED}>:KKH_BUILDING_SHARED>)
  target_compile_options(${target} PRIVATE ${kkh_no_fusing})
  # A unity build would join files whose static names clash.
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  if(NOT CMAKE_SYSTEM_NAME MATCHES "Generic|WASI|Emscripten")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
kkh_add_objects(kkhuman_objects kkhuman_settings ${sources} ${PROJECT_BINARY_DIR}/embedded.c)

list(FILTER sources INCLUDE REGEX "_wide\\.c$")
if(sources)
  foreach(kernel IN LISTS kkh_kernels)
    kkh_add_objects(kkhuman_${kernel} kkhuman_settings ${sources})
    target_compile_definitions(kkhuman_${kernel} PRIVATE KKH_WIDE_${kernel})
    target_compile_options(kkhuman_${kernel} PRIVATE ${kkh_flags_${kernel}})
  endforeach()
endif()

if(kkh_fetched_sources)
  kkh_add_objects(kkhuman_fetched kkhuman_dependencies ${kkh_fetched_sources})
  target_compile_options(kkhuman_fetched PRIVATE -w)
  set_target_properties(kkhuman_fetched PROPERTIES C_EXTENSIONS ON)
endif()

add_library(kkhuman_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(kkhuman_internal PUBLIC kkhuman_settings)

if(KKH_SHARED)
  add_library(kkhuman SHARED ${objects})
  set_target_properties(kkhuman PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
else()
  add_library(kkhuman STATIC ${objects})
endif()
add_library(kkhuman::kkhuman ALIAS kkhuman)
target_include_directories(kkhuman PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(kkhuman PRIVATE $<BUILD_INTERFACE:kkhuman_dependencies>)
