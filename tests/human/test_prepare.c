#include "support/people.h"

#include "pack/pack.h"

#include <kkhuman/wardrobe.h>

static kkh_pack *open_counted(test_heap *heap)
{
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(heap)};
    kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
    assert_non_null(pack);
    return pack;
}

static void trimming_frees_what_no_living_human_uses(void **state)
{
    (void)state;
    test_heap heap = {0}, own = {0};
    kkh_pack *pack = open_counted(&heap);
    assert_int_equal(kkh_pack_memory(pack), heap.live_bytes);
    const kkh_bake_options options = {.allocator = test_allocator(&own)};
    const kkh_look first = random_look(pack, 1, 0), second = random_look(pack, 2, 0);
    kkh_human *stays = must_bake(&first, options);
    const uint64_t hash = hash_of_human(stays);
    const size_t with_one = kkh_pack_memory(pack);
    assert_int_equal(kkh_pack_trim(pack), 0);

    assert_int_equal(kkh_restyle(stays, &second, NULL, NULL), KKH_OK);
    assert_int_equal(kkh_restyle(stays, &first, NULL, NULL), KKH_OK);
    const size_t with_two = kkh_pack_memory(pack);
    assert_int_equal(with_two, heap.live_bytes);
    assert_true(with_two > with_one + 500000);
    assert_int_equal(kkh_pack_trim(pack), with_two - with_one);
    assert_int_equal(heap.live_bytes, with_one);
    assert_int_equal(hash_of_human(stays), hash);

    kkh_human_destroy(stays);
    assert_true(kkh_pack_trim(pack) > 15000000);
    stays = must_bake(&first, options);
    assert_int_equal(hash_of_human(stays), hash);
    kkh_human_destroy(stays);
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes + own.live_bytes, 0);
}

static void a_dressed_body_keeps_only_what_it_wears(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_look shape = random_look(test_pack(), 1, KKH_RANDOM_SHAPE);
    kkh_human *bare = must_bake(&shape, (kkh_bake_options){.flags = BARE, .lod = 2});
    const kkh_look first = random_look(test_pack(), 1, 0);
    const kkh_bake_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_human *dressed = kkh_dress(kkh_human_body(bare), &first, &options, NULL);
    assert_non_null(dressed);
    const size_t at_first = heap.live_bytes;
    for (uint64_t seed = 4; seed > 0; seed--) {
        const kkh_look look = random_look(test_pack(), seed, 0);
        assert_int_equal(kkh_restyle(dressed, &look, NULL, NULL), KKH_OK);
    }
    assert_in_range(heap.live_bytes, at_first - 4096, at_first + 4096);
    kkh_human_destroy(dressed);
    kkh_human_destroy(bare);
}

static void a_displaced_garment_is_not_cut(void **state)
{
    (void)state;
    static const char *const tops[] = {"hoodie", "polo"};
    size_t kept[3]; /* after the polo, after it over the hoodie, and after the hoodie */
    test_heap heap = {0};
    kkh_pack *pack = open_counted(&heap);
    for (size_t at = 0; at < KKH_COUNT_OF(kept); at++) {
        kkh_look *look = kkh_look_create(pack, NULL);
        for (size_t top = at == 0; top < (at == 2 ? 1 : 2); top++)
            assert_int_equal(kkh_look_wear(look, tops[top], NULL, NULL), KKH_OK);
        kkh_human_destroy(must_bake(look, (kkh_bake_options){.flags = BARE}));
        kkh_look_destroy(look);
        kept[at] = kkh_pack_memory(pack);
    }
    assert_in_range(kept[1] - kept[0], 0, 20000); /* its recipe */
    assert_in_range(kept[2] - kept[1], 100000, SIZE_MAX);
    kkh_pack_destroy(pack);
}

typedef struct watcher {
    uint32_t calls, total, stop_at;
} watcher;

static bool watch(void *user, uint32_t done, uint32_t total)
{
    watcher *seen = user;
    assert_int_equal(done, ++seen->calls);
    seen->total = total;
    return done != seen->stop_at;
}

