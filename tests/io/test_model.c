#include "base/json.h"
#include "body/check.h"
#include "body/digest.h"
#include "body/transform.h"
#include "body/ual.h"
#include "checks.h"

#include <stdlib.h>

static kkh_model *load(const char *path, test_text *log, kkh_frame *frames)
{
    const kkh_load_options options = {.size = sizeof options, .reporter = test_log_notes(log)};
    kkh_error error;
    kkh_model *model = kkh_model_load(path, &options, &error);
    if (!model)
        fail_msg("%s", error.message);
    const kkh_body *body = kkh_model_body(model);
    assert_ok(kkh_body_check(body, &error), error);
    assert_int_equal(body->rig->joint_count, KKH_UAL_COUNT);
    kkh_rig_frames(body->rig, frames);
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        assert_string_equal(body->rig->names[joint], kkh_ual_names[joint]);
        assert_near(kkh_matrix_move(body->rig->inverse_bind + 16 * joint, frames[joint].origin), 0.0f, 0.0f,
                    0.0f);
    }
    return model;
}

/* The figure is in centimetres under a scaled armature, has no fingers, and has a joint of its own. */
static void takes_a_skinned_file_as_it_is(void **state)
{
    (void)state;
    test_text log;
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_model *model = load(test_source_path("tests/fixtures/gltf/figure.gltf").text, &log, frames);
    const kkh_body *body = kkh_model_body(model);
    assert_near(frames[KKH_UAL_HEAD].origin, 0.0f, 1.6f, 0.0f);
    assert_near(kkh_v3_at(body->positions, 2), 0.0f, 1.75f, 0.0f);
    assert_near(kkh_v3_at(body->normals, 2), 0.0f, 0.0f, 1.0f);
    assert_true(body->joints[4] == KKH_UAL_FOOT_L && body->joints[5] == KKH_UAL_CALF_L);
    assert_near(kkh_v3_at(body->weights + 4, 0), 0.8f, 0.2f, 0.0f);
    assert_true(body->joints[8] == KKH_UAL_HEAD && body->weights[8] == 1.0f);
    assert_near(kkh_v3_at(body->positions, 4), 0.74f, 1.45f, 0.0f); /* a rigid ring on the hand */
    assert_int_equal(body->joints[16], KKH_UAL_HAND_L);
    const float finger =
        kkh_v3_distance(frames[KKH_UAL_MIDDLE_04_LEAF_L].origin, frames[KKH_UAL_HAND_L].origin);
    assert_true(finger > 0.15f && finger < 0.25f);
    assert_contains(log.text, "finger joints");
    assert_near(kkh_v3_at(body->root, 0), 0.0f, 0.02f, 0.0f);
    assert_near(kkh_v3_at(body->bounds_max, 0), 0.74f, 1.75f, 0.0f);
    const kkh_material *material = body->surfaces[0].material;
    assert_string_equal(body->surfaces[0].name, "paint");
    assert_near(kkh_v3_at(material->colour, 0), 0.5f, 0.25f, 1.0f);
    assert_true(material->double_sided && material->alpha_mode == KKH_ALPHA_MASK && material->colour_image);

    assert_int_equal(body->made->producer, KKH_MADE_FROM_SKIN);
    const char *const sources[] = {body->made->source, "tests/fixtures/gltf/figure.glb"};
    for (size_t at = 0; at < 2; at++) {
        kkh_model *again = load(at == 0 ? sources[0] : test_source_path(sources[1]).text, &log, frames);
        const kkh_digest digests[] = {kkh_body_digest(body), kkh_body_digest(kkh_model_body(again))};
        assert_memory_equal(&digests[0], &digests[1], sizeof digests[0]);
        kkh_model_destroy(again);
    }
    kkh_model_destroy(model);
}

