/* Cutting the guarded skin out of a low level of detail, whose long triangles reach from bare skin far under
 * the clothes and would come through them there. */
#ifndef KKH_PART_TRIM_SKIN_H
#define KKH_PART_TRIM_SKIN_H

#include "geometry/simplify.h"
#include "part/layering.h"

/* Replaces the skin's triangles at the wearer's level by ones that end at the border of the guarded skin.
 * They need no new vertices, since every level has those of full detail. The result is kept in the wearer's
 * cache. */
kkh_status kkh_trim_skin(const kkh_layering *layering, kkh_index_list *triangles, kkh_error *error);

#endif
