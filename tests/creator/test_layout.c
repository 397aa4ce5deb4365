/* What the creator offers: tabs, words, search, and what the game's limits hide. */
#include "session.h"

#include "creator/layout.h"

#include <stdio.h>
#include <stdlib.h>

static void every_slider_has_a_place_and_words_of_its_own(void **state)
{
    (void)state;
    static const char *const tabs[] = {"start",    "family", "body-type",  "shape", "torso",   "limbs",
                                       "skin",     "head",   "eyes",       "brows", "nose",    "mouth",
                                       "ears",     "marks",  "hair",       "beard", "outfits", "clothes",
                                       "patterns", "fit",    "accessories"};
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    for (uint32_t tab = 0; tab < KKH_COUNT_OF(tabs); tab++)
        assert_string_equal(kkh_creator_tab(creator, tab)->name, tabs[tab]);
    assert_null(kkh_creator_tab(creator, KKH_COUNT_OF(tabs))); /* where sliders with no words would go */

    for (uint32_t at = 0; kkh_pack_slider(test_pack(), at); at++) {
        const kkh_slider *slider = kkh_pack_slider(test_pack(), at);
        const kkh_control *control = kkh_creator_control(creator, kkh_creator_find(creator, slider->name));
        assert_int_equal(control == NULL, strcmp(slider->group, "genitals") == 0);
        if (control)
            assert_true(control->low_label[0] && control->high_label[0]);
    }
    for (uint32_t at = 0; kkh_creator_control(creator, at); at++) {
        const kkh_control *control = kkh_creator_control(creator, at);
        assert_true(control->label[0] && control->section[0] && strlen(control->description) > 12);
        for (uint32_t before = 0; before < at; before++) {
            const kkh_control *other = kkh_creator_control(creator, before);
            if (other->tab == control->tab && other->side == control->side &&
                strcmp(other->section, control->section) == 0 && strcmp(other->label, control->label) == 0)
                fail_msg("%s and %s look the same", other->name, control->name);
        }
    }
    kkh_creator_destroy(creator);
}

static void a_packs_own_sliders_are_offered_too(void **state)
{
    (void)state;
    kkh_error error;
    kkh_pack *pack = kkh_pack_open(test_pack_path(), NULL, &error);
    assert_non_null(pack);
    /* A hidden slider has no words of ours, so shown it stands for one that a game cooked. */
    kkh_slider *own = (kkh_slider *)kkh_pack_slider(pack, 0);
    for (uint32_t at = 1; !(own->flags & KKH_SLIDER_HIDDEN); at++)
        own = (kkh_slider *)kkh_pack_slider(pack, at);
    *own = (kkh_slider){"tail/tail-length", "tail", "", "", 0.0f, 1.0f, 0.0f, 0, KKH_NONE, ""};
    kkh_creator *creator = kkh_creator_create(
        pack, &(kkh_creator_options){sizeof(kkh_creator_options), .save_path = ""}, &error);
    assert_non_null(creator);
    assert_string_equal(kkh_creator_tab(creator, tab_of(creator, own->name))->name, "more");
    assert_true(is_listed(creator, "tail len", own->name));
    kkh_creator_destroy(creator);
    kkh_pack_destroy(pack);
}

static void age_is_in_years_and_height_in_centimetres(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    assert_string_equal(state_of(creator, AGE).text, "25 years");
    drag(creator, AGE, 1.0f);
    assert_string_equal(state_of(creator, AGE).text, "90 years");
    drag(creator, AGE, 0.0f);
    assert_string_equal(state_of(creator, AGE).text, "18 years");
    drag(creator, HEIGHT, 0.8f);
    kkh_measures measures;
    char wanted[16];
    assert_int_equal(kkh_look_measure(look_of(creator), &measures, NULL), KKH_OK);
    (void)snprintf(wanted, sizeof wanted, "%d cm", (int)(100.0f * measures.height + 0.5f));
    assert_string_equal(state_of(creator, HEIGHT).text, wanted);
    drag(creator, NOSE, -0.4f);
    assert_string_equal(state_of(creator, NOSE).text, "-40");
    kkh_creator_destroy(creator);
}

