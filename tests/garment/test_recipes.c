/* Reading recipes, and the public wardrobe. */
#include "fitting_room.h"
#include "garment/recipe/recipe.h"
#include "geometry/aabb_tree.h"
#include "support/people.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* kk-engine's identifiers, by slot. */
static const char *const engine_names[] = {
    "t-shirt,v-neck tee,scoop tee,deep-v tee,three-quarter tee,cap-sleeve tee,muscle tee,tank top,crop top,"
    "crop tank,long sleeve,polo,henley,turtleneck,sweater,cropped sweater,sweatshirt,hoodie,cropped hoodie,"
    "blouse,wrap top,camisole,tube top,bandeau,off-shoulder top,halter top,tunic,sports bra,rash guard,"
    "bodysuit,corset,linen shirt",
    "denim jacket,leather jacket,bomber jacket,blazer,cardigan,vest,puffer vest,puffer jacket,windbreaker,"
    "varsity jacket,track jacket,shrug,long coat,trench coat,parka,duster,kimono,haori,lab coat",
    "shorts,short shorts,bermuda shorts,cycling shorts,briefs,breeches,capri,trousers,jeans,wide trousers,"
    "cargo trousers,chinos,joggers,leggings,leather trousers,mini skirt,tennis skirt,leather skirt,"
    "denim skirt,pleated skirt,skirt,tulle skirt,midi skirt,satin skirt,long skirt,maxi skirt,hakama",
    "sundress,tea dress,shirt dress,denim dress,pinafore,sweater dress,slip dress,wrap dress,cocktail dress,"
    "halter dress,gown,ball gown",
    "ankle socks,socks,knee socks,thigh-high socks,stockings,tights",
    "sandals,loafers,heels,shoes,sneakers,high-top sneakers,ankle boots,boots,wellies,knee boots,thigh boots",
    "gloves,fingerless gloves,long gloves,opera gloves,arm warmers"};

static void every_name_of_the_engine_has_a_garment_in_its_slot(void **state)
{
    (void)state;
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    uint32_t own = 0;
    for (size_t slot = 0; slot < KKH_COUNT_OF(engine_names); slot++) {
        for (const char *rest = engine_names[slot]; *rest; rest += *rest == ',') {
            char name[32] = {0};
            memcpy(name, rest, strcspn(rest, ","));
            rest += strlen(name);
            const kkh_garment *garment = kkh_wardrobe_find(wardrobe, name);
            if (!garment || garment->slot != (kkh_garment_slot)slot)
                fail_msg("%s has no garment in its slot", name);
            own += strcmp(garment->name, name) == 0;
        }
    }
    assert_true(own >= 50);
    assert_int_equal(kkh_wardrobe_find(wardrobe, "cape")->slot,
                     KKH_GARMENT_BACK); /* so it goes over a coat */
    assert_null(kkh_wardrobe_at(wardrobe, kkh_wardrobe_count(wardrobe)));
    assert_null(kkh_wardrobe_find(wardrobe, "base layer"));
    kkh_wardrobe_destroy(wardrobe);
}

static void assert_wears(const kkh_look *look, const char *expected)
{
    char names[256] = "";
    for (uint32_t index = 0; kkh_look_get_garment(look, index, NULL); index++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s;",
                 kkh_look_get_garment(look, index, NULL));
    assert_string_equal(names, expected);
}

static void wearing_displaces_what_shares_the_slot(void **state)
{
    (void)state;
    kkh_error error;
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    kkh_look *look = kkh_look_create(NULL, NULL);
    room_wear(look, "fedora01,polo,jeans,boots");
    assert_ok(kkh_wardrobe_wear(wardrobe, look, " Sundress ", NULL, &error), error);
    assert_wears(look, "fedora01;boots;sundress;");
    assert_ok(kkh_wardrobe_wear(wardrobe, look, "hoodie", (float[]){1.0f, 0.0f, 0.0f}, &error), error);
    assert_ok(kkh_wardrobe_wear(wardrobe, look, "hoodie", NULL, &error), error);
    assert_ok(kkh_wardrobe_wear(wardrobe, look, "jeans", NULL, &error), error);
    assert_wears(look, "fedora01;boots;hoodie;jeans;");
    float colour[3];
    kkh_look_get_garment(look, 2, colour);
    assert_true(colour[0] == 1.0f && colour[1] == 0.0f);
    kkh_look_get_garment(look, 3, colour);
    assert_memory_equal(colour, kkh_wardrobe_find(wardrobe, "jeans")->colour, sizeof colour);

    assert_int_equal(kkh_wardrobe_wear(wardrobe, look, "sweatter", NULL, &error), KKH_ERROR_NOT_FOUND);
    assert_contains(error.message, "\"sweater\"");
    assert_int_equal(kkh_wardrobe_wear(wardrobe, look, "polo", (float[]){NAN, 0.0f, 0.0f}, &error),
                     KKH_ERROR_ARGUMENT);
    assert_wears(look, "fedora01;boots;hoodie;jeans;");
    kkh_look_destroy(look);
    kkh_wardrobe_destroy(wardrobe);
}

