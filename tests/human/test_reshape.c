#include "support/people.h"

#include <stdlib.h>
#include <string.h>

/* What a game that uploads only the reported ranges would hold. */
typedef struct uploaded {
    kkh_arena arena;
    kkh_body body;
    kkh_rig rig;
} uploaded;

static void upload_all(uploaded *copy, const kkh_body *body)
{
    const size_t count = body->vertex_count;
    *copy = (uploaded){.body = *body, .rig = *body->rig};
    copy->body.positions = kkh_arena_copy(&copy->arena, body->positions, 3 * count, sizeof(float));
    copy->body.normals = kkh_arena_copy(&copy->arena, body->normals, 3 * count, sizeof(float));
    copy->body.tangents =
        body->tangents ? kkh_arena_copy(&copy->arena, body->tangents, 4 * count, sizeof(float)) : NULL;
    copy->body.colours = body->colours ? kkh_arena_copy(&copy->arena, body->colours, 4 * count, 1) : NULL;
    copy->rig.rest =
        kkh_arena_copy(&copy->arena, body->rig->rest, body->rig->joint_count, sizeof(kkh_transform));
    copy->body.rig = &copy->rig;
}

static void upload_run(const float *to, const float *from, kkh_range range, size_t floats)
{
    if (from)
        memcpy((float *)to + floats * range.first, from + floats * range.first,
               floats * range.count * sizeof(float));
}

static void upload_changes(uploaded *copy, const kkh_body *body, const kkh_changes *changes)
{
    uint32_t end = 0;
    assert_false(changes->rebuilt);
    for (const kkh_range *range = changes->ranges; range < changes->ranges + changes->range_count; range++) {
        assert_true(range->first >= end && range->count > 0 &&
                    range->first + range->count <= body->vertex_count);
        end = range->first + range->count;
        upload_run(copy->body.positions, body->positions, *range, 3);
        upload_run(copy->body.normals, body->normals, *range, 3);
        upload_run(copy->body.tangents, body->tangents, *range, 4);
    }
    if (changes->colours_changed)
        memcpy((void *)copy->body.colours, body->colours, 4 * (size_t)body->vertex_count);
    if (changes->joints_moved)
        memcpy((void *)copy->rig.rest, body->rig->rest, body->rig->joint_count * sizeof(kkh_transform));
    memcpy(copy->body.root, body->root, sizeof body->root);
    memcpy(copy->body.bounds_min, body->bounds_min, sizeof body->bounds_min);
    memcpy(copy->body.bounds_max, body->bounds_max, sizeof body->bounds_max);
}

static void change_something(kkh_look *look, kkh_random *random)
{
    const uint32_t kind = kkh_random_below(random, 20);
    const kkh_look other = wild_look(look->pack, kkh_random_bits(random), kind == 0 ? 0.3f : 1.0f);
    const uint32_t slider = kind == 1 ? look->pack->macro_sliders[kkh_random_below(random, KKH_MACRO_COUNT)]
                                      : kkh_random_below(random, look->pack->info.slider_count);
    if (kind == 0) {
        memcpy(look->values, other.values, sizeof look->values);
    } else if (kind < 4 && kind != 1) {
        float colour[3];
        for (size_t channel = 0; channel < 3; channel++)
            colour[channel] = kkh_random_between(random, 0.0f, 1.0f);
        assert_int_equal(kkh_look_set_colour(look, (kkh_look_colour)kkh_random_below(random, 4), colour),
                         KKH_OK);
    } else {
        assert_int_equal(kkh_look_set_at(look, slider, other.values[slider]), KKH_OK);
    }
}

