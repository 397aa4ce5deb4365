/* Hair as two parts of a human: the scalp cap, and then the hair itself. */
#ifndef KKH_HAIR_HAIR_PARTS_H
#define KKH_HAIR_HAIR_PARTS_H

#include "hair/grow/cap.h"
#include "hair/grow/groom.h"

/* It comes last, so that long hair can clear the earlier parts. An unknown or broken style is a note, and a
 * body with no head is KKH_ERROR_MISMATCH. */
kkh_status kkh_hair_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error);

typedef struct kkh_hair_part {
    kkh_part part;
    const kkh_cap *cap;
    kkh_style style;
    kkh_groom groom;
    kkh_vec3 collar; /* where the head's collar vertex was when the hair was grown */
    /* The part's shape is the groom's own positions. They are copied to `grown` when it first rides. */
    kkh_vec3 *grown;
    bool has_ridden;
    kkh_vec3 *shifts; /* how far each guide point has ridden since */
    bool fitted;
    float colours[2][3]; /* of root and tip, in linear light */
} kkh_hair_part;

/* The part as grown hair, or NULL if it is something else. */
const kkh_hair_part *kkh_as_hair_part(const kkh_part *part);

#endif
