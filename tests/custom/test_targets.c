#include "extended.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONG_NOSE "133 0 0 .3\n"
#define SHORT_NOSE "133 0 0 -.1\n"

static float nose_move(const kkh_pack *pack, const char *slider, float value)
{
    float *before = shape_with(pack, NULL, 0.0f), *after = shape_with(pack, slider, value);
    const float move = after[3 * NOSE_TIP + 2] - before[3 * NOSE_TIP + 2];
    assert_true(farthest_apart(before, after, 0, NOSE_TIP) == 0.0f);
    assert_true(farthest_apart(before, after, NOSE_TIP + 1, pack->info.vertex_count) == 0.0f);
    free(before);
    free(after);
    return move;
}

static void makehumans_save_moves_the_nose_three_centimetres(void **state)
{
    (void)state;
    const test_path save = test_shared_path("cases/custom_target.mhm");
    kkh_assets *assets = kkh_assets_open(test_shared_path("cases/assets").text, NULL, NULL);
    kkh_pack *pack = kkh_pack_extend(test_pack(), assets, NULL, NULL);
    kkh_assets_destroy(assets);
    kkh_look *look = kkh_look_create(pack, NULL);
    assert_int_equal(kkh_look_load(look, save.text, NULL, NULL), KKH_OK);
    assert_true(kkh_look_get(look, "custom/long_nose") == 1.0f);
    assert_float_equal(nose_move(pack, "custom/long_nose", 1.0f), 0.03f, 1e-6f);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
}

/* Joints, clothes and hair are all in the comparison. */
static void a_copy_of_a_cooked_target_bakes_and_reshapes_the_same_bits(void **state)
{
    (void)state;
    kkh_buffer *copy = copy_of_target("torso/torso-scale-vert-incr");
    kkh_pack *pack = extend_with("custom/tall.target", kkh_buffer_data(copy), NULL);
    kkh_look ours = random_look(pack, 5, 0), cooked = random_look(test_pack(), 5, 0);
    assert_int_equal(kkh_look_set(&ours, "torso/torso-scale-vert-decr|incr", 0.0f), KKH_OK);
    assert_int_equal(kkh_look_set_hair(&ours, NULL, NULL), KKH_OK);
    assert_int_equal(kkh_look_set_hair(&cooked, NULL, NULL), KKH_OK);
    kkh_human *reshaped = must_bake(&ours, (kkh_bake_options){0});
    assert_int_equal(kkh_look_set(&ours, "custom/tall", 0.75f), KKH_OK);
    assert_int_equal(kkh_look_set(&cooked, "torso/torso-scale-vert-decr|incr", 0.75f), KKH_OK);
    assert_int_equal(kkh_reshape(reshaped, &ours, NULL, NULL), KKH_OK);
    kkh_human *fresh = must_bake(&ours, (kkh_bake_options){0}),
              *expected = must_bake(&cooked, (kkh_bake_options){0});
    assert_same_body(kkh_human_body(fresh), kkh_human_body(expected));
    assert_same_body(kkh_human_body(reshaped), kkh_human_body(expected));
    kkh_human_destroy(reshaped);
    kkh_human_destroy(fresh);
    kkh_human_destroy(expected);
    kkh_pack_destroy(pack);
    kkh_buffer_destroy(copy);
}

