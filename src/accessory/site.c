#include "accessory/site.h"

#include "pack/pack.h"

#include <string.h>

#define DOME_RADIUS 90.0f /* levels over the skull are lengths along a sphere of this size */
#define NO_DOME 1e6f

/* The grid on which another body's ears are looked for, how far they must stand out, and the room they get.
 */
#define EAR_TOP 0.0f
#define EAR_FRONT (-55.0f)
#define EAR_STEP 5.0f
#define LEAST_EAR 6.0f
#define EAR_CLEARANCE 4.0f

enum {
    EAR_ROWS = 6,
    EAR_COLUMNS = 14
};

typedef struct site_plan {
    const char *key;
    kkh_ual_joint joint;
    float axis_depth;
    float lowest, highest; /* levels */
    float dome;            /* the level at which rays start to turn upward */
    float reach;
    uint32_t bridging; /* passes */
    kkh_vec3 gauges[3][2];
} site_plan;

/* clang-format off */
static const site_plan plans[KKH_SITES] = {
    {"eyes", KKH_UAL_HEAD, -72.0f, -340.0f, 156.4f, 15.0f, 260.0f, 36,
     {{{-68, 35, -60}, {68, 35, -60}}, {{-68, 35, -60}, {68, 35, -60}}, {{0, 35, 25}, {0, 25, -166}}}},
    {"shoulders", KKH_UAL_SPINE_03, 12.0f, -480.0f, 160.0f, NO_DOME, 260.0f, 6,
     {{{0, 80, -50}, {0, -320, -60}}, {{0, 80, -50}, {0, -320, -60}}, {{0, 80, -50}, {0, -320, -60}}}},
    {"wrist", KKH_UAL_LOWERARM_L, 0.0f, -20.0f, 200.0f, NO_DOME, 70.0f, 2,
     {{{-30, 20, 0}, {30, 20, 0}}, {{-30, 20, 0}, {30, 20, 0}}, {{-30, 20, 0}, {30, 20, 0}}}}};
/* clang-format on */

kkh_vec3 kkh_site_vertex(const kkh_site *site, uint32_t vertex)
{
    const kkh_site_frame *frame = &site->frame;
    const kkh_vec3 off = kkh_v3_sub(kkh_v3_at(site->body->positions, vertex), frame->origin);
    return kkh_v3(kkh_v3_dot(off, frame->axes[0]) / frame->unit.x,
                  kkh_v3_dot(off, frame->axes[1]) / frame->unit.y,
                  kkh_v3_dot(off, frame->axes[2]) / frame->unit.z);
}

kkh_vec3 kkh_site_direction_to_body(const kkh_site *site, kkh_vec3 direction)
{
    const kkh_vec3 *axes = site->frame.axes;
    const kkh_vec3 level = kkh_v3_add_scaled(kkh_v3_scale(axes[0], direction.x), axes[2], direction.z);
    return kkh_v3_add_scaled(level, axes[1], direction.y);
}

kkh_vec3 kkh_site_offset(const kkh_site *site, kkh_vec3 place)
{
    const kkh_vec3 unit = site->frame.unit;
    return kkh_site_direction_to_body(site, kkh_v3(place.x * unit.x, place.y * unit.y, place.z * unit.z));
}

uint32_t kkh_site_nearest_vertex(const kkh_site *site, kkh_vec3 place)
{
    const kkh_vec3 wanted = kkh_v3_add(site->frame.origin, kkh_site_offset(site, place));
    uint32_t nearest = site->indices[0];
    float least = INFINITY;
    for (uint32_t vertex = 0; vertex < site->body->vertex_count; vertex++) {
        const kkh_vec3 off = kkh_v3_sub(kkh_v3_at(site->body->positions, vertex), wanted);
        if (kkh_v3_dot(off, off) < least && kkh_bit_test(site->members, vertex)) {
            least = kkh_v3_dot(off, off);
            nearest = vertex;
        }
    }
    return nearest;
}

static bool is_in_ear_box(kkh_vec3 place)
{
    return fabsf(place.x) > 52.0f && place.y > -55.0f && place.y < 14.0f && place.z > -100.0f &&
           place.z < -54.0f;
}

bool kkh_site_is_by_ear(const kkh_site *site, kkh_vec3 place)
{
    return site->is_from_pack && site->landmark == KKH_SITE_EYES && is_in_ear_box(place);
}

/* Going back along the side of a head, the surface steps in behind an ear and then levels out. */
bool kkh_site_has_ears(const kkh_site *site)
{
    if (site->is_from_pack || site->landmark != KKH_SITE_EYES)
        return true;
    const float reach = plans[KKH_SITE_EYES].reach;
    for (uint32_t row = 0; row < EAR_ROWS; row++) {
        float depths[EAR_COLUMNS];
        for (uint32_t at = 0; at < EAR_COLUMNS; at++) {
            const kkh_vec3 from = {reach, EAR_TOP - EAR_STEP * (float)row, EAR_FRONT - EAR_STEP * (float)at};
            const kkh_hit hit = kkh_raycast(&site->skin, from, kkh_v3(-1.0f, 0.0f, 0.0f), reach, NULL);
            if (hit.item == KKH_NONE)
                break;
            depths[at] = hit.distance;
            if (at >= 2 && 2.0f * depths[at - 1] - depths[at - 2] - depths[at] > LEAST_EAR)
                return true;
        }
    }
    return false;
}

