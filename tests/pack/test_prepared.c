/* The test's pack may be lean, so this cooks a few parts of its own. */
#include "support/people.h"

#include "pack/archive_mesh.h"
#include "pack/trailer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MANNEQUIN_BYTES = 2000000 /* at least; a pack holds it only if it had to cut a garment */
};

static struct {
    kkh_writer file;
    size_t lean_size;
    uint64_t hash;
    size_t lean_memory;
} cooked;

/* Within the mobile budget, so that the skin is thinned too. A face and hair read the surveys. */
static uint64_t bake_hash(const kkh_pack *pack)
{
    kkh_look look = random_look(pack, 1, KKH_RANDOM_SHAPE);
    assert_int_equal(kkh_look_wear(&look, "polo", NULL, NULL), KKH_OK);
    assert_int_equal(kkh_look_set_hair(&look, "short", NULL), KKH_OK);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(KKH_BUDGET_MOBILE)}});
    const uint64_t hash = hash_of_human(human);
    kkh_human_destroy(human);
    return hash;
}

static kkh_pack *open_bytes(const uint8_t *data, size_t size)
{
    kkh_pack *pack = kkh_pack_open_memory(data, size, NULL, NULL);
    assert_non_null(pack);
    return pack;
}

static void cook_once(void)
{
    (void)test_pack();
    if (cooked.file.size > 0)
        return;
    kkh_bytes lean;
    assert_int_equal(kkh_read_without_trailer(test_pack_path(), &cooked.file.arena, &lean, NULL), KKH_OK);
    kkh_write_bytes(&cooked.file, lean.data, lean.size);
    cooked.lean_size = lean.size;
    kkh_pack *pack = open_bytes(lean.data, lean.size);
    kkh_recorder recorder = {0};
    const kkh_prepared recording = {.recorder = &recorder};
    pack->prepared = &recording;
    cooked.hash = bake_hash(pack);
    cooked.lean_memory = kkh_pack_memory(pack);
    assert_int_equal(kkh_recorder_finish(&recorder, pack, SIZE_MAX, &cooked.file, NULL), KKH_OK);
    kkh_pack_destroy(pack);
}

static void check_and_close(kkh_pack *pack, bool is_cut)
{
    assert_non_null(pack);
    assert_string_equal(pack->info.id, test_pack()->info.id);
    assert_int_equal(bake_hash(pack), cooked.hash);
    assert_int_equal(kkh_pack_memory(pack) > cooked.lean_memory - MANNEQUIN_BYTES, is_cut);
    kkh_pack_destroy(pack);
}

static void parts_from_memory_or_a_file_give_the_same_bits(void **state)
{
    (void)state;
    cook_once();
    check_and_close(open_bytes(cooked.file.data, cooked.file.size), false);
    const test_path path = test_scratch_path("prepared.kkhpack");
    test_write_file(path.text, cooked.file.data, cooked.file.size);
    check_and_close(kkh_pack_open(path.text, NULL, NULL), false);

    kkh_pack *replaced = kkh_pack_open(path.text, NULL, NULL);
    test_write_file(path.text, cooked.file.data + 1, cooked.file.size - 1);
    check_and_close(replaced, true);
}

static kkh_trailer_footer footer_of(const uint8_t *file, size_t size)
{
    kkh_trailer_footer footer;
    memcpy(&footer, file + size - sizeof footer, sizeof footer);
    return footer;
}

static void set_generator_version(uint8_t *file, size_t size, const char *version)
{
    kkh_trailer_footer footer = footer_of(file, size);
    uint8_t *directory = file + size - sizeof footer - footer.directory_size;
    memcpy(directory, version, KKH_DIGEST_DIGITS);
    footer.directory_checksum = kkh_checksum(directory, footer.directory_size);
    footer.checksum = kkh_checksum(&footer, offsetof(kkh_trailer_footer, checksum));
    memcpy(file + size - sizeof footer, &footer, sizeof footer);
}

