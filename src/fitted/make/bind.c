/* Hangs each point on triangles of the pack, as a .mhclo does.
 *
 * MakeHuman's mesh has helpers for this, which the sliders move too: tights, a skirt that spans the legs, and
 * long hair. The tights are smooth, but stray from a heavy or a muscular body; the skin is exact, but has
 * every toe and cleft. Makers of clothes use either, and cloth here follows the mean of the two. */
#include "fitted/make/make.h"

#include "geometry/adjacency.h"
#include "geometry/triangles.h"
#include "makehuman/base.h"
#include "pack/pack.h"

#include <string.h>

#define BEYOND_TIGHTS 0.015f /* skin this far from them is bound to directly: the head and the hands */
#define SAME_ARM 0.4f        /* between the shares that an arm has of a point and of its triangle */
#define HANGS_FREE 0.1f      /* nearer the skin, a skirt must go with the leg or be kicked through */
#define SKIRT_TOP 0.1f       /* over the crotch */
#define LOWEST_GUSSET 0.2f   /* under it */

typedef enum support {
    SUPPORT_SKIN,
    SUPPORT_TIGHTS, /* and the skin that they leave bare */
    SUPPORT_SKIRT,  /* only for weights */
    SUPPORT_HEAD,   /* what faces outward of it, and for hair the helper too */
    SUPPORTS
} support;

typedef struct triangle_set {
    uint32_t count;    /* of corners */
    uint32_t *corners; /* the pack's vertices */
    kkh_aabb_tree tree;
} triangle_set;

typedef struct binder {
    kkh_fit_job *job;
    const kkh_pack *pack;
    float *positions; /* of the pack's vertices */
    kkh_role_weights *on;
    triangle_set supports[SUPPORTS];
} binder;

static kkh_status read_person(binder *bind)
{
    kkh_fit_job *job = bind->job;
    const kkh_asset_base *base = NULL;
    KKH_TRY(kkh_asset_base_get(job->wearer, &base, job->error));
    const uint32_t count = bind->pack->info.vertex_count;
    bind->positions = KKH_NEW(job->arena, float, 3 * (size_t)count);
    bind->on = KKH_NEW(job->arena, kkh_role_weights, count);
    for (size_t at = 0; at < SUPPORTS; at++)
        bind->supports[at].corners = KKH_NEW(job->arena, uint32_t, 6 * (size_t)bind->pack->face_count);
    if (job->arena->failed)
        return kkh_fail_memory(job->error);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        kkh_v3_put(bind->positions, vertex,
                   kkh_v3_at(job->wearer->points + 4 * (size_t)job->wearer->point_of[vertex], 0));
        kkh_vertex_weights own = base->weights[vertex];
        for (uint32_t at = 0; at < own.count; at++)
            own.joints[at] = job->person.roles.carrier[own.joints[at]];
        kkh_keep_four_weights(own.joints, own.weights, own.count, bind->on[vertex].roles,
                              bind->on[vertex].weights);
    }
    return KKH_OK;
}

static void add_face(triangle_set *set, const uint32_t *face)
{
    static const size_t order[] = {0, 1, 2, 0, 2, 3};
    for (size_t at = 0; at < (face[2] == face[3] ? 3u : 6u); at++)
        set->corners[set->count++] = face[order[at]];
}

static void add_helper(const binder *bind, const char *name, triangle_set *set)
{
    const kkh_pack *pack = bind->pack;
    for (size_t face = 0; face < pack->face_count; face++)
        if (strcmp(pack->group_names[pack->face_groups[face]], name) == 0)
            add_face(set, pack->face_vertices + 4 * face);
}

static bool make_tree(const binder *bind, triangle_set *set)
{
    return kkh_aabb_tree_of_triangles(bind->job->arena, bind->positions, set->corners, set->count / 3,
                                      &set->tree);
}

