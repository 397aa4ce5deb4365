/* The draws that shapes, colours and attire share. */
#include "creator/random/random.h"

#include "look/quantise.h"

uint32_t kkh_random_pick(kkh_random *random, const float *weights, uint32_t count)
{
    float total = 0.0f;
    for (uint32_t at = 0; at < count; at++)
        total += weights[at];
    float left = kkh_random_between(random, 0.0f, total);
    uint32_t picked = KKH_NONE;
    for (uint32_t at = 0; at < count && left >= 0.0f; at++) {
        if (weights[at] > 0.0f)
            picked = at;
        left -= weights[at];
    }
    return picked;
}

void kkh_draw_shade(float colour[3], kkh_vec3 base, float spread, kkh_random *random)
{
    kkh_v3_put(colour, 0, kkh_v3_scale(base, kkh_random_between(random, 1.0f - spread, 1.0f + spread)));
    kkh_colour_quantise(colour);
}
