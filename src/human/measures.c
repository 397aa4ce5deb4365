/* Height, bounds and hit capsules, from a few hundred vertices that are chosen once for a pack. */
#include "human/detail.h"

#include "body/roles.h"
#include "body/transform.h"
#include "shape/probe.h"

#include <float.h>
#include <string.h>

enum {
    RINGS = 2,
    RING_SIZE = 8,
    LIMBS_A_SIDE = KKH_HIT_RIGHT_UPPER_ARM - KKH_HIT_LEFT_UPPER_ARM
};

#define FOOT_SLOPE 0.3f /* a foot lies flatter than its bone, by this factor */

static const float ring_stations[RINGS] = {0.3f, 0.7f}; /* along the limb */

typedef struct limb_rule {
    uint8_t role;       /* poses the capsule, and starts its axis */
    uint8_t last_role;  /* the limb is the skin of the roles from `role` to this */
    uint8_t towards;    /* KKH_UAL_ROOT means straight up */
    float pulled_in[2]; /* how much of the radius each end is short of the skin's, since it is round */
} limb_rule;

static const limb_rule left_rules[KKH_HIT_RIGHT_UPPER_ARM] = {
    {KKH_UAL_HEAD, KKH_UAL_HEAD, KKH_UAL_ROOT, {1.0f, 1.0f}},
    {KKH_UAL_SPINE_02, KKH_UAL_SPINE_03, KKH_UAL_ROOT, {0.5f, 0.8f}},
    {KKH_UAL_PELVIS, KKH_UAL_SPINE_01, KKH_UAL_ROOT, {0.8f, 0.5f}},
    {KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_L, KKH_UAL_LOWERARM_L, {0.5f, 0.3f}},
    {KKH_UAL_LOWERARM_L, KKH_UAL_LOWERARM_L, KKH_UAL_HAND_L, {0.3f, 0.3f}},
    {KKH_UAL_HAND_L, KKH_UAL_THUMB_04_LEAF_L, KKH_UAL_MIDDLE_02_L, {0.5f, 1.0f}},
    {KKH_UAL_THIGH_L, KKH_UAL_THIGH_L, KKH_UAL_CALF_L, {0.5f, 0.5f}},
    {KKH_UAL_CALF_L, KKH_UAL_CALF_L, KKH_UAL_FOOT_L, {0.3f, 0.3f}},
    {KKH_UAL_FOOT_L, KKH_UAL_BALL_LEAF_L, KKH_UAL_BALL_L, {1.0f, 1.0f}}};

typedef struct measure_points {
    const kkh_outline *outline;
    kkh_shape_plan plan;
    uint32_t eyes[2]; /* the pack's joints */
    uint32_t bones[KKH_HIT_COUNT];
    uint32_t rings[KKH_HIT_COUNT][RINGS][RING_SIZE];
} measure_points;

static limb_rule rule_of(size_t limb)
{
    if (limb < KKH_HIT_RIGHT_UPPER_ARM)
        return left_rules[limb];
    limb_rule rule = left_rules[limb - LIMBS_A_SIDE];
    const int step = rule.role < KKH_UAL_THIGH_L ? KKH_UAL_ARM_JOINTS : KKH_UAL_LEG_JOINTS;
    rule.role = (uint8_t)(rule.role + step);
    rule.last_role = (uint8_t)(rule.last_role + step);
    rule.towards = (uint8_t)(rule.towards + step);
    return rule;
}

static bool is_needed(uint32_t role)
{
    for (size_t limb = 0; limb < KKH_HIT_COUNT; limb++)
        if (role != KKH_UAL_ROOT && (rule_of(limb).role == role || rule_of(limb).towards == role))
            return true;
    return false;
}

static kkh_vec3 axis_of(const kkh_bare *bare, const kkh_roles *roles, limb_rule rule)
{
    if (rule.towards == KKH_UAL_ROOT)
        return kkh_v3(0.0f, 1.0f, 0.0f);
    kkh_vec3 axis = kkh_v3_sub(bare->rig.frames[roles->joint[rule.towards]].origin,
                               bare->rig.frames[roles->joint[rule.role]].origin);
    if (kkh_role_is_foot(rule.role))
        axis.y *= FOOT_SLOPE;
    return kkh_v3_unit(axis);
}

