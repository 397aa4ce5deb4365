/* credits.json for one character. */
#include "base/json.h"
#include "makehuman/load.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_WORN = KKH_LOOK_GARMENTS + KKH_ASSET_SLOTS + 1,
    MOST_PACK_VALUES = 1 << 16
};

typedef struct worn_list {
    const kkh_look *look;
    const kkh_assets *assets;
    uint32_t count;
    const kkh_asset *items[MOST_WORN];
} worn_list;

/* Follows a bake's choice: a sound asset, on a body that a look made, or else a recipe. */
static kkh_status add_worn(worn_list *worn, kkh_asset_kind kind, const kkh_look_item *item, kkh_error *error)
{
    const kkh_asset_entry *entry = worn->look->pack ? kkh_assets_choose(worn->assets, kind, item) : NULL;
    const kkh_loaded_asset *loaded = NULL;
    const kkh_status status =
        entry ? kkh_asset_load(worn->assets, entry, &loaded, NULL) : KKH_ERROR_NOT_FOUND;
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK || (kind == KKH_ASSET_SKIN && !kkh_asset_skin_shows(loaded)))
        entry = NULL;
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
    for (uint32_t slot = 0; slot < KKH_ASSET_SLOTS; slot++)
        KKH_TRY(add_worn(worn, kkh_asset_kind_of_slot((kkh_look_slot)slot),
                         kkh_look_at(look, (kkh_look_slot)slot, 0), error));
    return KKH_OK;
}

static void write_asset(kkh_json_writer *json, const kkh_asset *asset)
{
    static const char *const kind_names[KKH_ASSET_KINDS] = {"Clothes", "Hair",    "Eyebrows", "Eyelashes",
                                                            "Eyes",    "Teeth",   "Tongue",   "Body mesh",
                                                            "Skin",    "Garment", "Hairstyle"};
    char what[320];
    (void)snprintf(what, sizeof what, "%s: %s", kind_names[asset->kind], asset->name);
    kkh_json_begin_object(json, NULL);
    kkh_json_string(json, "what", what);
    kkh_json_string(json, "authors", asset->author[0] ? asset->author : "not stated");
    kkh_json_string(json, "licence", asset->licence[0] ? asset->licence : "not stated");
    kkh_json_string(json, "url", asset->homepage);
    kkh_json_begin_object(json, "source");
    kkh_json_string(json, "file", asset->path);
    if (asset->uuid[0])
        kkh_json_string(json, "uuid", asset->uuid);
    kkh_json_end_object(json);
    kkh_json_end_object(json);
}

static kkh_status read_pack_credits(const kkh_pack *pack, cJSON **credits, kkh_error *error)
{
    const char *text = pack ? pack->info.credits : NULL;
    if (!text || text[0] == '\0')
        return KKH_OK;
    const kkh_status status =
        kkh_json_parse(text, strlen(text), MOST_PACK_VALUES, &pack->arena.allocator, credits, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "the pack's credits");
    return status;
}

kkh_buffer *kkh_look_credits(const kkh_look *look, const kkh_assets *assets, kkh_error *error)
{
    if (!look) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the look is NULL");
        return NULL;
    }
    worn_list worn = {.look = look, .assets = assets};
    cJSON *pack_credits = NULL;
    if (list_worn(&worn, error) != KKH_OK || read_pack_credits(look->pack, &pack_credits, error) != KKH_OK)
        return NULL;
    const kkh_arena *owner = look->pack ? &look->pack->arena : assets ? &assets->arena : &look->arena;
    kkh_writer out = {.arena = kkh_arena_make(&owner->allocator)};
    kkh_json_writer json = {.out = &out, .indented = true};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, "format", "kk-human-credits");
    kkh_json_integer(&json, "version", 1);
    kkh_json_begin_array(&json, "assets");
    const cJSON *entries = kkh_json_get(pack_credits, "assets");
    for (const cJSON *entry = entries ? entries->child : NULL; entry; entry = entry->next)
        kkh_json_copy(&json, NULL, entry);
    for (uint32_t at = 0; at < worn.count; at++)
        write_asset(&json, worn.items[at]);
    kkh_json_end_array(&json);
    kkh_json_end_object(&json);
    cJSON_Delete(pack_credits);
    return kkh_writer_finish(&out, error);
}
