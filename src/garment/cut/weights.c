/* The joints that cloth follows. They begin as the skin's, which outline its anatomy and jump wherever a
 * fifth was left out. Cloth that kept them would crease along those lines in every pose. */
#include "body/rig.h"
#include "garment/cut/figure.h"

enum {
    EVENING_PASSES = 4
};

void kkh_cloth_blur_joints(kkh_cloth *cloth, const kkh_neighbours *neighbours, int passes)
{
    kkh_mix *blurred = KKH_NEW_RAW(cloth->arena, kkh_mix, cloth->point_count);
    for (int pass = 0; blurred && pass < passes; pass++) {
        for (uint32_t index = 0; index < cloth->point_count; index++) {
            const float pull = cloth->points[index].values[KKH_POINT_CUT];
            blurred[index] = cloth->points[index].joints;
            if (pull <= 0.0f)
                continue;
            for (uint32_t at = neighbours->starts[index]; at < neighbours->starts[index + 1]; at++)
                kkh_mix_add_all(&blurred[index], &cloth->points[neighbours->points[at]].joints, pull);
            kkh_mix_settle(&blurred[index], KKH_MIX_SIZE);
        }
        for (uint32_t index = 0; index < cloth->point_count; index++)
            cloth->points[index].joints = blurred[index];
    }
    kkh_arena_free(cloth->arena, blurred);
}

void kkh_figure_even_joints(kkh_cloth *cloth, const kkh_neighbours *neighbours)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        values[KKH_POINT_CUT] = kkh_lerp(0.08f, 0.7f, kkh_smoothstep(0.3f, 0.8f, values[KKH_GAUGE_LEVEL])) *
                                kkh_smoothstep(3.6f, 3.2f, values[KKH_GAUGE_LEVEL]) *
                                kkh_smoothstep(0.6f, 0.3f, values[KKH_GAUGE_ARM]);
    }
    kkh_cloth_blur_joints(cloth, neighbours, EVENING_PASSES);
}

/* Every weight gives up as much as the fifth has, so a joint that drops out has already faded to nothing. */
void kkh_mix_keep_four(const kkh_mix *mix, uint16_t joints[4], float weights[4])
{
    uint16_t ids[4];
    float shares[4];
    const uint32_t count = mix->count < 4 ? mix->count : 4;
    const float fifth = mix->count > 4 ? 0.99f * mix->weights[4] : 0.0f;
    for (uint32_t index = 0; index < count; index++) {
        ids[index] = (uint16_t)mix->ids[index];
        shares[index] = mix->weights[index] - fifth;
    }
    kkh_keep_four_weights(ids, shares, count, joints, weights);
}
