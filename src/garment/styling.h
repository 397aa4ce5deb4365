/* How one person wears a garment: close or loose, tucked in, or under another. Only its drape changes, so
 * nothing is cut again and everyone shares one mesh. */
#ifndef KKH_GARMENT_STYLING_H
#define KKH_GARMENT_STYLING_H

#include "garment/outfit_part.h"

/* The garments that lie over it follow `worn` in memory. */
void kkh_style_drapes(const kkh_worn_garment *worn, uint32_t outer_count, const kkh_wearer *wearer,
                      kkh_tube_drape drapes[KKH_TUBES]);

/* Whether the top is long enough to stay inside the bottom's waistband, and ends above the seat. */
bool kkh_can_tuck(const kkh_recipe *top, const kkh_recipe *bottom);

#endif
