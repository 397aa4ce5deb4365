/* A lining across the inside of a skirt, above which the legs can be left out. */
#ifndef KKH_GARMENT_CUT_LINING_H
#define KKH_GARMENT_CUT_LINING_H

#include "garment/cut/grid.h"

/* It is sewn to one row of the grid. A flat one would cut through the hollows of deep flutes, so it is
 * first brought in by `rim`, in a recipe's metres. `near` has room for each point of the mannequin. */
void kkh_cut_lining(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t row, float rim,
                    uint32_t *near, kkh_cloth *cloth);

#endif
