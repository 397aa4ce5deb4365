/* A share code stores a slot and a property by its place here, and a number by its step. So append rows, and
 * never move, remove or alter one that has been released. */
#include "look/slots.h"

#define COLOUR(name, place, red, green, blue, mhm_key)                                                       \
    {                                                                                                        \
        {name, true, 0.0f, 1.0f, 0.0f, 255}, place, {red, green, blue}, mhm_key                              \
    }
#define OPTIONAL_COLOUR(name, place) COLOUR(name, place, KKH_NO_COLOUR, KKH_NO_COLOUR, KKH_NO_COLOUR, NULL)
#define NUMBER(name, place, minimum, maximum, usual, steps, mhm_key)                                         \
    {                                                                                                        \
        {name, false, minimum, maximum, usual, steps}, place, {0.0f}, mhm_key                                \
    }
#define ALL(rows) rows, KKH_COUNT_OF(rows)

/* clang-format off */
static const kkh_property_row skin[] = {COLOUR("colour", 0, 0.80f, 0.62f, 0.52f, "skinColor")};
static const kkh_property_row eyes[] = {COLOUR("iris", 0, 0.24f, 0.36f, 0.45f, "eyeColor")};
static const kkh_property_row tint[] = {OPTIONAL_COLOUR("colour", 0)};

/* Fringe, parting, hairline, pattern and fit are as the style or the garment has them at 0. */
static const kkh_property_row hair[] = {
    NUMBER("length", KKH_ITEM_LENGTH, 0.0f, 2.0f, 1.0f, 255, "# kkhuman hairLength"),
    COLOUR("root", KKH_ITEM_ROOT, 0.20f, 0.13f, 0.07f, "# kkhuman hairRoot"),
    COLOUR("tip", KKH_ITEM_TIP, 0.35f, 0.24f, 0.13f, "# kkhuman hairTip"),
    NUMBER("fringe", KKH_ITEM_FRINGE, -1.0f, 1.0f, 0.0f, 30, NULL),
    NUMBER("parting", KKH_ITEM_PARTING, -1.0f, 1.0f, 0.0f, 30, NULL),
    NUMBER("hairline", KKH_ITEM_HAIRLINE, 0.0f, 1.0f, 0.0f, 31, NULL),
};

static const kkh_property_row clothes[] = {
    COLOUR("colour", 0, 0.9f, 0.9f, 0.9f, NULL),
    OPTIONAL_COLOUR("colour2", 1),
    OPTIONAL_COLOUR("colour3", 2),
    NUMBER("pattern", KKH_ITEM_PATTERN, 0.0f, 31.0f, 0.0f, 31, NULL),
    NUMBER("fit", KKH_ITEM_FIT, -1.0f, 1.0f, 0.0f, 14, NULL),
    NUMBER("tuck", KKH_ITEM_TUCK, 0.0f, 1.0f, 0.0f, 1, NULL),
};

static const kkh_property_row marks[] = {
    OPTIONAL_COLOUR("colour", 0),
    NUMBER("strength", KKH_ITEM_STRENGTH, 0.0f, 1.0f, 1.0f, 31, NULL),
};

static const kkh_slot_row slots[KKH_SLOT_COUNT] = {
    [KKH_LOOK_SKIN] = {{"skin", 1}, "skin", ALL(skin)},
    [KKH_LOOK_EYES] = {{"eyes", 1}, "eyes", ALL(eyes)},
    [KKH_LOOK_BROWS] = {{"eyebrows", 1}, "eyebrows", ALL(tint)},
    [KKH_LOOK_LASHES] = {{"eyelashes", 1}, "eyelashes", ALL(tint)},
    [KKH_LOOK_TEETH] = {{"teeth", 1}, "teeth", tint, 0},
    [KKH_LOOK_TONGUE] = {{"tongue", 1}, "tongue", tint, 0},
    [KKH_LOOK_PROXY] = {{"proxy", 1}, "proxy", tint, 0},
    [KKH_LOOK_HAIR] = {{"hair", 1}, "hairstyle", ALL(hair)},
    [KKH_LOOK_CLOTHES] = {{"clothes", KKH_LOOK_GARMENTS}, "garment", ALL(clothes)},
    [KKH_LOOK_BEARD] = {{"beard", 1}, "beard", ALL(tint)},
    [KKH_LOOK_MARKS] = {{"marks", 12}, "mark", ALL(marks)},
};
/* clang-format on */

const kkh_slot_row *kkh_slot_row_of(kkh_look_slot slot)
{
    KKH_ASSERT((uint32_t)slot < KKH_SLOT_COUNT);
    return &slots[slot];
}

const kkh_slot_info *kkh_look_slot_info(kkh_look_slot slot)
{
    return (uint32_t)slot < KKH_SLOT_COUNT ? &slots[slot].shown : NULL;
}

const kkh_property *kkh_look_slot_property(kkh_look_slot slot, uint32_t index)
{
    return kkh_look_slot_info(slot) && index < slots[slot].property_count
               ? &slots[slot].properties[index].shown
               : NULL;
}

uint32_t kkh_slot_named(kkh_span name)
{
    for (uint32_t slot = 0; slot < KKH_SLOT_COUNT; slot++)
        if (kkh_span_equals_any_case(name, slots[slot].shown.name))
            return slot;
    return KKH_NONE;
}

const kkh_property_row *kkh_property_named(kkh_look_slot slot, kkh_span name)
{
    KKH_EACH_PROPERTY (property, slot)
        if (kkh_span_equals_any_case(name, property->shown.name))
            return property;
    return NULL;
}

bool kkh_property_equals(const kkh_property_row *property, const float *a, const float *b)
{
    return a[0] == b[0] && (!property->shown.is_colour || (a[1] == b[1] && a[2] == b[2]));
}
