/* A body's capsules, masses and constraints. */
#include "anatomy/volume.h"

#include "anim/retarget/target.h"
#include "base/error.h"
#include "body/floor.h"
#include "body/pose_frames.h"
#include "body/transform.h"

#include <kkhuman/anatomy.h>

#define DEGREE (KKH_PI / 180.0f)

static const float density = 985.0f;     /* kg/m3, of a person with air in the lungs */
static const float least_share = 0.004f; /* of the whole mass, for a limb with little or no skin */
static const float least_reach = 0.3f;   /* of a leg's length, for working out inertia */
static const float braking = 8.0f;       /* rad/s2 that a joint's friction takes from its limb alone */
static const float touching = 1.1f;      /* of the sum of two radii */

typedef enum limb_shape {
    ACROSS, /* a part of the trunk, which lies flat and does not roll */
    UPRIGHT,
    ALONG_BONE,
    LEVEL /* a foot */
} limb_shape;

/* For the left side, in the T pose. Angles are in degrees, and ranges a little inside a healthy adult's. */
typedef struct limb_rule {
    const char *names[2];
    uint8_t role;
    limb_shape shape;
    kkh_vec3 bone;
    kkh_vec3 flexion; /* the axis that it mostly bends about */
    float middle[2];  /* of its range, about the constraint's Y and Z */
    float limits[3];
} limb_rule;

static const limb_rule rules[] = {
    {{"hips"}, KKH_UAL_PELVIS, ACROSS, {0, 1, 0}, {1, 0, 0}, {0, 0}, {0, 0, 0}},
    {{"belly"}, KKH_UAL_SPINE_02, ACROSS, {0, 1, 0}, {1, 0, 0}, {0, 10}, {15, 18, 25}},
    {{"chest"}, KKH_UAL_SPINE_03, ACROSS, {0, 1, 0}, {1, 0, 0}, {0, 5}, {18, 15, 18}},
    {{"head"}, KKH_UAL_NECK_01, UPRIGHT, {0, 1, 0}, {1, 0, 0}, {0, 3}, {55, 32, 42}},
    {{"upper_arm_l", "upper_arm_r"},
     KKH_UAL_UPPERARM_L,
     ALONG_BONE,
     {1, 0, 0},
     {0, -1, 0},
     {-30, 30},
     {70, 75, 82}},
    {{"forearm_l", "forearm_r"}, KKH_UAL_LOWERARM_L, ALONG_BONE, {1, 0, 0}, {0, -1, 0}, {0, 72}, {0, 0, 70}},
    {{"hand_l", "hand_r"}, KKH_UAL_HAND_L, ALONG_BONE, {1, 0, 0}, {0, 0, -1}, {0, 0}, {60, 28, 55}},
    {{"thigh_l", "thigh_r"}, KKH_UAL_THIGH_L, ALONG_BONE, {0, -1, 0}, {-1, 0, 0}, {12, 42}, {32, 34, 68}},
    {{"shin_l", "shin_r"}, KKH_UAL_CALF_L, ALONG_BONE, {0, -1, 0}, {1, 0, 0}, {0, 70}, {0, 0, 68}},
    {{"foot_l", "foot_r"}, KKH_UAL_FOOT_L, LEVEL, {0, -1, 0}, {1, 0, 0}, {0, 12}, {15, 18, 35}}};

typedef struct ragdoll_builder {
    const kkh_humanoid *humanoid;
    kkh_ragdoll ragdoll;
    struct {
        const limb_rule *rule;
        size_t role;
        bool on_right;
    } plans[KKH_MAX_RAGDOLL_LIMBS];
    uint8_t limb_of_role[KKH_UAL_COUNT];
    kkh_moments moments[KKH_MAX_RAGDOLL_LIMBS];
    kkh_frame frames[KKH_MAX_RAGDOLL_LIMBS];
} ragdoll_builder;

