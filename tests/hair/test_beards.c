/* Beards: on many faces and at every level, through sliders and face shapes, and on random people. */

#include "body/check.h"
#include "creator/random/random.h"
#include "geometry/aabb_tree.h"
#include "hair/beard/beard.h"
#include "human/human.h"
#include "support/edited.h"
#include "support/hair.h"

static const char *const names[] = {"stubble",     "moustache",  "goatee",
                                    "short beard", "full beard", "long beard"};

static kkh_look *bearded(const char *name, uint64_t seed)
{
    kkh_look *look = look_with("", seed);
    assert_int_equal(kkh_look_add_item(look, KKH_LOOK_BEARD, name, NULL), KKH_OK);
    return look;
}

/* The shell is the first, and the cards are the second. NULL if there is none. */
static const kkh_surface *beard_surface(const kkh_body *body, uint32_t which)
{
    for (uint32_t i = 0; i < body->surface_count; i++)
        if (strcmp(body->surfaces[i].name, "beard") == 0 && which-- == 0)
            return &body->surfaces[i];
    return NULL;
}

static uint32_t beard_triangles(const kkh_body *body)
{
    uint32_t count = 0;
    for (uint32_t i = 0; beard_surface(body, i); i++)
        count += beard_surface(body, i)->index_count / 3;
    return count;
}

/* The share of a surface's corners that are under the skin, or further than `reach` from it. */
static float share_astray(const kkh_body *body, const float *positions, const kkh_surface *surface,
                          float reach)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree skin;
    assert_true(kkh_aabb_tree_of_triangles(&arena, positions, body->indices + body->surfaces[0].first_index,
                                           body->surfaces[0].index_count / 3, &skin));
    uint32_t astray = 0;
    for (uint32_t i = 0; i < surface->index_count; i++) {
        const kkh_hit hit =
            kkh_nearest(&skin, kkh_v3_at(positions, body->indices[surface->first_index + i]), reach, NULL);
        astray += hit.item == KKH_NONE || !hit.front;
    }
    kkh_arena_release(&arena);
    return (float)astray / (float)surface->index_count;
}

static void every_beard_lies_on_every_face_at_every_level(void **state)
{
    (void)state;
    kkh_hairstyles *listed = kkh_beards_create(NULL, NULL, NULL);
    assert_int_equal(kkh_hairstyles_count(listed), KKH_COUNT_OF(names));
    for (uint32_t i = 0; i < KKH_COUNT_OF(names); i++) {
        assert_string_equal(kkh_hairstyles_at(listed, i)->name, names[i]);
        uint32_t above = 8000;
        for (uint32_t lod = 0; lod < 4; lod++) {
            kkh_error error;
            kkh_look *look = bearded(names[i], 1 + 4 * i + lod);
            kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE, .lod = lod});
            const kkh_body *body = kkh_human_body(human);
            assert_ok(kkh_body_check(body, &error), error);
            assert_in_range(beard_triangles(body), 10, lod < 3 ? above * 3 / 4 : 400);
            above = beard_triangles(body);
            for (uint32_t layer = 0; beard_surface(body, layer); layer++) {
                const float astray =
                    share_astray(body, body->positions, beard_surface(body, layer), layer ? 0.16f : 0.016f);
                if (astray > (lod < 2 ? 0.03f : 0.12f))
                    fail_msg("%d%% of layer %u of %s is astray at level %u", (int)(100 * astray), layer,
                             names[i], lod);
            }
            kkh_human_destroy(human);
            kkh_look_destroy(look);
        }
    }
    kkh_hairstyles_destroy(listed);
}

