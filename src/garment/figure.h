/* Shaping a garment to an adult's figure: darts, blousing, and layers that lie flat on each other. Like the
 * rest of its styling this changes only a drape, so a minor wears the same mesh as it was cut. */
#ifndef KKH_GARMENT_FIGURE_H
#define KKH_GARMENT_FIGURE_H

#include "garment/outfit_part.h"

/* The garments that lie over it follow `worn` in memory. */
void kkh_shape_to_figure(const kkh_worn_garment *worn, uint32_t outer_count, uint32_t lod,
                         kkh_tube_drape drapes[KKH_TUBES]);

#endif
