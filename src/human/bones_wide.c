#include "human/bones.h"

#include "base/wide.h"

enum {
    FRAME_FLOATS = sizeof(kkh_frame) / sizeof(float),
    TRANSFORM_FLOATS = sizeof(kkh_transform) / sizeof(float)
};

WIDE_INLINE wide3 joint_at(const kkh_vec3 *joints, const uint32_t *indices)
{
    return wide_gather_xyz((const float *)joints, indices, 3);
}

/* MakeHuman takes the plane's normal as it comes, so a lip bone, whose plane is nearly a line, flips on some
 * faces. Here the normal gives way to the usual one as its plane collapses or turns from it. */
WIDE_INLINE wide3 side_of(const kkh_bone_block *block, size_t lane, const kkh_vec3 *joints)
{
    const wide zero = wide_splat(0.0f);
    const wide one = wide_splat(1.0f);
    const wide least = wide_splat(KKH_LEAST_OPENNESS);
    const wide3 corner = joint_at(joints, block->plane[1] + lane);
    const wide3 normal = wide3_cross(wide3_unit(wide3_sub(joint_at(joints, block->plane[2] + lane), corner)),
                                     wide3_unit(wide3_sub(corner, joint_at(joints, block->plane[0] + lane))));
    const wide openness = wide_max(wide_sqrt(wide3_dot(normal, normal)), wide_splat(1e-12f));
    const wide3 side = wide3_scale(normal, wide_div(one, openness));
    const wide3 usual = {wide_load(block->usual_side[0] + lane), wide_load(block->usual_side[1] + lane),
                         wide_load(block->usual_side[2] + lane)};
    const wide usual_openness = wide_load(block->usual_openness + lane);
    const wide agreement = wide_mul(wide3_dot(side, usual), wide_splat(2.0f));
    const wide kept_open = wide_div(wide_mul(openness, wide_splat(4.0f)), wide_max(usual_openness, least));
    const wide trust = wide_mul(wide_min(wide_max(agreement, zero), one), wide_min(kept_open, one));
    return wide3_lerp(usual, side, wide_if_less(usual_openness, least, zero, trust));
}

/* Some unit vector across `y`, as near to side x y as there is one. */
WIDE_INLINE wide3 third_axis(wide3 side, wide3 y)
{
    const wide zero = wide_splat(0.0f);
    const wide3 across = wide3_cross(side, y);
    const wide3 any =
        wide3_if_less(wide_mul(y.x, y.x), wide_splat(0.5f), (wide3){zero, y.z, wide_sub(zero, y.y)},
                      (wide3){y.z, zero, wide_sub(zero, y.x)});
    return wide3_unit(wide3_if_less(wide_splat(1e-12f), wide3_dot(across, across), across, any));
}

WIDE_INLINE wide4 if_less(wide a, wide b, wide4 yes, wide4 no)
{
    return (wide4){wide3_if_less(a, b, yes.xyz, no.xyz), wide_if_less(a, b, yes.w, no.w)};
}

/* Dividing keeps every part within -1..1, as glTF demands. */
WIDE_INLINE wide4 unit_turn(wide4 q)
{
    const wide length = wide_sqrt(wide_add(wide3_dot(q.xyz, q.xyz), wide_mul(q.w, q.w)));
    return (wide4){{wide_div(q.xyz.x, length), wide_div(q.xyz.y, length), wide_div(q.xyz.z, length)},
                   wide_div(q.w, length)};
}

/* There are four formulas for a quaternion; each is accurate where its leading component is large. */
WIDE_INLINE wide4 turn_of_axes(wide3 x, wide3 y, wide3 z)
{
    const wide one = wide_splat(1.0f);
    const wide trace = wide_add(wide_add(x.x, y.y), z.z);
    const wide rest = wide_sub(one, trace);
    const wide3 sums = {wide_add(y.z, z.y), wide_add(z.x, x.z), wide_add(x.y, y.x)};
    const wide3 gaps = {wide_sub(y.z, z.y), wide_sub(z.x, x.z), wide_sub(x.y, y.x)};
    const wide4 from_x = {{wide_add(rest, wide_add(x.x, x.x)), sums.z, sums.y}, gaps.x};
    const wide4 from_y = {{sums.z, wide_add(rest, wide_add(y.y, y.y)), sums.x}, gaps.y};
    const wide4 from_z = {{sums.y, sums.x, wide_add(rest, wide_add(z.z, z.z))}, gaps.z};
    return unit_turn(if_less(wide_splat(0.0f), trace, (wide4){gaps, wide_add(one, trace)},
                             if_less(wide_max(y.y, z.z), x.x, from_x, if_less(z.z, y.y, from_y, from_z))));
}