static void stale_cut_or_damaged_parts_give_them_too(void **state)
{
    (void)state;
    cook_once();
    const size_t size = cooked.file.size;
    uint8_t *copy = kkh_arena_copy(&cooked.file.arena, cooked.file.data, size, 1);
    check_and_close(open_bytes(copy, size - 100), true);
    copy[cooked.lean_size + 50] ^= 1;
    check_and_close(open_bytes(copy, size), true);
    copy[cooked.lean_size + 50] ^= 1;
    set_generator_version(copy, size, test_pack()->info.id);
    check_and_close(open_bytes(copy, size), true);
}

static void archive_as_bytes(kkh_archive *archive, void *object)
{
    kkh_writer *bytes = object;
    if (!archive->out)
        (void)kkh_write_space(bytes, archive->in.bytes.size);
    kkh_archive_bytes(archive, bytes->data, bytes->size);
}

/* A modder's parts have sound checksums. Asserts and sanitizers see any number that is trusted. */
static void parts_with_wrong_numbers_are_safe_to_bake(void **state)
{
    (void)state;
    cook_once();
    kkh_pack *pack = open_bytes(cooked.file.data, cooked.file.size);
    const kkh_prepared *sound = pack->prepared;
    kkh_random random = {1};
    uint32_t changed = 0;
    for (uint32_t round = 0; round < 16; round++) {
        kkh_recorder recorder = {0};
        const kkh_prepared recording = {.recorder = &recorder};
        for (uint32_t at = 0; at < sound->count; at++) {
            kkh_writer bytes = {0};
            bool found = false;
            pack->prepared = sound;
            assert_int_equal(
                kkh_prepared_read(pack, sound->names[at].name, archive_as_bytes, &bytes, &found, NULL),
                KKH_OK);
            assert_true(found);
            if (at == round % sound->count) {
                const uint32_t place = kkh_random_below(&random, (uint32_t)bytes.size * 2 / 3);
                bytes.data[place] = (uint8_t)(bytes.data[place] ^ (1 + kkh_random_below(&random, 127)));
            }
            pack->prepared = &recording;
            kkh_prepared_record(pack, sound->names[at].name, 0, archive_as_bytes, &bytes);
            kkh_arena_release(&bytes.arena);
        }
        kkh_writer trailer = {0};
        assert_int_equal(kkh_recorder_finish(&recorder, pack, SIZE_MAX, &trailer, NULL), KKH_OK);
        assert_int_equal(kkh_prepared_open_memory(pack, (kkh_bytes){trailer.data, trailer.size}, NULL),
                         KKH_OK);
        kkh_arena_release(&trailer.arena);
        (void)kkh_pack_trim(pack);
        changed += bake_hash(pack) != cooked.hash;
    }
    assert_in_range(changed, 1, 15); /* some are taken, and some refused */
    kkh_pack_destroy(pack);
}

static void archive_sample(kkh_archive *archive, void *object)
{
    uint32_t *numbers = object;
    kkh_archive_count(archive, &numbers[0], 1000);
    kkh_archive_ids(archive, numbers + 1, 3, 1, 1000);
    kkh_archive_indices(archive, numbers + 4, 6, 4);
}

static void the_frozen_trailer_is_stale_and_keeps_its_format(void **state)
{
    (void)state;
    size_t size = 0;
    uint8_t *file =
        (uint8_t *)test_read_file(test_source_path("tests/fixtures/pack/prepared.kkhpack").text, &size);
    kkh_pack *pack = open_bytes(file, size);
    assert_null(pack->prepared);
    kkh_pack_destroy(pack);

    set_generator_version(file, size, kkh_generator_version);
    pack = open_bytes(file, size);
    uint32_t numbers[10];
    bool found = false;
    assert_int_equal(kkh_prepared_read(pack, "sample", archive_sample, numbers, &found, NULL), KKH_OK);
    assert_true(found);
    assert_memory_equal(numbers, ((const uint32_t[]){300, 500, 501, 499, 0, 1, 2, 0, 2, 3}), sizeof numbers);
    kkh_pack_destroy(pack);
    free(file);
}