static void a_pair_is_one_slider_that_answers_to_both_ends(void **state)
{
    (void)state;
    kkh_pack *pack = extend_with("custom/nose-decr.target", SHORT_NOSE, "custom/nose-incr.target", LONG_NOSE,
                                 "custom/snub.target", SHORT_NOSE, "Custom/beak.TARGET", LONG_NOSE,
                                 "custom/beak.json", "{\"negative\": \"snub\"}", NULL);
    assert_string_equal(notes.text, "");
    assert_int_equal(pack->info.slider_count, test_pack()->info.slider_count + 2);
    assert_true(slider_named(pack, "custom/nose-decr|incr")->minimum == -1.0f);
    assert_string_equal(slider_named(pack, "custom/nose-decr|incr")->label, "Nose");
    assert_float_equal(nose_move(pack, "custom/nose-decr|incr", -0.5f), -0.005f, 1e-6f);
    assert_float_equal(nose_move(pack, "custom/nose-decr", 1.0f), -0.01f, 1e-6f);
    assert_float_equal(nose_move(pack, "custom/nose-incr", 1.0f), 0.03f, 1e-6f);
    assert_float_equal(nose_move(pack, "custom/beak", -1.0f), -0.01f, 1e-6f);
    assert_float_equal(nose_move(pack, "custom/snub", 1.0f), -0.01f, 1e-6f);
    kkh_pack_destroy(pack);
    pack = extend_with("custom/Nose_In.target", SHORT_NOSE, "custom/Nose_OUT.target", LONG_NOSE, NULL);
    assert_float_equal(nose_move(pack, "custom/Nose_In|OUT", -1.0f), -0.01f, 1e-6f);
    kkh_pack_destroy(pack);
}

static void settings_place_a_slider_in_the_creator_and_mirror_it(void **state)
{
    (void)state;
    kkh_buffer *copy = copy_of_target("ears/l-ear-shape-pointed");
    kkh_pack *pack =
        extend_with("custom/elf.target", kkh_buffer_data(copy), "custom/elf.json",
                    "{\"format\": \"kkh-slider\", \"version\": 1, \"label\": \"Elf ear\", \"tab\": "
                    "\"Ears\", \"mirror\": \"other elf\"}",
                    "custom/long_nose.target", LONG_NOSE, NULL);
    assert_string_equal(notes.text, "");
    assert_true(slider_named(pack, "custom/elf")->flags & KKH_SLIDER_LEFT);
    assert_ptr_equal(kkh_pack_slider(pack, slider_named(pack, "custom/elf")->mirror),
                     slider_named(pack, "custom/other elf"));
    float *ours = shape_with(pack, "custom/other elf", 1.0f);
    float *right = shape_with(pack, "ears/r-ear-shape-pointed|triangle", -1.0f);
    assert_true(farthest_apart(ours, right, 0, pack->info.vertex_count) < 2e-4f);

    const kkh_creator_options options = {.size = sizeof options, .save_path = ""};
    kkh_creator *creator = kkh_creator_create(pack, &options, NULL);
    const kkh_control *ear = kkh_creator_control(creator, kkh_creator_find(creator, "custom/elf"));
    const kkh_control *nose = kkh_creator_control(creator, kkh_creator_find(creator, "custom/long_nose"));
    assert_true(ear && nose);
    assert_string_equal(ear->label, "Elf ear");
    assert_string_equal(kkh_creator_tab(creator, ear->tab)->label, "Ears");
    assert_string_equal(nose->label, "Long nose");
    assert_int_equal(kkh_creator_drag(creator, kkh_creator_find(creator, "custom/elf"), 1.0f, NULL), KKH_OK);
    assert_true(kkh_look_get(kkh_creator_get_info(creator)->look, "custom/other elf") == 1.0f);
    kkh_creator_destroy(creator);
    free(ours);
    free(right);
    kkh_pack_destroy(pack);
    kkh_buffer_destroy(copy);
}

