/* Colours as vectors of linear light, and their encodings as bytes. */
#ifndef KKH_IMAGE_COLOUR_H
#define KKH_IMAGE_COLOUR_H

#include "base/maths.h"

#define KKH_WHITE ((kkh_vec3){1.0f, 1.0f, 1.0f})

static inline kkh_vec3 kkh_linear_colour(const float srgb[3])
{
    return kkh_v3(kkh_srgb_to_linear(srgb[0]), kkh_srgb_to_linear(srgb[1]), kkh_srgb_to_linear(srgb[2]));
}

/* With the weights of Rec. 709. */
static inline float kkh_luminance(kkh_vec3 linear)
{
    return kkh_v3_dot(linear, kkh_v3(0.2126f, 0.7152f, 0.0722f));
}

/* The product, channel by channel. */
static inline kkh_vec3 kkh_tinted(kkh_vec3 colour, kkh_vec3 tint)
{
    return kkh_v3(colour.x * tint.x, colour.y * tint.y, colour.z * tint.z);
}

/* The nearest byte to a value from 0 to 1. Other values are clamped, and a NaN gives 0. */
static inline uint8_t kkh_unit_byte(float value)
{
    return (uint8_t)(kkh_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

/* Writes three bytes with no transfer curve, as vertex colours and data textures hold them. */
static inline void kkh_put_rgb(uint8_t *rgb, kkh_vec3 colour)
{
    rgb[0] = kkh_unit_byte(colour.x);
    rgb[1] = kkh_unit_byte(colour.y);
    rgb[2] = kkh_unit_byte(colour.z);
}

enum {
    KKH_SRGB_STEPS = 1023
};

/* Encodes many texels without a power each. It is indexed by the square root of linear light, which spaces
 * the entries about evenly. */
typedef struct kkh_srgb_table {
    uint8_t bytes[KKH_SRGB_STEPS + 1];
} kkh_srgb_table;

void kkh_srgb_table_fill(kkh_srgb_table *table);

/* Writes an opaque sRGB texel, within one step of the exact one. */
static inline void kkh_put_srgb(const kkh_srgb_table *table, uint8_t *rgba, kkh_vec3 linear)
{
    const float channels[3] = {linear.x, linear.y, linear.z};
    for (size_t at = 0; at < 3; at++)
        rgba[at] = table->bytes[(int)(sqrtf(kkh_clamp(channels[at], 0.0f, 1.0f)) * KKH_SRGB_STEPS)];
    rgba[3] = 255;
}

#endif
