/* The aspects of a random person. Each has a stream of its own, and suits what the look already has. */
#ifndef KKH_CREATOR_RANDOM_RANDOM_H
#define KKH_CREATOR_RANDOM_RANDOM_H

#include "base/random.h"
#include "look/limits.h"

static inline bool kkh_random_chance(kkh_random *random, float chance)
{
    return kkh_random_between(random, 0.0f, 1.0f) < chance;
}

/* An index, as likely as its weight; KKH_NONE if all are 0. */
uint32_t kkh_random_pick(kkh_random *random, const float *weights, uint32_t count);

kkh_status kkh_random_options_check(const kkh_random_options *options, kkh_error *error);

/* Draws the `chosen` sliders, or with NULL those that make a whole person. */
kkh_status kkh_draw_shape(kkh_look *look, kkh_random *random, const bool *chosen, const kkh_rules *rules,
                          kkh_error *error);
void kkh_draw_colours(kkh_look *look, kkh_random *random);

/* The limits in `options` are not NULL. */
void kkh_draw_hair(kkh_look *look, kkh_random *random, const kkh_random_options *options);
kkh_status kkh_draw_clothes(kkh_look *look, kkh_random *random, const kkh_random_options *options,
                            kkh_error *error);
void kkh_draw_marks(kkh_look *look, kkh_random *random, const kkh_random_options *options);

static inline float kkh_look_years(const kkh_look *look)
{
    return kkh_age_to_years(kkh_look_macro(look, KKH_MACRO_AGE));
}

/* From 0xRRGGBB. */
static inline kkh_vec3 kkh_hex_colour(uint32_t hex)
{
    return kkh_v3(kkh_channel_from_byte((uint8_t)(hex >> 16)), kkh_channel_from_byte((uint8_t)(hex >> 8)),
                  kkh_channel_from_byte((uint8_t)hex));
}

/* Stores a colour, a little lighter or darker, and rounded as a share code rounds it. */
void kkh_draw_shade(float colour[3], kkh_vec3 base, float spread, kkh_random *random);

#endif
