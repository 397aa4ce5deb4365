/* What a save held, and a look has no place for, survives a load and a save in the same format. */
#include "look/looks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char game_save[] =
    "{\"format\": \"kk-human\", \"player\": {\"id\": 76561198012345678, \"gold\": [1.50, null, \"a\\nb\"]},"
    " \"shape\": {\"custom/horns\": 0.5, \"" HUMP "\": 0.25}, \"skin\": {\"tan\": true},"
    " \"hair\": {\"style\": \"long\", \"wet\": 1},"
    " \"clothes\": [{\"id\": \"jeans\", \"torn\": 2}, {\"id\": \"polo\", \"crest\": 3}, {\"sku\": 4}],"
    " \"assets\": {\"wings\": {\"name\": \"bat\"}, \"teeth\": {\"name\": \"fangs\", \"gold\": 5}}}";

static kkh_look *load(const kkh_pack *pack, const char *text)
{
    kkh_error error;
    kkh_look *look = kkh_look_create(pack, NULL);
    assert_ok(kkh_look_load_memory(look, text, strlen(text), NULL, &error), error);
    return look;
}

static char *save(const kkh_look *look, kkh_look_format format)
{
    kkh_error error;
    kkh_buffer *buffer = kkh_look_save_memory(look, format, &error);
    if (!buffer)
        fail_msg("%s", error.message);
    char *text =
        memcpy(malloc(kkh_buffer_size(buffer) + 1), kkh_buffer_data(buffer), kkh_buffer_size(buffer) + 1);
    kkh_buffer_destroy(buffer);
    return text;
}

/* A second load and save must change nothing, so that a save does not grow. */
static void assert_is_stable(const kkh_look *look, const char *text, kkh_look_format format)
{
    kkh_look *again = load(look->pack, text);
    char *second = save(again, format);
    assert_true(kkh_look_equals(again, look));
    assert_string_equal(second, text);
    free(second);
    kkh_look_destroy(again);
}

static void assets_of_another_shape_survive(void **state)
{
    (void)state;
    static const char *const saves[] = {"{\"format\": \"kk-human\", \"assets\": [\"fangs\"]}",
                                        "{\"format\": \"kk-human\", \"assets\": {\"teeth\": \"fangs\"}}"};
    for (size_t at = 0; at < KKH_COUNT_OF(saves); at++) {
        kkh_look *look = load(test_pack(), saves[at]);
        char *text = save(look, KKH_LOOK_KKHUMAN);
        assert_contains(text, "\"fangs\"");
        assert_is_stable(look, text, KKH_LOOK_KKHUMAN);
        free(text);
        kkh_look_destroy(look);
    }
}

static void unknown_keys_survive_at_every_depth(void **state)
{
    (void)state;
    kkh_look *look = load(test_pack(), game_save);
    kkh_look_set(look, HUMP, 0.0f);
    kkh_look_take_off(look, "polo");
    char *text = save(look, KKH_LOOK_KKHUMAN);
    static const char *const kept[] = {
        "76561198012345678", "1.5,",       "null",        "\"custom/horns\": 0.5",
        "\"tan\": true",     "\"wet\": 1", "\"torn\": 2", "\"sku\": 4",
        "\"bat\"",           "\"gold\": 5"};
    for (size_t at = 0; at < KKH_COUNT_OF(kept); at++)
        assert_contains(text, kept[at]);
    assert_null(strstr(text, "crest"));
    assert_null(strstr(text, "hump"));
    assert_is_stable(look, text, KKH_LOOK_KKHUMAN);
    free(text);
    kkh_look_destroy(look);
}

static bool has_line(const char *text, kkh_span wanted)
{
    kkh_text lines = {.unread = kkh_span_of(text)};
    while (kkh_text_next_line(&lines))
        if (lines.line.length == wanted.length && memcmp(lines.line.start, wanted.start, wanted.length) == 0)
            return true;
    return false;
}

static const char *const real_files[] = {
    "v1.1.1_custom-modifiers-with-spaces", "v1.1.1_script-written_trailing-spaces",
    "v1.2.0-beta2_245-modifiers_suit",     "v1.2.0-final_uuid_third-party-clothes",
    "v1.2.0_git-build_hair_pose",          "v1.2.0_no-header-comment",
    "v1.2.1-alpha_crlf_six-clothes",       "v2.0.1_base_short-floats"};

static void real_mhm_files_keep_every_line(void **state)
{
    (void)state;
    for (size_t file = 0; file < KKH_COUNT_OF(real_files); file++) {
        char *original = test_read_file(test_shared_path("data/mhm/%s.mhm", real_files[file]).text, NULL);
        kkh_look *look = load(test_pack(), original);
        char *text = save(look, KKH_LOOK_MHM);
        kkh_text lines = {.unread = kkh_span_of(original)};
        while (kkh_text_next_line(&lines)) {
            kkh_span rest = lines.line;
            const kkh_span key = kkh_span_take_word(&rest), name = kkh_span_take_word(&rest);
            const bool is_rewritten =
                kkh_span_equals(key, "version") ||
                (kkh_span_equals(key, "modifier") &&
                 kkh_pack_slider_named(test_pack(), name.start, name.length) != KKH_NONE);
            if (!is_rewritten && !has_line(text, lines.line))
                fail_msg("%s lost \"%.*s\"", real_files[file], KKH_SPAN_ARGS(lines.line));
        }
        assert_is_stable(look, text, KKH_LOOK_MHM);
        free(text);
        free(original);
        kkh_look_destroy(look);
    }
}

