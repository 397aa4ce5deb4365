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

#define RECIPE(name, like)                                                                                   \
    {                                                                                                        \
        name ".json",                                                                                        \
            "{\"format\": \"kkh-garment\", \"version\": 1, \"name\": \"" name "\", \"like\": \"" like "\"}", \
            0                                                                                                \
    }

typedef struct team {
    kkh_assets *assets;
    kkh_wardrobe *wardrobe;
} team;

static team open_team(void)
{
    static kkh_memory_file files[] = {
        RECIPE("jerkin", "t-shirt"),
        RECIPE("doublet", "polo"),
        RECIPE("hose", "jeans"),
        RECIPE("clogs", "shoes"),
        RECIPE("mitts", "gloves"),
        {"tonsure.json", "{\"format\": \"kkh-hairstyle\", \"name\": \"tonsure\", \"length\": 0.02}", 0}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++)
        files[at].size = strlen(files[at].data);
    team made = {kkh_assets_open_memory(files, KKH_COUNT_OF(files), NULL, NULL), NULL};
    made.wardrobe = kkh_wardrobe_create(
        &(kkh_wardrobe_options){sizeof(kkh_wardrobe_options), .assets = made.assets}, NULL);
    assert_non_null(kkh_wardrobe_find(made.wardrobe, "hose"));
    return made;
}

static void close_team(team made)
{
    kkh_wardrobe_destroy(made.wardrobe);
    kkh_assets_destroy(made.assets);
}

/* How many of 400 people have the garment or the hairstyle. */
static int count_with(kkh_random_options options, const char *name)
{
    int count = 0;
    options.size = sizeof options;
    options.aspects = KKH_RANDOM_HAIR | KKH_RANDOM_CLOTHES;
    kkh_look look = default_look(test_pack());
    for (uint64_t seed = 0; seed < 400; seed++) {
        kkh_error error;
        kkh_look_set(&look, GENDER, (float)(seed % 2));
        assert_ok(kkh_look_randomise(&look, seed, &options, &error), error);
        count += strcmp(kkh_look_get_hair(&look), name) == 0 ||
                 kkh_look_find(&look, KKH_LOOK_CLOTHES, kkh_span_of(name)) != KKH_NONE;
    }
    return count;
}

static void everyone_is_dressed_from_a_teams_garments_alone(void **state)
{
    (void)state;
    const team own = open_team();
    const kkh_limits limits = {sizeof limits,
                               .allowed_garments = NAMES("jerkin", "doublet", "hose", "clogs")};
    const kkh_random_options options = {.limits = &limits, .assets = own.assets, .wardrobe = own.wardrobe};
    assert_int_equal(count_with(options, "jerkin") + count_with(options, "doublet"), 400);
    assert_in_range(count_with(options, "jerkin"), 160, 240);
    assert_int_equal(count_with(options, "hose") + count_with(options, "clogs"), 800);

    /* With no wardrobe to tell the slots, the bake sorts them out. */
    const kkh_random_options blind = {sizeof blind, .limits = &limits};
    kkh_look look = default_look(test_pack());
    assert_int_equal(count_with(blind, "hose"), 400);
    assert_int_equal(kkh_look_randomise(&look, 1, &blind, NULL), KKH_OK);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.assets = own.assets});
    const kkh_body *body = kkh_human_body(human);
    bool shows[3] = {false};
    for (uint32_t at = 0; at < 3 * body->surface_count; at++)
        shows[at % 3] |= strcmp(body->surfaces[at / 3].name, limits.allowed_garments[at % 3]) == 0;
    assert_true(shows[0] != shows[1] && shows[2]);
    kkh_human_destroy(human);
    close_team(own);
}

