# The npm package's module. ./build makes it with cmake/toolchains/wasm32.cmake.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  add_executable(kkhuman_web module.c reply.c)
  target_link_options(kkhuman_web PRIVATE -mexec-model=reactor -Wl,--strip-all)
else() # so that compilers and linters see it on every build
  add_library(kkhuman_web OBJECT module.c reply.c)
endif()
target_link_libraries(kkhuman_web PRIVATE kkhuman::kkhuman)
target_compile_options(kkhuman_web PRIVATE ${kkh_warnings})

add_executable(kkhuman_web_speed speed.c)
target_link_libraries(kkhuman_web_speed PRIVATE kkhuman::kkhuman)
target_compile_options(kkhuman_web_speed PRIVATE ${kkh_warnings})
