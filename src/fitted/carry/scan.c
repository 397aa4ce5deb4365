#include "fitted/carry/scan.h"

#include "base/text.h"
#include "geometry/triangles.h"
#include "geometry/weld.h"

#include <string.h>

#define SAMPLE_SPACING 0.018f
#define TALLEST_HEAD 1.3f /* of its depth; what is higher is ears, horns or a hat */

enum {
    MOST_CUTS = 24, /* of a triangle's side, for samples */
    MOST_CANDIDATES = 1 << 20
};

static bool is_skin_by_name(const char *name)
{
    static const char *const others[] = {"hair", "eyes", "teeth", "tongue", "brows", "lashes"};
    for (size_t at = 0; at < KKH_COUNT_OF(others); at++)
        if (kkh_span_equals_any_case(kkh_span_of(name), others[at]))
            return false;
    return true;
}

static kkh_affine find_facing(kkh_vec3 left)
{
    const kkh_vec3 x = fabsf(left.x) >= fabsf(left.z) ? kkh_v3(left.x < 0.0f ? -1.0f : 1.0f, 0.0f, 0.0f)
                                                      : kkh_v3(0.0f, 0.0f, left.z < 0.0f ? -1.0f : 1.0f);
    return (kkh_affine){{x.x, 0.0f, -x.z}, {0.0f, 1.0f, 0.0f}, {x.z, 0.0f, x.x}, {0.0f, 0.0f, 0.0f}};
}

