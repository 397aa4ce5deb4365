/* Accessories on people: where they sit, what they displace, and that they follow a reshape. */
#include "accessory/recipe.h"
#include "body/check.h"
#include "geometry/aabb_tree.h"
#include "support/edited.h"
#include "support/people.h"

#include <kkhuman/kkhuman.h>

#include <string.h>

static void dress(kkh_look *look, const char *const *names)
{
    for (; *names; names++)
        assert_int_equal(kkh_look_wear(look, *names, NULL, NULL), KKH_OK);
}

#define DRESS(look, ...) dress(look, (const char *const[]){__VA_ARGS__, NULL})

static kkh_look adult(uint64_t seed)
{
    return random_look(test_pack(), seed, KKH_RANDOM_SHAPE);
}

static kkh_human *bake(const kkh_look *look, uint32_t lod)
{
    return must_bake(look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE, .lod = lod});
}

static uint32_t triangles_of(const kkh_human *human, const char *name)
{
    const kkh_body *body = kkh_human_body(human);
    uint32_t count = 0;
    for (uint32_t at = 0; at < body->surface_count; at++)
        count += strcmp(body->surfaces[at].name, name) == 0 ? body->surfaces[at].index_count / 3 : 0;
    return count;
}

static void each_is_listed_and_has_lower_levels(void **state)
{
    (void)state;
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_accessory_book book;
    assert_int_equal(kkh_accessory_book_read(&arena, &book, NULL), KKH_OK);
    assert_true(book.count >= 19);
    for (const kkh_accessory *known = book.accessories; known < book.accessories + book.count; known++) {
        assert_int_equal(kkh_wardrobe_find(wardrobe, known->name)->slot, known->slot);
        kkh_look look = adult(1);
        DRESS(&look, known->name);
        kkh_human *near = bake(&look, 0), *far = bake(&look, 3);
        assert_int_equal(kkh_body_check(kkh_human_body(near), NULL), KKH_OK);
        assert_int_equal(kkh_body_check(kkh_human_body(far), NULL), KKH_OK);
        assert_in_range(triangles_of(near, known->name), 50, 5000);
        assert_true(3 * triangles_of(far, known->name) < triangles_of(near, known->name));
        kkh_human_destroy(near);
        kkh_human_destroy(far);
    }
    kkh_wardrobe_destroy(wardrobe);
    kkh_arena_release(&arena);
}

static void a_reshape_equals_a_fresh_bake(void **state)
{
    (void)state;
    kkh_human *human = NULL;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        kkh_look look = wild_look(test_pack(), seed, 0.1f);
        DRESS(&look, "t-shirt", "jeans", "glasses", "cap", "earrings", "scarf", "belt", "watch", "backpack");
        assert_int_equal(kkh_look_wear(&look, "cap", (const float[3]){0.1f * (float)seed, 0.2f, 0.3f}, NULL),
                         KKH_OK);
        human = human ? human : bake(&look, 0);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = bake(&look, 0);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    kkh_human_destroy(human);
}

/* The share of an accessory's vertices that lie over 2 mm behind a surface, and how near the nearest comes.
 */
static float share_behind(const kkh_body *body, const char *name, const char *under, float *nearest)
{
    const kkh_surface *below = body->surfaces;
    while (strcmp(below->name, under) != 0)
        below++;
    kkh_arena scratch = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_triangles(&scratch, body->positions, body->indices + below->first_index,
                                           below->index_count / 3, &tree));
    float behind = 0.0f, all = 0.0f;
    *nearest = INFINITY;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        for (uint32_t at = 0; strcmp(surface->name, name) == 0 && at < surface->index_count; at += 7) {
            const kkh_hit hit = kkh_nearest(
                &tree, kkh_v3_at(body->positions, body->indices[surface->first_index + at]), INFINITY, NULL);
            *nearest = kkh_min(*nearest, hit.distance);
            behind += !hit.front && hit.distance > 0.002f && hit.distance < 0.02f ? 1.0f : 0.0f;
            all += 1.0f;
        }
    }
    kkh_arena_release(&scratch);
    return behind / all;
}

