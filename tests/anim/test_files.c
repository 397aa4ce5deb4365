/* Clips and characters as people save them. Each must play as its plain twin does. */
#include "anim/posing.h"

#include "body/roles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUN_CAPTURE ("data/" CMU_RUN)

typedef struct heard {
    char text[2048];
} heard;

static void hear(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)kind;
    (void)subject;
    heard *notes = user;
    const size_t length = strlen(notes->text);
    (void)snprintf(notes->text + length, sizeof notes->text - length, "%s\n", message);
}

static char *read_shared(const char *path)
{
    return test_read_file(test_shared_path("%s", path).text, NULL);
}

/* Frees the text. `notes` may be NULL. */
static kkh_clips *load_text(char *text, heard *notes, kkh_load_options options)
{
    kkh_error error;
    options.size = sizeof options;
    options.reporter = (kkh_reporter){notes ? hear : NULL, notes};
    kkh_clips *clips = kkh_clips_load_memory(text, strlen(text), &options, &error);
    free(text);
    if (!clips)
        fail_msg("%s", error.message);
    return clips;
}

static kkh_clips *load_case(const char *path, heard *notes)
{
    kkh_error error;
    const kkh_load_options options = {.size = sizeof options, .reporter = {notes ? hear : NULL, notes}};
    kkh_clips *clips = kkh_clips_load(test_shared_path("%s", path).text, &options, &error);
    if (!clips)
        fail_msg("%s", error.message);
    return clips;
}

/* The furthest that any joint of the body is apart in the two clips, in metres. It destroys both sets. */
static float play_gap(kkh_clips *one, kkh_clips *other)
{
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_motion *motions[2] = {must_bind(one, kkh_clips_name(one, 0), body, 0),
                              must_bind(other, kkh_clips_name(other, 0), body, 0)};
    assert_within(kkh_clips_duration(one, 0), kkh_clips_duration(other, 0), 0.001f);
    float worst = 0.0f;
    for (int moment = 0; moment <= 20; moment++) {
        posed poses[2];
        for (size_t at = 0; at < 2; at++)
            pose_by_motion(&poses[at], body->rig, motions[at],
                           (float)moment / 20.0f * kkh_motion_describe(motions[at])->duration);
        for (size_t joint = 0; joint < body->rig->joint_count; joint++)
            worst = kkh_max(worst, kkh_v3_distance(kkh_v3_at(poses[0].matrices + 16 * joint + 12, 0),
                                                   kkh_v3_at(poses[1].matrices + 16 * joint + 12, 0)));
    }
    kkh_motion_destroy(motions[0]);
    kkh_motion_destroy(motions[1]);
    kkh_human_destroy(human);
    kkh_clips_destroy(one);
    kkh_clips_destroy(other);
    return worst;
}

static void each_plays_as_its_plain_twin(void **state)
{
    (void)state;
    static const char *const twins[][2] = {{"cases/posed_rest_skinned.gltf", "cases/control.gltf"},
                                           {"cases/posed_rest.gltf", "cases/control.gltf"},
                                           {"cases/loose_feet.gltf", "cases/control.gltf"},
                                           {"cases/names_rigify.gltf", "cases/control_look.gltf"},
                                           {"cases/names_vroid.vrma", "cases/control_look.gltf"},
                                           {"cases/names_cc.gltf", "cases/control_look.gltf"},
                                           {"cases/names_daz.gltf", "cases/control_look.gltf"},
                                           {"cases/names_leg_knee.gltf", "cases/control_look.gltf"},
                                           {"cases/names_smpl.bvh", RUN_CAPTURE},
                                           {"cases/root_relative.bvh", RUN_CAPTURE},
                                           {"cases/frame_time_in_ms.bvh", RUN_CAPTURE}};
    for (size_t at = 0; at < KKH_COUNT_OF(twins); at++)
        assert_at_most(play_gap(load_case(twins[at][0], NULL), load_case(twins[at][1], NULL)), 0.001f,
                       twins[at][0]);
    assert_true(play_gap(load_case("cases/control.gltf", NULL), load_case("cases/control_look.gltf", NULL)) >
                0.02f);
}

