add_executable(bake_hash ${CMAKE_CURRENT_LIST_DIR}/bake_hash.c)
target_link_libraries(bake_hash PRIVATE kkhuman_internal)
kkh_add_test(platforms_pinned_bakes bake_hash ${KKH_PACK} --expect ${CMAKE_CURRENT_LIST_DIR}/hashes.txt)
