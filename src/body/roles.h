/* What each joint of any humanoid rig is for, in terms of UAL's joints. */
#ifndef KKH_BODY_ROLES_H
#define KKH_BODY_ROLES_H

#include "body/ual.h"

typedef struct kkh_roles {
    uint32_t joint[KKH_UAL_COUNT]; /* the rig's joint that plays each role, or KKH_NONE */
    uint32_t eyes[2];              /* left and right, or KKH_NONE */
    /* For each of the rig's joints, the role that carries it: its own, or else its nearest ancestor's, or
     * else KKH_UAL_ROOT. All toes are carried by the ball, and a leaf by the joint before it. */
    uint8_t carrier[KKH_MAX_JOINTS];
} kkh_roles;

/* Reads only the rig's names and parents. Takes tens of microseconds, so keep the result. */
void kkh_roles_find(const kkh_rig *rig, kkh_roles *roles);

/* KKH_ERROR_MISMATCH unless a joint plays every role that is `needed`. The message begins with `whose`, and
 * names the roles that are missing. */
kkh_status kkh_roles_require(const kkh_roles *roles, bool (*needed)(uint32_t role), const char *whose,
                             kkh_error *error);

/* How many steps lead up from `joint` to `above`; 0 if none do, or if either is KKH_NONE. */
uint32_t kkh_rig_steps_up(const kkh_rig *rig, uint32_t joint, uint32_t above);

/* The pelvis and the three joints of each limb, without which a rig is no humanoid. */
bool kkh_role_is_essential(uint32_t role);

static inline bool kkh_role_is_finger(size_t role)
{
    return (role > KKH_UAL_HAND_L && role < KKH_UAL_CLAVICLE_R) ||
           (role > KKH_UAL_HAND_R && role < KKH_UAL_THIGH_L);
}

/* Whether the role is a foot or its ball. */
static inline bool kkh_role_is_foot(uint32_t role)
{
    return (role >= KKH_UAL_FOOT_L && role <= KKH_UAL_BALL_LEAF_L) ||
           (role >= KKH_UAL_FOOT_R && role <= KKH_UAL_BALL_LEAF_R);
}

#endif
