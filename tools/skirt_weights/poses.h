/* Random poses of the legs in a walk, a run, a crouched walk and a chair. They come from no clip, so that the
 * weights favour none. */
#ifndef KKH_SKIRT_WEIGHTS_POSES_H
#define KKH_SKIRT_WEIGHTS_POSES_H

#include "base/random.h"
#include "garment/cut/skirt_field.h"
#include "geometry/affine.h"

enum {
    SPINE = KKH_SKIRT_BONES, /* the one bone that the grids have no weight for */
    BONES
};

typedef struct leg_pose {
    kkh_affine bones[BONES]; /* from rest, with the pelvis held still */
    float importance;
} leg_pose;

/* `legs` has the left hip, knee and ankle, and then the right. */
leg_pose random_pose(const kkh_vec3 legs[6], kkh_random *random);

#endif
