#include "image/image.h"

#include "base/random.h"

#include <string.h>

enum {
    LANES = 4 /* independent chains, so that their multiplications overlap */
};

static void mix(uint64_t lanes[LANES], const uint64_t words[LANES])
{
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint64_t product = (lanes[lane] ^ words[lane]) * 0x9E3779B97F4A7C15u;
        lanes[lane] = product ^ product >> 29;
    }
}

uint64_t kkh_content_id(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    uint64_t words[LANES];
    size_t at = 0;
    for (; size - at >= sizeof words; at += sizeof words) {
        memcpy(words, (const uint8_t *)bytes + at, sizeof words);
        mix(lanes, words);
    }
    memset(words, 0, sizeof words);
    if (at < size)
        memcpy(words, (const uint8_t *)bytes + at, size - at);
    mix(lanes, words);
    uint64_t id = kkh_scramble(kkh_scramble(seed) + size);
    for (size_t lane = 0; lane < LANES; lane++)
        id = kkh_scramble(id + lanes[lane]);
    return id != 0 ? id : 1;
}

void kkh_image_finish(kkh_image *image)
{
    image->id = kkh_content_id(image->width, image->data, image->size);
}
