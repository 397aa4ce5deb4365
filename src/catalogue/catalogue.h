/* What the rest of the library asks of a catalogue. Every call accepts a NULL one. */
#ifndef KKH_CATALOGUE_CATALOGUE_H
#define KKH_CATALOGUE_CATALOGUE_H

#include "look/look.h"
#include "part/part.h"

#include <kkhuman/dress.h>

/* The JSON of a game's recipe, or nothing. `format` is "kkh-garment" or "kkh-hairstyle". To list them, use
 * kkh_assets_count and kkh_assets_at with KKH_ASSET_GARMENT_RECIPE or KKH_ASSET_HAIRSTYLE. */
kkh_bytes kkh_assets_recipe(const kkh_assets *assets, const char *format, const char *name);

/* For what is worked out from the catalogue's files; NULL without one. One catalogue may serve several packs
 * and bodies, so whatever depends on a pack needs pack->info.id in its key and must not point into the pack,
 * and whatever depends on another body does not belong here. */
kkh_cache *kkh_assets_cache(const kkh_assets *assets);

/* Whether the catalogue has a sound .mhclo for the item. It loads the asset. A broken one counts as absent,
 * so that something else can stand in. Such assets are worn only by a wearer with a pack. */
bool kkh_assets_has_clothes(const kkh_assets *assets, const kkh_look_item *item);
bool kkh_assets_has_hair(const kkh_assets *assets, const kkh_look_item *item);

typedef enum kkh_asset_zone {
    KKH_ASSET_ZONE_CHEST = 1,
    KKH_ASSET_ZONE_HIPS = 2, /* groin and buttocks */
    KKH_ASSET_ZONE_FEET = 4,
    KKH_ASSET_ZONE_HEAD = 8 /* the crown: a hat */
} kkh_asset_zone;

/* The kkh_asset_zone bits that the look's .mhclo clothes, from the wearer's options, hide from every side. */
kkh_status kkh_assets_covered_zones(const kkh_wearer *wearer, const kkh_look *look, uint32_t *zones,
                                    kkh_error *error);

/* The name of one of the look's .mhclo clothes that leaves no room for a garment of this layer in `zones`, or
 * NULL. For the feet that is a shoe, and elsewhere one that hides all those zones and does not lie lower. */
kkh_status kkh_assets_find_rival(const kkh_wearer *wearer, const kkh_look *look, uint32_t zones,
                                 int32_t layer, const char **name, kkh_error *error);

/* Fits the .mhclo or .proxy at `path` to a wearer with a pack: 3 floats for each vertex, in its OBJ's order.
 */
kkh_status kkh_asset_fit_file(const kkh_wearer *wearer, const char *path, kkh_arena *arena,
                              const float **positions, uint32_t *vertex_count, kkh_error *error);

#endif
