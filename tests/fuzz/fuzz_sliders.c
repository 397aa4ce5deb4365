/* A custom/ folder from memory: targets, sculpts, shape keys and settings. It is read for the tiny pack,
 * whose whole body fits in an input, and then baked with every slider at one end. */
#include "asset_bundle.h"
#include "body/check.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *cooked;
    if (!cooked)
        cooked = kkh_pack_open(KKH_FUZZ_FIXTURES "/release-1/tiny.kkhpack", NULL, NULL);
    if (!cooked)
        abort();
    asset_bundle bundle;
    asset_bundle_split(&bundle, (const char *)data, size);
    kkh_assets *assets = kkh_assets_open_memory(bundle.files, bundle.count, NULL, NULL);
    kkh_pack *pack = kkh_pack_extend(cooked, assets, NULL, NULL);
    kkh_look *look = kkh_look_create(pack, NULL);
    if (!pack || !look)
        abort();
    for (uint32_t slider = kkh_pack_get_info(cooked)->slider_count; kkh_pack_slider(pack, slider); slider++)
        (void)kkh_look_set_at(look, slider, size % 2 ? 1.0f : -1.0f);
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &options, NULL);
    if (human && kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
        abort();
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    kkh_assets_destroy(assets);
    return 0;
}
