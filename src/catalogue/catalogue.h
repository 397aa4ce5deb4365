/* What the rest of the library asks of a catalogue. Every call accepts a NULL one. */
#ifndef KKH_CATALOGUE_CATALOGUE_H
#define KKH_CATALOGUE_CATALOGUE_H

#include "base/bytes.h"
#include "base/cache.h"
#include "look/look.h"

#include <kkhuman/dress.h>

/* The JSON of a game's recipe, or nothing. `format` is "kkh-garment" or "kkh-hairstyle". To list them, use
 * kkh_assets_count and kkh_assets_at with KKH_ASSET_GARMENT_RECIPE or KKH_ASSET_HAIRSTYLE. */
kkh_bytes kkh_assets_recipe(const kkh_assets *assets, const char *format, const char *name);

/* Where a look holds a fitted asset: among its clothes, or as its hair or its beard. */
kkh_look_slot kkh_fitted_look_slot(const kkh_asset *asset);

/* For what is worked out from the catalogue's files; NULL without one. One catalogue may serve several packs
 * and bodies, so whatever depends on a pack needs pack->info.id in its key and must not point into the pack,
 * and whatever depends on another body does not belong here. */
kkh_cache *kkh_assets_cache(const kkh_assets *assets);

#endif
