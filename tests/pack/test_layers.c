#include "support/support.h"

#include "base/kernel.h"
#include "base/random.h"
#include "pack/layers.h"

enum {
    BLOCKS = 2,
    VERTICES = BLOCKS * KKH_BLOCK,
    LAYERS = 2 * 17 /* each width of value, scattered and then as steps */
};

/* MakeHuman's targets never need the widest codes. */
static void every_kernel_reads_back_values_of_every_width(void **state)
{
    (void)state;
    static const uint16_t blocks[BLOCKS] = {0, 1};
    static int16_t values[LAYERS][BLOCKS * KKH_BLOCK_VALUES];
    uint16_t firsts[VERTICES], seconds[VERTICES];
    kkh_layer each[LAYERS];
    kkh_random random = {1};
    for (size_t slot = 0; slot < VERTICES; slot++) {
        firsts[slot] = (uint16_t)slot;
        seconds[slot] = KKH_NO_VERTEX;
    }
    for (size_t layer = 0; layer < LAYERS; layer++) {
        const uint32_t range = 1u << layer / 2;
        uint32_t last[3] = {0};
        for (size_t at = 0; at < KKH_COUNT_OF(values[0]); at++) {
            uint32_t *value = &last[at / KKH_BLOCK % 3];
            *value = (layer % 2 ? *value : 0) + kkh_random_below(&random, range) - range / 2;
            values[layer][at] = (int16_t)*value;
        }
        each[layer] = (kkh_layer){BLOCKS, blocks, values[layer]};
    }
    kkh_writer chunk = {0};
    kkh_layers_encode(&(kkh_layers){VERTICES, BLOCKS, {firsts, seconds}, LAYERS, each, 0, NULL}, &chunk);
    const kkh_bytes stored = {kkh_arena_copy(&chunk.arena, chunk.data, chunk.size, 1), chunk.size};
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kernel <= KKH_KERNEL_AVX512; kernel++) {
        if (kkh_kernel_resolve(kernel, &(kkh_kernel){0}, NULL) != KKH_OK)
            continue;
        kkh_layers read;
        assert_int_equal(kkh_layers_decode(&chunk.arena, stored, VERTICES, kernel, &read, NULL), KKH_OK);
        for (size_t layer = 0; layer < LAYERS; layer++)
            assert_memory_equal(read.layers[layer].values, values[layer], sizeof values[layer]);
        assert_int_equal(kkh_layers_decode(&chunk.arena, (kkh_bytes){stored.data, stored.size - 1}, VERTICES,
                                           kernel, &read, NULL),
                         KKH_ERROR_FORMAT);
    }
    kkh_arena_release(&chunk.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_reads_back_values_of_every_width)};
    return RUN_TESTS(tests);
}