static void names_what_is_missing_or_wrong(void **state)
{
    (void)state;
    static const spoiling spoilings[] = {
        {"DEF-forearm.R", "elbow", "no joint for lowerarm_r"},
        {"DEF-head", "skull", "no joint for Head"}, /* though a mesh is called Head */
        {"\"skins\"", "\"unused\"", "no skin"},
        {"\"joints\": [0,", "\"joints\": [99,", "skin 0: uses node 99"},
        {"\"joints\": [0,", "\"joints\": [0, 0,", "25 joints but 24 inverse bind matrices"},
        {"22, 23], \"inv", "22], \"inv", "vertex 2 uses joint 23, but its skin has 23"},
        {"\"WEIGHTS_0\"", "\"_WEIGHTS\"", "only one of JOINTS_0 and WEIGHTS_0"}};
    check_spoilings("gltf/figure.gltf", try_model, spoilings, KKH_COUNT_OF(spoilings));
    check_out_of_memory("gltf/figure.gltf", try_model);
}

/* Returns the greatest distance from a joint to where a table of local transforms puts it. */
static float distance_from_table(const kkh_frame *frames, const char *table)
{
    size_t size = 0;
    char *text = test_read_file(test_shared_path("data/ual/%s", table).text, &size);
    cJSON *json = NULL;
    assert_int_equal(kkh_json_parse(text, size, 10000, NULL, &json, NULL), KKH_OK);
    kkh_transform rest[KKH_UAL_COUNT];
    const cJSON *entry = kkh_json_get(json, "joints")->child;
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++, entry = entry->next) {
        rest[joint] = (kkh_transform){.scale = {1.0f, 1.0f, 1.0f}};
        assert_true(kkh_json_to_floats(kkh_json_get(entry, "translation"), rest[joint].translation, 3));
        assert_true(kkh_json_to_floats(kkh_json_get(entry, "rotation"), rest[joint].rotation, 4));
    }
    kkh_frame expected[KKH_UAL_COUNT];
    kkh_rig_frames(&(kkh_rig){KKH_UAL_COUNT, kkh_ual_names, kkh_ual_parents, rest, NULL, NULL}, expected);
    float worst = 0.0f;
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        const kkh_quat gap = kkh_quat_mul(frames[joint].rotation, kkh_quat_inverse(expected[joint].rotation));
        assert_true(fabsf(gap.w) > 0.99999f);
        worst = kkh_max(worst, kkh_v3_distance(frames[joint].origin, expected[joint].origin));
    }
    cJSON_Delete(json);
    free(text);
    return worst;
}

static void reads_each_spelling_of_the_real_skeleton(void **state)
{
    (void)state;
    static const struct {
        const char *path, *table;
        uint32_t surfaces;
    } files[] = {{"base-characters/Superhero_Male_FullBody.gltf", "skeleton-superhero-male.json", 3},
                 {"def53/AnimationLibrary_Godot_Standard.gltf", "skeleton.json", 2},
                 {"ue66/mannequin-female.glb", NULL, 2},
                 {"hair/Hair_Long.gltf", NULL, 1}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        test_text log;
        kkh_frame frames[KKH_UAL_COUNT];
        kkh_model *model = load(test_shared_path("data/ual/%s", files[at].path).text, &log, frames);
        const kkh_body *body = kkh_model_body(model);
        assert_true(!files[at].table || distance_from_table(frames, files[at].table) < 1e-4f);
        assert_int_equal(body->surface_count, files[at].surfaces);
        assert_true(fabsf(body->root[1]) < 0.011f && body->bounds_max[1] > 1.7f);
        assert_null(strstr(log.text, "finger"));
        kkh_model_destroy(model);
    }
    kkh_error error;
    assert_null(kkh_model_load(test_shared_path("data/meshes/kaykit_rogue.glb").text, NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_MISMATCH);
    assert_contains(error.message, "pelvis, spine_01");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(takes_a_skinned_file_as_it_is),
                                       cmocka_unit_test(names_what_is_missing_or_wrong),
                                       cmocka_unit_test(reads_each_spelling_of_the_real_skeleton)};
    return RUN_TESTS(tests);
}
