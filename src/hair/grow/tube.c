#include "hair/grow/tube.h"

#include "hair/style/pattern.h"

static float to_and_fro(float value)
{
    const float within = value - 2.0f * (float)(int32_t)(0.5f * value);
    return 1.0f - fabsf(1.0f - within);
}

float kkh_tube_solid_v(float distance)
{
    return kkh_lerp(KKH_SOLID_TOP, KKH_SOLID_BOTTOM, to_and_fro(distance));
}

void kkh_tube_add_ring(kkh_groom *groom, const kkh_tube_ring *ring, uint32_t sides)
{
    const kkh_vec3 face = kkh_v3_cross(ring->frame.tangent, ring->frame.side);
    for (uint32_t i = 0; i <= sides; i++) {
        const float turn = (float)(i % sides) / (float)sides;
        const kkh_vec3 spoke = kkh_v3_unit(
            kkh_v3_add_scaled(kkh_v3_scale(face, kkh_turn_sin(turn)), ring->frame.side, -kkh_turn_cos(turn)));
        const float across = 0.5f + KKH_SOLID_WIDTH * (to_and_fro(2.0f * turn) - 0.5f);
        kkh_groom_vertex(
            groom, (kkh_skin_point){kkh_v3_add_scaled(ring->frame.position, spoke, ring->radius), spoke},
            across / KKH_CARD_COLUMNS, ring->v, ring->binding);
    }
}
