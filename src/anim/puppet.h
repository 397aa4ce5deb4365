/* The body's side of retargeting: a rig that is posed by turns. */
#ifndef KKH_ANIM_PUPPET_H
#define KKH_ANIM_PUPPET_H

#include "anim/figure.h"

typedef struct kkh_puppet {
    kkh_figure figure;
    /* Each joint's upright origin, with the hips at zero, and its rotation away from rest. */
    kkh_frame *posed;
    bool *moves; /* whether a joint can turn within its parent */
} kkh_puppet;

kkh_status kkh_puppet_open(kkh_puppet *puppet, kkh_arena *arena, const kkh_rig *rig, kkh_error *error);

void kkh_puppet_pose(kkh_puppet *puppet, const kkh_quat turns[KKH_UAL_COUNT]);

/* Rotates the role's joint, and all that hangs from it, about its origin. */
void kkh_puppet_swing(kkh_puppet *puppet, size_t role, kkh_quat swing);

/* The joint's rotation within its parent, as a pose has it. */
kkh_quat kkh_puppet_local(const kkh_puppet *puppet, uint32_t joint);

/* Where the joint now has what was at the upright `point` at rest. */
static inline kkh_vec3 kkh_puppet_carry(const kkh_puppet *puppet, uint32_t joint, kkh_vec3 point)
{
    const kkh_vec3 offset = kkh_v3_sub(point, puppet->figure.rest[joint].origin);
    return kkh_v3_add(puppet->posed[joint].origin, kkh_quat_rotate(puppet->posed[joint].rotation, offset));
}

#endif
