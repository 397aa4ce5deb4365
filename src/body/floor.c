#include "body/floor.h"

#include "base/error.h"
#include "body/transform.h"

#include <kkhuman/anim.h>

#include <string.h>

void kkh_matrix_cache_open(kkh_matrix_cache *cache, const kkh_rig *rig, const kkh_transform *pose)
{
    cache->rig = rig;
    cache->pose = pose;
    memset(cache->joints, 0xFF, sizeof cache->joints);
}

static const float *skinning_matrix(kkh_matrix_cache *cache, uint32_t joint)
{
    float *matrix = cache->matrices[joint % KKH_CACHED_JOINTS];
    if (cache->joints[joint % KKH_CACHED_JOINTS] == joint)
        return matrix;
    cache->joints[joint % KKH_CACHED_JOINTS] = joint;
    memcpy(matrix, cache->rig->inverse_bind + 16 * (size_t)joint, 16 * sizeof *matrix);
    for (; joint != KKH_NONE; joint = cache->rig->parents[joint]) {
        float local[16];
        kkh_transform_to_matrix(&cache->pose[joint], local);
        kkh_matrix_product(local, matrix, matrix);
    }
    return matrix;
}

kkh_vec3 kkh_skin_vertex(kkh_matrix_cache *cache, const kkh_body *body, size_t vertex)
{
    const kkh_vec3 point = kkh_v3_at(body->positions, vertex);
    kkh_vec3 skinned = {0.0f, 0.0f, 0.0f};
    for (size_t at = 4 * vertex; at < 4 * vertex + 4 && body->weights[at] > 0.0f; at++)
        skinned = kkh_v3_add_scaled(skinned, kkh_matrix_move(skinning_matrix(cache, body->joints[at]), point),
                                    body->weights[at]);
    return skinned;
}

/* Of the feet, or with no roles of all the body. Infinite if there is no such vertex. */
static float lowest_height(const kkh_body *body, const kkh_roles *roles, const kkh_transform *pose)
{
    kkh_matrix_cache cache;
    kkh_matrix_cache_open(&cache, body->rig, pose);
    float lowest = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (!roles || kkh_on_foot(body, roles, vertex))
            lowest = kkh_min(kkh_skin_vertex(&cache, body, vertex).y, lowest);
    return lowest;
}

kkh_status kkh_require_skinned(const kkh_body *body, kkh_error *error)
{
    if (!body || !body->rig || !body->positions || !body->joints || !body->weights)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body is NULL, or has no rig, vertices or weights");
    if (body->rig->joint_count > KKH_MAX_JOINTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the body has %u joints, and the limit is %d",
                        (unsigned)body->rig->joint_count, KKH_MAX_JOINTS);
    return KKH_OK;
}

kkh_status kkh_pose_stand(const kkh_body *body, kkh_transform *pose, kkh_error *error)
{
    KKH_TRY(kkh_require_skinned(body, error));
    if (!pose)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the pose is NULL");
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    float lowest = lowest_height(body, &roles, pose);
    if (isinf(lowest))
        lowest = lowest_height(body, NULL, pose);
    if (!isfinite(lowest))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body is empty, or the pose is not finite");
    for (uint32_t joint = 0; joint < body->rig->joint_count; joint++)
        if (body->rig->parents[joint] == KKH_NONE)
            pose[joint].translation[1] -= lowest;
    return KKH_OK;
}