static kkh_hull_point ray_at(const site_plan *plan, float turn, float level)
{
    const float rise = kkh_clamp((level - plan->dome) / DOME_RADIUS, 0.0f, 0.5f * KKH_PI);
    const float flat = kkh_cos(rise);
    return (kkh_hull_point){{0.0f, kkh_min(level, plan->dome), plan->axis_depth},
                            {flat * kkh_sin(turn), kkh_sin(rise), flat * kkh_cos(turn)},
                            0.0f};
}

kkh_hull_point kkh_hull_at(const kkh_site *site, float turn, float level)
{
    const site_plan *plan = &plans[site->landmark];
    const float turns = turn / (2.0f * KKH_PI);
    const float column = (turns - floorf(turns)) * KKH_HULL_SIDES;
    const float row = kkh_clamp((level - plan->lowest) / (plan->highest - plan->lowest), 0.0f, 0.9999f) *
                      (KKH_HULL_ROWS - 1);
    const size_t left = (size_t)column % KKH_HULL_SIDES, right = (left + 1) % KKH_HULL_SIDES;
    const float *below = site->hull[(size_t)row], *above = site->hull[(size_t)row + 1];
    const float across = column - floorf(column);
    kkh_hull_point point = ray_at(plan, turn, level);
    point.radius = kkh_lerp(kkh_lerp(below[left], below[right], across),
                            kkh_lerp(above[left], above[right], across), row - floorf(row));
    return point;
}

static bool place_frame(const kkh_wearer *wearer, kkh_site *site)
{
    kkh_roles roles;
    kkh_roles_find(site->body->rig, &roles);
    memcpy(site->carriers, roles.carrier, site->body->rig->joint_count);
    site->head = roles.joint[KKH_UAL_HEAD];
    size_t role = plans[site->landmark].joint;
    while (site->landmark == KKH_SITE_SHOULDERS && roles.joint[role] == KKH_NONE && role > KKH_UAL_PELVIS)
        role--;
    site->joint = roles.joint[role];
    return site->joint != KKH_NONE && kkh_site_frame_find(wearer, &roles, site->landmark, &site->frame);
}

static bool is_in_site(const kkh_site *site, uint32_t vertex)
{
    const uint32_t role = site->carriers[site->body->joints[4 * (size_t)vertex]];
    const kkh_vec3 place = kkh_site_vertex(site, vertex);
    const bool on_arm = role >= KKH_UAL_UPPERARM_L && role < KKH_UAL_THIGH_L && role != KKH_UAL_CLAVICLE_R;
    const bool on_shoulder = role == KKH_UAL_UPPERARM_L || role == KKH_UAL_UPPERARM_R;
    if (place.y < plans[site->landmark].lowest - 40.0f)
        return false;
    if (site->landmark == KKH_SITE_WRIST)
        return role == KKH_UAL_LOWERARM_L || role == KKH_UAL_HAND_L;
    if (site->landmark == KKH_SITE_SHOULDERS && role == KKH_UAL_HEAD)
        return false;
    return !on_arm || (on_shoulder && fabsf(place.x) < 190.0f);
}

static bool gather_skin(kkh_arena *arena, kkh_site *site)
{
    const kkh_body *body = site->body;
    const kkh_surface *skin = site->is_from_pack ? &body->surfaces[KKH_GROUP_SKIN]
                                                 : &(kkh_surface){.index_count = body->index_count};
    uint64_t *members = KKH_NEW(arena, uint64_t, kkh_words_for(body->vertex_count));
    uint32_t *all = KKH_NEW_RAW(arena, uint32_t, skin->index_count);
    float *places = KKH_NEW_RAW(arena, float, 3 * (size_t)body->vertex_count);
    if (!members || !all || !places)
        return false;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        kkh_vec3 place = kkh_site_vertex(site, vertex);
        const float skull = kkh_lerp(62.0f, 71.0f, kkh_smoothstep(-55.0f, -15.0f, place.y));
        place.x = kkh_site_is_by_ear(site, place) ? kkh_clamp(place.x, -skull, skull) : place.x;
        kkh_v3_put(places, vertex, place);
    }
    for (uint32_t first = 0; first < skin->index_count; first += 3) {
        const uint32_t *corners = body->indices + skin->first_index + first;
        if (!is_in_site(site, corners[0]))
            continue;
        memcpy(all + site->index_count, corners, 3 * sizeof *corners);
        site->index_count += 3;
        for (size_t corner = 0; corner < 3; corner++)
            kkh_bit_set(members, corners[corner]);
    }
    site->members = members;
    site->indices = kkh_arena_copy(arena, all, site->index_count, sizeof *all);
    const bool made =
        site->indices && kkh_aabb_tree_of_triangles(arena, places, all, site->index_count / 3, &site->skin);
    kkh_arena_free(arena, all);
    kkh_arena_free(arena, places);
    return made;
}