static const limb_rule *rule_for(const kkh_humanoid *humanoid, size_t left_role)
{
    if (left_role == KKH_UAL_HEAD && !kkh_humanoid_has(humanoid, KKH_UAL_NECK_01))
        left_role = KKH_UAL_NECK_01;
    for (size_t at = 0; at < KKH_COUNT_OF(rules); at++)
        if (rules[at].role == left_role)
            return &rules[at];
    return NULL;
}

static void plan_limbs(ragdoll_builder *builder)
{
    kkh_ragdoll *ragdoll = &builder->ragdoll;
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_COUNT; role++) {
        const bool on_leg = role >= KKH_UAL_THIGH_L;
        const bool on_right = role >= (on_leg ? KKH_UAL_THIGH_R : KKH_UAL_CLAVICLE_R);
        const size_t step = on_leg ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS;
        const limb_rule *rule = rule_for(builder->humanoid, on_right ? role - step : role);
        const uint8_t above = builder->limb_of_role[kkh_ual_parents[role]];
        builder->limb_of_role[role] = above;
        if (!rule || !kkh_humanoid_has(builder->humanoid, role))
            continue;
        const uint32_t at = ragdoll->limb_count++;
        KKH_ASSERT(at < KKH_MAX_RAGDOLL_LIMBS);
        builder->limb_of_role[role] = (uint8_t)at;
        builder->plans[at].rule = rule;
        builder->plans[at].role = role;
        builder->plans[at].on_right = on_right;
        ragdoll->limbs[at] = (kkh_ragdoll_limb){.name = rule->names[on_right],
                                                .joint = builder->humanoid->roles.joint[role],
                                                .parent = at == 0 ? KKH_NONE : above};
    }
}

/* From the T pose to the rest, in upright space. */
static kkh_quat rest_turn(const ragdoll_builder *builder, size_t limb)
{
    const size_t role = builder->plans[limb].role;
    /* Rigs place their spines so differently that the lean of one bone says nothing of the posture. */
    return role <= KKH_UAL_HEAD ? KKH_QUAT_IDENTITY : builder->humanoid->rest_turns[role];
}

static kkh_vec3 bone_in_t(const ragdoll_builder *builder, size_t limb)
{
    const kkh_vec3 bone = builder->plans[limb].rule->bone;
    return builder->plans[limb].on_right ? kkh_v3(-bone.x, bone.y, bone.z) : bone;
}

static kkh_vec3 capsule_axis(const ragdoll_builder *builder, size_t limb)
{
    const kkh_humanoid *humanoid = builder->humanoid;
    const size_t role = builder->plans[limb].role;
    const limb_shape shape = builder->plans[limb].rule->shape;
    if (shape == ACROSS)
        return kkh_v3(1.0f, 0.0f, 0.0f);
    if (shape == LEVEL)
        return kkh_quat_rotate(rest_turn(builder, limb), kkh_v3(0.0f, 0.0f, 1.0f));
    if (shape == UPRIGHT || role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R)
        return kkh_quat_rotate(rest_turn(builder, limb), bone_in_t(builder, limb));
    return kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, role));
}

static kkh_frame to_model(const ragdoll_builder *builder, kkh_frame upright)
{
    const kkh_quat back = kkh_quat_inverse(builder->humanoid->upright);
    return (kkh_frame){kkh_quat_rotate(back, upright.origin), kkh_quat_mul(back, upright.rotation)};
}