enum {
    SHEET_SIDE = 12,
    SHEET_VERTICES = SHEET_SIDE * SHEET_SIDE
};

typedef struct sheet {
    uint32_t vertex_count, index_count;
    uint32_t indices[6 * SHEET_VERTICES];
    int32_t values[SHEET_VERTICES];
} sheet;

/* A grid with holes and stray triangles, whose values slope, with more noise for each seed. */
static void make_sheet(uint32_t seed, sheet *made)
{
    kkh_random random = {seed};
    for (uint32_t at = 0; at + SHEET_SIDE + 1 < SHEET_VERTICES; at++) {
        const uint32_t odds = kkh_random_below(&random, 12);
        const uint32_t below = at + SHEET_SIDE;
        const uint32_t quad[] = {at, below, below + 1, at, below + 1, odds == 1 && at > 0 ? at / 2 : at + 1};
        memcpy(made->indices + made->index_count, quad, sizeof quad);
        made->index_count += odds == 0 ? 0 : 6;
    }
    uint32_t scratch[SHEET_VERTICES], places[SHEET_VERTICES];
    kkh_join_up_triangles(made->indices, made->index_count);
    made->vertex_count =
        kkh_number_by_first_use(made->indices, made->index_count, SHEET_VERTICES, scratch, places);
    for (uint32_t at = 0; at < made->vertex_count; at++)
        made->values[at] = (int32_t)(7 * places[at] + kkh_random_below(&random, 1 + seed * seed)) - 500;
}

static void archive_sheet(kkh_archive *archive, sheet *mesh)
{
    kkh_arena arena = {0};
    uint16_t all[SHEET_VERTICES];
    for (size_t at = 0; at < SHEET_VERTICES; at++)
        all[at] = (uint16_t)at;
    const kkh_vertex_list list = {
        kkh_archive_triangles(archive, &arena, mesh->indices, mesh->index_count, mesh->vertex_count),
        mesh->vertex_count, all};
    kkh_archive_vertex_values(archive, &list, mesh->values, -500, 5000);
    kkh_arena_release(&arena);
}

static void a_ragged_mesh_comes_back_as_it_was(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 40; seed++) {
        sheet written = {0};
        make_sheet(seed, &written);
        kkh_writer bytes = {0};
        archive_sheet(&(kkh_archive){.out = &bytes}, &written);
        for (size_t lost = 0; lost < 2; lost++) {
            sheet read = {.vertex_count = written.vertex_count, .index_count = written.index_count};
            kkh_archive archive = {.in.bytes = {bytes.data, bytes.size - lost}};
            archive_sheet(&archive, &read);
            assert_int_equal(archive.failed, lost);
            assert_memory_equal(read.indices, written.indices, written.index_count * sizeof *read.indices);
            assert_true(lost || memcmp(read.values, written.values, sizeof read.values) == 0);
        }
        kkh_arena_release(&bytes.arena);
    }
}

static void the_cooked_pack_stays_within_10_mb(void **state)
{
    (void)state;
    (void)test_pack();
    size_t size = 0;
    free(test_read_file(test_pack_path(), &size));
    assert_true(size <= 10000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_from_memory_or_a_file_give_the_same_bits),
                                       cmocka_unit_test(stale_cut_or_damaged_parts_give_them_too),
                                       cmocka_unit_test(parts_with_wrong_numbers_are_safe_to_bake),
                                       cmocka_unit_test(the_frozen_trailer_is_stale_and_keeps_its_format),
                                       cmocka_unit_test(a_ragged_mesh_comes_back_as_it_was),
                                       cmocka_unit_test(the_cooked_pack_stays_within_10_mb)};
    const int status = RUN_TESTS(tests);
    kkh_arena_release(&cooked.file.arena);
    return status;
}
