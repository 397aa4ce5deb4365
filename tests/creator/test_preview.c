/* The preview, its cameras, and what goes in and out: saves, codes and the result. */
#include "session.h"

#include "body/digest.h"
#include "creator/framing.h"

#include <stdio.h>

static const kkh_body *body_of(const kkh_creator *creator)
{
    return kkh_human_body(kkh_creator_get_info(creator)->human);
}

static void assert_is_bake_of_code(const kkh_body *body, const char *code)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_from_code(&look, code, NULL), KKH_OK);
    kkh_human *theirs = kkh_bake(&look, NULL, NULL);
    assert_non_null(theirs);
    const kkh_digest digests[] = {kkh_body_digest(body), kkh_body_digest(kkh_human_body(theirs))};
    assert_memory_equal(&digests[0], &digests[1], sizeof digests[0]);
    kkh_human_destroy(theirs);
}

static void a_drag_moves_vertices_and_hair_regrows_at_rest(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_bake_options bake = {sizeof bake, .allocator = test_allocator(&heap)};
    kkh_creator *creator = open_creator((kkh_creator_options){.bake = &bake});
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    assert_true(update(creator, 0.0f).rebuilt);
    const size_t allocations = heap.allocations;
    for (int frame = 1; frame <= 20; frame++) {
        drag(creator, NOSE, 0.0437f * (float)frame);
        const kkh_changes changes = update(creator, 1.0f); /* however slow the frames are */
        uint32_t moved = 0;
        for (uint32_t range = 0; range < changes.range_count; range++)
            moved += changes.ranges[range].count;
        assert_in_range(moved, 1, body_of(creator)->vertex_count / 10);
        assert_false(changes.rebuilt || changes.colours_changed || changes.images_changed || info->settled);
    }
    drag(creator, "head/head-scale-horiz-decr|incr", 0.7f);
    assert_false(update(creator, 0.1f).rebuilt || update(creator, 0.5f).rebuilt); /* a pause, still in hand */
    kkh_creator_release(creator);
    assert_int_equal(heap.allocations, allocations);
    assert_true(update(creator, 0.1f).rebuilt && info->settled);
    assert_is_bake_of_code(body_of(creator), info->code);

    assert_int_equal(kkh_creator_choose(creator, control_named(creator, "top-colour"), 8, NULL), KKH_OK);
    const kkh_changes dyed = update(creator, 0.0f);
    assert_true((dyed.colours_changed || dyed.materials_changed) && dyed.range_count == 0 && info->settled);
    const kkh_changes idle = update(creator, 9.0f);
    assert_false(idle.range_count || idle.rebuilt || idle.materials_changed || idle.colours_changed);
    drag(creator, "hair-length", 1.5f);
    assert_true(!update(creator, 0.0f).rebuilt && update(creator, 0.3f).rebuilt);
    choose(creator, "outer", "blazer");
    assert_true(update(creator, 0.0f).rebuilt);
    assert_is_bake_of_code(body_of(creator), info->code);
    kkh_creator_destroy(creator);
    assert_int_equal(heap.live_bytes, 0);
}

/* The box around the vertices from `lowest` up, in a picture that reaches from -1 to 1 both ways. */
static kkh_box picture_of(const kkh_body *body, kkh_camera camera, float aspect, float lowest)
{
    const kkh_axes axes = kkh_orbit_axes(camera.yaw, camera.pitch);
    const kkh_vec3 eye = kkh_v3_add_scaled(kkh_v3_at(camera.target, 0), axes.back, camera.distance);
    kkh_box box = {{9.0f, 9.0f, 0.0f}, {-9.0f, -9.0f, 0.0f}};
    for (uint32_t at = 0; at < body->index_count; at++) {
        const kkh_vec3 point = kkh_v3_at(body->positions, body->indices[at]);
        const kkh_vec3 ray = kkh_v3_sub(point, eye);
        const float half = -kkh_v3_dot(ray, axes.back) * tanf(0.5f * camera.field_of_view);
        const kkh_vec3 seen =
            kkh_v3(kkh_v3_dot(ray, axes.right) / half / aspect, kkh_v3_dot(ray, axes.up) / half, 0);
        if (point.y >= lowest)
            box = (kkh_box){kkh_v3_min(box.low, seen), kkh_v3_max(box.high, seen)};
    }
    return box;
}

static void assert_framed(kkh_box box, float least_size)
{
    if (box.low.x < -1.0f || box.low.y < -1.0f || box.high.x > 1.0f || box.high.y > 1.0f ||
        kkh_max(box.high.x - box.low.x, box.high.y - box.low.y) < least_size)
        fail_msg("the subject spans %g..%g across and %g..%g up", (double)box.low.x, (double)box.high.x,
                 (double)box.low.y, (double)box.high.y);
}

