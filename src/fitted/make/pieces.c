/* Which parts of a mesh must not bend. */
#include "fitted/make/make.h"

#include "geometry/adjacency.h"

#define SMALL 0.12f /* a buckle or a badge, which keeps its proportions */
#define LEAST_SHARE                                                                                          \
    0.55f /* of a plate's weight that is on one joint; mail and cloth of gold lie over several */

/* A hood or a scarf lies on the shoulders, and has to bend at the neck. */
static bool is_one_piece(const kkh_fit_job *job, const kkh_body_scan *body)
{
    const kkh_point_mesh *mesh = &job->asset.mesh;
    const kkh_fitted_slot *slot = kkh_fitted_slot_at(job->asset.slot);
    bool is_all_rigid = true;
    for (uint32_t at = 0; at < mesh->corner_count / 3; at++) {
        if (job->hardness[at] == KKH_HARDNESS_SOFT)
            return false;
        is_all_rigid = is_all_rigid && job->hardness[at] == KKH_HARDNESS_RIGID;
    }
    if (is_all_rigid && (slot->rigid || job->asset.slot == KKH_GARMENT_BACK))
        return true;
    if (!slot->rigid || !slot->on_head)
        return slot->rigid;
    for (uint32_t point = 0; job->source.rig && point < mesh->count; point++)
        if (kkh_weight_on_role(&mesh->on[point], KKH_UAL_HEAD) < 0.9f)
            return false;
    return job->source.rig || kkh_box_of(mesh->positions, NULL, mesh->count).low.y >
                                  body->physique.joints[KKH_UAL_UPPERARM_L].y + 0.02f * body->metre;
}

/* The chest counts as one. */
static bool follows_one_joint(const kkh_point_mesh *mesh, const kkh_groups *members, uint32_t root)
{
    float sums[KKH_UAL_COUNT] = {0}, most = 0.0f;
    for (uint32_t at = members->starts[root]; at < members->starts[root + 1]; at++) {
        const kkh_role_weights *on = &mesh->on[members->items[at]];
        for (size_t place = 0; place < 4; place++) {
            const uint32_t role = on->roles[place];
            const bool is_chest = (role >= KKH_UAL_SPINE_01 && role <= KKH_UAL_SPINE_03) ||
                                  role == KKH_UAL_CLAVICLE_L || role == KKH_UAL_CLAVICLE_R;
            float *sum = &sums[is_chest ? KKH_UAL_SPINE_03 : role];
            *sum += on->weights[place];
            most = kkh_max(most, *sum);
        }
    }
    return most > LEAST_SHARE * (float)kkh_group_size(members, root);
}

static kkh_status find_hard_islands(kkh_fit_job *job, const kkh_body_scan *body)
{
    kkh_point_mesh *mesh = &job->asset.mesh;
    uint32_t *corners = KKH_NEW(job->arena, uint32_t, mesh->corner_count);
    bool *is_named = KKH_NEW(job->arena, bool, mesh->count);
    uint32_t count = 0;
    for (uint32_t at = 0; corners && at < mesh->corner_count; at++)
        if (job->hardness[at / 3] == KKH_HARDNESS_RIGID || job->hardness[at / 3] == KKH_HARDNESS_METAL)
            corners[count++] = mesh->corners[at];
    const uint32_t *roots = corners ? kkh_islands(job->arena, corners, count, mesh->count) : NULL;
    kkh_groups members;
    if (!roots || !is_named || !kkh_group_by_key(job->arena, roots, mesh->count, mesh->count, &members))
        return kkh_fail_memory(job->error);
    for (uint32_t at = 0; at < mesh->corner_count; at++)
        is_named[roots[mesh->corners[at]]] |= job->hardness[at / 3] == KKH_HARDNESS_RIGID;
    for (uint32_t root = 0; root < mesh->count; root++) {
        const uint32_t *points = members.items + members.starts[root], size = kkh_group_size(&members, root);
        const bool is_small =
            kkh_box_longest_side(kkh_box_of(mesh->positions, points, size)) < SMALL * body->metre;
        const bool is_rigid =
            size >= 3 && (is_named[root] || is_small || follows_one_joint(mesh, &members, root));
        for (uint32_t at = 0; at < size; at++)
            mesh->pieces[points[at]] = is_rigid ? mesh->piece_count : KKH_NONE;
        if (is_rigid)
            mesh->stretches[mesh->piece_count++] = !is_small;
    }
    return KKH_OK;
}

kkh_status kkh_fit_find_pieces(kkh_fit_job *job, const kkh_body_scan *body)
{
    kkh_point_mesh *mesh = &job->asset.mesh;
    mesh->pieces = KKH_NEW(job->arena, uint32_t, mesh->count);
    mesh->stretches = KKH_NEW(job->arena, uint32_t, mesh->count);
    if (job->arena->failed)
        return kkh_fail_memory(job->error);
    if (!is_one_piece(job, body))
        return find_hard_islands(job, body);
    mesh->piece_count = 1;
    return KKH_OK;
}
