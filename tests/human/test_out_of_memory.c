/* Each allocation fails in turn. tests/pack, autorig and export do the same for opening, rigging and saving.
 */
#include "support/people.h"

#include "body/digest.h"

#ifdef KKH_SANITIZED /* where trying every one takes minutes */
#define STRIDE 7
#else
#define STRIDE 1
#endif

typedef struct trial {
    test_heap heap;
    kkh_pack *pack;
    kkh_look look;
    kkh_bake_options options;
    kkh_human *earlier; /* must outlive every failure unchanged */
} trial;

typedef kkh_status attempt(trial *run, kkh_error *error);

static void open_trial(trial *run, const char *hair, const char *garment)
{
    *run = (trial){.options.size = sizeof run->options};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&run->heap)};
    run->pack = kkh_pack_open(test_pack_path(), &options, NULL);
    kkh_look_init(&run->look, run->pack);
    assert_int_equal(kkh_look_set_hair(&run->look, hair, NULL), KKH_OK);
    if (garment)
        assert_int_equal(kkh_look_wear(&run->look, garment, NULL, NULL), KKH_OK);
}

static void close_trial(trial *run)
{
    kkh_human_destroy(run->earlier);
    kkh_pack_destroy(run->pack);
    assert_int_equal(run->heap.live_bytes, 0);
}

/* What a failed call added to the pack's cache spares the next its allocations, so the count starts again. */
static void fail_each_allocation(trial *run, attempt *try_it)
{
    size_t failures = 0;
    for (size_t nth = 1;; failures++) {
        const size_t live = run->heap.live_bytes;
        kkh_error error = {KKH_OK, ""};
        run->heap.fail_at = run->heap.allocations + nth;
        const kkh_status status = try_it(run, &error);
        if (run->heap.allocations < run->heap.fail_at) {
            assert_ok(status, error);
            break;
        }
        if (status != KKH_ERROR_MEMORY)
            fail_msg("allocation %zu failed, and the call gave %d: %s", nth, (int)status, error.message);
        assert_contains(error.message, "out of memory");
        nth = run->heap.live_bytes == live ? nth + STRIDE : 1;
    }
    run->heap.fail_at = 0;
    print_message("%zu failures\n", failures);
    assert_true(failures > 0);
}

static kkh_status bake(trial *run, kkh_error *error)
{
    run->earlier = kkh_bake(&run->look, &run->options, error);
    return run->earlier ? KKH_OK : error->code;
}

static void assert_as_if_nothing_failed(const trial *run, const kkh_human *human)
{
    kkh_look look = run->look;
    look.pack = test_pack();
    kkh_human *fresh = must_bake(&look, run->options);
    assert_string_equal(kkh_body_digest(kkh_human_body(human)).hex,
                        kkh_body_digest(kkh_human_body(fresh)).hex);
    kkh_human_destroy(fresh);
}

static void a_packs_first_bake(void **state)
{
    (void)state;
    trial run;
    open_trial(&run, "short", "gloves");
    run.options.skeleton = KKH_SKELETON_UAL;
    run.options.rest_pose = KKH_REST_T;
    run.options.flags = KKH_BAKE_TANGENTS | KKH_BAKE_NO_BASE_LAYER;
    run.options.hair_triangles = 1000;
    fail_each_allocation(&run, bake);
    assert_as_if_nothing_failed(&run, run.earlier);
    close_trial(&run);
}

static kkh_status restyle(trial *run, kkh_error *error)
{
    const kkh_body *body = kkh_human_body(run->earlier);
    const kkh_vec3 before = kkh_v3_at(body->positions, 0);
    const uint32_t *indices = body->indices;
    const kkh_status status = kkh_restyle(run->earlier, &run->look, NULL, error);
    if (status != KKH_OK)
        assert_true(body->indices == indices &&
                    kkh_v3_distance(kkh_v3_at(body->positions, 0), before) == 0.0f);
    return status;
}

static void a_restyle_with_face_shapes_at_a_lower_level(void **state)
{
    (void)state;
    trial run;
    open_trial(&run, "", NULL);
    run.options.lod = 2;
    run.options.flags = BARE | (kkh_pack_get_info(run.pack)->pose_unit_count > 0 ? KKH_BAKE_FACE_SHAPES : 0);
    run.earlier = must_bake(&run.look, run.options);
    assert_int_equal(kkh_look_set(&run.look, "macrodetails/Gender", 0.1f), KKH_OK);
    assert_int_equal(kkh_look_set_hair(&run.look, "cornrows", NULL), KKH_OK);
    fail_each_allocation(&run, restyle);
    assert_as_if_nothing_failed(&run, run.earlier);
    close_trial(&run);
}

static kkh_status dress(trial *run, kkh_error *error)
{
    kkh_human *dressed = kkh_dress(kkh_human_body(run->earlier), &run->look, &run->options, error);
    kkh_human_destroy(dressed);
    return dressed ? KKH_OK : error->code;
}

static void dressing_a_finished_body(void **state)
{
    (void)state;
    trial run;
    open_trial(&run, "", NULL);
    run.options.flags = BARE;
    run.earlier =
        must_bake(&run.look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL, .lod = 3});
    const kkh_digest before = kkh_body_digest(kkh_human_body(run.earlier));
    assert_int_equal(kkh_look_wear(&run.look, "skirt", NULL, NULL), KKH_OK);
    fail_each_allocation(&run, dress);
    assert_string_equal(kkh_body_digest(kkh_human_body(run.earlier)).hex, before.hex);
    close_trial(&run);
}

static kkh_status draw_measure_and_save(trial *run, kkh_error *error)
{
    kkh_measures measures;
    const test_path path = test_scratch_path("person.kkhuman");
    KKH_TRY(kkh_look_randomise(&run->look, 1, NULL, error));
    KKH_TRY(kkh_look_measure(&run->look, &measures, error));
    KKH_TRY(kkh_look_save(&run->look, path.text, KKH_LOOK_KKHUMAN, error));
    return kkh_look_load(&run->look, path.text, NULL, error);
}

static void drawing_measuring_and_saving_a_look(void **state)
{
    (void)state;
    trial run;
    open_trial(&run, "", NULL);
    fail_each_allocation(&run, draw_measure_and_save);
    close_trial(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packs_first_bake), cmocka_unit_test(a_restyle_with_face_shapes_at_a_lower_level),
        cmocka_unit_test(dressing_a_finished_body), cmocka_unit_test(drawing_measuring_and_saving_a_look)};
    return RUN_TESTS(tests);
}