static void the_views_frame_babies_and_giants(void **state)
{
    (void)state;
    const kkh_limits anyone = {sizeof anyone, .min_years = 1};
    kkh_creator *creator = open_creator((kkh_creator_options){.limits = &anyone});
    choose(creator, "hair", "");
    for (int giant = 0; giant < 2; giant++) {
        drag(creator, AGE, 0.5f * (float)giant);
        drag(creator, HEIGHT, (float)giant);
        (void)update(creator, 0.0f);
        kkh_measures measures;
        assert_int_equal(kkh_human_measure(kkh_creator_get_info(creator)->human, &measures, NULL), KKH_OK);
        for (int view = KKH_VIEW_BODY; view <= KKH_VIEW_HAIR; view++) {
            for (int wide = 0; wide < 2; wide++) {
                const float aspect = wide ? 2.0f : 0.5f;
                const bool whole = view == KKH_VIEW_BODY || view == KKH_VIEW_BACK;
                const kkh_camera camera = kkh_creator_camera(creator, (kkh_view)view, aspect);
                assert_framed(
                    picture_of(body_of(creator), camera, aspect, whole ? -1.0f : measures.eye_height - 0.02f),
                    whole                   ? 1.5f
                    : view < KKH_VIEW_TORSO ? 0.55f
                                            : 0.15f);
            }
        }
    }
    const float bald = kkh_creator_camera(creator, KKH_VIEW_FACE, 1.0f).distance;
    choose(creator, "hair", "afro");
    (void)update(creator, 0.0f);
    assert_float_equal(kkh_creator_camera(creator, KKH_VIEW_FACE, 1.0f).distance, bald, 0.01f);
    const kkh_camera camera = kkh_creator_camera(creator, KKH_VIEW_HAIR, 1.0f);
    assert_framed(picture_of(body_of(creator), camera, 1.0f, body_of(creator)->bounds_max[1] - 0.3f), 0.7f);
    kkh_creator_destroy(creator);
}

static void a_sample_wears_its_option_alone(void **state)
{
    (void)state;
    kkh_camera camera;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    kkh_human *sample = kkh_creator_sample(creator, control_named(creator, "shoes"),
                                           option_named(creator, "shoes", "boots"), &camera, NULL);
    assert_non_null(sample);
    const kkh_look *look = kkh_human_body(sample)->made->look;
    assert_int_equal(kkh_look_count(look, KKH_LOOK_CLOTHES), 1);
    assert_string_equal(kkh_look_at(look, KKH_LOOK_CLOTHES, 0)->name, "boots");
    assert_true(camera.target[1] < 0.3f && camera.distance < 2.0f);
    kkh_human_destroy(sample);

    const uint64_t stamps[] = {state_of(creator, "hair").samples, state_of(creator, "shoes").samples};
    choose(creator, "hair", "long");
    assert_true(state_of(creator, "hair").samples == stamps[0]);
    assert_int_equal(kkh_creator_choose(creator, control_named(creator, "hair-colour"), 9, NULL), KKH_OK);
    assert_true(state_of(creator, "hair").samples != stamps[0] &&
                state_of(creator, "shoes").samples == stamps[1]);
    kkh_creator_destroy(creator);
}

typedef struct game {
    kkh_creator *creator;
    kkh_look look;
    int calls;
} game;

static void hear_done(void *user, const kkh_look *look, const char *code, kkh_human *human)
{
    game *host = user;
    kkh_creator_destroy(host->creator);
    assert_is_bake_of_code(kkh_human_body(human), code);
    assert_non_null(kkh_human_body(human)->weights);
    host->look = *look;
    host->calls++;
    kkh_human_destroy(human);
}

static void done_saves_and_the_next_start_resumes(void **state)
{
    (void)state;
    kkh_error error;
    game host = {0};
    const test_path save = test_scratch_path("player1.kkhuman");
    const test_path nowhere = test_scratch_path("no-folder/player1.kkhuman");
    (void)remove(save.text);
    host.creator =
        open_creator((kkh_creator_options){.save_path = nowhere.text, .done = hear_done, .user = &host});
    assert_int_equal(kkh_creator_done(host.creator, &error), KKH_ERROR_FILE);
    assert_int_equal(host.calls, 0);
    kkh_creator_destroy(host.creator);

    host.creator =
        open_creator((kkh_creator_options){.save_path = save.text, .done = hear_done, .user = &host});
    assert_ok(kkh_creator_randomise(host.creator, KKH_NONE, &error), error);
    assert_ok(kkh_creator_done(host.creator, &error), error);
    assert_int_equal(host.calls, 1);
    kkh_creator *again = open_creator((kkh_creator_options){.save_path = save.text});
    assert_true(kkh_look_equals(look_of(again), &host.look));
    kkh_creator_destroy(again);

    test_write_file(save.text, "{\"format\": ", 11);
    again = open_creator((kkh_creator_options){.save_path = save.text, .start = &host.look});
    assert_true(kkh_look_equals(look_of(again), &host.look));
    assert_contains(kkh_creator_get_info(again)->note, "player1.kkhuman");
    kkh_creator_destroy(again);
}

