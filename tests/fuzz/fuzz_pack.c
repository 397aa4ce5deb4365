#include <kkhuman/kkhuman.h>

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        CHECKSUM_CHUNK = 76
    };
    uint8_t *copy = malloc(size + (size == 0));
    if (!copy)
        return 0;
    memcpy(copy, data, size);
    if (size > CHECKSUM_CHUNK && memcmp(copy + size - CHECKSUM_CHUNK, "CSUM", 4) == 0) {
        const uint32_t sum = (uint32_t)crc32(0, copy, (uInt)size - 4); /* or nothing behind it is reached */
        memcpy(copy + size - 4, &sum, sizeof sum);
    }
    kkh_pack *pack = kkh_pack_open_memory(copy, size, NULL, NULL);
    free(copy);
    kkh_look *look = pack ? kkh_look_create(pack, NULL) : NULL;
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_TANGENTS |
                                               (size % 3 ? KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE : 0u),
                                      .lod = (uint32_t)(size / 4 % 4)};
    kkh_human *human = look ? kkh_bake(look, &options, NULL) : NULL;
    if (human) {
        kkh_measures measures;
        (void)kkh_look_randomise(
            look, size,
            &(kkh_random_options){.size = sizeof(kkh_random_options), .aspects = KKH_RANDOM_SHAPE}, NULL);
        (void)kkh_reshape(human, look, NULL, NULL);
        (void)kkh_human_measure(human, &measures, NULL);
    }
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    return 0;
}
