/* An asset made ready for one pack: all of it that every person who wears it can share. */
#ifndef KKH_MAKEHUMAN_BIND_H
#define KKH_MAKEHUMAN_BIND_H

#include "geometry/simplify.h"
#include "makehuman/base.h"
#include "makehuman/fit.h"
#include "makehuman/load.h"
#include "shape/surfacer.h"

typedef struct kkh_bound_asset {
    const kkh_loaded_asset *loaded;
    kkh_fitter fitter;
    const kkh_surfacer *surfacer;
    uint32_t vertex_count;
    const uint32_t *rows;   /* each vertex's, in the .mhclo */
    const float *positions; /* on the reference body */
    const float *uvs;
    const uint16_t *joints;
    const float *weights;
    const uint32_t *anchors; /* the nearest skin, whatever its row names */
    kkh_index_list triangles;
} kkh_bound_asset;

/* It is made once for each pack, and kept by the catalogue in the wearer's options. */
kkh_status kkh_asset_bind(const kkh_wearer *wearer, const kkh_loaded_asset *loaded,
                          const kkh_bound_asset **bound, kkh_error *error);

/* The four joints and weights that a row takes from the vertices that it hangs on. */
void kkh_mhclo_row_weights(const kkh_asset_base *base, const kkh_mhclo_row *row, uint16_t *kept_joints,
                           float *kept_weights);

#endif
