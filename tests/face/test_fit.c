#include "support/looking.h"

#include "skin/survey.h"

#include <string.h>

enum {
    PEOPLE = 40
};

static const kkh_vec3 backwards = {0.0f, 0.0f, -1.0f};
static const char *const own_surfaces[] = {"eyes", "teeth", "brows", "lashes"};

/* Random people by turns with ones whose sliders are anywhere, a baby and a child among them. */
static kkh_human *bake_person(uint64_t seed)
{
    kkh_look look =
        seed % 2 ? wild_look(test_pack(), seed, 0.3f) : random_look(test_pack(), seed, KKH_RANDOM_SHAPE);
    if (seed < 4)
        assert_int_equal(kkh_look_set(&look, "macrodetails/Age", 0.06f * (float)seed), KKH_OK);
    return must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
}

static float depth_of(sighting seen)
{
    return seen.surface ? seen.point.z : -10.0f;
}

/* In square millimetres of a front view. */
typedef struct eye_view {
    float ball, pupil;
    float gap;      /* where the back of the socket shows */
    float breaches; /* where the ball is in front of a lid */
} eye_view;

static eye_view view_eye(const kkh_human *human, const char *bone)
{
    const kkh_vec3 centre = joint_place(human, bone);
    const patch skin = patch_around(kkh_human_body(human), "skin", centre, 0.05f);
    const patch ball = patch_around(kkh_human_body(human), "eyes", centre, 0.025f);
    eye_view view = {0};
    for (int y = -12; y <= 12; y++) {
        for (int x = -15; x <= 15; x++) {
            const kkh_vec3 from = kkh_v3_add_scaled(centre, kkh_v3((float)x, (float)y, 80.0f), 1e-3f);
            const sighting on_ball = look_along(&ball, from, backwards);
            const float skin_depth = depth_of(look_along(&skin, from, backwards));
            const bool shows = depth_of(on_ball) > skin_depth;
            view.ball += (float)shows;
            view.pupil += (float)(shows && brightness(on_ball.colour) < 0.002f);
            view.gap += (float)(!shows && skin_depth < centre.z - 0.004f && skin_depth > centre.z - 0.02f);
            view.breaches += (float)(shows && skin_depth > centre.z && (y > 9 || y < -9));
        }
    }
    test_free(skin.indices);
    test_free(ball.indices);
    return view;
}

static void eyeballs_fill_their_sockets_on_any_face(void **state)
{
    (void)state;
    eye_view worst = {1e9f, 1e9f, 0.0f, 0.0f};
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        kkh_human *human = bake_person(seed);
        const eye_view view = view_eye(human, seed % 4 < 2 ? "eye.L" : "eye.R");
        worst = (eye_view){kkh_min(worst.ball, view.ball), kkh_min(worst.pupil, view.pupil),
                           kkh_max(worst.gap, view.gap), kkh_max(worst.breaches, view.breaches)};
        kkh_human_destroy(human);
    }
    print_message("square mm: ball %.0f and pupil %.0f at least, gaps %.0f and breaches %.0f at most\n",
                  (double)worst.ball, (double)worst.pupil, (double)worst.gap, (double)worst.breaches);
    /* Only MakeHuman's own data has pose units. MPFB2's gives one extreme face a narrower eye. */
    const float least_pupil = kkh_pack_get_info(test_pack())->pose_unit_count > 0 ? 3.0f : 2.0f;
    assert_true(worst.ball > 40.0f && worst.pupil >= least_pupil && worst.gap == 0.0f &&
                worst.breaches == 0.0f);
}

/* The least and most by which the skin lies behind the middles of a surface's triangles, in a front view. */
static void measure_depths(const kkh_human *human, const char *name, uint32_t stride, float range[2])
{
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *surface = find_surface(body, name);
    const patch skin = patch_around(body, "skin", joint_place(human, "special03"), 0.11f);
    for (uint32_t at = 0; at < surface->index_count; at += 3 * stride) {
        kkh_vec3 middle = {0.0f, 0.0f, 0.0f};
        for (uint32_t corner = 0; corner < 3; corner++)
            middle = kkh_v3_add_scaled(
                middle, kkh_v3_at(body->positions, body->indices[surface->first_index + at + corner]),
                1.0f / 3.0f);
        const sighting seen = look_along(&skin, kkh_v3_add(middle, kkh_v3(0.0f, 0.0f, 0.1f)), backwards);
        if (seen.surface &&
            seen.point.z > middle.z - 0.015f) { /* not between the lips, nor past the temple */
            range[0] = kkh_min(range[0], middle.z - seen.point.z);
            range[1] = kkh_max(range[1], middle.z - seen.point.z);
        }
    }
    test_free(skin.indices);
}

