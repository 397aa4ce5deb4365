/* How often random people wear each built-in accessory, given who they are and what else they wear. */
#ifndef KKH_CREATOR_RANDOM_ACCESSORIES_H
#define KKH_CREATOR_RANDOM_ACCESSORIES_H

#include "creator/random/popularity.h"
#include "look/look.h"

enum {
    KKH_ACCESSORY_TABLE_SIZE = 10
};

/* Writes the table of a kkh_garment_slot for this person. False if no accessory goes there. */
bool kkh_accessory_table(const kkh_look *look, uint32_t slot, kkh_popularity table[KKH_ACCESSORY_TABLE_SIZE]);

/* NULL if it is not a built-in accessory that random people wear. */
const kkh_popularity *kkh_accessory_row(const char *name);

#endif
