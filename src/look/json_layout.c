#include "look/json_layout.h"

#include <stdio.h>
#include <string.h>

bool kkh_json_entry_of(uint32_t slot, bool in_assets, kkh_json_entry *entry)
{
    const kkh_look_slot known = (kkh_look_slot)slot;
    switch (slot) {
    case KKH_LOOK_SKIN:
    case KKH_LOOK_EYES: /* kk-engine has their colours, and no choice of them */
        if (!in_assets)
            *entry = (kkh_json_entry){known, NULL, NULL, NULL, true};
        else if (slot == KKH_LOOK_SKIN)
            *entry = (kkh_json_entry){known, "name", NULL, "file", false};
        else
            *entry = (kkh_json_entry){known, "name", "uuid", "material", false};
        return true;
    case KKH_LOOK_HAIR:
    case KKH_LOOK_CLOTHES:
        *entry = (kkh_json_entry){known, slot == KKH_LOOK_HAIR ? "style" : "id", "uuid", "material", true};
        return !in_assets;
    default:
        *entry = (kkh_json_entry){known, "name", "uuid", "material", true};
        return in_assets;
    }
}

kkh_exact_key kkh_json_exact_key(const kkh_property_row *colour)
{
    kkh_exact_key key;
    (void)snprintf(key.text, sizeof key.text, "%sExact", colour->shown.name);
    return key;
}

static bool is(const char *key, const char *known)
{
    return known && strcmp(key, known) == 0;
}

static bool is_slot_key(const char *key, bool in_assets)
{
    kkh_json_entry entry;
    KKH_EACH_SLOT (slot)
        if (is(key, kkh_slot_row_of(slot)->shown.name))
            return kkh_json_entry_of(slot, in_assets, &entry);
    return false;
}

bool kkh_is_root_key(const void *context, const char *key)
{
    (void)context;
    return is(key, "format") || is(key, "version") || is(key, "shape") || is(key, "assets") ||
           is_slot_key(key, false);
}

bool kkh_is_assets_key(const void *context, const char *key)
{
    (void)context;
    return is_slot_key(key, true);
}

bool kkh_is_entry_key(const void *context, const char *key)
{
    const kkh_json_entry *entry = context;
    KKH_EACH_PROPERTY (property, entry->slot)
        if (entry->has_properties &&
            (is(key, property->shown.name) ||
             (property->shown.is_colour && is(key, kkh_json_exact_key(property).text))))
            return true;
    return is(key, entry->name_key) || is(key, entry->uuid_key) || is(key, entry->material_key);
}