static void they_rest_on_the_skin_and_the_clothes(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"glasses", "skin"},
                                           {"cap", "skin"},
                                           {"earrings", "skin"},
                                           {"tie", "sweater"},
                                           {"backpack", "sweater"}};
    float worst[KKH_COUNT_OF(pairs)] = {0};
    for (uint64_t seed = 1; seed <= 6; seed++) {
        kkh_look look = adult(seed);
        DRESS(&look, "sweater", "jeans", "glasses", "cap", "earrings", "tie", "backpack");
        kkh_human *human = bake(&look, 0);
        for (size_t at = 0; at < KKH_COUNT_OF(pairs); at++) {
            float nearest = 0.0f;
            worst[at] =
                kkh_max(worst[at], share_behind(kkh_human_body(human), pairs[at][0], pairs[at][1], &nearest));
            assert_true(nearest < 0.005f);
        }
        kkh_human_destroy(human);
    }
    for (size_t at = 0; at < KKH_COUNT_OF(pairs); at++)
        print_message("%s: %.3f\n", pairs[at][0], (double)worst[at]);
    for (size_t at = 0; at < KKH_COUNT_OF(pairs); at++)
        assert_true(worst[at] < 0.05f);
}

static void the_later_hat_is_worn_and_a_hijab_hides_hair_and_earrings(void **state)
{
    (void)state;
    kkh_look look = adult(2);
    assert_int_equal(kkh_look_set_hair(&look, "long", NULL), KKH_OK);
    DRESS(&look, "earrings", "cap");
    kkh_human *capped = bake(&look, 1);
    DRESS(&look, "Hijab");
    kkh_human *veiled = bake(&look, 1);
    static const char *const gone[] = {"cap", "hair", "earrings"};
    for (size_t at = 0; at < KKH_COUNT_OF(gone); at++) {
        assert_true(triangles_of(capped, gone[at]) > 0);
        assert_int_equal(triangles_of(veiled, gone[at]), 0);
    }
    assert_true(triangles_of(veiled, "hijab") > 0);
    assert_true(triangles_of(veiled, "skin") < triangles_of(capped, "skin"));
    kkh_human_destroy(capped);
    kkh_human_destroy(veiled);
}

static void under_18_they_take_nothing_from_the_base_layer_and_differ_from_the_skin(void **state)
{
    (void)state;
    kkh_look look = adult(3);
    look.values[kkh_look_macro_slider(&look, KKH_MACRO_AGE)] = 0.25f;
    assert_true(kkh_look_is_minor(&look));
    kkh_human *plain = bake(&look, 0);
    DRESS(&look, "hijab", "waist belt", "tie");
    assert_int_equal(kkh_look_wear(&look, "backpack", kkh_look_skin(&look), NULL), KKH_OK);
    test_text notes;
    kkh_human *laden = must_bake(
        &look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE, .reporter = test_log_notes(&notes)});
    assert_int_equal(triangles_of(laden, "base layer"), triangles_of(plain, "base layer"));
    assert_non_null(strstr(notes.text, "\"backpack\" is given another colour"));
    kkh_human_destroy(plain);
    kkh_human_destroy(laden);
}

/* Returns its triangles. */
static uint32_t wear_own(const test_text *json, test_text *notes)
{
    const kkh_memory_file file = {"hats/fez.json", json->text, strlen(json->text)};
    kkh_assets *assets = kkh_assets_open_memory(&file, 1, NULL, NULL);
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(
        &(kkh_wardrobe_options){.size = sizeof(kkh_wardrobe_options), .assets = assets}, NULL);
    kkh_look look = adult(4);
    DRESS(&look, "fez");
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE,
                                                           .assets = assets,
                                                           .reporter = test_log_notes(notes)});
    const uint32_t count = triangles_of(human, "fez");
    assert_int_equal(kkh_wardrobe_find(wardrobe, "fez") != NULL, count > 0);
    kkh_human_destroy(human);
    kkh_wardrobe_destroy(wardrobe);
    kkh_assets_destroy(assets);
    return count;
}

static void a_game_adds_a_hat_with_a_file_and_hears_of_its_faults(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"\"gap\"", "\"gaps\"", "piece 1: ring 1: there is no key \"gaps\""},
        {"\"tube\"", "\"tub\"", "the nearest is \"tube\""},
        {"\"hat\"", "\"top\"", "\"slot\": it cannot be \"top\""},
        {"\"sides\": 24", "\"sides\": 2400", "expected a number from 3 to 128"},
        {"\"sides\": 24", "\"seams\": [17, 0]", "expected a number from 0 to 16"},
        {"[0, -12]", "[0]", "piece 3: point 1: expected a list of 2"},
        {"\"version\": 1", "\"version\": 2", "\"version\" is not 1"}};
    test_text notes, json = test_fixture("garment/accessory-1.json");
    assert_true(wear_own(&json, &notes) > 100);
    assert_string_equal(notes.text, "");
    for (size_t at = 0; at < KKH_COUNT_OF(faults); at++) {
        json = test_fixture("garment/accessory-1.json");
        test_edit(&json, faults[at][0], faults[at][1]);
        assert_int_equal(wear_own(&json, &notes), 0);
        if (!strstr(notes.text, faults[at][2]))
            fail_msg("%s", notes.text);
    }
}

