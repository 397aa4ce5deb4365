/* A few chains that stand in for the guides of hair, where those hang free. */
#include "sim/springs/builder.h"

#include <float.h>

enum {
    POINTS = KKH_CHAIN_JOINTS
};

/* In metres, on a head whose scalp has a radius of 0.1. */
static const float least_free_length = 0.07f; /* of a lock that swings */
static const float least_spacing = 0.06f;     /* between the tips of two chains */
static const float scalp_layer = 0.03f;       /* hair this near to the scalp's sphere lies on the head */

/* The part of a guide that hangs free, at even steps. */
typedef struct lock {
    kkh_vec3 points[POINTS];
} lock;

typedef struct groomer {
    kkh_spring_builder *springs;
    const kkh_guides *guides;
    float scale; /* of the head */
    uint32_t chain_count;
    lock chains[KKH_HAIR_CHAINS];
    uint32_t first_joints[KKH_HAIR_CHAINS];
} groomer;

static kkh_vec3 point_along(const float *points, uint32_t count, float place)
{
    const uint32_t before = (uint32_t)kkh_clamp(place, 0.0f, (float)count - 2.0f);
    return kkh_v3_lerp(kkh_v3_at(points, before), kkh_v3_at(points, before + 1), place - (float)before);
}

/* A lock comes free where it leaves the scalp's layer, or at the head's widest level on its way down. */
static bool find_lock(const groomer *work, size_t guide, lock *found)
{
    const kkh_guides *guides = work->guides;
    const uint32_t count = guides->points_per_guide;
    const float *points = guides->points + 3 * guide * count;
    const kkh_vec3 centre = kkh_v3_at(guides->scalp_centre, 0);
    uint32_t start = count - 1;
    for (; start > 0; start--) {
        const kkh_vec3 point = kkh_v3_at(points, start);
        if (point.y > centre.y - 0.3f * guides->scalp_radius &&
            kkh_v3_distance(point, centre) < guides->scalp_radius + scalp_layer * work->scale)
            break;
    }
    for (size_t at = 0; at < POINTS; at++)
        found->points[at] =
            point_along(points, count, kkh_lerp((float)start, (float)count - 1.0f, (float)at / (POINTS - 1)));
    return found->points[0].y - found->points[POINTS - 1].y > least_free_length * work->scale;
}

static uint32_t nearest_lock(const lock *locks, uint32_t count, const lock *to, float *distance)
{
    uint32_t nearest = 0;
    *distance = FLT_MAX;
    for (uint32_t at = 0; at < count; at++) {
        const float gap = kkh_max(kkh_v3_distance(locks[at].points[POINTS - 1], to->points[POINTS - 1]),
                                  kkh_v3_distance(locks[at].points[POINTS / 2], to->points[POINTS / 2]));
        nearest = gap < *distance ? at : nearest;
        *distance = kkh_min(gap, *distance);
    }
    return nearest;
}

/* Seeds the chains with the locks that lie farthest apart, and makes each the mean of those nearest to it. */
static uint32_t cluster_locks(groomer *work, const lock *locks, uint32_t lock_count)
{
    lock seeds[KKH_HAIR_CHAINS];
    uint32_t count = 0;
    float distance = 0.0f;
    while (count < KKH_HAIR_CHAINS) {
        const lock *farthest = NULL;
        float most = least_spacing * work->scale;
        for (const lock *each = locks; each < locks + lock_count; each++) {
            (void)nearest_lock(seeds, count, each, &distance);
            farthest = distance > most ? each : farthest;
            most = kkh_max(distance, most);
        }
        if (!farthest)
            break;
        seeds[count++] = *farthest;
    }
    float members[KKH_HAIR_CHAINS] = {0};
    for (const lock *each = locks; each < locks + lock_count; each++) {
        const uint32_t chain = nearest_lock(seeds, count, each, &distance);
        members[chain] += 1.0f;
        for (size_t at = 0; at < POINTS; at++)
            work->chains[chain].points[at] =
                kkh_v3_lerp(work->chains[chain].points[at], each->points[at], 1.0f / members[chain]);
    }
    return count;
}

/* The distance to a chain, and how far along it that is, in joints. */
static float project(const lock *path, kkh_vec3 point, float *place)
{
    float least = FLT_MAX;
    for (size_t at = 0; at + 1 < POINTS; at++) {
        const float along = kkh_nearest_on_segment(path->points[at], path->points[at + 1], point);
        const float distance =
            kkh_v3_distance(point, kkh_v3_lerp(path->points[at], path->points[at + 1], along));
        *place = distance < least ? (float)at + along : *place;
        least = kkh_min(distance, least);
    }
    return least;
}

/* Weights come from the vertex's place alone, so that neighbours move together. The two nearest chains share
 * it, each fading out as a third comes as near. Hair above their first joints stays on the head. */
