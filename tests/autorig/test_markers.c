/* The markers file. */
#include "specimen.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

static kkh_markers load_text(const char *text)
{
    kkh_markers markers;
    kkh_error error;
    assert_ok(kkh_markers_load_memory(text, strlen(text), NULL, &markers, &error), error);
    return markers;
}

static void the_first_releases_file_places_the_joints(void **state)
{
    (void)state;
    kkh_markers markers;
    kkh_error error;
    assert_ok(kkh_markers_load(test_source_path("tests/fixtures/release-1/doll.markers.json").text, NULL,
                               &markers, &error),
              error);
    specimen doll = specimen_doll();
    const kkh_autorig_options options = {.size = sizeof options, .markers = &markers};
    kkh_model *model = specimen_rig(&doll, &options);
    const kkh_body *body = kkh_model_body(model);
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_rig_frames(body->rig, frames);
    const kkh_vec3 shift = kkh_v3_sub(kkh_v3_at(body->positions, 0), kkh_v3_at(doll.positions, 0));
    for (int marker = FIRST_JOINT_MARKER; marker < KKH_MARKER_COUNT; marker++)
        assert_true(kkh_v3_distance(frames[joint_of_marker(marker)].origin,
                                    kkh_v3_add(doll.truth[marker], shift)) < 1e-5f);
    assert_memory_equal(body->made->markers, &markers, sizeof markers);
    kkh_model_destroy(model);
    specimen_release(&doll);
}

static void saving_and_loading_keep_every_bit(void **state)
{
    (void)state;
    kkh_random random = {5};
    const test_path path = test_scratch_path("markers.json");
    for (int turn = 0; turn < 20; turn++) {
        kkh_markers markers = {.placed = kkh_random_below(&random, 1u << KKH_MARKER_COUNT)};
        const float scale = kkh_exp(kkh_random_between(&random, -15.0f, 15.0f));
        for (int at = 0; at < 3 * KKH_MARKER_COUNT; at++)
            markers.points[at / 3][at % 3] =
                markers.placed >> at / 3 & 1 ? scale * kkh_random_bell(&random) : 0.0f;
        markers.facing[turn % 3] = kkh_random_bell(&random);
        kkh_markers again;
        kkh_error error;
        assert_ok(kkh_markers_save(&markers, path.text, NULL, &error), error);
        assert_ok(kkh_markers_load(path.text, NULL, &again, &error), error);
        assert_memory_equal(&markers, &again, sizeof markers);
    }
}

static void a_file_is_read_as_people_type_it(void **state)
{
    (void)state;
    const kkh_markers expected = {.placed = 1u << KKH_MARKER_KNEE_R,
                                  .points[KKH_MARKER_KNEE_R] = {-0.5f, 2.0f, 0.0f}};
    const kkh_markers typed = load_text(
        "\xEF\xBB\xBF\r\n{\t\"Markers\" : {\r\n\r\n \"KNEE_R \": [-5e-1, 2.0, 0], \"chin\": null}}  \r\n");
    assert_memory_equal(&typed, &expected, sizeof typed);
    assert_string_equal(kkh_marker_name(KKH_MARKER_KNEE_R), "knee_r");
    assert_null(kkh_marker_name((kkh_marker)KKH_MARKER_COUNT));
}

static void a_bad_file_names_its_fault_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"", "empty"},
        {"[1, 2]", "not an object"},
        {"{}", "no object named \"markers\""},
        {"{\"markers\": {\"chin\": [0, 1, 0],}}", "line 1"},
        {"{\"format\": \"kk-human\", \"shape\": {}}", "not markers"},
        {"{\"version\": 2, \"tail\": []}", "later release"},
        {"{\"markers\": {\"elbw_r\": [0, 1, 0]}}", "did you mean \"elbow_r\""},
        {"{\"markers\": {\"chin\": [0, 1, 0], \"Chin\": [0, 2, 0]}}", "\"chin\" is repeated"},
        {"{\"markers\": {\"groin\": [0, 1]}}", "\"groin\" must be [x, y, z]"},
        {"{\"markers\": {\"groin\": [0, 1, \"2\"]}}", "\"groin\" must be [x, y, z]"},
        {"{\"markers\": {}, \"up\": [0, 1e12, 0]}", "\"up\" must be"}};
    const kkh_load_options options = {.size = sizeof options, .name = "mine.json"};
    kkh_markers markers = {.placed = 1};
    kkh_error error;
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        assert_int_not_equal(
            kkh_markers_load_memory(files[at][0], strlen(files[at][0]), &options, &markers, &error), KKH_OK);
        assert_contains(error.message, "mine.json: ");
        assert_contains(error.message, files[at][1]);
        assert_int_equal(markers.placed, 1);
    }
    char *large = calloc((1 << 20) + 1, 1);
    assert_int_equal(kkh_markers_load_memory(large, (1 << 20) + 1, NULL, &markers, &error),
                     KKH_ERROR_TOO_LARGE);
    free(large);
    markers.points[KKH_MARKER_CHIN][1] = NAN;
    assert_null(kkh_markers_save_memory(&markers, NULL, &error));
    assert_contains(error.message, "\"chin\" is not a number");
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    const test_path path = test_scratch_path("failing.json");
    kkh_status status = KKH_ERROR_MEMORY;
    test_heap heap = {0};
    for (size_t failing = 1; status != KKH_OK; failing++) {
        heap = (test_heap){.fail_at = failing};
        const kkh_load_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
        kkh_markers markers = {.placed = 7};
        status = kkh_markers_save(&markers, path.text, &options.allocator, NULL);
        if (status == KKH_OK)
            status = kkh_markers_load(path.text, &options, &markers, NULL);
        assert_int_equal(status, heap.allocations < failing ? KKH_OK : KKH_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(heap.allocations > 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_releases_file_places_the_joints),
                                       cmocka_unit_test(saving_and_loading_keep_every_bit),
                                       cmocka_unit_test(a_file_is_read_as_people_type_it),
                                       cmocka_unit_test(a_bad_file_names_its_fault_and_changes_nothing),
                                       cmocka_unit_test(each_allocation_may_fail)};
    return RUN_TESTS(tests);
}