static kkh_status read_text(const char *text, kkh_recipe *recipe, kkh_error *error)
{
    return kkh_recipe_read((kkh_bytes){(const uint8_t *)text, strlen(text)}, NULL, recipe, error);
}

static void a_recipe_as_people_type_it_reads_the_same(void **state)
{
    (void)state;
    kkh_error error;
    static kkh_recipe clean;
    static kkh_recipe typed;
    assert_ok(read_text("{\"format\":\"kkh-garment\",\"name\":\"a\",\"like\":\"tank "
                        "top\",\"slot\":\"outer\",\"folds\":0.01}",
                        &clean, &error),
              error);
    assert_ok(read_text("\xEF\xBB\xBF{\r\n\t\"folds\": 1e-2, \"slot\": \" Outer\",\r\n\r\n\"like\": \" Tank "
                        "Top\", \"name\": \"a \", \"format\": \"kkh-garment\"}\r\n",
                        &typed, &error),
              error);
    assert_memory_equal(&clean, &typed, sizeof clean);
    assert_true(clean.pieces[0].armhole > 0.0f && clean.fabric == KKH_FABRIC_JERSEY &&
                clean.stand_in_count == 0);
}

static void a_broken_recipe_says_where_and_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"color\":[1,1,1]", "unknown key \"color\"; the nearest is \"colour\""},
        {"\"colour\":[255,0,0]", "\"colour\": expected [red, green, blue]"},
        {"\"thickness\":4", "\"thickness\": expected a number from 0.001 to 0.04"},
        {"\"folds\":\"0.01\"", "\"folds\": expected a number"},
        {"\"folds\":0,\"folds\":0", "given twice"},
        {"\"slot\":\"hat\"", "expected one of top, outer"},
        {"\"darts\":2", "\"darts\": expected a number from 0 to 1"},
        {"\"creases\":\"sharp\"", "expected one of usual, tailored, soft"},
        {"\"version\":2", "\"version\""},
        {"\"trunk\":{\"ease\":[[2,0],[1,0]]}", "\"trunk\": \"ease\": expected [place, value] pairs"},
        {"\"pieces\":[]", "needs"},
        {"\"pieces\":[{\"shape\":\"top\"}]", "\"pieces\", number 1: a top ends by level"},
        {"\"details\":[{},{\"level\":[2,1]}]", "\"details\", number 2: \"level\": it ends before"},
        {"\"details\":[{\"dye\":2.5}]", "\"dye\": expected 2 or 3"},
        {"\"details\":[{\"line\":[0,1,0.1,2]}]", "\"line\" and \"beside\" need each other"},
        {"\"details\":[{\"line\":[0,1,0,1],\"beside\":[0,1]}]", "of two places"},
        {"\"details\":[{\"hole\":1}]", "\"hole\": expected true or false"},
        {"\"pieces\":[{\"shape\":\"cape\"}]", "a cape ends at a level"},
        {"\"pieces\":[{\"tail\":0.4}]", "\"tail\": expected a number from 0 to 0.3"},
        {"\"pieces\":[{\"shape\":\"trousers\",\"level\":[2,5],\"tail\":0.1}]", "only a top"},
        {"\"pieces\":[{\"slits\":[0.5,3]}]", "\"slits\": expected [turns, level]"},
        {"\"pieces\":[{\"slits\":[[0.6,3]]}]", "turns from -0.5 to 0.5"},
        {"\"pieces\":[{\"slits\":[[0.5,3],[-0.45,3]]}]", "within 0.1 of a turn"},
        {"\"pieces\":[{\"slits\":[0,0,0,0,0]}]", "at most 4"},
        {"\"pieces\":[{\"shape\":\"hood\",\"slits\":[[0,3]]}]", "only a skirt"},
        {"\"pieces\":[{\"shape\":\"skirt\",\"level\":[2,4],\"slits\":[[0,2.5]]}]", "a slit starts within"},
        {"\"pieces\":[{\"shape\":\"skirt\",\"level\":[2,4],\"slits\":[[0,4]]}]", "a slit starts within"},
        {"\"buttons\":[{},{},{},{},{}]", "\"buttons\""}};
    for (size_t index = 0; index < KKH_COUNT_OF(cases); index++) {
        char text[256];
        static kkh_recipe recipe;
        kkh_error error;
        snprintf(text, sizeof text, "{\"format\":\"kkh-garment\",\"name\":\"a\",\"like\":\"polo\",%s}",
                 cases[index][0]);
        assert_int_not_equal(read_text(text, &recipe, &error), KKH_OK);
        assert_contains(error.message, cases[index][1]);
    }
}

