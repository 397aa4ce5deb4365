/* A clip baked for one rig. It holds only what a reshape leaves true: local rotations, and travel in legs. */
#ifndef KKH_ANIM_MOTION_H
#define KKH_ANIM_MOTION_H

#include "base/arena.h"
#include "base/maths.h"

#include <kkhuman/anim.h>

enum {
    KKH_MAX_MOTION_KEYS = 1 << 17,
    KKH_TRAVELLERS = 2 /* the pelvis, and the root */
};

struct kkh_motion {
    kkh_arena arena;
    kkh_motion_info info;
    uint32_t joint_count;
    uint32_t rig_key;

    uint32_t mover_count;
    uint32_t *movers;    /* the joints that turn */
    kkh_quat *rotations; /* of each mover, key by key; each is on the near side of the one before */

    uint32_t ankle, hip;                 /* the joints at the ends of the leg by which travel is measured */
    uint32_t travellers[KKH_TRAVELLERS]; /* joints, or KKH_NONE */
    kkh_vec3 *travel;                    /* of each from its rest translation, key by key */
};

/* Tells apart rigs with as many joints, cheaply enough for each frame. */
uint32_t kkh_rig_key(const kkh_rig *rig);

/* The unit of the motion's travel on this rig. */
float kkh_motion_leg(const kkh_motion *motion, const kkh_rig *rig);

#endif