static bool list_supports(binder *bind)
{
    const kkh_pack *pack = bind->pack;
    const kkh_body_scan *person = &bind->job->person;
    const uint32_t slot = bind->job->asset.slot;
    triangle_set *cloth = &bind->supports[SUPPORT_TIGHTS], *head = &bind->supports[SUPPORT_HEAD];
    add_helper(bind, "helper-tights", cloth);
    add_helper(bind, "helper-skirt", &bind->supports[SUPPORT_SKIRT]);
    if (slot == KKH_FITTED_HAIR)
        add_helper(bind, "helper-hair", head);
    if (!make_tree(bind, cloth))
        return false;
    const kkh_vec3 centre = kkh_box_centre(kkh_physique_head(&person->physique));
    for (size_t at = 0; at < pack->face_count; at++) {
        const uint32_t *face = pack->face_vertices + 4 * at;
        if (pack->group_kinds[pack->face_groups[at]] != KKH_GROUP_SKIN)
            continue;
        const kkh_vec3 corner = kkh_v3_at(bind->positions, face[0]);
        const kkh_vec3 normal = kkh_v3_unit(kkh_area_normal(corner, kkh_v3_at(bind->positions, face[1]),
                                                            kkh_v3_at(bind->positions, face[2])));
        const uint32_t role = bind->on[face[0]].roles[0];
        const bool is_head = role == KKH_UAL_HEAD;
        const bool faces_out = kkh_v3_dot(normal, kkh_v3_unit(kkh_v3_sub(corner, centre))) >
                               (slot == KKH_FITTED_BEARD ? 0.1f : 0.6f);
        if (is_head && faces_out)
            add_face(head, face);
        if (!is_head || faces_out)
            add_face(&bind->supports[SUPPORT_SKIN], face);
        const bool is_hand = role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R || kkh_role_is_finger(role);
        if (is_head
                ? faces_out
                : is_hand ||
                      kkh_nearest(&cloth->tree, corner, BEYOND_TIGHTS * person->metre, NULL).item == KKH_NONE)
            add_face(cloth, face);
    }
    bool sound = true;
    for (size_t at = 0; at < SUPPORTS; at++)
        sound = sound && make_tree(bind, &bind->supports[at]);
    return sound;
}

/* The lowest skin in the middle of the trunk. */
static kkh_vec3 find_crotch(const kkh_body_scan *person)
{
    const kkh_vec3 *joints = person->physique.joints;
    kkh_vec3 start = kkh_v3_lerp(joints[KKH_UAL_THIGH_L], joints[KKH_UAL_THIGH_R], 0.5f);
    const kkh_hit hit =
        kkh_raycast(&person->tree, start, kkh_v3(0.0f, -1.0f, 0.0f), 0.3f * person->metre, NULL);
    return hit.item == KKH_NONE ? start : hit.point;
}

typedef struct gusset_search {
    const kkh_point_mesh *mesh;
    const uint32_t *roots;
    bool *spans;
} gusset_search;

static bool rule_out_trousers(void *context, const kkh_hit *hit)
{
    const gusset_search *search = context;
    search->spans[search->roots[search->mesh->corners[3 * (size_t)hit->item]]] = false;
    return false;
}

/* A skirt or a coat crosses from one leg to the other below the crotch, and unlike trousers is open under it.
 */
static bool *find_skirts(const binder *bind, kkh_vec3 crotch)
{
    kkh_fit_job *job = bind->job;
    const kkh_point_mesh *mesh = &job->asset.mesh;
    const float metre = job->person.metre;
    bool *spans = KKH_NEW(job->arena, bool, mesh->count);
    bool *in_skirt = KKH_NEW(job->arena, bool, mesh->count);
    const uint32_t *roots = kkh_islands(job->arena, mesh->corners, mesh->corner_count, mesh->count);
    kkh_aabb_tree tree;
    if (!kkh_aabb_tree_of_triangles(job->arena, mesh->positions, mesh->corners, mesh->corner_count / 3,
                                    &tree) ||
        job->arena->failed)
        return NULL;
    for (uint32_t at = 0; at < mesh->corner_count; at++) {
        const kkh_vec3 from = kkh_v3_at(mesh->positions, mesh->corners[at]);
        const kkh_vec3 to = kkh_v3_at(mesh->positions, mesh->corners[kkh_next_corner(at)]);
        if ((from.x < crotch.x) != (to.x < crotch.x) && kkh_max(from.y, to.y) < crotch.y - 0.02f * metre)
            spans[roots[mesh->corners[at]]] = true;
    }
    gusset_search search = {mesh, roots, spans};
    (void)kkh_raycast(&tree, kkh_v3_add(crotch, kkh_v3(0.0f, 0.03f * metre, 0.0f)), kkh_v3(0.0f, -1.0f, 0.0f),
                      LOWEST_GUSSET * metre, &(kkh_hit_filter){rule_out_trousers, &search});
    for (uint32_t point = 0; point < mesh->count; point++)
        in_skirt[point] = spans[roots[point]];
    return in_skirt;
}

typedef struct limb_search {
    const binder *bind;
    const triangle_set *set;
    kkh_limb_share limb;
} limb_search;

static bool is_on_limb(void *context, const kkh_hit *hit)
{
    const limb_search *search = context;
    const kkh_limb_share limb =
        kkh_limb_share_of(&search->bind->on[kkh_hit_corner(search->set->corners, hit)]);
    return !kkh_limbs_clash(search->limb, limb) && fabsf(search->limb.arm - limb.arm) < SAME_ARM;
}

