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
    float skin_tone[3];
} kkh_asset_part;

/* Before a look tints it. Where the diffuse map could be read, its alpha mode is still to be chosen. */
kkh_material kkh_asset_material(const kkh_loaded_asset *loaded, kkh_asset_kind worn_as);

/* Sets the part's `paint`, and a skin's tone. The part must stay where it is. */
void kkh_asset_part_set_paint(kkh_asset_part *asset, const kkh_wearer *wearer);

#endif