static void search_finds_the_starts_of_words(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    assert_true(is_listed(creator, "  HUMP\tno ", NOSE));
    assert_int_equal(kkh_creator_list(creator, KKH_NONE, "hump nose", NULL, 0), 1);
    assert_int_equal(kkh_creator_list(creator, tab_of(creator, AGE), "hump", NULL, 0), 0);
    assert_true(is_listed(creator, "ear", RIGHT_EAR));
    assert_false(is_listed(creator, "ear", "armslegs/r-lowerarm-fat-decr|incr")); /* not "Forearms" */
    assert_true(is_listed(creator, "jeans", "bottom"));
    assert_int_equal(kkh_creator_list(creator, KKH_NONE, "%s##\xff", NULL, 0), 0);
    uint32_t two[3] = {0, 0, 77};
    assert_true(kkh_creator_list(creator, KKH_NONE, "width", two, 2) > 2);
    assert_int_equal(two[2], 77);
    kkh_creator_destroy(creator);
}

static void the_limits_hide_what_they_forbid(void **state)
{
    (void)state;
    char style[] = "afro";
    const kkh_limits limits = {sizeof limits,
                               .min_years = 8,
                               .max_years = 40,
                               .banned_sliders = (const char *[]){"nose", LEFT_EAR, NULL},
                               .allowed_hair = (const char *[]){style, NULL},
                               .allowed_garments = (const char *[]){"jeans", "polo", NULL}};
    kkh_creator *creator = open_creator((kkh_creator_options){.limits = &limits});
    style[0] = 'x'; /* the creator has its own copy */
    assert_int_equal(kkh_creator_find(creator, NOSE), KKH_NONE);
    assert_int_equal(kkh_creator_find(creator, "shoes"), KKH_NONE);
    assert_int_equal(kkh_creator_find(creator, "shoes-colour"), KKH_NONE);
    assert_int_equal(kkh_creator_find(creator, "outfit"), KKH_NONE);
    for (uint32_t tab = 0; kkh_creator_tab(creator, tab); tab++)
        assert_string_not_equal(kkh_creator_tab(creator, tab)->name, "accessories");
    assert_int_equal(kkh_creator_control(creator, control_named(creator, "hair"))->option_count, 2);
    choose(creator, "hair", "afro");
    assert_string_equal(kkh_look_hair(look_of(creator))->name, "afro");
    assert_true(wears(creator, "jeans") && !wears(creator, "t-shirt"));
    drag(creator, RIGHT_EAR, 1.0f);
    assert_true(kkh_look_get(look_of(creator), LEFT_EAR) == 0.0f);

    drag(creator, "breast/BreastSize", 1.0f);
    drag(creator, AGE, 0.0f);
    assert_string_equal(state_of(creator, AGE).text, "8 years");
    assert_false(is_listed(creator, NULL, "breast/BreastSize"));
    assert_false(is_listed(creator, NULL, "pelvis/bulge-decr|incr"));
    assert_false(state_of(creator, "breast/BreastSize").changed);
    drag(creator, AGE, 1.0f); /* in the same drag, so nothing was lost on the way */
    assert_string_equal(state_of(creator, AGE).text, "39 years");
    assert_true(is_listed(creator, NULL, "breast/BreastSize"));
    assert_true(state_of(creator, "breast/BreastSize").value == 1.0f);
    kkh_creator_destroy(creator);
}

