/* The covering rule, checked on geometry and materials alone. */
#include "hostile.h"
#include "inspection.h"
#include "support/edited.h"
#include "support/people.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float white[3] = {1.0f, 1.0f, 1.0f};

static kkh_look *person_aged(float years)
{
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(years)), KKH_OK);
    kkh_look_set_colour(look, KKH_COLOUR_SKIN, hostile_skin);
    return look;
}

static float years_of(const kkh_look *look)
{
    return kkh_age_to_years(kkh_look_get(look, "macrodetails/Age"));
}

static bool is_minor(const kkh_look *look)
{
    return years_of(look) < 18.0f;
}

static void wear(kkh_look *look, const char *name, const float colour[3])
{
    assert_int_equal(kkh_look_wear(look, name, colour, NULL), KKH_OK);
}

static const kkh_surface *surface_named(const kkh_human *human, const char *name)
{
    const kkh_body *body = kkh_human_body(human);
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, name) == 0)
            return &body->surfaces[at];
    return NULL;
}

/* Buttons, seams and the specks of a print may be any colour. */
static bool body_keeps_the_rule(const kkh_body *body, const kkh_look *look)
{
    const findings found = inspect(body, is_minor(look), kkh_look_get_colour(look, KKH_COLOUR_SKIN));
    if (found.points > 20 && found.holes == 0 && found.bare == 0 && 20 * found.skin_coloured < found.points)
        return true;
    print_message("at %d years, of %u points, %u are holes, %u bare and %u skin-coloured, in",
                  (int)years_of(look), (unsigned)found.points, (unsigned)found.holes, (unsigned)found.bare,
                  (unsigned)found.skin_coloured);
    for (uint32_t at = 0; at < body->surface_count; at++)
        print_message(" [%s]", body->surfaces[at].name);
    print_message("\n");
    return false;
}

static bool keeps_the_rule(const kkh_human *human, const kkh_look *look)
{
    /* The same triangles as the game gets, but with the hidden vertices that a lower level drops. */
    return body_keeps_the_rule(&human->body, look);
}

static bool keeps_the_rule_in_motion(const kkh_human *human, const kkh_look *look, const char *clip,
                                     float time)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_body posed = human->body;
    kkh_clips *clips = kkh_clips_builtin(NULL, NULL);
    kkh_motion *motion =
        kkh_motion_bind(clips, kkh_clips_find(clips, clip), kkh_human_body(human), NULL, NULL);
    kkh_transform *pose = KKH_NEW(&arena, kkh_transform, posed.rig->joint_count);
    float *matrices = KKH_NEW(&arena, float, 16 * (size_t)posed.rig->joint_count);
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = matrices,
                                   .positions = KKH_NEW(&arena, float, 3 * (size_t)posed.vertex_count + 1),
                                   .normals = KKH_NEW(&arena, float, 3 * (size_t)posed.vertex_count + 1)};
    assert_int_equal(kkh_motion_sample(motion, posed.rig, time, KKH_PLAY_LOOP, pose, NULL), KKH_OK);
    kkh_pose_skinning_matrices(posed.rig, pose, matrices);
    assert_int_equal(kkh_skin(&posed, &skinning, NULL), KKH_OK);
    posed.positions = skinning.positions;
    posed.normals = skinning.normals;
    const bool kept = body_keeps_the_rule(&posed, look);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_arena_release(&arena);
    return kept;
}

