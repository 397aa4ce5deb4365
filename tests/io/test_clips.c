#include "anim/clip.h"
#include "checks.h"

/* Where a joint is in the file's own space, at a moment of its first clip. */
static kkh_vec3 place_of(const kkh_clips *clips, const char *name, float time)
{
    kkh_transform pose[KKH_MAX_JOINTS];
    kkh_frame frames[KKH_MAX_JOINTS];
    kkh_rig posed = clips->skeleton;
    kkh_clip_sample(&clips->skeleton, &clips->clips[0], time, pose);
    posed.rest = pose;
    kkh_rig_frames(&posed, frames);
    const uint32_t joint = kkh_rig_find_joint(&posed, name);
    assert_int_not_equal(joint, KKH_NONE);
    return frames[joint].origin;
}

static kkh_clips *load_text(const test_text *text)
{
    const kkh_load_options options = {.size = sizeof options, .name = "moves/arm.bvh"};
    kkh_error error;
    kkh_clips *clips = kkh_clips_load_memory(text->text, strlen(text->text), &options, &error);
    if (!clips)
        fail_msg("%s", error.message);
    return clips;
}

static void reads_linear_step_and_cubic_keys_with_or_without_a_skin(void **state)
{
    (void)state;
    test_text text = test_fixture("gltf/figure.gltf");
    for (int turn = 0; turn < 2; turn++) {
        kkh_clips *clips = load_text(&text);
        assert_string_equal(kkh_clips_name(clips, 0), "wave");
        assert_true(kkh_clips_duration(clips, 0) == 2.0f);
        /* Half way, the tangent of 8 cm/s has added 2 s x 8 x (1/8 - 1/2 + 1/2). */
        assert_near(place_of(clips, "DEF-hips", 1.0f), 0.0f, 0.95f, 0.02f);
        const float reach = 0.52f * sqrtf(0.5f);
        assert_near(place_of(clips, "DEF-hand.L", 1.0f), 0.18f + reach, 1.5f + reach, 0.02f);
        assert_int_equal(clips->clips[0].tracks[1].interpolation, KKH_KEYS_STEP);
        kkh_clips_destroy(clips);
        if (turn == 0)
            test_edit(&text, "\"skins\"", "\"unused\"");
    }
}

static void refuses_broken_animations(void **state)
{
    (void)state;
    static const spoiling spoilings[] = {
        {"\"animations\"", "\"unused\"", "no animations"},
        {"\"sampler\": 2", "\"sampler\": 3", "animation 0: a channel's sampler"},
        {"\"target\": {\"node\": ", "\"target\": {\"node\": 9", "uses node 98"},
        {"\"STEP\"", "\"BOUNCE\"", "no interpolation \"BOUNCE\""},
        {"\"STEP\"", "\"CUBICSPLINE\"", "2 times and 2 values"},
        {"\"rotation\"", "\"scale\"", "where 3 are needed"},
        {"\"bufferView\": 6,", "\"bufferView\": 3, \"byteOffset\": 8,", "do not ascend"}};
    check_spoilings("gltf/figure.gltf", try_clips, spoilings, KKH_COUNT_OF(spoilings));
    check_out_of_memory("gltf/figure.gltf", try_clips);
}

static void reads_a_bvh_however_it_is_saved(void **state)
{
    (void)state;
    static const char *const changes[][2] = {{"\n", "\r\n"},
                                             {"\n", " \r\r"},
                                             {"HIERARCHY", "\xEF\xBB\xBFhierarchy"},
                                             {"rotation", "ROTATION"},
                                             {"Arm\n\t{", "Arm{"},
                                             {"End Site", "End site"},
                                             {"Frames: ", "frames :"},
                                             {"Time: 0.5", "time:\t.5"},
                                             {"End Site", "EndSite"},
                                             {"HIERARCHY", "# by a tool\nHIERARCHY"},
                                             {"90 90 0", "90 90 0 # last\n\x1A"},
                                             {"1 8 4 ", "1 8 4\n"}};
    for (size_t at = 0; at < KKH_COUNT_OF(changes); at++) {
        test_text text = test_fixture("bvh/arm.bvh");
        test_edit_all(&text, changes[at][0], changes[at][1]);
        kkh_clips *clips = load_text(&text);
        assert_string_equal(kkh_clips_name(clips, 0), "arm");
        assert_near(place_of(clips, "Left Arm_End", 0.0f), 5.0f, 9.0f, 0.0f);
        /* Z turns the arm up, and then X, which is listed first, turns it forward. */
        assert_near(place_of(clips, "Left Arm_End", 0.5f), 3.0f, 8.0f, 7.0f);
        kkh_clips_destroy(clips);
    }
}

