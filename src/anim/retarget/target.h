/* The body's side of retargeting: a rig that is posed by turns. */
#ifndef KKH_ANIM_RETARGET_TARGET_H
#define KKH_ANIM_RETARGET_TARGET_H

#include "anim/humanoid.h"

typedef struct kkh_retarget_target {
    kkh_humanoid humanoid;
    /* Each joint's upright origin, with the hips at zero, and its rotation away from rest. */
    kkh_frame *posed;
    bool *moves;          /* whether a joint can turn within its parent */
    bool drops_shoulders; /* as its arms hang; for a mesh that was modelled with them lifted, as MakeHuman's
                             was */
    bool may_wear_heels;  /* its bare foot is known to slope little, as MakeHuman's does */
    float twists[2][2];   /* of each arm's elbow and wrist in the last pose, which the next carries on from */
} kkh_retarget_target;

kkh_status kkh_retarget_target_open(kkh_retarget_target *target, kkh_arena *arena, const kkh_rig *rig,
                                    kkh_error *error);

/* Call it for each key in turn. */
void kkh_retarget_target_pose(kkh_retarget_target *target, const kkh_quat turns[KKH_UAL_COUNT]);

/* Rotates the role's joint, and all that hangs from it, about its origin. */
void kkh_retarget_target_swing(kkh_retarget_target *target, size_t role, kkh_quat swing);

/* The joint's rotation within its parent, as a pose has it. */
kkh_quat kkh_retarget_target_local(const kkh_retarget_target *target, uint32_t joint);

/* Where the pose has one of the body's vertices. */
kkh_vec3 kkh_retarget_target_skin(const kkh_retarget_target *target, const kkh_body *body, size_t vertex);

/* Where the joint now has what was at the upright `point` at rest. */
static inline kkh_vec3 kkh_retarget_target_carry(const kkh_retarget_target *target, uint32_t joint,
                                                 kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, target->humanoid.rest[joint].origin);
    return kkh_v3_add(target->posed[joint].origin, kkh_quat_rotate(target->posed[joint].rotation, offset));
}

#endif
