# Each commands/NAME.c defines cli_command_NAME, and is listed in a table made here.
file(GLOB frame CONFIGURE_DEPENDS *.c)
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
set(declarations "")
set(rows "")
foreach(command IN LISTS commands)
  cmake_path(GET command STEM name)
  string(APPEND declarations "extern const cli_command cli_command_${name};\n")
  string(APPEND rows "&cli_command_${name}, ")
endforeach()
file(CONFIGURE OUTPUT command_table.c
  CONTENT "#include \"cli.h\"\n${declarations}const cli_command *const cli_commands[] = {${rows}NULL};\n")

add_executable(kkhuman-cli ${frame} ${commands} ${CMAKE_CURRENT_BINARY_DIR}/command_table.c)
set_target_properties(kkhuman-cli PROPERTIES OUTPUT_NAME kkhuman)
target_include_directories(kkhuman-cli PRIVATE . ..)
target_compile_definitions(kkhuman-cli PRIVATE KKH_BUILT_PACK="${KKH_PACK}")
target_link_libraries(kkhuman-cli PRIVATE
  $<TARGET_NAME_IF_EXISTS:kkhuman_cook> $<TARGET_NAME_IF_EXISTS:kkhuman_viewer> kkhuman_internal)
