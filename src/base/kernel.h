/* Choosing among the builds of a *_wide.c file, which CMake compiles once for each instruction set.
 *
 * Such a file defines `const my_kernels KKH_WIDE_NAME(kkh_my_kernels) = {...}`. Its header says
 * KKH_DECLARE_WIDE(my_kernels, kkh_my_kernels), and callers use KKH_PICK_WIDE(kkh_my_kernels, kernel). */
#ifndef KKH_BASE_KERNEL_H
#define KKH_BASE_KERNEL_H

#include <kkhuman/base.h>

/* Turns KKH_KERNEL_BEST into a real kernel, and refuses one that this machine cannot run. */
kkh_status kkh_kernel_resolve(kkh_kernel wanted, kkh_kernel *kernel, kkh_error *error);

#define KKH_DECLARE_WIDE(type, name)                                                                         \
    extern const type name##_scalar, name##_sse, name##_avx2, name##_avx512, name##_neon, name##_wasm

#if defined(KKH_HAS_X86_KERNELS)
#define KKH_PICK_WIDE(name, kernel)                                                                          \
    ((kernel) == KKH_KERNEL_AVX512 ? &name##_avx512                                                          \
     : (kernel) == KKH_KERNEL_AVX2 ? &name##_avx2                                                            \
     : (kernel) == KKH_KERNEL_SSE  ? &name##_sse                                                             \
                                   : &name##_scalar)
#elif defined(KKH_HAS_NEON_KERNELS)
#define KKH_PICK_WIDE(name, kernel) ((kernel) == KKH_KERNEL_NEON ? &name##_neon : &name##_scalar)
#elif defined(KKH_HAS_WASM_KERNELS)
#define KKH_PICK_WIDE(name, kernel) ((kernel) == KKH_KERNEL_WASM ? &name##_wasm : &name##_scalar)
#else
#define KKH_PICK_WIDE(name, kernel) ((void)(kernel), &name##_scalar)
#endif

#ifdef __GNUC__
#define KKH_PREFETCH(address) __builtin_prefetch(address)
#else
#define KKH_PREFETCH(address) ((void)(address))
#endif

/* Fetches `size` bytes from `ahead` bytes on. They may lie past the array's end, so the address is computed
 * as an integer: as a pointer that would be undefined. */
static inline void kkh_prefetch_ahead(const void *address, size_t ahead, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        KKH_PREFETCH((const void *)((uintptr_t)address + ahead + at)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