static void a_teams_assets_join_the_draw_and_weights_steer_it(void **state)
{
    (void)state;
    const team own = open_team();
    kkh_hairstyles *styles = kkh_hairstyles_create(own.assets, NULL, NULL);
    kkh_random_options options = {.assets = own.assets, .wardrobe = own.wardrobe, .hairstyles = styles};
    assert_in_range(count_with(options, "jerkin"), 10, 60);
    assert_in_range(count_with(options, "mitts"), 10, 70);
    assert_in_range(count_with(options, "tonsure"), 10, 70);
    assert_int_equal(count_with(options, "gown"), 0);
    options.weights = (const kkh_random_weight[]){
        {"jerkin", 30.0f}, {"jeans", 0.0f}, {"gown", 5.0f}, {"short", 0.0f}, {NULL, 0.0f}};
    assert_true(count_with(options, "jerkin") > 180 && count_with(options, "gown") > 30);
    assert_int_equal(count_with(options, "jeans") + count_with(options, "short"), 0);

    kkh_look look = default_look(test_pack());
    const kkh_random_options wrong = {sizeof wrong,
                                      .weights = (const kkh_random_weight[]){{"jeans", NAN}, {NULL, 0.0f}}};
    assert_int_equal(kkh_look_randomise(&look, 1, &wrong, NULL), KKH_ERROR_ARGUMENT);

    /* A catalogue with nothing to wear changes nobody. */
    kkh_wardrobe *plain = kkh_wardrobe_create(NULL, NULL);
    for (uint64_t seed = 0; seed < 40; seed++) {
        const kkh_look usual = random_look(test_pack(), seed, 0);
        kkh_look_randomise(&look, seed, &(kkh_random_options){sizeof options, .wardrobe = plain}, NULL);
        assert_true(kkh_look_equals(&look, &usual));
    }
    kkh_wardrobe_destroy(plain);
    kkh_hairstyles_destroy(styles);
    close_team(own);
}

static void outfits_are_drawn_whole_or_worn_by_name(void **state)
{
    (void)state;
    const kkh_named_outfit outfits[] = {
        {"guard", (const kkh_outfit_garment[]){{"blazer", (const float[]){1.0f, 0.0f, 0.0f}},
                                               {"chinos", NULL},
                                               {NULL, NULL}}},
        {"guest", (const kkh_outfit_garment[]){{"gown", NULL}, {NULL, NULL}}},
        {NULL, NULL}};
    kkh_random_options options = {sizeof options, .outfits = outfits,
                                  .weights = (const kkh_random_weight[]){{"guard", 3.0f}, {NULL, 0.0f}}};
    assert_in_range(count_with(options, "blazer"), 270, 330);
    assert_int_equal(count_with(options, "chinos") + count_with(options, "gown"), 400);

    kkh_creator *creator = open_creator((kkh_creator_options){.random = &options});
    assert_int_equal(kkh_creator_randomise(creator, KKH_NONE, NULL), KKH_OK);
    assert_true(wears(creator, "gown") != wears(creator, "blazer"));
    kkh_creator_destroy(creator);

    kkh_look look = default_look(test_pack());
    options.outfit = "guard";
    assert_int_equal(kkh_look_randomise(&look, 1, &options, NULL), KKH_OK);
    assert_true(kkh_look_get_property(&look, KKH_LOOK_CLOTHES, "blazer", "colour")[0] == 1.0f);
    options.limits = &(kkh_limits){sizeof(kkh_limits), .allowed_garments = NAMES("gown", "blazer")};
    assert_int_equal(kkh_look_randomise(&look, 1, &options, NULL), KKH_ERROR_NOT_ALLOWED);
    options.outfit = "cook";
    assert_int_equal(kkh_look_randomise(&look, 1, &options, NULL), KKH_ERROR_NOT_FOUND);
    assert_string_equal(kkh_look_get_garment(&look, 0, NULL), "blazer");
    options.outfit = NULL;
    assert_int_equal(count_with(options, "gown"), 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_are_adults_of_lifelike_height_with_few_small_moves),
        cmocka_unit_test(colours_suit_ancestry_and_age),
        cmocka_unit_test(everything_drawn_can_be_baked),
        cmocka_unit_test(one_group_is_drawn_and_the_rest_stays),
        cmocka_unit_test(people_are_drawn_within_a_games_limits),
        cmocka_unit_test(a_dress_is_worn_where_no_bottom_is_allowed),
        cmocka_unit_test(everyone_is_dressed_from_a_teams_garments_alone),
        cmocka_unit_test(a_teams_assets_join_the_draw_and_weights_steer_it),
        cmocka_unit_test(outfits_are_drawn_whole_or_worn_by_name)};
    return RUN_TESTS(tests);
}
