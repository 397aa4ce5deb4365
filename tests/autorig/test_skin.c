/* The weights: against an artist's, in motion, and on fingers and props. */
#include "specimen.h"

#include <string.h>

static kkh_model *rig_on_true_joints(const specimen *subject)
{
    const kkh_markers markers = specimen_true_markers(subject);
    const kkh_autorig_options options = {.size = sizeof options, .markers = &markers, .unit = 1.0f};
    return specimen_rig(subject, &options);
}

/* With the same joints and the same pose, only the weights differ. */
static void expect_same_bending(const char *name, const kkh_body *theirs)
{
    const figure_change pose = {.arms_down = 75.0f, .elbow_bend = 60.0f, .legs_apart = 25.0f};
    specimen still = specimen_of_body(theirs, (figure_change){0});
    kkh_model *model = rig_on_true_joints(&still);
    const kkh_body *ours = kkh_model_body(model);
    specimen posed[2] = {specimen_of_body(theirs, pose), specimen_of_body(ours, pose)};
    const kkh_vec3 shift = kkh_v3_sub(kkh_v3_at(ours->positions, 0), kkh_v3_at(theirs->positions, 0));
    float sum = 0.0f;
    float worst = 0.0f;
    for (uint32_t at = 0; at < ours->index_count; at++) {
        const kkh_vec3 expected = kkh_v3_add(kkh_v3_at(posed[0].positions, ours->indices[at]), shift);
        const float distance = kkh_v3_distance(expected, kkh_v3_at(posed[1].positions, ours->indices[at]));
        sum += distance;
        worst = kkh_max(worst, distance);
    }
    const float mean = sum / (float)ours->index_count;
    print_message("%s: %.1f mm apart, at worst %.0f mm\n", name, 1e3 * (double)mean, 1e3 * (double)worst);
    assert_true(mean < 0.003f && worst < 0.06f);
    /* A jaw or a lip that shared the neck's weight would smear whenever the head turned. */
    for (size_t at = 0; at < ours->index_count; at++) {
        const size_t slot = 4 * (size_t)ours->indices[at];
        if (theirs->joints[slot] == KKH_UAL_HEAD && theirs->weights[slot] > 0.99f)
            assert_true(ours->joints[slot] == KKH_UAL_HEAD && ours->weights[slot] > 0.8f);
    }
    specimen_release(&posed[0]);
    specimen_release(&posed[1]);
    specimen_release(&still);
    kkh_model_destroy(model);
}

static void the_skin_bends_as_an_artists_does(void **state)
{
    (void)state;
    kkh_model *hero = kkh_model_load(test_shared_path("data/%s", artist_meshes[1].file).text, NULL, NULL);
    assert_non_null(hero);
    expect_same_bending("Quaternius' superhero", kkh_model_body(hero));
    kkh_model_destroy(hero);
    kkh_human *human = specimen_human(3, 0);
    expect_same_bending("MakeHuman", kkh_human_body(human));
    kkh_human_destroy(human);
}

/* The most that any edge grows past 1.5 times its length through the clip, as a share of the height. A stray
 * weight makes a spike. */
static float worst_stretch(const kkh_body *body, const kkh_clips *clips, kkh_arena *arena)
{
    enum {
        FRAMES = 4
    };
    kkh_error error;
    kkh_transform pose[KKH_UAL_COUNT];
    float matrices[16 * KKH_UAL_COUNT];
    float *moved = KKH_NEW(arena, float, 3 * (size_t)body->vertex_count);
    const kkh_skinning skinning = {.size = sizeof skinning, .matrices = matrices, .positions = moved};
    kkh_motion *motion = kkh_motion_bind(clips, 0, body, NULL, &error);
    assert_non_null(motion);
    float worst = 0.0f;
    for (int frame = 0; frame < FRAMES; frame++) {
        const float time = kkh_clips_duration(clips, 0) * (float)frame / FRAMES;
        assert_ok(kkh_motion_sample(motion, body->rig, time, KKH_PLAY_LOOP, pose, &error), error);
        kkh_pose_skinning_matrices(body->rig, pose, matrices);
        assert_ok(kkh_skin(body, &skinning, &error), error);
        for (uint32_t at = 0; at < body->index_count; at++) {
            const uint32_t from = body->indices[at];
            const uint32_t to = body->indices[at - at % 3 + (at + 1) % 3];
            const float rest =
                kkh_v3_distance(kkh_v3_at(body->positions, from), kkh_v3_at(body->positions, to));
            worst =
                kkh_max(worst, kkh_v3_distance(kkh_v3_at(moved, from), kkh_v3_at(moved, to)) - 1.5f * rest);
        }
    }
    kkh_motion_destroy(motion);
    return worst / body->bounds_max[1];
}

