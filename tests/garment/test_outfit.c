/* What a bake wears, and that it stays right. */
#include "base/error.h"
#include "base/maths.h"
#include "body/check.h"
#include "body/digest.h"
#include "fitting_room.h"
#include "garment/outfit.h"
#include "human/human.h"

#include <stdlib.h>
#include <string.h>

static kkh_human *bake_wearing(const char *outfit, uint32_t person, uint32_t lod)
{
    kkh_look *look = person == KKH_NONE ? kkh_look_create(test_pack(), NULL) : room_person(person);
    room_wear(look, outfit);
    kkh_human *human = room_bake(look, lod);
    kkh_look_destroy(look);
    return human;
}

static kkh_vec3 extreme_of(const kkh_body *body, const char *name, kkh_vec3 (*pick)(kkh_vec3, kkh_vec3))
{
    const kkh_surface *surface = room_surface(body, name);
    assert_non_null(surface);
    kkh_vec3 extreme = kkh_v3_at(body->positions, body->indices[surface->first_index]);
    for (uint32_t at = 0; at < surface->index_count; at++)
        extreme = pick(extreme, kkh_v3_at(body->positions, body->indices[surface->first_index + at]));
    return extreme;
}

static void every_garment_is_sound_and_hides_skin(void **state)
{
    (void)state;
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    const kkh_bake_options bare = {.size = sizeof bare,
                                   .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    kkh_human *human = kkh_bake(look, &bare, NULL);
    const kkh_body *body = kkh_human_body(human);
    const uint32_t whole_skin = room_surface(body, "skin")->index_count;
    for (uint32_t index = 0; index < kkh_wardrobe_count(wardrobe); index++) {
        const char *name = kkh_wardrobe_at(wardrobe, index)->name;
        if (kkh_wardrobe_at(wardrobe, index)->slot >= KKH_GARMENT_HAT && strcmp(name, "cape") != 0 &&
            strcmp(name, "cloak") != 0)
            continue; /* accessories have tests of their own */
        kkh_error error;
        room_wear(look, name);
        assert_ok(kkh_restyle(human, look, NULL, &error), error);
        assert_ok(kkh_body_check(body, &error), error);
        assert_in_range(room_surface(body, name)->index_count / 3, 1000, 16000);
        if (strcmp(name, "sandals") != 0 && strcmp(name, "cape") != 0) /* which leave the skin in view */
            assert_true(room_surface(body, "skin")->index_count < whole_skin - 1000);
    }
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_wardrobe_destroy(wardrobe);
}

static void the_base_layer_goes_wherever_clothes_do_not(void **state)
{
    (void)state;
    static const struct {
        const char *outfit;
        bool chest, hips;
    } cases[] = {{"", true, true},
                 {"t-shirt", false, true},
                 {"jeans", true, false},
                 {"cardigan,boots", true, true},
                 {"crop tank,mini skirt", false, false},
                 {"gown", false, false},
                 {"sundress", false, false}};
    for (size_t index = 0; index < KKH_COUNT_OF(cases); index++) {
        kkh_human *human = bake_wearing(cases[index].outfit, KKH_NONE, 0);
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *layer = room_surface(body, "base layer");
        assert_int_equal(layer != NULL, cases[index].chest || cases[index].hips);
        if (layer) {
            assert_int_equal(layer->material->alpha_mode, KKH_ALPHA_OPAQUE);
            assert_int_equal(extreme_of(body, "base layer", kkh_v3_max).y > 1.2f, cases[index].chest);
            assert_int_equal(extreme_of(body, "base layer", kkh_v3_min).y < 0.8f, cases[index].hips);
        }
        kkh_human_destroy(human);
    }
}

static void only_an_adult_goes_without_the_base_layer(void **state)
{
    (void)state;
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    for (int years = 17; years <= 19; years += 2) {
        kkh_look_set(look, "macrodetails/Age", kkh_age_from_years((float)years));
        kkh_human *human = kkh_bake(look, &options, NULL);
        assert_int_equal(room_surface(kkh_human_body(human), "base layer") != NULL, years < 18);
        kkh_human_destroy(human);
    }
    kkh_look_destroy(look);
}

/* The nipple sliders move the skin by a centimetre and more, and must leave cloth nearly as it was. */
static void cloth_does_not_show_anatomy(void **state)
{
    (void)state;
    static const char *const tops[] = {"", "crop tank", "t-shirt"};
    for (size_t index = 0; index < KKH_COUNT_OF(tops); index++) {
        kkh_look *look = room_person(5);
        room_wear(look, tops[index]);
        kkh_human *before = room_bake(look, 0);
        assert_int_equal(kkh_look_set(look, "breast/nipple-point-decr|incr", 1.0f), KKH_OK);
        kkh_human *after = room_bake(look, 0);
        const kkh_body *body = kkh_human_body(before);
        float moved[2] = {0.0f, 0.0f}; /* skin, and cloth */
        for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
            float *most = &moved[body->source_vertex[vertex] == KKH_NONE];
            *most = kkh_max(*most, kkh_v3_distance(kkh_v3_at(body->positions, vertex),
                                                   kkh_v3_at(kkh_human_body(after)->positions, vertex)));
        }
        assert_true(moved[0] > 0.003f);
        assert_true(moved[1] < 0.001f);
        kkh_human_destroy(before);
        kkh_human_destroy(after);
        kkh_look_destroy(look);
    }
}

