/* What each joint of any humanoid rig is for, in terms of UAL's joints. */
#ifndef KKH_BODY_ROLES_H
#define KKH_BODY_ROLES_H

#include "body/ual.h"

/* The roles are UAL's joints, and then the eyes. A rig's `role_joints` has one element for each. */
enum {
    KKH_ROLE_EYE_L = KKH_UAL_COUNT,
    KKH_ROLE_EYE_R,
    KKH_ROLE_COUNT
};

typedef struct kkh_roles {
    uint32_t joint[KKH_UAL_COUNT]; /* the rig's joint that plays each role, or KKH_NONE */
    uint32_t eyes[2];              /* left and right, or KKH_NONE */
    /* For each of the rig's joints, the role that carries it: its own, or else its nearest ancestor's, or
     * else KKH_UAL_ROOT. All toes are carried by the ball, and a leaf by the joint before it. */
    uint8_t carrier[KKH_MAX_JOINTS];
} kkh_roles;

/* From the rig's `role_joints`, or else by a search, which takes tens of microseconds: keep the result. */
void kkh_roles_find(const kkh_rig *rig, kkh_roles *roles);

/* Finds each role's joint by the rig's structure and proportions, with names as hints. `given` is NULL, or
 * has the joints that are known already. A rig whose `rest` is NULL is searched by its names alone. */
void kkh_roles_search(const kkh_rig *rig, const uint32_t *given, uint32_t found[KKH_ROLE_COUNT]);

/* The joint whose rotation the palm has: the hand's own or, where a "wrist" leads to a "hand", that one. */
uint32_t kkh_palm_joint(const kkh_rig *rig, uint32_t hand);

const char *kkh_role_name(size_t role);
uint32_t kkh_role_named(const char *name); /* in any case; KKH_NONE if there is none */

/* KKH_ERROR_MISMATCH unless a joint plays every role that is `needed`. The message begins with `whose`, and
 * names the roles that are missing. */
kkh_status kkh_roles_require(const kkh_roles *roles, bool (*needed)(uint32_t role), const char *whose,
                             kkh_error *error);

/* The pelvis and the three joints of each limb, without which a rig is no humanoid. */
bool kkh_role_is_essential(uint32_t role);

/* The upper arm or the thigh of the left (0) or right (1) side. The limb's other two joints follow it. */
static inline size_t kkh_limb_role(bool leg, size_t side)
{
    return leg ? KKH_UAL_THIGH_L + side * KKH_UAL_LEG_JOINTS : KKH_UAL_UPPERARM_L + side * KKH_UAL_ARM_JOINTS;
}

/* Whether the rig has the finger that `role` is part of. A lone joint is no finger: CMU's stands for the
 * whole hand, and holds only noise. */
static inline bool kkh_roles_have_finger(const uint32_t *joints, size_t role)
{
    const size_t hand = role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L;
    const size_t knuckle = role - (role - hand - 1) % 4;
    return joints[knuckle] != KKH_NONE && joints[knuckle + 1] != KKH_NONE;
}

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