static void skin_vertex(const groomer *work, size_t vertex)
{
    const kkh_vec3 point = kkh_v3_at(work->springs->body->positions, vertex);
    struct {
        float nearness, place;
        uint32_t first_joint;
    } best[4] = {{0}};
    for (uint32_t chain = 0; chain < work->chain_count; chain++) {
        float place = 0.0f;
        const float nearness = 1.0f / (project(&work->chains[chain], point, &place) + 0.01f);
        size_t slot = 3;
        for (; slot > 0 && best[slot - 1].nearness < nearness; slot--)
            best[slot] = best[slot - 1];
        best[slot].nearness = nearness;
        best[slot].place = place;
        best[slot].first_joint = work->first_joints[chain];
    }
    const kkh_guides *guides = work->guides;
    const kkh_vec3 from_centre = kkh_v3_sub(point, kkh_v3_at(guides->scalp_centre, 0));
    const float off_scalp = kkh_smoothstep(0.0f, scalp_layer * work->scale,
                                           kkh_max(kkh_v3_length(from_centre) - guides->scalp_radius,
                                                   -from_centre.y - 0.5f * guides->scalp_radius));
    const float total = best[0].nearness + best[1].nearness - 2.0f * best[2].nearness + 1e-6f;
    kkh_chain_share shares[2];
    for (size_t slot = 0; slot < 2; slot++)
        shares[slot] = (kkh_chain_share){
            best[slot].first_joint, POINTS, best[slot].place,
            off_scalp * kkh_smoothstep(0.0f, 0.7f, best[slot].place) *
                kkh_max(best[slot].nearness - best[2].nearness + (slot ? 0.0f : 1e-6f), 0.0f) / total};
    kkh_springs_skin_vertex(work->springs, vertex, shares);
}

static void add_colliders(const groomer *work, kkh_range hair)
{
    kkh_spring_builder *springs = work->springs;
    const uint32_t *joint = springs->roles.joint;
    const kkh_vec3 centre = kkh_v3_at(work->guides->scalp_centre, 0);
    kkh_springs_add_collider(springs, KKH_SPRING_HAIR, KKH_UAL_HEAD, centre, centre,
                             work->guides->scalp_radius);
    if (kkh_roles_require(&springs->roles, kkh_role_is_essential, "", NULL) != KKH_OK)
        return;
    const float limb_radius = 0.55f * work->guides->scalp_radius;
    kkh_vec3 shoulders[2];
    for (size_t side = 0; side < 2; side++) {
        const size_t arm = kkh_limb_role(false, side);
        shoulders[side] = kkh_spring_joint_place(springs, joint[arm]);
        kkh_springs_add_collider(springs, KKH_SPRING_HAIR, (uint32_t)arm, shoulders[side],
                                 kkh_spring_joint_place(springs, joint[arm + 1]), limb_radius);
    }
    kkh_springs_add_collider(springs, KKH_SPRING_HAIR, KKH_UAL_NECK_01,
                             kkh_spring_joint_place(springs, joint[KKH_UAL_HEAD]),
                             kkh_v3_lerp(shoulders[0], shoulders[1], 0.5f), limb_radius);
    static const uint32_t trunk[] = {KKH_UAL_SPINE_03, KKH_UAL_SPINE_03, KKH_UAL_SPINE_02, KKH_UAL_SPINE_01};
    const float hips = kkh_spring_joint_place(springs, joint[KKH_UAL_PELVIS]).y;
    for (size_t at = 0; at < KKH_COUNT_OF(trunk); at++)
        kkh_springs_add_trunk(springs, KKH_SPRING_HAIR, trunk[at],
                              kkh_lerp(shoulders[0].y, hips, 0.05f + 0.22f * (float)at), hair);
}

bool kkh_springs_add_hair(kkh_arena *arena, kkh_spring_builder *builder, const kkh_hair *hair)
{
    const kkh_guides *guides = kkh_hair_guides(hair);
    const kkh_range vertices = kkh_hair_vertices(hair);
    groomer work = {.springs = builder, .guides = guides, .scale = guides->scalp_radius / 0.1f};
    lock *locks = KKH_NEW_RAW(arena, lock, guides->guide_count);
    if (!locks)
        return false;
    uint32_t lock_count = 0;
    for (size_t guide = 0; guides->points_per_guide > 1 && guide < guides->guide_count; guide++)
        lock_count += find_lock(&work, guide, &locks[lock_count]);
    work.chain_count = cluster_locks(&work, locks, lock_count);
    kkh_arena_free(arena, locks);
    if (work.chain_count == 0)
        return true;
    for (size_t chain = 0; chain < work.chain_count; chain++)
        work.first_joints[chain] = kkh_springs_add_chain(builder, KKH_SPRING_HAIR, guides->head_joint,
                                                         work.chains[chain].points, POINTS, work.scale);
    for (size_t vertex = vertices.first; vertex < (size_t)vertices.first + vertices.count; vertex++)
        skin_vertex(&work, vertex);
    add_colliders(&work, vertices);
    return true;
}
