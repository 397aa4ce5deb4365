#include "support/edited.h"
#include "support/looking.h"

#include "face/ears.h"
#include "look/ids.h"
#include "skin/marks/marks.h"

#include <stdio.h>
#include <string.h>

static kkh_look marked(const char *name)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    if (name)
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_MARKS, name, NULL), KKH_OK);
    return look;
}

static void every_built_in_mark_shows_near_and_far_and_has_an_id(void **state)
{
    (void)state;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_mark_list list;
    assert_int_equal(kkh_marks_list(&arena, NULL, &list, NULL), KKH_OK);
    const kkh_look plain = marked(NULL);
    kkh_human *unmarked = must_bake(&plain, (kkh_bake_options){.lod = 3});
    for (const kkh_mark *mark = list.items; mark < list.items + list.count; mark++) {
        assert_int_not_equal(kkh_name_id(mark->name), KKH_NONE);
        if (mark->place_count == 0)
            continue;
        const kkh_look look = marked(mark->name);
        kkh_human *near = must_bake(&look, (kkh_bake_options){0});
        const kkh_surface *decal = find_surface(kkh_human_body(near), mark->name);
        assert_true(decal && decal->material->colour_image->id != 0 && decal->material->colour[3] > 0.3f);
        kkh_human *far = must_bake(&look, (kkh_bake_options){.lod = 3});
        assert_null(find_surface(kkh_human_body(far), mark->name));
        const bool tints =
            memcmp(far->body.colours, unmarked->body.colours, 4 * (size_t)far->bare->body.vertex_count) != 0;
        assert_true(tints == (mark->places[0].area != KKH_ON_LIPS && mark->places[0].area != KKH_ON_EYELID));
        kkh_human_destroy(near);
        kkh_human_destroy(far);
    }
    kkh_human_destroy(unmarked);
    kkh_arena_release(&arena);
}

static void lipstick_is_on_the_lips_and_people_share_every_image(void **state)
{
    (void)state;
    kkh_look look = marked("Lipstick");
    kkh_human *first = must_bake(&look, (kkh_bake_options){0});
    const sighting lip = face_at(first, "lipstick", -29.0f, -73.0f, 0.5f);
    assert_true(lip.alpha > 0.8f && redness(lip.colour) > 8.0f);
    kkh_look_set_colour(&look, KKH_COLOUR_SKIN, (const float[3]){0.24f, 0.16f, 0.12f});
    kkh_v3_put(kkh_look_edit(&look, KKH_LOOK_MARKS, 0)->colours[0], 0, kkh_v3(0.1f, 0.2f, 0.8f));
    kkh_human *second = must_bake(&look, (kkh_bake_options){0});
    assert_true(redness(face_at(second, "lipstick", -29.0f, -73.0f, 0.5f).colour) < 0.5f);
    const kkh_body *a = kkh_human_body(first), *b = kkh_human_body(second);
    for (uint32_t at = 0; at < a->surface_count; at++)
        assert_ptr_equal(a->surfaces[at].material->colour_image, b->surfaces[at].material->colour_image);
    assert_true(find_surface(a, "lipstick") < find_surface(a, "brows"));
    kkh_human_destroy(first);
    kkh_human_destroy(second);
}

static void assert_reshapes_as_baked(kkh_human *human, const kkh_look *look, kkh_bake_options options)
{
    kkh_changes changes;
    assert_int_equal(kkh_reshape(human, look, &changes, NULL), KKH_OK);
    assert_true(changes.range_count > 0 || changes.colours_changed || changes.materials_changed ||
                changes.images_changed);
    kkh_human *fresh = must_bake(look, options);
    assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
    kkh_human_destroy(fresh);
}

static void level_2_keeps_lipstick_off_the_chin_and_a_budget_keeps_freckles(void **state)
{
    (void)state;
    const kkh_budget unmerged = {sizeof unmerged, .triangles = 7500, .flags = KKH_BUDGET_NO_BLENDING};
    kkh_look look = marked("lipstick");
    assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_MARKS, "freckles", NULL), KKH_OK);
    kkh_human *humans[2] = {must_bake(&look, (kkh_bake_options){0}),
                            must_bake(&look, (kkh_bake_options){.budgets = {&unmerged}})};
    float lowest[2] = {INFINITY, INFINITY};
    for (size_t at = 0; at < 2; at++) {
        const kkh_body *body = kkh_human_body(humans[at]);
        const kkh_surface *lips = find_surface(body, "lipstick");
        for (uint32_t corner = 0; corner < lips->index_count; corner++)
            lowest[at] =
                kkh_min(lowest[at], kkh_v3_at(body->positions, body->indices[lips->first_index + corner]).y);
    }
    assert_float_equal(lowest[1], lowest[0], 0.003f);
    const kkh_material *spots = find_surface(kkh_human_body(humans[1]), "freckles")->material;
    assert_true(spots->alpha_mode == KKH_ALPHA_MASK && spots->colour[3] == 1.0f);
    kkh_human_destroy(humans[0]);
    kkh_human_destroy(humans[1]);
}

