/* The search for a humanoid in any rig. Each limb is first placed on a chain of joints, by a name or else by
 * the rig's symmetry (symmetry.c). Proportions and names then vote on its three joints (limbs.c). The trunk
 * and head follow from where the limbs join (trunk.c), and the fingers from the hands (fingers.c). */
#ifndef KKH_BODY_ROLE_SEARCH_SEARCH_H
#define KKH_BODY_ROLE_SEARCH_SEARCH_H

#include "body/role_search/names.h"
#include "body/roles.h"

enum {
    KKH_NO_CHILD = 0 /* joint 0 is nobody's child */
};

typedef struct kkh_search_joint {
    kkh_joint_hint hint;
    uint16_t main_child; /* the one that leads on through the most limb names, or else the furthest */
    uint8_t children;    /* these three stop at 255 */
    uint8_t branches;    /* children that have children */
    uint8_t named_below; /* joints with a limb's name along the main children */
    float reach;         /* the length along the main children */
} kkh_search_joint;

typedef struct kkh_role_search {
    const kkh_rig *rig;
    uint32_t count;
    uint32_t *found; /* KKH_ROLE_COUNT joints */
    kkh_search_joint joints[KKH_MAX_JOINTS];
    kkh_frame frames[KKH_MAX_JOINTS]; /* all at the origin for a rig with no rest pose */
} kkh_role_search;

static inline kkh_vec3 kkh_search_origin(const kkh_role_search *search, uint32_t joint)
{
    return search->frames[joint].origin;
}

static inline float kkh_search_distance(const kkh_role_search *search, uint32_t one, uint32_t other)
{
    return kkh_v3_distance(search->frames[one].origin, search->frames[other].origin);
}

static inline kkh_vec3 kkh_search_midpoint(const kkh_role_search *search, uint32_t one, uint32_t other)
{
    return kkh_v3_lerp(search->frames[one].origin, search->frames[other].origin, 0.5f);
}

/* The main child, or KKH_NONE. */
static inline uint32_t kkh_search_next(const kkh_role_search *search, uint32_t joint)
{
    return search->joints[joint].main_child == KKH_NO_CHILD ? KKH_NONE : search->joints[joint].main_child;
}

typedef struct kkh_limb_fit {
    uint32_t top;       /* the first joint of its chain, such as a clavicle */
    uint32_t joints[3]; /* upper, lower and end. The end is KKH_NONE if the chain stops short of it */
    float score;        /* minus infinity if no limb fits */
} kkh_limb_fit;

/* What a kind of name counts for as a limb's upper, lower and end joint. */
const float *kkh_limb_name_scores(bool legs, uint32_t kind);

/* Fits a limb to each of the two chains that run through `anchors`, from where they part. One of the anchors
 * may be KKH_NONE. */
void kkh_fit_limbs(const kkh_role_search *search, const uint32_t anchors[2], bool legs, kkh_limb_fit fits[2]);

/* Finds a joint in each arm and each leg, left first, with no help from names. False if it is no humanoid. */
bool kkh_find_limbs_by_symmetry(const kkh_role_search *search, uint32_t arms[2], uint32_t legs[2]);

/* Each fills in the roles that are still KKH_NONE. */
void kkh_search_limbs(kkh_role_search *search);
void kkh_search_toes(kkh_role_search *search, size_t foot_role);
void kkh_search_trunk(kkh_role_search *search);
void kkh_search_fingers(kkh_role_search *search, size_t hand_role);

#endif