static void strangers_looks_are_checked(void **state)
{
    (void)state;
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    char code[KKH_LOOK_CODE_SIZE];
    (void)snprintf(code, sizeof code, "%.16s", info->code);
    assert_int_equal(kkh_creator_paste(creator, code, &error), KKH_ERROR_FORMAT);
    assert_int_equal(kkh_creator_paste(creator, "hello", &error), KKH_ERROR_FORMAT);
    assert_int_equal(kkh_creator_load(creator, test_scratch_path("absent.mhm").text, &error), KKH_ERROR_FILE);
    assert_false(info->can_undo || info->note_number);

    kkh_look child;
    kkh_look_init(&child, test_pack());
    assert_int_equal(kkh_look_set(&child, AGE, 0.1f), KKH_OK);
    assert_int_equal(kkh_look_wear(&child, "spacesuit", NULL, NULL), KKH_OK);
    assert_ok(kkh_look_to_code(&child, code, sizeof code, &error), error);
    assert_ok(kkh_creator_paste(creator, code, &error), error);
    assert_string_equal(state_of(creator, AGE).text, "18 years");
    assert_contains(info->note, "limits. (And 1 more.)");
    assert_ok(kkh_creator_load(creator, test_shared_path("reference/looks/baby.mhm").text, &error), error);
    assert_false(kkh_look_is_minor(info->look));
    assert_int_equal(info->note_number, 2);
    assert_true(kkh_creator_undo(creator) && wears(creator, "spacesuit"));
    kkh_creator_destroy(creator);
}

static void another_body_can_be_dressed(void **state)
{
    (void)state;
    kkh_error error;
    kkh_model *model =
        kkh_model_load(test_shared_path("data/ual/ue66/mannequin-male.glb").text, NULL, &error);
    assert_non_null(model);
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    (void)update(creator, 0.0f);
    assert_ok(kkh_creator_dress_body(creator, kkh_model_body(model), &error), error);
    assert_true(update(creator, 0.0f).rebuilt);
    assert_int_equal(body_of(creator)->rig->joint_count, 65);
    assert_true(is_listed(creator, NULL, "hair") && is_listed(creator, NULL, "top"));
    assert_false(is_listed(creator, NULL, NOSE) || is_listed(creator, NULL, "skin"));
    const uint32_t dressed = body_of(creator)->vertex_count;
    choose(creator, "top", "");
    assert_true(update(creator, 0.0f).rebuilt && body_of(creator)->vertex_count != dressed);

    assert_int_not_equal(kkh_creator_dress_body(creator, &(kkh_body){0}, &error), KKH_OK);
    assert_ptr_equal(kkh_creator_get_info(creator)->guest, kkh_model_body(model));
    assert_ok(kkh_creator_dress_body(creator, NULL, &error), error);
    kkh_model_destroy(model);
    assert_true(update(creator, 0.0f).rebuilt && is_listed(creator, NULL, NOSE));
    kkh_creator_destroy(creator);
}

static void running_out_of_memory_is_an_error(void **state)
{
    (void)state;
    kkh_error error;
    test_heap heap = {0};
    const kkh_bake_options bake = {sizeof bake, .allocator = test_allocator(&heap)};
    const kkh_creator_options options = {sizeof options, .bake = &bake, .save_path = ""};
    kkh_creator *creator = open_creator(options);
    const size_t needed = heap.allocations;
    choose(creator, "hair", "afro");
    heap.fail_at = heap.allocations + 3;
    assert_int_equal(kkh_creator_update(creator, 0.0f, &(kkh_changes){0}, &error), KKH_ERROR_MEMORY);
    assert_false(update(creator, 1.0f).rebuilt || kkh_creator_get_info(creator)->settled);
    choose(creator, "hair", "long");
    assert_true(update(creator, 0.0f).rebuilt);
    kkh_creator_destroy(creator);
    for (size_t fail_at = 1; fail_at <= needed; fail_at += 1 + fail_at / 12) {
        heap = (test_heap){.fail_at = fail_at};
        assert_null(kkh_creator_create(test_pack(), &options, &error));
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_drag_moves_vertices_and_hair_regrows_at_rest),
                                       cmocka_unit_test(the_views_frame_babies_and_giants),
                                       cmocka_unit_test(a_sample_wears_its_option_alone),
                                       cmocka_unit_test(done_saves_and_the_next_start_resumes),
                                       cmocka_unit_test(strangers_looks_are_checked),
                                       cmocka_unit_test(another_body_can_be_dressed),
                                       cmocka_unit_test(running_out_of_memory_is_an_error)};
    return RUN_TESTS(tests);
}
