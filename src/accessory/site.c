#include "accessory/site.h"

#include "body/roles.h"
#include "pack/pack.h"

#include <string.h>

#define DOME_RADIUS 90.0f /* levels over the skull are lengths along a sphere of this size */
#define NO_DOME 1e6f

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
    const kkh_vec3 off =
        kkh_v3_scale(kkh_v3_sub(kkh_v3_at(site->body->positions, vertex), site->origin), 1e3f);
    return kkh_v3(kkh_v3_dot(off, site->axes[0]), kkh_v3_dot(off, site->axes[1]),
                  kkh_v3_dot(off, site->axes[2]));
}

kkh_vec3 kkh_site_direction_to_body(const kkh_site *site, kkh_vec3 direction)
{
    const kkh_vec3 level =
        kkh_v3_add_scaled(kkh_v3_scale(site->axes[0], direction.x), site->axes[2], direction.z);
    return kkh_v3_add_scaled(level, site->axes[1], direction.y);
}

uint32_t kkh_site_nearest_vertex(const kkh_site *site, kkh_vec3 place)
{
    uint32_t nearest = site->indices[0];
    float least = INFINITY;
    for (uint32_t at = 0; at < site->index_count; at++) {
        const float distance = kkh_v3_distance(kkh_site_vertex(site, site->indices[at]), place);
        nearest = distance < least ? site->indices[at] : nearest;
        least = kkh_min(least, distance);
    }
    return nearest;
}

bool kkh_site_is_by_ear(const kkh_site *site, kkh_vec3 place)
{
    return site->landmark == KKH_SITE_EYES && fabsf(place.x) > 52.0f && place.y > -55.0f && place.y < 14.0f &&
           place.z > -100.0f && place.z < -54.0f;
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

static kkh_vec3 joint_origin(const kkh_rig *rig, uint32_t joint)
{
    const float *matrix = rig->inverse_bind + 16 * (size_t)joint;
    const kkh_vec3 move = kkh_v3_at(matrix + 12, 0);
    return kkh_v3(-kkh_v3_dot(kkh_v3_at(matrix, 0), move), -kkh_v3_dot(kkh_v3_at(matrix + 4, 0), move),
                  -kkh_v3_dot(kkh_v3_at(matrix + 8, 0), move));
}

static bool place_frame(kkh_site *site)
{
    const kkh_rig *rig = site->body->rig;
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    const uint32_t *joint = roles.joint;
    const uint32_t needed[] = {roles.eyes[0],
                               roles.eyes[1],
                               joint[KKH_UAL_UPPERARM_L],
                               joint[KKH_UAL_UPPERARM_R],
                               joint[KKH_UAL_HAND_L],
                               joint[KKH_UAL_LOWERARM_L],
                               joint[KKH_UAL_INDEX_01_L],
                               joint[KKH_UAL_PINKY_01_L],
                               joint[KKH_UAL_HEAD],
                               joint[KKH_UAL_SPINE_03]};
    kkh_vec3 at[KKH_COUNT_OF(needed)];
    for (size_t index = 0; index < KKH_COUNT_OF(needed); index++) {
        if (needed[index] == KKH_NONE)
            return false;
        at[index] = joint_origin(rig, needed[index]);
    }
    memcpy(site->carriers, roles.carrier, rig->joint_count);
    site->head = joint[KKH_UAL_HEAD];
    site->joint = joint[plans[site->landmark].joint];
    site->origin =
        site->landmark == KKH_SITE_EYES ? kkh_v3_lerp(at[0], at[1], 0.5f) : kkh_v3_lerp(at[2], at[3], 0.5f);
    site->axes[1] = kkh_v3(0.0f, 1.0f, 0.0f);
    site->axes[2] = kkh_v3(0.0f, 0.0f, 1.0f);
    if (site->landmark == KKH_SITE_WRIST) {
        site->origin = at[4];
        site->axes[1] = kkh_v3_unit(kkh_v3_sub(at[5], at[4]));
        site->axes[2] = kkh_v3_unit(kkh_v3_cross(site->axes[1], kkh_v3_sub(at[6], at[7])));
    }
    site->axes[0] = kkh_v3_cross(site->axes[1], site->axes[2]);
    return true;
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
    const kkh_surface *skin = &body->surfaces[KKH_GROUP_SKIN];
    uint32_t *all = KKH_NEW_RAW(arena, uint32_t, skin->index_count);
    float *places = KKH_NEW_RAW(arena, float, 3 * (size_t)body->vertex_count);
    if (!all || !places)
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
    }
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
    for (uint32_t pass = 0; pass < plan->bridging + 2; pass++)
        relax_hull(site, pass < plan->bridging);
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_site *site = kkh_arena_copy(arena, context, 1, sizeof *site);
    if (!site)
        return kkh_fail_memory(error);
    const bool is_placed = place_frame(site);
    if (is_placed && !gather_skin(arena, site))
        return kkh_fail_memory(error);
    if (site->index_count == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the pack has no %s to place it by",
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
    const kkh_site start = {.landmark = landmark, .body = wearer->reference};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, plans[landmark].key, &start, &item, error));
    *site = item;
    return KKH_OK;
}
