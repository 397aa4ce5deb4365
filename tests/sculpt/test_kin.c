/* Locks, variations, blends and relatives. Each property holds for anyone, so the people are drawn by seed.
 */
#include "sculpt/traits.h"
#include "support/people.h"

enum {
    FEATURES = KKH_TRAIT_FACE | KKH_TRAIT_EYES | KKH_TRAIT_NOSE | KKH_TRAIT_MOUTH | KKH_TRAIT_EARS
};

static const kkh_limits everyone = {sizeof everyone, .min_years = 1.0f};

static kkh_look person(uint64_t seed)
{
    kkh_look look = random_look(test_pack(), seed, 0);
    kkh_look_quantise(&look, NULL);
    return look;
}

static bool agree_in(const kkh_look *a, const kkh_look *b, uint32_t traits)
{
    kkh_look mixed = *a;
    kkh_look_take_traits(&mixed, b, traits);
    return kkh_look_equals(&mixed, a);
}

static float distance(const kkh_look *a, const kkh_look *b)
{
    float sum = 0.0f;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(a); slider++)
        if (kkh_slider_trait(a->pack, slider) & FEATURES)
            sum += (a->values[slider] - b->values[slider]) * (a->values[slider] - b->values[slider]);
    return sqrtf(sum);
}

static void assert_survives_a_code(const kkh_look *look)
{
    char code[KKH_LOOK_CODE_SIZE];
    assert_int_equal(kkh_look_to_code(look, code, sizeof code, NULL), KKH_OK);
    const kkh_look read = look_of_code(look->pack, code);
    assert_true(kkh_look_equals(look, &read));
}

static void the_traits_cover_a_look(void **state)
{
    (void)state;
    kkh_look look = person(1);
    const kkh_look other = person(2);
    for (uint32_t trait = 1; trait < KKH_TRAIT_ALL; trait *= 2)
        kkh_look_take_traits(&look, &other, trait);
    assert_true(kkh_look_equals(&look, &other));
}

static void random_keeps_what_is_locked_and_draws_the_rest(void **state)
{
    (void)state;
    const kkh_look start = person(3);
    for (uint32_t lock = 1; lock < KKH_TRAIT_ALL; lock *= 2) {
        uint32_t changed = 0;
        for (uint64_t seed = 10; seed < 18; seed++) {
            kkh_look look = start;
            const kkh_random_options options = {sizeof options, .locks = lock};
            assert_int_equal(kkh_look_randomise(&look, seed, &options, NULL), KKH_OK);
            for (uint32_t trait = 1; trait < KKH_TRAIT_ALL; trait *= 2)
                changed |= agree_in(&look, &start, trait) ? 0 : trait;
        }
        assert_int_equal(changed, KKH_TRAIT_ALL & ~lock);
    }
    kkh_look look = start;
    const kkh_random_options unknown = {sizeof unknown, .locks = KKH_TRAIT_ALL + 1};
    assert_int_equal(kkh_look_randomise(&look, 1, &unknown, NULL), KKH_ERROR_ARGUMENT);
}

static void a_variation_is_as_unlike_as_asked(void **state)
{
    (void)state;
    float slight = 0.0f, full = 0.0f, strangers = 0.0f;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const kkh_look start = person(seed), stranger = person(100 + seed);
        kkh_look look = start, far = start;
        assert_int_equal(kkh_look_vary(&look, seed, 0.0f, NULL, NULL), KKH_OK);
        assert_true(kkh_look_equals(&look, &start));
        const kkh_sculpt_options options = {sizeof options, .locks = KKH_TRAIT_BODY};
        assert_int_equal(kkh_look_vary(&look, seed, 0.3f, &options, NULL), KKH_OK);
        assert_int_equal(kkh_look_vary(&far, seed, 1.0f, NULL, NULL), KKH_OK);
        assert_true(agree_in(&look, &start, KKH_TRAIT_BODY));
        assert_true(
            agree_in(&far, &start, KKH_TRAIT_GENDER | KKH_TRAIT_AGE | KKH_TRAIT_HAIR | KKH_TRAIT_CLOTHES));
        assert_survives_a_code(&far);
        slight += distance(&look, &start);
        full += distance(&far, &start);
        strangers += distance(&stranger, &start);
    }
    assert_in_range(100.0f * slight / strangers, 35, 65);
    assert_in_range(100.0f * full / strangers, 130, 190);
    kkh_look look = person(1);
    assert_int_equal(kkh_look_vary(&look, 1, NAN, NULL, NULL), KKH_ERROR_ARGUMENT);
}

static void a_blend_runs_from_one_to_the_other(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        const kkh_look a = person(seed), b = person(50 + seed);
        kkh_look look = person(99);
        assert_int_equal(kkh_look_blend(&look, &a, &b, 0.0f, NULL, NULL), KKH_OK);
        assert_true(kkh_look_equals(&look, &a));
        assert_int_equal(kkh_look_blend(&look, &look, &b, 1.0f, NULL, NULL), KKH_OK);
        assert_true(kkh_look_equals(&look, &b));
        assert_int_equal(kkh_look_blend(&look, &a, &look, 0.75f, NULL, NULL), KKH_OK);
        for (uint32_t slider = 0; slider < kkh_look_slider_count(&look); slider++)
            assert_float_equal(look.values[slider], 0.25f * a.values[slider] + 0.75f * b.values[slider],
                               0.0041f);
        assert_float_equal(kkh_look_skin(&look)[1],
                           0.25f * kkh_look_skin(&a)[1] + 0.75f * kkh_look_skin(&b)[1], 0.0021f);
        assert_string_equal(kkh_look_get_hair(&look), kkh_look_get_hair(&b));
        assert_survives_a_code(&look);
    }
    kkh_look look = person(1), none;
    kkh_look_init(&none, NULL);
    assert_int_equal(kkh_look_blend(&look, &look, &look, 1.5f, NULL, NULL), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_look_blend(&look, &look, &none, 0.5f, NULL, NULL), KKH_ERROR_MISMATCH);
}

