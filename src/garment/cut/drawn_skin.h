/* The skin that is still drawn under the edges of a top, trousers or gloves. */
#ifndef KKH_GARMENT_CUT_DRAWN_SKIN_H
#define KKH_GARMENT_CUT_DRAWN_SKIN_H

#include "garment/cut/cut.h"

/* How far in from a piece's edges that skin is drawn, at a point with these values. */
float kkh_cut_kept_skin(const kkh_pattern_piece *piece, const float *values);

/* For a piece whose edges are gauged: marks the rest of the skin under it as covered. On a mannequin that
 * changes shape, it leaves in KKH_POINT_SCRATCH the distance from the skin that is drawn. */
void kkh_cut_cover_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

/* Then keeps the cloth clear of that skin, on any shape and in any pose. */
void kkh_cut_clear_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

static const kkh_interval kkh_upper_chest = {0.6f, 0.9f}; /* of KKH_GAUGE_LEVEL */
static const kkh_interval kkh_below_collar = {0.3f, 0.6f};
static const kkh_interval kkh_below_bust = {1.35f, 1.55f};

#endif
