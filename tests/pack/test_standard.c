/* The standard pack against the figures that kk-engine's description gives for it. */
#include "support/support.h"

#include "pack/read.h"

#include <stdlib.h>
#include <string.h>

static void the_standard_pack_has_makehumans_counts(void **state)
{
    (void)state;
    const kkh_pack *pack = test_makehuman_pack();
    assert_int_equal(pack->info.vertex_count, 19158);
    assert_int_equal(pack->uv_count, 21334);
    assert_int_equal(pack->face_count, 18486);
    assert_int_equal(pack->group_count, 172);
    assert_int_equal(pack->info.target_count, 1280);
    assert_int_equal(pack->macro_target_count, 564);
    assert_int_equal(pack->info.slider_count, 291);
    assert_int_equal(pack->info.bone_count, 163);
    assert_int_equal(pack->joint_count, 326);
    assert_int_equal(pack->slider_key, 0x93EC);
    size_t described = 0;
    size_t paired = 0;
    size_t weights = 0;
    for (uint32_t slider = 0; slider < 291; slider++) {
        described += kkh_pack_slider(pack, slider)->description[0] != '\0';
        paired += kkh_pack_slider(pack, slider)->mirror != KKH_NONE;
    }
    for (uint32_t bone = 0; bone < 163; bone++)
        weights += pack->bones[bone].weight_count;
    assert_int_equal(described, 35);
    assert_int_equal(paired, 2 * 61);
    assert_int_equal(weights, 57107);
    assert_string_equal(kkh_pack_slider(pack, 2)->label, "Head fat");
}

/* Rebuilds kk-engine's target block from our layers, so one hash shows that all 1,280 targets are exact. */
static void every_target_is_exact(void **state)
{
    (void)state;
    const kkh_pack *pack = test_makehuman_pack();
    kkh_writer records = {0};
    kkh_writer planes[8] = {{.size = 0}};
    int16_t *offsets = KKH_NEW(&records.arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    uint16_t *entries = KKH_NEW(&records.arena, uint16_t, 4 * (size_t)pack->info.vertex_count);
    kkh_write_u32(&records, pack->info.target_count);
    for (uint32_t target = 0; target < pack->info.target_count; target++) {
        kkh_layers_expand(&pack->layers, target, offsets);
        size_t count = 0;
        for (size_t vertex = 0, previous = 0; vertex < pack->info.vertex_count; vertex++) {
            if ((offsets[3 * vertex] | offsets[3 * vertex + 1] | offsets[3 * vertex + 2]) == 0)
                continue;
            entries[4 * count] = (uint16_t)(vertex - previous);
            memcpy(entries + 4 * count++ + 1, offsets + 3 * vertex, 3 * sizeof *offsets);
            previous = vertex;
        }
        kkh_write_name(&records, pack->layers.targets[target].name);
        kkh_write_padding(&records, 0);
        kkh_write_u32(&records, (uint32_t)count);
        for (size_t plane = 0; plane < 8; plane++) {
            uint8_t *bytes = kkh_write_space(&planes[plane], count);
            for (size_t entry = 0; entry < count; entry++)
                bytes[entry] = ((const uint8_t *)entries)[8 * entry + plane];
        }
    }
    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, records.data, records.size);
    kkh_arena_release(&records.arena);
    for (size_t plane = 0; plane < 8; plane++) {
        kkh_sha256_add(&hash, planes[plane].data, planes[plane].size);
        kkh_arena_release(&planes[plane].arena);
    }
    const kkh_digest digest = kkh_sha256_end(&hash);
    assert_string_equal(digest.hex, "eccab431fb103ed8273572c1441a390faa0f0d4c6c10c275e8fc6a5e95295a4a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_standard_pack_has_makehumans_counts),
                                       cmocka_unit_test(every_target_is_exact)};
    return RUN_TESTS(tests);
}
