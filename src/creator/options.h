/* The items that a choice offers. */
#ifndef KKH_CREATOR_OPTIONS_H
#define KKH_CREATOR_OPTIONS_H

#include "base/json.h"
#include "creator/creator.h"

/* Gives a choice its options: none, those in `listed`, which maps names to labels and may be NULL, and those
 * of the catalogues. False when out of memory. */
bool kkh_options_fill(kkh_creator *creator, const cJSON *listed, kkh_binding *control);

/* The kind of asset that can fill a slot. False if there is none. */
bool kkh_options_asset_kind(kkh_look_slot slot, kkh_asset_kind *kind);

#endif
