/* A hand around a handle. */
#ifndef KKH_ANIM_GRIP_H
#define KKH_ANIM_GRIP_H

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
