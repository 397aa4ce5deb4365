#include "base/json.h"
#include "fuzz/asset_bundle.h"
#include "makehuman/wearing.h"

static void lists_and_finds_assets_however_they_are_saved(void **state)
{
    (void)state;
    static const char *const changes[][2] = {{NULL, NULL},
                                             {"\nuuid ", "\r\n\r\n  UUID\t"},
                                             {"# author:", "\xEF\xBB\xBF"
                                                           "author"},
                                             {"0 - 999", "0 -\n999"},
                                             {"0.5 0.25 0.25\n", ".5\t.25 2.5e-1 # a remark\r"}};
    for (size_t at = 0; at < KKH_COUNT_OF(changes); at++) {
        fitting_room room;
        room_open(&room, NULL, changes[at][0], changes[at][1]);
        const kkh_asset *patch = kkh_assets_at(room.assets, KKH_ASSET_CLOTHES, 0);
        assert_string_equal(patch->name, "patch");
        assert_string_equal(patch->author, "The libkkhuman authors");
        assert_string_equal(patch->licence, "MIT");
        assert_null(kkh_assets_at(room.assets, KKH_ASSET_CLOTHES, 1));
        assert_ptr_equal(kkh_assets_find(room.assets, KKH_ASSET_CLOTHES, "a patch"), patch);
        assert_ptr_equal(
            kkh_assets_find(room.assets, KKH_ASSET_CLOTHES, "11111111-AAAA-bbbb-cccc-000000000001"), patch);
        assert_null(kkh_assets_find(room.assets, KKH_ASSET_HAIR, "patch"));
        assert_null(kkh_assets_find(room.assets, KKH_ASSET_CLOTHES, ""));
        assert_non_null(kkh_assets_find(room.assets, KKH_ASSET_SKIN, "skins/jade/jade.mhmat"));
        assert_int_equal(kkh_assets_count(room.assets, KKH_ASSET_PROXY), 1);
        assert_contains((const char *)kkh_assets_recipe(room.assets, "kkh-garment", "cape").data,
                        "CC-BY-4.0");
        assert_null(kkh_assets_recipe(room.assets, "kkh-hairstyle", "cape").data);
        kkh_error error;
        assert_ok(kkh_assets_preload(room.assets, patch, &error), error);
        assert_string_equal(room.log.text, "");
        room_close(&room);
    }
    assert_int_equal(kkh_assets_count(NULL, KKH_ASSET_HAIR), 0);
    assert_null(kkh_assets_recipe(NULL, "kkh-garment", "cape").data);
}

static void names_a_broken_asset_with_its_line_and_keeps_the_rest(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"101 102", "101 19158", "line 16: vertex 19158 is beyond the base mesh"},
        {"101 102", "101 -2", "line 16: \"-2\" is not a whole number"},
        {"0.1 -0.2 0.3", "0.1 -0.2", "line 17: a number is missing"},
        {"0.1 -0.2 0.3", "0.1 -0.2 0.3 4", "line 17: a row has more than 9"},
        {"0.1 -0.2", "0,1 -0.2", "line 17: \"0,1\" is not a number"},
        {"0.1 -0.2", "1e9 -0.2", "line 17: a number is beyond"},
        {"\n100\n", "\n", "line 7: patch.obj: it has 4 vertices, but \"verts\" lists 3"},
        {"basemesh hm08", "basemesh mh2bot", "line 5: it is for the base mesh \"mh2bot\""},
        {"file patch.obj", "file ../../hair/tuft/tuft.obj",
         "line 7: the path \"../../hair/tuft/tuft.obj\" leads outside"},
        {"file patch.obj", "file /patch.obj", "line 7: the path"},
        {"file patch.obj", "file other.obj", "line 7: \"other.obj\" is missing"},
        {"Color 1 0.5", "Color 1 half", "line 8: patch.mhmat: line 1: \"half\""},
        {"[[0, 3]]", "[[4, 3]]", "line 9: patch.mhw: item 0 of \"foot.L\""},
        {"3/1 4/1", "3/1 5/1", "line 7: patch.obj: line 6: a face uses vertex 5"},
        {"5320 2\n", "5320 0\n", "line 11: z_scale has no length"},
        {"z_scale", "# z_scale", "line 12: there is no z_scale"},
        {"3000-3100", "3100-3000", "line 20: a range"},
        {"3000-3100", "3000 -", "line 20: a range has no end"},
        {"3000-3100", "3000 - 4000000000", "line 20: vertex 4000000000"}};
    for (size_t at = 0; at < KKH_COUNT_OF(faults); at++) {
        fitting_room room;
        room_open(&room, NULL, faults[at][0], faults[at][1]);
        const kkh_asset *patch = kkh_assets_find(room.assets, KKH_ASSET_CLOTHES, "patch");
        kkh_error error = {0};
        assert_int_not_equal(kkh_assets_preload(room.assets, patch, &error), KKH_OK);
        assert_contains(patch ? error.message : room.log.text, "clothes/patch/patch.mhclo: line");
        assert_contains(patch ? error.message : room.log.text, faults[at][2]);
        assert_int_equal(
            kkh_assets_preload(room.assets, kkh_assets_find(room.assets, KKH_ASSET_HAIR, "tuft"), NULL),
            KKH_OK);
        room_close(&room);
    }
}

