/* Hairstyles as data: a game's own, broken ones, and names that nothing has. */
#include "body/check.h"
#include "hair/style/style.h"
#include "support/hair.h"

#include <stdio.h>

#define STYLE(rest) "{\"format\": \"kkh-hairstyle\", " rest "}"

typedef struct outcome {
    uint32_t notes;
    kkh_note_kind kind;
    char message[512];
    uint32_t triangles;
    float lowest; /* of the hair */
} outcome;

static void hear(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)subject;
    outcome *heard = user;
    heard->notes++;
    heard->kind = kind;
    (void)snprintf(heard->message, sizeof heard->message, "%s", message);
}

static kkh_assets *catalogue_of(const char *json)
{
    kkh_error error;
    kkh_assets *assets =
        kkh_assets_open_memory(&(kkh_memory_file){"mine.json", json, strlen(json)}, 1, NULL, &error);
    assert_non_null(assets);
    return assets;
}

static outcome wear(const char *name, const char *json, uint32_t budget)
{
    kkh_error error;
    outcome result = {.lowest = INFINITY};
    kkh_assets *assets = json ? catalogue_of(json) : NULL;
    kkh_look *look = look_with(name, 0);
    kkh_human *human = bake_with(
        look, (kkh_bake_options){
                  .flags = BARE, .assets = assets, .reporter = {hear, &result}, .hair_triangles = budget});
    const kkh_body *body = kkh_human_body(human);
    if (kkh_body_check(body, &error) != KKH_OK)
        fail_msg("%s: %s", error.message, json);
    result.triangles = hair_triangles(body);
    for (uint32_t i = body->index_count - 3 * result.triangles; i < body->index_count; i++)
        result.lowest = kkh_min(result.lowest, kkh_v3_at(body->positions, body->indices[i]).y);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
    return result;
}

static void an_unknown_style_is_noted_with_the_nearest_and_left_off(void **state)
{
    (void)state;
    outcome result = wear("corn rows", NULL, 0);
    assert_int_equal(result.notes, 1);
    assert_int_equal(result.kind, KKH_NOTE_MISSING);
    assert_contains(result.message, "\"corn rows\"; the nearest are \"cornrows\"");
    assert_int_equal(result.triangles, 0);
    result = wear("mulet", STYLE("\"name\": \"mullet\""), 0);
    assert_contains(result.message, "the nearest are \"mullet\"");
}

static void a_game_adds_a_style_or_replaces_one(void **state)
{
    (void)state;
    char *bob = test_read_file(test_source_path("tests/fixtures/hairstyle/bob.json").text, NULL);
    const char *cropped = STYLE("\"name\": \"long\", \"length\": 0.05, \"label\": \"Cropped\"");
    const outcome added = wear("bob", bob, 0);
    const float built_in = wear("long", bob, 0).lowest;
    assert_int_equal(added.notes, 0);
    assert_in_range(added.triangles, 5000, 15000);
    assert_true(added.lowest > built_in + 0.25f);
    assert_true(wear("long", cropped, 0).lowest > built_in + 0.25f);
    for (uint32_t replaces = 0; replaces < 2; replaces++) {
        kkh_assets *assets = catalogue_of(replaces ? bob : STYLE("\"name\": \"shag\", \"label\": \"Shag\""));
        kkh_hairstyles *styles = kkh_hairstyles_create(assets, NULL, NULL);
        assert_int_equal(kkh_hairstyles_count(styles), 40 - replaces);
        assert_string_equal(kkh_hairstyles_at(styles, replaces ? 6 : 39)->label,
                            replaces ? "Chin-length bob" : "Shag");
        kkh_hairstyles_destroy(styles);
        kkh_assets_destroy(assets);
    }
    free(bob);
}

static void a_broken_style_names_its_file_and_its_fault(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {STYLE("\"name\": \"x\", \"lenght\": 0.2"), "the nearest key is \"length\""},
        {STYLE("\"name\": \"x\", \"length\": 30"), "\"length\" must be a number from 0.005 to 1"},
        {STYLE("\"name\": \"x\", \"length\": \"long\""), "\"length\" must be a number"},
        {STYLE("\"name\": \"x\", \"hold\": 1, \"hold\": 0"), "\"hold\" is given twice"},
        {STYLE("\"name\": \"x\", \"build\": \"wig\""), "\"build\" must be \"cards\""},
        {STYLE("\"name\": \"x\", \"build\": \"ropes\""), "needs the pattern \"braid\""},
        {STYLE("\"name\": \"x\", \"pattern\": \"wave\""), "needs \"turns\""},
        {STYLE("\"name\": \"x\", \"build\": \"puff\""), "exactly one direction"},
        {STYLE("\"name\": \"x\", \"build\": \"tails\""), "one or two directions"},
        {STYLE("\"name\": \"x\", \"build\": \"bun\", \"pattern\": \"coil\""), "\"straight\" or \"wave\""},
        {STYLE("\"name\": \"x\", \"ties\": [[0, 0, 0]]"), "tie 1 must be a direction"},
    };
    for (size_t i = 0; i < KKH_COUNT_OF(cases); i++) {
        const outcome result = wear("x", cases[i][0], 0);
        assert_int_equal(result.kind, KKH_NOTE_SKIPPED);
        assert_contains(result.message, "mine.json");
        assert_contains(result.message, cases[i][1]);
        assert_int_equal(result.triangles, 0);
        kkh_error error;
        kkh_assets *assets = catalogue_of(cases[i][0]);
        assert_null(kkh_hairstyles_create(assets, NULL, &error));
        assert_contains(error.message, cases[i][1]);
        kkh_assets_destroy(assets);
    }
}