typedef struct heard {
    uint32_t count;
    kkh_note_kind kinds[4];
} heard;

static void hear(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    heard *notes = user;
    assert_contains(message, subject);
    notes->kinds[notes->count++ % 4] = kind;
}

static void what_is_missing_is_reported_and_made_up_for(void **state)
{
    (void)state;
    static const struct {
        const char *outfit, *worn, *absent;
        kkh_note_kind note;
    } cases[] = {{"rash guard,jeans", "rash guard", "base layer", KKH_NOTE_REPLACED},
                 {"space suit", "trousers", "base layer", KKH_NOTE_MISSING},
                 {"space suit,skirt", "t-shirt", "trousers", KKH_NOTE_MISSING},
                 {"sundress,top hat", "sundress", "t-shirt", KKH_NOTE_MISSING},
                 {"polo,sweater", "sweater", "polo", KKH_NOTE_SKIPPED}};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    for (size_t index = 0; index < KKH_COUNT_OF(cases); index++) {
        heard notes = {0};
        const kkh_bake_options options = {
            .size = sizeof options, .flags = KKH_BAKE_PLAIN_FACE, .reporter = {hear, &notes}};
        room_wear(look, cases[index].outfit);
        kkh_human *human = kkh_bake(look, &options, NULL);
        assert_non_null(room_surface(kkh_human_body(human), cases[index].worn));
        assert_null(room_surface(kkh_human_body(human), cases[index].absent));
        assert_int_equal(notes.count, 1);
        assert_int_equal(notes.kinds[0], cases[index].note);
        kkh_human_destroy(human);
    }
    kkh_look_destroy(look);
}

static void assert_equals_fresh_bake(const kkh_human *human, const kkh_look *look)
{
    kkh_human *fresh = room_bake(look, 0);
    const kkh_body *a = kkh_human_body(human);
    const kkh_body *b = kkh_human_body(fresh);
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_true(memcmp(a->positions, b->positions, a->vertex_count * sizeof(float[3])) == 0);
    assert_true(memcmp(a->normals, b->normals, a->vertex_count * sizeof(float[3])) == 0);
    assert_true(memcmp(a->colours, b->colours, a->vertex_count * sizeof(uint8_t[4])) == 0);
    kkh_human_destroy(fresh);
}

