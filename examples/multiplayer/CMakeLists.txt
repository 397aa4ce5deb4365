if(UNIX) # for its sockets
  add_executable(multiplayer main.c link.c)
  target_link_libraries(multiplayer PRIVATE kkhuman::kkhuman)
  target_compile_definitions(multiplayer PRIVATE _POSIX_C_SOURCE=200809L)
  target_compile_options(multiplayer PRIVATE ${kkh_warnings})
endif()