WIDE_INLINE void place_frames(const kkh_bone_block *block, size_t lane, const kkh_vec3 *joints, float *frames,
                              float *inverse_bind)
{
    const wide zero = wide_splat(0.0f);
    const wide3 head = joint_at(joints, block->head + lane);
    const wide3 y = wide3_unit(wide3_sub(joint_at(joints, block->tail + lane), head));
    const wide3 rough_z = third_axis(side_of(block, lane, joints), y);
    const wide3 x = wide3_unit(wide3_cross(y, rough_z));
    const wide3 z = wide3_cross(x, y);
    wide4_scatter(frames, FRAME_FLOATS, (wide4){head, zero});
    wide4_scatter(frames + 3, FRAME_FLOATS, turn_of_axes(x, y, z));

    const wide3 back = wide3_scale(head, wide_splat(-1.0f));
    wide4_scatter(inverse_bind, 16, (wide4){{x.x, y.x, z.x}, zero});
    wide4_scatter(inverse_bind + 4, 16, (wide4){{x.y, y.y, z.y}, zero});
    wide4_scatter(inverse_bind + 8, 16, (wide4){{x.z, y.z, z.z}, zero});
    wide4_scatter(inverse_bind + 12, 16,
                  (wide4){{wide3_dot(x, back), wide3_dot(y, back), wide3_dot(z, back)}, wide_splat(1.0f)});
}

WIDE_INLINE void place_in_parents(const float *all_frames, const uint32_t *parents, const float *frames,
                                  float *rest)
{
    static const uint32_t lanes[KKH_BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const wide one = wide_splat(1.0f);
    const wide4 own = wide4_gather(frames + 3, lanes, FRAME_FLOATS);
    wide4 undo = wide4_gather(all_frames + 3, parents, FRAME_FLOATS);
    undo.xyz = wide3_scale(undo.xyz, wide_splat(-1.0f));
    const wide3 offset = wide3_sub(wide_gather_xyz(frames, lanes, FRAME_FLOATS),
                                   wide_gather_xyz(all_frames, parents, FRAME_FLOATS));
    const wide4 turn = {
        wide3_add_scaled(wide3_add_scaled(wide3_cross(undo.xyz, own.xyz), own.xyz, undo.w), undo.xyz, own.w),
        wide_sub(wide_mul(undo.w, own.w), wide3_dot(undo.xyz, own.xyz))};
    /* The rotation overwrites the last of the first four floats, and the first of the last four. */
    wide4_scatter(rest, TRANSFORM_FLOATS, (wide4){wide3_rotate(undo, wide_splat(2.0f), offset), one});
    wide4_scatter(rest + 6, TRANSFORM_FLOATS, (wide4){{one, one, one}, one});
    wide4_scatter(rest + 3, TRANSFORM_FLOATS, unit_turn(turn));
}

static void place(const kkh_bone_block *blocks, size_t block_count, const kkh_vec3 *joints, kkh_frame *frames,
                  kkh_transform *rest, float *inverse_bind)
{
    for (size_t bone = 0; bone < block_count * KKH_BLOCK; bone += WIDE)
        place_frames(&blocks[bone / KKH_BLOCK], bone % KKH_BLOCK, joints, (float *)(frames + bone),
                     inverse_bind + 16 * bone);
    for (size_t bone = 0; bone < block_count * KKH_BLOCK; bone += WIDE)
        place_in_parents((const float *)frames, blocks[bone / KKH_BLOCK].parent + bone % KKH_BLOCK,
                         (const float *)(frames + bone), (float *)(rest + bone));
}

const kkh_bone_kernels KKH_WIDE_NAME(kkh_bones) = {place};
