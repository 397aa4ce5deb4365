/* What hanging hair falls over: how far forward and how far back the body and its clothes reach, as two
 * depth maps. Hollows are bridged and ledges get a ramp, so a strand that is kept outside one map slides
 * down that side of the shoulders. */
#ifndef KKH_HAIR_GROW_DRAPE_H
#define KKH_HAIR_GROW_DRAPE_H

#include "hair/grow/head.h"

enum {
    KKH_DRAPE_COLUMNS = 33,
    KKH_DRAPE_ROWS = 112
};

typedef enum kkh_drape_side {
    KKH_DRAPE_FRONT,
    KKH_DRAPE_BACK
} kkh_drape_side;

typedef struct kkh_drape {
    kkh_vec3 origin; /* of the first column, the top row, and depth */
    float cell;
    float per_metre; /* cells */
    uint32_t rows;
    float reach[2][KKH_DRAPE_ROWS][KKH_DRAPE_COLUMNS]; /* outward, in cells */
} kkh_drape;

/* Starts with the bare body, down to where hair of this length can reach. */
void kkh_drape_begin(kkh_drape *drape, const kkh_head *head, const kkh_scalp *scalp, const kkh_body *body,
                     float length);
/* What is on the head, such as teeth, is left out. */
void kkh_drape_add_part(kkh_drape *drape, const kkh_head *head, const kkh_part *part, const float *positions);
void kkh_drape_finish(kkh_drape *drape);

typedef struct kkh_drape_contact {
    float gap; /* along z, from the surface out to the point */
    kkh_vec3 normal;
} kkh_drape_contact;

kkh_drape_contact kkh_drape_at(const kkh_drape *drape, kkh_drape_side side, kkh_vec3 position);

#endif
