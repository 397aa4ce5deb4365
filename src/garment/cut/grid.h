/* Rows of points around one tube of the dress form, from which skirts, capes and shoes are cut. */
#ifndef KKH_GARMENT_CUT_GRID_H
#define KKH_GARMENT_CUT_GRID_H

#include "garment/cut/cut.h"

enum {
    KKH_MOST_GRID_ROWS = KKH_RINGS + 2
};

typedef struct kkh_form_grid {
    kkh_tube tube;
    uint32_t columns;
    uint32_t rows;
    float levels[KKH_MOST_GRID_ROWS];
} kkh_form_grid;

/* A row at each end, and one at each ring between. */
kkh_form_grid kkh_form_grid_lay_out(kkh_tube tube, uint32_t columns, float top, float bottom);

/* Lists the mannequin's points of this tube that are within `reach` of a level, or failing that further off.
 */
uint32_t kkh_form_grid_gather(const kkh_cloth *mannequin, kkh_tube tube, float level, float reach,
                              uint32_t *found);

void kkh_form_grid_join_rows(uint32_t columns, uint32_t first_row, uint32_t end_row, kkh_cloth *cloth);

/* False if memory ran out. */
bool kkh_form_grid_add(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t *near,
                       kkh_cloth *cloth, kkh_groups *neighbours);

/* Closes a row from below, with strips between the columns on either side of `pole`. */
void kkh_form_grid_close_row(uint32_t columns, uint32_t first_point, uint32_t pole, kkh_cloth *cloth);

void kkh_form_grid_cover_levels(const kkh_cutting *cutting, kkh_tube tube, float top, float bottom,
                                float opening);

/* Sets the gauges that are measured from the middle of each row, or in a shoe from the ankle. */
void kkh_form_grid_gauge_rows(const kkh_cutting *cutting, const kkh_form_grid *layout, kkh_cloth *cloth);

#endif