static kkh_status find_joints(kkh_arena *arena, kkh_body_scan *scan, kkh_error *error)
{
    const kkh_rig *rig = scan->body->rig;
    const uint32_t *joints = scan->roles.joint;
    kkh_physique *physique = &scan->physique;
    kkh_roles_find(rig, &scan->roles);
    KKH_TRY(kkh_roles_require(&scan->roles, kkh_role_is_essential, "the body's skeleton", error));
    kkh_frame *frames = KKH_NEW_RAW(arena, kkh_frame, rig->joint_count);
    if (!frames)
        return kkh_fail_memory(error);
    kkh_rig_frames(rig, frames);
    scan->facing = find_facing(
        kkh_v3_sub(frames[joints[KKH_UAL_UPPERARM_L]].origin, frames[joints[KKH_UAL_UPPERARM_R]].origin));
    for (size_t role = 0; role < KKH_UAL_COUNT; role++) {
        physique->has[role] = joints[role] != KKH_NONE;
        if (physique->has[role])
            physique->joints[role] = kkh_affine_point(&scan->facing, frames[joints[role]].origin);
    }
    kkh_arena_free(arena, frames);
    /* With no feet in the mesh, its root may be anywhere. */
    const float ankle = kkh_min(physique->joints[KKH_UAL_FOOT_L].y, physique->joints[KKH_UAL_FOOT_R].y);
    const float leg = physique->joints[KKH_UAL_THIGH_L].y - ankle;
    const float root = scan->body->root[1];
    physique->floor = root <= ankle + 0.05f * leg && root > ankle - 0.6f * leg ? root : ankle - 0.09f * leg;
    scan->metre = kkh_physique_stature(physique) / KKH_USUAL_STATURE;
    if (!(leg > 0.0f && scan->metre > 1e-4f && scan->metre < 1e4f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body's skeleton does not stand upright along +Y");
    return KKH_OK;
}

uint32_t kkh_hit_corner(const uint32_t *indices, const kkh_hit *hit)
{
    size_t best = 0;
    for (size_t corner = 1; corner < 3; corner++)
        best = hit->weights[corner] > hit->weights[best] ? corner : best;
    return indices[3 * (size_t)hit->item + best];
}

kkh_role_weights kkh_scan_weights_at(const kkh_body_scan *scan, const kkh_hit *hit)
{
    return kkh_role_weights_between(scan->on, scan->indices + 3 * (size_t)hit->item, hit->weights);
}

static void corners_of(const kkh_body_scan *scan, size_t triangle, kkh_vec3 corners[3])
{
    for (size_t at = 0; at < 3; at++)
        corners[at] = kkh_v3_at(scan->positions, scan->indices[3 * triangle + at]);
}

/* Writes places all over each triangle, unless `places` is NULL, and counts them. */
static uint32_t list_places(const kkh_body_scan *scan, kkh_hit *places)
{
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < scan->index_count / 3 && count < MOST_CANDIDATES; triangle++) {
        kkh_vec3 corners[3];
        corners_of(scan, triangle, corners);
        const float longest =
            kkh_box_longest_side(kkh_box_of(scan->positions, scan->indices + 3 * (size_t)triangle, 3));
        const uint32_t cuts =
            1 + (uint32_t)kkh_clamp(longest / (SAMPLE_SPACING * scan->metre), 0.0f, MOST_CUTS);
        for (uint32_t row = 0; row < cuts; row++) {
            for (uint32_t column = 0; row + column < cuts; column++, count++) {
                const float u = ((float)row + 0.333f) / (float)cuts,
                            v = ((float)column + 0.333f) / (float)cuts;
                const kkh_vec3 point = kkh_v3_add_scaled(kkh_v3_lerp(corners[0], corners[1], u),
                                                         kkh_v3_sub(corners[2], corners[0]), v);
                if (places)
                    places[count] =
                        (kkh_hit){.item = triangle, .point = point, .weights = {1.0f - u - v, u, v}};
            }
        }
    }
    return count;
}

static kkh_skin_sample sample_at(const kkh_body_scan *scan, const kkh_hit *place)
{
    kkh_vec3 normal = {0};
    for (size_t at = 0; at < 3; at++)
        normal = kkh_v3_add_scaled(
            normal, kkh_v3_at(scan->body->normals, scan->indices[3 * (size_t)place->item + at]),
            place->weights[at]);
    return (kkh_skin_sample){place->point, kkh_v3_unit(kkh_affine_direction(&scan->facing, normal)),
                             kkh_scan_weights_at(scan, place)};
}

/* Keeps the first place in each cell of a grid. */
static bool take_samples(kkh_arena *arena, kkh_arena *scratch, kkh_body_scan *scan)
{
    const uint32_t count = list_places(scan, NULL);
    kkh_hit *places = KKH_NEW(scratch, kkh_hit, count);
    float *points = KKH_NEW(scratch, float, 3 * (size_t)count);
    if (scratch->failed)
        return false;
    (void)list_places(scan, places);
    for (uint32_t at = 0; at < count; at++)
        kkh_v3_put(points, at, places[at].point);
    const uint32_t *first = kkh_weld(scratch, points, count, SAMPLE_SPACING * scan->metre);
    uint32_t kept = 0;
    for (uint32_t at = 0; first && at < count; at++)
        kept += first[at] == at;
    kkh_physique *physique = &scan->physique;
    physique->samples = first ? KKH_NEW(arena, kkh_skin_sample, kept) : NULL;
    for (uint32_t at = 0; physique->samples && at < count; at++)
        if (first[at] == at)
            physique->samples[physique->sample_count++] = sample_at(scan, &places[at]);
    return physique->samples != NULL;
}

static void measure_head_and_feet(kkh_body_scan *scan)
{
    kkh_physique *physique = &scan->physique;
    physique->head = physique->feet[0] = physique->feet[1] = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < scan->index_count; at++) {
        const kkh_role_weights *on = &scan->on[scan->indices[at]];
        const kkh_vec3 position = kkh_v3_at(scan->positions, scan->indices[at]);
        if (kkh_weight_on_role(on, KKH_UAL_HEAD) > 0.5f)
            kkh_box_add(&physique->head, position);
        if (kkh_role_is_foot(on->roles[0]))
            kkh_box_add(&physique->feet[on->roles[0] >= KKH_UAL_THIGH_R], position);
    }
    if (kkh_box_is_empty(physique->head))
        return;
    /* Rigs give the head all of the throat or only half of the jaw, so the chin is sought at the front. */
    kkh_box *head = &physique->head;
    const float front = kkh_lerp(head->low.z, head->high.z, 0.72f);
    head->low.y = head->high.y;
    for (uint32_t at = 0; at < scan->index_count; at++) {
        const kkh_vec3 position = kkh_v3_at(scan->positions, scan->indices[at]);
        if (position.z >= front && kkh_weight_on_role(&scan->on[scan->indices[at]], KKH_UAL_HEAD) > 0.25f)
            head->low.y = kkh_min(head->low.y, position.y);
    }
    head->high.y = kkh_min(head->high.y, head->low.y + TALLEST_HEAD * kkh_box_size(*head).z);
}