static void a_zero_pose_need_not_be_a_humans(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *clips = load_case("cases/arms_along_y.bvh", NULL);
    kkh_motion *motion = must_bind(clips, "arms_along_y", body, 0);
    posed rest, pose;
    pose_at_rest(&rest, body->rig);
    pose_by_motion(&pose, body->rig, motion, 0.2f);
    for (size_t side = 0; side < 2; side++) {
        assert_at_most(degrees_apart(change_of(&pose, &rest, CLAVICLE, side), KKH_QUAT_IDENTITY), 0.1f,
                       "the shrug");
        assert_at_most(
            degrees_between(bone_of(&pose, SHOULDER, WRIST, side), kkh_v3(side ? -1.0f : 1.0f, 0, 0)), 0.1f,
            "the arm's angle from a T");
    }
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

/* Every bone lies along X, and the frames unfold a T whose head nods in the second. */
static void a_zero_pose_may_be_a_heap(void **state)
{
    (void)state;
    char *text = malloc(4096);
    size_t length = (size_t)snprintf(
        text, 4096,
        "HIERARCHY\nROOT Hips { OFFSET 0 92 0 CHANNELS 1 Zrotation\nJOINT Chest { OFFSET 30 0 0\n"
        "JOINT Neck { OFFSET 24 0 0\nJOINT Head { OFFSET 10 0 0 CHANNELS 1 Yrotation } }\n");
    for (int limb = 0; limb < 4; limb++)
        length += (size_t)snprintf(text + length, 4096 - length,
                                   "JOINT %s_%c { OFFSET %d %d 0 CHANNELS 1 Zrotation\nJOINT b { OFFSET %d 0 "
                                   "0\nJOINT c { OFFSET %d 0 0 } } }%s\n",
                                   limb < 2 ? "UpperArm" : "UpperLeg", "LR"[limb % 2], limb < 2 ? 18 : 0,
                                   (limb < 2 ? 17 : 9) * (limb % 2 ? 1 : -1), limb < 2 ? 28 : 42,
                                   limb < 2 ? 25 : 42, limb % 2 ? " }" : "");
    (void)snprintf(text + length, 4096 - length,
                   "MOTION\nFrames: 2\nFrame Time: 1\n90 0 -90 90 180 180\n90 -30 -90 90 180 180\n");
    heard notes = {""};
    kkh_clips *clips = load_text(text, &notes, (kkh_load_options){0});
    assert_contains(notes.text, "straightest frame");
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_motion *motion = must_bind(clips, "clip0", body, 0);
    posed rest, pose;
    pose_at_rest(&rest, body->rig);
    pose_by_motion(&pose, body->rig, motion, 1.0f);
    assert_within(degrees_apart(change_of(&pose, &rest, HEAD, 0), KKH_QUAT_IDENTITY), 30.0f, 0.1f);
    assert_at_most(degrees_between(bone_of(&pose, SHOULDER, WRIST, 0), kkh_v3(1, 0, 0)), 0.1f,
                   "the arm's angle");
    assert_at_most(degrees_between(bone_of(&pose, HIP, ANKLE, 1), kkh_v3(0, -1, 0)), 0.1f, "the leg's angle");
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

static void a_skin_saved_in_a_pose_loads_at_its_rest(void **state)
{
    (void)state;
    const kkh_load_options options = {.size = sizeof options, .flags = KKH_LOAD_ANY_SKELETON};
    kkh_mesh *meshes[2];
    kkh_model *models[2];
    for (size_t at = 0; at < 2; at++) {
        const test_path path = test_shared_path("cases/%s_skinned.gltf", at ? "control" : "posed_rest");
        meshes[at] = kkh_mesh_load(path.text, NULL, NULL);
        models[at] = kkh_model_load(path.text, &options, NULL);
        assert_true(meshes[at] && models[at]);
    }
    for (size_t at = 0; at < 3 * (size_t)meshes[1]->vertex_count; at++) {
        assert_within(meshes[0]->positions[at], meshes[1]->positions[at], 1e-5f);
        assert_within(kkh_model_body(models[0])->positions[at], meshes[1]->positions[at], 1e-5f);
    }
    for (size_t at = 0; at < 16 * (size_t)kkh_model_body(models[1])->rig->joint_count; at++)
        assert_within(kkh_model_body(models[0])->rig->inverse_bind[at],
                      kkh_model_body(models[1])->rig->inverse_bind[at], 1e-5f);
    for (size_t at = 0; at < 2; at++) {
        kkh_mesh_destroy(meshes[at]);
        kkh_model_destroy(models[at]);
    }
}

static const char *role_in(const kkh_clips *clips, const char *role)
{
    const uint32_t joint = kkh_rig_find_role(kkh_clips_rig(clips), role);
    return joint == KKH_NONE ? "" : kkh_clips_rig(clips)->names[joint];
}

/* The names put left for right, so only the file's own map is right. */
static void human_bones_and_then_the_games_map_decide(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {"J_Bip_L_", "J_Bip_X_"}, {"J_Bip_R_", "J_Bip_L_"}, {"J_Bip_X_", "J_Bip_R_"}};
    size_t size = 0;
    char *bytes = test_read_file(test_shared_path("cases/names_vroid.vrma").text, &size);
    for (size_t at = 0; at < KKH_COUNT_OF(swaps); at++)
        for (size_t from = 0; from + strlen(swaps[at][0]) <= size; from++)
            if (memcmp(bytes + from, swaps[at][0], strlen(swaps[at][0])) == 0)
                memcpy(bytes + from, swaps[at][1], strlen(swaps[at][0]));
    kkh_clips *clips = kkh_clips_load_memory(bytes, size, NULL, NULL);
    free(bytes);
    assert_string_equal(role_in(clips, "hand_l"), "J_Bip_R_Hand");
    assert_at_most(play_gap(clips, load_case("cases/control_look.gltf", NULL)), 0.001f, "the gap");

    kkh_joint_role map[] = {{"HEAD", "J_Bip_C_Neck"}, {NULL, NULL}};
    const kkh_load_options options = {.size = sizeof options, .joint_map = map};
    clips = kkh_clips_load(test_shared_path("cases/names_vroid.vrma").text, &options, NULL);
    assert_string_equal(role_in(clips, "head"), "J_Bip_C_Neck");
    assert_string_equal(role_in(clips, "neck_01"), "");
    kkh_clips_destroy(clips);

    kkh_error error;
    map[0].joint = "J_Bip_C_Nek";
    assert_null(kkh_clips_load(test_shared_path("cases/names_vroid.vrma").text, &options, &error));
    assert_contains(error.message, "did you mean \"J_Bip_C_Neck\"");
    map[0].role = "skull";
    assert_null(kkh_clips_load(test_shared_path("cases/names_vroid.vrma").text, &options, &error));
    assert_contains(error.message, "\"skull\" is no role");
}

typedef struct small_rig {
    bool hands;
    bool loose_feet;
    bool old_vrm; /* with humanBones as VRM 0.x has them, which make the neck the head */
} small_rig;

/* A skinned glTF with one triangle, and a clip that keeps still. */
static char *small_gltf(small_rig how)
{
    char *text = malloc(4096);
    size_t length = (size_t)snprintf(
        text, 4096,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,5]}],\"nodes\":[{\"children\":[1%s]},"
        "{\"translation\":[0,0.92,0],\"children\":[2,9,16]},{\"translation\":[0,0.3,0],\"children\":[3,6,13]}"
        ","
        "{\"translation\":[0,0.24,0],\"children\":[4]},{\"translation\":[0,0.1,0]},{\"mesh\":0,\"skin\":0}",
        how.loose_feet ? ",11,18" : "");
    for (int side = 0; side < 2; side++) {
        const char *sign = side ? "-" : "";
        const int at = 6 + 7 * side;
        length += (size_t)snprintf(
            text + length, 4096 - length,
            ",{\"translation\":[%s0.17,0.18,0],\"children\":[%d]},{\"translation\":[%s0.28,0,0],\"%s\":[%d]},"
            "{\"translation\":[%s0.252,0,0]},{\"translation\":[%s0.09,0,0],\"children\":[%d]},"
            "{\"translation\":[0,-0.42,0],\"%s\":[%d]},{\"translation\":[%s%s,0],\"children\":[%d]},{"
            "\"translation\":[0,-0.06,0.13]}",
            sign, at + 1, sign, how.hands ? "children" : "extras", at + 2, sign, sign, at + 4,
            how.loose_feet ? "extras" : "children", at + 5, sign, how.loose_feet ? "0.09,0.08" : "0,-0.42",
            at + 6);
    }
    (void)snprintf(text + length, 4096 - length,
                   "],\"skins\":[{\"joints\":[0,1,2,3,4,6,7,9,10,11,12,13,14,16,17,18,19%s]}],"
                   "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                   "\"accessors\":[{\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},{\"componentType\":"
                   "5126,\"count\":1,\"type\":\"SCALAR\"},"
                   "{\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"}],"
                   "\"animations\":[{\"samplers\":[{\"input\":1,\"output\":2}],\"channels\":[{\"sampler\":0,"
                   "\"target\":{\"node\":0,\"path\":\"translation\"}}]}]%s}",
                   how.hands ? ",8,15" : "",
                   how.old_vrm ? ",\"extensions\":{\"VRM\":{\"humanoid\":{\"humanBones\":[{\"bone\":\"head\","
                                 "\"node\":3},{\"bone\":\"leftEye\",\"node\":-1}]}}}"
                               : "");
    return text;
}

