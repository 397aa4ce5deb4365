/* The few vertices of a body that can be the lowest of their part in some pose. */
#ifndef KKH_ANIM_RETARGET_HULL_H
#define KKH_ANIM_RETARGET_HULL_H

#include "anim/retarget/body_parts.h"
#include "anim/retarget/target.h"

typedef struct kkh_hull {
    const kkh_body *body;
    uint32_t starts[KKH_BODY_PARTS + 1]; /* of each part in `vertices` */
    uint32_t *vertices;                  /* NULL until it is found */
    float *rows;                         /* 4 for each joint: the row of its matrix that gives a height */
} kkh_hull;

/* On a baked person only skin and shoes count, since hair and cloth give way under the body's weight. */
kkh_status kkh_hull_find(kkh_hull *hull, kkh_arena *arena, const kkh_humanoid *humanoid, const kkh_body *body,
                         kkh_error *error);

/* The part's lowest point on the posed target. For a part with no skin, that of its joint. */
kkh_vec3 kkh_hull_lowest(kkh_hull *hull, const kkh_retarget_target *target, size_t part);

/* The role at the part's middle. */
size_t kkh_body_part_role(const kkh_humanoid *humanoid, size_t part);

#endif