/* Level lines of sight at the waist that reach the middle of the body. */
static uint32_t count_holes_at_waist(const kkh_body *body)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(
        kkh_aabb_tree_of_triangles(&arena, body->positions, body->indices, body->index_count / 3, &tree));
    uint32_t holes = 0;
    for (int at = 0; at < 24 * 30; at++) {
        const int centimetres = at / 24;
        const float angle = 2.0f * KKH_PI * (float)(at % 24) / 24.0f;
        const kkh_vec3 out = {kkh_sin(angle), 0.0f, kkh_cos(angle)};
        const kkh_vec3 middle = {0.0f, 0.9f + 0.01f * (float)centimetres, 0.05f};
        holes += kkh_raycast(&tree, middle, out, INFINITY, NULL).item == KKH_NONE;
    }
    kkh_arena_release(&arena);
    return holes;
}

static void skin_is_drawn_where_a_top_parts_from_its_skirt(void **state)
{
    (void)state;
    static const char *const partings[] = {"\"tail\":0.3", "\"cutaway\":0.12", "\"opening\":0.05"};
    for (size_t index = 0; index < KKH_COUNT_OF(partings); index++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "{\"format\":\"kkh-garment\",\"name\":\"a\",\"slot\":\"dress\",\"pieces\":[{\"shape\":\"top\","
            "\"level\":[-0.3,2.2],\"arm\":[0,0.5],%s},{\"shape\":\"skirt\",\"level\":[2.12,4]}]}",
            partings[index]);
        kkh_assets *assets =
            kkh_assets_open_memory(&(kkh_memory_file){"a.json", text, strlen(text)}, 1, NULL, NULL);
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        room_wear(look, "a");
        kkh_human *human = must_bake(look, (kkh_bake_options){.assets = assets, .flags = BARE});
        assert_non_null(room_surface(kkh_human_body(human), "a"));
        assert_int_equal(count_holes_at_waist(kkh_human_body(human)), 0);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
        kkh_assets_destroy(assets);
    }
}

static void count_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    assert_int_equal(kind, KKH_NOTE_SKIPPED);
    assert_string_equal(subject, "torn");
    assert_contains(message, "torn.json");
    ++*(int *)user;
}

