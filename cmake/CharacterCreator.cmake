# kkh_use_character_creator(GAME [IMGUI TARGET])
#
# Links the library and the ready screen into GAME, and with each build of it copies the pack, its credits, the
# screen's font and the translations into a folder "kkhuman-data" beside it. The screen is compiled in the game's project, against
# the Dear ImGui that TARGET provides: by default imgui::imgui, imgui, or else the system's.
#
# Whoever includes this file sets kkh_screen_folder, kkh_font_folder and KKH_PACK first.
cmake_policy(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/Cglm.cmake)
set_property(GLOBAL PROPERTY KKH_SCREEN_FOLDER ${kkh_screen_folder})
set_property(GLOBAL PROPERTY KKH_FONT_FOLDER ${kkh_font_folder})
set_property(GLOBAL PROPERTY KKH_PACK ${KKH_PACK})

# Makes the target kkhuman_system_imgui, if the system has one.
function(kkh_find_system_imgui)
  find_path(KKH_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
  find_library(KKH_IMGUI_LIBRARY imgui)
  find_library(KKH_STB_LIBRARY stb)
  mark_as_advanced(KKH_IMGUI_INCLUDE_DIR KKH_IMGUI_LIBRARY KKH_STB_LIBRARY)
  if(TARGET kkhuman_system_imgui OR NOT KKH_IMGUI_INCLUDE_DIR OR NOT KKH_IMGUI_LIBRARY)
    return()
  endif()
  add_library(kkhuman_system_imgui INTERFACE IMPORTED GLOBAL)
  target_include_directories(kkhuman_system_imgui INTERFACE ${KKH_IMGUI_INCLUDE_DIR})
  target_link_libraries(kkhuman_system_imgui INTERFACE ${KKH_IMGUI_LIBRARY})
  if(KKH_STB_LIBRARY) # Debian's leaves stb out
    target_link_libraries(kkhuman_system_imgui INTERFACE ${KKH_STB_LIBRARY})
  endif()
endfunction()

function(kkh_add_screen name imgui)
  get_property(folder GLOBAL PROPERTY KKH_SCREEN_FOLDER)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/src/*.cpp)
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PUBLIC ${folder}/include)
  kkh_find_cglm(cglm ${folder}/third_party)
  target_include_directories(${name} SYSTEM PRIVATE ${cglm})
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_link_libraries(${name} PUBLIC kkhuman::kkhuman PRIVATE ${imgui})
endfunction()

# Sets `result` to the files of Inter that the screen reads, and its licence. They may be missing.
function(kkh_find_screen_fonts result)
  get_property(installed GLOBAL PROPERTY KKH_FONT_FOLDER)
  find_path(KKH_FONT_DIR Inter-SemiBold.otf HINTS ${installed}
    PATHS /usr/share/fonts/opentype/inter /usr/share/fonts/rsms-inter-fonts /Library/Fonts
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "A folder with Inter-Regular.otf and Inter-SemiBold.otf")
  find_file(KKH_FONT_LICENCE NAMES Inter-LICENSE.txt LICENSE.txt copyright
    HINTS ${KKH_FONT_DIR} PATHS /usr/share/doc/fonts-inter NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  mark_as_advanced(KKH_FONT_LICENCE)
  set(fonts "")
  if(KKH_FONT_DIR)
    set(fonts ${KKH_FONT_DIR}/Inter-Regular.otf ${KKH_FONT_DIR}/Inter-SemiBold.otf)
    if(KKH_FONT_LICENCE)
      configure_file(${KKH_FONT_LICENCE} Inter-LICENSE.txt COPYONLY)
      list(APPEND fonts ${CMAKE_CURRENT_BINARY_DIR}/Inter-LICENSE.txt)
    endif()
  endif()
  set(${result} ${fonts} PARENT_SCOPE)
endfunction()

# Sets `result` to the creator's translations: in an install, or else in the source tree.
function(kkh_find_screen_words result)
  get_property(folder GLOBAL PROPERTY KKH_SCREEN_FOLDER)
  file(GLOB words ${folder}/words/*.kkhwords ${folder}/../../assets/creator/*.kkhwords)
  set(${result} ${words} PARENT_SCOPE)
endfunction()

# The screen is installed as source, since it must be compiled against each game's own ImGui. cglm's headers go
# with it, so that a game needs neither its own copy nor a network.
function(kkh_install_screen data_dir config_dir)
  get_property(folder GLOBAL PROPERTY KKH_SCREEN_FOLDER)
  install(DIRECTORY ${folder}/include ${folder}/src DESTINATION ${data_dir}/screen)
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Cglm.cmake
    DESTINATION ${config_dir})
  kkh_find_screen_fonts(fonts)
  install(FILES ${fonts} DESTINATION ${data_dir}/fonts)
  kkh_find_screen_words(words)
  install(FILES ${words} DESTINATION ${data_dir}/screen/words)

  set(cglm ${kkh_cglm_folder})
  if(NOT cglm) # a build of the library alone downloads nothing for the screen's sake
    find_path(KKH_CGLM_INCLUDE_DIR cglm/cglm.h)
    set(cglm ${KKH_CGLM_INCLUDE_DIR})
  endif()
  if(cglm)
    install(DIRECTORY ${cglm}/cglm DESTINATION ${data_dir}/screen/third_party)
    find_file(KKH_CGLM_LICENCE NAMES LICENSE copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
      PATHS ${cglm}/../share/doc/libcglm-dev ${cglm}/../share/licenses/cglm ${cglm}/../share/cglm ${cglm}/..)
    mark_as_advanced(KKH_CGLM_LICENCE)
    install(FILES ${KKH_CGLM_LICENCE} DESTINATION ${data_dir}/screen/third_party/cglm RENAME LICENSE OPTIONAL)
  endif()
endfunction()

function(kkh_screen_for imgui result)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "kkh_use_character_creator: the screen is C++; add CXX to your project's LANGUAGES")
  endif()
  foreach(candidate imgui::imgui imgui)
    if(NOT imgui AND TARGET ${candidate})
      set(imgui ${candidate})
    endif()
  endforeach()
  if(NOT imgui)
    kkh_find_system_imgui()
    set(imgui kkhuman_system_imgui)
  endif()
  if(NOT TARGET ${imgui})
    message(FATAL_ERROR "kkh_use_character_creator: found no Dear ImGui. Name your target for it with "
      "IMGUI, or install libimgui-dev.")
  endif()
  string(MAKE_C_IDENTIFIER kkhuman_screen_on_${imgui} name)
  string(REPLACE _on_kkhuman_system_imgui "" name ${name})
  if(NOT TARGET ${name})
    kkh_add_screen(${name} ${imgui})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # quicker to compile
  endif()
  set(${result} ${name} ${imgui} PARENT_SCOPE)
endfunction()

function(kkh_use_character_creator game)
  cmake_parse_arguments(PARSE_ARGV 1 asked "" IMGUI "")
  if(asked_UNPARSED_ARGUMENTS OR asked_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: kkh_use_character_creator(GAME [IMGUI TARGET])")
  endif()
  kkh_screen_for("${asked_IMGUI}" libraries)
  target_link_libraries(${game} PRIVATE ${libraries})

  get_property(pack GLOBAL PROPERTY KKH_PACK)
  cmake_path(REPLACE_FILENAME pack credits.json OUTPUT_VARIABLE credits)
  if(NOT TARGET kkhuman-pack AND NOT EXISTS ${pack})
    message(WARNING "kkh_use_character_creator: there is no pack at ${pack}. Set KKH_COOK=ON, or KKH_PACK.")
  endif()
  kkh_find_screen_fonts(files)
  if(NOT files)
    message(WARNING "kkh_use_character_creator: without Inter the screen has ImGui's pixel font. Set KKH_FONT_DIR.")
  endif()

  kkh_find_screen_words(words)
  list(APPEND files ${words})

  # A target of its own, so that a new pack is copied even when the game is up to date.
  set(folder $<TARGET_FILE_DIR:${game}>/kkhuman-data)
  set(copy COMMAND ${CMAKE_COMMAND} -E copy_if_different)
  set(commands COMMAND ${CMAKE_COMMAND} -E make_directory ${folder})
  if(TARGET kkhuman-pack OR EXISTS ${pack})
    list(APPEND commands ${copy} ${pack} ${folder}/makehuman.kkhpack)
  endif()
  if(TARGET kkhuman-pack OR EXISTS ${credits})
    list(APPEND files ${credits})
  endif()
  if(files)
    list(APPEND commands ${copy} ${files} ${folder})
  endif()
  add_custom_target(${game}-kkhuman-files ${commands} VERBATIM)
  add_dependencies(${game} ${game}-kkhuman-files)
  if(TARGET kkhuman-pack)
    add_dependencies(${game}-kkhuman-files kkhuman-pack)
  endif()
endfunction()
