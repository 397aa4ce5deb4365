# Each commands/NAME.c defines cli_command_NAME, and is listed in a table made here.
file(GLOB frame CONFIGURE_DEPENDS *.c import/*.c)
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

# kkh_use_decoder(NAME HEADER LIBRARY): links a decoder if it is installed. The command says which it lacks.
function(kkh_use_decoder name header library)
  find_path(KKH_${name}_INCLUDE_DIR ${header})
  find_library(KKH_${name}_LIBRARY ${library})
  mark_as_advanced(KKH_${name}_INCLUDE_DIR KKH_${name}_LIBRARY)
  if(KKH_${name}_INCLUDE_DIR AND KKH_${name}_LIBRARY)
    target_compile_definitions(kkhuman-cli PRIVATE KKH_WITH_${name})
    target_include_directories(kkhuman-cli SYSTEM PRIVATE ${KKH_${name}_INCLUDE_DIR})
    target_link_libraries(kkhuman-cli PRIVATE ${KKH_${name}_LIBRARY})
  endif()
endfunction()

if(KKH_BUILD_TOOLS AND NOT CMAKE_CROSSCOMPILING)
  kkh_use_decoder(ASSIMP assimp/cimport.h assimp)
  kkh_use_decoder(MESHOPTIMIZER meshoptimizer.h meshoptimizer)
endif()