static void a_game_adds_and_replaces_recipes(void **state)
{
    (void)state;
    static const char own[] =
        "{\"format\":\"kkh-garment\",\"name\":\"sweater\",\"label\":\"Ours\",\"like\":\"crop tank\"}";
    static const char torn[] = "{\"format\":\"kkh-garment\",\"name\":\"torn\"}";
    size_t size = 0;
    char *ranger = test_read_file(test_source_path("tests/fixtures/garment/every_shape.json").text, &size);
    const kkh_memory_file files[] = {{"own.json", own, sizeof own - 1},
                                     {"torn.json", torn, sizeof torn - 1},
                                     {"ranger.json", ranger, size}};
    kkh_assets *assets = kkh_assets_open_memory(files, KKH_COUNT_OF(files), NULL, NULL);
    int notes = 0;
    const kkh_wardrobe_options options = {
        .size = sizeof options, .reporter = {count_note, &notes}, .assets = assets};
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(&options, NULL);
    assert_int_equal(notes, 1);
    assert_null(kkh_wardrobe_find(wardrobe, "torn"));
    assert_string_equal(kkh_wardrobe_find(wardrobe, "cropped sweater")->label, "Ours");
    assert_int_equal(kkh_wardrobe_find(wardrobe, "ranger")->slot, KKH_GARMENT_DRESS);
    kkh_wardrobe_destroy(wardrobe);

    static const char *const alike[][2] = {{"cropped sweater", "crop tank"}, {"Ranger", NULL}};
    for (size_t index = 0; index < KKH_COUNT_OF(alike); index++) {
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        room_wear(look, alike[index][0]);
        const kkh_bake_options baking = {
            .size = sizeof baking, .assets = assets, .flags = KKH_BAKE_PLAIN_FACE};
        kkh_human *human = kkh_bake(look, &baking, NULL);
        const kkh_surface *surface = room_surface(kkh_human_body(human), alike[index][0]);
        assert_non_null(surface);
        if (alike[index][1]) {
            room_wear(look, alike[index][1]);
            kkh_human *other = room_bake(look, 0);
            assert_int_equal(surface->index_count,
                             room_surface(kkh_human_body(other), alike[index][1])->index_count);
            kkh_human_destroy(other);
        }
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    kkh_assets_destroy(assets);
    free(ranger);
}

/* Each name comes twice, in two cases, and the files are in no order of name. */
static void many_recipes_are_each_listed_once(void **state)
{
    (void)state;
    enum {
        NAMES = 500,
        FILES = 2 * NAMES
    };
    static char paths[FILES][16];
    static char texts[FILES][80];
    static kkh_memory_file files[FILES];
    for (int index = 0; index < FILES; index++) {
        snprintf(paths[index], sizeof paths[index], "%d.json", index);
        snprintf(texts[index], sizeof texts[index],
                 "{\"format\":\"kkh-garment\",\"name\":\"%s %d\",\"like\":\"socks\"}",
                 index < NAMES ? "kit" : "KIT", index * 7 % NAMES);
        files[index] = (kkh_memory_file){paths[index], texts[index], strlen(texts[index])};
    }
    kkh_assets *assets = kkh_assets_open_memory(files, FILES, NULL, NULL);
    kkh_wardrobe *built_in = kkh_wardrobe_create(NULL, NULL);
    kkh_wardrobe *all = kkh_wardrobe_create(
        &(kkh_wardrobe_options){.size = sizeof(kkh_wardrobe_options), .assets = assets}, NULL);
    assert_int_equal(kkh_wardrobe_count(all), kkh_wardrobe_count(built_in) + NAMES);
    assert_int_equal(kkh_wardrobe_find(all, "Kit 499")->slot, KKH_GARMENT_SOCKS);
    kkh_wardrobe_destroy(all);
    kkh_wardrobe_destroy(built_in);
    kkh_assets_destroy(assets);
}

static void a_wardrobe_survives_any_failed_allocation(void **state)
{
    (void)state;
    kkh_wardrobe *wardrobe = NULL;
    for (size_t fail_at = 1; !wardrobe; fail_at += 1 + fail_at / 8) {
        test_heap heap = {.fail_at = fail_at};
        const kkh_wardrobe_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
        kkh_error error = {0};
        wardrobe = kkh_wardrobe_create(&options, &error);
        assert_int_equal(error.code, wardrobe ? KKH_OK : KKH_ERROR_MEMORY);
        kkh_wardrobe_destroy(wardrobe);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_name_of_the_engine_has_a_garment_in_its_slot),
                                       cmocka_unit_test(wearing_displaces_what_shares_the_slot),
                                       cmocka_unit_test(a_recipe_as_people_type_it_reads_the_same),
                                       cmocka_unit_test(a_broken_recipe_says_where_and_why),
                                       cmocka_unit_test(skin_is_drawn_where_a_top_parts_from_its_skirt),
                                       cmocka_unit_test(a_game_adds_and_replaces_recipes),
                                       cmocka_unit_test(many_recipes_are_each_listed_once),
                                       cmocka_unit_test(a_wardrobe_survives_any_failed_allocation)};
    return RUN_TESTS(tests);
}
