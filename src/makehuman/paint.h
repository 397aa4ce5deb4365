/* How MakeHuman's assets look: their materials, and what a look's colours do to them. */
#ifndef KKH_MAKEHUMAN_PAINT_H
#define KKH_MAKEHUMAN_PAINT_H

#include "makehuman/bind.h"

typedef struct kkh_asset_part {
    kkh_part part;
    kkh_asset_kind kind; /* as it is worn */
    uint32_t garment;    /* its place in the look */
    const kkh_loaded_asset *loaded;
    const kkh_asset_base *base;
    const kkh_bound_asset *bound; /* NULL for a skin, which only paints */
    kkh_fitting fitting;
    const uint64_t *tucked; /* a bit for each of a proxy's vertices that lies under clothes; or NULL */
} kkh_asset_part;

/* Sets the part's material and its `paint`. */
void kkh_asset_part_set_paint(kkh_asset_part *asset);

#endif
