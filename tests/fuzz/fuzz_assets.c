/* A catalogue from memory: .mhclo, .proxy, OBJ, .mhmat, .mhw and recipes' heads. All that it lists is worn.
 */
#include "asset_bundle.h"
#include "body/check.h"

#include <stdlib.h>

static const char *first_name(const kkh_assets *assets, kkh_asset_kind kind)
{
    const kkh_asset *asset = kkh_assets_at(assets, kind, 0);
    return asset ? asset->name : NULL;
}

static void wear_all(const kkh_pack *pack, const kkh_assets *assets, uint32_t lod)
{
    kkh_look *look = kkh_look_create(pack, NULL);
    for (uint32_t at = 0; at < kkh_assets_count(assets, KKH_ASSET_CLOTHES); at++)
        (void)kkh_look_wear(look, kkh_assets_at(assets, KKH_ASSET_CLOTHES, at)->name, NULL, NULL);
    (void)kkh_look_set_hair(look, first_name(assets, KKH_ASSET_HAIR), NULL);
    (void)kkh_look_set_asset(look, KKH_LOOK_SKIN, first_name(assets, KKH_ASSET_SKIN), NULL);
    (void)kkh_look_set_asset(look, KKH_LOOK_PROXY, first_name(assets, KKH_ASSET_PROXY), NULL);
    const kkh_bake_options options = {.size = sizeof options,
                                      .assets = assets,
                                      .lod = lod,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &options, NULL);
    if (human && kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
        abort();
    kkh_buffer_destroy(kkh_look_credits(look, assets, NULL));
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    if (!pack && getenv("KKH_PACK"))
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    asset_bundle bundle;
    asset_bundle_split(&bundle, (const char *)data, size);
    kkh_assets *assets = kkh_assets_open_memory(bundle.files, bundle.count, NULL, NULL);
    bool any_sound = false;
    for (uint32_t kind = 0; kind <= KKH_ASSET_SKIN; kind++)
        for (uint32_t at = 0; at < kkh_assets_count(assets, (kkh_asset_kind)kind); at++)
            any_sound |=
                kkh_assets_preload(assets, kkh_assets_at(assets, (kkh_asset_kind)kind, at), NULL) == KKH_OK;
    if (pack && any_sound)
        wear_all(pack, assets, (uint32_t)(size % 2));
    kkh_assets_destroy(assets);
    return 0;
}
