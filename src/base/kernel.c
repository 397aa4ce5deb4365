#include "base/kernel.h"

#include "base/error.h"

#ifdef KKH_HAS_X86_KERNELS
#ifdef _MSC_VER
#include <intrin.h>

static bool has_features(unsigned leaf7_bits, unsigned saved_registers)
{
    int registers[4];
    __cpuid(registers, 1);
    if (!(registers[2] & 1 << 27) || (_xgetbv(0) & saved_registers) != saved_registers)
        return false;
    __cpuidex(registers, 7, 0);
    return ((unsigned)registers[1] & leaf7_bits) == leaf7_bits;
}

#define HAS_AVX2 has_features(1u << 5, 0x06)
#define HAS_AVX512 has_features(1u << 16 | 1u << 30, 0xE6)
#else
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#define HAS_AVX512 (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw"))
#endif
#endif

bool kkh_kernel_available(kkh_kernel kernel)
{
    switch (kernel) {
    case KKH_KERNEL_BEST:
    case KKH_KERNEL_SCALAR:
#if defined(KKH_HAS_NEON_KERNELS)
    case KKH_KERNEL_NEON:
#elif defined(KKH_HAS_WASM_KERNELS)
    case KKH_KERNEL_WASM:
#elif defined(KKH_HAS_X86_KERNELS)
    case KKH_KERNEL_SSE:
#endif
        return true;
#ifdef KKH_HAS_X86_KERNELS
    case KKH_KERNEL_AVX2:
        return HAS_AVX2;
    case KKH_KERNEL_AVX512:
#ifdef KKH_EMULATE_AVX512
        return HAS_AVX2;
#else
        return HAS_AVX512;
#endif
#endif
    default:
        return false;
    }
}

const char *kkh_kernel_name(kkh_kernel kernel)
{
    static const char *const names[] = {"best", "scalar", "sse", "avx2", "avx512", "neon", "wasm"};
    return (size_t)kernel < KKH_COUNT_OF(names) ? names[kernel] : NULL;
}

kkh_status kkh_kernel_resolve(kkh_kernel wanted, kkh_kernel *kernel, kkh_error *error)
{
    if (!kkh_kernel_name(wanted))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no kernel %d", (int)wanted);
    if (!kkh_kernel_available(wanted))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "this machine cannot run the %s kernel",
                        kkh_kernel_name(wanted));
#ifdef KKH_EMULATE_AVX512 /* the emulation is far slower than the AVX2 that it runs on */
    const kkh_kernel fastest = KKH_KERNEL_AVX2;
#else
    const kkh_kernel fastest = KKH_KERNEL_WASM;
#endif
    *kernel = wanted == KKH_KERNEL_BEST ? fastest : wanted;
    while (!kkh_kernel_available(*kernel))
        *kernel = (kkh_kernel)(*kernel - 1);
    return KKH_OK;
}