/* The capsule has the limb's centre of mass, and about its spread along and around the axis. */
static void shape_limb(ragdoll_builder *builder, size_t at, kkh_vec3 lift, float whole_volume)
{
    kkh_ragdoll_limb *limb = &builder->ragdoll.limbs[at];
    const kkh_moments *moments = &builder->moments[at];
    const kkh_quat aim = kkh_quat_between(kkh_v3(0.0f, 1.0f, 0.0f), capsule_axis(builder, at));
    kkh_frame frame = to_model(builder, (kkh_frame){builder->humanoid->rest[limb->joint].origin, aim});
    const float volume = kkh_max((float)moments->volume, least_share * whole_volume);
    limb->mass = density * volume;
    limb->radius = kkh_pow(volume * 0.75f / KKH_PI, 1.0f / 3.0f);
    if ((float)moments->volume > 0.25f * volume) {
        const kkh_affine axes = kkh_affine_rotation(frame.rotation);
        const float around = kkh_moments_variance(moments, axes.x) + kkh_moments_variance(moments, axes.z);
        const float spread = sqrtf(kkh_moments_variance(moments, axes.y));
        frame.origin = kkh_v3_add(kkh_moments_centre(moments), lift);
        limb->radius = sqrtf(2.0f * around);
        /* Across the trunk the solid is an ellipse. Along a limb it is a rod, whose round ends reach a little
         * into its neighbours. */
        const bool across = builder->plans[at].rule->shape == ACROSS;
        const float half = across ? 2.0f * spread - limb->radius : 1.73f * spread - 0.55f * limb->radius;
        limb->length = 2.0f * kkh_max(half, 0.0f);
    }
    const float reach = kkh_max(0.5f * limb->length + limb->radius, least_reach * builder->humanoid->leg);
    limb->inertia = 0.5f * limb->mass * reach * reach;
    limb->friction = braking * limb->inertia;
    builder->frames[at] = frame;
    builder->ragdoll.mass += limb->mass;
    limb->rest = kkh_frame_transform(frame);
    limb->offset = kkh_frame_within_joint(builder->humanoid->rig, limb->joint, frame);
}

static kkh_quat constraint_axes(kkh_vec3 bone, kkh_vec3 flexion)
{
    const kkh_vec3 x = kkh_v3_unit_or(kkh_v3_reject(bone, flexion), kkh_v3_perpendicular(flexion));
    return kkh_quat_from_axes(x, kkh_v3_cross(flexion, x), flexion);
}

static kkh_transform within_limb(const ragdoll_builder *builder, size_t limb, kkh_frame upright)
{
    const kkh_frame frame = to_model(builder, upright);
    const kkh_quat into = kkh_quat_inverse(builder->frames[limb].rotation);
    return kkh_frame_transform(
        (kkh_frame){kkh_quat_rotate(into, kkh_v3_sub(frame.origin, builder->frames[limb].origin)),
                    kkh_quat_mul(into, frame.rotation)});
}

static void constrain_limb(ragdoll_builder *builder, size_t at)
{
    const kkh_humanoid *humanoid = builder->humanoid;
    kkh_ragdoll_limb *limb = &builder->ragdoll.limbs[at];
    const limb_rule *rule = builder->plans[at].rule;
    const bool on_right = builder->plans[at].on_right;
    const kkh_vec3 flexion =
        on_right ? kkh_v3(rule->flexion.x, -rule->flexion.y, -rule->flexion.z) : rule->flexion;
    const kkh_quat in_t = constraint_axes(bone_in_t(builder, at), flexion);
    kkh_quat own = kkh_quat_mul(rest_turn(builder, at), in_t);
    /* A hip or a shoulder turns within the trunk, and a wrist or an ankle within the limb above. */
    kkh_quat straight = kkh_quat_mul(rest_turn(builder, limb->parent), in_t);
    if (rule->limits[0] == 0.0f) { /* a hinge is straight when its two bones are in line */
        const kkh_vec3 axis = kkh_quat_rotate(rest_turn(builder, at), flexion);
        own = constraint_axes(kkh_role_bone(humanoid, humanoid->rest, builder->plans[at].role), axis);
        straight =
            constraint_axes(kkh_role_bone(humanoid, humanoid->rest, builder->plans[at].role - 1), axis);
    }
    const kkh_vec3 swing = {0.0f, on_right ? -rule->middle[0] : rule->middle[0], rule->middle[1]};
    const kkh_quat middle = kkh_quat_from_axis_angle(kkh_v3_unit(swing), DEGREE * kkh_v3_length(swing));
    const kkh_vec3 origin = humanoid->rest[limb->joint].origin;
    limb->pivot = within_limb(builder, at, (kkh_frame){origin, own});
    limb->parent_pivot =
        within_limb(builder, limb->parent, (kkh_frame){origin, kkh_quat_mul(straight, middle)});
    for (size_t axis = 0; axis < 3; axis++)
        limb->limits[axis] = DEGREE * rule->limits[axis];
}

