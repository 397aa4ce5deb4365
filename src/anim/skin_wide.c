/* Each vertex's matrices are blended whole, which needs no gathers. The blends are then transposed, so that
 * the rest of the work fills every lane. */
#include "anim/skin.h"
#include "base/wide.h"

static const uint32_t lanes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

WIDE_INLINE void blend_matrices(const float *matrices, const uint16_t *joints, const float *weights,
                                float *blend)
{
    const float *first = matrices + 16 * (size_t)joints[0];
    const float *second = matrices + 16 * (size_t)joints[1];
    const float *third = matrices + 16 * (size_t)joints[2];
    const float *fourth = matrices + 16 * (size_t)joints[3];
    const wide shares[4] = {wide_splat(weights[0]), wide_splat(weights[1]), wide_splat(weights[2]),
                            wide_splat(weights[3])};
    for (size_t at = 0; at < 16; at += WIDE) {
        const wide strong =
            wide_add(wide_mul(wide_load(first + at), shares[0]), wide_mul(wide_load(second + at), shares[1]));
        const wide weak =
            wide_add(wide_mul(wide_load(third + at), shares[2]), wide_mul(wide_load(fourth + at), shares[3]));
        wide_store(blend + at, wide_add(strong, weak));
    }
}

WIDE_INLINE wide3 turn(const wide3 axes[3], wide3 vector)
{
    const wide3 level = wide3_add_scaled(wide3_scale(axes[0], vector.x), axes[1], vector.y);
    return wide3_add_scaled(level, axes[2], vector.z);
}

WIDE_INLINE void skin_tangents(const wide3 axes[3], const float *tangents, float *skinned)
{
    const wide4 tangent = wide4_gather(tangents, lanes, 4);
    wide4_scatter(skinned, 4, (wide4){wide3_unit(turn(axes, tangent.xyz)), tangent.w});
}

static void skin(const kkh_skin_batch *given)
{
    const kkh_skin_batch batch = *given; /* so that no store can be thought to change it */
    _Alignas(64) float blends[KKH_SKIN_BATCH * 16];
    for (size_t vertex = 0; vertex < KKH_SKIN_BATCH; vertex++)
        blend_matrices(batch.matrices, batch.joints + 4 * vertex, batch.weights + 4 * vertex,
                       blends + 16 * vertex);

    for (size_t vertex = 0; vertex < KKH_SKIN_BATCH; vertex += WIDE) {
        const float *blend = blends + 16 * vertex;
        const wide3 axes[3] = {wide_gather_xyz(blend, lanes, 16), wide_gather_xyz(blend + 4, lanes, 16),
                               wide_gather_xyz(blend + 8, lanes, 16)};
        const wide3 turned = turn(axes, wide_gather_xyz(batch.positions + 3 * vertex, lanes, 3));
        wide_store_xyz(batch.skinned_positions + 3 * vertex,
                       wide3_add(turned, wide_gather_xyz(blend + 12, lanes, 16)));
        if (batch.skinned_normals)
            wide_store_xyz(batch.skinned_normals + 3 * vertex,
                           wide3_unit(turn(axes, wide_gather_xyz(batch.normals + 3 * vertex, lanes, 3))));
        if (batch.skinned_tangents)
            skin_tangents(axes, batch.tangents + 4 * vertex, batch.skinned_tangents + 4 * vertex);
    }
}

const kkh_skinning_kernels KKH_WIDE_NAME(kkh_skinner) = {skin};