static void where_nothing_blends_lipstick_pales_with_its_strength(void **state)
{
    (void)state;
    const kkh_budget unmerged = {sizeof unmerged, .triangles = 7500, .flags = KKH_BUDGET_NO_BLENDING};
    kkh_look look = marked("lipstick");
    kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {&unmerged}});
    float last = INFINITY;
    for (int quarters = 4; quarters > 0; quarters--) {
        kkh_look_edit(&look, KKH_LOOK_MARKS, 0)->numbers[KKH_ITEM_STRENGTH] = 0.25f * (float)quarters;
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        const kkh_material *lips = find_surface(kkh_human_body(human), "lipstick")->material;
        assert_true(lips->alpha_mode == KKH_ALPHA_MASK && lips->colour[3] == 1.0f);
        assert_true(redness(kkh_v3_at(lips->colour, 0)) < 0.9f * last);
        last = redness(kkh_v3_at(lips->colour, 0));
    }
    kkh_human_destroy(human);
}

static void under_a_budget_stubble_darkens_the_skin_and_follows_a_reshape(void **state)
{
    (void)state;
    const kkh_bake_options mobile = {.budgets = {kkh_budget_named(KKH_BUDGET_MOBILE)}};
    kkh_look look = marked("lipstick");
    assert_int_equal(kkh_look_wear(&look, "t-shirt", NULL, NULL), KKH_OK);
    kkh_human *shaven = must_bake(&look, mobile);
    assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_BEARD, "stubble", NULL), KKH_OK);
    kkh_human *human = must_bake(&look, mobile);
    const kkh_body *before = kkh_human_body(shaven), *after = kkh_human_body(human);
    assert_int_equal(before->vertex_count, after->vertex_count);
    uint32_t darkened = 0;
    for (size_t vertex = 0; vertex < after->vertex_count; vertex++)
        darkened += after->colours[4 * vertex] + 20 < before->colours[4 * vertex];
    assert_in_range(darkened, 15, 300);
    kkh_v3_put(kkh_look_edit(&look, KKH_LOOK_BEARD, 0)->colours[0], 0, kkh_v3(0.6f, 0.3f, 0.1f));
    assert_reshapes_as_baked(human, &look, mobile);
    kkh_human_destroy(shaven);
    kkh_human_destroy(human);
}

static void a_reshape_equals_a_fresh_bake(void **state)
{
    (void)state;
    const kkh_bake_options ways[] = {{0}, {.lod = 2}, {.budgets = {kkh_budget_named(KKH_BUDGET_MOBILE)}}};
    for (const kkh_bake_options *way = ways; way < ways + KKH_COUNT_OF(ways); way++) {
        kkh_look look = marked("blush");
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_MARKS, "tattoo", NULL), KKH_OK);
        assert_int_equal(kkh_look_wear(&look, "t-shirt", NULL, NULL), KKH_OK);
        kkh_human *human = must_bake(&look, *way);
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_MARKS, KKH_POINTED_EARS, NULL), KKH_OK);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_ERROR_RESTYLE);
        assert_int_equal(kkh_restyle(human, &look, NULL, NULL), KKH_OK);
        for (uint32_t item = 0; item < 3; item++) {
            kkh_v3_put(kkh_look_edit(&look, KKH_LOOK_MARKS, item)->colours[0], 0, kkh_v3(0.1f, 0.6f, 0.2f));
            kkh_look_edit(&look, KKH_LOOK_MARKS, item)->numbers[KKH_ITEM_STRENGTH] = 0.75f;
            assert_reshapes_as_baked(human, &look, *way);
        }
        static const char *const sliders[] = {"cheek/l-cheek-volume-decr|incr", "ears/l-ear-scale-decr|incr",
                                              "macrodetails-universal/Weight"};
        for (size_t at = 0; at < KKH_COUNT_OF(sliders); at++) {
            assert_int_equal(kkh_look_set(&look, sliders[at], 0.8f), KKH_OK);
            assert_reshapes_as_baked(human, &look, *way);
        }
        kkh_look_edit(&look, KKH_LOOK_MARKS, 2)->numbers[KKH_ITEM_STRENGTH] = 0.0f;
        assert_reshapes_as_baked(human, &look, *way);
        kkh_human_destroy(human);
    }
}