/* Projects back and forth between the two segments, which converges on their nearest points. */
static float axes_apart(const ragdoll_builder *builder, size_t one, size_t other)
{
    kkh_vec3 points[2] = {builder->frames[one].origin, builder->frames[other].origin};
    for (size_t round = 0; round < 16; round++) {
        const size_t limb = round % 2 ? other : one;
        const kkh_frame *frame = &builder->frames[limb];
        const kkh_vec3 axis = kkh_quat_rotate(frame->rotation, kkh_v3(0.0f, 1.0f, 0.0f));
        const float half = 0.5f * builder->ragdoll.limbs[limb].length;
        const float along = kkh_v3_dot(kkh_v3_sub(points[1 - round % 2], frame->origin), axis);
        points[round % 2] = kkh_v3_add_scaled(frame->origin, axis, kkh_clamp(along, -half, half));
    }
    return kkh_v3_distance(points[0], points[1]);
}

static void mark_touching(ragdoll_builder *builder)
{
    kkh_ragdoll_limb *limbs = builder->ragdoll.limbs;
    for (uint32_t at = 1; at < builder->ragdoll.limb_count; at++) {
        for (uint32_t other = 0; other < at; other++) {
            if (limbs[at].parent != other &&
                axes_apart(builder, at, other) > touching * (limbs[at].radius + limbs[other].radius))
                continue;
            limbs[at].ignores |= 1U << other;
            limbs[other].ignores |= 1U << at;
        }
    }
}

static kkh_status build(kkh_arena *scratch, const kkh_body *body, kkh_ragdoll *ragdoll, kkh_error *error)
{
    kkh_retarget_target target;
    KKH_TRY(kkh_retarget_target_open(&target, scratch, body->rig, error));
    ragdoll_builder builder = {.humanoid = &target.humanoid};
    plan_limbs(&builder);
    kkh_undressed undressed;
    KKH_TRY(kkh_undressed_open(&undressed, body, &target.humanoid.roles, true, error));
    const kkh_status status =
        kkh_volume_measure(scratch, &undressed, builder.limb_of_role, builder.moments, error);
    kkh_undressed_close(&undressed);
    KKH_TRY(status);
    float volume = 0.0f;
    for (size_t at = 0; at < builder.ragdoll.limb_count; at++)
        volume += (float)builder.moments[at].volume;
    if (!(volume > 0.0f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body encloses no volume");
    for (size_t at = 0; at < builder.ragdoll.limb_count; at++)
        shape_limb(&builder, at, undressed.lift, volume);
    kkh_ragdoll_limb *hips = builder.ragdoll.limbs;
    hips->pivot = hips->parent_pivot = kkh_frame_transform((kkh_frame){.rotation = KKH_QUAT_IDENTITY});
    for (size_t at = 1; at < builder.ragdoll.limb_count; at++)
        constrain_limb(&builder, at);
    mark_touching(&builder);
    *ragdoll = builder.ragdoll;
    return KKH_OK;
}

kkh_status kkh_body_ragdoll(const kkh_body *body, const kkh_allocator *allocator, kkh_ragdoll *ragdoll,
                            kkh_error *error)
{
    KKH_TRY(kkh_require_skinned(body, error));
    if (!ragdoll)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the ragdoll is NULL");
    kkh_arena scratch = kkh_arena_make(allocator);
    const kkh_status status = build(&scratch, body, ragdoll, error);
    kkh_arena_release(&scratch);
    return status;
}
