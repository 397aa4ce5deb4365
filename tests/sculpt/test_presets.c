#include "base/embedded.h"
#include "sculpt/traits.h"
#include "support/edited.h"
#include "support/people.h"

#include <string.h>

#define SAVE(shape) "{\"format\": \"kk-human\", \"shape\": {" shape "}}"
#define HUMP "nose/nose-hump-decr|incr"

static kkh_look look_of_preset(const kkh_preset *preset)
{
    kkh_look look;
    kkh_error error;
    kkh_look_init(&look, test_pack());
    assert_ok(kkh_look_apply_preset(&look, preset, NULL, &error), error);
    return look;
}

static bool wears(const kkh_wardrobe *wardrobe, const kkh_look *look, const char *slot)
{
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++) {
        const kkh_garment *garment =
            kkh_wardrobe_find(wardrobe, kkh_look_get_item(look, KKH_LOOK_CLOTHES, at));
        if (garment && strcmp(kkh_garment_slot_name(garment->slot), slot) == 0)
            return true;
    }
    return false;
}

static void the_built_in_saves_load_whole_and_are_adults(void **state)
{
    (void)state;
    test_text notes;
    const kkh_reporter reporter = test_log_notes(&notes);
    uint32_t count = 0;
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++) {
        if (!kkh_span_starts_with(kkh_span_of(file->path), "presets/"))
            continue;
        kkh_look look;
        kkh_look_init(&look, test_makehuman_pack());
        assert_int_equal(kkh_look_load_memory(&look, file->data, file->size, &reporter, NULL), KKH_OK);
        assert_int_equal(kkh_look_check(&look, NULL, NULL), KKH_OK);
        count++;
    }
    assert_string_equal(notes.text, "");
    kkh_presets *presets = kkh_presets_create(test_pack(), NULL, NULL, NULL);
    assert_non_null(kkh_presets_at(presets, count - 1));
    assert_null(kkh_presets_at(presets, count));
    kkh_presets_destroy(presets);
}

static void the_starter_people_are_varied_and_dressed(void **state)
{
    (void)state;
    kkh_presets *presets = kkh_presets_create(test_pack(), NULL, NULL, NULL);
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    test_text notes;
    const kkh_bake_options distant = {.reporter = test_log_notes(&notes), .lod = 3};
    uint32_t count = 0, over_half[KKH_MACRO_COUNT] = {0}, old = 0, young = 0;
    for (; kkh_presets_at(presets, count)->traits == KKH_TRAIT_ALL; count++) {
        const kkh_look look = look_of_preset(kkh_presets_at(presets, count));
        for (int macro = 0; macro < KKH_MACRO_COUNT; macro++)
            over_half[macro] += kkh_look_macro(&look, (kkh_macro)macro) > 0.55f;
        old += kkh_age_to_years(kkh_look_macro(&look, KKH_MACRO_AGE)) > 50.0f;
        young += kkh_age_to_years(kkh_look_macro(&look, KKH_MACRO_AGE)) < 30.0f;
        assert_true(wears(wardrobe, &look, "dress") ||
                    (wears(wardrobe, &look, "top") && wears(wardrobe, &look, "bottom")));
        assert_true(wears(wardrobe, &look, "shoes"));
        kkh_human_destroy(must_bake(&look, distant));
    }
    assert_string_equal(notes.text, ""); /* so all that they name exists */
    assert_true(count >= 16 && old >= 4 && young >= 4);
    static const kkh_macro varied[] = {KKH_MACRO_GENDER,  KKH_MACRO_WEIGHT, KKH_MACRO_MUSCLE,
                                       KKH_MACRO_AFRICAN, KKH_MACRO_ASIAN,  KKH_MACRO_CAUCASIAN};
    for (size_t at = 0; at < KKH_COUNT_OF(varied); at++)
        assert_in_range(over_half[varied[at]], 4, count - 4);
    kkh_wardrobe_destroy(wardrobe);
    kkh_presets_destroy(presets);
}

static void a_part_changes_its_own_trait_and_leaves_nothing_of_the_last(void **state)
{
    (void)state;
    kkh_presets *presets = kkh_presets_create(test_pack(), NULL, NULL, NULL);
    const kkh_look start = look_of_preset(kkh_presets_find(presets, " Sharp-Suit"));
    kkh_look chained = start;
    uint32_t traits = 0;
    for (uint32_t at = 0; kkh_presets_at(presets, at); at++) {
        const kkh_preset *preset = kkh_presets_at(presets, at);
        if (preset->traits == KKH_TRAIT_ALL)
            continue;
        chained = traits & preset->traits ? chained : start;
        traits |= preset->traits;
        const kkh_look before = chained;
        kkh_look look = start;
        assert_int_equal(kkh_look_apply_preset(&look, preset, NULL, NULL), KKH_OK);
        assert_int_equal(kkh_look_apply_preset(&chained, preset, NULL, NULL), KKH_OK);
        assert_true(kkh_look_equals(&look, &chained));
        assert_true(!kkh_look_equals(&look, &before) || strcmp(preset->label, "Average") == 0);
        assert_true(kkh_look_macro(&look, KKH_MACRO_HEIGHT) == kkh_look_macro(&start, KKH_MACRO_HEIGHT));
        kkh_look_take_traits(&look, &start, preset->traits);
        assert_true(kkh_look_equals(&look, &start));
    }
    assert_int_equal(traits, KKH_TRAIT_BODY | KKH_TRAIT_FACE | KKH_TRAIT_EYES | KKH_TRAIT_NOSE |
                                 KKH_TRAIT_MOUTH | KKH_TRAIT_EARS);
    kkh_presets_destroy(presets);
}

