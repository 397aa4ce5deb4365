/* What kkh_autorig promises of the body that it makes. */
#include "specimen.h"

#include "body/check.h"
#include "support/people.h"

#include "support/edited.h"

#include <string.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

static void expect_made_again(const kkh_body *body)
{
    kkh_error error;
    assert_int_equal(body->made->producer, KKH_MADE_FROM_MARKERS);
    assert_int_equal(body->made->markers->placed, (1u << KKH_MARKER_COUNT) - 1);
    kkh_model *again = kkh_autorig(body->made->mesh, body->made->autorig_options, &error);
    assert_non_null(again);
    assert_same_body(body, kkh_model_body(again));
    kkh_model_destroy(again);
}

static void a_files_mesh_is_kept_and_can_be_made_again(void **state)
{
    (void)state;
    const test_path path = test_shared_path("data/meshes/cesium_man.gltf");
    kkh_error error;
    kkh_mesh *mesh = kkh_mesh_load(path.text, NULL, &error);
    assert_non_null(mesh);
    kkh_model *model = kkh_autorig(mesh, NULL, &error);
    assert_non_null(model);
    const kkh_body *body = kkh_model_body(model);
    assert_ok(kkh_body_check(body, &error), error);
    assert_int_equal(body->vertex_count, mesh->vertex_count);
    assert_memory_equal(body->indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    assert_memory_equal(body->uvs, mesh->uvs, 2 * sizeof(float) * mesh->vertex_count);
    const kkh_image *image = mesh->surfaces[0].material->colour_image;
    assert_memory_equal(body->surfaces[0].material->colour_image->data, image->data, image->size);
    kkh_mesh_destroy(mesh);
    assert_string_equal(body->made->source, path.text);
    expect_made_again(body);
    kkh_model_destroy(model);
}

static void expect_sound_weights(const kkh_body *body)
{
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const float *weights = &body->weights[4 * vertex];
        assert_true(fabsf(weights[0] + weights[1] + weights[2] + weights[3] - 1.0f) < 1e-6f);
        assert_true(weights[0] >= weights[1] && weights[1] >= weights[2] && weights[2] >= weights[3] &&
                    weights[3] >= 0.0f);
        assert_true(fabsf(kkh_v3_length(kkh_v3_at(body->normals, vertex)) - 1.0f) < 1e-5f);
    }
}

static void a_turned_mesh_can_rest_in_a_t(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    specimen_move(&doll, kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), 0.7f), 37.0f,
                  kkh_v3(9.0f, 8.0f, 7.0f));
    const kkh_autorig_options options = {.size = sizeof options, .height = 1.5f, .rest_pose = KKH_REST_T};
    kkh_model *model = specimen_rig(&doll, &options);
    specimen_release(&doll);
    const kkh_body *body = kkh_model_body(model);
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_rig_frames(body->rig, frames);
    assert_true(fabsf(frames[KKH_UAL_HAND_L].origin.y - frames[KKH_UAL_UPPERARM_L].origin.y) < 0.01f);
    assert_true(body->bounds_min[1] == 0.0f && body->root[1] == 0.0f);
    assert_true(fabsf(body->bounds_max[1] - 1.5f) < 0.02f && body->bounds_max[0] > 0.72f);
    expect_sound_weights(body);
    expect_made_again(body);
    kkh_model_destroy(model);
}

static void the_unit_is_guessed_or_given(void **state)
{
    (void)state;
    static const struct {
        float scale, unit, height;
        const char *note;
    } cases[] = {{100.0f, 0.0f, 1.7f, "centimetres"},
                 {1.0f / 0.0254f, 0.0f, 1.7f, "inches"},
                 {1e-4f, 0.0f, 1.75f, "no usual unit"},
                 {10.0f, 0.5f, 8.5f, NULL}};
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        specimen doll = specimen_doll();
        specimen_move(&doll, KKH_QUAT_IDENTITY, cases[at].scale, kkh_v3(0.0f, -cases[at].scale, 0.0f));
        test_text notes;
        const kkh_autorig_options options = {
            .size = sizeof options, .reporter = test_log_notes(&notes), .unit = cases[at].unit};
        kkh_model *model = specimen_rig(&doll, &options);
        assert_true(fabsf(kkh_model_body(model)->bounds_max[1] - cases[at].height) <
                    0.005f * cases[at].height);
        assert_true(kkh_model_body(model)->bounds_min[1] == 0.0f);
        assert_int_equal(strstr(notes.text, cases[at].note ? cases[at].note : " tall") != NULL,
                         cases[at].note != NULL);
        kkh_model_destroy(model);
        specimen_release(&doll);
    }
}

