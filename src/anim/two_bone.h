/* Inverse kinematics of an arm or a leg. */
#ifndef KKH_ANIM_TWO_BONE_H
#define KKH_ANIM_TWO_BONE_H

#include "base/maths.h"

/* Both are in the space of the joints' origins. `lower` comes after `upper`, which carries the lower bone. */
typedef struct kkh_two_bone_swings {
    kkh_quat upper;
    kkh_quat lower;
} kkh_two_bone_swings;

/* The swings that take the last of three joints to `goal`, or as near as it gets. The hinge keeps to the side
 * that it bends to, and that of a straight limb goes towards the unit vector `pole`. */
kkh_two_bone_swings kkh_solve_two_bone(const kkh_vec3 joints[3], kkh_vec3 goal, kkh_vec3 pole);

/* The shortest arc between two unit vectors, but no longer than `most` radians. */
static inline kkh_quat kkh_limited_arc(kkh_vec3 from, kkh_vec3 to, float most)
{
    return kkh_quat_from_axis_angle(kkh_v3_unit(kkh_v3_cross(from, to)),
                                    kkh_min(kkh_acos(kkh_v3_dot(from, to)), most));
}

#endif