static void a_child_resembles_its_parents(void **state)
{
    (void)state;
    uint32_t men = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const kkh_look a = person(seed), b = person(200 + seed), stranger = person(400 + seed);
        kkh_look child = stranger, again = a;
        assert_int_equal(kkh_look_relative(&child, &a, &b, seed, 0.0f, NULL, NULL), KKH_OK);
        assert_int_equal(kkh_look_relative(&again, &again, &b, seed, 0.0f, NULL, NULL), KKH_OK);
        assert_true(kkh_look_equals(&child, &again));
        assert_int_equal(kkh_look_check(&child, NULL, NULL), KKH_OK);
        assert_true(kkh_min(distance(&child, &a), distance(&child, &b)) < distance(&child, &stranger));
        for (size_t channel = 0; channel < 3; channel++)
            assert_true((kkh_look_skin(&child)[channel] - kkh_look_skin(&a)[channel]) *
                            (kkh_look_skin(&child)[channel] - kkh_look_skin(&b)[channel]) <=
                        0.0f);
        assert_true(kkh_look_count(&child, KKH_LOOK_CLOTHES) > 0);
        assert_survives_a_code(&child);
        men += kkh_look_macro(&child, KKH_MACRO_GENDER) > 0.5f;
        assert_int_equal(kkh_look_relative(&again, &a, &b, seed + 1, 0.0f, NULL, NULL), KKH_OK);
        assert_true(distance(&child, &again) > 0.2f);
    }
    assert_in_range(men, 10, 30);
}

static void one_seed_is_one_person_at_every_age(void **state)
{
    (void)state;
    static const float ages[] = {1.0f, 9.0f, 17.99f, 18.0f, 45.0f, 90.0f};
    const kkh_random_options any = {sizeof any, .limits = &everyone};
    for (uint64_t seed = 0; seed < 12; seed++) {
        const kkh_look a = wild_look(test_pack(), seed, 0.5f), b = person(seed);
        kkh_look grown = b, look = b;
        assert_int_equal(kkh_look_relative(&grown, &a, &b, seed, 30.0f, NULL, NULL), KKH_OK);
        for (size_t at = 0; at < KKH_COUNT_OF(ages); at++) {
            assert_int_equal(kkh_look_relative(&look, &a, &b, seed, ages[at], &any, NULL), KKH_OK);
            assert_float_equal(kkh_age_to_years(kkh_look_macro(&look, KKH_MACRO_AGE)), ages[at], 0.3f);
            assert_int_equal(kkh_look_is_minor(&look), ages[at] < 18.0f);
            assert_int_equal(kkh_look_check(&look, &everyone, NULL), KKH_OK); /* no adult's slider under 18 */
            assert_true(agree_in(&look, &grown, KKH_TRAIT_GENDER | KKH_TRAIT_ANCESTRY));
            assert_true(distance(&look, &grown) < 0.15f); /* a sibling is over 0.2 away */
            assert_memory_equal(kkh_look_skin(&look), kkh_look_skin(&grown), 3 * sizeof(float));
            if (ages[at] < 18.0f)
                assert_string_equal(kkh_look_get_item(&look, KKH_LOOK_BEARD, 0), "");
        }
    }
}

static void a_relative_keeps_to_limits_and_locks(void **state)
{
    (void)state;
    const kkh_look a = person(1), b = person(2), start = person(3);
    kkh_look look = start;
    assert_int_equal(kkh_look_relative(&look, &a, &b, 1, 12.0f, NULL, NULL), KKH_ERROR_NOT_ALLOWED);
    assert_int_equal(kkh_look_relative(&look, &a, &b, 1, NAN, NULL, NULL), KKH_ERROR_ARGUMENT);
    assert_true(kkh_look_equals(&look, &start));
    const kkh_limits limits = {sizeof limits, 30.0f, 40.0f,
                               1.7f,          1.75f, .banned_sliders = (const char *const[]){"nose", NULL}};
    const kkh_random_options options = {sizeof options, .limits = &limits,
                                        .locks = KKH_TRAIT_GENDER | KKH_TRAIT_CLOTHES};
    for (uint64_t seed = 0; seed < 12; seed++) {
        assert_int_equal(kkh_look_relative(&look, &a, &b, seed, 0.0f, &options, NULL), KKH_OK);
        assert_int_equal(kkh_look_check(&look, &limits, NULL), KKH_OK);
        assert_true(agree_in(&look, &start, options.locks));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_traits_cover_a_look),
                                       cmocka_unit_test(random_keeps_what_is_locked_and_draws_the_rest),
                                       cmocka_unit_test(a_variation_is_as_unlike_as_asked),
                                       cmocka_unit_test(a_blend_runs_from_one_to_the_other),
                                       cmocka_unit_test(a_child_resembles_its_parents),
                                       cmocka_unit_test(one_seed_is_one_person_at_every_age),
                                       cmocka_unit_test(a_relative_keeps_to_limits_and_locks)};
    return RUN_TESTS(tests);
}
