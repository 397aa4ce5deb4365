#include "session.h"

#include "creator/random/random.h"
#include "support/people.h"

#define GENDER "macrodetails/Gender"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    PEOPLE = 600
};

static kkh_look default_look(const kkh_pack *pack)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    return look;
}

typedef struct spread {
    float count, sum, squares;
} spread;

static void add(spread *to, float value)
{
    *to = (spread){to->count + 1.0f, to->sum + value, to->squares + value * value};
}

static float mean(spread of)
{
    return of.sum / of.count;
}

static float deviation(spread of)
{
    return sqrtf(of.squares / of.count - mean(of) * mean(of));
}

static void people_are_adults_of_lifelike_height_with_few_small_moves(void **state)
{
    (void)state;
    spread heights[2] = {0}, moved = {0};
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        const kkh_look look = random_look(test_pack(), seed, 0);
        kkh_look same = look;
        kkh_look_quantise(&same, NULL);
        kkh_look_mirror(&same, KKH_MIRROR_SWAP);
        assert_true(kkh_look_equals(&same, &look));
        assert_int_equal(kkh_look_check(&look, NULL, NULL), KKH_OK);
        float height = 0.0f, count = 0.0f;
        assert_int_equal(kkh_look_height(&look, &height, NULL), KKH_OK);
        assert_true(height > 1.38f && height < 1.96f);
        add(&heights[kkh_look_get(&look, GENDER) > 0.5f], height);
        for (uint32_t slider = 0; slider < kkh_look_slider_count(&look); slider++) {
            const kkh_slider *shown = kkh_pack_slider(test_pack(), slider);
            const float move = shown->flags & KKH_SLIDER_MACRO ? 0.0f : fabsf(look.values[slider]);
            assert_true(move <= (shown->flags & KKH_SLIDER_HIDDEN ? 0.0f : 0.61f));
            count += (float)(move > 0.0f);
        }
        add(&moved, count);
    }
    print_message("women %.3f m (sd %.3f), men %.3f m (sd %.3f), %.0f detail sliders moved\n",
                  (double)mean(heights[0]), (double)deviation(heights[0]), (double)mean(heights[1]),
                  (double)deviation(heights[1]), (double)mean(moved));
    assert_float_equal(mean(heights[0]), 1.62f, 0.02f);
    assert_float_equal(mean(heights[1]), 1.75f, 0.02f);
    assert_float_equal(deviation(heights[1]), 0.07f, 0.015f);
    assert_true(mean(moved) > 20.0f && mean(moved) < 60.0f);
}

static void colours_suit_ancestry_and_age(void **state)
{
    (void)state;
    spread skin[2] = {0}, hair[2] = {0};
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        const kkh_look look = random_look(test_pack(), seed, 0);
        add(&skin[kkh_look_macro(&look, KKH_MACRO_AFRICAN) > 0.5f], kkh_look_skin(&look)[1]);
        add(&hair[kkh_look_years(&look) > 62.0f], kkh_look_hair(&look)->colours[KKH_ITEM_ROOT][2]);
    }
    assert_true(mean(skin[1]) < mean(skin[0]) - 0.2f);
    assert_true(mean(hair[1]) > mean(hair[0]) + 0.3f);
}

static void everything_drawn_can_be_baked(void **state)
{
    (void)state;
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    kkh_hairstyles *styles = kkh_hairstyles_create(NULL, NULL, NULL);
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        const kkh_look look = random_look(test_pack(), seed, 0);
        uint32_t slots = 0, style = 0;
        for (uint32_t at = 0; at < kkh_look_count(&look, KKH_LOOK_CLOTHES); at++) {
            const kkh_garment *garment =
                kkh_wardrobe_find(wardrobe, kkh_look_at(&look, KKH_LOOK_CLOTHES, at)->name);
            assert_non_null(garment);
            assert_string_equal(garment->name, kkh_look_at(&look, KKH_LOOK_CLOTHES, at)->name);
            assert_false(slots >> garment->slot & 1);
            slots |= 1u << garment->slot;
        }
        const uint32_t separates = 1u << KKH_GARMENT_TOP | 1u << KKH_GARMENT_BOTTOM;
        assert_int_equal(slots & separates, slots >> KKH_GARMENT_DRESS & 1 ? 0 : separates);
        assert_true(slots >> KKH_GARMENT_SHOES & 1);
        while (style < kkh_hairstyles_count(styles) &&
               strcmp(kkh_hairstyles_at(styles, style)->name, kkh_look_hair(&look)->name) != 0)
            style++;
        assert_non_null(kkh_hairstyles_at(styles, style));
    }
    kkh_hairstyles_destroy(styles);
    kkh_wardrobe_destroy(wardrobe);
}

static void one_group_is_drawn_and_the_rest_stays(void **state)
{
    (void)state;
    const kkh_look before = random_look(test_pack(), 1, 0);
    const kkh_random_options nose = {.size = sizeof nose, .sliders = (const char *const[]){"nose", NULL}};
    kkh_look look = before;
    assert_int_equal(kkh_look_randomise(&look, 2, &nose, NULL), KKH_OK);
    assert_false(kkh_look_equals(&look, &before));
    for (uint32_t slider = 0; slider < kkh_look_slider_count(&look); slider++)
        if (strcmp(kkh_pack_slider(test_pack(), slider)->group, "nose") == 0)
            look.values[slider] = before.values[slider];
    assert_true(kkh_look_equals(&look, &before));
}

static void people_are_drawn_within_a_games_limits(void **state)
{
    (void)state;
    const char *const hair[] = {"a game's own", NULL}, *const clothes[] = {"jeans", "polo", NULL};
    const kkh_limits school = {
        sizeof school, 7.0f, 11.0f, 1.15f, 1.4f, (const char *const[]){"ears", NULL}, hair, clothes, NULL};
    const kkh_random_options options = {.size = sizeof options, .limits = &school};
    for (uint64_t seed = 0; seed < 60; seed++) {
        kkh_look look = default_look(test_pack());
        kkh_error error;
        assert_ok(kkh_look_randomise(&look, seed, &options, &error), error);
        assert_ok(kkh_look_check(&look, &school, &error), error);
        assert_string_equal(kkh_look_hair(&look)->name, hair[0]);
        assert_int_equal(kkh_look_count(&look, KKH_LOOK_CLOTHES), 2);
    }
}

static void a_dress_is_worn_where_no_bottom_is_allowed(void **state)
{
    (void)state;
    const kkh_limits limits = {.size = sizeof limits,
                               .allowed_garments = (const char *const[]){"blouse", "sundress", NULL}};
    const kkh_random_options options = {sizeof options, KKH_RANDOM_CLOTHES, .limits = &limits};
    for (uint64_t seed = 0; seed < 20; seed++) {
        kkh_look look = default_look(test_pack());
        assert_int_equal(kkh_look_randomise(&look, seed, &options, NULL), KKH_OK);
        assert_int_equal(kkh_look_count(&look, KKH_LOOK_CLOTHES), 1);
        assert_string_equal(kkh_look_at(&look, KKH_LOOK_CLOTHES, 0)->name, "sundress");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_are_adults_of_lifelike_height_with_few_small_moves),
        cmocka_unit_test(colours_suit_ancestry_and_age),
        cmocka_unit_test(everything_drawn_can_be_baked),
        cmocka_unit_test(one_group_is_drawn_and_the_rest_stays),
        cmocka_unit_test(people_are_drawn_within_a_games_limits),
        cmocka_unit_test(a_dress_is_worn_where_no_bottom_is_allowed)};
    return RUN_TESTS(tests);
}
