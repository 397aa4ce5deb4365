#include "accessory/choose.h"

#include "base/sha256.h"
#include "catalogue/catalogue.h"
#include "catalogue/entries.h"

/* A game's accessory as it was read, or why it could not be. */
typedef struct game_accessory {
    kkh_accessory accessory;
    kkh_digest key;
    kkh_error fault;
} game_accessory;

static kkh_status read_built_in(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_accessory_book *book = KKH_NEW(arena, kkh_accessory_book, 1);
    *item = book;
    return book ? kkh_accessory_book_read(arena, book, error) : kkh_fail_memory(error);
}

static kkh_status read_own(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_bytes json = ((const kkh_asset_entry *)context)->recipe;
    game_accessory *own = KKH_NEW(arena, game_accessory, 1);
    if (!own || kkh_accessory_read(arena, json, &own->accessory, &own->fault) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, json.data, json.size);
    own->key = kkh_sha256_end(&hash);
    *item = own;
    return KKH_OK;
}

kkh_status kkh_accessory_find(const kkh_wearer *wearer, const char *name, const kkh_reporter *reporter,
                              kkh_worn_accessory *found, kkh_error *error)
{
    const kkh_assets *assets = wearer->options->assets;
    const kkh_asset_entry *entry =
        (const kkh_asset_entry *)kkh_assets_find(assets, KKH_ASSET_GARMENT_RECIPE, name);
    const void *item = NULL;
    *found = (kkh_worn_accessory){0};
    if (entry && !entry->is_accessory)
        return KKH_OK;
    if (entry) {
        KKH_TRY(kkh_cache_get(kkh_assets_cache(assets), read_own, entry->shown.name, entry, &item, error));
        const game_accessory *own = item;
        if (own->fault.code == KKH_OK) {
            *found = (kkh_worn_accessory){.accessory = &own->accessory, .key = own->key.hex};
            return KKH_OK;
        }
        kkh_note(reporter, KKH_NOTE_SKIPPED, name, "%s: %s.", entry->shown.path, own->fault.message);
    }
    KKH_TRY(kkh_cache_get(wearer->cache, read_built_in, "", NULL, &item, error));
    const kkh_accessory_book *book = item;
    const kkh_span wanted = kkh_span_trim(kkh_span_of(name));
    for (const kkh_accessory *known = book->accessories; known < book->accessories + book->count; known++)
        if (kkh_span_equals_any_case(wanted, known->name))
            *found = (kkh_worn_accessory){.accessory = known, .key = known->name};
    return KKH_OK;
}

static void put_on(kkh_worn_accessories *worn, kkh_worn_accessory added)
{
    uint32_t at = worn->count++;
    for (; at > 0 && worn->items[at - 1].accessory->layer > added.accessory->layer; at--)
        worn->items[at] = worn->items[at - 1];
    worn->items[at] = added;
}

/* Earrings go with the ears. */
static void hide_what_is_covered(kkh_worn_accessories *worn, kkh_parts *parts)
{
    bool hides_ears = false;
    for (uint32_t at = 0; at < worn->count; at++) {
        hides_ears |= worn->items[at].accessory->hides_ears;
        parts->hair_made |= worn->items[at].accessory->hides_hair;
    }
    uint32_t kept = 0;
    for (uint32_t at = 0; at < worn->count; at++)
        if (!hides_ears || worn->items[at].accessory->slot != KKH_GARMENT_EARS)
            worn->items[kept++] = worn->items[at];
    worn->count = kept;
}

kkh_status kkh_accessories_choose(const kkh_wearer *wearer, const kkh_look *look, kkh_slot_finder *slot_of,
                                  kkh_parts *parts, kkh_worn_accessories *worn, kkh_error *error)
{
    const kkh_reporter *reporter = &wearer->options->reporter;
    const uint32_t count = kkh_look_count(look, KKH_LOOK_CLOTHES);
    kkh_worn_accessory found[KKH_LOOK_GARMENTS] = {{0}};
    uint32_t slots[KKH_LOOK_GARMENTS];
    bool any = false;
    worn->count = 0;
    for (uint32_t at = 0; at < count; at++) {
        if (!(parts->garments_made >> at & 1))
            KKH_TRY(kkh_accessory_find(wearer, kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name, reporter,
                                       &found[at], error));
        any |= found[at].accessory != NULL;
    }
    for (uint32_t at = 0; any && at < count; at++) {
        slots[at] = found[at].accessory ? found[at].accessory->slot : KKH_NONE;
        if (!found[at].accessory && !(parts->garments_made >> at & 1))
            KKH_TRY(slot_of(wearer, kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name, &slots[at], error));
    }
    for (uint32_t at = 0; any && at < count; at++) {
        const char *name = kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name;
        const char *rival = NULL; /* of two in one slot, the later is worn */
        for (uint32_t later = at + 1; later < count; later++)
            if (slots[later] == slots[at] && (found[at].accessory || found[later].accessory))
                rival = kkh_look_at(look, KKH_LOOK_CLOTHES, later)->name;
        found[at].item = at;
        if (rival)
            kkh_note(reporter, KKH_NOTE_SKIPPED, name, "\"%s\" is left off, because \"%s\" takes its place.",
                     name, rival);
        else if (found[at].accessory)
            put_on(worn, found[at]);
        parts->garments_made |= (uint64_t)(rival || found[at].accessory) << at;
    }
    hide_what_is_covered(worn, parts);
    return KKH_OK;
}
