/* A lining across the inside of a skirt, above which the legs can be left out. */
#ifndef KKH_GARMENT_CUT_LINING_H
#define KKH_GARMENT_CUT_LINING_H

#include "garment/cut/grid.h"

/* It is sewn to one row of the grid. A flat one would cut through the hollows of deep flutes, so with
 * `has_rim` it is first brought in to the form. `near` has room for each point of the mannequin. */
void kkh_cut_lining(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t row, bool has_rim,
                    uint32_t *near, kkh_cloth *cloth);

#endif