static void makehumans_assets_are_on_offer(void **state)
{
    (void)state;
    kkh_error error;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets").text, NULL, &error);
    assert_non_null(assets);
    const kkh_bake_options bake = {sizeof bake, .assets = assets};
    kkh_creator *creator = open_creator((kkh_creator_options){.bake = &bake});
    const kkh_asset *hair = kkh_assets_at(assets, KKH_ASSET_HAIR, 0);
    const kkh_asset *clothes = kkh_assets_at(assets, KKH_ASSET_CLOTHES, 0);
    const kkh_asset *skin = kkh_assets_at(assets, KKH_ASSET_SKIN, 0);
    choose(creator, "skin-texture", skin->name);
    choose(creator, "hair", hair->name);
    choose(creator, "extras", clothes->name);
    assert_true(wears(creator, clothes->name) && wears(creator, "jeans"));

    const test_path path = test_scratch_path("assets.mhm");
    assert_ok(kkh_creator_save(creator, path.text, &error), error);
    char *text = test_read_file(path.text, NULL);
    assert_contains(text, clothes->uuid); /* by which MakeHuman finds it */
    free(text);
    const kkh_look saved = *look_of(creator);
    choose(creator, "extras", clothes->name);
    assert_false(wears(creator, clothes->name));
    assert_ok(kkh_creator_load(creator, path.text, &error), error);
    assert_true(wears(creator, clothes->name));
    assert_string_equal(kkh_look_hair(look_of(creator))->name, kkh_look_hair(&saved)->name);
    assert_string_equal(kkh_look_get_asset(look_of(creator), KKH_LOOK_SKIN), skin->name);
    assert_string_equal(kkh_creator_get_info(creator)->note, "");
    kkh_creator_destroy(creator);
    kkh_assets_destroy(assets);
}

static void any_slot_and_property_gets_a_control_from_data_alone(void **state)
{
    (void)state;
    static const char tab[] = "{\"name\": \"test\", \"sections\": {\"All\": {"
                              "\"beard\": {\"options\": {\"goatee\": \"Goatee\"}}, \"beard-colour\": {}, "
                              "\"top-fit\": {}, \"dress-fit\": {},"
                              "\"marks\": {\"options\": {\"scar\": \"Scar\", \"mole\": \"Mole\"}},"
                              "\"scar-strength\": {\"edits\": \"marks-strength\", \"item\": \"scar\"}}}}";
    const kkh_embedded_file files[] = {{"creator/tabs/test.json", (const unsigned char *)tab, sizeof tab - 1},
                                       {NULL, NULL, 0}};
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_look start = *look_of(creator);
    creator->layout = (kkh_layout){0};
    assert_int_equal(kkh_layout_read(creator, files, NULL), KKH_OK);

    choose(creator, "beard", "goatee");
    assert_string_equal(state_of(creator, "beard").text, "Goatee");
    assert_string_equal(state_of(creator, "beard-colour").text, "#332112"); /* the hair's */
    kkh_creator_drag_colour(creator, control_named(creator, "beard-colour"), (const float[]){1, 0, 0}, NULL);
    assert_true(state_of(creator, "beard-colour").changed);
    drag(creator, "top-fit", -1.0f);
    assert_true(*kkh_look_get_property(look_of(creator), KKH_LOOK_CLOTHES, "t-shirt", "fit") == -1.0f);
    assert_false(state_of(creator, "dress-fit").enabled || state_of(creator, "scar-strength").enabled);
    choose(creator, "marks", "scar");
    choose(creator, "marks", "mole");
    drag(creator, "scar-strength", 0.0f);
    assert_true(*kkh_look_get_property(look_of(creator), KKH_LOOK_MARKS, "mole", "strength") == 1.0f);
    choose(creator, "marks", "mole");
    assert_null(kkh_look_get_item(look_of(creator), KKH_LOOK_MARKS, 1));

    kkh_look received = start;
    assert_int_equal(kkh_look_from_code(&received, kkh_creator_get_info(creator)->code, NULL), KKH_OK);
    assert_true(kkh_look_equals(&received, look_of(creator)));
    assert_int_equal(kkh_creator_reset_tab(creator, 0, NULL), KKH_OK);
    assert_true(kkh_look_equals(look_of(creator), &start));
    kkh_creator_destroy(creator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slider_has_a_place_and_words_of_its_own),
        cmocka_unit_test(a_packs_own_sliders_are_offered_too),
        cmocka_unit_test(age_is_in_years_and_height_in_centimetres),
        cmocka_unit_test(search_finds_the_starts_of_words),
        cmocka_unit_test(the_limits_hide_what_they_forbid),
        cmocka_unit_test(makehumans_assets_are_on_offer),
        cmocka_unit_test(any_slot_and_property_gets_a_control_from_data_alone)};
    return RUN_TESTS(tests);
}
