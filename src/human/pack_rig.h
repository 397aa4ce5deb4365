/* The pack's own skeleton on a shape: each bone at its head's centre, rolled by its plane. */
#ifndef KKH_HUMAN_PACK_RIG_H
#define KKH_HUMAN_PACK_RIG_H

#include "body/rig.h"
#include "shape/shape.h"

typedef struct kkh_pack_rig {
    const struct kkh_pack_rig_plan *plan;
    kkh_vec3 *joints; /* the pack's */
    kkh_frame *frames;
    kkh_transform *rest;
    float *inverse_bind;
    kkh_rig rig;
} kkh_pack_rig;

kkh_status kkh_pack_rig_start(kkh_arena *arena, const kkh_pack *pack, kkh_pack_rig *rig, kkh_error *error);

/* Follows the shape's last update. Returns whether any joint moved. */
bool kkh_pack_rig_update(kkh_pack_rig *rig, const kkh_shape *shape);

/* The point on the floor between the ankles. */
kkh_vec3 kkh_pack_rig_root(const kkh_pack_rig *rig);

#endif