static void sliders_travel_by_name_whatever_else_a_game_has(void **state)
{
    (void)state;
    kkh_pack *first =
        extend_with("custom/long nose.target", LONG_NOSE, "custom/x-decr.target", SHORT_NOSE, NULL);
    kkh_pack *later =
        extend_with("custom/a.target", SHORT_NOSE, "custom/long nose.target", LONG_NOSE,
                    "custom/x-decr.target", SHORT_NOSE, "custom/x-incr.target", LONG_NOSE, NULL);
    kkh_look *sent = kkh_look_create(first, NULL), *got = kkh_look_create(later, NULL);
    assert_int_equal(kkh_look_set(sent, "custom/long nose", 0.6f), KKH_OK);
    assert_int_equal(kkh_look_set(sent, "custom/x-decr", 0.3f), KKH_OK);
    kkh_look_quantise(sent, NULL);
    char code[KKH_LOOK_CODE_SIZE];
    assert_int_equal(kkh_look_to_code(sent, code, sizeof code, NULL), KKH_OK);
    for (int way = 0; way < 3; way++) {
        kkh_buffer *save = kkh_look_save_memory(sent, way == 0 ? KKH_LOOK_KKHUMAN : KKH_LOOK_MHM, NULL);
        const char *text = way < 2 ? kkh_buffer_data(save) : code;
        kkh_look_reset(got);
        assert_int_equal(kkh_look_load_memory(got, text, strlen(text), NULL, NULL), KKH_OK);
        assert_true(kkh_look_get(got, "custom/long nose") == kkh_look_get(sent, "custom/long nose"));
        assert_float_equal(kkh_look_get(got, "custom/x-decr|incr"), -kkh_look_get(sent, "custom/x-decr"),
                           1e-6f);
        kkh_buffer_destroy(save);
    }
    kkh_error error;
    kkh_look *without = kkh_look_create(test_pack(), NULL);
    assert_int_not_equal(kkh_look_from_code(without, code, &error), KKH_OK);
    assert_contains(error.message, "custom/long nose");
    kkh_look_destroy(without);
    kkh_look_destroy(sent);
    kkh_look_destroy(got);
    kkh_pack_destroy(first);
    kkh_pack_destroy(later);
}

static void adding_a_slider_changes_no_seed_code_or_save(void **state)
{
    (void)state;
    kkh_pack *pack = extend_with("custom/horn.target", "881 0 3 0\n", NULL);
    const kkh_limits limits = {.size = sizeof limits, .min_height = 1.7f, .max_height = 1.75f};
    const kkh_random_options options = {.size = sizeof options, .limits = &limits};
    for (uint64_t seed = 0; seed < 20; seed++) {
        char codes[2][2][KKH_LOOK_CODE_SIZE];
        kkh_buffer *saves[2];
        kkh_measures measures[2];
        for (size_t at = 0; at < 2; at++) {
            kkh_look look;
            kkh_look_init(&look, at == 0 ? test_pack() : pack);
            assert_int_equal(kkh_look_randomise(&look, seed, &options, NULL), KKH_OK);
            assert_int_equal(kkh_look_to_code(&look, codes[at][0], KKH_LOOK_CODE_SIZE, NULL), KKH_OK);
            assert_int_equal(kkh_look_to_kh1(&look, codes[at][1], KKH_LOOK_CODE_SIZE, NULL, NULL), KKH_OK);
            assert_int_equal(kkh_look_measure(&look, &measures[at], NULL), KKH_OK);
            saves[at] = kkh_look_save_memory(&look, seed % 2 ? KKH_LOOK_KKHUMAN : KKH_LOOK_MHM, NULL);
        }
        assert_string_equal(codes[0][0], codes[1][0]);
        assert_string_equal(codes[0][1], codes[1][1]);
        assert_string_equal(kkh_buffer_data(saves[0]), kkh_buffer_data(saves[1]));
        assert_memory_equal(&measures[0], &measures[1], sizeof measures[0]);
        kkh_buffer_destroy(saves[0]);
        kkh_buffer_destroy(saves[1]);
    }
    kkh_pack_destroy(pack);
}

/* Each spike is a vertex that no cooked body has outermost, so together they fill the outline. */
static void measuring_sees_horns_however_many_there_are(void **state)
{
    enum {
        SPIKES = 150
    };
    static char paths[SPIKES][32], texts[SPIKES][32];
    (void)state;
    kkh_memory_file files[SPIKES];
    for (int at = 0; at < SPIKES; at++) {
        (void)snprintf(paths[at], sizeof paths[at], "custom/%03d.target", at);
        const int length =
            snprintf(texts[at], sizeof texts[at], at % 2 ? "%d 0 0 5" : "%d 0 4 0", NOSE_TIP + 5 * at);
        files[at] = (kkh_memory_file){paths[at], texts[at], (size_t)length};
    }
    kkh_pack *pack = extend_with_files(files, SPIKES);
    kkh_look look = random_look(pack, 3, KKH_RANDOM_SHAPE);
    assert_int_equal(kkh_look_set(&look, "custom/000", 1.0f), KKH_OK);
    kkh_measures measures;
    kkh_error error;
    assert_ok(kkh_look_measure(&look, &measures, &error), error);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    assert_float_equal(measures.height, kkh_human_body(human)->bounds_max[1], 1e-4f);
    kkh_human_destroy(human);
    kkh_pack_destroy(pack);
}

