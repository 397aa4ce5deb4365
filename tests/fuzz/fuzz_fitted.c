/* A .kkhasset. One that is sound is worn by a person, and now and then by a body that no look made. */
#include "body/check.h"

#include <kkhuman/kkhuman.h>

#include <stdlib.h>

static void check_and_destroy(kkh_human *human)
{
    if (human && kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
        abort();
    kkh_human_destroy(human);
}

static void wear(const kkh_pack *pack, const kkh_assets *assets, const char *name, uint32_t choice)
{
    kkh_bake_options options = {.size = sizeof options,
                                .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_look *look = kkh_look_create(pack, NULL);
    kkh_human *bare = choice % 4 == 0 ? kkh_bake(look, &options, NULL) : NULL;
    (void)kkh_look_wear(look, name, NULL, NULL);
    (void)kkh_look_set_hair(look, name, NULL);
    (void)kkh_look_add_item(look, KKH_LOOK_BEARD, name, NULL);
    options.assets = assets;
    options.lod = choice / 4 % 2;
    check_and_destroy(bare ? kkh_dress(kkh_human_body(bare), look, &options, NULL)
                           : kkh_bake(look, &options, NULL));
    kkh_human_destroy(bare);
    kkh_look_destroy(look);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    if (!pack && getenv("KKH_PACK"))
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    kkh_assets *assets = kkh_assets_open_memory(&(kkh_memory_file){"it.kkhasset", data, size}, 1, NULL, NULL);
    const kkh_asset *asset = kkh_assets_at(assets, KKH_ASSET_FITTED, 0);
    uint32_t sum = 0;
    for (size_t at = 0; at < size; at++)
        sum += data[at];
    if (asset && kkh_assets_preload(assets, asset, NULL) == KKH_OK && pack)
        wear(pack, assets, asset->name, sum);
    kkh_assets_destroy(assets);
    return 0;
}
