#include "extended.h"

#include <stdlib.h>
#include <string.h>

test_text notes;

kkh_pack *extend_with_files(const kkh_memory_file *files, size_t count)
{
    kkh_error error;
    const kkh_reporter reporter = test_log_notes(&notes);
    kkh_assets *assets = kkh_assets_open_memory(files, count, NULL, &error);
    kkh_pack *pack = assets ? kkh_pack_extend(test_pack(), assets, &reporter, &error) : NULL;
    kkh_assets_destroy(assets);
    if (!pack)
        fail_msg("%s", error.message);
    return pack;
}

kkh_pack *extend_with(const char *path, ...)
{
    kkh_memory_file files[16];
    size_t count = 0;
    va_list arguments;
    va_start(arguments, path);
    for (; path && count < KKH_COUNT_OF(files); path = va_arg(arguments, const char *)) {
        const char *text = va_arg(arguments, const char *);
        files[count++] = (kkh_memory_file){path, text, strlen(text)};
    }
    va_end(arguments);
    return extend_with_files(files, count);
}

kkh_buffer *copy_of_target(const char *name)
{
    const kkh_pack *pack = test_pack();
    kkh_writer out = {0};
    int16_t *dense = KKH_NEW(&out.arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    assert_int_not_equal(kkh_pack_find_target(pack, name), KKH_NONE);
    kkh_layers_expand(&pack->layers, kkh_pack_find_target(pack, name), dense);
    for (const int16_t *by = dense; by < dense + 3 * (size_t)pack->info.vertex_count; by += 3)
        if (by[0] != 0 || by[1] != 0 || by[2] != 0)
            kkh_write_format(&out, "%d %de-3 %de-3 %de-3\n", (int)(by - dense) / 3, by[0], by[1], by[2]);
    return kkh_writer_finish(&out, NULL);
}

float *shape_with(const kkh_pack *pack, const char *slider, float value)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    if (slider && kkh_look_set(&look, slider, value) != KKH_OK)
        fail_msg("there is no slider %s: %s", slider, notes.text);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    float *positions = malloc(3 * sizeof(float) * pack->info.vertex_count);
    assert_int_equal(kkh_human_pack_positions(human, positions), KKH_OK);
    kkh_human_destroy(human);
    return positions;
}

float farthest_apart(const float *a, const float *b, uint32_t first, uint32_t end)
{
    float farthest = 0.0f;
    for (uint32_t vertex = first; vertex < end; vertex++)
        farthest = kkh_max(farthest, kkh_v3_distance(kkh_v3_at(a, vertex), kkh_v3_at(b, vertex)));
    return farthest;
}

const kkh_slider *slider_named(const kkh_pack *pack, const char *name)
{
    kkh_error error;
    const kkh_slider *slider = kkh_pack_slider(pack, kkh_pack_find_slider(pack, name, &error));
    if (!slider)
        fail_msg("%s %s", error.message, notes.text);
    return slider;
}
