/* The styles on offer: those built in and a game's own. */
#include "base/embedded.h"
#include "base/text.h"
#include "catalogue/catalogue.h"
#include "hair/beard/beard_style.h"
#include "hair/style/style.h"

#include <string.h>

enum {
    SUGGESTIONS = 3
};

typedef struct style_list {
    uint32_t count;
    kkh_style *items;
} style_list;

struct kkh_hairstyles {
    kkh_arena arena;
    uint32_t count;
    kkh_hairstyle *items;
};

static bool is_style_file(const kkh_embedded_file *file)
{
    return kkh_span_starts_with(kkh_span_of(file->path), "hair/");
}

/* In the order of their "order", with room for `spare` more. */
static kkh_status read_built_in(kkh_arena *arena, uint32_t spare, style_list *list, kkh_error *error)
{
    size_t room = spare;
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++)
        room += is_style_file(file);
    *list = (style_list){0, KKH_NEW(arena, kkh_style, room)};
    if (!list->items)
        return kkh_fail_memory(error);
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++) {
        if (!is_style_file(file))
            continue;
        kkh_style style;
        const kkh_status status =
            kkh_style_parse((kkh_bytes){file->data, file->size}, &arena->allocator, &style, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "%s", file->path);
            return status;
        }
        uint32_t at = list->count++;
        for (; at > 0 && list->items[at - 1].order > style.order; at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = style;
    }
    return KKH_OK;
}

static kkh_status build_list(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    style_list *list = KKH_NEW(arena, style_list, 1);
    if (!list)
        return kkh_fail_memory(error);
    *item = list;
    return read_built_in(arena, 0, list, error);
}

static uint32_t find_in(const style_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return i;
    return KKH_NONE;
}

static kkh_status read_own(const kkh_assets *assets, const char *name, const kkh_allocator *allocator,
                           kkh_style *style, kkh_error *error)
{
    const kkh_status status =
        kkh_style_parse(kkh_assets_recipe(assets, "kkh-hairstyle", name), allocator, style, error);
    if (status != KKH_OK) {
        const kkh_asset *asset = kkh_assets_find(assets, KKH_ASSET_HAIRSTYLE, name);
        kkh_error_locate(error, "%s", asset ? asset->path : name);
    }
    return status;
}

static kkh_status fail_unknown(const style_list *list, const kkh_assets *assets, const char *name,
                               kkh_error *error)
{
    const char *nearest[SUGGESTIONS] = {"", "", ""};
    uint32_t distances[SUGGESTIONS] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const kkh_span typed = kkh_span_of(name);
    for (uint32_t i = 0; i < list->count + kkh_assets_count(assets, KKH_ASSET_HAIRSTYLE); i++) {
        const char *known = i < list->count
                                ? list->items[i].name
                                : kkh_assets_at(assets, KKH_ASSET_HAIRSTYLE, i - list->count)->name;
        if (i >= list->count && find_in(list, known) != KKH_NONE)
            continue;
        const uint32_t distance = kkh_name_distance(typed, known);
        for (uint32_t at = SUGGESTIONS; at > 0 && distance < distances[at - 1]; at--) {
            if (at < SUGGESTIONS) {
                nearest[at] = nearest[at - 1];
                distances[at] = distances[at - 1];
            }
            nearest[at - 1] = known;
            distances[at - 1] = distance;
        }
    }
    return kkh_fail(error, KKH_ERROR_NOT_FOUND,
                    "no hairstyle is called \"%.*s\"; the nearest are \"%s\", \"%s\" and \"%s\"",
                    KKH_SPAN_ARGS(typed), nearest[0], nearest[1], nearest[2]);
}

kkh_status kkh_style_find(kkh_cache *cache, const kkh_assets *assets, const char *name, kkh_style *style,
                          kkh_error *error)
{
    if (kkh_assets_recipe(assets, "kkh-hairstyle", name).data)
        return read_own(assets, name, &cache->allocator, style, error);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_list, "", NULL, &item, error));
    const style_list *list = item;
    const uint32_t index = find_in(list, name);
    if (index == KKH_NONE)
        return fail_unknown(list, assets, name, error);
    *style = list->items[index];
    return KKH_OK;
}

