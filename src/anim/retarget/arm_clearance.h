/* Keeping the arms out of a body that is wider than the one that the clip was made on. */
#ifndef KKH_ANIM_RETARGET_ARM_CLEARANCE_H
#define KKH_ANIM_RETARGET_ARM_CLEARANCE_H

#include "anim/retarget/target.h"

enum {
    KKH_TRUNK_SLICES = 16
};

typedef struct kkh_trunk_slice {
    float half_width;
    float back;
    float front;
} kkh_trunk_slice;

/* The trunk and thighs at rest, in level slices from the knees to the shoulders, measured from the hips. */
typedef struct kkh_arm_clearance {
    kkh_trunk_slice slices[KKH_TRUNK_SLICES];
    float bottom;
    float slice_height;
    float forearm_radius;
} kkh_arm_clearance;

void kkh_arm_clearance_measure(kkh_arm_clearance *clearance, const kkh_humanoid *humanoid,
                               const kkh_body *body);

/* Swings each arm of the posed target out by as much as it needs. */
void kkh_spread_arms(const kkh_arm_clearance *clearance, kkh_retarget_target *target);

#endif
