/* The textures of a .mhmat, read for what they hold, and changed where glTF has no setting for what it asks.
 */
#ifndef KKH_MAKEHUMAN_MAPS_H
#define KKH_MAKEHUMAN_MAPS_H

#include "makehuman/mhmat.h"
#include "part/texture.h"

typedef struct kkh_asset_maps {
    const kkh_image *images[KKH_MHMAT_MAPS];
    const kkh_texture_summary *colour; /* of the diffuse map; NULL unless it is a sound PNG */
} kkh_asset_maps;

/* Both start from the files' bytes in `images`. They give KKH_ERROR_UNSUPPORTED, and leave the maps fit to
 * use, if one that has to change cannot be decoded. */

/* Sets `colour`, after moving a transparency map into the diffuse map's alpha. */
kkh_status kkh_asset_maps_read_colour(kkh_arena *arena, const kkh_mhmat *mhmat, kkh_asset_maps *maps,
                                      kkh_error *error);
/* Flattens the normal map to its intensity. */
kkh_status kkh_asset_maps_scale_normals(kkh_arena *arena, const kkh_mhmat *mhmat, kkh_asset_maps *maps,
                                        kkh_error *error);

#endif
