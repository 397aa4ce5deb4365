# The ready screen as this project builds it, on the system's Dear ImGui, and its SDL2 host for the demo.
# A game gets its own copy from kkh_use_character_creator, in cmake/CharacterCreator.cmake.
option(KKH_SCREEN "Build the creator's screen and its demo, if C++ and Dear ImGui are found" ${KKH_BUILD_EXAMPLES})
if(NOT KKH_SCREEN)
  return()
endif()
kkh_find_system_imgui()
if(NOT CMAKE_CXX_COMPILER_LOADED OR NOT TARGET kkhuman_system_imgui)
  message(STATUS "Dear ImGui or a C++ compiler is missing, so there will be no character_creator")
  return()
endif()

kkh_add_screen(kkhuman_screen kkhuman_system_imgui)
target_compile_options(kkhuman_screen PRIVATE ${kkh_warnings})

find_package(SDL2 2.0.22 CONFIG QUIET)
if(SDL2_FOUND)
  add_library(kkhuman_screen_sdl STATIC sdl/screen_sdl.cpp)
  target_include_directories(kkhuman_screen_sdl PUBLIC sdl)
  target_compile_features(kkhuman_screen_sdl PRIVATE cxx_std_17)
  target_compile_options(kkhuman_screen_sdl PRIVATE ${kkh_warnings})
  target_link_libraries(kkhuman_screen_sdl PUBLIC kkhuman_screen SDL2::SDL2 PRIVATE kkhuman_system_imgui ${CMAKE_DL_LIBS})
endif()
