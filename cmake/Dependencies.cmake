# zlib, cJSON and cglm: the host project's, else the system's, else a pinned download. Downloaded sources
# are compiled into the library, so that it installs with nothing more to find.
#
# Makes the target kkhuman_dependencies, and sets kkh_fetched_sources, kkh_links_zlib and kkh_links_cjson.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/Cglm.cmake)

# Returns the sources' folder. SOURCE_SUBDIR names no folder, which keeps their own CMake project out.
function(kkh_fetch name url sha256 folder)
  message(STATUS "kkhuman: building with its own copy of ${name}")
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(${folder} ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

if(NOT KKH_FETCH_DEPENDENCIES)
  if(NOT TARGET ZLIB::ZLIB)
    find_package(ZLIB QUIET)
  endif()
  find_path(KKH_CJSON_INCLUDE_DIR cJSON.h PATH_SUFFIXES cjson)
  find_library(KKH_CJSON_LIBRARY cjson)
  mark_as_advanced(KKH_CJSON_INCLUDE_DIR KKH_CJSON_LIBRARY)
endif()

add_library(kkhuman_dependencies INTERFACE)
set(kkh_fetched_sources "")
set(kkh_links_zlib OFF)
set(kkh_links_cjson OFF)

if(TARGET ZLIB::ZLIB AND NOT KKH_FETCH_DEPENDENCIES)
  set(kkh_links_zlib ON)
  target_link_libraries(kkhuman_dependencies INTERFACE ZLIB::ZLIB)
else()
  kkh_fetch(kkh_zlib https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23 folder)
  set(names adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil)
  foreach(name IN LISTS names)
    list(APPEND kkh_fetched_sources ${folder}/${name}.c)
  endforeach()
  target_include_directories(kkhuman_dependencies SYSTEM INTERFACE ${folder})
endif()

if(TARGET cjson AND NOT KKH_FETCH_DEPENDENCIES)
  set(kkh_links_cjson ON)
  target_link_libraries(kkhuman_dependencies INTERFACE cjson)
  # cJSON's own project gives its target no include folder.
  target_include_directories(kkhuman_dependencies SYSTEM INTERFACE $<TARGET_PROPERTY:cjson,SOURCE_DIR>
    $<$<BOOL:${KKH_CJSON_INCLUDE_DIR}>:${KKH_CJSON_INCLUDE_DIR}>)
elseif(KKH_CJSON_INCLUDE_DIR AND KKH_CJSON_LIBRARY AND NOT KKH_FETCH_DEPENDENCIES)
  set(kkh_links_cjson ON)
  target_link_libraries(kkhuman_dependencies INTERFACE ${KKH_CJSON_LIBRARY})
  target_include_directories(kkhuman_dependencies SYSTEM INTERFACE ${KKH_CJSON_INCLUDE_DIR})
else()
  kkh_fetch(kkh_cjson https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
    3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5 folder)
  list(APPEND kkh_fetched_sources ${folder}/cJSON.c)
  target_include_directories(kkhuman_dependencies SYSTEM INTERFACE ${folder})
  target_compile_definitions(kkhuman_dependencies INTERFACE CJSON_HIDE_SYMBOLS)
endif()

if(UNIX)
  target_link_libraries(kkhuman_dependencies INTERFACE m)
endif()

# The tools use cglm. What else they need is optional.
if(KKH_BUILD_TOOLS OR KKH_COOK)
  find_package(PkgConfig QUIET)
  kkh_find_cglm(kkh_cglm_folder)
  target_include_directories(kkhuman_dependencies SYSTEM INTERFACE ${kkh_cglm_folder})
endif()
