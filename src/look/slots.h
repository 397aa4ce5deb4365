/* The table of slots and of their items' properties. Saves, codes, limits and the creator all work from it,
 * so a new kind of item is a row in slots.c, and so is a new colour or number. */
#ifndef KKH_LOOK_SLOTS_H
#define KKH_LOOK_SLOTS_H

#include "base/text.h"

#include <kkhuman/look.h>

enum {
    KKH_SLOT_COUNT = KKH_LOOK_MARKS + 1,
    KKH_ASSET_SLOTS =
        KKH_LOOK_PROXY + 1, /* the first slots, where MakeHuman's assets replace our own parts */
    KKH_LOOK_GARMENTS = 16,
    KKH_ITEM_COLOURS = 3,
    KKH_ITEM_NUMBERS = 6
};

/* Places in an item's `colours`. */
enum {
    KKH_ITEM_ROOT = 0, /* hair */
    KKH_ITEM_TIP = 1
};

/* Places in an item's `numbers`. */
enum {
    KKH_ITEM_LENGTH = 0, /* hair */
    KKH_ITEM_FRINGE = 1,
    KKH_ITEM_PARTING = 2,
    KKH_ITEM_HAIRLINE = 3,
    KKH_ITEM_PATTERN = 0, /* clothes */
    KKH_ITEM_FIT = 1,
    KKH_ITEM_TUCK = 2,
    KKH_ITEM_STRENGTH = 0 /* marks */
};

/* In each channel of a colour that the look leaves to the item. */
#define KKH_NO_COLOUR (-1.0f)

typedef struct kkh_property_row {
    kkh_property shown;
    uint32_t place; /* in the item's `colours` or `numbers` */
    float default_colour[3];
    const char *mhm_key; /* a line of its own in a .mhm, or NULL for the general form */
} kkh_property_row;

typedef struct kkh_slot_row {
    kkh_slot_info shown;
    const char *noun; /* for messages */
    const kkh_property_row *properties;
    uint32_t property_count;
} kkh_slot_row;

const kkh_slot_row *kkh_slot_row_of(kkh_look_slot slot);

static inline bool kkh_slot_is_list(kkh_look_slot slot)
{
    return kkh_slot_row_of(slot)->shown.capacity > 1;
}

/* Both ignore letter case. They give KKH_NONE and NULL for an unknown name. */
uint32_t kkh_slot_named(kkh_span name);
const kkh_property_row *kkh_property_named(kkh_look_slot slot, kkh_span name);

/* The floats in a value: 3 or 1. */
static inline size_t kkh_property_width(const kkh_property_row *property)
{
    return property->shown.is_colour ? 3 : 1;
}

static inline const float *kkh_property_default(const kkh_property_row *property)
{
    return property->shown.is_colour ? property->default_colour : &property->shown.default_value;
}

bool kkh_property_equals(const kkh_property_row *property, const float *a, const float *b);

#define KKH_EACH_SLOT(slot)                                                                                  \
    for (kkh_look_slot slot = KKH_LOOK_SKIN; (uint32_t)(slot) < KKH_SLOT_COUNT; (slot)++)

/* NOLINTBEGIN(bugprone-macro-parentheses): `property` is a name that is declared */
#define KKH_EACH_PROPERTY(property, slot)                                                                    \
    for (const kkh_property_row *property = kkh_slot_row_of(slot)->properties;                               \
         (property) < kkh_slot_row_of(slot)->properties + kkh_slot_row_of(slot)->property_count;             \
         (property)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