static void a_reshape_by_any_slider_equals_a_fresh_bake(void **state)
{
    (void)state;
    kkh_look *look = room_person(ROOM_EXTREMES);
    room_wear(look, "turtleneck,jeans,denim jacket,sneakers,gloves");
    kkh_human *human = room_bake(look, 0);
    for (uint32_t slider = 0; kkh_pack_slider(test_pack(), slider); slider++) {
        kkh_error error;
        kkh_look_set_at(look, slider, slider % 2 ? 0.6f : 0.4f);
        assert_ok(kkh_reshape(human, look, NULL, &error), error);
        assert_equals_fresh_bake(human, look);
    }
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_change_flags_only_the_cloth_that_it_moves(void **state)
{
    (void)state;
    kkh_error error;
    kkh_changes changes;
    kkh_look *look = room_person(ROOM_EXTREMES);
    room_wear(look, "t-shirt,jeans,sneakers");
    kkh_human *human = room_bake(look, 0);
    const kkh_body *body = kkh_human_body(human);
    for (int trimmed = 0; trimmed < 2; trimmed++) {
        const char *name = trimmed ? "sneakers" : "t-shirt";
        assert_ok(kkh_look_wear(look, name, (float[]){1.0f, 0.5f, 0.0f}, &error), error);
        assert_ok(kkh_reshape(human, look, &changes, &error), error);
        assert_true(changes.materials_changed && changes.range_count == 0 && !changes.joints_moved);
        assert_int_equal(changes.colours_changed, trimmed);
        assert_equals_fresh_bake(human, look);
    }
    assert_float_equal(room_surface(body, "t-shirt")->material->colour[1], 0.214f, 0.001f);

    assert_int_equal(kkh_look_set(look, "nose/nose-hump-decr|incr", 0.9f), KKH_OK);
    assert_ok(kkh_reshape(human, look, &changes, &error), error);
    const kkh_range last = changes.ranges[changes.range_count - 1];
    assert_int_not_equal(body->source_vertex[last.first + last.count - 1], KKH_NONE);

    assert_int_equal(kkh_look_set(look, "armslegs/l-upperarm-fat-decr|incr", 0.9f), KKH_OK);
    assert_ok(kkh_reshape(human, look, &changes, &error), error);
    uint32_t flagged = 0;
    for (const kkh_range *range = changes.ranges; range < changes.ranges + changes.range_count; range++)
        for (uint32_t vertex = range->first; vertex < range->first + range->count; vertex++)
            flagged += body->source_vertex[vertex] == KKH_NONE;
    /* The sleeve lies in many runs of vertices, and ranges join those that are near each other. */
    assert_in_range(flagged, 100, 3600);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void every_kernel_gives_the_same_clothes(void **state)
{
    (void)state;
    kkh_digest first = {{0}};
    for (int kernel = KKH_KERNEL_SCALAR; kkh_kernel_name((kkh_kernel)kernel); kernel++) {
        if (!kkh_kernel_available((kkh_kernel)kernel))
            continue;
        const kkh_pack_options options = {.size = sizeof options, .kernel = (kkh_kernel)kernel};
        kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
        kkh_look *look = kkh_look_create(pack, NULL);
        kkh_look_set(look, "macrodetails-universal/Weight", 0.9f);
        room_wear(look, "polo,skirt,boots");
        kkh_human *human = room_bake(look, 0);
        const kkh_digest digest = kkh_body_digest(kkh_human_body(human));
        first = kernel == KKH_KERNEL_SCALAR ? digest : first;
        assert_string_equal(digest.hex, first.hex);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
        kkh_pack_destroy(pack);
    }
}

static void shoes_stand_on_the_floor(void **state)
{
    (void)state;
    static const char *const shoes[] = {"shoes", "sneakers", "loafers", "boots", "socks"};
    for (uint32_t person = 0; person < 2 * ROOM_EXTREMES; person++) {
        const char *name = shoes[person % KKH_COUNT_OF(shoes)];
        kkh_human *human = bake_wearing(name, person, 0);
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *surface = room_surface(body, name);
        uint32_t touching[2] = {0, 0};
        for (uint32_t at = 0; at < surface->index_count; at++) {
            const kkh_vec3 position = kkh_v3_at(body->positions, body->indices[surface->first_index + at]);
            touching[position.x < 0.0f] += position.y < 0.001f;
        }
        assert_float_equal(extreme_of(body, name, kkh_v3_min).y, 0.0f, 1e-5f);
        assert_true(touching[0] > 30 && touching[1] > 30);
        assert_true(extreme_of(body, "skin", kkh_v3_min).y > 0.005f); /* no toes */
        kkh_human_destroy(human);
    }
}

/* The cutting is what allocates, so each try has a cache of its own. */
static void cutting_survives_any_failed_allocation(void **state)
{
    (void)state;
    kkh_human *human = bake_wearing("", KKH_NONE, 0);
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    room_wear(look, "shirt dress,loafers");
    kkh_status status = KKH_ERROR_MEMORY;
    for (size_t fail_at = 1; status != KKH_OK; fail_at += 2 + fail_at / 10) {
        test_heap heap = {.fail_at = fail_at};
        kkh_cache cache = {.allocator = test_allocator(&heap)};
        kkh_arena arena = kkh_arena_make(&cache.allocator);
        kkh_parts parts = {.arena = &arena};
        kkh_wearer wearer = *kkh_human_wearer(human);
        wearer.cache = &cache;
        status = kkh_outfit_parts(&wearer, look, &parts, NULL);
        assert_int_equal(status, heap.allocations >= fail_at ? KKH_ERROR_MEMORY : KKH_OK);
        kkh_arena_release(&arena);
        kkh_cache_release(&cache);
        assert_int_equal(heap.live_bytes, 0);
    }
    kkh_look_destroy(look);
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_garment_is_sound_and_hides_skin),
                                       cmocka_unit_test(the_base_layer_goes_wherever_clothes_do_not),
                                       cmocka_unit_test(only_an_adult_goes_without_the_base_layer),
                                       cmocka_unit_test(cloth_does_not_show_anatomy),
                                       cmocka_unit_test(what_is_missing_is_reported_and_made_up_for),
                                       cmocka_unit_test(a_reshape_by_any_slider_equals_a_fresh_bake),
                                       cmocka_unit_test(a_change_flags_only_the_cloth_that_it_moves),
                                       cmocka_unit_test(every_kernel_gives_the_same_clothes),
                                       cmocka_unit_test(shoes_stand_on_the_floor),
                                       cmocka_unit_test(cutting_survives_any_failed_allocation)};
    return RUN_TESTS(tests);
}