static void a_shell_may_face_backwards_and_have_seams(void **state)
{
    (void)state;
    static const char json[] =
        "{\"format\":\"kkh-accessory\",\"name\":\"flap\",\"slot\":\"hat\",\"pieces\":[{\"shape\":\"shell\","
        "\"finish\":\"stitched\",\"seams\":[12,0],\"backwards\":true,\"arc\":45,"
        "\"rings\":[{\"level\":0,\"gap\":8},{\"level\":45}]}]}";
    kkh_assets *assets =
        kkh_assets_open_memory(&(kkh_memory_file){"flap.json", json, sizeof json - 1}, 1, NULL, NULL);
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    DRESS(look, "flap");
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE, .assets = assets});
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *flap = &body->surfaces[body->surface_count - 1];
    assert_string_equal(flap->material->colour_image->name, "seam");
    float least_u = INFINITY, most_u = -INFINITY;
    for (uint32_t at = 0; at < flap->index_count; at++) {
        const size_t vertex = body->indices[flap->first_index + at];
        assert_true(kkh_v3_at(body->normals, vertex).z < 0.0f);
        least_u = kkh_min(least_u, body->uvs[2 * vertex]);
        most_u = kkh_max(most_u, body->uvs[2 * vertex]);
    }
    assert_float_equal(most_u - least_u, 3.0f, 0.01f); /* a quarter of the way round */
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
}

static bool wears(const kkh_look *look, const char *name)
{
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++)
        if (strcmp(kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name, name) == 0)
            return true;
    return false;
}

static void random_people_wear_what_suits_them(void **state)
{
    (void)state;
    unsigned people[2] = {0}, glasses[2] = {0}, packs[2] = {0}, hijabs = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        kkh_look look;
        kkh_look_init(&look, test_pack());
        const size_t old = seed % 2;
        look.values[kkh_look_macro_slider(&look, KKH_MACRO_AGE)] = old ? 0.85f : 0.5f;
        look.values[kkh_look_macro_slider(&look, KKH_MACRO_GENDER)] = (float)(seed / 2 % 2);
        const kkh_random_options options = {.size = sizeof options, .aspects = KKH_RANDOM_CLOTHES};
        assert_int_equal(kkh_look_randomise(&look, seed, &options, NULL), KKH_OK);
        people[old]++;
        glasses[old] += wears(&look, "glasses");
        packs[old] += wears(&look, "backpack");
        hijabs += wears(&look, "hijab");
        assert_false(wears(&look, "helmet"));
        assert_false(wears(&look, "hijab") && (wears(&look, "shorts") || wears(&look, "earrings")));
        assert_true(!wears(&look, "tie") || wears(&look, "dress shirt"));
        assert_false(wears(&look, "joggers") && (wears(&look, "heels") || wears(&look, "dress shirt")));
        assert_false(old && wears(&look, "hoodie up"));
    }
    assert_in_range(glasses[0], people[0] / 20, people[0] / 5);
    assert_true(glasses[1] > 2 * glasses[0] && packs[0] > 2 * packs[1]);
    assert_in_range(hijabs, 2, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_listed_and_has_lower_levels),
        cmocka_unit_test(a_reshape_equals_a_fresh_bake),
        cmocka_unit_test(they_rest_on_the_skin_and_the_clothes),
        cmocka_unit_test(the_later_hat_is_worn_and_a_hijab_hides_hair_and_earrings),
        cmocka_unit_test(under_18_they_take_nothing_from_the_base_layer_and_differ_from_the_skin),
        cmocka_unit_test(a_game_adds_a_hat_with_a_file_and_hears_of_its_faults),
        cmocka_unit_test(a_shell_may_face_backwards_and_have_seams),
        cmocka_unit_test(random_people_wear_what_suits_them)};
    return RUN_TESTS(tests);
}