static bool shapes_a_child(const kkh_pack *pack, const char *slider)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(17.5f)), KKH_OK);
    float before[KKH_MAX_SLIDERS], after[KKH_MAX_SLIDERS];
    kkh_look_shape_values(&look, before);
    assert_int_equal(kkh_look_set(&look, slider, 1.0f), KKH_OK);
    kkh_look_shape_values(&look, after);
    return memcmp(before, after, pack->info.slider_count * sizeof(float)) != 0;
}

static void under_18_a_slider_that_moves_an_adult_zone_counts_as_its_default(void **state)
{
    static const char *const zones[] = {
        "breast/nipple-point-incr", "breast/breast-volume-vert-up", "pelvis/bulge-incr",
        "genitals/penis-length-incr",
        "breast/female-young-averagemuscle-averageweight-maxcup-averagefirmness"};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(zones); at++) {
        kkh_buffer *copy = copy_of_target(zones[at]);
        kkh_pack *pack = extend_with("custom/a.target", kkh_buffer_data(copy), "custom/a.json",
                                     "{\"adult_only\": false}", "custom/b-decr.target", kkh_buffer_data(copy),
                                     "custom/b-incr.target", LONG_NOSE, NULL);
        assert_false(shapes_a_child(pack, "custom/a"));
        assert_false(shapes_a_child(pack, "custom/b-decr"));
        kkh_pack_destroy(pack);
        kkh_buffer_destroy(copy);
    }
    kkh_pack *pack = extend_with("custom/a.target", LONG_NOSE, "custom/b.target", LONG_NOSE, "custom/b.json",
                                 "{\"remark\": 1, \"adult_only\": true}", NULL);
    assert_true(shapes_a_child(pack, "custom/a"));
    assert_false(shapes_a_child(pack, "custom/b"));
    kkh_pack_destroy(pack);
}

static void other_peoples_face_targets_all_load_and_suit_any_age(void **state)
{
    (void)state;
    static const char *const names[] = {"jawOpen", "cheekPuff", "browInnerUp", "mouthSmileRight"};
    for (size_t at = 0; at < KKH_COUNT_OF(names); at++) {
        char *text = test_read_file(test_shared_path("data/arkit/%s.target", names[at]).text, NULL);
        kkh_pack *pack = extend_with("custom/a.target", text, NULL);
        assert_true(shapes_a_child(pack, "custom/a"));
        kkh_pack_destroy(pack);
        free(text);
    }
}

static void what_cannot_be_used_is_named_with_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {"custom/a.target", "133 0 0 0,3", "custom/a.target: line 1: \"0,3\" is not a number"},
        {"custom/a.target", "# basemesh alpha7\n133 0 0 1", "not hm08"},
        {"custom/a.target", "99999 0 0 1", "beyond the mesh"},
        {"custom/a.target", "133 0 0 30", "by over 85 cm"},
        {"custom/a.target", "# nothing", "moves nothing"},
        {"custom/a.target.gz", "\x1F\x8B\x08 cut short", "gzip"},
        {"custom/a|b.target", LONG_NOSE, "no '|'"},
        {"custom/good.target.gz", LONG_NOSE, "already a \"custom/good\""},
        {"custom/a.fbx", "", "custom/a.fbx: a slider is made from"},
        {"custom/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "not a copy of the default body"},
        {"custom/absent.json", "{}", "no slider \"custom/absent\""},
        {"custom/good.json", "{\"lable\": \"x\"}", "\"lable\" is not one of"},
        {"custom/good.json", "{\"version\": 2}", "version"},
        {"custom/good.json", "{\"negative\": \"good\"}", "only two"},
        {"custom/good.json", "{\"mirror\": \"good\"}", "cannot be its mirror"}};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        kkh_pack *pack = extend_with("custom/good.target", LONG_NOSE, cases[at][0], cases[at][1], NULL);
        assert_contains(notes.text, cases[at][2]);
        assert_int_equal(pack->info.slider_count, test_pack()->info.slider_count + 1);
        kkh_pack_destroy(pack);
    }
    kkh_pack_destroy(extend_with("custom/a.target", "133 0 5 0", "custom/b.target", "133 0 5 0", NULL));
    assert_contains(notes.text, "may tear");
}

