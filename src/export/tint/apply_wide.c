/* Plain C, which the compiler widens for each instruction set. */
#include "base/wide.h"
#include "export/tint/pages.h"

enum {
    SRGB_OFFSET = 14, /* sRGB is a power of linear light, less this many steps */
    RUN = 256         /* bytes */
};

static inline uint8_t tinted(uint8_t texel, uint8_t gain, uint8_t offset)
{
    const uint16_t product = (uint16_t)(texel * gain);
    const uint16_t less = (uint16_t)(offset * (uint8_t)~gain);
    const uint16_t rounded =
        (uint16_t)(product - ((int16_t)(product ^ 0x8000) < (int16_t)(less ^ 0x8000) ? product : less) + 128);
    return (uint8_t)((uint16_t)(rounded + (rounded >> 8)) >> 8); /* divides by 255 */
}

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TEXEL SRGB_OFFSET, SRGB_OFFSET, SRGB_OFFSET, 0

/* The offsets are an array, and all is in 16 bits, so that compilers vectorise the loop. */
static void apply(const uint8_t *restrict texels, uint8_t *restrict gains, size_t count)
{
    static const uint8_t offsets[RUN] = {FOUR(FOUR(FOUR(TEXEL)))};
    for (size_t first = 0; first < 4 * count; first += RUN) {
        const size_t size = 4 * count - first < RUN ? 4 * count - first : RUN;
        for (size_t at = 0; at < size; at++)
            gains[first + at] = tinted(texels[first + at], gains[first + at], offsets[at]);
    }
}

const kkh_tint_kernels KKH_WIDE_NAME(kkh_tint) = {apply};
