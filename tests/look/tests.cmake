if(TARGET multiplayer)
  kkh_add_test(look_multiplayer bash ${CMAKE_CURRENT_LIST_DIR}/multiplayer.sh $<TARGET_FILE:multiplayer>
    $<TARGET_FILE:kkhuman-cli> ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/release-1/tiny.kkhpack)
endif()