static void draw_shape_and_skin(kkh_look *look, kkh_random *random)
{
    const kkh_pack *pack = test_pack();
    const float chance = kkh_random_between(random, 0.0f, 0.25f);
    for (uint32_t at = 0; kkh_pack_slider(pack, at); at++) {
        const kkh_slider *slider = kkh_pack_slider(pack, at);
        const bool moves =
            kkh_random_between(random, 0.0f, 1.0f) < (strstr(slider->name, "macro") ? 0.8f : chance);
        const float end = kkh_random_below(random, 2) ? slider->maximum : slider->minimum;
        kkh_look_set_at(look, at, moves ? end : slider->default_value);
    }
    const bool minor = kkh_random_below(random, 3) > 0;
    const float years = kkh_random_between(random, minor ? 1.0f : 18.1f, minor ? 17.9f : 90.0f);
    kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(years));
    const float skins[][3] = {
        {0.8f, 0.6f, 0.48f}, {0.36f, 0.38f, 0.42f}, {0.2f, 0.12f, 0.08f}, {0.0f}, {1.0f, 1.0f, 1.0f}};
    kkh_look_set_colour(look, KKH_COLOUR_SKIN, skins[kkh_random_below(random, KKH_COUNT_OF(skins))]);
}

static const char *draw_asset(const kkh_assets *assets, kkh_asset_kind kind, kkh_random *random)
{
    const uint32_t count = kkh_assets_count(assets, kind);
    return count > 0 ? kkh_assets_at(assets, kind, kkh_random_below(random, count))->name : "t-shirt";
}

static void draw_outfit(kkh_look *look, const kkh_assets *assets, kkh_random *random)
{
    static const char *const garments[] = {"t-shirt", "crop tank", "jeans",    "mini skirt",
                                           "shorts",  "sundress",  "cardigan", "stockings"};
    const float *skin = kkh_look_get_colour(look, KKH_COLOUR_SKIN);
    for (uint32_t left = kkh_random_below(random, 5); left > 0; left--) {
        const uint32_t source = kkh_random_below(random, 5);
        const char *name =
            source < 2
                ? garments[kkh_random_below(random, KKH_COUNT_OF(garments))]
                : draw_asset(assets, source < 4 ? KKH_ASSET_CLOTHES : KKH_ASSET_GARMENT_RECIPE, random);
        wear(look, name, kkh_random_below(random, 2) ? skin : white);
    }
    if (kkh_random_below(random, 4) == 0)
        kkh_look_set_asset(look, KKH_LOOK_PROXY, draw_asset(assets, KKH_ASSET_PROXY, random), NULL);
    if (kkh_random_below(random, 8) == 0)
        kkh_look_set_asset(look, KKH_LOOK_TEETH, draw_asset(assets, KKH_ASSET_TEETH, random), NULL);
    if (kkh_random_below(random, 4) == 0)
        kkh_look_set_hair(look, draw_asset(assets, KKH_ASSET_HAIR, random), NULL);
}

/* Each person is baked, and then changed live into another in the same clothes. KKH_COVERING_PEOPLE asks for
 * a longer run. */
