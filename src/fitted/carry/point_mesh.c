#include "fitted/carry/point_mesh.h"

#include "geometry/triangles.h"

#include <string.h>

#define STIFFNESS 0.02f /* keeps the thickness of a flat plate in step with its size */
#define MOST_SWELL 0.12f
#define DOMINANT_WEIGHT 0.7f /* a piece with this much on one joint goes wholly with it */

enum {
    MOST_HANDLES = 48, /* the points by which a rigid piece follows the body */
    ROTATION_STEPS = 16
};

static uint32_t pick_handles(const kkh_groups *members, uint32_t piece, uint32_t handles[MOST_HANDLES])
{
    const size_t size = kkh_group_size(members, piece);
    const size_t count = size < MOST_HANDLES ? size : MOST_HANDLES;
    for (size_t at = 0; at < count; at++)
        handles[at] = members->items[members->starts[piece] + at * size / count];
    return (uint32_t)count;
}

static void add_outer_product(kkh_affine *sum, kkh_vec3 column, kkh_vec3 row)
{
    sum->x = kkh_v3_add_scaled(sum->x, column, row.x);
    sum->y = kkh_v3_add_scaled(sum->y, column, row.y);
    sum->z = kkh_v3_add_scaled(sum->z, column, row.z);
}

static float inner_product(const kkh_affine *a, const kkh_affine *b)
{
    return kkh_v3_dot(a->x, b->x) + kkh_v3_dot(a->y, b->y) + kkh_v3_dot(a->z, b->z);
}

static kkh_affine add_scaled(kkh_affine a, const kkh_affine *b, float factor)
{
    return (kkh_affine){kkh_v3_add_scaled(a.x, b->x, factor), kkh_v3_add_scaled(a.y, b->y, factor),
                        kkh_v3_add_scaled(a.z, b->z, factor), a.origin};
}

/* Turns by the torque that the matrix's columns put on the rotation's, until there is none. */
static kkh_affine nearest_rotation(const kkh_affine *matrix)
{
    const float size = sqrtf(3.0f * inner_product(matrix, matrix));
    kkh_quat turn = KKH_QUAT_IDENTITY;
    kkh_affine rotation = KKH_AFFINE_IDENTITY;
    for (int step = 0; size > 0.0f && step < ROTATION_STEPS; step++) {
        const kkh_vec3 torque =
            kkh_v3_add(kkh_v3_add(kkh_v3_cross(rotation.x, matrix->x), kkh_v3_cross(rotation.y, matrix->y)),
                       kkh_v3_cross(rotation.z, matrix->z));
        const kkh_vec3 half = kkh_v3_scale(torque, 0.7f / size);
        turn = kkh_quat_unit(kkh_quat_mul((kkh_quat){half.x, half.y, half.z, 1.0f}, turn));
        rotation = kkh_affine_rotation(turn);
    }
    return rotation;
}

/* The best fit cuts through what bulges under a plate. This is how much more it must grow to clear most of
 * that. */
static float swell(const kkh_affine *fitted, const kkh_vec3 *from, const kkh_vec3 *to, uint32_t count,
                   const kkh_vec3 centres[2])
{
    float bulge = 0.0f, radius = 1e-9f;
    for (uint32_t at = 0; at < count; at++) {
        const kkh_vec3 arm = kkh_affine_direction(fitted, kkh_v3_sub(from[at], centres[0]));
        const kkh_vec3 miss = kkh_v3_sub(kkh_v3_sub(to[at], centres[1]), arm);
        bulge = kkh_max(bulge, kkh_v3_dot(miss, kkh_v3_unit(arm)));
        radius += kkh_v3_length(arm) / (float)count;
    }
    return kkh_min(0.6f * bulge / radius, MOST_SWELL);
}