static void reports_a_broken_recipe_and_refuses_bad_calls(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, NULL, "\"cape\",", "\"cape\"");
    assert_contains(room.log.text, "own/cape.json: line 1");
    assert_int_equal(kkh_assets_count(room.assets, KKH_ASSET_GARMENT_RECIPE), 0);
    room_close(&room);
    kkh_error error;
    assert_null(kkh_assets_open(test_scratch_path("absent").text, NULL, &error));
    assert_contains(error.message, "absent: there is no such folder");
    const kkh_memory_file twice[] = {{"a.mhclo", "", 0}, {"./a.mhclo", "", 0}};
    assert_null(kkh_assets_open_memory(twice, 2, NULL, &error));
    assert_contains(error.message, "twice");
    assert_null(kkh_assets_open_memory(NULL, 1, NULL, &error));
}

static const char *credit(const cJSON *entries, int index, const char *key)
{
    return kkh_json_get_string(cJSON_GetArrayItem(entries, index), key, "(absent)");
}

static void credits_exactly_what_is_worn(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "881 791 962", "881 791 99999");
    room_wear(&room, "patch");
    room_wear(&room, "A Patch");
    room_wear(&room, "cape");
    room_wear(&room, "absent");
    assert_int_equal(kkh_look_set_hair(room.look, "tuft", NULL), KKH_OK); /* which is broken */
    kkh_buffer *credits = kkh_look_credits(room.look, room.assets, NULL);
    cJSON *json = NULL;
    assert_int_equal(
        kkh_json_parse(kkh_buffer_data(credits), kkh_buffer_size(credits), 999, NULL, &json, NULL), KKH_OK);
    const cJSON *entries = kkh_json_get(json, "assets");
    assert_string_equal(kkh_json_get_string(json, "format", ""), "kk-human-credits");
    assert_int_equal(cJSON_GetArraySize(entries), 3);
    assert_string_equal(credit(entries, 0, "licence"), "CC0-1.0");
    assert_string_equal(credit(entries, 1, "what"), "Clothes: patch");
    assert_string_equal(credit(entries, 1, "licence"), "MIT");
    assert_string_equal(credit(entries, 2, "authors"), "A \"quoted\" studio");
    cJSON_Delete(json);
    kkh_buffer_destroy(credits);
    room_close(&room);
}

static void catalogues_makehumans_own(void **state)
{
    (void)state;
    static const uint32_t counts[] = {8, 4, 2, 1, 0, 1, 1, 3, 2};
    fitting_room room;
    room_open_real(&room, NULL);
    assert_string_equal(room.log.text, "");
    for (uint32_t kind = 0; kind < KKH_COUNT_OF(counts); kind++) {
        assert_int_equal(kkh_assets_count(room.assets, (kkh_asset_kind)kind), counts[kind]);
        for (uint32_t at = 0; at < counts[kind]; at++) {
            const kkh_asset *asset = kkh_assets_at(room.assets, (kkh_asset_kind)kind, at);
            kkh_error error;
            assert_ok(kkh_assets_preload(room.assets, asset, &error), error);
            assert_string_equal(asset->licence, "CC0-1.0");
            assert_string_equal(asset->author, "Data Collection AB, Joel Palmius, Jonas Hauquier");
        }
    }
    room_close(&room);
    kkh_assets *one = kkh_assets_open(test_shared_path("data/assets/hair/long01").text, NULL, NULL);
    assert_int_equal(kkh_assets_count(one, KKH_ASSET_HAIR), 1);
    kkh_assets_destroy(one);
}

/* The catalogue's memory also serves what bakes work out from it. */
static kkh_status open_and_wear(const kkh_look *look, test_heap *heap)
{
    const test_text text = test_fixture("assets/wardrobe.txt");
    asset_bundle bundle;
    asset_bundle_split(&bundle, text.text, strlen(text.text));
    const kkh_assets_options options = {.size = sizeof options, .allocator = test_allocator(heap)};
    kkh_error error = {0};
    kkh_assets *assets = kkh_assets_open_memory(bundle.files, bundle.count, &options, &error);
    const kkh_bake_options baking = {
        .size = sizeof baking, .assets = assets, .lod = 1, .flags = KKH_BAKE_PLAIN_FACE};
    if (assets)
        kkh_human_destroy(kkh_bake(look, &baking, &error));
    kkh_assets_destroy(assets);
    assert_int_equal(heap->live_bytes, 0);
    return error.code;
}

static void survives_every_failed_allocation(void **state)
{
    (void)state;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_wear(look, "patch", NULL, NULL), KKH_OK);
    test_heap clean = {0};
    assert_int_equal(open_and_wear(look, &clean), KKH_OK);
    for (size_t failing = 1; failing <= clean.allocations; failing++)
        assert_int_equal(open_and_wear(look, &(test_heap){.fail_at = failing}), KKH_ERROR_MEMORY);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_finds_assets_however_they_are_saved),
        cmocka_unit_test(names_a_broken_asset_with_its_line_and_keeps_the_rest),
        cmocka_unit_test(reports_a_broken_recipe_and_refuses_bad_calls),
        cmocka_unit_test(credits_exactly_what_is_worn),
        cmocka_unit_test(catalogues_makehumans_own),
        cmocka_unit_test(survives_every_failed_allocation)};
    return RUN_TESTS(tests);
}