kkh_status kkh_body_scan_make(kkh_arena *arena, const kkh_body *body, const bool *is_skin,
                              kkh_body_scan *scan, kkh_error *error)
{
    *scan = (kkh_body_scan){.body = body};
    KKH_TRY(find_joints(arena, scan, error));
    size_t most = 0;
    for (uint32_t at = 0; at < body->surface_count; at++)
        most += body->surfaces[at].index_count;
    scan->positions = KKH_NEW_RAW(arena, float, 3 * (size_t)body->vertex_count);
    scan->on = KKH_NEW_RAW(arena, kkh_role_weights, body->vertex_count);
    scan->indices = KKH_NEW_RAW(arena, uint32_t, most);
    if (arena->failed)
        return kkh_fail_memory(error);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        kkh_v3_put(scan->positions, vertex,
                   kkh_affine_point(&scan->facing, kkh_v3_at(body->positions, vertex)));
        scan->on[vertex] =
            kkh_role_weights_of(&scan->roles, body->joints + 4 * vertex, body->weights + 4 * vertex);
    }
    for (uint32_t at = 0; at < body->surface_count; at++) {
        const kkh_surface *surface = &body->surfaces[at];
        if (!(is_skin ? is_skin[at] : is_skin_by_name(surface->name)))
            continue;
        memcpy(scan->indices + scan->index_count, body->indices + surface->first_index,
               surface->index_count * sizeof(uint32_t));
        scan->index_count += surface->index_count;
    }
    if (!is_skin && scan->index_count == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body has no skin");
    measure_head_and_feet(scan);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool done =
        take_samples(arena, &scratch, scan) &&
        kkh_aabb_tree_of_triangles(arena, scan->positions, scan->indices, scan->index_count / 3, &scan->tree);
    kkh_arena_release(&scratch);
    return done ? KKH_OK : kkh_fail_memory(error);
}

typedef struct wanted_skin {
    const kkh_body_scan *scan;
    kkh_limb_share limb;
    const kkh_vec3 *normal;
} wanted_skin;

static bool is_wanted(void *context, const kkh_hit *hit)
{
    const wanted_skin *wanted = context;
    const kkh_body_scan *scan = wanted->scan;
    if (kkh_limbs_clash(wanted->limb, kkh_limb_share_of(&scan->on[kkh_hit_corner(scan->indices, hit)])))
        return false;
    kkh_vec3 corners[3];
    corners_of(scan, hit->item, corners);
    return !wanted->normal || kkh_v3_dot(kkh_v3_unit(kkh_area_normal(corners[0], corners[1], corners[2])),
                                         *wanted->normal) > 0.4f;
}

kkh_hit kkh_scan_nearest(const kkh_body_scan *scan, kkh_vec3 point, kkh_limb_share limb,
                         const kkh_vec3 *normal)
{
    wanted_skin wanted = {scan, limb, normal};
    const kkh_hit hit =
        kkh_nearest(&scan->tree, point, 0.5f * scan->metre, &(kkh_hit_filter){is_wanted, &wanted});
    return hit.item != KKH_NONE || normal ? hit : kkh_nearest(&scan->tree, point, INFINITY, NULL);
}