static uint32_t count_skinned_fingers(const kkh_body *body)
{
    bool leads[KKH_UAL_COUNT] = {false};
    uint32_t count = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        leads[body->joints[4 * vertex]] = true;
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        assert_true(kkh_ual_takes_skin(joint) || !leads[joint]);
        count += leads[joint] && strstr(kkh_ual_names[joint], "_03_");
    }
    return count;
}

static void a_jog_tears_nothing_and_fingers_are_found(void **state)
{
    (void)state;
    static const struct {
        const char *file;
        uint32_t fingers;
        float stretch; /* a cartoon has long edges and little room between its joints */
    } meshes[] = {{"makehuman_male_muscle.obj", 10, 0.025f},
                  {"mannequin_a_pose.glb", 10, 0.025f},
                  {"bunny.glb", 8, 0.1f},
                  {"kaykit_rogue.glb", 0, 0.1f},
                  {"cesium_man.gltf", 0, 0.025f}};
    kkh_clips *jog =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/Jog_Fwd_Loop.glb").text, NULL, NULL);
    assert_non_null(jog);
    for (size_t at = 0; at < KKH_COUNT_OF(meshes); at++) {
        specimen subject = {.arena = kkh_arena_make(NULL)};
        kkh_mesh *mesh = kkh_mesh_load(test_shared_path("data/meshes/%s", meshes[at].file).text, NULL, NULL);
        assert_non_null(mesh);
        subject.mesh = *mesh;
        kkh_model *model = specimen_rig(&subject, NULL);
        kkh_mesh_destroy(mesh);
        const float stretch = worst_stretch(kkh_model_body(model), jog, &subject.arena);
        print_message("%s: an edge tears by %.1f%% of the height\n", meshes[at].file,
                      100.0 * (double)stretch);
        assert_true(stretch < meshes[at].stretch);
        assert_int_equal(count_skinned_fingers(kkh_model_body(model)), meshes[at].fingers);
        kkh_model_destroy(model);
        specimen_release(&subject);
    }
    kkh_clips_destroy(jog);
}

static void a_spear_goes_whole_to_its_hand(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    const uint32_t first = doll.mesh.vertex_count;
    specimen_add_capsule(&doll, kkh_v3(-0.85f, 0.3f, 0.0f), kkh_v3(-0.35f, 1.75f, 0.0f), 0.02f);
    specimen_add_capsule(&doll, kkh_v3(-0.35f, 1.75f, 0.0f), kkh_v3(-0.3f, 1.9f, 0.0f), 0.04f);
    kkh_model *model = specimen_rig(&doll, NULL);
    const kkh_body *body = kkh_model_body(model);
    for (size_t vertex = first; vertex < body->vertex_count; vertex++) {
        assert_int_equal(body->joints[4 * vertex], KKH_UAL_HAND_R);
        assert_true(body->weights[4 * vertex] == 1.0f);
    }
    kkh_model_destroy(model);
    specimen_release(&doll);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_skin_bends_as_an_artists_does),
                                       cmocka_unit_test(a_jog_tears_nothing_and_fingers_are_found),
                                       cmocka_unit_test(a_spear_goes_whole_to_its_hand)};
    return RUN_TESTS(tests);
}
