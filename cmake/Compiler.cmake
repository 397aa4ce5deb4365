# kkhuman_settings: what all of our own code is compiled with. None of it reaches a game's code.
include(CheckCSourceCompiles)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

add_library(kkhuman_settings INTERFACE)
target_include_directories(kkhuman_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kkhuman_settings INTERFACE kkhuman_dependencies)
target_compile_definitions(kkhuman_settings INTERFACE $<$<BOOL:${KKH_ASSERTS}>:KKH_ASSERTS>)
if(KKH_ASSERT_HEADER)
  target_compile_definitions(kkhuman_settings INTERFACE KKH_ASSERT_HEADER="${KKH_ASSERT_HEADER}")
endif()

if(MSVC)
  set(kkh_warnings /W3 $<$<BOOL:${KKH_WERROR}>:/WX>)
  target_compile_definitions(kkhuman_settings INTERFACE _CRT_SECURE_NO_WARNINGS)
  target_compile_options(kkhuman_settings INTERFACE /utf-8)
else()
  set(kkh_warnings -Wall -Wextra -Wconversion $<$<BOOL:${KKH_WERROR}>:-Werror>)
endif()

# For code that only the tests run, which would spend longer in the optimiser than it saves.
set(kkh_quick_to_compile $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

# A bake has the same bits everywhere only if no compiler fuses or reorders floating-point operations.
# These come after a host project's flags, so they also undo its fast-math.
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  set(exact_floats /fp:precise /FI${PROJECT_SOURCE_DIR}/src/base/exact_floats.h)
elseif(MSVC)
  set(exact_floats /fp:precise /clang:-ffp-contract=off)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  # Clang warns if -fno-fast-math is what turns a host's contraction off.
  set(exact_floats -ffp-contract=off -fno-fast-math -ffp-contract=off -fno-math-errno)
else()
  message(WARNING "kkhuman: ${CMAKE_C_COMPILER_ID} may fuse multiplies and adds; bakes may differ from other machines'")
  set(exact_floats "")
endif()
target_compile_options(kkhuman_settings INTERFACE ${kkh_warnings} ${exact_floats})

# The compiler is asked, since CMAKE_SYSTEM_PROCESSOR misleads in 32-bit and universal builds.
function(kkh_check_target condition result)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${result})
endfunction()
kkh_check_target("defined __x86_64__ || defined _M_X64 || defined __i386__ || defined _M_IX86" KKH_TARGET_X86)
kkh_check_target("defined __aarch64__ || defined _M_ARM64" KKH_TARGET_AARCH64)
kkh_check_target("defined __wasm__" KKH_TARGET_WASM)

# kkh_kernels lists the instruction sets besides scalar, and kkh_flags_NAME turns each on.
set(kkh_kernels "")
if(KKH_TARGET_X86)
  set(kkh_kernels SSE AVX2 AVX512)
  target_compile_definitions(kkhuman_settings INTERFACE KKH_HAS_X86_KERNELS)
  if(MSVC)
    set(kkh_flags_AVX2 /arch:AVX2)
    set(kkh_flags_AVX512 /arch:AVX512)
  else()
    set(kkh_flags_AVX2 -mavx2)
    set(kkh_flags_AVX512 -mavx512f -mavx512bw)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      target_compile_options(kkhuman_settings INTERFACE -msse2 -mfpmath=sse)
    endif()
  endif()
  if(KKH_EMULATE_AVX512)
    set(kkh_flags_AVX512 -mavx2 -Wno-psabi)
    target_compile_definitions(kkhuman_settings INTERFACE KKH_EMULATE_AVX512)
  endif()
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC spills wide registers with aligned moves, but cannot align the stack for them on Windows.
    list(APPEND kkh_flags_AVX2 -Wa,-muse-unaligned-vector-move)
    list(APPEND kkh_flags_AVX512 -Wa,-muse-unaligned-vector-move)
  endif()
elseif(KKH_TARGET_AARCH64)
  set(kkh_kernels NEON)
  target_compile_definitions(kkhuman_settings INTERFACE KKH_HAS_NEON_KERNELS)
elseif(KKH_TARGET_WASM AND KKH_WASM_SIMD)
  set(kkh_kernels WASM)
  set(kkh_flags_WASM -msimd128)
  target_compile_definitions(kkhuman_settings INTERFACE KKH_HAS_WASM_KERNELS)
  # Every engine that has SIMD has these too.
  target_compile_options(kkhuman_settings INTERFACE -mnontrapping-fptoint -msign-ext)
endif()

# GCC 12's vectoriser fuses multiplies and adds despite -ffp-contract=off, so the library's code gets either
# the vectoriser or the instructions that fuse, and never both.
set(kkh_no_fusing "")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(kkh_no_fusing -fno-tree-loop-vectorize -fno-tree-slp-vectorize)
  if(KKH_TARGET_X86)
    list(APPEND kkh_flags_AVX512 ${kkh_no_fusing})
    set(kkh_no_fusing -mno-fma -mno-fma4 -mno-avx512f)
  endif()
  # These are several times slower without the vectoriser, and add nothing to a product of floats.
  set_source_files_properties(src/body/bounds_wide.c src/body/reweigh_wide.c src/body/vertex_formats_wide.c
    src/budget/kernels_wide.c src/export/tint/apply_wide.c src/image/png_filter_wide.c
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-ftree-loop-vectorize>)
  set_source_files_properties(src/garment/fit/unpack_block_wide.c PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release,RelWithDebInfo>:-ftree-loop-vectorize;-ftree-slp-vectorize>")
endif()

if(KKH_SANITIZE)
  add_compile_options(-fsanitize=${KKH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KKH_SANITIZE})
  add_compile_definitions(KKH_SANITIZED)
endif()
if(KKH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
