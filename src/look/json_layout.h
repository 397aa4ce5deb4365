/* Where kk-engine's "kk-human" JSON, version 1, holds each slot. What it has no key for goes in keys that
 * kk-engine passes over. */
#ifndef KKH_LOOK_JSON_LAYOUT_H
#define KKH_LOOK_JSON_LAYOUT_H

#include "base/json.h"
#include "look/look.h"

enum {
    KKH_MAX_SAVE_VALUES = 8192
};

/* A slot may have a member in the root, in "assets", or in both, under its own name. The member is one entry,
 * or an array of them for a list. */
typedef struct kkh_json_entry {
    kkh_look_slot slot;
    const char *name_key; /* these three are NULL where the entry has none */
    const char *uuid_key;
    const char *material_key;
    bool has_properties;
} kkh_json_entry;

/* False if the slot has no member there. */
bool kkh_json_entry_of(uint32_t slot, bool in_assets, kkh_json_entry *entry);

/* A colour is "#rrggbb" under its name. Where that loses something, its floats are under this key too. */
typedef struct kkh_exact_key {
    char text[40];
} kkh_exact_key;

kkh_exact_key kkh_json_exact_key(const kkh_property_row *colour);

/* Whether an object's key is one of ours. `context` is an entry, or NULL for the other two. */
typedef bool kkh_json_key_test(const void *context, const char *key);

kkh_json_key_test kkh_is_root_key, kkh_is_assets_key, kkh_is_entry_key;

#endif
