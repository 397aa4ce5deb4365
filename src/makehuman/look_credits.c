/* Which of a catalogue's files a look wears, for its credits. */
#include "catalogue/credits.h"
#include "makehuman/load.h"

enum {
    MOST_WORN = KKH_LOOK_ITEMS
};

typedef struct worn_list {
    const kkh_look *look;
    const kkh_assets *assets;
    uint32_t count;
    const kkh_asset *items[MOST_WORN];
} worn_list;

/* Follows a bake's choice: a sound asset, on a body that a look made, or else a fitted one or a recipe. */
static kkh_status add_worn(worn_list *worn, kkh_asset_kind kind, const kkh_look_item *item, kkh_error *error)
{
    const kkh_asset_entry *entry = worn->look->pack ? kkh_assets_choose(worn->assets, kind, item) : NULL;
    const kkh_loaded_asset *loaded = NULL;
    const kkh_status status =
        entry ? kkh_asset_load(worn->assets, entry, &loaded, NULL) : KKH_ERROR_NOT_FOUND;
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK || (kind == KKH_ASSET_SKIN && !kkh_asset_skin_shows(loaded)) ||
        (kkh_look_is_minor(worn->look) && kkh_asset_is_for_adults(loaded, kind)))
        entry = NULL;
    if (!entry)
        entry = kkh_assets_choose_fitted(worn->assets, item);
    if (!entry && (kind == KKH_ASSET_CLOTHES || kind == KKH_ASSET_HAIR))
        entry = kkh_assets_choose(
            worn->assets, kind == KKH_ASSET_HAIR ? KKH_ASSET_HAIRSTYLE : KKH_ASSET_GARMENT_RECIPE, item);
    for (uint32_t at = 0; entry && at < worn->count; at++)
        entry = worn->items[at] == &entry->shown ? NULL : entry;
    if (entry)
        worn->items[worn->count++] = &entry->shown;
    return KKH_OK;
}

static kkh_status list_worn(worn_list *worn, kkh_error *error)
{
    const kkh_look *look = worn->look;
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++)
        KKH_TRY(add_worn(worn, KKH_ASSET_CLOTHES, kkh_look_at(look, KKH_LOOK_CLOTHES, at), error));
    KKH_TRY(add_worn(worn, KKH_ASSET_HAIR, kkh_look_hair(look), error));
    const kkh_asset_entry *beard =
        kkh_assets_choose_fitted(worn->assets, kkh_look_at(look, KKH_LOOK_BEARD, 0));
    if (beard)
        worn->items[worn->count++] = &beard->shown;
    for (uint32_t at = 0; look->pack && at < kkh_look_count(look, KKH_LOOK_MARKS); at++) {
        const kkh_asset_entry *mark =
            kkh_assets_choose(worn->assets, KKH_ASSET_MARK, kkh_look_at(look, KKH_LOOK_MARKS, at));
        if (mark)
            worn->items[worn->count++] = &mark->shown;
    }
    for (uint32_t slot = 0; slot < KKH_ASSET_SLOTS; slot++)
        KKH_TRY(add_worn(worn, kkh_asset_kind_of_slot((kkh_look_slot)slot),
                         kkh_look_at(look, (kkh_look_slot)slot, 0), error));
    return KKH_OK;
}

kkh_buffer *kkh_look_credits(const kkh_look *look, const kkh_assets *assets, kkh_error *error)
{
    if (!look) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the look is NULL");
        return NULL;
    }
    worn_list worn = {.look = look, .assets = assets};
    return list_worn(&worn, error) == KKH_OK ? kkh_credits_write(look, assets, worn.items, worn.count, error)
                                             : NULL;
}