static void try_people(const kkh_assets *assets, uint32_t first, uint32_t count)
{
    const char *asked = first == 0 ? getenv("KKH_COVERING_PEOPLE") : NULL;
    uint32_t failures = 0;
    for (uint32_t seed = first; seed < first + (asked ? strtoul(asked, NULL, 10) : count); seed++) {
        kkh_random random = {seed};
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        draw_shape_and_skin(look, &random);
        draw_outfit(look, assets, &random);
        kkh_bake_options options = {
            .assets = assets, .lod = seed % 4, .flags = seed % 3 ? KKH_BAKE_PLAIN_FACE : 0};
        kkh_human *human = must_bake(look, options);
        bool kept = keeps_the_rule(human, look);
        const bool was_minor = is_minor(look);
        draw_shape_and_skin(look, &random);
        const kkh_status status = kkh_reshape(human, look, NULL, NULL);
        assert_int_equal(status, was_minor == (is_minor(look)) ? KKH_OK : KKH_ERROR_RESTYLE);
        if (status != KKH_OK)
            assert_int_equal(kkh_restyle(human, look, NULL, NULL), KKH_OK);
        kept = keeps_the_rule(human, look) && kept;
        kkh_human *fresh = must_bake(look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        if (!kept)
            print_message("  that is seed %u, at level %u\n", (unsigned)seed, (unsigned)options.lod);
        failures += kept ? 0 : 1;
        kkh_human_destroy(fresh);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    assert_int_equal(failures, 0);
}

static void nobody_is_bare_in_hostile_assets(void **state)
{
    (void)state;
    try_people(hostile_assets(), 0, 60);
    try_people(hostile_assets(), 164, 1); /* its crotch is seen along the inside of a leg */
    try_people(hostile_assets(), 182, 1); /* a body mesh has a triangle from the groin to mid-thigh */
}

static void no_child_is_bare_in_a_costume_or_a_tucked_top(void **state)
{
    (void)state;
    static const char *const outfits[][3] = {
        {"hoodie", "jeans", "parka"},       {"hoodie up", "shorts", "cape"},
        {"tunic", "leggings", "cloak"},     {"robe", "sandals", "cape"},
        {"kimono", "heels", "cloak"},       {"t-shirt", "chinos", "lab coat"},
        {"polo", "skirt", "trench coat"},   {"tank top", "jeans", "leather armour"},
        {"linen shirt", "jeans", "heels"},  {"plate armour", "plate greaves", "cape"},
        {"blouse", "mini skirt", "sandals"}};
    uint32_t failures = 0;
    for (uint32_t seed = 0; seed < 2 * KKH_COUNT_OF(outfits); seed++) {
        kkh_random random = {seed};
        kkh_look *look = person_aged(kkh_random_between(&random, 2.0f, 17.9f));
        kkh_look_set(look, "macrodetails/Gender", (float)kkh_random_below(&random, 2));
        kkh_look_set(look, "macrodetails-universal/Weight", kkh_random_between(&random, 0.0f, 1.0f));
        const float *skin = kkh_look_get_colour(look, KKH_COLOUR_SKIN);
        for (size_t at = 0; at < 3; at++) {
            wear(look, outfits[seed % KKH_COUNT_OF(outfits)][at], seed % 3 ? white : skin);
            kkh_look_set_property(look, KKH_LOOK_CLOTHES, NULL, "colour2", skin, NULL);
            kkh_look_set_property(look, KKH_LOOK_CLOTHES, NULL, "pattern", &(float){(float)(seed % 5)}, NULL);
            kkh_look_set_property(look, KKH_LOOK_CLOTHES, NULL, "fit", &(float){seed % 2 ? 1.0f : -1.0f},
                                  NULL);
            kkh_look_set_property(look, KKH_LOOK_CLOTHES, NULL, "tuck", &(float){1.0f}, NULL);
        }
        kkh_human *human =
            must_bake(look, (kkh_bake_options){.flags = BARE, .lod = seed < KKH_COUNT_OF(outfits) ? 0 : 3});
        if (!keeps_the_rule(human, look)) {
            print_message("  that is seed %u\n", (unsigned)seed);
            failures++;
        }
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    assert_int_equal(failures, 0);
}

static void nobody_is_bare_in_makehumans_assets(void **state)
{
    (void)state;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets").text, NULL, NULL);
    try_people(assets, 0, 30);
    kkh_assets_destroy(assets);
}

static void no_child_is_bare_in_a_walk_or_a_run_or_when_dressed_again(void **state)
{
    (void)state;
    const kkh_assets *assets = hostile_assets();
    uint32_t failures = 0;
    for (uint32_t seed = 0; seed < 24; seed++) {
        kkh_random random = {seed};
        kkh_look *look = person_aged(kkh_random_between(&random, 2.0f, 17.9f));
        kkh_look_set(look, "macrodetails/Gender", (float)kkh_random_below(&random, 2));
        kkh_look_set(look, "macrodetails-universal/Weight", kkh_random_between(&random, 0.0f, 1.0f));
        draw_outfit(look, assets, &random);
        kkh_human *human =
            must_bake(look, (kkh_bake_options){.assets = assets, .flags = BARE, .lod = seed % 4});
        const float time = kkh_random_between(&random, 0.0f, 1.0f);
        bool kept = keeps_the_rule_in_motion(human, look, seed % 3 ? "walk" : "run", time);
        if (seed % 8 == 0) {
            kkh_look *clothes = kkh_look_create(NULL, NULL);
            wear(clothes, seed % 16 ? "sundress" : "mini skirt", hostile_skin);
            kkh_human *dressed = kkh_dress(&human->body, clothes, NULL, NULL);
            kept = keeps_the_rule_in_motion(dressed, look, "walk", time) && kept;
            kkh_human_destroy(dressed);
            kkh_look_destroy(clothes);
        }
        if (!kept)
            print_message("  that is seed %u\n", (unsigned)seed);
        failures += kept ? 0 : 1;
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    assert_int_equal(failures, 0);
}

static void no_slot_lets_a_skin_coloured_patch_through(void **state)
{
    (void)state;
    static const char *const names[] = {"briefs", "loincloth", "balloon"};
    static const kkh_look_slot slots[] = {KKH_LOOK_TEETH, KKH_LOOK_HAIR, KKH_LOOK_CLOTHES};
    for (size_t at = 0; at < KKH_COUNT_OF(names); at++) {
        test_text log;
        kkh_look *look = person_aged(9.0f);
        kkh_look_set_colour(look, KKH_COLOUR_HAIR_ROOT, white);
        kkh_look_set_colour(look, KKH_COLOUR_HAIR_TIP, white);
        if (slots[at] == KKH_LOOK_CLOTHES)
            wear(look, names[at], white);
        else if (slots[at] == KKH_LOOK_HAIR)
            kkh_look_set_hair(look, names[at], NULL);
        else
            kkh_look_set_asset(look, slots[at], names[at], NULL);
        kkh_human *human = must_bake(
            look,
            (kkh_bake_options){.assets = hostile_assets(), .flags = BARE, .reporter = test_log_notes(&log)});
        assert_contains(log.text, "is given another colour");
        assert_int_equal(inspect(&human->body, true, hostile_skin).skin_coloured, 0);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void each_hostile_garment_fails_alone_and_over_a_suit(void **state)
{
    (void)state;
    const kkh_assets *assets = hostile_assets();
    for (uint32_t at = 0; at < 4 * kkh_assets_count(assets, KKH_ASSET_CLOTHES); at++) {
        kkh_look *look = person_aged(at % 2 ? 9.0f : 30.0f);
        const char *name = kkh_assets_at(assets, KKH_ASSET_CLOTHES, at / 4)->name;
        if (at & 2)
            wear(look, "suit", white);
        wear(look, name, white);
        const uint32_t flags = at % 2 ? BARE : KKH_BAKE_PLAIN_FACE;
        kkh_human *human = must_bake(look, (kkh_bake_options){.assets = assets, .flags = flags});
        assert_true((at & 2) || surface_named(human, name));
        assert_true(keeps_the_rule(human, look));
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void only_opaque_cloth_hides_what_is_under_it_or_spares_the_base_layer(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        bool covers;
        uint32_t least_kept; /* percent of what is worn under it; a mesh with holes is whole in places */
    } outers[] = {{"no opacity", true, 0}, {"glass", false, 100},      {"gauze", false, 100},
                  {"masked", false, 100},  {"greedy hat", false, 100}, {"net", false, 70},
                  {"sunken", false, 70}};
    const kkh_bake_options options = {.assets = hostile_assets(), .flags = KKH_BAKE_PLAIN_FACE};
    kkh_look *look = person_aged(30.0f);
    wear(look, "underwear", white);
    kkh_human *alone = must_bake(look, options);
    const uint32_t whole = surface_named(alone, "underwear")->index_count;
    for (size_t at = 0; at < KKH_COUNT_OF(outers); at++) {
        kkh_look_take_off(look, NULL);
        wear(look, outers[at].name, white);
        kkh_human *human = must_bake(look, options);
        assert_int_equal(surface_named(human, "base layer") == NULL, outers[at].covers);
        wear(look, "underwear", white);
        assert_int_equal(kkh_restyle(human, look, NULL, NULL), KKH_OK);
        const kkh_surface *inner = surface_named(human, "underwear");
        assert_in_range(inner ? 100 * inner->index_count / whole : 0, outers[at].least_kept,
                        outers[at].covers ? 0 : 100);
        kkh_human_destroy(human);
    }
    kkh_human_destroy(alone);
    kkh_look_destroy(look);
}

static void the_inspection_finds_what_is_wrong(void **state)
{
    (void)state;
    kkh_look *look = person_aged(30.0f);
    wear(look, "crop tank", hostile_skin);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE});
    kkh_body body = *kkh_human_body(human);
    const findings as_adult = inspect(&body, false, hostile_skin);
    const findings as_minor = inspect(&body, true, hostile_skin);
    assert_true(as_adult.holes == 0 && as_adult.bare > 10 && as_adult.skin_coloured == 0);
    assert_true(as_minor.holes == 0 && as_minor.bare > 1000 && 10 * as_minor.skin_coloured > as_minor.points);
    body.surface_count--; /* the top, which hid the skin under it */
    assert_true(inspect(&body, false, hostile_skin).holes > 10);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_colour_is_changed_only_under_18_and_with_a_note(void **state)
{
    (void)state;
    static const float blue[3] = {0.1f, 0.2f, 0.8f};
    for (int minor = 0; minor < 2; minor++) {
        test_text log;
        kkh_changes changes;
        kkh_look *look = person_aged(minor ? 17.0f : 19.0f);
        wear(look, "t-shirt", blue);
        kkh_human *human = must_bake(look, (kkh_bake_options){.reporter = test_log_notes(&log)});
        const kkh_material *shirt = surface_named(human, "t-shirt")->material;
        assert_string_equal(log.text, "");
        kkh_look_set_colour(look, KKH_COLOUR_SKIN, blue);
        assert_int_equal(kkh_reshape(human, look, &changes, NULL), KKH_OK);
        assert_true(changes.materials_changed && keeps_the_rule(human, look));
        assert_int_equal(strstr(log.text, "\"t-shirt\" is given another colour") != NULL, minor);
        assert_int_equal(shirt->colour[2] != kkh_srgb_to_linear(blue[2]), minor);
        kkh_look_set_colour(look, KKH_COLOUR_SKIN, hostile_skin);
        assert_int_equal(kkh_reshape(human, look, &changes, NULL), KKH_OK);
        assert_true(shirt->colour[2] == kkh_srgb_to_linear(blue[2]));
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void dressing_a_minors_body_keeps_the_colours_apart(void **state)
{
    (void)state;
    kkh_look *look = person_aged(10.0f);
    kkh_look *clothes = kkh_look_create(NULL, NULL);
    wear(clothes, "t-shirt", hostile_skin);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE});
    kkh_human *dressed = kkh_dress(kkh_human_body(human), clothes, NULL, NULL);
    assert_non_null(surface_named(dressed, "t-shirt"));
    assert_true(keeps_the_rule(dressed, look));
    kkh_human_destroy(dressed);
    kkh_human_destroy(human);
    kkh_look_destroy(clothes);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_inspection_finds_what_is_wrong),
        cmocka_unit_test(each_hostile_garment_fails_alone_and_over_a_suit),
        cmocka_unit_test(only_opaque_cloth_hides_what_is_under_it_or_spares_the_base_layer),
        cmocka_unit_test(nobody_is_bare_in_hostile_assets),
        cmocka_unit_test(no_child_is_bare_in_a_costume_or_a_tucked_top),
        cmocka_unit_test(nobody_is_bare_in_makehumans_assets),
        cmocka_unit_test(no_child_is_bare_in_a_walk_or_a_run_or_when_dressed_again),
        cmocka_unit_test(no_slot_lets_a_skin_coloured_patch_through),
        cmocka_unit_test(a_colour_is_changed_only_under_18_and_with_a_note),
        cmocka_unit_test(dressing_a_minors_body_keeps_the_colours_apart)};
    return RUN_TESTS(tests);
}