/* The rotation, scale and shift that take the points `from` nearest to the points `to`. */
static kkh_affine rigid_transform(const kkh_vec3 *from, const kkh_vec3 *to, uint32_t count, bool stretches,
                                  bool swells)
{
    const kkh_affine identity = KKH_AFFINE_IDENTITY, zero = {0};
    kkh_vec3 before = {0}, after = {0};
    for (uint32_t at = 0; at < count; at++) {
        before = kkh_v3_add_scaled(before, from[at], 1.0f / (float)count);
        after = kkh_v3_add_scaled(after, to[at], 1.0f / (float)count);
    }
    kkh_affine spread = zero, covariance = zero, result = identity;
    for (uint32_t at = 0; at < count; at++) {
        const kkh_vec3 arm = kkh_v3_sub(from[at], before);
        add_outer_product(&spread, arm, arm);
        add_outer_product(&covariance, kkh_v3_sub(to[at], after), arm);
    }
    const float total = inner_product(&spread, &identity);
    if (total > 1e-12f) {
        spread = add_scaled(zero, &spread, 1.0f / total);
        covariance = add_scaled(zero, &covariance, 1.0f / total);
        const kkh_affine rotation = nearest_rotation(&covariance);
        result = add_scaled(zero, &rotation, inner_product(&rotation, &covariance));
    }
    if (total > 1e-12f && stretches) {
        covariance = add_scaled(covariance, &result, STIFFNESS);
        spread = add_scaled(spread, &identity, STIFFNESS);
        const kkh_affine inverse = kkh_affine_inverse(&spread);
        result = kkh_affine_mul(&covariance, &inverse);
        const float extra = swells ? swell(&result, from, to, count, (kkh_vec3[]){before, after}) : 0.0f;
        /* Not upward, or a cuirass would rise to the chin. */
        result =
            kkh_affine_mul(&(kkh_affine){.x.x = 1.0f + extra, .y.y = 1.0f, .z.z = 1.0f + extra}, &result);
    }
    result.origin = kkh_v3_sub(after, kkh_affine_direction(&result, before));
    return result;
}

void kkh_point_mesh_stiffen(kkh_point_mesh *mesh, const kkh_groups *members, const float *modelled,
                            bool swells)
{
    for (uint32_t piece = 0; piece < mesh->piece_count; piece++) {
        uint32_t handles[MOST_HANDLES];
        kkh_vec3 from[MOST_HANDLES], to[MOST_HANDLES];
        const uint32_t count = pick_handles(members, piece, handles);
        for (uint32_t at = 0; at < count; at++) {
            from[at] = kkh_v3_at(modelled, handles[at]);
            to[at] = kkh_v3_at(mesh->positions, handles[at]);
        }
        const kkh_affine transform = rigid_transform(from, to, count, mesh->stretches[piece], swells);
        for (uint32_t at = members->starts[piece]; at < members->starts[piece + 1]; at++)
            kkh_v3_put(mesh->positions, members->items[at],
                       kkh_affine_point(&transform, kkh_v3_at(modelled, members->items[at])));
    }
}

void kkh_pieces_share_weights(const kkh_point_mesh *mesh, const kkh_groups *members, uint16_t *joints,
                              float *weights)
{
    for (uint32_t piece = 0; piece < mesh->piece_count; piece++) {
        uint32_t handles[MOST_HANDLES];
        uint16_t all_joints[4 * MOST_HANDLES], kept_joints[4];
        float all_weights[4 * MOST_HANDLES], kept_weights[4];
        const size_t count = 4 * (size_t)pick_handles(members, piece, handles);
        for (size_t at = 0; at < count; at++) {
            all_joints[at] = joints[4 * (size_t)handles[at / 4] + at % 4];
            all_weights[at] = weights[4 * (size_t)handles[at / 4] + at % 4];
        }
        kkh_keep_four_weights(all_joints, all_weights, count, kept_joints, kept_weights);
        /* A blend of joints would squash it a little as they turn. */
        const bool has_one_joint = kept_weights[0] >= DOMINANT_WEIGHT || !mesh->stretches[piece];
        for (size_t at = 0; has_one_joint && at < 4; at++) {
            kept_joints[at] = at == 0 ? kept_joints[0] : 0;
            kept_weights[at] = at == 0 ? 1.0f : 0.0f;
        }
        for (uint32_t at = members->starts[piece]; at < members->starts[piece + 1]; at++) {
            memcpy(joints + 4 * (size_t)members->items[at], kept_joints, sizeof kept_joints);
            memcpy(weights + 4 * (size_t)members->items[at], kept_weights, sizeof kept_weights);
        }
    }
}

kkh_vec3 *kkh_point_mesh_normals(kkh_arena *arena, const kkh_point_mesh *mesh)
{
    kkh_vec3 *normals = KKH_NEW(arena, kkh_vec3, mesh->count);
    for (uint32_t first = 0; normals && first < mesh->corner_count; first += 3) {
        const uint32_t *corners = mesh->corners + first;
        const kkh_vec3 normal =
            kkh_area_normal(kkh_v3_at(mesh->positions, corners[0]), kkh_v3_at(mesh->positions, corners[1]),
                            kkh_v3_at(mesh->positions, corners[2]));
        for (size_t at = 0; at < 3; at++)
            normals[corners[at]] = kkh_v3_add(normals[corners[at]], normal);
    }
    for (uint32_t point = 0; normals && point < mesh->count; point++)
        normals[point] = kkh_v3_unit(normals[point]);
    return normals;
}

bool kkh_point_mesh_is_rigid(const kkh_point_mesh *mesh)
{
    for (uint32_t point = 0; point < mesh->count; point++)
        if (mesh->pieces[point] != 0)
            return false;
    return true;
}