static void a_reshape_equals_a_fresh_bake_and_a_beard_takes_the_hairs_colour_or_its_own(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look *look = bearded("long beard", 0);
    assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_ROOT, (const float[]){0.7f, 0.1f, 0.1f}),
                     KKH_OK);
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
    const float *colour = beard_surface(kkh_human_body(human), 1)->material->colour;
    assert_true(colour[0] > 5.0f * colour[2]);
    assert_int_equal(kkh_look_set(look, "chin/chin-prominent-decr|incr", 1.0f), KKH_OK);
    assert_int_equal(kkh_look_set(look, "macrodetails-universal/Weight", 1.0f), KKH_OK);
    assert_ok(kkh_look_set_property(look, KKH_LOOK_BEARD, NULL, "colour", (const float[]){0.1f, 0.1f, 0.7f},
                                    &error),
              error);
    assert_ok(kkh_reshape(human, look, NULL, &error), error);
    colour = beard_surface(kkh_human_body(human), 1)->material->colour;
    assert_true(colour[2] > 5.0f * colour[0]);
    kkh_human *fresh = bake_with(look, (kkh_bake_options){.flags = BARE});
    assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
    kkh_human_destroy(fresh);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_beard_stays_on_the_skin_through_face_shapes_and_has_the_jaws_weight(void **state)
{
    (void)state;
    static const char *const shapes[] = {"jawOpen", "mouthSmileLeft", "mouthPucker", "cheekPuff"};
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    const kkh_look person = look_of_code(
        test_pack(),
        "kh2.Ak00dIKMgDgE_o7BLBx1wHeP__0MgAAAWkptgCcKTAdqibL1ZEqGELRpWIgDMELdrQIOA7We1On16avMZJi5"
        "8OtQJJLBdoT7HJKLSockQH9koxc");
    assert_ok(kkh_look_copy(look, &person, &error), error);
    assert_ok(kkh_look_add_item(look, KKH_LOOK_BEARD, "short beard", &error), error);
    assert_ok(kkh_look_set_hair(look, "short", &error), error);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE | KKH_BAKE_FACE_SHAPES});
    const kkh_body *body = kkh_human_body(human);
    assert_ok(kkh_body_check(body, &error), error);
    float *positions = calloc(body->vertex_count, sizeof(kkh_vec3));
    uint32_t tried = 0;
    for (const kkh_morph *morph = body->morphs; morph < body->morphs + body->morph_count; morph++) {
        for (size_t shape = 0; shape < KKH_COUNT_OF(shapes); shape++) {
            if (strcmp(morph->name, shapes[shape]) != 0)
                continue;
            memcpy(positions, body->positions, body->vertex_count * sizeof(kkh_vec3));
            for (size_t i = 0; i < 3 * (size_t)morph->count; i++)
                positions[3 * (size_t)morph->vertices[i / 3] + i % 3] += morph->position_offsets[i];
            assert_true(share_astray(body, positions, beard_surface(body, 0), 0.002f) < 0.03f);
            assert_true(share_astray(body, positions, beard_surface(body, 1), 0.008f) < 0.04f);
            tried++;
        }
    }
    assert_int_equal(tried, KKH_COUNT_OF(shapes));
    const kkh_surface *cards = beard_surface(body, 1);
    const uint32_t jaw = kkh_rig_find_joint(body->rig, "jaw");
    uint32_t on_jaw = 0;
    for (uint32_t i = 0; i < cards->index_count; i++) {
        uint32_t joint = body->joints[4 * (size_t)body->indices[cards->first_index + i]];
        while (joint != KKH_NONE && joint != jaw)
            joint = body->rig->parents[joint];
        on_jaw += joint == jaw;
    }
    assert_in_range(100 * on_jaw / cards->index_count, 25, 90);
    free(positions);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_minor_and_an_unknown_name_get_no_beard_and_a_note(void **state)
{
    (void)state;
    for (int minor = 0; minor < 2; minor++) {
        test_text notes;
        kkh_look *look = bearded(minor ? "goatee" : "goaty", 0);
        assert_int_equal(kkh_look_set(look, "macrodetails/Age", minor ? 0.3f : 0.6f), KKH_OK);
        kkh_human *human = bake_with(look, (kkh_bake_options){.reporter = test_log_notes(&notes)});
        assert_null(beard_surface(kkh_human_body(human), 0));
        assert_contains(notes.text, minor ? "under 18" : "the nearest is \"goatee\"");
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void a_budget_that_cannot_blend_leaves_out_stubble(void **state)
{
    (void)state;
    const kkh_bake_options options = {.budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}};
    kkh_look *looks[] = {look_with("", 0), bearded("stubble", 0), bearded("goatee", 0)};
    uint32_t counts[KKH_COUNT_OF(looks)];
    for (size_t i = 0; i < KKH_COUNT_OF(looks); i++) {
        kkh_human *human = bake_with(looks[i], options);
        counts[i] = kkh_human_body(human)->index_count;
        kkh_human_destroy(human);
        kkh_look_destroy(looks[i]);
    }
    assert_int_equal(counts[1], counts[0]);
    assert_int_not_equal(counts[2], counts[0]);
}

static void random_men_have_beards_and_lose_hair_with_age(void **state)
{
    (void)state;
    kkh_look *look = look_with("", 0);
    const kkh_random_options options = {.size = sizeof options, .aspects = KKH_RANDOM_HAIR};
    static const struct {
        float gender, years;
        uint32_t beards[2], receded[2], pigtails[2]; /* the least and the most in 400 */
    } streets[] = {{1, 25, {160, 250}, {0, 10}, {0, 0}},
                   {1, 70, {160, 250}, {220, 330}, {0, 0}},
                   {1, 15, {0, 0}, {0, 0}, {0, 0}},
                   {0, 40, {0, 0}, {0, 0}, {0, 10}},
                   {0, 8, {0, 0}, {0, 0}, {20, 80}}};
    for (size_t i = 0; i < KKH_COUNT_OF(streets); i++) {
        uint32_t beards = 0, receded = 0, pigtails = 0;
        assert_int_equal(kkh_look_set(look, "macrodetails/Gender", streets[i].gender), KKH_OK);
        assert_int_equal(kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(streets[i].years)),
                         KKH_OK);
        for (uint64_t seed = 0; seed < 400; seed++) {
            kkh_random_options any_age = options;
            any_age.limits = &(kkh_limits){.size = sizeof(kkh_limits), .min_years = 1.0f};
            assert_int_equal(kkh_look_randomise(look, seed, &any_age, NULL), KKH_OK);
            beards += kkh_look_at(look, KKH_LOOK_BEARD, 0)->name[0] != '\0';
            receded += kkh_look_hair(look)->numbers[KKH_ITEM_HAIRLINE] > 0.2f;
            pigtails += strcmp(kkh_look_get_hair(look), "pigtails") == 0;
        }
        assert_in_range(beards, streets[i].beards[0], streets[i].beards[1]);
        assert_in_range(receded, streets[i].receded[0], streets[i].receded[1]);
        assert_in_range(pigtails, streets[i].pigtails[0], streets[i].pigtails[1]);
    }
    kkh_look_destroy(look);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    kkh_human *shaved = bake_style("", 0);
    kkh_look *look = bearded("moustache", 0);
    kkh_status status = KKH_ERROR_MEMORY;
    for (size_t fail_at = 1; status == KKH_ERROR_MEMORY; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        kkh_cache empty = {.allocator = test_allocator(&heap)};
        kkh_arena arena = kkh_arena_make(&empty.allocator);
        kkh_parts parts = {.arena = &arena};
        kkh_wearer wearer = *kkh_human_wearer(shaved);
        wearer.cache = &empty;
        status = kkh_beard_parts(&wearer, look, &parts, NULL);
        kkh_arena_release(&arena);
        kkh_cache_release(&empty);
        assert_int_equal(heap.live_bytes, 0);
        assert_int_equal(status, heap.allocations < fail_at ? KKH_OK : KKH_ERROR_MEMORY);
        assert_true(status != KKH_OK || parts.count == 2);
    }
    kkh_look_destroy(look);
    kkh_human_destroy(shaved);
}

