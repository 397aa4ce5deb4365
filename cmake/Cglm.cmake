# kkh_find_cglm(RESULT [FOLDER...]): sets RESULT to the folder that holds cglm/cglm.h. It looks in each FOLDER,
# then in the system, and else downloads a pinned copy. Only the headers are used, and never by the library.
include_guard(GLOBAL)

function(kkh_find_cglm result)
  find_path(KKH_CGLM_INCLUDE_DIR cglm/cglm.h HINTS ${ARGN})
  mark_as_advanced(KKH_CGLM_INCLUDE_DIR)
  if(KKH_CGLM_INCLUDE_DIR AND NOT KKH_FETCH_DEPENDENCIES)
    set(${result} ${KKH_CGLM_INCLUDE_DIR} PARENT_SCOPE)
    return()
  endif()
  include(FetchContent)
  # SOURCE_SUBDIR names no folder, which keeps cglm's own CMake project out.
  FetchContent_Declare(kkh_cglm URL https://github.com/recp/cglm/archive/refs/tags/v0.8.8.tar.gz
    URL_HASH SHA256=8e3fd955eb7e961e9cf737743009437c29648dcc618bdabaa65db1047445f542 SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(kkh_cglm)
  set(${result} ${kkh_cglm_SOURCE_DIR}/include PARENT_SCOPE)
endfunction()