static void a_material_line_stays_with_its_asset(void **state)
{
    (void)state;
    kkh_look *look = load(test_pack(), "version v1.2.0\nclothes Hat 11-22\nclothes Coat 33-44\n"
                                       "material Hat 11-22 my hats/red.mhmat\n"
                                       "material Coat 33-44 blue.mhmat\n");
    assert_string_equal(kkh_look_at(look, KKH_LOOK_CLOTHES, 0)->material, "my hats/red.mhmat");
    kkh_look_take_off(look, "Coat");
    char *text = save(look, KKH_LOOK_MHM);
    assert_contains(text, "clothes Hat 11-22\nmaterial Hat 11-22 my hats/red.mhmat\n");
    assert_null(strstr(text, "blue"));
    assert_int_equal(kkh_look_from_code(look, code_of(look).text, NULL), KKH_OK);
    assert_string_equal(kkh_look_at(look, KKH_LOOK_CLOTHES, 0)->material, "my hats/red.mhmat");
    free(text);
    kkh_look_destroy(look);
}

static void real_mhm_files_travel_whole_in_no_more_letters_than_kh1(void **state)
{
    (void)state;
    for (size_t file = 0; file < KKH_COUNT_OF(real_files); file++) {
        kkh_look look = default_look(test_pack()), read = look;
        assert_int_equal(
            kkh_look_load(&look, test_shared_path("data/mhm/%s.mhm", real_files[file]).text, NULL, NULL),
            KKH_OK);
        code_text old;
        assert_int_equal(kkh_look_to_kh1(&look, old.text, sizeof old.text, NULL, NULL), KKH_OK);
        assert_true(strlen(code_of(&look).text) <= strlen(old.text));
        assert_int_equal(kkh_look_from_code(&read, code_of(&look).text, NULL), KKH_OK);
        kkh_look_quantise(&look, NULL);
        assert_true(kkh_look_equals(&read, &look));
    }
}

static void a_games_pair_is_written_as_the_end_that_makehuman_knows(void **state)
{
    (void)state;
    static const char target[] = "100 0.1 0 0\n";
    const kkh_memory_file files[] = {{"custom/x-decr.target", target, sizeof target - 1},
                                     {"custom/x-incr.target", target, sizeof target - 1},
                                     {"custom/horn 2.target", target, sizeof target - 1}};
    kkh_assets *assets = kkh_assets_open_memory(files, KKH_COUNT_OF(files), NULL, NULL);
    kkh_pack *pack = kkh_pack_extend(test_pack(), assets, NULL, NULL);
    kkh_look *look = load(pack, "version v1.2.0\nmodifier custom/x-decr 0.25\nmodifier custom/x-incr 0\n"
                                "modifier custom/horn 2 0.5\n");
    assert_true(kkh_look_get(look, "custom/x-decr|incr") == -0.25f &&
                kkh_look_get(look, "custom/horn 2") == 0.5f);
    char *text = save(look, KKH_LOOK_MHM);
    assert_contains(text, "modifier custom/x-decr 0.25\n");
    assert_is_stable(look, text, KKH_LOOK_MHM);
    free(text);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    kkh_assets_destroy(assets);
}

static bool keeps_player(const kkh_look *look)
{
    char *text = save(look, KKH_LOOK_KKHUMAN);
    const bool keeps = strstr(text, "\"player\"") != NULL;
    free(text);
    return keeps;
}

static void a_copy_takes_the_keys_along_and_another_person_does_not(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
    kkh_look *first = load(pack, game_save), *copy = kkh_look_create(pack, NULL),
             *other = kkh_look_create(pack, NULL);
    const size_t allocations = heap.allocations;
    assert_int_equal(kkh_look_copy(copy, first, NULL), KKH_OK);
    assert_int_equal(kkh_look_copy(copy, copy, NULL), KKH_OK);
    assert_int_equal(heap.allocations, allocations);
    kkh_look_destroy(first);
    assert_int_equal(kkh_look_load_memory(copy, "{", 1, NULL, NULL), KKH_ERROR_FORMAT);
    assert_true(keeps_player(copy));

    kkh_look_copy(other, copy, NULL);
    kkh_look_reset(other);
    assert_false(keeps_player(other));
    assert_int_equal(kkh_look_from_code(copy, code_of(copy).text, NULL), KKH_OK);
    assert_false(keeps_player(copy));
    kkh_look_destroy(copy);
    kkh_look_destroy(other);
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
}

static void running_out_of_memory_never_writes_less(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
    for (int format = KKH_LOOK_KKHUMAN; format <= KKH_LOOK_MHM; format++) {
        kkh_look *look = load(pack, format == KKH_LOOK_MHM ? "version v1.2.0\nname player\n" : game_save);
        kkh_buffer *buffer = NULL;
        for (size_t skipped = 1; !buffer; skipped++) {
            kkh_error error = {0};
            heap.fail_at = heap.allocations + skipped;
            buffer = kkh_look_save_memory(look, (kkh_look_format)format, &error);
            assert_true(buffer || error.code == KKH_ERROR_MEMORY);
        }
        heap.fail_at = 0;
        assert_contains(kkh_buffer_data(buffer), "player");
        kkh_buffer_destroy(buffer);
        kkh_look_destroy(look);
    }
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assets_of_another_shape_survive),
        cmocka_unit_test(unknown_keys_survive_at_every_depth),
        cmocka_unit_test(real_mhm_files_keep_every_line),
        cmocka_unit_test(real_mhm_files_travel_whole_in_no_more_letters_than_kh1),
        cmocka_unit_test(a_games_pair_is_written_as_the_end_that_makehuman_knows),
        cmocka_unit_test(a_material_line_stays_with_its_asset),
        cmocka_unit_test(a_copy_takes_the_keys_along_and_another_person_does_not),
        cmocka_unit_test(running_out_of_memory_never_writes_less)};
    return RUN_TESTS(tests);
}
