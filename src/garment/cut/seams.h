/* How cloth looks where two paints meet: it puckers into a seam, lies in the shadow of a pocket, and wears at
 * an edge. */
#ifndef KKH_GARMENT_CUT_SEAMS_H
#define KKH_GARMENT_CUT_SEAMS_H

#include "garment/cut/cut.h"

/* The paints that meet at a point. They are the same where there is no seam. */
typedef struct kkh_seam {
    uint32_t upper, lower;
} kkh_seam;

/* One for each point; NULL on failure. */
kkh_seam *kkh_find_seams(const kkh_cutting *cutting, const kkh_cloth *cloth);

/* The shade that is drawn at a point, on the side of this paint. */
float kkh_seam_shade(const kkh_cutting *cutting, const kkh_seam *seam, const kkh_cloth_point *point,
                     uint32_t paint);

/* Moves a row of stitches onto the fabric's own. */
void kkh_seam_stitch_uv(const kkh_recipe *recipe, uint32_t paint, float uv[2]);

#endif
