/* The material of anything hairy. */
#ifndef KKH_HAIR_TINT_H
#define KKH_HAIR_TINT_H

#include "base/maths.h"
#include "part/part.h"

#include <string.h>

/* Gives the material a colour in linear light, times `gain` for what its image takes away. `roughness` is
 * that of fair hair. */
void kkh_hair_tint(kkh_material *material, const float linear[3], float gain, float roughness,
                   const kkh_part_paint *paint);

/* What the light adds to hair of this colour where it shines most. No plain material gives hair's highlight,
 * so the vertices carry it. */
kkh_vec3 kkh_hair_sheen(kkh_vec3 linear);

/* Red, blue and green, from 0 to 255, set 16 bits apart so that one product with a byte shades all three. */
static inline uint64_t kkh_spread_channels(kkh_vec3 bytes, float rounding)
{
    return (uint64_t)(uint8_t)(bytes.x + rounding) | (uint64_t)(uint8_t)(bytes.z + rounding) << 16 |
           (uint64_t)(uint8_t)(bytes.y + rounding) << 32;
}

/* Writes such a product as an opaque vertex colour. */
static inline void kkh_put_shaded(uint8_t *colour, uint64_t product)
{
    const uint64_t shaded = (product + 0x00FF00FF00FFu) >> 8 & 0x00FF00FF00FFu;
    memcpy(colour, &(uint32_t){(uint32_t)(shaded | shaded >> 24) | 0xFF000000u}, 4);
}

#endif