static void pointed_ears_lengthen_both_ears_and_move_nothing_else(void **state)
{
    (void)state;
    const kkh_look plain = marked(NULL), elf = marked(KKH_POINTED_EARS);
    kkh_human *before = must_bake(&plain, (kkh_bake_options){.flags = BARE});
    kkh_human *after = must_bake(&elf, (kkh_bake_options){.flags = BARE});
    const kkh_vec3 eye = joint_place(before, "eye.L");
    float farthest[2] = {0.0f, 0.0f};
    for (uint32_t vertex = 0; vertex < before->body.vertex_count; vertex++) {
        const kkh_vec3 at = kkh_v3_at(before->body.positions, vertex);
        const float move = kkh_v3_distance(at, kkh_v3_at(after->body.positions, vertex));
        farthest[at.x < 0.0f] = kkh_max(farthest[at.x < 0.0f], move);
        assert_true(move == 0.0f || (fabsf(at.x) > 0.06f && fabsf(at.y - eye.y) < 0.06f));
    }
    assert_true(farthest[0] > 0.04f && farthest[0] < 0.08f);
    assert_float_equal(farthest[0], farthest[1], 0.001f);
    kkh_human_destroy(before);
    kkh_human_destroy(after);
}

static void a_decal_follows_every_face_shape_exactly(void **state)
{
    (void)state;
    (void)test_makehuman_pack();
    const kkh_look look = marked("vitiligo");
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_FACE_SHAPES});
    const kkh_submesh *decal = kkh_human_part(human, 1);
    const uint32_t *roots = kkh_decal_roots(decal->part);
    const kkh_body *body = kkh_human_body(human);
    size_t moved = 0;
    for (const kkh_morph *morph = body->morphs; morph < body->morphs + body->morph_count; morph++) {
        kkh_vec3 *offsets = test_calloc(body->vertex_count, sizeof *offsets);
        for (uint32_t at = 0; at < morph->count; at++)
            offsets[morph->vertices[at]] = kkh_v3_at(morph->position_offsets, at);
        for (uint32_t at = 0; at < decal->vertex_count; at++) {
            assert_true(kkh_v3_distance(offsets[decal->first_vertex + at], offsets[roots[at]]) == 0.0f);
            moved += offsets[roots[at]].y != 0.0f;
        }
        test_free(offsets);
    }
    assert_true(moved > 1000);
    kkh_human_destroy(human);
}

static void sleeves_hide_a_tattoo_and_a_minors_limbs_take_none(void **state)
{
    (void)state;
    kkh_look look = marked("tattoo");
    assert_int_equal(kkh_look_wear(&look, "sweater", NULL, NULL), KKH_OK);
    kkh_human *human = must_bake(&look, (kkh_bake_options){0});
    assert_null(find_surface(kkh_human_body(human), "tattoo"));
    kkh_human_destroy(human);
    for (uint32_t level = 0; level < KKH_LEVELS; level++) {
        test_text note;
        kkh_human *minors[2];
        for (size_t inked = 0; inked < 2; inked++) {
            look = marked(inked ? "compass tattoo" : NULL);
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(15.0f)), KKH_OK);
            minors[inked] =
                must_bake(&look, (kkh_bake_options){.lod = level, .reporter = test_log_notes(&note)});
        }
        assert_same_body(kkh_human_body(minors[0]), kkh_human_body(minors[1]));
        assert_contains(note.text, "Under 18");
        kkh_human_destroy(minors[0]);
        kkh_human_destroy(minors[1]);
    }
}

/* The fixture's quarters are red, green, blue and clear, in reading order. */
static void a_games_png_lies_upright_in_its_place_and_is_credited(void **state)
{
    (void)state;
    kkh_assets *assets = kkh_assets_open(test_source_path("tests/fixtures/mark").text, NULL, NULL);
    const kkh_look look = marked("flag");
    kkh_human *human = must_bake(&look, (kkh_bake_options){.assets = assets});
    const sighting red = face_at(human, "flag", -35.0f, 51.0f, 0.3f);
    assert_true(red.colour.x > 0.9f && red.colour.y < 0.05f);
    assert_float_equal(red.alpha, 0.8f, 0.02f);
    assert_true(face_at(human, "flag", -23.0f, 51.0f, 0.3f).colour.y > 0.9f);
    assert_true(face_at(human, "flag", -35.0f, 39.0f, 0.3f).colour.z > 0.9f);
    assert_true(face_at(human, "flag", -27.0f, 42.0f, 0.1f).alpha < 0.02f);
    kkh_buffer *credits = kkh_look_credits(&look, assets, NULL);
    assert_contains((const char *)kkh_buffer_data(credits), "The libkkhuman authors");
    kkh_buffer_destroy(credits);
    kkh_human_destroy(human);
    kkh_assets_destroy(assets);
}