/* A modelled one takes the place of a style of its name, as it does in a bake. */
static kkh_status list_fitted(kkh_hairstyles *styles, kkh_look_slot slot, const kkh_assets *assets,
                              kkh_error *error)
{
    const uint32_t grown = styles->count;
    for (uint32_t i = 0; i < kkh_assets_count(assets, KKH_ASSET_FITTED); i++) {
        const kkh_asset *asset = kkh_assets_at(assets, KKH_ASSET_FITTED, i);
        if (kkh_fitted_look_slot(asset) != slot)
            continue;
        uint32_t at = 0;
        while (at < grown && strcmp(styles->items[at].name, asset->name) != 0)
            at++;
        kkh_hairstyle *listed = &styles->items[at < grown ? at : styles->count++];
        listed->name = kkh_arena_string(&styles->arena, asset->name);
        listed->label = kkh_arena_string(&styles->arena, asset->label);
        listed->group = "Modelled";
    }
    return styles->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status list_beards(kkh_hairstyles *styles, const kkh_assets *assets, kkh_error *error)
{
    kkh_beard_styles *beards = KKH_NEW(&styles->arena, kkh_beard_styles, 1);
    styles->items = KKH_NEW(&styles->arena, kkh_hairstyle,
                            (size_t)KKH_MAX_BEARDS + kkh_assets_count(assets, KKH_ASSET_FITTED));
    if (!beards || !styles->items)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_beard_styles_read(&styles->arena.allocator, beards, error));
    for (const kkh_beard_style *beard = beards->items; beard < beards->items + beards->count; beard++)
        styles->items[styles->count++] = (kkh_hairstyle){beard->name, beard->label, "Beards"};
    return list_fitted(styles, KKH_LOOK_BEARD, assets, error);
}

static kkh_status list_styles(kkh_hairstyles *styles, const kkh_assets *assets, kkh_error *error)
{
    const uint32_t own_count = kkh_assets_count(assets, KKH_ASSET_HAIRSTYLE);
    style_list list;
    KKH_TRY(read_built_in(&styles->arena, own_count, &list, error));
    const style_list built_in = list;
    for (uint32_t i = 0; i < own_count; i++) {
        const char *name = kkh_assets_at(assets, KKH_ASSET_HAIRSTYLE, i)->name;
        const uint32_t replaced = find_in(&built_in, name);
        kkh_style *style = &list.items[replaced == KKH_NONE ? list.count++ : replaced];
        KKH_TRY(read_own(assets, name, &styles->arena.allocator, style, error));
    }
    styles->items = KKH_NEW(&styles->arena, kkh_hairstyle,
                            (size_t)list.count + kkh_assets_count(assets, KKH_ASSET_FITTED));
    if (!styles->items)
        return kkh_fail_memory(error);
    styles->count = list.count;
    for (uint32_t i = 0; i < list.count; i++)
        styles->items[i] = (kkh_hairstyle){list.items[i].name, list.items[i].label, list.items[i].group};
    return list_fitted(styles, KKH_LOOK_HAIR, assets, error);
}

typedef kkh_status style_lister(kkh_hairstyles *styles, const kkh_assets *assets, kkh_error *error);

static kkh_hairstyles *create(style_lister *list, const kkh_assets *assets, const kkh_allocator *allocator,
                              kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_hairstyles *styles = KKH_NEW(&arena, kkh_hairstyles, 1);
    if (!styles) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    styles->arena = arena;
    if (list(styles, assets, error) == KKH_OK)
        return styles;
    kkh_hairstyles_destroy(styles);
    return NULL;
}

kkh_hairstyles *kkh_hairstyles_create(const kkh_assets *assets, const kkh_allocator *allocator,
                                      kkh_error *error)
{
    return create(list_styles, assets, allocator, error);
}

kkh_hairstyles *kkh_beards_create(const kkh_assets *assets, const kkh_allocator *allocator, kkh_error *error)
{
    return create(list_beards, assets, allocator, error);
}

void kkh_hairstyles_destroy(kkh_hairstyles *styles)
{
    if (styles)
        kkh_arena_release(&styles->arena);
}

uint32_t kkh_hairstyles_count(const kkh_hairstyles *styles)
{
    return styles ? styles->count : 0;
}

const kkh_hairstyle *kkh_hairstyles_at(const kkh_hairstyles *styles, uint32_t index)
{
    return index < kkh_hairstyles_count(styles) ? &styles->items[index] : NULL;
}
