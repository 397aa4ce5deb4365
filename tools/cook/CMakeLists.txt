file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kkhuman_cook STATIC ${sources})
target_include_directories(kkhuman_cook PUBLIC ..)
target_link_libraries(kkhuman_cook PUBLIC kkhuman_internal)
