/* The slots that an artist's mesh can be fitted to, and what each means for it. */
#ifndef KKH_FITTED_SLOTS_H
#define KKH_FITTED_SLOTS_H

#include "base/error.h"

#include <kkhuman/wardrobe.h>

/* After the values of kkh_garment_slot. Files hold a slot's name, so these may move. */
enum {
    KKH_FITTED_HAIR = KKH_GARMENT_WRIST + 1,
    KKH_FITTED_BEARD,
    KKH_FITTED_SLOTS
};

typedef struct kkh_fitted_slot {
    int32_t layer;
    uint32_t takes; /* kkh_place bits */
    bool on_head;
    bool rigid; /* as a whole, unless the artist says otherwise */
    /* For refusing a mesh that is out of place, in heights of the body: a band that it must reach into, its
     * longest side, and how far from the skin half of it may be. */
    float low, high;
    float smallest, largest;
    float reach;
} kkh_fitted_slot;

const kkh_fitted_slot *kkh_fitted_slot_at(uint32_t slot);
const char *kkh_fitted_slot_name(uint32_t slot);

/* In any letter case. "head" and "helmet" are the hat's slot. The error lists the names. */
kkh_status kkh_fitted_slot_find(const char *name, uint32_t *slot, kkh_error *error);

static inline bool kkh_fitted_slot_is_hairy(uint32_t slot)
{
    return slot >= KKH_FITTED_HAIR;
}

#endif
