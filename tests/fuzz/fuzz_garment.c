/* A garment's recipe or an accessory. One that reads is cut on the reference body and worn. */
#include "accessory/recipe.h"
#include "body/check.h"
#include "garment/recipe/recipe.h"

#include <kkhuman/kkhuman.h>

#include <stdlib.h>
#include <string.h>

enum {
    CUTS_TO_A_PACK = 32 /* it keeps every garment that it cuts */
};

static void wear(const kkh_pack *pack, const kkh_memory_file *file, const char *name)
{
    kkh_assets *assets = kkh_assets_open_memory(file, 1, NULL, NULL);
    kkh_look *look = kkh_look_create(pack, NULL);
    (void)kkh_look_wear(look, name, NULL, NULL);
    const kkh_bake_options options = {.size = sizeof options,
                                      .assets = assets,
                                      .lod = (uint32_t)(file->size % 4),
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &options, NULL);
    if (!human || kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
        abort();
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
}

static bool read_name(kkh_bytes json, char name[KKH_LOOK_NAME_SIZE])
{
    kkh_recipe recipe;
    kkh_accessory accessory;
    kkh_arena arena = kkh_arena_make(NULL);
    const bool is_accessory = kkh_accessory_read(&arena, json, &accessory, NULL) == KKH_OK;
    kkh_arena_release(&arena);
    if (!is_accessory && kkh_recipe_read(json, NULL, &recipe, NULL) != KKH_OK)
        return false;
    memcpy(name, is_accessory ? accessory.name : recipe.name, KKH_LOOK_NAME_SIZE);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    static uint32_t cuts;
    char name[KKH_LOOK_NAME_SIZE];
    if (!read_name((kkh_bytes){data, size}, name) || !getenv("KKH_PACK"))
        return 0;
    if (cuts++ % CUTS_TO_A_PACK == 0) {
        kkh_pack_destroy(pack);
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    }
    if (pack)
        wear(pack, &(kkh_memory_file){"garment.json", data, size}, name);
    return 0;
}
