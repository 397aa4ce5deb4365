#include "look/looks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static kkh_look load_text(const char *text, test_text *log)
{
    const kkh_reporter reporter = test_log_notes(log);
    kkh_look look = random_look(test_pack(), 8, 0);
    kkh_error error;
    assert_ok(kkh_look_load_memory(&look, text, strlen(text), &reporter, &error), error);
    return look;
}

static void every_float_and_name_survives_both_formats(void **state)
{
    (void)state;
    test_text log;
    for (uint64_t seed = 0; seed < 400; seed++) {
        kkh_look look = unrounded_look(seed / 2);
        if (seed % 3 == 0)
            kkh_look_quantise(&look, NULL);
        kkh_buffer *save = kkh_look_save_memory(&look, seed % 2 ? KKH_LOOK_MHM : KKH_LOOK_KKHUMAN, NULL);
        const kkh_look read = load_text(kkh_buffer_data(save), &log);
        assert_string_equal(log.text, "");
        assert_true(kkh_look_equals(&read, &look));
        kkh_buffer_destroy(save);
    }
}

static void kk_engines_json_is_read_and_written(void **state)
{
    (void)state;
    test_text log;
    const kkh_look look = load_text(test_fixture("kkhuman/kk-engine.kkhuman").text, &log);
    float colour[3];
    assert_string_equal(log.text, "");
    assert_true(kkh_look_get(&look, AGE) == 0.7f && kkh_look_get(&look, HUMP) == 0.25f);
    assert_true(kkh_look_skin(&look)[0] == 168.0f / 255.0f && kkh_look_get_hair_length(&look) == 1.25f);
    assert_string_equal(kkh_look_hair(&look)->name, "wavy");
    assert_string_equal(kkh_look_get_garment(&look, 0, colour), "shorts");
    assert_true(colour[2] == 0.8f);
    kkh_buffer *save = kkh_look_save_memory(&look, KKH_LOOK_KKHUMAN, NULL);
    static const char *const pieces[] = {"\"format\": \"kk-human\"", "\"version\": 1,",
                                         "\"macrodetails/Age\": 0.7", "\"iris\": \"#55704a\"",
                                         "\"id\": \"t-shirt\""};
    for (size_t piece = 0; piece < KKH_COUNT_OF(pieces); piece++)
        assert_contains(kkh_buffer_data(save), pieces[piece]);
    kkh_buffer_destroy(save);
}

static void our_mhm_has_only_lines_that_makehuman_knows(void **state)
{
    (void)state;
    test_text log;
    const kkh_look look = load_text(test_fixture("mhm/person.mhm").text, &log);
    kkh_buffer *save = kkh_look_save_memory(&look, KKH_LOOK_MHM, NULL);
    static const char *const lines[] = {"\nversion v1.2.0\n", "\nmodifier macrodetails/Gender 0.25\n",
                                        "\nclothes Work_boots 66666666-7777-8888-9999-000000000000\n",
                                        "\nskinMaterial skins/pale/pale.mhmat\n", "\n# kkhuman hair long\n"};
    for (size_t line = 0; line < KKH_COUNT_OF(lines); line++)
        assert_contains(kkh_buffer_data(save), lines[line]);
    assert_null(strstr(kkh_buffer_data(save), "\n\n"));
    kkh_buffer_destroy(save);
}

static void files_read_the_same_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"\n", "\r\n"}, {"\n", "\r"}, {"\n", " \t\n\n"}, {" ", "\t"}, {"\n", "\n  "}};
    static const char *const files[] = {"kkhuman/kk-engine.kkhuman", "mhm/person.mhm"};
    test_text log;
    for (size_t file = 0; file < KKH_COUNT_OF(files); file++) {
        const kkh_look clean = load_text(test_fixture(files[file]).text, &log);
        for (size_t edit = 0; edit < KKH_COUNT_OF(edits); edit++) {
            test_text text = test_fixture(files[file]), marked;
            test_edit_all(&text, edits[edit][0], edits[edit][1]);
            (void)snprintf(marked.text, sizeof marked.text, "%s%.9000s", edit % 2 ? "" : "\xEF\xBB\xBF",
                           text.text);
            const kkh_look read = load_text(marked.text, &log);
            assert_string_equal(log.text, "");
            assert_true(kkh_look_equals(&read, &clean));
        }
    }
}

