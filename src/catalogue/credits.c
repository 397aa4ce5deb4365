#include "catalogue/credits.h"

#include "base/json.h"
#include "catalogue/entries.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_PACK_VALUES = 1 << 16
};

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

kkh_buffer *kkh_credits_write(const kkh_look *look, const kkh_assets *assets, const kkh_asset *const *worn,
                              uint32_t count, kkh_error *error)
{
    cJSON *pack_credits = NULL;
    if (read_pack_credits(look->pack, &pack_credits, error) != KKH_OK)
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
    for (uint32_t at = 0; at < count; at++)
        write_asset(&json, worn[at]);
    kkh_json_end_array(&json);
    kkh_json_end_object(&json);
    cJSON_Delete(pack_credits);
    return kkh_writer_finish(&out, error);
}
