/* Any humanoid rig, rotated into "upright space", where it stands along +Y and faces +Z.
 *
 * Poses pass from one rig to another as "turns". A role's turn is its rotation in upright space away from the
 * T pose of UAL's mannequin, so it does not depend on a rig's rest pose or on its joints' axes. */
#ifndef KKH_ANIM_HUMANOID_H
#define KKH_ANIM_HUMANOID_H

#include "base/arena.h"
#include "body/roles.h"

typedef struct kkh_humanoid {
    const kkh_rig *rig;
    kkh_roles roles;
    kkh_quat upright;                   /* from the rig's own space */
    kkh_frame *rest;                    /* of each joint, upright */
    kkh_vec3 *scales;                   /* of each joint with its ancestors', in the last pose placed */
    kkh_quat rest_turns[KKH_UAL_COUNT]; /* of each role */
    float leg;                          /* from hip to knee to ankle, in the rig's unit */
} kkh_humanoid;

/* `whose` begins an error's message. */
kkh_status kkh_humanoid_open(kkh_humanoid *humanoid, kkh_arena *arena, const kkh_rig *rig, const char *whose,
                             kkh_error *error);

/* Takes `pose` as the humanoid's rest. False if it is not that of a standing person. */
bool kkh_humanoid_rest_in(kkh_humanoid *humanoid, const kkh_transform *pose);

/* Each joint's upright frame in `pose`. */
void kkh_humanoid_place(kkh_humanoid *humanoid, const kkh_transform *pose, kkh_frame *frames);

static inline bool kkh_humanoid_has(const kkh_humanoid *humanoid, size_t role)
{
    return humanoid->roles.joint[role] != KKH_NONE;
}

static inline kkh_vec3 kkh_role_origin(const kkh_humanoid *humanoid, const kkh_frame *frames, size_t role)
{
    KKH_ASSERT(kkh_humanoid_has(humanoid, role));
    return frames[humanoid->roles.joint[role]].origin;
}

/* From a joint of a limb to the next. */
static inline kkh_vec3 kkh_role_bone(const kkh_humanoid *humanoid, const kkh_frame *frames, size_t role)
{
    return kkh_v3_sub(kkh_role_origin(humanoid, frames, role + 1), kkh_role_origin(humanoid, frames, role));
}

/* Midway between the hip joints. Rigs agree on this point, as they do not on the pelvis. */
static inline kkh_vec3 kkh_humanoid_hips(const kkh_humanoid *humanoid, const kkh_frame *frames)
{
    return kkh_v3_lerp(kkh_role_origin(humanoid, frames, KKH_UAL_THIGH_L),
                       kkh_role_origin(humanoid, frames, KKH_UAL_THIGH_R), 0.5f);
}

enum {
    KKH_LIMB_BONES = 8
};

/* The upper and then the lower bone of each limb: left arm, right arm, left leg, right leg. */
extern const uint8_t kkh_limb_bones[KKH_LIMB_BONES];

/* In radians from +Z towards +X. It goes by the sideways axis, which stays level through a bow or a roll. */
static inline float kkh_heading_of(kkh_quat turn)
{
    const kkh_vec3 left = kkh_quat_rotate(turn, kkh_v3(1.0f, 0.0f, 0.0f));
    return kkh_atan2(-left.z, left.x);
}

/* The same rotation for the other side of the body. */
static inline kkh_quat kkh_quat_mirror(kkh_quat q)
{
    return (kkh_quat){q.x, -q.y, -q.z, q.w};
}

#define KKH_LOOSE_GRIP 1.2f

/* A finger joint's turn within the hand. A `grip` of 0 is flat, and 2.5 a loose fist. */
kkh_quat kkh_curled_finger(size_t role, float grip);

#endif
