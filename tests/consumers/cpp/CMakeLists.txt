cmake_minimum_required(VERSION 3.21...3.31)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11)

include(../find-kkhuman.cmake)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE kkhuman::kkhuman)
