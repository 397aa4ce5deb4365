add_executable(minimal main.c)
target_link_libraries(minimal PRIVATE kkhuman::kkhuman)
target_compile_options(minimal PRIVATE ${kkh_warnings})
