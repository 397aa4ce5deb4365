/* The 65 joints of Quaternius' Universal Animation Library (UAL). They are also the roles by which any two
 * rigs are matched; see roles.h. */
#ifndef KKH_BODY_UAL_H
#define KKH_BODY_UAL_H

#include "body/rig.h"

/* Parents come first, and the joints of a limb or a finger are consecutive. */
typedef enum kkh_ual_joint {
    KKH_UAL_ROOT,
    KKH_UAL_PELVIS,
    KKH_UAL_SPINE_01,
    KKH_UAL_SPINE_02,
    KKH_UAL_SPINE_03,
    KKH_UAL_NECK_01,
    KKH_UAL_HEAD,
    KKH_UAL_CLAVICLE_L,
    KKH_UAL_UPPERARM_L,
    KKH_UAL_LOWERARM_L,
    KKH_UAL_HAND_L,
    KKH_UAL_INDEX_01_L,
    KKH_UAL_INDEX_02_L,
    KKH_UAL_INDEX_03_L,
    KKH_UAL_INDEX_04_LEAF_L,
    KKH_UAL_MIDDLE_01_L,
    KKH_UAL_MIDDLE_02_L,
    KKH_UAL_MIDDLE_03_L,
    KKH_UAL_MIDDLE_04_LEAF_L,
    KKH_UAL_PINKY_01_L,
    KKH_UAL_PINKY_02_L,
    KKH_UAL_PINKY_03_L,
    KKH_UAL_PINKY_04_LEAF_L,
    KKH_UAL_RING_01_L,
    KKH_UAL_RING_02_L,
    KKH_UAL_RING_03_L,
    KKH_UAL_RING_04_LEAF_L,
    KKH_UAL_THUMB_01_L,
    KKH_UAL_THUMB_02_L,
    KKH_UAL_THUMB_03_L,
    KKH_UAL_THUMB_04_LEAF_L,
    KKH_UAL_CLAVICLE_R,
    KKH_UAL_UPPERARM_R,
    KKH_UAL_LOWERARM_R,
    KKH_UAL_HAND_R,
    KKH_UAL_INDEX_01_R,
    KKH_UAL_INDEX_02_R,
    KKH_UAL_INDEX_03_R,
    KKH_UAL_INDEX_04_LEAF_R,
    KKH_UAL_MIDDLE_01_R,
    KKH_UAL_MIDDLE_02_R,
    KKH_UAL_MIDDLE_03_R,
    KKH_UAL_MIDDLE_04_LEAF_R,
    KKH_UAL_PINKY_01_R,
    KKH_UAL_PINKY_02_R,
    KKH_UAL_PINKY_03_R,
    KKH_UAL_PINKY_04_LEAF_R,
    KKH_UAL_RING_01_R,
    KKH_UAL_RING_02_R,
    KKH_UAL_RING_03_R,
    KKH_UAL_RING_04_LEAF_R,
    KKH_UAL_THUMB_01_R,
    KKH_UAL_THUMB_02_R,
    KKH_UAL_THUMB_03_R,
    KKH_UAL_THUMB_04_LEAF_R,
    KKH_UAL_THIGH_L,
    KKH_UAL_CALF_L,
    KKH_UAL_FOOT_L,
    KKH_UAL_BALL_L,
    KKH_UAL_BALL_LEAF_L,
    KKH_UAL_THIGH_R,
    KKH_UAL_CALF_R,
    KKH_UAL_FOOT_R,
    KKH_UAL_BALL_R,
    KKH_UAL_BALL_LEAF_R,
    KKH_UAL_COUNT
} kkh_ual_joint;

/* Add these to a left joint for its twin on the right. */
enum {
    KKH_UAL_ARM_JOINTS = KKH_UAL_CLAVICLE_R - KKH_UAL_CLAVICLE_L,
    KKH_UAL_LEG_JOINTS = KKH_UAL_THIGH_R - KKH_UAL_THIGH_L
};

extern const char *const kkh_ual_names[KKH_UAL_COUNT];
extern const char *const kkh_ual_def_names[KKH_UAL_COUNT]; /* in UAL's older files; NULL for a leaf */
extern const uint32_t kkh_ual_parents[KKH_UAL_COUNT];      /* KKH_NONE for the root */
extern const kkh_frame kkh_ual_rest[KKH_UAL_COUNT];        /* the mannequin's T, in the model's space */

/* The tip of a finger or a foot, which takes no skin. */
static inline bool kkh_ual_is_leaf(uint32_t joint)
{
    return kkh_ual_def_names[joint] == NULL;
}

static inline bool kkh_ual_takes_skin(uint32_t joint)
{
    return joint != KKH_UAL_ROOT && !kkh_ual_is_leaf(joint);
}

/* Gives joints that were fitted to a mesh the frames that UAL's would have in that mesh's pose, so that the
 * local rotations of UAL's clips play on it as they are. The mesh stands along +Y and faces +Z, in any unit.
 * A bone of no length follows its parent. */
void kkh_ual_frames(const kkh_vec3 origins[KKH_UAL_COUNT], kkh_frame frames[KKH_UAL_COUNT]);

/* The same skeleton in UAL's T. The feet stay level and as high as they were. The arrays must differ. */
void kkh_ual_t_pose(const kkh_frame rest[KKH_UAL_COUNT], kkh_frame posed[KKH_UAL_COUNT]);

#endif