static void brows_lie_on_the_skin_and_teeth_behind_it(void **state)
{
    (void)state;
    float brows[2] = {1.0f, -1.0f};
    float teeth[2] = {1.0f, -1.0f};
    for (uint64_t seed = 0; seed < PEOPLE / 2; seed++) {
        kkh_human *human = bake_person(seed);
        measure_depths(human, "brows", 5, brows);
        measure_depths(human, "teeth", 11, teeth);
        kkh_human_destroy(human);
    }
    print_message("before the skin: brows by %.2f mm at least, teeth by %.2f mm at most\n",
                  (double)brows[0] * 1e3, (double)teeth[1] * 1e3);
    assert_true(brows[0] > 0.0f && brows[0] < 0.001f);
    assert_true(teeth[1] < 0.0f && teeth[1] > -0.01f);
}

static void every_face_slider_reshapes_as_a_fresh_bake_would(void **state)
{
    static const char *const groups[] = {"eye", "head/", "forehead/", "mouth/", "chin/", "nose/"};
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    const kkh_bake_options options = {.flags = KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = must_bake(&look, options);
    size_t tried = 0;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(&look); slider++) {
        const char *name = look.pack->sliders[slider].shown.name;
        bool wanted = false;
        for (size_t group = 0; group < KKH_COUNT_OF(groups); group++)
            wanted = wanted || strncmp(name, groups[group], strlen(groups[group])) == 0;
        if (!wanted)
            continue;
        look.values[slider] = 0.3f;
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = must_bake(&look, options);
        const size_t size = 3 * sizeof(float) * fresh->body.vertex_count;
        if (memcmp((const void *)human->body.positions, (const void *)fresh->body.positions, size) != 0 ||
            memcmp((const void *)human->body.normals, (const void *)fresh->body.normals, size) != 0)
            fail_msg("%s", name);
        kkh_human_destroy(fresh);
        tried++;
    }
    assert_true(tried > 80);
    kkh_human_destroy(human);
}

static void the_survey_finds_both_eyes_the_mouth_and_twenty_nails(void **state)
{
    (void)state;
    kkh_human *human = bake_person(4);
    const kkh_skin_survey *survey = NULL;
    assert_int_equal(kkh_skin_survey_get(kkh_human_wearer(human), &survey, NULL), KKH_OK);
    size_t lid = 0;
    size_t lip = 0;
    uint32_t nails[KKH_MAX_BONES] = {0};
    for (uint32_t at = 0; at < survey->skin_count; at++) {
        const kkh_skin_coords *site = kkh_coords_of(survey, survey->skin[at]);
        lid += site->lid_ring == 3.0f;
        lip += site->lip_ring == 7.0f;
        nails[survey->body->joints[4 * (size_t)survey->skin[at]]] += site->nail_ring == 0.0f;
    }
    assert_int_equal(lid, 2 * 28);
    assert_int_equal(lip, 38);
    size_t digits = 0;
    for (size_t bone = 0; bone < KKH_MAX_BONES; bone++) {
        digits += nails[bone] > 0;
        assert_true(nails[bone] == 0 || (nails[bone] >= 12 && nails[bone] <= 18));
    }
    assert_int_equal(digits, 20);
    kkh_human_destroy(human);
}

static void lower_levels_have_fewer_triangles_and_keep_eyes_and_brows(void **state)
{
    static const float most_shares[] = {1.0f, 0.55f, 0.22f, 0.07f};
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    uint32_t counts[KKH_COUNT_OF(most_shares)] = {0};
    for (uint32_t lod = 0; lod < KKH_COUNT_OF(most_shares); lod++) {
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER, .lod = lod});
        for (size_t at = 0; at < KKH_COUNT_OF(own_surfaces); at++) {
            const kkh_surface *surface = find_surface(kkh_human_body(human), own_surfaces[at]);
            assert_true((surface != NULL) == (lod < 2 || at % 2 == 0));
            counts[lod] += surface ? surface->index_count / 3 : 0;
        }
        print_message("level %u: %u triangles\n", lod, counts[lod]);
        assert_true((float)counts[lod] <= most_shares[lod] * (float)counts[0]);
        kkh_human_destroy(human);
    }
}