static void a_faulty_mark_is_named_and_left_off(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"version\": 2", "version 2"},
        {"\"version\": 1, \"color\": [1, 0, 0]", "the nearest is \"colour\""},
        {"\"version\": 1, \"colour\": [255, 0, 0], \"on\": [{\"area\": \"face\"}]", "from 0 to 1"},
        {"\"version\": 1, \"on\": [{\"area\": \"fore arm\"}]", "the nearest is \"forearm\""},
        {"\"version\": 1, \"on\": [{\"area\": \"face\", \"at\": [1]}]", "\"at\" must be 2"},
        {"\"version\": 1, \"on\": []", "from 1 to 8"},
        {"\"version\": 1, \"on\": [{\"area\": \"face\"}]", "4096 texels"}};
    static const char huge[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x20\0\0\0\x20\0";
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        char json[256];
        test_text note;
        (void)snprintf(
            json, sizeof json,
            "{\"format\": \"kkh-mark\", \"name\": \"x\", \"image\": \"x.png\", \"size\": [9, 9], %s}",
            cases[at][0]);
        const kkh_memory_file files[] = {{"x.json", json, strlen(json)}, {"x.png", huge, sizeof huge}};
        kkh_assets *assets = kkh_assets_open_memory(files, 2, NULL, NULL);
        const kkh_look look = marked("x");
        kkh_human *human =
            must_bake(&look, (kkh_bake_options){.assets = assets, .reporter = test_log_notes(&note)});
        assert_null(find_surface(kkh_human_body(human), "x"));
        assert_contains(note.text, cases[at][1]);
        assert_int_not_equal(kkh_assets_preload(assets, kkh_assets_at(assets, KKH_ASSET_MARK, 0), NULL),
                             KKH_OK);
        kkh_human_destroy(human);
        kkh_assets_destroy(assets);
    }
}

static void random_adults_have_marks_as_a_street_would(void **state)
{
    (void)state;
    enum {
        PEOPLE = 300
    };
    uint32_t plain = 0, lipstick[2] = {0, 0}, freckles = 0;
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        const kkh_look look =
            random_look(test_pack(), seed, KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS | KKH_RANDOM_MARKS);
        plain += kkh_look_count(&look, KKH_LOOK_MARKS) == 0;
        freckles += kkh_look_find(&look, KKH_LOOK_MARKS, kkh_span_of("freckles")) != KKH_NONE;
        lipstick[kkh_look_macro(&look, KKH_MACRO_GENDER) > 0.5f] +=
            kkh_look_find(&look, KKH_LOOK_MARKS, kkh_span_of("lipstick")) != KKH_NONE;
    }
    assert_in_range(plain, PEOPLE / 4, 2 * PEOPLE / 3);
    assert_in_range(freckles, PEOPLE / 20, PEOPLE / 4);
    assert_true(lipstick[0] > PEOPLE / 10 && lipstick[1] < PEOPLE / 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_mark_shows_near_and_far_and_has_an_id),
        cmocka_unit_test(lipstick_is_on_the_lips_and_people_share_every_image),
        cmocka_unit_test(level_2_keeps_lipstick_off_the_chin_and_a_budget_keeps_freckles),
        cmocka_unit_test(where_nothing_blends_lipstick_pales_with_its_strength),
        cmocka_unit_test(under_a_budget_stubble_darkens_the_skin_and_follows_a_reshape),
        cmocka_unit_test(a_reshape_equals_a_fresh_bake),
        cmocka_unit_test(pointed_ears_lengthen_both_ears_and_move_nothing_else),
        cmocka_unit_test(a_decal_follows_every_face_shape_exactly),
        cmocka_unit_test(sleeves_hide_a_tattoo_and_a_minors_limbs_take_none),
        cmocka_unit_test(a_games_png_lies_upright_in_its_place_and_is_credited),
        cmocka_unit_test(a_faulty_mark_is_named_and_left_off),
        cmocka_unit_test(random_adults_have_marks_as_a_street_would)};
    return RUN_TESTS(tests);
}