static void follow_changes(kkh_look look, kkh_bake_options options, uint64_t seed, int steps)
{
    test_heap heap = {0};
    kkh_random random = {seed};
    kkh_bake_options counted = options;
    counted.allocator = test_allocator(&heap);
    kkh_human *human = must_bake(&look, counted);
    const size_t allocations = heap.allocations;
    uploaded copy;
    upload_all(&copy, kkh_human_body(human));
    for (int step = 0; step < steps; step++) {
        kkh_changes changes;
        kkh_error error;
        change_something(&look, &random);
        assert_ok(kkh_reshape(human, &look, &changes, &error), error);
        upload_changes(&copy, kkh_human_body(human), &changes);
        kkh_human *fresh = must_bake(&look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        assert_same_body(&copy.body, kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    assert_int_equal(heap.allocations, allocations);
    kkh_arena_release(&copy.arena);
    kkh_human_destroy(human);
    assert_int_equal(heap.live_bytes, 0);
}

static void a_bare_reshape_equals_a_fresh_bake(void **state)
{
    (void)state;
    const kkh_look look = wild_look(test_pack(), 1, 0.1f);
    follow_changes(look, (kkh_bake_options){.flags = BARE}, 1, 600);
    follow_changes(look, (kkh_bake_options){.flags = BARE | KKH_BAKE_TANGENTS, .skeleton = KKH_SKELETON_UAL},
                   2, 100);
}

static void a_dressed_reshape_equals_a_fresh_bake(void **state)
{
    (void)state;
    for (uint32_t form = 0; form < 6; form++) {
        const kkh_look look =
            random_look(test_pack(), form, KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS | KKH_RANDOM_CLOTHES);
        const kkh_bake_options options = {.flags = form % 2 ? KKH_BAKE_TANGENTS : 0,
                                          .skeleton = form % 3 > 0,
                                          .rest_pose = form % 3 > 1,
                                          .lod = form == 5 ? 2 : 0};
        follow_changes(look, options, form, 40);
    }
}

/* Tangents change on a rim around what moved, which random changes seldom test. */
static void each_slider_alone_equals_a_fresh_bake(void **state)
{
    (void)state;
    const kkh_bake_options options = {.flags = BARE | KKH_BAKE_TANGENTS};
    kkh_look look = wild_look(test_pack(), 1, 0.0f);
    const kkh_look other = wild_look(test_pack(), 2, 1.0f);
    kkh_human *human = must_bake(&look, options);
    for (uint32_t slider = 0; slider < look.pack->info.slider_count; slider++) {
        assert_int_equal(kkh_look_set_at(&look, slider, other.values[slider]), KKH_OK);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = must_bake(&look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    kkh_human_destroy(human);
}

/* The clothes are draped again only if a point that the dress form reads has moved, and near the neck that
 * differs from one slider to the next. */
static void clothes_follow_sliders_near_the_neck(void **state)
{
    (void)state;
    static const char *const sliders[] = {
        "mouth/mouth-trans-down|up",         "ears/l-ear-trans-down|up",
        "chin/chin-height-decr|incr",        "neck/neck-scale-horiz-decr|incr",
        "mouth/mouth-scale-horiz-decr|incr", "macrodetails-universal/Weight"};
    const kkh_bake_options options = {0};
    kkh_look look = random_look(test_pack(), 4, KKH_RANDOM_SHAPE);
    assert_int_equal(kkh_look_wear(&look, "turtleneck", (const float[]){0.2f, 0.3f, 0.6f}, NULL), KKH_OK);
    kkh_human *human = must_bake(&look, options);
    for (size_t step = 0; step < 2 * KKH_COUNT_OF(sliders); step++) {
        assert_int_equal(
            kkh_look_set(&look, sliders[step % KKH_COUNT_OF(sliders)], 0.9f - 0.07f * (float)step), KKH_OK);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = must_bake(&look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    kkh_human_destroy(human);
}

static void a_face_slider_reports_only_the_face(void **state)
{
    (void)state;
    kkh_look look = wild_look(test_pack(), 1, 0.0f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    kkh_changes changes;
    assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
    assert_true(changes.range_count == 0 && !changes.joints_moved && !changes.materials_changed);
    assert_int_equal(kkh_look_set(&look, "nose/nose-hump-decr|incr", 0.5f), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
    const kkh_body *body = kkh_human_body(human);
    assert_true(changes.range_count > 0);
    for (const kkh_range *range = changes.ranges; range < changes.ranges + changes.range_count; range++)
        for (size_t vertex = range->first; vertex < range->first + range->count; vertex++)
            assert_true(body->positions[3 * vertex + 1] > 0.83f * body->bounds_max[1]);
    kkh_human_destroy(human);
}

static void a_restyle_equals_a_fresh_bake(void **state)
{
    (void)state;
    kkh_look look = random_look(test_pack(), 0, 0);
    kkh_human *human = must_bake(&look, (kkh_bake_options){0});
    for (uint64_t seed = 1; seed < 8; seed++) {
        kkh_changes changes;
        look = random_look(look.pack, seed, 0);
        assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_ERROR_RESTYLE);
        assert_int_equal(kkh_restyle(human, &look, &changes, NULL), KKH_OK);
        assert_true(changes.rebuilt);
        kkh_human *fresh =
            kkh_bake(kkh_human_body(human)->made->look, kkh_human_body(human)->made->bake_options, NULL);
        assert_true(kkh_look_equals(kkh_human_body(human)->made->look, &look));
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    kkh_human_destroy(human);
}

static void a_look_may_come_from_another_copy_of_the_pack(void **state)
{
    (void)state;
    kkh_pack *copy = kkh_pack_open(test_pack_path(), NULL, NULL);
    assert_non_null(copy);
    const kkh_look start = wild_look(test_pack(), 1, 0.5f), ours = wild_look(test_pack(), 2, 0.5f);
    const kkh_look theirs = wild_look(copy, 2, 0.5f);
    kkh_human *reshaped = must_bake(&start, (kkh_bake_options){0});
    kkh_human *restyled = must_bake(&start, (kkh_bake_options){0});
    assert_int_equal(kkh_reshape(reshaped, &theirs, NULL, NULL), KKH_OK);
    assert_int_equal(kkh_restyle(restyled, &theirs, NULL, NULL), KKH_OK);
    kkh_pack_destroy(copy);

    kkh_human *fresh = must_bake(&ours, (kkh_bake_options){0});
    kkh_look packless;
    kkh_look_init(&packless, NULL);
    kkh_human *changed[] = {reshaped, restyled};
    for (size_t at = 0; at < KKH_COUNT_OF(changed); at++) {
        assert_ptr_equal(kkh_human_body(changed[at])->made->look->pack, test_pack());
        assert_same_body(kkh_human_body(changed[at]), kkh_human_body(fresh));
        assert_int_equal(kkh_reshape(changed[at], &packless, NULL, NULL), KKH_ERROR_MISMATCH);
        kkh_human_destroy(changed[at]);
    }
    kkh_human_destroy(fresh);
}

static void a_dressed_body_says_how_to_make_it_again(void **state)
{
    (void)state;
    const kkh_look person = random_look(test_pack(), 1, KKH_RANDOM_SHAPE);
    kkh_look outfit;
    kkh_look_init(&outfit, NULL);
    assert_int_equal(kkh_look_wear(&outfit, "socks", NULL, NULL), KKH_OK);
    kkh_human *baked = must_bake(&person, (kkh_bake_options){.flags = BARE});
    assert_null(kkh_human_body(baked)->made->undressed);
    const kkh_bake_options options = {.size = sizeof options, .flags = BARE};
    kkh_human *dressed = kkh_dress(kkh_human_body(baked), &outfit, &options, NULL);
    assert_non_null(dressed);
    const kkh_made *made = kkh_human_body(dressed)->made;
    kkh_human *again = kkh_dress(made->undressed, made->look, made->bake_options, NULL);
    assert_non_null(again);
    assert_same_body(kkh_human_body(dressed), kkh_human_body(again));
    kkh_human_destroy(again);
    kkh_human_destroy(dressed);
    kkh_human_destroy(baked);
}

static bool wears_base_layer(const kkh_human *human)
{
    const kkh_body *body = kkh_human_body(human);
    for (uint32_t surface = 0; surface < body->surface_count; surface++)
        if (strcmp(body->surfaces[surface].name, "base layer") == 0)
            return true;
    return false;
}

static void no_change_takes_the_base_layer_off_a_minor(void **state)
{
    (void)state;
    kkh_look look = wild_look(test_pack(), 1, 0.0f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    assert_false(wears_base_layer(human));
    assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(17.9f)), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_ERROR_RESTYLE);
    assert_int_equal(kkh_restyle(human, &look, NULL, NULL), KKH_OK);
    assert_true(wears_base_layer(human));

    assert_int_equal(kkh_look_set(&look, "breast/BreastSize", 1.0f), KKH_OK);
    assert_int_equal(kkh_look_set(&look, "pelvis/bulge-decr|incr", 1.0f), KKH_OK);
    kkh_human *fresh = must_bake(&look, (kkh_bake_options){.flags = BARE});
    assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
    kkh_human_destroy(fresh);
    kkh_human_destroy(human);
}

static void every_kernel_gives_the_same_bits(void **state)
{
    enum {
        PEOPLE = 6
    };
    (void)state;
    size_t compared = 0;
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++) {
        const kkh_pack_options options = {.size = sizeof options, .kernel = kernel};
        kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
        assert_int_equal(pack != NULL, kkh_kernel_available(kernel));
        for (uint64_t seed = 0; pack && seed < PEOPLE; seed++, compared++) {
            const kkh_look looks[] = {seed ? wild_look(pack, seed, 0.5f) : random_look(pack, 1, 0),
                                      seed ? wild_look(test_pack(), seed, 0.5f)
                                           : random_look(test_pack(), 1, 0)};
            kkh_human *forced = must_bake(&looks[0], (kkh_bake_options){0});
            kkh_human *best = must_bake(&looks[1], (kkh_bake_options){0});
            assert_same_body(kkh_human_body(forced), kkh_human_body(best));
            kkh_human_destroy(forced);
            kkh_human_destroy(best);
        }
        kkh_pack_destroy(pack);
    }
    assert_true(compared >= PEOPLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bare_reshape_equals_a_fresh_bake),
                                       cmocka_unit_test(a_dressed_reshape_equals_a_fresh_bake),
                                       cmocka_unit_test(each_slider_alone_equals_a_fresh_bake),
                                       cmocka_unit_test(clothes_follow_sliders_near_the_neck),
                                       cmocka_unit_test(a_face_slider_reports_only_the_face),
                                       cmocka_unit_test(a_restyle_equals_a_fresh_bake),
                                       cmocka_unit_test(a_look_may_come_from_another_copy_of_the_pack),
                                       cmocka_unit_test(a_dressed_body_says_how_to_make_it_again),
                                       cmocka_unit_test(no_change_takes_the_base_layer_off_a_minor),
                                       cmocka_unit_test(every_kernel_gives_the_same_bits)};
    return RUN_TESTS(tests);
}
