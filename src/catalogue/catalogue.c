#include "catalogue/catalogue.h"

#include "catalogue/entries.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const void *first, const void *second)
{
    const kkh_asset *a = first;
    const kkh_asset *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    const int order = kkh_asset_name_order(a->name, b->name);
    /* A fitted asset has its name inside it, so "tunic - Copy" or "old/tunic" must not win over "tunic". */
    if (order == 0 && a->kind == KKH_ASSET_FITTED && strlen(a->path) != strlen(b->path))
        return strlen(a->path) < strlen(b->path) ? -1 : 1;
    return order != 0 ? order : strcmp(a->path, b->path);
}

static kkh_status list_entries(kkh_assets *assets, const kkh_reporter *reporter, kkh_error *error)
{
    for (uint32_t at = 0; at < assets->files.count; at++) {
        kkh_asset_entry entry;
        kkh_error cause;
        const kkh_status status = kkh_asset_describe(assets, &assets->files.items[at], &entry, &cause);
        KKH_TRY(kkh_asset_skip(reporter, entry.shown.path, status, &cause, error));
        const char *unused =
            status == KKH_OK && !entry.shown.name ? kkh_asset_why_unused(&assets->files, at) : NULL;
        if (unused)
            kkh_note(reporter, KKH_NOTE_SKIPPED, entry.shown.path, "%s: %s.", entry.shown.path, unused);
        if (status != KKH_OK || !entry.shown.name)
            continue;
        kkh_asset_entry *entries =
            kkh_arena_grow(&assets->arena, assets->entries, assets->entry_count + 1, sizeof *entries);
        if (!entries)
            return kkh_fail_memory(error);
        assets->entries = entries;
        entries[assets->entry_count++] = entry;
        for (size_t later = (size_t)entry.shown.kind + 1; later <= KKH_ASSET_KINDS; later++)
            assets->first_of[later]++;
    }
    if (assets->entry_count > 0)
        qsort(assets->entries, assets->entry_count, sizeof *assets->entries, compare_entries);
    return KKH_OK;
}

