/* Joint weights for cloth that hangs round both legs. They are a smooth function of the place alone, so that
 * layers move together and no triangle is pulled two ways. */
#ifndef KKH_GARMENT_CUT_HANGING_H
#define KKH_GARMENT_CUT_HANGING_H

#include "garment/cut/cut.h"

/* The points have the skin's weights so far, and keep them at the waist. They are also moved, to where those
 * weights need room. The legs are drawn from the level `hidden_to` down. */
void kkh_cut_skirt_weights(const kkh_cutting *cutting, const kkh_pattern_piece *piece, float hidden_to,
                           kkh_cloth *cloth);

/* A cape hangs from the hips and only yields to the thighs, or a stride would draw it in between the legs. */
void kkh_cut_cape_weights(const kkh_cutting *cutting, kkh_cloth *cloth);

#endif