static kkh_mhclo_row bind_point(const binder *bind, support wanted, kkh_vec3 position, kkh_limb_share limb)
{
    const support used = bind->supports[wanted].count > 0 ? wanted : SUPPORT_SKIN;
    limb_search search = {bind, &bind->supports[used], limb};
    kkh_hit hit = {.item = KKH_NONE};
    if (used <= SUPPORT_TIGHTS)
        hit = kkh_nearest(&search.set->tree, position, bind->job->person.metre,
                          &(kkh_hit_filter){is_on_limb, &search});
    if (hit.item == KKH_NONE)
        hit = kkh_nearest(&search.set->tree, position, INFINITY, NULL);
    kkh_mhclo_row row;
    memcpy(row.vertices, search.set->corners + 3 * (size_t)hit.item, sizeof row.vertices);
    memcpy(row.weights, hit.weights, sizeof row.weights);
    kkh_v3_put(row.offset, 0, kkh_v3_scale(kkh_v3_sub(position, hit.point), 10.0f));
    return row;
}

/* As in MakeHuman's own assets, offsets grow with the head, or for shoes with the foot. */
static void set_rulers(const binder *bind, kkh_mhclo *binding)
{
    static const uint32_t ends[2][3][2] = {{{5399, 11998}, {791, 881}, {962, 5320}},
                                           {{12839, 12860}, {12828, 12888}, {11609, 12442}}};
    binding->has_rulers = bind->pack->info.vertex_count == KKH_BASE_MESH_VERTICES;
    for (size_t axis = 0; binding->has_rulers && axis < 3; axis++) {
        const uint32_t *pair = ends[bind->job->asset.slot == KKH_GARMENT_SHOES][axis];
        const float span =
            bind->positions[3 * (size_t)pair[0] + axis] - bind->positions[3 * (size_t)pair[1] + axis];
        binding->rulers[axis] = (kkh_mhclo_ruler){pair[0], pair[1], kkh_max(10.0f * fabsf(span), 1e-2f)};
    }
}

/* A skirt takes the helper's weights, which pass smoothly from one leg to the other. */
static void drape_point(const binder *bind, uint32_t point, float crotch)
{
    kkh_fitted *asset = &bind->job->asset;
    const kkh_vec3 position = kkh_v3_at(asset->mesh.positions, point);
    const kkh_mhclo_row row = bind_point(bind, SUPPORT_SKIRT, position, (kkh_limb_share){0.0f, 0.0f});
    asset->mesh.on[point] = kkh_role_weights_between(bind->on, row.vertices, row.weights);
    const float metre = bind->job->person.metre;
    const float gap = kkh_nearest(&bind->job->person.tree, position, INFINITY, NULL).distance;
    asset->drape[point] = kkh_smoothstep(crotch + SKIRT_TOP * metre, crotch, position.y) *
                          kkh_smoothstep(0.0f, HANGS_FREE * metre, gap);
}

kkh_status kkh_fit_bind(kkh_fit_job *job)
{
    kkh_fitted *asset = &job->asset;
    const kkh_point_mesh *mesh = &asset->mesh;
    binder bind = {.job = job, .pack = job->wearer->pack};
    KKH_TRY(read_person(&bind));
    const kkh_vec3 crotch = find_crotch(&job->person);
    const kkh_limb_share *limbs = kkh_scan_find_limbs(job->arena, &job->person, mesh);
    const bool *in_skirt = find_skirts(&bind, crotch);
    kkh_mhclo_row *rows = KKH_NEW(job->arena, kkh_mhclo_row, 2 * (size_t)mesh->count);
    asset->drape = KKH_NEW(job->arena, float, mesh->count);
    if (!limbs || !in_skirt || !rows || !asset->drape || !list_supports(&bind))
        return kkh_fail_memory(job->error);
    support first = asset->slot == KKH_GARMENT_SHOES ? SUPPORT_TIGHTS : SUPPORT_SKIN;
    if (kkh_fitted_slot_is_hairy(asset->slot) ||
        (kkh_fitted_slot_at(asset->slot)->on_head && kkh_point_mesh_is_rigid(mesh)))
        first = SUPPORT_HEAD;
    const bool has_second = first == SUPPORT_SKIN && asset->slot != KKH_GARMENT_GLOVES;
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_vec3 position = kkh_v3_at(mesh->positions, point);
        rows[point] = bind_point(&bind, first, position, limbs[point]);
        if (has_second)
            rows[mesh->count + point] = bind_point(&bind, SUPPORT_TIGHTS, position, limbs[point]);
        if (has_second && in_skirt[point] && fabsf(limbs[point].arm) < 0.5f)
            drape_point(&bind, point, crotch.y);
    }
    asset->pack_vertex_count = bind.pack->info.vertex_count;
    asset->binding = (kkh_mhclo){.row_count = has_second ? 2 * mesh->count : mesh->count, .rows = rows};
    set_rulers(&bind, &asset->binding);
    return KKH_OK;
}
