/* Bending a sampled pose to the game's world, in each frame. All is in the model's space. */
#include "anim/foothold.h"
#include "anim/grip.h"
#include "anim/two_bone.h"
#include "base/error.h"
#include "body/floor.h"
#include "body/pose_frames.h"
#include "body/transform.h"

#include <kkhuman/anim.h>

enum {
    LIMBS = 4
};

static const float most_shrug = 0.3f; /* radians that a clavicle turns to lengthen a reach */

struct kkh_ik {
    kkh_arena arena;
    const kkh_body *body;
    uint32_t joint_count;
    uint32_t vertex_count;
    uint32_t pelvis;
    uint32_t clavicles[2];
    uint32_t limbs[LIMBS][3]; /* in the order of kkh_ik_limb */
    kkh_vec3 poles[LIMBS];    /* where each hinge points, in its own joint's space */
    kkh_soles soles;
    kkh_fist fists[2];
};

static kkh_status measure_body(kkh_ik *ik, kkh_arena *scratch, kkh_error *error)
{
    kkh_retarget_target target;
    KKH_TRY(kkh_retarget_target_open(&target, scratch, ik->body->rig, error));
    const kkh_humanoid *humanoid = &target.humanoid;
    ik->joint_count = ik->body->rig->joint_count;
    ik->vertex_count = ik->body->vertex_count;
    ik->pelvis = humanoid->roles.joint[KKH_UAL_PELVIS];
    for (size_t limb = 0; limb < LIMBS; limb++) {
        const bool leg = limb >= KKH_IK_LEFT_FOOT;
        const size_t upper = kkh_limb_role(leg, limb % 2);
        for (size_t place = 0; place < 3; place++)
            ik->limbs[limb][place] = humanoid->roles.joint[upper + place];
        if (!leg)
            ik->clavicles[limb] = humanoid->roles.joint[upper - 1];
        const kkh_quat into_joint = kkh_quat_inverse(humanoid->rest[ik->limbs[limb][1]].rotation);
        ik->poles[limb] = kkh_quat_rotate(kkh_quat_mul(into_joint, humanoid->rest_turns[upper + 1]),
                                          kkh_v3(0.0f, 0.0f, leg ? 1.0f : -1.0f));
    }
    kkh_soles_find(&ik->soles, humanoid, ik->body);
    kkh_transform *pose = KKH_NEW_RAW(scratch, kkh_transform, ik->joint_count);
    if (!pose)
        return kkh_fail_memory(error);
    for (size_t side = 0; side < 2; side++)
        kkh_fist_find(ik->body->rig, &humanoid->roles, side, pose, &ik->fists[side]);
    return KKH_OK;
}

kkh_ik *kkh_ik_create(const kkh_body *body, const kkh_allocator *allocator, kkh_error *error)
{
    if (kkh_require_skinned(body, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_ik *ik = KKH_NEW(&arena, kkh_ik, 1);
    if (!ik) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    ik->arena = arena;
    ik->body = body;
    kkh_arena scratch = kkh_arena_make(allocator);
    const kkh_status status = measure_body(ik, &scratch, error);
    kkh_arena_release(&scratch);
    if (status == KKH_OK)
        return ik;
    kkh_ik_destroy(ik);
    return NULL;
}

void kkh_ik_destroy(kkh_ik *ik)
{
    if (ik)
        kkh_arena_release(&ik->arena);
}

static kkh_status check_call(const kkh_ik *ik, const kkh_transform *pose, const void *input, kkh_error *error)
{
    if (!ik || !pose || !input)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "IK needs a solver, a pose, and a point or the ground");
    if (ik->body->rig->joint_count != ik->joint_count || ik->body->vertex_count != ik->vertex_count)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body has changed since its IK solver was made");
    return KKH_OK;
}

static kkh_frame frame_of(const kkh_ik *ik, const kkh_transform *pose, uint32_t joint)
{
    return kkh_pose_frame(ik->body->rig, pose, joint);
}

/* Returns how the limb's end was turned on the way. */
static kkh_quat move_end(const kkh_ik *ik, kkh_transform *pose, size_t limb, kkh_vec3 goal)
{
    const uint32_t *joints = ik->limbs[limb];
    const kkh_frame hinge = frame_of(ik, pose, joints[1]);
    const kkh_vec3 origins[3] = {frame_of(ik, pose, joints[0]).origin, hinge.origin,
                                 frame_of(ik, pose, joints[2]).origin};
    const kkh_two_bone_swings swings =
        kkh_solve_two_bone(origins, goal, kkh_quat_rotate(hinge.rotation, ik->poles[limb]));
    kkh_pose_swing(ik->body->rig, pose, joints[0], swings.upper);
    kkh_pose_swing(ik->body->rig, pose, joints[1], swings.lower);
    return kkh_quat_mul(swings.lower, swings.upper);
}

static float limb_length(const kkh_ik *ik, const kkh_transform *pose, size_t limb)
{
    const kkh_vec3 hinge = frame_of(ik, pose, ik->limbs[limb][1]).origin;
    return kkh_v3_distance(frame_of(ik, pose, ik->limbs[limb][0]).origin, hinge) +
           kkh_v3_distance(frame_of(ik, pose, ik->limbs[limb][2]).origin, hinge);
}

/* As the arm straightens, the shoulder goes after it. */
static void shrug_towards(const kkh_ik *ik, kkh_transform *pose, size_t arm, kkh_vec3 goal, float weight)
{
    if (ik->clavicles[arm] == KKH_NONE)
        return;
    const kkh_vec3 base = frame_of(ik, pose, ik->clavicles[arm]).origin;
    const kkh_vec3 shoulder = frame_of(ik, pose, ik->limbs[arm][0]).origin;
    const float stretch =
        kkh_smoothstep(0.85f, 1.1f, kkh_v3_distance(goal, shoulder) / limb_length(ik, pose, arm));
    kkh_pose_swing(ik->body->rig, pose, ik->clavicles[arm],
                   kkh_limited_arc(kkh_v3_unit(kkh_v3_sub(shoulder, base)),
                                   kkh_v3_unit(kkh_v3_sub(goal, base)), most_shrug * stretch * weight));
}

kkh_status kkh_ik_reach(const kkh_ik *ik, kkh_transform *pose, kkh_ik_limb limb, const float point[3],
                        float weight, kkh_error *error)
{
    KKH_TRY(check_call(ik, pose, point, error));
    if ((unsigned)limb >= LIMBS || !(kkh_v3_length(kkh_v3_at(point, 0)) < 1e9f) || !isfinite(weight))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "there is no such limb, or the point or the weight is not finite");
    weight = kkh_clamp(weight, 0.0f, 1.0f);
    if (weight == 0.0f)
        return KKH_OK;
    const uint32_t end = ik->limbs[limb][2];
    const kkh_vec3 goal = kkh_v3_lerp(frame_of(ik, pose, end).origin, kkh_v3_at(point, 0), weight);
    if (limb < KKH_IK_LEFT_FOOT)
        shrug_towards(ik, pose, limb, goal, weight);
    const kkh_quat turned = move_end(ik, pose, limb, goal);
    if (limb >= KKH_IK_LEFT_FOOT)
        kkh_pose_swing(ik->body->rig, pose, end, kkh_quat_inverse(turned));
    return KKH_OK;
}

