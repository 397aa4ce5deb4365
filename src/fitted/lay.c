/* Weights for a fitted asset, and where it lies on a body that no look made. */
#include "fitted/carry/carry.h"
#include "fitted/prepared.h"
#include "makehuman/bind.h"

#include <string.h>

/* Cloth this near the skin takes the skin's weights, and cloth this far keeps its own. */
#define SNUG 0.02f
#define LOOSE 0.06f

static bool start_weights(kkh_arena *arena, const kkh_point_mesh *mesh, kkh_laid_mesh *laid,
                          kkh_groups *members)
{
    *laid = (kkh_laid_mesh){.joints = KKH_NEW(arena, uint16_t, 4 * (size_t)mesh->count)};
    laid->weights = KKH_NEW(arena, float, 4 * (size_t)mesh->count);
    laid->anchors = KKH_NEW(arena, uint32_t, mesh->count);
    return kkh_group_by_key(arena, mesh->pieces, mesh->count, mesh->piece_count, members);
}

static uint16_t joint_for(const kkh_roles *roles, uint32_t role)
{
    while (role != KKH_UAL_ROOT && roles->joint[role] == KKH_NONE)
        role = kkh_ual_parents[role];
    return (uint16_t)roles->joint[role == KKH_UAL_ROOT ? KKH_UAL_PELVIS : role];
}

kkh_status kkh_fitted_weigh(kkh_arena *arena, const kkh_wearer *wearer, const kkh_fitted *asset,
                            kkh_laid_mesh *laid, kkh_error *error)
{
    const kkh_asset_base *base = NULL;
    kkh_groups members;
    kkh_roles roles;
    KKH_TRY(kkh_asset_base_get(wearer, &base, error));
    if (!start_weights(arena, &asset->mesh, laid, &members))
        return kkh_fail_memory(error);
    kkh_roles_find(wearer->reference->rig, &roles);
    KKH_TRY(kkh_roles_require(&roles, kkh_role_is_essential, "the pack's skeleton", error));
    /* A fringe must not blink, nor a helmet chew. */
    const bool ignores_face = asset->slot != KKH_FITTED_BEARD && roles.joint[KKH_UAL_HEAD] != KKH_NONE;
    for (size_t point = 0; point < asset->mesh.count; point++) {
        const kkh_mhclo_row *rows = asset->binding.rows + point;
        uint16_t joints[12];
        float weights[12];
        kkh_mhclo_row_weights(base, rows, joints, weights);
        kkh_mhclo_row_weights(base, rows + (asset->binding.row_count - asset->mesh.count), joints + 4,
                              weights + 4);
        for (size_t at = 0; at < 8; at++) {
            if (ignores_face && roles.carrier[joints[at]] == KKH_UAL_HEAD)
                joints[at] = (uint16_t)roles.joint[KKH_UAL_HEAD];
            weights[at] *= 0.5f * (1.0f - asset->drape[point]);
        }
        for (size_t at = 0; at < 4; at++) {
            joints[8 + at] = joint_for(&roles, asset->mesh.on[point].roles[at]);
            weights[8 + at] = asset->drape[point] * asset->mesh.on[point].weights[at];
        }
        kkh_keep_four_weights(joints, weights, 12, laid->joints + 4 * point, laid->weights + 4 * point);
    }
    kkh_pieces_share_weights(&asset->mesh, &members, laid->joints, laid->weights);
    return KKH_OK;
}

static void weigh_point(const kkh_body_scan *scan, const kkh_point_mesh *mesh, bool follows_skin,
                        size_t point, kkh_laid_mesh *laid)
{
    const kkh_role_weights *on = &mesh->on[point];
    const kkh_hit hit =
        kkh_scan_nearest(scan, kkh_v3_at(mesh->positions, point), kkh_limb_share_of(on), NULL);
    const bool is_near = follows_skin && hit.item != KKH_NONE;
    const float skin = is_near ? kkh_smoothstep(LOOSE * scan->metre, SNUG * scan->metre, hit.distance) : 0.0f;
    uint16_t joints[16];
    float weights[16];
    for (size_t at = 0; at < 4; at++) {
        joints[at] = joint_for(&scan->roles, on->roles[at]);
        weights[at] = (1.0f - skin) * on->weights[at];
    }
    for (size_t at = 0; is_near && at < 12; at++) {
        const size_t from = 4 * (size_t)scan->indices[3 * (size_t)hit.item + at / 4] + at % 4;
        joints[4 + at] = scan->body->joints[from];
        weights[4 + at] = skin * hit.weights[at / 4] * scan->body->weights[from];
    }
    kkh_keep_four_weights(joints, weights, is_near ? 16 : 4, laid->joints + 4 * point,
                          laid->weights + 4 * point);
    laid->anchors[point] = hit.item == KKH_NONE ? 0 : kkh_hit_corner(scan->indices, &hit);
}

typedef struct scanned_body {
    kkh_body_scan scan;
    kkh_error fault;
} scanned_body;

static kkh_status scan_body(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    scanned_body *made = KKH_NEW(arena, scanned_body, 1);
    if (!made || kkh_body_scan_make(arena, context, NULL, &made->scan, &made->fault) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    *item = made;
    return KKH_OK;
}

kkh_status kkh_fitted_lay_on_body(kkh_arena *arena, const kkh_wearer *wearer, const kkh_fitted *asset,
                                  const uint32_t *opaque, uint32_t opaque_count, kkh_laid_mesh *laid,
                                  kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, scan_body, "", wearer->reference, &item, error));
    const scanned_body *scanned = item;
    if (scanned->fault.code != KKH_OK)
        return kkh_fail(error, scanned->fault.code, "%s", scanned->fault.message);
    const kkh_body_scan *scan = &scanned->scan;
    kkh_point_mesh mesh = asset->mesh;
    kkh_groups members;
    mesh.positions = kkh_arena_copy(arena, mesh.positions, mesh.count, 3 * sizeof(float));
    uint32_t *covers = KKH_NEW(arena, uint32_t, scan->body->vertex_count);
    if (!start_weights(arena, &mesh, laid, &members) ||
        !kkh_carry(&arena->allocator, &mesh, asset->slot, &asset->physique, scan))
        return kkh_fail_memory(error);
    for (size_t point = 0; point < mesh.count; point++)
        if (!(kkh_v3_length(kkh_v3_at(mesh.positions, point)) < 1e9f))
            return kkh_fail(error, KKH_ERROR_MISMATCH, "it cannot be carried over to this body");
    for (size_t point = 0; point < mesh.count; point++)
        weigh_point(scan, &mesh, !kkh_fitted_slot_at(asset->slot)->on_head && asset->drape[point] < 0.5f,
                    point, laid);
    kkh_pieces_share_weights(&mesh, &members, laid->joints, laid->weights);

    /* A minor's body includes the base layer, which must stay whole. */
    const bool hides = !wearer->minor && !kkh_fitted_slot_is_hairy(asset->slot);
    const bool *hidden = kkh_scan_find_hidden(arena, scan, mesh.positions, opaque, hides ? opaque_count : 0);
    if (!hidden)
        return kkh_fail_memory(error);
    for (uint32_t vertex = 0; vertex < scan->body->vertex_count; vertex++)
        if (hidden[vertex])
            covers[laid->cover_count++] = vertex;
    const kkh_affine back = kkh_affine_inverse(&scan->facing);
    for (size_t point = 0; point < mesh.count; point++)
        kkh_v3_put(mesh.positions, point, kkh_affine_point(&back, kkh_v3_at(mesh.positions, point)));
    laid->positions = mesh.positions;
    laid->covers = covers;
    return KKH_OK;
}
