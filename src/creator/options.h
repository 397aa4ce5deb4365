/* The items that a choice offers. */
#ifndef KKH_CREATOR_OPTIONS_H
#define KKH_CREATOR_OPTIONS_H

#include "base/json.h"
#include "creator/creator.h"

/* Gives a choice its options: none, those that its entry in a tab's file lists, and those of the catalogues.
 * False when out of memory. */
bool kkh_options_fill(kkh_creator *creator, const cJSON *entry, kkh_binding *control);

/* Appends an option. Running out of memory is left in the creator's arena. */
void kkh_options_add(kkh_creator *creator, kkh_binding *control, kkh_option option);

/* Whether the limits allow any garment of a kkh_garment_slot. */
bool kkh_options_any_garment(const kkh_creator *creator, uint32_t garment_slot);

/* The kind of asset that can fill a slot. False if there is none. */
bool kkh_options_asset_kind(kkh_look_slot slot, kkh_asset_kind *kind);

#endif
