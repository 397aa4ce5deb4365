/* The scalp cap: a thin shell over the skin inside the hairline, which hides it between hairs. */
#ifndef KKH_HAIR_CAP_H
#define KKH_HAIR_CAP_H

#include "hair/head.h"

typedef struct kkh_cap {
    kkh_part part;
    const kkh_head *head;
    const kkh_scalp *scalp; /* as the hair was grown */
    kkh_vec3 *now;          /* the head's nodes at the last fit; the rest of the hair rides them too */
    float height;           /* over the skin */
    float clearance;        /* more of that, away from the rim */
    bool fitted;
    bool moved; /* by the last fit */
} kkh_cap;

/* A cap of at most `triangles`, or of none if that is too few. Its material is the caller's to set. */
kkh_cap *kkh_cap_create(kkh_arena *arena, const kkh_head *head, const kkh_scalp *scalp, uint32_t triangles);

#endif
