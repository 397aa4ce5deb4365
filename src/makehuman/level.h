/* An asset as the constant data of a part, at one level of detail. */
#ifndef KKH_MAKEHUMAN_LEVEL_H
#define KKH_MAKEHUMAN_LEVEL_H

#include "makehuman/bind.h"

/* Fills in the mesh, material, role and coverage, and for clothes the layer that suits what they are. They
 * are made once for each pack, kind and level, and kept by the catalogue in the wearer's options. */
kkh_status kkh_asset_level(const kkh_wearer *wearer, const kkh_bound_asset *bound, kkh_asset_kind worn_as,
                           kkh_part *part, kkh_error *error);

#endif
