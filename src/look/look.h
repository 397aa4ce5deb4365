/* A look's fields. Assignment copies its value, and it may lie on the stack. */
#ifndef KKH_LOOK_LOOK_H
#define KKH_LOOK_LOOK_H

#include "base/arena.h"
#include "look/slots.h"
#include "pack/pack.h"

enum {
    KKH_LOOK_ITEMS = 40, /* at least the sum of the slots' capacities */
    KKH_LOOK_NAME_SIZE = 128
};

typedef struct kkh_look_item {
    char name[KKH_LOOK_NAME_SIZE]; /* "" for none, or for the library's own part */
    char uuid[40];                 /* from a .mhm, which finds assets by it; or "" */
    /* The path of a .mhmat that replaces the asset's own, as a .mhm or a stranger's code gave it; or "". A
     * skin has one only where its name does not imply the path. */
    char material[KKH_LOOK_NAME_SIZE];
    kkh_look_slot slot;
    float colours[KKH_ITEM_COLOURS][3]; /* sRGB, or KKH_NO_COLOUR */
    float numbers[KKH_ITEM_NUMBERS];
} kkh_look_item;

struct kkh_look {
    kkh_arena arena;                /* empty unless kkh_look_create made it */
    const kkh_look *owner;          /* the look itself, if it may own a `source`: see source.h */
    struct kkh_look_source *source; /* the save that it was loaded from, or NULL */
    const kkh_pack *pack;           /* the value starts here */
    uint8_t first_item[KKH_SLOT_COUNT + 1];
    kkh_look_item items[KKH_LOOK_ITEMS]; /* by slot, and then in the order of adding */
    float values[KKH_MAX_SLIDERS];
};

/* The default look, with no allocation. */
void kkh_look_init(kkh_look *look, const kkh_pack *pack);

/* Whether the packs have one id, or are both NULL. */
bool kkh_packs_share_people(const kkh_pack *a, const kkh_pack *b);

/* Copies the value. `to` keeps its arena and its source. */
void kkh_look_assign(kkh_look *to, const kkh_look *from);

#define KKH_ADULT_YEARS 18.0f
bool kkh_look_is_minor(const kkh_look *look);

/* The slider values that shape the body: under 18, the adult-only ones count as their defaults. */
void kkh_look_shape_values(const kkh_look *look, float *values);

/* Whether two looks have the same items, and wear their clothes in the same way. Colours do not count. */
bool kkh_look_wears_same(const kkh_look *a, const kkh_look *b);

uint32_t kkh_look_slider_count(const kkh_look *look);

/* Those that come before a game's own. */
uint32_t kkh_look_cooked_slider_count(const kkh_look *look);

/* A macro's value, or its usual default where the pack has no such slider. */
float kkh_look_macro(const kkh_look *look, kkh_macro macro);

/* The pack's allocator, or NULL without a pack. */
static inline const kkh_allocator *kkh_look_allocator(const kkh_look *look)
{
    return look->pack ? &look->pack->arena.allocator : NULL;
}

/* The slider of each kkh_macro, or KKH_NONE. */
uint32_t kkh_look_macro_slider(const kkh_look *look, kkh_macro macro);

/* Divides the ancestries by their sum, unless that is within `tolerance` of 1. Returns whether it did. */
bool kkh_look_settle_ancestry(kkh_look *look, float tolerance);

#define KKH_ANCESTRY_TOLERANCE 0.02f /* kk-engine's, for codes and its saves */
#define KKH_ANCESTRY_ROUNDING 1e-6f  /* what a sum of 1 may be off by in floats */

/* ---- Items ---- */

static inline uint32_t kkh_look_item_count(const kkh_look *look)
{
    return look->first_item[KKH_SLOT_COUNT];
}

/* 1 for a slot that is not a list. */
static inline uint32_t kkh_look_count(const kkh_look *look, kkh_look_slot slot)
{
    return (uint32_t)(look->first_item[slot + 1] - look->first_item[slot]);
}

static inline const kkh_look_item *kkh_look_at(const kkh_look *look, kkh_look_slot slot, uint32_t index)
{
    KKH_ASSERT(index < kkh_look_count(look, slot));
    return &look->items[look->first_item[slot] + index];
}

static inline kkh_look_item *kkh_look_edit(kkh_look *look, kkh_look_slot slot, uint32_t index)
{
    KKH_ASSERT(index < kkh_look_count(look, slot));
    return &look->items[look->first_item[slot] + index];
}

static inline const kkh_look_item *kkh_look_hair(const kkh_look *look)
{
    return kkh_look_at(look, KKH_LOOK_HAIR, 0);
}

static inline const float *kkh_look_skin(const kkh_look *look)
{
    return kkh_look_at(look, KKH_LOOK_SKIN, 0)->colours[0];
}

static inline const float *kkh_look_iris(const kkh_look *look)
{
    return kkh_look_at(look, KKH_LOOK_EYES, 0)->colours[0];
}

/* `fallback` where the look leaves this colour to the item. */
static inline const float *kkh_item_colour(const kkh_look_item *item, uint32_t place, const float *fallback)
{
    return item->colours[place][0] < 0.0f ? fallback : item->colours[place];
}

static inline const float *kkh_item_value(const kkh_look_item *item, const kkh_property_row *property)
{
    return property->shown.is_colour ? item->colours[property->place] : &item->numbers[property->place];
}

/* Stores a value that is in range, or the property's default. */
void kkh_item_store(kkh_look_item *item, const kkh_property_row *property, const float *value);

/* An item with no name, and each property at its default. */
kkh_look_item kkh_item_blank(kkh_look_slot slot);

bool kkh_items_equal(const kkh_look_item *a, const kkh_look_item *b);

/* How many bytes at the start of `text` are whole printable characters on one line, up to `most`. */
size_t kkh_look_printable_length(kkh_span text, size_t most);

/* Gives `item` an untrusted name, trimmed, and no uuid. A name that is refused fails with `refusal`. */
kkh_status kkh_look_name_item(kkh_look_item *item, kkh_span name, kkh_status refusal, kkh_error *error);

/* Gives a named item an untrusted path as its material. A skin takes its name from the path. */
kkh_status kkh_item_set_material(kkh_look_item *item, kkh_span path, kkh_error *error);

/* The index in its slot of the item with exactly this name, or KKH_NONE. */
uint32_t kkh_look_find(const kkh_look *look, kkh_look_slot slot, kkh_span name);

/* Replaces the slot's one item. In a list it replaces the item of that name, or else goes last. */
kkh_status kkh_look_put(kkh_look *look, const kkh_look_item *item, kkh_error *error);

/* Takes an item out of a list. In any other slot the item loses its name, and keeps its properties. */
void kkh_look_remove(kkh_look *look, kkh_look_slot slot, uint32_t index);

#endif