static void loose_feet_and_missing_hands_work_in_clips_and_characters(void **state)
{
    (void)state;
    const kkh_load_options options = {.size = sizeof options, .flags = KKH_LOAD_ANY_SKELETON};
    kkh_clips *walk = must_load_clips(NULL);
    kkh_vec3 expected[2];
    for (unsigned kind = 0; kind < 4; kind++) {
        const small_rig how = {.hands = kind < 2, .loose_feet = kind % 2};
        assert_at_most(play_gap(load_text(small_gltf(how), NULL, options),
                                load_text(small_gltf((small_rig){.hands = true}), NULL, options)),
                       0.001f, "the gap");
        kkh_error error;
        char *text = small_gltf(how);
        kkh_model *model = kkh_model_load_memory(text, strlen(text), &options, &error);
        free(text);
        if (!model)
            fail_msg("%s", error.message);
        const kkh_rig *rig = kkh_model_body(model)->rig;
        kkh_motion *motion = must_bind(walk, "walk", kkh_model_body(model), 0);
        posed pose;
        pose_by_motion(&pose, rig, motion, 0.2f);
        for (size_t at = 0; at < 2; at++) {
            const kkh_vec3 place = kkh_v3_at(
                pose.matrices + 16 * (size_t)kkh_rig_find_role(rig, at ? "ball_r" : "hand_l") + 12, 0);
            expected[at] = kind == 0 ? place : expected[at];
            assert_within(kkh_v3_distance(place, expected[at]), 0.0f, 0.001f);
        }
        kkh_motion_destroy(motion);
        kkh_model_destroy(model);
    }
    kkh_clips_destroy(walk);
    kkh_clips *clips = load_text(small_gltf((small_rig){.hands = true, .old_vrm = true}), NULL, options);
    assert_within(kkh_clips_rig(clips)->rest[kkh_rig_find_role(kkh_clips_rig(clips), "head")].translation[1],
                  0.24f, 1e-6f);
    kkh_clips_destroy(clips);
}