static void after_all_the_shares_no_bake_adds_to_the_pack(void **state)
{
    (void)state;
    test_heap heap = {0};
    kkh_pack *pack = open_counted(&heap);
    const kkh_bake_options bake = {.size = sizeof bake, .lod = 3};
    watcher seen = {.stop_at = 2};
    kkh_prepare_options options = {.size = sizeof options, .bake = &bake, .progress = {watch, &seen}};
    kkh_error error;
    assert_ok(kkh_pack_prepare(pack, &options, &error), error);
    assert_int_equal(seen.calls, 2);
    uint32_t steps_left = seen.total;
    for (options.share_count = 7; options.share < options.share_count; options.share++) {
        seen = (watcher){0};
        assert_ok(kkh_pack_prepare(pack, &options, &error), error);
        assert_int_equal(seen.calls, seen.total);
        steps_left -= seen.calls;
    }
    assert_int_equal(steps_left, 0);
    assert_int_equal(kkh_pack_prepare(pack, &options, &error), KKH_ERROR_ARGUMENT);
    assert_contains(error.message, "no share 7 of 7");

    const size_t prepared = kkh_pack_memory(pack);
    for (uint64_t seed = 1; seed <= 150; seed++) {
        kkh_look look = random_look(pack, seed, 0);
        assert_int_equal(kkh_look_set_hair_length(&look, 0.3f + 0.4f * (float)(seed % 5)), KKH_OK);
        if (seed % 10 == 0)
            assert_int_equal(kkh_look_wear(&look, "bomber jacket", NULL, NULL), KKH_OK); /* a stand-in's */
        if (seed % 4 == 0)
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(12.0f)), KKH_OK);
        kkh_human_destroy(must_bake(&look, bake));
        assert_int_equal(kkh_pack_memory(pack), prepared);
    }
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
}

/* With malloc, as a game has it, since that takes the targets in whole large pages. */
static size_t memory_when_prepared(const kkh_bake_options *bake)
{
    kkh_pack *pack = kkh_pack_open(test_pack_path(), NULL, NULL);
    assert_non_null(pack);
    kkh_error error;
    assert_ok(kkh_pack_prepare(
                  pack, &(kkh_prepare_options){.size = sizeof(kkh_prepare_options), .bake = bake}, &error),
              error);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        const kkh_look look = random_look(pack, seed, 0);
        kkh_human_destroy(must_bake(&look, bake ? *bake : (kkh_bake_options){0}));
    }
    const size_t bytes = kkh_pack_memory(pack);
    print_message("%.1f MB\n", (double)bytes / 1e6);
    kkh_pack_destroy(pack);
    return bytes;
}

static void a_prepared_pack_stays_within_its_memory(void **state)
{
    (void)state;
    if (!test_pack()->prepared) /* cutting every garment takes long, and keeps the mannequin */
        skip();
    const kkh_bake_options crowd = {.size = sizeof crowd, .budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}};
    assert_in_range(memory_when_prepared(&crowd), 1, 32000000);
    assert_in_range(memory_when_prepared(NULL), 1, 96000000);
}

static void running_out_of_memory_loses_nothing(void **state)
{
    (void)state;
    test_heap heap = {0};
    kkh_pack *pack = open_counted(&heap);
    const kkh_prepare_options options = {.size = sizeof options, .share = 2, .share_count = 100000};
    kkh_status status = KKH_ERROR_MEMORY;
    for (size_t after = 1; status == KKH_ERROR_MEMORY; after += 1 + after / 4) {
        heap.fail_at = heap.allocations + after;
        status = kkh_pack_prepare(pack, &options, NULL);
        assert_int_equal(kkh_pack_memory(pack), heap.live_bytes);
    }
    assert_int_equal(status, KKH_OK);
    kkh_pack_destroy(pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(trimming_frees_what_no_living_human_uses),
                                       cmocka_unit_test(a_dressed_body_keeps_only_what_it_wears),
                                       cmocka_unit_test(a_displaced_garment_is_not_cut),
                                       cmocka_unit_test(after_all_the_shares_no_bake_adds_to_the_pack),
                                       cmocka_unit_test(a_prepared_pack_stays_within_its_memory),
                                       cmocka_unit_test(running_out_of_memory_loses_nothing)};
    return RUN_TESTS(tests);
}
