# The target kkhuman-pack cooks KKH_PACK. It always runs, so that it sees KKH_DATA in the environment of
# each build, and returns at once when nothing has changed.
if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "kkhuman: a cross build cannot run the cooker. Cook in a native build, and set "
    "KKH_COOK=OFF and KKH_PACK to its pack, which suits every platform.")
endif()

# A game must never get other people because a download failed, so a guest build has no fallback at all.
set(may_fall_back OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(may_fall_back if-asked)
endif()

add_custom_target(kkhuman-pack ALL
  COMMAND ${CMAKE_COMMAND} -DCOOKER=$<TARGET_FILE:kkhuman-cli> -DPACK=${KKH_PACK}
    -DWORK=${PROJECT_BINARY_DIR}/data -DARCHIVES=${KKH_SHARED_DIR}/data
    -DKKH_DATA=${KKH_DATA} -DKKH_DATA_UNLOCKED=${KKH_DATA_UNLOCKED} -DMAY_FALL_BACK=${may_fall_back}
    -DKKH_PREPARE_PARTS=${KKH_PREPARE_PARTS}
    -P ${PROJECT_SOURCE_DIR}/tools/makehuman/cook.cmake
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  COMMENT "Checking the pack" USES_TERMINAL VERBATIM)
add_dependencies(kkhuman-pack kkhuman-cli)
add_dependencies(kkhuman-products kkhuman-pack)
