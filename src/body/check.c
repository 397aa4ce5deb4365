#include "body/check.h"

#include "base/error.h"
#include "body/rig.h"

static kkh_status check_rig(const kkh_rig *rig, kkh_error *error)
{
    if (!rig || !rig->names || !rig->parents || !rig->rest || !rig->inverse_bind || rig->joint_count == 0 ||
        rig->joint_count > KKH_MAX_JOINTS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body needs a whole rig of 1 to %d joints",
                        KKH_MAX_JOINTS);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        if (!rig->names[joint] || (rig->parents[joint] >= joint && rig->parents[joint] != KKH_NONE))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "joint %u has no name, or comes before its parent",
                            joint);
    return KKH_OK;
}

static kkh_status check_triangles(const kkh_body *body, kkh_error *error)
{
    for (uint32_t at = 0; at < body->index_count; at++)
        if (body->indices[at] >= body->vertex_count)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "index %u is beyond the body's vertices", at);
    for (uint32_t at = 0; at < body->surface_count; at++) {
        const kkh_surface *surface = &body->surfaces[at];
        if (!surface->name || !surface->material || surface->index_count % 3 != 0 ||
            (uint64_t)surface->first_index + surface->index_count > body->index_count)
            return kkh_fail(error, KKH_ERROR_ARGUMENT,
                            "surface %u needs a name, a material and whole triangles", at);
    }
    return KKH_OK;
}

kkh_status kkh_body_check(const kkh_body *body, kkh_error *error)
{
    if (!body || !body->positions || !body->normals || !body->uvs || !body->joints || !body->weights ||
        !body->indices || !body->surfaces || body->index_count == 0 || body->index_count % 3 != 0)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "a body needs positions, normals, UVs, joints, weights, triangles and surfaces");
    KKH_TRY(check_rig(body->rig, error));
    for (size_t at = 0; at < 4 * (size_t)body->vertex_count; at++)
        if (body->joints[at] >= body->rig->joint_count || !isfinite(body->weights[at]))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "vertex %zu has a bad joint or weight", at / 4);
    for (size_t at = 0; at < 3 * (size_t)body->vertex_count; at++)
        if (!isfinite(body->positions[at]) || !isfinite(body->normals[at]))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "vertex %zu is not finite", at / 3);
    return check_triangles(body, error);
}
