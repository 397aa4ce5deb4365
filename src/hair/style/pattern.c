#include "hair/style/pattern.h"

#include "image/noise.h"

/* For values above -64. Without SSE4, floorf is a slow call. */
static float fraction(float value)
{
    const float shifted = kkh_min(value + 64.0f, 1e9f);
    return shifted - (float)(int32_t)shifted;
}

/* A plait has two faces. On each, strands come in from the two edges by turns, and dive under the next. */
static kkh_rope_point plait_at(float u, float v)
{
    const float x = 2.0f * fraction(2.0f * u) - 1.0f;
    kkh_rope_point top = {0};
    for (uint32_t side = 0; side < 2; side++) {
        const float inward = side ? -x : x; /* -1 at the edge that the strand comes from */
        const float lobe = v * KKH_ROPE_LOBES + 0.5f * (float)side - 0.85f * inward;
        const float across = 2.0f * fraction(lobe) - 1.0f;
        const float along = (inward + 0.42f) / 0.78f;
        const float height =
            sqrtf(kkh_max(1.0f - 0.92f * across * across, 0.0f)) * (1.0f - 0.6f * along * along);
        if (height > top.height)
            top = (kkh_rope_point){height, across, (uint32_t)(lobe + 64.0f) % KKH_ROPE_LOBES * 2 + side};
    }
    return top;
}

kkh_rope_point kkh_rope_at(kkh_hair_pattern pattern, float u, float v)
{
    KKH_ASSERT(kkh_pattern_is_rope(pattern));
    v = fraction(v);
    if (pattern == KKH_HAIR_BRAID)
        return plait_at(u, v);
    if (pattern == KKH_HAIR_LOC) {
        const float lumps = kkh_noise1((v + u + 1.0f) * KKH_ROPE_LOBES, KKH_ROPE_LOBES, 5);
        return (kkh_rope_point){0.6f + 0.25f * lumps + 0.15f * kkh_noise1(v * 12.0f, 12, 6), 0.0f, 0};
    }
    const float lobe = v * KKH_ROPE_LOBES + 2.0f * u;
    const float across = 2.0f * fraction(lobe) - 1.0f;
    return (kkh_rope_point){sqrtf(1.0f - 0.97f * across * across), across, (uint32_t)(lobe + 64.0f) % 2};
}
