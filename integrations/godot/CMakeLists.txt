# The Godot add-on's native library. ./build configures this folder as a project of its own.
cmake_minimum_required(VERSION 3.21...3.31)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/src/*.c)

# As a part of libkkhuman's build it is never built, and only gives clang-tidy its commands.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  add_library(kkhuman_godot_lint OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(kkhuman_godot_lint PRIVATE kkhuman::kkhuman)
  target_compile_definitions(kkhuman_godot_lint PRIVATE GD_LINT)
  return()
endif()

project(kkhuman_godot LANGUAGES C)
set(GODOT_HEADER_DIR "" CACHE PATH "Where 'godot --dump-gdextension-interface' wrote gdextension_interface.h")
if(NOT EXISTS ${GODOT_HEADER_DIR}/gdextension_interface.h)
  message(FATAL_ERROR "Run 'godot --headless --dump-gdextension-interface', and set GODOT_HEADER_DIR to that folder")
endif()

# A game ships one file, so zlib and cJSON are compiled in.
set(KKH_SHARED OFF CACHE BOOL "")
set(KKH_FETCH_DEPENDENCIES ON CACHE BOOL "")
add_subdirectory(../.. kkhuman EXCLUDE_FROM_ALL)

add_library(kkhuman_godot SHARED ${sources})
target_include_directories(kkhuman_godot SYSTEM PRIVATE ${GODOT_HEADER_DIR})
target_link_libraries(kkhuman_godot PRIVATE kkhuman::kkhuman)
set_target_properties(kkhuman_godot PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden PREFIX lib)
if(MINGW)
  target_link_options(kkhuman_godot PRIVATE -static -s)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Godot has a zlib of its own, which must not meet ours.
  target_link_options(kkhuman_godot PRIVATE -s LINKER:--exclude-libs,ALL)
  target_link_libraries(kkhuman_godot PRIVATE m)
endif()

# Installs as bin/PLATFORM/, by Godot's names for the system and the processor.
string(TOLOWER "${CMAKE_SYSTEM_NAME}.${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE darwin macos platform ${platform})
string(REPLACE amd64 x86_64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
install(PROGRAMS $<TARGET_FILE:kkhuman_godot> DESTINATION bin/${platform})
if(KKH_FETCH_DEPENDENCIES)
  FetchContent_GetProperties(kkh_cjson)
  install(FILES ${kkh_cjson_SOURCE_DIR}/LICENSE DESTINATION . RENAME LICENSE-cJSON)
endif()
