/* Vents and slits in a skirt. One edge laps over the other, so they show nothing until a stride opens them.
 */
#ifndef KKH_GARMENT_CUT_SLITS_H
#define KKH_GARMENT_CUT_SLITS_H

#include "garment/cut/grid.h"

typedef struct kkh_grid_slit {
    uint32_t row, column; /* of its top, which both edges share */
    bool laps_forwards;   /* the underlap runs on to higher columns */
} kkh_grid_slit;

typedef struct kkh_slitting {
    uint32_t count;
    kkh_grid_slit items[KKH_PIECE_SLITS];
    float highest; /* the level of the highest top, or KKH_UNBOUNDED */
} kkh_slitting;

/* Parts the grid, whose triangles must still be as they were laid out. */
kkh_slitting kkh_cut_slits(const kkh_cutting *cutting, const kkh_pattern_piece *piece,
                           const kkh_form_grid *layout, kkh_cloth *cloth);

/* Comes after the edges are gauged, or trim would follow an underlap's edge on the cloth over it. */
void kkh_cut_underlaps(const kkh_cutting *cutting, const kkh_form_grid *layout, const kkh_slitting *slits,
                       kkh_cloth *cloth);

#endif
