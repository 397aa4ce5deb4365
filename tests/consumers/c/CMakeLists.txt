cmake_minimum_required(VERSION 3.21...3.31)
project(game LANGUAGES C)
set(CMAKE_C_STANDARD 99)

include(../find-kkhuman.cmake)
add_executable(game main.c) # examples/minimal's, which ../run copies here
target_link_libraries(game PRIVATE kkhuman::kkhuman)