static void a_style_may_be_saved_untidily(void **state)
{
    (void)state;
    const outcome tidy = wear("x", STYLE("\"name\": \"x\", \"build\": \"flat top\", \"length\": 0.05"), 0);
    const outcome untidy = wear(
        "x", "\xEF\xBB\xBF\r\n" STYLE("\t\"name\": \"x\",\r\n\"build\": \" Flat Top \", \"length\": 5e-2"),
        0);
    assert_int_equal(untidy.notes, 0);
    assert_true(tidy.triangles > 0 && untidy.triangles == tidy.triangles && untidy.lowest == tidy.lowest);
}

static void a_budget_too_small_for_the_style_is_noted(void **state)
{
    (void)state;
    const outcome result = wear("cornrows", NULL, 200);
    assert_contains(result.message, "at most its scalp cap");
    assert_in_range(result.triangles, 1, 200);
}

/* A fuzzer seldom writes many numbers at their limits at once. KKH_TEST_ROUNDS asks for more of them. */
static void styles_at_the_ends_of_every_range_bake_soundly(void **state)
{
    (void)state;
    static const char *const kinds[][2] = {
        {"cards", "straight"}, {"cards", "wave"},  {"cards", "coil"},      {"ropes", "loc"},
        {"rows", "braid"},     {"knots", "twist"}, {"cloud", "zigzag"},    {"flat top", "coil"},
        {"puff", "straight"},  {"tails", "wave"},  {"plaits", "straight"}, {"bun", "straight"}};
    static const char *const ranges[][3] = {
        {"length", "0.005", "1"},    {"sides", "0.05", "2"},    {"level", "0", "1"},
        {"count", "1", "2000"},      {"segments", "2", "32"},   {"width", "0.002", "0.2"},
        {"taper", "0", "2"},         {"volume", "0.001", "1"},  {"lift", "0.05", "1"},
        {"hug", "0", "1"},           {"flare", "-0.3", "1"},    {"parting", "0", "1"},
        {"part_at", "-0.6", "0.6"},  {"sweep", "0", "2"},       {"fringe", "0", "1"},
        {"clump", "0", "1"},         {"tousle", "0", "1"},      {"turns", "1", "400"},
        {"radius", "0.001", "0.05"}, {"frizz", "0", "0.02"},    {"fade", "0", "1"},
        {"hold", "0", "1"},          {"bangs", "0", "1"},       {"undercut", "0", "1"},
        {"strip", "0.1", "1"},       {"girth", "0.005", "0.08"}};
    const char *asked = getenv("KKH_TEST_ROUNDS");
    const size_t rounds = asked ? strtoul(asked, NULL, 10) : 2 * KKH_COUNT_OF(kinds);
    kkh_random random = {7};
    for (size_t round = 0; round < rounds; round++) {
        char json[1024];
        const char *const *kind = kinds[round % KKH_COUNT_OF(kinds)];
        int used = snprintf(json, sizeof json,
                            "{\"format\": \"kkh-hairstyle\", \"name\": \"x\", \"build\": \"%s\", "
                            "\"pattern\": \"%s\", \"ties\": [[0, %d, 0]]",
                            kind[0], kind[1], round % 2 ? 1 : -1);
        for (size_t i = 0; i < KKH_COUNT_OF(ranges); i++)
            used += snprintf(json + used, sizeof json - (size_t)used, ", \"%s\": %s", ranges[i][0],
                             ranges[i][1 + kkh_random_below(&random, 2)]);
        memcpy(json + used, "}", 2);
        const uint32_t budget = round % 4 == 3 ? 900 : 15000;
        assert_in_range(wear("x", json, budget).triangles, 1, budget);
    }
}

static void listing_may_fail_at_each_allocation(void **state)
{
    (void)state;
    kkh_assets *assets = catalogue_of(STYLE("\"name\": \"x\""));
    for (size_t fail_at = 1;; fail_at++) {
        kkh_error error;
        test_heap heap = {.fail_at = fail_at};
        const kkh_allocator allocator = test_allocator(&heap);
        kkh_hairstyles *styles = kkh_hairstyles_create(assets, &allocator, &error);
        kkh_hairstyles_destroy(styles);
        assert_int_equal(heap.live_bytes, 0);
        if (styles) {
            assert_in_range(heap.allocations, 2, fail_at - 1);
            break;
        }
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
    }
    kkh_assets_destroy(assets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_style_is_noted_with_the_nearest_and_left_off),
        cmocka_unit_test(a_game_adds_a_style_or_replaces_one),
        cmocka_unit_test(a_broken_style_names_its_file_and_its_fault),
        cmocka_unit_test(a_style_may_be_saved_untidily),
        cmocka_unit_test(a_budget_too_small_for_the_style_is_noted),
        cmocka_unit_test(styles_at_the_ends_of_every_range_bake_soundly),
        cmocka_unit_test(listing_may_fail_at_each_allocation),
    };
    return RUN_TESTS(tests);
}