kkh_status kkh_ik_grip(const kkh_ik *ik, kkh_transform *pose, kkh_ik_limb hand, float weight,
                       kkh_error *error)
{
    KKH_TRY(check_call(ik, pose, pose, error));
    if ((unsigned)hand > KKH_IK_RIGHT_HAND || !isfinite(weight))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "that is no hand, or the weight is not finite");
    const kkh_fist *fist = &ik->fists[hand];
    for (size_t at = 0; at < fist->count; at++) {
        float *rotation = pose[fist->joints[at]].rotation;
        kkh_quat_store(rotation, kkh_quat_nlerp(kkh_quat_load(rotation), fist->rotations[at],
                                                kkh_clamp(weight, 0.0f, 1.0f)));
    }
    return KKH_OK;
}

static void place_sole(const kkh_ik *ik, const kkh_transform *pose, size_t side, kkh_foothold *foot)
{
    kkh_matrix_cache cache;
    kkh_matrix_cache_open(&cache, ik->body->rig, pose);
    foot->ankle = frame_of(ik, pose, ik->limbs[KKH_IK_LEFT_FOOT + side][2]).origin;
    foot->count = ik->soles.counts[side] > 0 ? ik->soles.counts[side] : 1;
    foot->sole[0] = kkh_v3(foot->ankle.x, foot->floor, foot->ankle.z); /* for a foot with no skin */
    for (size_t at = 0; at < ik->soles.counts[side]; at++)
        foot->sole[at] = kkh_skin_vertex(&cache, ik->body, ik->soles.vertices[side][at]);
}

kkh_status kkh_ik_plant_feet(const kkh_ik *ik, kkh_transform *pose, const kkh_ground *ground,
                             kkh_error *error)
{
    KKH_TRY(check_call(ik, pose, ground && ground->probe ? ground : NULL, error));
    const kkh_rig *rig = ik->body->rig;
    kkh_foothold feet[2];
    for (size_t side = 0; side < 2; side++) {
        const size_t limb = KKH_IK_LEFT_FOOT + side;
        const uint32_t ankle = ik->limbs[limb][2];
        feet[side] =
            (kkh_foothold){.ground = ground, .floor = ik->body->root[1], .leg = limb_length(ik, pose, limb)};
        place_sole(ik, pose, side, &feet[side]);
        const kkh_quat turn = kkh_quat_mul(frame_of(ik, pose, ankle).rotation,
                                           kkh_quat_inverse(frame_of(ik, rig->rest, ankle).rotation));
        const kkh_vec3 left = kkh_quat_rotate(turn, kkh_v3(1.0f, 0.0f, 0.0f));
        feet[side].ahead = kkh_v3_unit_or(kkh_v3(-left.z, 0.0f, left.x), kkh_v3(0.0f, 0.0f, 1.0f));
        kkh_find_foothold(&feet[side]);
        if (!isfinite(feet[side].rise))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the pose is not finite");
    }
    /* The hips go with the lower foot, so that no leg has to grow. */
    const kkh_quat into_parent = kkh_quat_inverse(frame_of(ik, pose, rig->parents[ik->pelvis]).rotation);
    const kkh_vec3 shift =
        kkh_quat_rotate(into_parent, kkh_v3(0.0f, kkh_min(feet[0].rise, feet[1].rise), 0.0f));
    kkh_v3_put(pose[ik->pelvis].translation, 0,
               kkh_v3_add(kkh_v3_at(pose[ik->pelvis].translation, 0), shift));
    for (size_t side = 0; side < 2; side++) {
        const kkh_foothold *foot = &feet[side];
        const size_t limb = KKH_IK_LEFT_FOOT + side;
        const kkh_quat turned =
            move_end(ik, pose, limb, kkh_v3(foot->ankle.x, foot->ankle.y + foot->rise, foot->ankle.z));
        kkh_pose_swing(ik->body->rig, pose, ik->limbs[limb][2],
                       kkh_quat_mul(foot->tilt, kkh_quat_inverse(turned)));
    }
    return KKH_OK;
}
