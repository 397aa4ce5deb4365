# The screen and the demo. Mesa leaks, and ImGui is not built with the sanitizers, so they get only the first.
if(TARGET kkhuman_screen)
  foreach(name screen playing)
    add_executable(test_imgui_${name} imgui/${name}.cpp)
    target_compile_features(test_imgui_${name} PRIVATE cxx_std_17)
    target_compile_definitions(test_imgui_${name} PRIVATE KKH_FONT_DIR="${KKH_FONT_DIR}")
    target_link_libraries(test_imgui_${name} PRIVATE kkhuman_screen kkhuman_system_imgui kkhuman_test_support)
    kkh_add_test(imgui_${name} test_imgui_${name})
  endforeach()
endif()
if(KKH_SANITIZE OR NOT TARGET character_creator)
  return()
endif()

add_executable(test_imgui_gamepad imgui/gamepad.c)
target_link_libraries(test_imgui_gamepad PRIVATE kkhuman_demo kkhuman_test_support)
kkh_add_test(imgui_gamepad test_imgui_gamepad)

find_package(Python3 COMPONENTS Interpreter QUIET)
if(Python3_FOUND AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  kkh_add_test(imgui_window ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_LIST_DIR}/window.py
    $<TARGET_FILE:character_creator> $<TARGET_FILE:kkhuman-cli>)
endif()