static void running_out_of_memory_in_a_first_bake_is_an_error(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
    kkh_look look;
    kkh_look_init(&look, pack);
    kkh_human *plain = must_bake(&look, (kkh_bake_options){.flags = BARE, .lod = 1});
    const kkh_bake_options painted = {.size = sizeof painted, .flags = KKH_BAKE_NO_BASE_LAYER, .lod = 1};
    /* What is cached stays, so the count starts again whenever a failure leaves something new there. */
    kkh_human *human = NULL;
    size_t failures = 0;
    for (size_t ahead = 1; !human; ahead++, failures++) {
        kkh_error error;
        const size_t live = heap.live_bytes;
        heap.fail_at = heap.allocations + ahead;
        human = kkh_bake(&look, &painted, &error);
        assert_true(human || error.code == KKH_ERROR_MEMORY);
        ahead = heap.live_bytes == live ? ahead : 0;
    }
    assert_true(failures > 50);
    kkh_human_destroy(human);
    kkh_human_destroy(plain);
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
}

/* From the lowest of the upper lip to the highest of the lower, 7 mm from the middle, where they part most.
 */
static float lip_gap(const kkh_look *look, uint32_t flags)
{
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = flags});
    const kkh_skin_survey *survey = NULL;
    assert_int_equal(kkh_skin_survey_get(kkh_human_wearer(human), &survey, NULL), KKH_OK);
    float upper = INFINITY, lower = -INFINITY;
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, *vertex);
        const float y = kkh_v3_at(human->bare->body.positions, *vertex).y;
        if (coords->lip_ring < 1.0f || coords->lip_ring > 6.0f || fabsf(coords->at.x - 7.0f) > 2.0f)
            continue;
        if (kkh_above_mouth(coords, kkh_v3_at(survey->body->normals, *vertex)))
            upper = kkh_min(upper, y);
        else
            lower = kkh_max(lower, y);
    }
    kkh_human_destroy(human);
    return upper - lower;
}

static void every_painted_face_rests_with_its_lips_closed(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    assert_true(lip_gap(&look, BARE) > 0.0005f);
    for (uint64_t seed = 1; seed <= 40; seed++) {
        assert_true(lip_gap(&look, KKH_BAKE_NO_BASE_LAYER) < 0.0f);
        look = random_look(test_pack(), seed, KKH_RANDOM_SHAPE);
    }
}

static void settling_moves_the_face_and_leaves_the_packs_shape_as_makehumans(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    const size_t floats = 3 * (size_t)test_pack()->info.vertex_count;
    float *shapes = test_malloc(2 * floats * sizeof *shapes);
    kkh_human *settled = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
    static const float ages[] = {0.5f, 1.0f, 0.5f}, least[] = {0.001f, 0.004f, 0.001f},
                       most[] = {0.003f, 0.008f, 0.003f};
    for (size_t step = 0; step < KKH_COUNT_OF(ages); step++) {
        assert_int_equal(kkh_look_set(&look, "macrodetails/Age", ages[step]), KKH_OK);
        assert_int_equal(kkh_reshape(settled, &look, NULL, NULL), KKH_OK);
        kkh_human *plain = must_bake(&look, (kkh_bake_options){.flags = BARE});
        assert_int_equal(kkh_human_pack_positions(plain, shapes), KKH_OK);
        assert_int_equal(kkh_human_pack_positions(settled, shapes + floats), KKH_OK);
        assert_memory_equal(shapes, shapes + floats, floats * sizeof *shapes);
        float farthest = 0.0f;
        for (uint32_t vertex = 0; vertex < plain->bare->body.vertex_count; vertex++)
            farthest = kkh_max(farthest, kkh_v3_distance(kkh_v3_at(plain->bare->body.positions, vertex),
                                                         kkh_v3_at(settled->bare->body.positions, vertex)));
        assert_true(farthest > least[step] && farthest < most[step]);
        kkh_human_destroy(plain);
    }
    kkh_human_destroy(settled);
    test_free(shapes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_painted_face_rests_with_its_lips_closed),
        cmocka_unit_test(settling_moves_the_face_and_leaves_the_packs_shape_as_makehumans),
        cmocka_unit_test(eyeballs_fill_their_sockets_on_any_face),
        cmocka_unit_test(brows_lie_on_the_skin_and_teeth_behind_it),
        cmocka_unit_test(every_face_slider_reshapes_as_a_fresh_bake_would),
        cmocka_unit_test(the_survey_finds_both_eyes_the_mouth_and_twenty_nails),
        cmocka_unit_test(lower_levels_have_fewer_triangles_and_keep_eyes_and_brows),
        cmocka_unit_test(running_out_of_memory_in_a_first_bake_is_an_error)};
    return RUN_TESTS(tests);
}