/* With `bridge`, it only ever moves outward, as cloth does over a hollow. */
static void relax_hull(kkh_site *site, bool bridge)
{
    const float chord = kkh_cos(2.0f * KKH_PI / KKH_HULL_SIDES);
    float below[KKH_HULL_SIDES], here[KKH_HULL_SIDES];
    memcpy(below, site->hull[0], sizeof below);
    for (size_t row = 1; row + 1 < KKH_HULL_ROWS; row++) {
        memcpy(here, site->hull[row], sizeof here);
        for (size_t side = 0; side < KKH_HULL_SIDES; side++) {
            const float around = 0.5f * (here[(side + 1) % KKH_HULL_SIDES] +
                                         here[(side + KKH_HULL_SIDES - 1) % KKH_HULL_SIDES]);
            const float along = 0.5f * (below[side] + site->hull[row + 1][side]);
            site->hull[row][side] = bridge ? kkh_max(here[side], 0.5f * (chord * around + along))
                                           : (here[side] + around + along) / 3.0f;
        }
        memcpy(below, here, sizeof below);
    }
}

/* Another body's ears cannot be hidden, and their thin rims slip between the hull's rays. */
static void enclose_ears(kkh_site *site)
{
    const site_plan *plan = &plans[site->landmark];
    KKH_EACH_BIT (vertex, site->members, site->body->vertex_count) {
        const kkh_vec3 place = kkh_site_vertex(site, vertex);
        const kkh_vec3 out = {place.x, 0.0f, place.z - plan->axis_depth};
        if (!is_in_ear_box(place))
            continue;
        const float turns = 1.0f + kkh_atan2(out.x, out.z) / (2.0f * KKH_PI);
        const float height = (place.y - plan->lowest) / (plan->highest - plan->lowest);
        float *radius = &site->hull[(size_t)(height * (KKH_HULL_ROWS - 1) + 0.5f)]
                                   [(size_t)(turns * KKH_HULL_SIDES + 0.5f) % KKH_HULL_SIDES];
        *radius = kkh_max(*radius, kkh_min(kkh_v3_length(out) + EAR_CLEARANCE, plan->reach));
    }
}

static void measure_hull(kkh_site *site)
{
    const site_plan *plan = &plans[site->landmark];
    for (size_t row = 0; row < KKH_HULL_ROWS; row++) {
        const float level = kkh_lerp(plan->lowest, plan->highest, (float)row / (KKH_HULL_ROWS - 1));
        for (size_t side = 0; side < KKH_HULL_SIDES; side++) {
            const kkh_hull_point ray = ray_at(plan, 2.0f * KKH_PI * (float)side / KKH_HULL_SIDES, level);
            const kkh_hit hit =
                kkh_raycast(&site->skin, kkh_v3_add_scaled(ray.from, ray.direction, plan->reach),
                            kkh_v3_scale(ray.direction, -1.0f), plan->reach, NULL);
            const float missed = row > 0 ? site->hull[row - 1][side] : 0.4f * plan->reach;
            site->hull[row][side] = hit.item == KKH_NONE ? missed : plan->reach - hit.distance;
        }
    }
    if (!site->is_from_pack && site->landmark == KKH_SITE_EYES)
        enclose_ears(site);
    for (uint32_t pass = 0; pass < plan->bridging + 2; pass++)
        relax_hull(site, pass < plan->bridging);
}

typedef struct site_request {
    const kkh_wearer *wearer;
    kkh_site_landmark landmark;
} site_request;

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const site_request *wanted = context;
    kkh_site *site = KKH_NEW(arena, kkh_site, 1);
    if (!site)
        return kkh_fail_memory(error);
    site->landmark = wanted->landmark;
    site->body = wanted->wearer->reference;
    site->is_from_pack = wanted->wearer->pack != NULL;
    const bool is_placed = place_frame(wanted->wearer, site);
    if (is_placed && !gather_skin(arena, site))
        return kkh_fail_memory(error);
    if (site->index_count == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body has no %s to place it by",
                        plans[site->landmark].key);
    measure_hull(site);
    for (size_t at = 0; at < 6; at++)
        site->gauges[at / 2][at % 2] =
            kkh_site_nearest_vertex(site, plans[site->landmark].gauges[at / 2][at % 2]);
    *item = site;
    return KKH_OK;
}

kkh_status kkh_site_get(const kkh_wearer *wearer, kkh_site_landmark landmark, const kkh_site **site,
                        kkh_error *error)
{
    const site_request wanted = {wearer, landmark};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, plans[landmark].key, &wanted, &item, error));
    *site = item;
    return KKH_OK;
}