static kkh_assets *create(const kkh_assets_options *given, kkh_assets_options *options, kkh_error *error)
{
    if (kkh_read_options(options, sizeof *options, given, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(&options->allocator);
    kkh_assets *assets = KKH_NEW(&arena, kkh_assets, 1);
    kkh_cache *cache = KKH_NEW(&arena, kkh_cache, 1);
    if (!assets || !cache) {
        kkh_arena_release(&arena);
        (void)kkh_fail_memory(error);
        return NULL;
    }
    cache->allocator = options->allocator;
    *assets = (kkh_assets){.arena = arena, .cache = cache};
    return assets;
}

static kkh_assets *finish(kkh_assets *assets, kkh_status status, const kkh_reporter *reporter,
                          kkh_error *error)
{
    if (status == KKH_OK && list_entries(assets, reporter, error) == KKH_OK)
        return assets;
    kkh_assets_destroy(assets);
    return NULL;
}

kkh_assets *kkh_assets_open(const char *folder, const kkh_assets_options *options, kkh_error *error)
{
    kkh_assets_options ours;
    kkh_assets *assets = create(options, &ours, error);
    if (!assets)
        return NULL;
    const kkh_status status =
        kkh_asset_files_from_folder(&assets->arena, folder, &ours.reporter, &assets->files, error);
    return finish(assets, status, &ours.reporter, error);
}

kkh_assets *kkh_assets_open_memory(const kkh_memory_file *files, size_t count,
                                   const kkh_assets_options *options, kkh_error *error)
{
    kkh_assets_options ours;
    kkh_assets *assets = create(options, &ours, error);
    if (!assets)
        return NULL;
    const kkh_status status =
        kkh_asset_files_from_memory(&assets->arena, files, count, &ours.reporter, &assets->files, error);
    return finish(assets, status, &ours.reporter, error);
}

void kkh_assets_destroy(kkh_assets *assets)
{
    if (assets) {
        kkh_cache_release(assets->cache);
        kkh_arena_release(&assets->arena);
    }
}

uint32_t kkh_assets_count(const kkh_assets *assets, kkh_asset_kind kind)
{
    return assets && (uint32_t)kind < KKH_ASSET_KINDS ? assets->first_of[kind + 1] - assets->first_of[kind]
                                                      : 0;
}

const kkh_asset *kkh_assets_at(const kkh_assets *assets, kkh_asset_kind kind, uint32_t index)
{
    return index < kkh_assets_count(assets, kind) ? &assets->entries[assets->first_of[kind] + index].shown
                                                  : NULL;
}

/* How well an asset answers to a choice; 0 is not at all. */
static int likeness(const kkh_asset *asset, kkh_span name, kkh_span uuid)
{
    if (uuid.length > 0 && kkh_span_equals_any_case(uuid, asset->uuid))
        return 4;
    if (kkh_span_equals_any_case(name, asset->name))
        return kkh_span_equals(name, asset->name) ? 3 : 2;
    return kkh_span_equals_any_case(name, asset->label) ? 1 : 0;
}

/* Whether `entry` comes before every name that differs from `name` only in case. */
static bool comes_before(const char *entry, kkh_span name)
{
    size_t at = 0;
    while (at < name.length && entry[at] && kkh_ascii_lower(entry[at]) == kkh_ascii_lower(name.start[at]))
        at++;
    return at < name.length && (uint8_t)kkh_ascii_lower(entry[at]) < (uint8_t)kkh_ascii_lower(name.start[at]);
}

/* Recipes go by their names alone, so the order of the entries finds them. The exact case is preferred. */
static const kkh_asset_entry *find_recipe(const kkh_assets *assets, kkh_asset_kind kind, kkh_span name)
{
    const uint32_t end = assets->first_of[kind + 1];
    uint32_t first = assets->first_of[kind];
    for (uint32_t high = end; first < high;) {
        const uint32_t middle = first + (high - first) / 2;
        if (comes_before(assets->entries[middle].shown.name, name))
            first = middle + 1;
        else
            high = middle;
    }
    uint32_t at = first;
    for (; at < end && kkh_span_equals_any_case(name, assets->entries[at].shown.name); at++)
        if (kkh_span_equals(name, assets->entries[at].shown.name))
            return &assets->entries[at];
    return at > first ? &assets->entries[first] : NULL;
}

static const kkh_asset_entry *search(const kkh_assets *assets, kkh_asset_kind kind, kkh_span name,
                                     kkh_span uuid)
{
    const kkh_asset_entry *best = NULL;
    int best_likeness = 0;
    /* A save names its skin by a path. */
    if (kkh_span_ends_with_any_case(name, ".mhmat") || kkh_span_ends_with_any_case(name, ".mhclo") ||
        kkh_span_ends_with_any_case(name, ".proxy"))
        name = kkh_path_stem(name);
    if (assets && kkh_recipe_format(kind))
        return find_recipe(assets, kind, name);
    const uint32_t end =
        assets && name.length + uuid.length > 0 ? assets->first_of[KKH_ASSET_GARMENT_RECIPE] : 0;
    for (uint32_t at = 0; at < end; at++) {
        const kkh_asset_entry *entry = &assets->entries[at];
        const bool fits = entry->shown.kind == kind || (entry->unfiled && kind <= KKH_ASSET_PROXY);
        const int found = fits ? likeness(&entry->shown, name, uuid) : 0;
        if (found > best_likeness) {
            best = entry;
            best_likeness = found;
        }
    }
    return best;
}

const kkh_asset *kkh_assets_find(const kkh_assets *assets, kkh_asset_kind kind, const char *name)
{
    const kkh_asset_entry *entry = name ? search(assets, kind, kkh_span_of(name), kkh_span_of(name)) : NULL;
    return entry ? &entry->shown : NULL;
}

const kkh_asset_entry *kkh_assets_choose(const kkh_assets *assets, kkh_asset_kind kind,
                                         const kkh_look_item *item)
{
    return search(assets, kind, kkh_span_of(item->name), kkh_span_of(item->uuid));
}

kkh_look_slot kkh_fitted_look_slot(const kkh_asset *asset)
{
    if (strcmp(asset->slot, "hair") == 0)
        return KKH_LOOK_HAIR;
    return strcmp(asset->slot, "beard") == 0 ? KKH_LOOK_BEARD : KKH_LOOK_CLOTHES;
}

const kkh_asset_entry *kkh_assets_choose_fitted(const kkh_assets *assets, const kkh_look_item *item)
{
    const kkh_asset_entry *entry = kkh_assets_choose(assets, KKH_ASSET_FITTED, item);
    return entry && kkh_fitted_look_slot(&entry->shown) == item->slot ? entry : NULL;
}

kkh_asset_kind kkh_asset_kind_of_slot(kkh_look_slot slot)
{
    static const kkh_asset_kind kinds[] = {
        [KKH_LOOK_SKIN] = KKH_ASSET_SKIN,      [KKH_LOOK_EYES] = KKH_ASSET_EYES,
        [KKH_LOOK_BROWS] = KKH_ASSET_BROWS,    [KKH_LOOK_LASHES] = KKH_ASSET_LASHES,
        [KKH_LOOK_TEETH] = KKH_ASSET_TEETH,    [KKH_LOOK_TONGUE] = KKH_ASSET_TONGUE,
        [KKH_LOOK_PROXY] = KKH_ASSET_PROXY,    [KKH_LOOK_HAIR] = KKH_ASSET_HAIR,
        [KKH_LOOK_CLOTHES] = KKH_ASSET_CLOTHES};
    KKH_ASSERT((size_t)slot < KKH_COUNT_OF(kinds));
    return kinds[slot];
}

/* The item as the catalogue knows it. It stays as it is if a look cannot hold that name. */
static kkh_look_item identify(const kkh_assets *assets, kkh_asset_kind kind, const kkh_look_item *item)
{
    enum {
        UUID_LENGTH = 36
    };
    const kkh_asset_entry *entry = kkh_assets_choose(assets, kind, item);
    kkh_look_item named = *item;
    if (!entry ||
        kkh_look_name_item(&named, kkh_span_of(entry->shown.name), KKH_ERROR_FORMAT, NULL) != KKH_OK)
        return *item;
    const char *uuid = entry->shown.uuid;
    if (strspn(uuid, "0123456789abcdefABCDEF-") == UUID_LENGTH && uuid[UUID_LENGTH] == 0)
        memcpy(named.uuid, uuid, UUID_LENGTH);
    return kkh_assets_choose(assets, kind, &named) == entry ? named : *item;
}

void kkh_look_identify_assets(kkh_look *look, const kkh_assets *assets)
{
    if (!look)
        return;
    for (kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++) {
        if (item->slot == KKH_LOOK_SKIN || item->slot > KKH_LOOK_CLOTHES) /* a skin goes by its path */
            continue;
        const kkh_look_item named = identify(assets, kkh_asset_kind_of_slot(item->slot), item);
        const bool is_taken = strcmp(named.name, item->name) != 0 &&
                              kkh_look_find(look, item->slot, kkh_span_of(named.name)) != KKH_NONE;
        if (!is_taken) /* a look holds each name once */
            *item = named;
    }
}

kkh_bytes kkh_assets_recipe(const kkh_assets *assets, const char *format, const char *name)
{
    const bool is_garment = strcmp(format, kkh_recipe_format(KKH_ASSET_GARMENT_RECIPE)) == 0;
    const kkh_asset_entry *entry = search(assets, is_garment ? KKH_ASSET_GARMENT_RECIPE : KKH_ASSET_HAIRSTYLE,
                                          kkh_span_of(name), kkh_span_of(""));
    return entry ? entry->recipe : (kkh_bytes){0};
}

kkh_cache *kkh_assets_cache(const kkh_assets *assets)
{
    return assets ? assets->cache : NULL;
}
