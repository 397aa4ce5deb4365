# Each cases/NAME.c defines bench_NAME, and is listed in a table made here.
find_package(Threads REQUIRED)
file(GLOB frame CONFIGURE_DEPENDS *.c)
file(GLOB cases CONFIGURE_DEPENDS cases/*.c)
set(declarations "")
set(rows "")
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  string(APPEND declarations "void bench_${name}(bench *run);\n")
  string(APPEND rows "bench_${name}, ")
endforeach()
file(CONFIGURE OUTPUT case_table.c
  CONTENT "#include \"bench.h\"\n${declarations}void (*const bench_cases[])(bench *) = {${rows}NULL};\n")

add_executable(kkhuman-bench ${frame} ${cases} ${CMAKE_CURRENT_BINARY_DIR}/case_table.c)
target_include_directories(kkhuman-bench PRIVATE . ..)
target_compile_definitions(kkhuman-bench PRIVATE
  KKH_BUILT_PACK="${KKH_PACK}" KKH_BENCH_ASSETS="${KKH_SHARED_DIR}/data/assets")
target_link_libraries(kkhuman-bench PRIVATE kkhuman_internal Threads::Threads)

# It loads two shared libraries, and runs each cold sample in a new process. compare.sh builds and runs it.
if(UNIX)
  add_executable(kkhuman-compare compare/main.c compare/cases.c compare/threads.c timing.c system.c)
  target_include_directories(kkhuman-compare PRIVATE .)
  target_link_libraries(kkhuman-compare PRIVATE kkhuman_settings Threads::Threads ${CMAKE_DL_LIBS})
endif()
if(NOT MSVC)
  set_source_files_properties(baseline.c PROPERTIES COMPILE_OPTIONS -O2)
endif()