static void a_placed_marker_stays_and_the_rest_are_guessed(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    kkh_markers markers;
    kkh_error error;
    assert_ok(
        kkh_markers_load(test_source_path("tests/fixtures/markers/few.json").text, NULL, &markers, &error),
        error);
    markers.points[KKH_MARKER_KNEE_R][1] += 0.1f;
    const kkh_autorig_options options = {.size = sizeof options, .markers = &markers};
    kkh_model *model = specimen_rig(&doll, &options);
    const kkh_markers *used = kkh_model_body(model)->made->markers;
    assert_memory_equal(used->points[KKH_MARKER_KNEE_R], markers.points[KKH_MARKER_KNEE_R],
                        sizeof markers.points[0]);
    assert_true(specimen_error(&doll, used) < 1.5f);
    kkh_model_destroy(model);
    specimen_release(&doll);
}

static void eight_markers_rig_what_no_guess_can(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    specimen_add_capsule(&doll, kkh_v3(0.0f, 1.05f, 0.0f), kkh_v3(0.0f, 1.06f, 0.0f), 0.64f);
    kkh_markers markers;
    kkh_error error;
    const kkh_autorig_options options = {.size = sizeof options, .markers = &markers};
    markers = (kkh_markers){.up = {0.0f, 1.0f, 0.0f}};
    assert_null(kkh_autorig(&doll.mesh, &options, &error));
    assert_ok(
        kkh_markers_load(test_source_path("tests/fixtures/markers/eight.json").text, NULL, &markers, &error),
        error);
    kkh_model *model = specimen_rig(&doll, &options);
    assert_true(specimen_error(&doll, kkh_model_body(model)->made->markers) < 3.0f);
    kkh_model_destroy(model);
    specimen_release(&doll);
}

#ifndef _WIN32
/* Rigging anew for each allocation would take quadratic time, so a copy of the process fails each one. */
typedef struct forking_heap {
    test_heap heap; /* first, so that its own callbacks can take the same pointer */
    size_t survived;
} forking_heap;

static void *allocate_and_fork(void *user, size_t size, size_t alignment)
{
    forking_heap *forking = user;
    if (!forking->heap.fail_at) {
        const pid_t child = fork();
        int status = -1;
        if (child == 0)
            forking->heap.fail_at = forking->heap.allocations + 1;
        else if (child > 0 && waitpid(child, &status, 0) == child)
            forking->survived += status == 0;
    }
    return test_allocator(&forking->heap).allocate(user, size, alignment);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    specimen_move(&doll, kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), 0.5f * KKH_PI), 1.0f,
                  kkh_v3(0.0f, 0.0f, 0.0f));
    forking_heap forking = {0};
    kkh_autorig_options options = {.size = sizeof options, .allocator = test_allocator(&forking.heap)};
    options.allocator.allocate = allocate_and_fork;
    kkh_error error = {0};
    kkh_model *model = kkh_autorig(&doll.mesh, &options, &error);
    if (forking.heap.fail_at)
        _exit(model || error.code != KKH_ERROR_MEMORY || forking.heap.live_bytes);
    assert_non_null(model);
    kkh_model_destroy(model);
    assert_true(forking.heap.allocations > 100);
    assert_int_equal(forking.survived, forking.heap.allocations);
    assert_int_equal(forking.heap.live_bytes, 0);
    specimen_release(&doll);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_files_mesh_is_kept_and_can_be_made_again),
                                       cmocka_unit_test(a_turned_mesh_can_rest_in_a_t),
                                       cmocka_unit_test(the_unit_is_guessed_or_given),
                                       cmocka_unit_test(a_placed_marker_stays_and_the_rest_are_guessed),
                                       cmocka_unit_test(eight_markers_rig_what_no_guess_can),
#ifndef _WIN32
                                       cmocka_unit_test(each_allocation_may_fail)
#endif
    };
    return RUN_TESTS(tests);
}
