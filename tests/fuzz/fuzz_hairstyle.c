/* A hairstyle's recipe. One that reads is grown within its budget, and swung. */
#include "body/check.h"
#include "hair/style/style.h"

#include <kkhuman/kkhuman.h>

#include <stdlib.h>
#include <string.h>

enum {
    STYLES_TO_A_PACK = 48 /* it keeps every picture that it draws */
};

static void swing(const kkh_human *human)
{
    kkh_hair *hair = kkh_hair_create(human, NULL, NULL);
    if (!hair)
        return;
    const size_t floats = 3 * (size_t)kkh_hair_vertices(hair).count;
    float *vertices = malloc(2 * floats * sizeof *vertices);
    const kkh_hair_frame frame = {.size = sizeof frame, .seconds = 0.04f, .wind = {9.0f}};
    if (!vertices || kkh_hair_step(hair, &frame, NULL) != KKH_OK)
        abort();
    kkh_hair_write_vertices(hair, vertices, vertices + floats, 0);
    for (size_t i = 0; i < 2 * floats; i++)
        if (!(fabsf(vertices[i]) < 50.0f))
            abort();
    free(vertices);
    kkh_hair_destroy(hair);
}

static void wear(const kkh_pack *pack, const kkh_memory_file *file, const char *name)
{
    static const uint32_t budgets[] = {15000, 40, 900, 4000, 50000};
    kkh_assets *assets = kkh_assets_open_memory(file, 1, NULL, NULL);
    kkh_look *look = kkh_look_create(pack, NULL);
    (void)kkh_look_set_hair(look, name, NULL);
    (void)kkh_look_set_hair_length(look, (float)(file->size % 3));
    const kkh_bake_options options = {.size = sizeof options,
                                      .assets = assets,
                                      .hair_triangles = budgets[file->size % 5],
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &options, NULL);
    if (!human || kkh_body_check(kkh_human_body(human), NULL) != KKH_OK)
        abort();
    const kkh_body *body = kkh_human_body(human);
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < body->surface_count; i++)
        triangles += strcmp(body->surfaces[i].name, "hair") == 0 ? body->surfaces[i].index_count / 3 : 0;
    if (triangles > options.hair_triangles)
        abort();
    swing(human);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    static uint32_t grown;
    kkh_style style;
    if (kkh_style_parse((kkh_bytes){data, size}, NULL, &style, NULL) != KKH_OK || !getenv("KKH_PACK"))
        return 0;
    if (grown++ % STYLES_TO_A_PACK == 0) {
        kkh_pack_destroy(pack);
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    }
    if (pack)
        wear(pack, &(kkh_memory_file){"hairstyle.json", data, size}, style.name);
    return 0;
}
