/* Our bodies against what MakeHuman itself computed. */
#include "support/people.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

static const char *const looks[] = {"baby",
                                    "breast_large_soft",
                                    "child",
                                    "default",
                                    "every_slider",
                                    "example",
                                    "lopsided_ancestry",
                                    "macros_between_stops",
                                    "measure_and_bodyshapes",
                                    "old_male_heavy",
                                    "random_1",
                                    "random_2",
                                    "random_3",
                                    "short_muscular",
                                    "tall_thin_female_ideal_proportions",
                                    "uncommon_proportions"};

enum {
    SKIN_VERTICES = 13380
};

static const float bound = 1e-4f;

typedef struct worst {
    float vertex;
    float joint;
    float axis; /* the distance between two unit vectors */
} worst;

static kkh_vec3 from_makehuman(kkh_vec3 decimetres, float floor)
{
    return kkh_v3_scale(kkh_v3(decimetres.x, decimetres.y - floor, decimetres.z), 0.1f);
}

static void compare_bones(const kkh_rig *rig, const cJSON *bones, float floor, worst *found)
{
    kkh_frame frames[163];
    assert_int_equal(rig->joint_count, cJSON_GetArraySize(bones));
    kkh_rig_frames(rig, frames);
    const cJSON *bone;
    cJSON_ArrayForEach (bone, bones) {
        const char *name = kkh_json_get_string(bone, "name", "");
        const uint32_t joint = kkh_rig_find_joint(rig, name);
        float rest[16];
        assert_int_not_equal(joint, KKH_NONE);
        assert_true(kkh_json_to_floats(kkh_json_get(bone, "rest"), rest, 16));
        assert_int_equal(rig->parents[joint],
                         kkh_rig_find_joint(rig, kkh_json_get_string(bone, "parent", "")));
        found->joint =
            kkh_max(found->joint, kkh_v3_distance(frames[joint].origin,
                                                  from_makehuman(kkh_v3(rest[3], rest[7], rest[11]), floor)));
        const kkh_vec3 x = kkh_quat_rotate(frames[joint].rotation, kkh_v3(1.0f, 0.0f, 0.0f));
        const kkh_vec3 y = kkh_quat_rotate(frames[joint].rotation, kkh_v3(0.0f, 1.0f, 0.0f));
        found->axis = kkh_max(found->axis, kkh_v3_distance(y, kkh_v3(rest[1], rest[5], rest[9])));
        if (strcmp(name, "oris01") != 0 && strcmp(name, "oris02") != 0) /* MakeHuman's flip */
            found->axis = kkh_max(found->axis, kkh_v3_distance(x, kkh_v3(rest[0], rest[4], rest[8])));
    }
}

static kkh_human *bake_save(const char *folder, const char *name)
{
    kkh_error error;
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    assert_ok(kkh_look_load(&look, test_shared_path("%s/%s.mhm", folder, name).text, NULL, &error), error);
    return must_bake(&look, (kkh_bake_options){.flags = BARE});
}

/* Returns the height of MakeHuman's soles. */
static float compare_vertices(kkh_human *human, const char *folder, const char *name, worst *found)
{
    const kkh_body *body = kkh_human_body(human);
    float *theirs = (float *)test_read_file(test_shared_path("%s/%s.positions.f32", folder, name).text, NULL);
    float floor = theirs[1];
    for (size_t vertex = 0; vertex < SKIN_VERTICES; vertex++)
        floor = kkh_min(floor, theirs[3 * vertex + 1]);
    (void)kkh_human_wearer_with_helpers(human);
    for (uint32_t vertex = 0; vertex < test_pack()->info.vertex_count; vertex++)
        found->vertex =
            kkh_max(found->vertex, kkh_v3_distance(kkh_shape_vertex(&human->bare->shape, vertex),
                                                   from_makehuman(kkh_v3_at(theirs, vertex), floor)));
    for (size_t vertex = 0; vertex < body->vertex_count && body->source_vertex[vertex] != KKH_NONE; vertex++)
        assert_true(kkh_v3_distance(kkh_v3_at(body->positions, vertex),
                                    from_makehuman(kkh_v3_at(theirs, body->source_vertex[vertex]), floor)) <
                    bound);
    free(theirs);
    return floor;
}

static void compare_look(const char *name, worst *found)
{
    kkh_human *human = bake_save("reference/looks", name);
    const kkh_body *body = kkh_human_body(human);
    const float floor = compare_vertices(human, "reference/looks", name, found);
    kkh_error error;
    size_t size;
    char *text = test_read_file(test_shared_path("reference/looks/%s.json", name).text, &size);
    cJSON *facts = NULL;
    kkh_measures measures;
    assert_ok(kkh_json_parse(text, size, 100000, NULL, &facts, &error), error);
    compare_bones(body->rig, kkh_json_get(facts, "bones"), floor, found);
    assert_ok(kkh_look_measure(body->made->look, &measures, &error), error);
    assert_float_equal(measures.height, kkh_json_get_float(facts, "height_cm", 0.0f) / 100.0f, 1e-3f);
    cJSON_Delete(facts);
    free(text);
    kkh_human_destroy(human);
}

static void every_look_matches_within_a_tenth_of_a_millimetre(void **state)
{
    (void)state;
    worst found = {0};
    for (size_t look = 0; look < KKH_COUNT_OF(looks); look++)
        compare_look(looks[look], &found);
    print_message("worst vertex %.4f mm, joint %.4f mm, axis %.3f degrees\n", (double)found.vertex * 1e3,
                  (double)found.joint * 1e3, (double)found.axis * 57.3);
    assert_true(found.vertex < bound);
    assert_true(found.joint < bound);
    assert_true(found.axis < 0.01f);
}

static void every_save_matches_within_a_tenth_of_a_millimetre(void **state)
{
    (void)state;
    static const char *const saves[] = {"ancestry_all_zero",
                                        "ancestry_one_line",
                                        "ancestry_unnormalised",
                                        "clamped_unknown_repeated",
                                        "no_modifiers",
                                        "version_1_1",
                                        "version_1_2",
                                        "v1.1.1_custom-modifiers-with-spaces",
                                        "v1.1.1_script-written_trailing-spaces",
                                        "v1.2.0-beta2_245-modifiers_suit",
                                        "v1.2.0-final_uuid_third-party-clothes",
                                        "v1.2.0_git-build_hair_pose",
                                        "v1.2.0_no-header-comment",
                                        "v1.2.1-alpha_crlf_six-clothes"};
    worst found = {0};
    for (size_t save = 0; save < KKH_COUNT_OF(saves); save++) {
        const bool is_real = saves[save][1] == '1';
        kkh_human *human = bake_save(is_real ? "data/mhm" : "reference/saves", saves[save]);
        (void)compare_vertices(human, "reference/saves", saves[save], &found);
        kkh_human_destroy(human);
    }
    print_message("worst vertex %.4f mm\n", (double)found.vertex * 1e3);
    assert_true(found.vertex < bound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_look_matches_within_a_tenth_of_a_millimetre),
                                       cmocka_unit_test(every_save_matches_within_a_tenth_of_a_millimetre)};
    return RUN_TESTS(tests);
}