/* The run, with zeros for the numbers of some of its frames. */
static char *with_dropout(size_t first, size_t count)
{
    char *text = read_shared(RUN_CAPTURE);
    char *at = strchr(strstr(text, "Frame Time"), '\n') + 1;
    for (size_t frame = 0; frame < first + count; at++) {
        if (frame >= first && *at >= '1' && *at <= '9')
            *at = '0';
        frame += *at == '\n';
    }
    return text;
}

static void leaves_out_a_t_pose_and_dropouts_with_a_note(void **state)
{
    (void)state;
    heard notes = {""};
    kkh_clips *clips = load_case(RUN_CAPTURE, &notes);
    assert_within(kkh_clips_duration(clips, 0), 127.0f / 120.0f, 1e-4f);
    assert_contains(notes.text, "for 1 of its frames");
    assert_contains(notes.text, "drive nothing on a body: \"LeftFingerBase\", \"LThumb\"");
    assert_at_most(play_gap(clips, load_text(with_dropout(51, 3), &notes, (kkh_load_options){0})), 0.02f,
                   "the gap");
    assert_contains(notes.text, "for 4 of its frames");

    static const size_t ends[][2] = {{1, 1}, {128, 1}};
    for (size_t at = 0; at < KKH_COUNT_OF(ends); at++) {
        clips = load_text(with_dropout(ends[at][0], ends[at][1]), NULL, (kkh_load_options){0});
        assert_within(kkh_clips_duration(clips, 0), 126.0f / 120.0f, 1e-4f);
        kkh_clips_destroy(clips);
    }
    clips = load_text(read_shared(RUN_CAPTURE), NULL, (kkh_load_options){.flags = KKH_LOAD_EVERY_FRAME});
    assert_within(kkh_clips_duration(clips, 0), 128.0f / 120.0f, 1e-4f);
    kkh_clips_destroy(clips);

    notes.text[0] = '\0';
    kkh_clips_destroy(load_case("cases/frame_time_in_ms.bvh", &notes));
    assert_contains(notes.text, "is taken as milliseconds");
}

static void animators_clips_lose_no_frame(void **state)
{
    (void)state;
    static const char *const files[] = {("data/" UAL_LIBRARY), "data/ual/ue66/mannequin-34-clips.glb",
                                        "data/meshes/kaykit_rogue.glb"};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        heard notes = {""};
        kkh_clips_destroy(load_case(files[at], &notes));
        assert_null(strstr(notes.text, "of its frames"));
        assert_true(at == 2 || notes.text[0] == '\0');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plays_as_its_plain_twin),
        cmocka_unit_test(a_zero_pose_need_not_be_a_humans),
        cmocka_unit_test(a_zero_pose_may_be_a_heap),
        cmocka_unit_test(a_skin_saved_in_a_pose_loads_at_its_rest),
        cmocka_unit_test(human_bones_and_then_the_games_map_decide),
        cmocka_unit_test(loose_feet_and_missing_hands_work_in_clips_and_characters),
        cmocka_unit_test(leaves_out_a_t_pose_and_dropouts_with_a_note),
        cmocka_unit_test(animators_clips_lose_no_frame)};
    return RUN_TESTS(tests);
}
