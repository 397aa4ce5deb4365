#include "export/vrm/springs.h"

#include "geometry/box.h"
#include "geometry/triangles.h"

#include <kkhuman/hair.h>

#include <stdio.h>

enum {
    POINTS = KKH_VRM_CHAIN_JOINTS,
    NAME_SIZE = 24
};

/* In metres, on a head whose scalp has a radius of 0.1. */
static const float least_free_length = 0.07f; /* of a lock that swings */
static const float least_spacing = 0.06f;     /* between the tips of two chains */
static const float scalp_layer = 0.03f;       /* hair this near to the scalp's sphere lies on the head */

/* The part of a guide that hangs free, at even steps. */
typedef struct lock {
    kkh_vec3 points[POINTS];
} lock;

typedef struct spring_builder {
    kkh_vrm *vrm;
    const kkh_guides *guides;
    float scale; /* of the head */
    lock chains[KKH_VRM_MOST_CHAINS];
} spring_builder;

static kkh_vec3 point_along(const float *points, uint32_t count, float place)
{
    const uint32_t before = (uint32_t)kkh_clamp(place, 0.0f, (float)count - 2.0f);
    return kkh_v3_lerp(kkh_v3_at(points, before), kkh_v3_at(points, before + 1), place - (float)before);
}

/* A lock comes free where it leaves the scalp's layer, or at the head's widest level on its way down. */
static bool find_lock(const spring_builder *builder, size_t guide, lock *found)
{
    const kkh_guides *guides = builder->guides;
    const uint32_t count = guides->points_per_guide;
    const float *points = guides->points + 3 * guide * count;
    const kkh_vec3 centre = kkh_v3_at(guides->scalp_centre, 0);
    uint32_t start = count - 1;
    for (; start > 0; start--) {
        const kkh_vec3 point = kkh_v3_at(points, start);
        if (point.y > centre.y - 0.3f * guides->scalp_radius &&
            kkh_v3_distance(point, centre) < guides->scalp_radius + scalp_layer * builder->scale)
            break;
    }
    for (size_t at = 0; at < POINTS; at++)
        found->points[at] =
            point_along(points, count, kkh_lerp((float)start, (float)count - 1.0f, (float)at / (POINTS - 1)));
    return found->points[0].y - found->points[POINTS - 1].y > least_free_length * builder->scale;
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
static uint32_t cluster_locks(spring_builder *builder, const lock *locks, uint32_t lock_count)
{
    lock seeds[KKH_VRM_MOST_CHAINS];
    uint32_t count = 0;
    float distance = 0.0f;
    while (count < KKH_VRM_MOST_CHAINS) {
        const lock *farthest = NULL;
        float most = least_spacing * builder->scale;
        for (const lock *each = locks; each < locks + lock_count; each++) {
            (void)nearest_lock(seeds, count, each, &distance);
            farthest = distance > most ? each : farthest;
            most = kkh_max(distance, most);
        }
        if (!farthest)
            break;
        seeds[count++] = *farthest;
    }
    float members[KKH_VRM_MOST_CHAINS] = {0};
    for (const lock *each = locks; each < locks + lock_count; each++) {
        const uint32_t chain = nearest_lock(seeds, count, each, &distance);
        members[chain] += 1.0f;
        for (size_t at = 0; at < POINTS; at++)
            builder->chains[chain].points[at] =
                kkh_v3_lerp(builder->chains[chain].points[at], each->points[at], 1.0f / members[chain]);
    }
    return count;
}

static void add_chain(kkh_vrm *vrm, const lock *path, char *names)
{
    uint32_t parent = vrm->roles.joint[KKH_UAL_HEAD];
    vrm->chains[vrm->chain_count] = vrm->rig.joint_count;
    for (size_t at = 0; at < POINTS; at++, names += NAME_SIZE) {
        (void)snprintf(names, NAME_SIZE, "hair_%02u_%u", (unsigned)vrm->chain_count, (unsigned)at);
        parent = kkh_vrm_add_joint(vrm, names, parent, path->points[at]);
    }
    vrm->chain_count++;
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
static void skin_vertex(const spring_builder *builder, size_t vertex)
{
    kkh_vrm *vrm = builder->vrm;
    const kkh_vec3 point = kkh_v3_at(vrm->body.positions, vertex);
    struct {
        float nearness, place;
        uint32_t first_joint;
    } best[4] = {{0}};
    for (uint32_t chain = 0; chain < vrm->chain_count; chain++) {
        float place = 0.0f;
        const float nearness = 1.0f / (project(&builder->chains[chain], point, &place) + 0.01f);
        size_t slot = 3;
        for (; slot > 0 && best[slot - 1].nearness < nearness; slot--)
            best[slot] = best[slot - 1];
        best[slot].nearness = nearness;
        best[slot].place = place;
        best[slot].first_joint = vrm->chains[chain];
    }
    const kkh_guides *guides = builder->guides;
    const kkh_vec3 from_centre = kkh_v3_sub(point, kkh_v3_at(guides->scalp_centre, 0));
    const float off_scalp = kkh_smoothstep(0.0f, scalp_layer * builder->scale,
                                           kkh_max(kkh_v3_length(from_centre) - guides->scalp_radius,
                                                   -from_centre.y - 0.5f * guides->scalp_radius));
    const float total = best[0].nearness + best[1].nearness - 2.0f * best[2].nearness + 1e-6f;
    uint16_t joints[8];
    float weights[8];
    float swinging = 0.0f;
    for (size_t slot = 0; slot < 2; slot++) {
        const float weight = off_scalp * kkh_smoothstep(0.0f, 0.7f, best[slot].place) *
                             kkh_max(best[slot].nearness - best[2].nearness + (slot ? 0.0f : 1e-6f), 0.0f) /
                             total;
        const float between = kkh_clamp(best[slot].place - 0.5f, 0.0f, POINTS - 2.0f);
        const uint32_t upper = (uint32_t)between;
        joints[4 + 2 * slot] = (uint16_t)(best[slot].first_joint + upper);
        joints[5 + 2 * slot] = (uint16_t)(best[slot].first_joint + upper + 1);
        weights[5 + 2 * slot] = weight * (between - (float)upper);
        weights[4 + 2 * slot] = weight - weights[5 + 2 * slot];
        swinging += weight;
    }
    for (size_t slot = 0; slot < 4; slot++) {
        joints[slot] = vrm->joints[4 * vertex + slot];
        weights[slot] = vrm->weights[4 * vertex + slot] * (1.0f - swinging);
    }
    kkh_keep_four_weights(joints, weights, 8, vrm->joints + 4 * vertex, vrm->weights + 4 * vertex);
}

/* It shrinks until no joint is inside it at rest, so that hair stays as it was styled until something moves.
 */
static void add_collider(const spring_builder *builder, uint32_t role, kkh_vec3 from, kkh_vec3 to,
                         float radius)
{
    kkh_vrm *vrm = builder->vrm;
    for (size_t chain = 0; chain < vrm->chain_count; chain++) {
        for (size_t at = 1; at < POINTS; at++) {
            const kkh_vec3 point = builder->chains[chain].points[at];
            const kkh_vec3 nearest = kkh_v3_lerp(from, to, kkh_nearest_on_segment(from, to, point));
            radius = kkh_min(radius, kkh_v3_distance(point, nearest) - KKH_VRM_HAIR_RADIUS);
        }
    }
    KKH_ASSERT(vrm->collider_count < KKH_VRM_MOST_COLLIDERS);
    if (radius > 0.0f && vrm->roles.joint[role] != KKH_NONE)
        vrm->colliders[vrm->collider_count++] = (kkh_vrm_collider){vrm->roles.joint[role], from, to, radius};
}

/* A capsule across the trunk at one height, as deep as the body and its clothes are there. */
static void add_trunk_collider(const spring_builder *builder, kkh_range hair, uint32_t role, float height,
                               float half_width)
{
    const kkh_body *body = &builder->vrm->body;
    const float middle = builder->guides->scalp_centre[0];
    kkh_box box = KKH_BOX_EMPTY;
    for (size_t at = 0; at < body->index_count; at++) {
        const kkh_vec3 point = kkh_v3_at(body->positions, body->indices[at]);
        if (body->indices[at] - hair.first >= hair.count && fabsf(point.y - height) < 0.2f * half_width &&
            fabsf(point.x - middle) < half_width)
            kkh_box_add(&box, point);
    }
    if (kkh_box_is_empty(box))
        return;
    const float radius = 0.5f * kkh_box_size(box).z;
    const float reach = kkh_max(half_width - 0.7f * radius, 0.0f);
    const float depth = kkh_box_centre(box).z;
    add_collider(builder, role, kkh_v3(middle - reach, height, depth), kkh_v3(middle + reach, height, depth),
                 radius);
}

static void add_colliders(const spring_builder *builder, kkh_range hair)
{
    const kkh_vrm *vrm = builder->vrm;
    const uint32_t *joint = vrm->roles.joint;
    const kkh_vec3 centre = kkh_v3_at(builder->guides->scalp_centre, 0);
    const kkh_vec3 head = vrm->frames[joint[KKH_UAL_HEAD]].origin;
    const kkh_vec3 left = vrm->frames[joint[KKH_UAL_UPPERARM_L]].origin;
    const kkh_vec3 right = vrm->frames[joint[KKH_UAL_UPPERARM_R]].origin;
    const float limb_radius = 0.55f * builder->guides->scalp_radius;
    add_collider(builder, KKH_UAL_HEAD, centre, centre, builder->guides->scalp_radius);
    add_collider(builder, KKH_UAL_NECK_01, head, kkh_v3_lerp(left, right, 0.5f), limb_radius);
    add_collider(builder, KKH_UAL_UPPERARM_L, left, vrm->frames[joint[KKH_UAL_LOWERARM_L]].origin,
                 limb_radius);
    add_collider(builder, KKH_UAL_UPPERARM_R, right, vrm->frames[joint[KKH_UAL_LOWERARM_R]].origin,
                 limb_radius);
    static const uint32_t trunk[] = {KKH_UAL_SPINE_03, KKH_UAL_SPINE_03, KKH_UAL_SPINE_02, KKH_UAL_SPINE_01};
    const float hips = vrm->frames[joint[KKH_UAL_PELVIS]].origin.y;
    for (size_t at = 0; at < KKH_COUNT_OF(trunk); at++)
        add_trunk_collider(builder, hair, trunk[at], kkh_lerp(left.y, hips, 0.05f + 0.22f * (float)at),
                           0.5f * (left.x - right.x));
}

kkh_status kkh_vrm_add_springs(kkh_arena *arena, const kkh_hair *hair, kkh_vrm *vrm, kkh_error *error)
{
    const kkh_guides *guides = kkh_hair_guides(hair);
    const kkh_range vertices = kkh_hair_vertices(hair);
    if ((uint64_t)vertices.first + vertices.count > vrm->body.vertex_count ||
        guides->head_joint != vrm->roles.joint[KKH_UAL_HEAD])
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the hair is another body's");
    spring_builder builder = {.vrm = vrm, .guides = guides, .scale = guides->scalp_radius / 0.1f};
    lock *locks = KKH_NEW_RAW(arena, lock, guides->guide_count);
    char *names = KKH_NEW_RAW(arena, char, (size_t)KKH_VRM_ADDED_JOINTS *NAME_SIZE);
    if (!locks || !names)
        return kkh_fail_memory(error);
    uint32_t lock_count = 0;
    for (size_t guide = 0; guides->points_per_guide > 1 && guide < guides->guide_count; guide++)
        lock_count += find_lock(&builder, guide, &locks[lock_count]);
    if (lock_count == 0)
        return KKH_OK;
    const uint32_t chain_count = cluster_locks(&builder, locks, lock_count);
    for (size_t chain = 0; chain < chain_count; chain++)
        add_chain(vrm, &builder.chains[chain], names + chain * POINTS * NAME_SIZE);
    for (size_t vertex = vertices.first; vertex < (size_t)vertices.first + vertices.count; vertex++)
        skin_vertex(&builder, vertex);
    add_colliders(&builder, vertices);
    return KKH_OK;
}
