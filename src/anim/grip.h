/* A hand around a handle. */
#ifndef KKH_ANIM_GRIP_H
#define KKH_ANIM_GRIP_H

#include "body/rig.h"
#include "body/roles.h"

enum {
    KKH_GRIP_JOINTS = 15 /* three of each finger */
};

/* In the model's space at rest. */
typedef struct kkh_hilt {
    kkh_vec3 centre;
    kkh_vec3 axis;   /* out past the thumb */
    kkh_vec3 ahead;  /* towards the knuckles */
    kkh_vec3 inward; /* out of the palm */
    float palm;      /* from the wrist to the middle knuckle */
} kkh_hilt;

/* False for a hand with fewer than two fingers. `side` is 0 for the left. */
bool kkh_hilt_find(const kkh_rig *rig, const kkh_roles *roles, size_t side, kkh_hilt *handle);

/* As a grip's socket has it. */
static inline kkh_frame kkh_hilt_frame(const kkh_hilt *handle)
{
    return (kkh_frame){handle->centre, kkh_quat_from_axes(handle->ahead, handle->axis,
                                                          kkh_v3_cross(handle->ahead, handle->axis))};
}

/* The bone that starts at `joints[0]`, among a kkh_roles' joints, as it is posed. The last of a finger with
 * no tip carries straight on. */
kkh_vec3 kkh_finger_bone(const kkh_rig *rig, const kkh_transform *pose, const uint32_t *joints);

/* Turns that bone until it lies `ring` metres from the handle's axis. `bone` counts three to a finger, from
 * the index to the thumb. `gain` is the handle's radius less that which the plain fist suits. */
void kkh_finger_wrap(const kkh_rig *rig, const kkh_hilt *handle, const uint32_t *joints, size_t bone,
                     float ring, float gain, kkh_transform *pose);

/* The local rotations of a fist that is closed on the handle. */
typedef struct kkh_fist {
    uint32_t count;
    uint32_t joints[KKH_GRIP_JOINTS];
    kkh_quat rotations[KKH_GRIP_JOINTS];
} kkh_fist;

/* `scratch` has room for a pose. */
void kkh_fist_find(const kkh_rig *rig, const kkh_roles *roles, size_t side, kkh_transform *scratch,
                   kkh_fist *fist);

#endif
