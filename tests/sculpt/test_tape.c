#include "base/json.h"
#include "sculpt/traits.h"
#include "support/people.h"

#include <stdlib.h>
#include <string.h>

static const kkh_limits everyone = {sizeof everyone, .min_years = 1.0f};
static const kkh_sculpt_options any_age = {sizeof any_age, &everyone, 0};

static void read_tape(const kkh_look *look, float metres[KKH_TAPE_COUNT])
{
    kkh_error error;
    assert_ok(kkh_look_get_tape(look, metres, &error), error);
}

/* MakeHuman's rulers follow the skin's edges up, down and into hollows, so they mostly read longer than a
 * tape. */
static void the_tape_agrees_with_makehumans_rulers(void **state)
{
    (void)state;
    static const char *const names[] = {"default",
                                        "example",
                                        "baby",
                                        "child",
                                        "breast_large_soft",
                                        "lopsided_ancestry",
                                        "macros_between_stops",
                                        "measure_and_bodyshapes",
                                        "old_male_heavy",
                                        "short_muscular",
                                        "tall_thin_female_ideal_proportions",
                                        "uncommon_proportions",
                                        "random_1",
                                        "random_2",
                                        "random_3",
                                        "every_slider"};
    static const char *const rulers[] = {"measure/measure-bust-circ-decr|incr",
                                         "measure/measure-waist-circ-decr|incr",
                                         "measure/measure-hips-circ-decr|incr"};
    const size_t count = KKH_COUNT_OF(names);
    float sums[3] = {0}, worst[3] = {0};
    for (size_t at = 0; at < count; at++) {
        kkh_look look;
        float metres[KKH_TAPE_COUNT];
        kkh_look_init(&look, test_makehuman_pack());
        assert_int_equal(
            kkh_look_load(&look, test_shared_path("reference/looks/%s.mhm", names[at]).text, NULL, NULL),
            KKH_OK);
        read_tape(&look, metres);
        char *text = test_read_file(test_shared_path("reference/looks/%s.json", names[at]).text, NULL);
        cJSON *theirs = cJSON_Parse(text);
        assert_float_equal(100.0f * metres[KKH_TAPE_HEIGHT], kkh_json_get_float(theirs, "height_cm", 0.0f),
                           0.2f);
        for (size_t girth = 0; girth < 3; girth++) {
            const float ruler = kkh_json_get_float(kkh_json_get(theirs, "measures_cm"), rulers[girth], 0.0f);
            const float percent = 100.0f * fabsf(100.0f * metres[KKH_TAPE_CHEST + girth] - ruler) / ruler;
            sums[girth] += percent;
            worst[girth] = kkh_max(worst[girth], percent);
        }
        cJSON_Delete(theirs);
        free(text);
    }
    for (size_t girth = 0; girth < 3; girth++) {
        print_message("%s: %.1f%% off on average, %.1f%% at worst\n", rulers[girth],
                      (double)(sums[girth] / (float)count), (double)worst[girth]);
        assert_true(sums[girth] / (float)count < 4.5f && worst[girth] < 10.0f);
    }
}

static void the_inside_leg_is_where_a_ray_from_the_floor_meets_the_body(void **state)
{
    (void)state;
    kkh_pull *pull = kkh_pull_create(test_pack(), NULL);
    for (uint64_t seed = 0; seed < 3; seed++) {
        const kkh_look look = wild_look(test_pack(), seed, 0.0f);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
        float metres[KKH_TAPE_COUNT], lowest = INFINITY;
        read_tape(&look, metres);
        for (int step = -12; step <= 12; step++) {
            const kkh_pick *pick = kkh_pull_pick(
                pull, human, NULL, (float[]){0.0f, 0.0f, 0.005f * (float)step}, (float[]){0.0f, 1.0f, 0.0f});
            lowest = pick ? kkh_min(lowest, pick->point[1]) : lowest;
        }
        assert_float_equal(metres[KKH_TAPE_INSIDE_LEG], lowest, 0.002f);
        kkh_human_destroy(human);
    }
    kkh_pull_destroy(pull);
}

/* Returns the worst miss, having checked that `missed` tells the truth. */
static float solve_for(kkh_look *look, const float *wanted, const kkh_sculpt_options *options,
                       uint32_t *missed)
{
    kkh_error error;
    float got[KKH_TAPE_COUNT], worst = 0.0f;
    assert_ok(kkh_look_set_tape(look, wanted, options, missed, &error), error);
    read_tape(look, got);
    for (size_t at = 0; at < KKH_TAPE_COUNT; at++) {
        const float miss = wanted[at] > 0.0f ? fabsf(got[at] - wanted[at]) : 0.0f;
        assert_int_equal(*missed >> at & 1, miss > 0.01f);
        worst = kkh_max(worst, miss);
    }
    return worst;
}

