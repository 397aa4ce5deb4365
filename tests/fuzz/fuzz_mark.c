/* A game's mark: the input is tried as its JSON, and as its PNG. One that is sound is worn. */
#include "base/file.h"
#include "body/check.h"

#include <kkhuman/kkhuman.h>

#include <stdlib.h>

static void wear(const kkh_assets *assets, const char *name, uint32_t level)
{
    static kkh_pack *pack;
    if (!pack && getenv("KKH_PACK"))
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    kkh_look *look = pack ? kkh_look_create(pack, NULL) : NULL;
    if (kkh_look_add_item(look, KKH_LOOK_MARKS, name, NULL) == KKH_OK) {
        const kkh_bake_options options = {.size = sizeof options, .assets = assets, .lod = level};
        kkh_human *human = kkh_bake(look, &options, NULL);
        if (!human || kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
            abort();
        kkh_human_destroy(human);
    }
    kkh_look_destroy(look);
}

static void try_files(kkh_bytes json, kkh_bytes png)
{
    const kkh_memory_file files[] = {{"flag.json", json.data, json.size}, {"flag.png", png.data, png.size}};
    kkh_assets *assets = kkh_assets_open_memory(files, 2, NULL, NULL);
    const kkh_asset *mark = kkh_assets_at(assets, KKH_ASSET_MARK, 0);
    if (mark && kkh_assets_preload(assets, mark, NULL) == KKH_OK)
        wear(assets, mark->name, (uint32_t)(json.size + png.size) % 4);
    kkh_assets_destroy(assets);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_arena arena = kkh_arena_make(NULL);
    const bool is_png = size > 0 && data[0] == 0x89;
    kkh_bytes other;
    if (kkh_file_read(is_png ? KKH_FUZZ_FIXTURES "/mark/flag.json" : KKH_FUZZ_FIXTURES "/mark/flag.png",
                      1 << 20, &arena, &other, NULL) != KKH_OK)
        abort();
    const kkh_bytes input = {data, size};
    try_files(is_png ? other : input, is_png ? input : other);
    kkh_arena_release(&arena);
    return 0;
}