/* The brightest vertex of a full beard's cards over the darkest. */
static float range_of_tones(const float colour[3])
{
    kkh_look *look = bearded("full beard", 0);
    assert_int_equal(kkh_look_set_property(look, KKH_LOOK_BEARD, "full beard", "colour", colour, NULL),
                     KKH_OK);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE});
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *cards = beard_surface(body, 1);
    float least = 255.0f, most = 0.0f;
    for (uint32_t i = 0; i < cards->index_count; i++) {
        const float red = body->colours[4 * (size_t)body->indices[cards->first_index + i]];
        least = kkh_min(least, red);
        most = kkh_max(most, red);
    }
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    return most / kkh_max(least, 1.0f);
}

static void a_grey_beard_is_streaked_and_a_white_one_is_not(void **state)
{
    (void)state;
    assert_true(range_of_tones((const float[]){0.52f, 0.51f, 0.5f}) >
                2.0f * range_of_tones((const float[]){0.94f, 0.93f, 0.92f}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_beard_lies_on_every_face_at_every_level),
        cmocka_unit_test(a_reshape_equals_a_fresh_bake_and_a_beard_takes_the_hairs_colour_or_its_own),
        cmocka_unit_test(a_beard_stays_on_the_skin_through_face_shapes_and_has_the_jaws_weight),
        cmocka_unit_test(a_minor_and_an_unknown_name_get_no_beard_and_a_note),
        cmocka_unit_test(a_budget_that_cannot_blend_leaves_out_stubble),
        cmocka_unit_test(random_men_have_beards_and_lose_hair_with_age),
        cmocka_unit_test(a_grey_beard_is_streaked_and_a_white_one_is_not),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return RUN_TESTS(tests);
}