static void write_ids(const char *target, const char *other_path, const char *other,
                      char ids[2][KKH_CONTENT_ID_SIZE])
{
    const kkh_memory_file files[] = {{"custom/a.target", target, strlen(target)},
                                     {other_path, other, strlen(other)}};
    kkh_assets *assets = kkh_assets_open_memory(files, 2, NULL, NULL);
    kkh_pack *pack = kkh_pack_extend(test_pack(), assets, NULL, NULL);
    (void)snprintf(ids[0], KKH_CONTENT_ID_SIZE, "%s", kkh_pack_get_info(pack)->id);
    assert_int_equal(kkh_pack_content_id(pack, assets, ids[1], NULL), KKH_OK);
    kkh_pack_destroy(pack);
    kkh_assets_destroy(assets);
}

static void ids_differ_exactly_when_the_content_does(void **state)
{
    (void)state;
    char first[2][KKH_CONTENT_ID_SIZE], other[2][KKH_CONTENT_ID_SIZE];
    write_ids(LONG_NOSE, "clothes/a.obj", "v 0 0 0\n", first);
    assert_string_not_equal(first[0], test_pack()->info.id);
    write_ids("\xEF\xBB\xBF# mine\r\n\r\n 133\t0.0 0 0.30001 \r\n", "clothes/a.obj", "v 0 0 0\r\n", other);
    assert_memory_equal(first, other, sizeof first);
    write_ids("133 0 0 .301", "clothes/a.obj", "v 0 0 0\n", other);
    assert_true(strcmp(first[0], other[0]) != 0 && strcmp(first[1], other[1]) != 0);
    write_ids(LONG_NOSE, "clothes/a.obj", "v 0 0 1\n", other);
    assert_true(strcmp(first[0], other[0]) == 0 && strcmp(first[1], other[1]) != 0);

    kkh_pack *same = kkh_pack_extend(test_pack(), NULL, NULL, NULL);
    assert_string_equal(same->info.id, test_pack()->info.id);
    assert_null(kkh_pack_extend(same, NULL, NULL, NULL));
    kkh_pack_destroy(same);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(makehumans_save_moves_the_nose_three_centimetres),
        cmocka_unit_test(a_copy_of_a_cooked_target_bakes_and_reshapes_the_same_bits),
        cmocka_unit_test(a_pair_is_one_slider_that_answers_to_both_ends),
        cmocka_unit_test(settings_place_a_slider_in_the_creator_and_mirror_it),
        cmocka_unit_test(sliders_travel_by_name_whatever_else_a_game_has),
        cmocka_unit_test(adding_a_slider_changes_no_seed_code_or_save),
        cmocka_unit_test(measuring_sees_horns_however_many_there_are),
        cmocka_unit_test(under_18_a_slider_that_moves_an_adult_zone_counts_as_its_default),
        cmocka_unit_test(other_peoples_face_targets_all_load_and_suit_any_age),
        cmocka_unit_test(what_cannot_be_used_is_named_with_its_cause),
        cmocka_unit_test(ids_differ_exactly_when_the_content_does)};
    return RUN_TESTS(tests);
}