static void takes_a_joints_position_as_whole_or_as_a_change(void **state)
{
    (void)state;
    static const char *const frames[] = {"0 9 0 0 0 0 2 0 0\n0 9 0 0 0 0 2 1 0",
                                         "0 9 0 0 0 0 0 0 0\n0 9 0 0 0 0 0 1 0"};
    for (size_t at = 0; at < KKH_COUNT_OF(frames); at++) {
        test_text text = test_fixture("bvh/arm.bvh");
        test_edit(&text, "3 Xrotation Zrotation Yrotation", "3 Xposition Yposition Zposition");
        test_edit(&text, "0 9 0 0 0 0 0 0 0\n1 8 4 0 0 0 90 90 0", frames[at]);
        kkh_clips *clips = load_text(&text);
        assert_near(place_of(clips, "Left Arm", 0.5f), 2.0f, 10.0f, 0.0f);
        kkh_clips_destroy(clips);
    }
}

static void takes_channels_of_scale_that_scale_nothing(void **state)
{
    (void)state;
    test_text text = test_fixture("bvh/arm.bvh");
    test_edit(&text, "3 Xrotation Zrotation Yrotation", "5 Xrotation Xscale Zrotation Yrotation Zscale");
    test_edit(&text, "0 0 0\n1 8 4 0 0 0 90 90 0", "0 1 0 0 1\n1 8 4 0 0 0 90 1.0 90 0 1");
    kkh_clips *clips = load_text(&text);
    assert_near(place_of(clips, "Left Arm_End", 0.5f), 3.0f, 8.0f, 7.0f);
    kkh_clips_destroy(clips);
    kkh_error error;
    test_edit(&text, "1.0", "2");
    assert_null(kkh_clips_load_memory(text.text, strlen(text.text), NULL, &error));
    assert_contains(error.message, "\"Left Arm\" is scaled");
}

static void names_the_line_of_each_fault_in_a_bvh(void **state)
{
    (void)state;
    static const spoiling spoilings[] = {
        {"HIERARCHY", "SKELETON", "not a .glb, a .gltf or a BVH"},
        {"OFFSET 2 0 0", "OFFSET 2,0 0 0", "line 8: \"2,0\" is not a number"},
        {"CHANNELS 3", "CHANNELS 4", "line 10: \"End\" is not a position"},
        {"CHANNELS 3", "CHANNELS 2", "line 9: \"Yrotation\" does not belong"},
        {"3 Xrotation", "3 Yrotation", "line 9: the joint has Yrotation twice"},
        {"}\nMOTION", "MOTION", "line 15: \"MOTION\" does not belong"},
        {"Frames: 2", "Frames: 4000000000", "line 17: the file is too short"},
        {"Frames: 2", "Frames: 1", "line 20: there is more than the 1 frames"},
        {"Frames: 2", "Frames: 0", "no frames"},
        {"Time: 0.5", "Time: 0", "line 18: the frame time"},
        {"Time: 0.5", "Time: 1e6", "longer than the limit"},
        {"0 9 0 0 0 0 0 0 0", "0 9 0 0 0 0 0 0", "line 19: frame 1 does not have 9"},
        {"90 90 0", "90 90", "ends in frame 2 of 2"},
        {"90 90 0", "90 nan 0", "line 20"}};
    check_spoilings("bvh/arm.bvh", try_clips, spoilings, KKH_COUNT_OF(spoilings));
    check_out_of_memory("bvh/arm.bvh", try_clips);
}

static void reads_real_clips(void **state)
{
    (void)state;
    static const struct {
        const char *path, *head;
        uint32_t count;
    } files[] = {{"ual/def53/AnimationLibrary_Godot_Standard.gltf", "DEF-head", 46},
                 {"ual/def53/clips/Walk_Loop.glb", "DEF-head", 1},
                 {"ual/ue66/mannequin-34-clips.glb", "head", 34},
                 {"meshes/kaykit_rogue.glb", "head", 76},
                 {"bvh/makehuman_run01_pose.bvh", "head", 1},
                 {"bvh/cmu_09_03_run.bvh", "Head", 1}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        kkh_error error;
        kkh_clips *clips = kkh_clips_load(test_shared_path("data/%s", files[at].path).text, NULL, &error);
        if (!clips)
            fail_msg("%s", error.message);
        assert_int_equal(kkh_clips_count(clips), files[at].count);
        assert_true(kkh_v3_length(place_of(clips, files[at].head, 0.0f)) > 0.3f);
        if (strstr(files[at].path, "cmu")) {
            assert_true(fabsf(kkh_clips_duration(clips, 0) - 127.0f / 120.0f) < 1e-4f); /* with no T pose */
            assert_near(place_of(clips, "Hips", 0.0f), 0.5552f, 17.1131f, -23.0715f);
        }
        kkh_clips_destroy(clips);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_linear_step_and_cubic_keys_with_or_without_a_skin),
        cmocka_unit_test(refuses_broken_animations),
        cmocka_unit_test(reads_a_bvh_however_it_is_saved),
        cmocka_unit_test(takes_a_joints_position_as_whole_or_as_a_change),
        cmocka_unit_test(takes_channels_of_scale_that_scale_nothing),
        cmocka_unit_test(names_the_line_of_each_fault_in_a_bvh),
        cmocka_unit_test(reads_real_clips)};
    return RUN_TESTS(tests);
}