/* Each ring is the vertices that reach farthest in eight directions, near its station. */
static void choose_rings(const kkh_bare *bare, const kkh_roles *roles, size_t limb, uint32_t *members,
                         uint32_t rings[RINGS][RING_SIZE])
{
    const kkh_body *body = &bare->body;
    const limb_rule rule = rule_of(limb);
    const kkh_vec3 axis = axis_of(bare, roles, rule);
    size_t count = 0;
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const uint8_t role = roles->carrier[body->joints[4 * (size_t)vertex]];
        if (role < rule.role || role > rule.last_role)
            continue;
        members[count++] = vertex;
        low = kkh_min(low, kkh_v3_dot(kkh_v3_at(body->positions, vertex), axis));
        high = kkh_max(high, kkh_v3_dot(kkh_v3_at(body->positions, vertex), axis));
    }
    const kkh_vec3 first = kkh_v3_perpendicular(axis);
    const kkh_vec3 second = kkh_v3_cross(axis, first);
    for (size_t at = 0; at < (size_t)RINGS * RING_SIZE; at++) {
        const float angle = 2.0f * KKH_PI * (float)(at % RING_SIZE) / RING_SIZE;
        const kkh_vec3 outward =
            kkh_v3_add_scaled(kkh_v3_scale(first, kkh_cos(angle)), second, kkh_sin(angle));
        const float station = kkh_lerp(low, high, ring_stations[at / RING_SIZE]);
        float best = -FLT_MAX;
        for (size_t member = 0; member < count; member++) {
            const kkh_vec3 place = kkh_v3_at(body->positions, members[member]);
            const float score = kkh_v3_dot(place, outward) - fabsf(kkh_v3_dot(place, axis) - station);
            if (score > best) {
                best = score;
                rings[at / RING_SIZE][at % RING_SIZE] = body->source_vertex[members[member]];
            }
        }
    }
}

static kkh_status build_measure_points(kkh_arena *arena, const void *context, const void **item,
                                       kkh_error *error)
{
    const kkh_pack *pack = context;
    const kkh_bare *reference = NULL;
    KKH_TRY(kkh_bare_reference(pack, &reference, error));
    kkh_roles roles;
    kkh_roles_find(reference->body.rig, &roles);
    KKH_TRY(kkh_roles_require(&roles, is_needed, "the pack's rig", error));
    measure_points *made = KKH_NEW(arena, measure_points, 1);
    uint32_t *members = KKH_NEW_RAW(arena, uint32_t, reference->body.vertex_count);
    if (!made || !members)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_outline_get(pack, &made->outline, error));

    kkh_vertex_set vertices = {{0}};
    for (size_t direction = 0; direction < KKH_DIRECTIONS; direction++)
        kkh_outline_add(made->outline, direction, &vertices);
    for (size_t side = 0; side < 2; side++) {
        made->eyes[side] =
            pack->bones[roles.eyes[side] != KKH_NONE ? roles.eyes[side] : roles.joint[KKH_UAL_HEAD]].head;
        for (uint32_t at = 0; at < pack->joints[made->eyes[side]].count; at++)
            kkh_bit_set(vertices.bits, pack->joints[made->eyes[side]].vertices[at]);
    }
    for (size_t limb = 0; limb < KKH_HIT_COUNT; limb++) {
        made->bones[limb] = roles.joint[rule_of(limb).role];
        choose_rings(reference, &roles, limb, members, made->rings[limb]);
        for (size_t at = 0; at < (size_t)RINGS * RING_SIZE; at++)
            kkh_bit_set(vertices.bits, made->rings[limb][at / RING_SIZE][at % RING_SIZE]);
    }
    kkh_arena_free(arena, members);
    *item = made;
    return kkh_probe_build(arena, pack, &vertices, &made->plan, error);
}