/* The solver starts from the default build, and is told only the gender, age and ancestry. */
static uint32_t count_reached(const char *title, uint32_t count, kkh_look (*make)(uint64_t seed))
{
    uint32_t reached = 0;
    float worst = 0.0f;
    for (uint64_t seed = 0; seed < count; seed++) {
        const kkh_look model = make(seed);
        float wanted[KKH_TAPE_COUNT];
        uint32_t missed = 0;
        kkh_look look;
        read_tape(&model, wanted);
        kkh_look_init(&look, model.pack);
        kkh_look_take_traits(&look, &model, KKH_TRAIT_GENDER | KKH_TRAIT_AGE | KKH_TRAIT_ANCESTRY);
        worst = kkh_max(worst, solve_for(&look, wanted, &any_age, &missed));
        reached += missed == 0;
        assert_int_equal(kkh_look_check(&look, &everyone, NULL), KKH_OK);
    }
    print_message("%s: %u of %u within 1 cm, and the worst %.1f mm off\n", title, reached, count,
                  (double)worst * 1e3);
    return reached;
}

static kkh_look street_person(uint64_t seed)
{
    kkh_look look;
    const kkh_random_options options = {sizeof options, KKH_RANDOM_SHAPE, .limits = &everyone};
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_randomise(&look, seed, &options, NULL), KKH_OK);
    return look;
}

static kkh_look wild_person(uint64_t seed)
{
    return wild_look(test_pack(), seed, 0.3f);
}

static void reachable_measures_are_met(void **state)
{
    (void)state;
    const uint32_t count = getenv("KKH_THOROUGH") ? 300 : 16;
    assert_int_equal(count_reached("random people", count, street_person), count);
    assert_int_equal(count_reached("macros and 30% of the details anywhere", count, wild_person), count);
}

static void only_the_build_changes_and_free_measures_follow(void **state)
{
    (void)state;
    kkh_look start = random_look(test_pack(), 4, 0);
    kkh_look_quantise(&start, NULL);
    kkh_look look = start;
    float before[KKH_TAPE_COUNT], after[KKH_TAPE_COUNT];
    uint32_t missed = 0;
    read_tape(&look, before);
    assert_true(solve_for(&look, before, NULL, &missed) == 0.0f && kkh_look_equals(&look, &start));
    assert_true(solve_for(&look, (float[KKH_TAPE_COUNT]){[KKH_TAPE_WAIST] = before[KKH_TAPE_WAIST] + 0.12f},
                          NULL, &missed) < 0.003f);
    read_tape(&look, after);
    assert_float_equal(after[KKH_TAPE_HEIGHT], before[KKH_TAPE_HEIGHT], 0.006f);
    assert_true(after[KKH_TAPE_HIPS] > before[KKH_TAPE_HIPS]);
    kkh_look rounded = look;
    kkh_look_quantise(&rounded, NULL);
    assert_true(kkh_look_equals(&look, &rounded));
    kkh_look_take_traits(&look, &start, KKH_TRAIT_BODY);
    assert_true(kkh_look_equals(&look, &start));
}

static void it_names_the_measure_that_cannot_be_met(void **state)
{
    (void)state;
    static const float usual[KKH_TAPE_COUNT] = {1.75f, 0.96f, 0.8f, 0.98f, 0.81f};
    kkh_look look;
    uint32_t missed = 0;
    for (size_t at = 0; at < KKH_TAPE_COUNT; at++) {
        float wanted[KKH_TAPE_COUNT];
        memcpy(wanted, usual, sizeof wanted);
        wanted[at] *= 3.0f;
        kkh_look_init(&look, test_pack());
        (void)solve_for(&look, wanted, NULL, &missed);
        assert_int_equal(missed, 1u << at);
    }
    const kkh_limits limits = {sizeof limits, .max_height = 1.7f,
                               .banned_sliders = (const char *const[]){"measure", NULL}};
    const kkh_sculpt_options limited = {sizeof limited, &limits, 0},
                             locked = {sizeof locked, NULL, KKH_TRAIT_BODY};
    kkh_look_init(&look, test_pack());
    (void)solve_for(&look, usual, &locked, &missed);
    assert_int_equal(missed, (1 << KKH_TAPE_COUNT) - 1);
    assert_float_equal(solve_for(&look, usual, &limited, &missed), 0.053f, 0.003f);
    assert_int_equal(missed, 1 << KKH_TAPE_HEIGHT);
    assert_int_equal(kkh_look_check(&look, &limits, NULL), KKH_OK);
    assert_int_equal(kkh_look_set_tape(&look, (float[KKH_TAPE_COUNT]){175.0f}, NULL, NULL, NULL),
                     KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_look_set_tape(&look, (float[KKH_TAPE_COUNT]){NAN}, NULL, NULL, NULL),
                     KKH_ERROR_ARGUMENT);
}

static void a_pack_without_the_measure_sliders_is_refused(void **state)
{
    (void)state;
    kkh_pack *pack =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    kkh_look look;
    float metres[KKH_TAPE_COUNT];
    kkh_look_init(&look, pack);
    assert_int_equal(kkh_look_get_tape(&look, metres, NULL), KKH_ERROR_UNSUPPORTED);
    kkh_pack_destroy(pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tape_agrees_with_makehumans_rulers),
        cmocka_unit_test(the_inside_leg_is_where_a_ray_from_the_floor_meets_the_body),
        cmocka_unit_test(reachable_measures_are_met),
        cmocka_unit_test(only_the_build_changes_and_free_measures_follow),
        cmocka_unit_test(it_names_the_measure_that_cannot_be_met),
        cmocka_unit_test(a_pack_without_the_measure_sliders_is_refused)};
    return RUN_TESTS(tests);
}
