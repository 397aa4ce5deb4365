/* From the simulated guides to what a game draws. */
#include "hair/motion.h"

#include <string.h>

/* How a guide's point has moved and turned from its place at rest. */
typedef struct bend {
    kkh_vec3 rest, shift;
    kkh_quat turn;
} bend;

static void bend_guide(const kkh_hair *hair, uint32_t guide, const kkh_vec3 *points, bend *bends)
{
    const uint32_t count = hair->guides.points_per_guide;
    const float *rests = hair->guides.points + 3 * (size_t)guide * count;
    bends[0] = (bend){kkh_v3_at(rests, 0), {0.0f, 0.0f, 0.0f}, KKH_QUAT_IDENTITY};
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t next = i + 1 < count ? i + 1 : i;
        const kkh_vec3 was = kkh_v3_sub(kkh_v3_at(rests, next), kkh_v3_at(rests, i - 1));
        const kkh_vec3 is = kkh_v3_sub(points[next], points[i - 1]);
        /* The shortest arc, which needs neither to be of unit length. */
        const kkh_vec3 axis = kkh_v3_cross(was, is);
        const float w = sqrtf(kkh_v3_dot(was, was) * kkh_v3_dot(is, is)) + kkh_v3_dot(was, is) + 1e-12f;
        const float scale = 1.0f / sqrtf(kkh_v3_dot(axis, axis) + w * w + 1e-30f);
        bends[i] = (bend){kkh_v3_at(rests, i),
                          kkh_v3_sub(points[i], kkh_v3_at(rests, i)),
                          {axis.x * scale, axis.y * scale, axis.z * scale, w * scale}};
    }
}

/* Where a guide's points must be at rest for skinning to bring them to where they are. */
static void unskin_guide(const kkh_hair *hair, uint32_t guide, kkh_vec3 *points)
{
    const kkh_affine identity = KKH_AFFINE_IDENTITY;
    for (uint32_t i = 0; i < hair->guides.points_per_guide; i++) {
        kkh_point_block *block = kkh_hair_block(hair, guide, i);
        points[i] = kkh_lane_get(block->position, guide % KKH_BLOCK);
        if (block->chest[guide % KKH_BLOCK] == 0.0f)
            continue;
        const kkh_affine skin =
            kkh_affine_lerp(&identity, &hair->pose.chest, block->chest[guide % KKH_BLOCK]);
        /* A head turned right round folds the blend flat. */
        if (kkh_affine_determinant(&skin) > 0.05f) {
            const kkh_affine undo = kkh_affine_inverse(&skin);
            points[i] = kkh_affine_move(&undo, points[i]);
        }
    }
}

static kkh_affine between(const bend *from, float share)
{
    const bend *to = from + 1;
    const kkh_quat sum = {
        kkh_lerp(from->turn.x, to->turn.x, share), kkh_lerp(from->turn.y, to->turn.y, share),
        kkh_lerp(from->turn.z, to->turn.z, share), kkh_lerp(from->turn.w, to->turn.w, share)};
    const float scale = 1.0f / sqrtf(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w + 1e-30f);
    kkh_affine move =
        kkh_affine_rotation((kkh_quat){sum.x * scale, sum.y * scale, sum.z * scale, sum.w * scale});
    const kkh_vec3 pivot = kkh_v3_lerp(from->rest, to->rest, share);
    move.origin = kkh_v3_add(kkh_v3_lerp(from->shift, to->shift, share),
                             kkh_v3_sub(pivot, kkh_affine_turn(&move, pivot)));
    return move;
}

void kkh_hair_write_vertices(const kkh_hair *hair, float *positions, float *normals, size_t stride)
{
    if (!hair || !positions)
        return;
    stride = stride ? stride : sizeof(kkh_vec3);
    const uint32_t count = hair->guides.points_per_guide;
    kkh_vec3 points[KKH_MAX_GUIDE_POINTS];
    bend bends[KKH_MAX_GUIDE_POINTS];
    kkh_affine move = KKH_AFFINE_IDENTITY;
    uint32_t first_point = 0;
    /* Neighbouring vertices share a guide, and most share a place on it. */
    for (size_t i = 0; i < hair->vertices.count; i++) {
        const kkh_hair_tag *tag = &hair->tags[i];
        if (i == 0 || tag->point - first_point >= count) {
            first_point = tag->point / count * count;
            unskin_guide(hair, tag->point / count, points);
            bend_guide(hair, tag->point / count, points, bends);
        }
        if (i == 0 || tag->point != tag[-1].point || tag->share != tag[-1].share)
            move = between(&bends[tag->point - first_point], tag->share);
        const kkh_vec3 position = kkh_affine_move(&move, hair->positions[i]);
        memcpy((char *)positions + i * stride, &position, sizeof position);
        if (normals) {
            const kkh_vec3 normal = kkh_affine_turn(&move, hair->normals[i]);
            memcpy((char *)normals + i * stride, &normal, sizeof normal);
        }
    }
}

void kkh_hair_write_guides(const kkh_hair *hair, float *points, float *normals)
{
    if (!hair || !points)
        return;
    const uint32_t count = hair->guides.points_per_guide;
    kkh_vec3 local[KKH_MAX_GUIDE_POINTS];
    bend bends[KKH_MAX_GUIDE_POINTS];
    for (uint32_t guide = 0; guide < hair->guides.guide_count; guide++) {
        const size_t first = (size_t)guide * count;
        for (uint32_t i = 0; i < count; i++) {
            local[i] = kkh_lane_get(kkh_hair_block(hair, guide, i)->position, guide % KKH_BLOCK);
            kkh_v3_put(points, first + i, kkh_affine_move(&hair->pose.head, local[i]));
        }
        if (!normals)
            continue;
        bend_guide(hair, guide, local, bends);
        for (uint32_t i = 0; i < count; i++) {
            const kkh_vec3 normal =
                kkh_quat_rotate(bends[i].turn, kkh_v3_at(hair->guides.normals, first + i));
            kkh_v3_put(normals, first + i, kkh_v3_unit(kkh_affine_turn(&hair->pose.head, normal)));
        }
    }
}
