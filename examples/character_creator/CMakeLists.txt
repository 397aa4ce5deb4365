if(NOT TARGET kkhuman_screen_sdl OR NOT TARGET kkhuman_viewer)
  return()
endif()

# All but main, so that a test can play it with a gamepad.
add_library(kkhuman_demo STATIC app.c ground.c plaza.c studio.c trace.c walker.c)
target_include_directories(kkhuman_demo PUBLIC .)
target_link_libraries(kkhuman_demo PUBLIC kkhuman_screen_sdl kkhuman_viewer)
target_compile_options(kkhuman_demo PUBLIC ${kkh_warnings})

add_executable(character_creator main.c)
target_link_libraries(character_creator PRIVATE kkhuman_demo)
kkh_use_character_creator(character_creator IMGUI kkhuman_system_imgui)
