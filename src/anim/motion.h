/* A clip baked for one rig. It holds local rotations, and travel as a multiple of the leg's length, so that
 * it still fits after a reshape. */
#ifndef KKH_ANIM_MOTION_H
#define KKH_ANIM_MOTION_H

#include "base/arena.h"
#include "base/maths.h"

#include <kkhuman/anim.h>

enum {
    KKH_MAX_MOTION_KEYS = 1 << 17,
    KKH_TRANSLATED_JOINTS = 2 /* the pelvis, and the root */
};

/* A place on the ground, and a heading in radians from +Z towards +X. */
typedef struct kkh_root_key {
    float x, z, heading;
} kkh_root_key;

/* `to` as it is seen from `from`. */
kkh_root_key kkh_root_between(kkh_root_key from, kkh_root_key to);

struct kkh_motion {
    kkh_arena arena;
    kkh_motion_info info;
    uint32_t joint_count;
    uint32_t rig_key;

    uint32_t rotated_count;
    uint32_t *rotated;   /* the joints that turn, ascending */
    kkh_quat *rotations; /* of each of those, key by key, each in the hemisphere of the one before */

    uint32_t ankle, hip; /* the joints at the ends of the leg by which travel is measured */
    uint32_t translated[KKH_TRANSLATED_JOINTS]; /* joints, or KKH_NONE */
    kkh_vec3 *travel;                           /* of each from its rest translation, key by key */

    kkh_root_key *path; /* that the game moves the body along, key by key, in upright space */
    float path_scale;   /* from the unit of travel to the path's */
    kkh_quat from_upright;
};

/* A hash of the joints' parents, cheap enough to check in each frame. */
uint32_t kkh_rig_key(const kkh_rig *rig);

/* The unit of the motion's travel on this rig. */
float kkh_motion_leg(const kkh_motion *motion, const kkh_rig *rig);

/* One joint's transform at one key, as kkh_motion_sample gives it. The rig must be the motion's. */
kkh_transform kkh_motion_key(const kkh_motion *motion, const kkh_rig *rig, size_t key, uint32_t joint);

/* Checks the time and the mode, and brings a looping time within the motion. */
kkh_status kkh_motion_wrap_time(const kkh_motion *motion, kkh_playback playback, float *time,
                                kkh_error *error);

/* KKH_ERROR_MISMATCH unless the motion was bound to a rig with these joints. */
kkh_status kkh_motion_check_rig(const kkh_motion *motion, const kkh_rig *rig, kkh_error *error);

#endif
