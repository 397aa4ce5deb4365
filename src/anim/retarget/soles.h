/* The few vertices of each foot or shoe that can be its lowest. */
#ifndef KKH_ANIM_RETARGET_SOLES_H
#define KKH_ANIM_RETARGET_SOLES_H

#include "anim/retarget/target.h"

enum {
    KKH_SOLE_DIRECTIONS = 39
};

typedef struct kkh_soles {
    const kkh_body *body;
    uint32_t counts[2];
    uint32_t vertices[2][2 * KKH_SOLE_DIRECTIONS]; /* the furthest in each direction, of foot and of toes */
} kkh_soles;

void kkh_soles_find(kkh_soles *soles, const kkh_humanoid *humanoid, const kkh_body *body);

typedef struct kkh_contact {
    uint32_t vertex; /* KKH_NONE if the foot has no skin; the point is then the floor under its ankle */
    kkh_vec3 point;
} kkh_contact;

/* The lowest point of the left (0) or right (1) foot. */
kkh_contact kkh_soles_lowest(const kkh_soles *soles, const kkh_retarget_target *target, size_t side);

#endif
