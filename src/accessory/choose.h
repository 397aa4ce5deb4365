/* Which of a look's clothes are accessories, and which of those are worn. */
#ifndef KKH_ACCESSORY_CHOOSE_H
#define KKH_ACCESSORY_CHOOSE_H

#include "accessory/recipe.h"
#include "part/part.h"

typedef struct kkh_worn_accessory {
    const kkh_accessory *accessory; /* NULL if the name is not an accessory's */
    const char *key;                /* tells it from all others */
    uint32_t item;                  /* among the look's clothes */
} kkh_worn_accessory;

typedef struct kkh_worn_accessories {
    uint32_t count;
    kkh_worn_accessory items[KKH_LOOK_GARMENTS]; /* from the innermost out */
} kkh_worn_accessories;

/* The game's accessory of this name, or else the built-in one, unless the game has a garment of that name.
 * `reporter` hears of a broken one, and may be NULL. */
kkh_status kkh_accessory_find(const kkh_wearer *wearer, const char *name, const kkh_reporter *reporter,
                              kkh_worn_accessory *found, kkh_error *error);

/* Gives the kkh_garment_slot of anything that can be worn, or KKH_NONE. */
typedef kkh_status kkh_slot_finder(const kkh_wearer *wearer, const char *name, uint32_t *slot,
                                   kkh_error *error);

/* Takes the accessories out of what later makers are to make, with any garment or hair that they displace. */
kkh_status kkh_accessories_choose(const kkh_wearer *wearer, const kkh_look *look, kkh_slot_finder *slot_of,
                                  kkh_parts *parts, kkh_worn_accessories *worn, kkh_error *error);

#endif