static kkh_capsule capsule_of(const measure_points *points, size_t limb, const kkh_shape *shape)
{
    kkh_vec3 ring[RINGS][RING_SIZE];
    kkh_vec3 centres[RINGS] = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    for (size_t at = 0; at < RINGS; at++) {
        for (size_t member = 0; member < RING_SIZE; member++) {
            ring[at][member] = kkh_shape_vertex(shape, points->rings[limb][at][member]);
            centres[at] = kkh_v3_add_scaled(centres[at], ring[at][member], 1.0f / RING_SIZE);
        }
    }
    const kkh_vec3 axis = kkh_v3_unit(kkh_v3_sub(centres[1], centres[0]));
    float squares = 0.0f;
    for (size_t at = 0; at < RINGS; at++) {
        for (size_t member = 0; member < RING_SIZE; member++) {
            const kkh_vec3 outward = kkh_v3_reject(kkh_v3_sub(ring[at][member], centres[at]), axis);
            squares += kkh_v3_dot(outward, outward);
        }
    }
    kkh_capsule capsule = {.radius = sqrtf(squares / (RINGS * RING_SIZE)), .joint = points->bones[limb]};
    const kkh_vec3 middle = kkh_v3_lerp(centres[0], centres[1], 0.5f);
    const float half = 0.5f * kkh_v3_distance(centres[0], centres[1]) / (ring_stations[1] - ring_stations[0]);
    const limb_rule rule = rule_of(limb);
    kkh_v3_put(capsule.from, 0,
               kkh_v3_add_scaled(middle, axis, -kkh_max(half - rule.pulled_in[0] * capsule.radius, 0.0f)));
    kkh_v3_put(capsule.to, 0,
               kkh_v3_add_scaled(middle, axis, kkh_max(half - rule.pulled_in[1] * capsule.radius, 0.0f)));
    return capsule;
}

static void measure(const measure_points *points, const kkh_shape *shape, kkh_measures *measures)
{
    for (size_t axis = 0; axis < 3; axis++) {
        measures->bounds_min[axis] = kkh_outline_reach(points->outline, 2 * axis, shape);
        measures->bounds_max[axis] = kkh_outline_reach(points->outline, 2 * axis + 1, shape);
    }
    measures->height = measures->bounds_max[1];
    measures->eye_height =
        0.5f * (kkh_shape_joint(shape, points->eyes[0]).y + kkh_shape_joint(shape, points->eyes[1]).y);
    for (size_t limb = 0; limb < KKH_HIT_COUNT; limb++)
        measures->capsules[limb] = capsule_of(points, limb, shape);
}

kkh_status kkh_look_measure(const kkh_look *look, kkh_measures *measures, kkh_error *error)
{
    if (!look || !look->pack || !measures)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "measuring needs a look of a pack, and a place for the result");
    float values[KKH_MAX_SLIDERS];
    kkh_look_shape_values(look, values);
    const kkh_pack *pack = kkh_pack_for_values(look->pack, values);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_measure_points, "", pack, &item, error));
    const measure_points *points = item;
    kkh_probe probe;
    kkh_probe_run(&probe, &points->plan, values);
    measure(points, &probe.shape, measures);
    return KKH_OK;
}

kkh_status kkh_human_measure(const kkh_human *human, kkh_measures *measures, kkh_error *error)
{
    if (!human || !human->wearer.pack || !measures)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "measuring needs a human from kkh_bake, and a place for the result");
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(human->look.pack->cache, build_measure_points, "", human->look.pack, &item, error));
    if (human->bare)
        measure(item, &human->bare->shape, measures);
    else
        KKH_TRY(kkh_look_measure(&human->look, measures, error));

    const float lift = human->detail ? human->detail->lift : human->attire->lift;
    const bool reposed = human->options.rest_pose == KKH_REST_T;
    for (size_t limb = 0; limb < KKH_HIT_COUNT; limb++) {
        kkh_capsule *capsule = &measures->capsules[limb];
        if (human->options.skeleton == KKH_SKELETON_UAL)
            capsule->joint = rule_of(limb).role;
        for (size_t end = 0; end < 2; end++) {
            float *point = end == 0 ? capsule->from : capsule->to;
            if (reposed)
                kkh_v3_put(point, 0,
                           kkh_matrix_move(human->ual->to_rest[capsule->joint], kkh_v3_at(point, 0)));
            point[1] += lift;
        }
        capsule->joint = kkh_drawn_joint(human, capsule->joint);
    }
    measures->eye_height += lift;
    measures->bounds_min[1] += lift;
    measures->bounds_max[1] += lift;
    if (reposed) {
        memcpy(measures->bounds_min, kkh_human_body(human)->bounds_min, sizeof measures->bounds_min);
        memcpy(measures->bounds_max, kkh_human_body(human)->bounds_max, sizeof measures->bounds_max);
    }
    return KKH_OK;
}