static void what_is_skipped_or_clamped_is_reported(void **state)
{
    (void)state;
    test_text log;
    kkh_look look =
        load_text("version v1.1.1\nmodifier tail/long 1\nmodifier " HUMP " 3\npose wave.bvh\n", &log);
    assert_true(kkh_look_get(&look, HUMP) == 1.0f);
    assert_contains(log.text, "tail/long");
    assert_contains(log.text, HUMP);
    assert_contains(log.text, "Line 4");
    look = load_text("{\"format\":\"kk-human\",\"shape\":{\"x\":1},\"skin\":{\"colour\":\"red\"},\"hair\":3}",
                     &log);
    assert_true(kkh_look_skin(&look)[0] == 0.8f);
    assert_contains(log.text, "\"x\"");
    assert_contains(log.text, "\"red\" is not #rrggbb");
    assert_contains(log.text, "\"hair\" holds the wrong kind");
}

static void a_bad_save_is_refused_with_its_cause(void **state)
{
    (void)state;
    const kkh_pack *pack = test_pack();
    assert_refused(pack, " \n", KKH_ERROR_FORMAT, "empty");
    assert_refused(pack, "not json", KKH_ERROR_FORMAT, "not a share code, a kk-human save or a .mhm");
    assert_refused(pack, "{\"format\":\"other\"}", KKH_ERROR_FORMAT, "kk-human");
    assert_refused(pack, "{\"format\":\"kk-human\",\"version\":2}", KKH_ERROR_UNSUPPORTED, "later release");
    assert_refused(pack, "{\"format\":\"kk-human\",\n\"shape\":{", KKH_ERROR_FORMAT, "line 2");
    assert_refused(pack, "version v1.2.0\nmodifier " HUMP " 0,5\n", KKH_ERROR_FORMAT, "line 2: \"0,5\"");
    assert_refused(pack, "version v2.0.1\nbasemesh mh2bot\n", KKH_ERROR_MISMATCH, "hm08");
    assert_refused(pack, "version v2.0.1\nmodifier bot/antenna 1\n", KKH_ERROR_MISMATCH, "another base mesh");
    assert_refused(pack, "version v1.2.0\n#\xC2\xA0kkhuman hair long\n", KKH_ERROR_FORMAT, "no-break spaces");
    static char deep[2 << 20];
    memset(deep, '[', 4000);
    assert_refused(pack, deep, KKH_ERROR_TOO_LARGE, "64");
    memset(deep, '[', sizeof deep - 1);
    assert_refused(pack, deep, KKH_ERROR_TOO_LARGE, "at most");
}

static void a_makehuman_1_0_save_is_refused_with_the_remedy(void **state)
{
    (void)state;
    char *text = test_read_file(test_shared_path("data/mhm/v1.0.0-alpha5_old-keys_crlf.mhm").text, NULL);
    assert_refused(test_pack(), text, KKH_ERROR_UNSUPPORTED, "save it again");
    free(text);
}

static void makehuman_2_saves_load(void **state)
{
    (void)state;
    test_text log;
    char *text = test_read_file(test_shared_path("data/mhm/v2.0.1_base_short-floats.mhm").text, NULL);
    const kkh_look look = load_text(text, &log);
    const char *line = strstr(text, "modifier " GENDER " ");
    float gender = -1.0f;
    assert_non_null(line);
    kkh_span rest = kkh_span_of(line + strlen("modifier " GENDER));
    assert_true(kkh_span_to_float(kkh_span_take_word(&rest), &gender));
    assert_true(kkh_look_get(&look, GENDER) == gender);
    free(text);
    text = test_read_file(test_shared_path("data/mhm/v2.0.1_other-base-mesh_no-modifiers.mhm").text, NULL);
    (void)load_text(text, &log);
    assert_contains(log.text, "its base mesh is unknown");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_float_and_name_survives_both_formats),
                                       cmocka_unit_test(kk_engines_json_is_read_and_written),
                                       cmocka_unit_test(our_mhm_has_only_lines_that_makehuman_knows),
                                       cmocka_unit_test(files_read_the_same_however_they_were_saved),
                                       cmocka_unit_test(what_is_skipped_or_clamped_is_reported),
                                       cmocka_unit_test(a_bad_save_is_refused_with_its_cause),
                                       cmocka_unit_test(a_makehuman_1_0_save_is_refused_with_the_remedy),
                                       cmocka_unit_test(makehuman_2_saves_load)};
    return RUN_TESTS(tests);
}