static void a_preset_heeds_limits_and_locks(void **state)
{
    (void)state;
    kkh_presets *presets = kkh_presets_create(test_pack(), NULL, NULL, NULL);
    const kkh_limits limits = {sizeof limits, .max_years = 40.0f, .max_height = 1.6f};
    const kkh_sculpt_options options = {sizeof options, &limits, KKH_TRAIT_CLOTHES | KKH_TRAIT_HAIR};
    const kkh_look professor = look_of_preset(kkh_presets_find(presets, "grey-professor"));
    kkh_look look = look_of_preset(kkh_presets_find(presets, "auburn-waves"));
    assert_int_equal(
        kkh_look_apply_preset(&look, kkh_presets_find(presets, "grey-professor"), &options, NULL), KKH_OK);
    assert_int_equal(kkh_look_check(&look, &limits, NULL), KKH_OK);
    assert_string_equal(kkh_look_get_hair(&look), "wavy");
    assert_string_equal(kkh_look_get_item(&look, KKH_LOOK_CLOTHES, 0), "sweater");
    assert_memory_equal(kkh_look_hair(&look)->colours, kkh_look_hair(&professor)->colours, 6 * sizeof(float));
    kkh_look_init(&look, NULL);
    assert_int_equal(kkh_look_apply_preset(&look, kkh_presets_at(presets, 0), NULL, NULL),
                     KKH_ERROR_MISMATCH);
    kkh_presets_destroy(presets);
}

static kkh_assets *open_own_presets(void)
{
    static const char *const texts[][2] = {
        {"Presets/2-Half-elf ranger.KKHUMAN", "\xEF\xBB\xBF" SAVE("\"macrodetails/Gender\": 1") "\r\n"},
        {"presets/people/1-old_sailor.mhm", "version v1.2.0\r\nmodifier macrodetails/Age 1.0\r\n"},
        {"presets/people/broken.json", "{"},
        {"presets/people/old_sailor.json", SAVE("")},
        {"presets/Nose/hooked.kkhuman", SAVE("\"" HUMP "\": 1, \"macrodetails/Gender\": 1")},
        {"presets/noses/lost.json", SAVE("")},
        {"presets/people/portrait.png", ""}};
    kkh_memory_file files[KKH_COUNT_OF(texts)];
    for (size_t at = 0; at < KKH_COUNT_OF(texts); at++)
        files[at] = (kkh_memory_file){texts[at][0], texts[at][1], strlen(texts[at][1])};
    return kkh_assets_open_memory(files, KKH_COUNT_OF(files), NULL, NULL);
}

static void a_catalogue_replaces_the_groups_that_it_has(void **state)
{
    (void)state;
    test_text notes;
    const kkh_reporter reporter = test_log_notes(&notes);
    kkh_assets *assets = open_own_presets();
    kkh_presets *presets = kkh_presets_create(test_pack(), assets, &reporter, NULL);
    kkh_assets_destroy(assets);
    assert_string_equal(kkh_presets_at(presets, 0)->label, "Half-elf ranger");
    assert_string_equal(kkh_presets_at(presets, 1)->label, "Old sailor");
    assert_string_equal(kkh_presets_at(presets, 2)->name, "body/average");
    assert_null(kkh_presets_find(presets, "nose/button"));
    assert_contains(notes.text, "broken.json");
    assert_contains(notes.text, "another preset is called \"old_sailor\"");
    assert_contains(notes.text, "noses/lost.json");
    const kkh_look sailor = look_of_preset(kkh_presets_at(presets, 1));
    const kkh_look hooked = look_of_preset(kkh_presets_find(presets, "nose/hooked"));
    assert_true(kkh_look_macro(&sailor, KKH_MACRO_AGE) == 1.0f);
    assert_true(kkh_look_get(&hooked, HUMP) == 1.0f && kkh_look_macro(&hooked, KKH_MACRO_GENDER) == 0.5f);
    kkh_presets_destroy(presets);
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *pack =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, &options, NULL);
    kkh_assets *assets = open_own_presets();
    kkh_presets *presets = NULL;
    for (size_t failure = 1; !presets; failure += 1 + failure / 32) {
        kkh_error error = {0};
        heap.fail_at = heap.allocations + failure;
        presets = kkh_presets_create(pack, assets, NULL, &error);
        assert_true(presets ? heap.allocations < heap.fail_at : error.code == KKH_ERROR_MEMORY);
    }
    kkh_presets_destroy(presets);
    kkh_assets_destroy(assets);
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_saves_load_whole_and_are_adults),
        cmocka_unit_test(the_starter_people_are_varied_and_dressed),
        cmocka_unit_test(a_part_changes_its_own_trait_and_leaves_nothing_of_the_last),
        cmocka_unit_test(a_preset_heeds_limits_and_locks),
        cmocka_unit_test(a_catalogue_replaces_the_groups_that_it_has),
        cmocka_unit_test(a_failed_allocation_leaks_nothing)};
    return RUN_TESTS(tests);
}
