/* The slits and vents that run up from a garment's hem. They are found from what its triangles join, so edges
 * may touch or lap. */
#ifndef KKH_SIM_CLOTH_SLITS_H
#define KKH_SIM_CLOTH_SLITS_H

#include "sim/cloth/figure.h"

typedef struct kkh_cage_slits {
    uint32_t gaps[KKH_CAGE_MOST_ROWS]; /* see kkh_column_beside; they include an open cage's own */
    kkh_cloth_cage_place *places;      /* for each of the garment's vertices. None lies across a gap */
} kkh_cage_slits;

/* It moves a row of the cage to the top of each. False if memory ran out. */
bool kkh_cage_find_slits(kkh_arena *scratch, const kkh_figure *figure, kkh_cloth_cage *cage,
                         kkh_cage_slits *slits);

#endif
