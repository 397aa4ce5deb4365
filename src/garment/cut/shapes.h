/* What sets each shape of piece apart. A new shape needs a name in recipe.h and recipe.c, and a row in
 * shapes.c. */
#ifndef KKH_GARMENT_CUT_SHAPES_H
#define KKH_GARMENT_CUT_SHAPES_H

#include "garment/cut/cut.h"

typedef void kkh_piece_cutter(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);

typedef struct kkh_shape_cutter {
    /* The levels, or places on the arm, at which the piece lies on the dress form; `high` is below `low` if
     * there are none. */
    kkh_interval (*extent)(const kkh_pattern_piece *piece, kkh_hang_region region);
    kkh_piece_cutter *cut;
    kkh_piece_cutter *cut_twin; /* for the second of a pair that is cut apart, or NULL */
    bool stands;                /* see kkh_part */
    bool double_sided;
} kkh_shape_cutter;

const kkh_shape_cutter *kkh_shape_cutter_for(kkh_piece_shape shape);

#endif
