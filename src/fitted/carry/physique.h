/* What carrying a mesh from one humanoid to another needs to know of each. All of it is upright and faces +Z,
 * in the body's own unit. */
#ifndef KKH_FITTED_CARRY_PHYSIQUE_H
#define KKH_FITTED_CARRY_PHYSIQUE_H

#include "body/roles.h"
#include "geometry/affine.h"
#include "geometry/box.h"

/* Lengths in this folder are metres on a person of this height, and scale with the body. */
#define KKH_USUAL_STATURE 1.7f

/* Skin weights by role, which mean the same on any rig. The strongest is first. */
typedef struct kkh_role_weights {
    uint16_t roles[4];
    float weights[4];
} kkh_role_weights;

typedef struct kkh_skin_sample {
    kkh_vec3 position, normal;
    kkh_role_weights on;
} kkh_skin_sample;

typedef struct kkh_physique {
    kkh_vec3 joints[KKH_UAL_COUNT];
    uint32_t has[KKH_UAL_COUNT];
    float floor;
    kkh_box head;    /* from the chin to the crown. It is empty if no skin was there to measure */
    kkh_box feet[2]; /* likewise */
    uint32_t sample_count;
    kkh_skin_sample *samples; /* evenly spread over what there is of the skin */
} kkh_physique;

/* How much a point belongs to an arm and to a leg: 1 for the left one, -1 for the right and 0 for neither. */
typedef struct kkh_limb_share {
    float arm, leg;
} kkh_limb_share;

kkh_limb_share kkh_limb_share_of(const kkh_role_weights *on);

/* Whether the two must not be bound to each other: an arm and anything else, or the two legs. */
static inline bool kkh_limbs_clash(kkh_limb_share a, kkh_limb_share b)
{
    return fabsf(a.arm - b.arm) > 0.6f || a.leg * b.leg < -0.05f;
}

/* The weights on the joints of a rig, as weights on their roles. */
kkh_role_weights kkh_role_weights_of(const kkh_roles *roles, const uint16_t joints[4],
                                     const float weights[4]);

/* At a place in a triangle whose corners are indices of `on`. */
kkh_role_weights kkh_role_weights_between(const kkh_role_weights *on, const uint32_t corners[3],
                                          const float place[3]);

float kkh_weight_on_role(const kkh_role_weights *on, uint32_t role);

/* The height of a person with such legs and trunk. A head of any size does not change it. */
float kkh_physique_stature(const kkh_physique *physique);

/* The measured box, or else where game characters have their heads. */
kkh_box kkh_physique_head(const kkh_physique *physique);

/* For each role, the transform that takes what it carries from one body's pose and proportions to another's.
 */
void kkh_physique_map(const kkh_physique *from, const kkh_physique *to, kkh_affine maps[KKH_UAL_COUNT]);

#endif
