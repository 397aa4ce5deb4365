add_executable(bake_hash ${CMAKE_CURRENT_LIST_DIR}/bake_hash.c)
target_link_libraries(bake_hash PRIVATE kkhuman_internal)
kkh_add_test(platforms_pinned_bakes bake_hash ${KKH_PACK} --expect ${CMAKE_CURRENT_LIST_DIR}/hashes.txt)

add_executable(open_files ${CMAKE_CURRENT_LIST_DIR}/open_files.c)
target_link_libraries(open_files PRIVATE kkhuman_internal)
if(UNIX)
  kkh_add_test(platforms_open_files bash ${CMAKE_CURRENT_LIST_DIR}/open_files.sh scratch/platforms_open_files/files
    $<TARGET_FILE:open_files>)
endif()
