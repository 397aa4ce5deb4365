#include "anim/posing.h"

#include "body/ual.h"

#include <string.h>

typedef struct subject {
    kkh_human *human;
    const kkh_body *body;
    kkh_clips *clips;
} subject;

static subject load_subject(kkh_bake_options options)
{
    kkh_human *human = bake_bare(SHORT_BODY, options);
    return (subject){human, kkh_human_body(human), must_load_clips(NULL)};
}

static void release_subject(subject *who)
{
    kkh_clips_destroy(who->clips);
    kkh_human_destroy(who->human);
}

static kkh_quat turned_head(float degrees)
{
    return kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), degrees * KKH_PI / 180.0f);
}

/* A clip that turns the head from 0 to 60 degrees, with keys at 0, 0.51 and 1 s. */
static kkh_motion *bind_head_turn(const subject *who, kkh_interpolation interpolation)
{
    const float times[] = {0.0f, 0.51f, 1.0f};
    const bool cubic = interpolation == KKH_KEYS_CUBIC;
    float values[3 * 3 * 4] = {0.0f}; /* cubic keys get level tangents */
    for (size_t key = 0; key < 3; key++)
        kkh_quat_store(values + 4 * (cubic ? 3 * key + 1 : key),
                       kkh_quat_mul(kkh_quat_load(who->clips->skeleton.rest[KKH_UAL_HEAD].rotation),
                                    turned_head(key > 0 ? 60.0f : 0.0f)));
    const kkh_track track = {KKH_UAL_HEAD, KKH_TRACK_ROTATION, interpolation, 3, times, values};
    const kkh_clip clip = {"turn", 1.0f, 1, &track, NULL};
    const kkh_clips set = {.skeleton = who->clips->skeleton, .clip_count = 1, .clips = &clip};
    return must_bind(&set, "turn", who->body, 0);
}

static void keeps_linear_step_and_cubic_keys(void **state)
{
    (void)state;
    static const float times[] = {0.1275f, 0.255f, 0.508f, 0.511f};
    /* A cubic with level tangents has gone 5/32 of the way after a quarter of the time. */
    static const float expected[3][4] = {
        {15.0f, 30.0f, 59.8f, 60.0f}, {0.0f, 0.0f, 0.0f, 60.0f}, {9.1f, 30.0f, 60.0f, 60.0f}};
    subject who = load_subject((kkh_bake_options){0});
    posed rest, pose;
    pose_at_rest(&rest, who.body->rig);
    for (kkh_interpolation kind = KKH_KEYS_LINEAR; kind <= KKH_KEYS_CUBIC; kind++) {
        kkh_motion *motion = bind_head_turn(&who, kind);
        for (size_t at = 0; at < KKH_COUNT_OF(times); at++) {
            pose_by_motion(&pose, who.body->rig, motion, times[at]);
            assert_within(degrees_apart(change_of(&pose, &rest, HEAD, 0), KKH_QUAT_IDENTITY),
                          expected[kind][at], 0.2f);
        }
        kkh_motion_destroy(motion);
    }
    release_subject(&who);
}

static float pose_gap(const posed *one, const posed *other)
{
    float worst = 0.0f;
    for (size_t at = 0; at < 16 * (size_t)one->rig->joint_count; at++)
        worst = kkh_max(worst, fabsf(one->matrices[at] - other->matrices[at]));
    return worst;
}

static void loops_clamps_and_takes_a_part(void **state)
{
    (void)state;
    kkh_error error;
    subject who = load_subject((kkh_bake_options){0});
    const kkh_rig *rig = who.body->rig;
    posed one, other;
    for (uint32_t clip = 0; clip < kkh_clips_count(who.clips); clip++) {
        kkh_motion *motion = must_bind(who.clips, kkh_clips_name(who.clips, clip), who.body, 0);
        const kkh_motion_info *info = kkh_motion_describe(motion);
        assert_true(info->duration == kkh_clips_duration(who.clips, clip));
        assert_true(clip == 0 ? info->ground_speed == 0.0f : info->ground_speed > 0.7f);
        pose_by_motion(&one, rig, motion, -5.0f);
        pose_by_motion(&other, rig, motion, 100.0f);
        assert_at_most(pose_gap(&one, &other), 1e-3f, "the jump where the clip loops");
        pose_by_motion(&one, rig, motion, 0.3f);
        assert_true(pose_gap(&one, &other) > 1e-3f);
        for (int laps = -2; laps <= 2; laps += 4) {
            const float time = 0.3f + (float)laps * info->duration;
            assert_ok(kkh_motion_sample(motion, rig, time, KKH_PLAY_LOOP, other.local, &error), error);
            pose_update(&other);
            assert_at_most(pose_gap(&one, &other), 1e-4f, "a lap's difference");
        }
        const kkh_motion_options options = {.size = sizeof options, .start = 0.2f, .end = 0.7f};
        kkh_motion *part = kkh_motion_bind(who.clips, clip, who.body, &options, &error);
        assert_within(kkh_motion_describe(part)->duration, 0.5f, 1e-6f);
        pose_by_motion(&other, rig, part, 0.1f);
        assert_at_most(pose_gap(&one, &other), 1e-3f, "a part's difference");
        kkh_motion_destroy(part);
        kkh_motion_destroy(motion);
    }
    release_subject(&who);
}

static void blends_the_short_way_and_by_a_mask(void **state)
{
    (void)state;
    const kkh_rig rig = {.joint_count = 3};
    const float mask[] = {1.0f, 0.5f, 0.0f};
    kkh_transform pose[3], other[3];
    for (size_t joint = 0; joint < 3; joint++) {
        pose[joint] = (kkh_transform){{0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}};
        other[joint] = (kkh_transform){.translation = {4.0f, 1.0f, 0.0f}, .scale = {3.0f, 1.0f, 1.0f}};
        kkh_quat_store(other[joint].rotation, turned_head(40.0f - 360.0f));
    }
    kkh_pose_blend(&rig, pose, other, 0.5f, mask);
    for (size_t joint = 0; joint < 3; joint++) {
        assert_within(pose[joint].translation[0], 2.0f * mask[joint], 1e-6f);
        assert_within(pose[joint].scale[0], 1.0f + mask[joint], 1e-6f);
        assert_at_most(degrees_apart(kkh_quat_load(pose[joint].rotation), turned_head(20.0f * mask[joint])),
                       0.1f, "the blend's error");
    }
    kkh_pose_blend(&rig, pose, other, 7.0f, NULL);
    assert_within(pose[2].translation[0], 4.0f, 1e-6f);
}

static float lowest_point(const kkh_body *body, const posed *pose)
{
    float heights[2];
    lowest_points(body, pose, heights);
    return kkh_min(heights[0], heights[1]);
}

static void follows_a_reshape_without_binding_again(void **state)
{
    (void)state;
    kkh_error error;
    subject who = load_subject((kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    kkh_motion *motion = must_bind(who.clips, "walk", who.body, 0);
    kkh_look *look = look_of(TALL_BODY);
    assert_ok(kkh_reshape(who.human, look, NULL, &error), error);
    posed pose;
    for (int tenth = 0; tenth < 11; tenth++) {
        pose_by_motion(&pose, who.body->rig, motion, 0.1f * (float)tenth);
        assert_at_most(fabsf(lowest_point(who.body, &pose)), 0.03f, "the lower sole's height");
    }
    kkh_look_destroy(look);
    kkh_motion_destroy(motion);
    release_subject(&who);
}

static void check_standing(const kkh_body *body)
{
    kkh_error error;
    posed pose;
    pose_at_rest(&pose, body->rig);
    pose.local[0].translation[1] += 0.4f;
    for (size_t side = 0; side < 2; side++) { /* on tiptoe */
        float *rotation = pose.local[landmark_joint(body->rig, ANKLE, side)].rotation;
        kkh_quat_store(rotation, kkh_quat_mul(kkh_quat_load(rotation), (kkh_quat){0.28f, 0.0f, 0.0f, 0.96f}));
    }
    assert_ok(kkh_pose_stand(body, pose.local, &error), error);
    assert_within(lowest_point(body, &pose), 0.0f, 1e-5f);
}

static void stands_any_body_on_the_floor(void **state)
{
    (void)state;
    for (kkh_skeleton skeleton = KKH_SKELETON_MAKEHUMAN; skeleton <= KKH_SKELETON_UAL; skeleton++) {
        kkh_human *human = bake_bare(HEAVY_BODY, (kkh_bake_options){.skeleton = skeleton});
        check_standing(kkh_human_body(human));
        kkh_human_destroy(human);
    }
    kkh_model *model = must_load_model("ual/base-characters/Superhero_Male_FullBody.gltf");
    check_standing(kkh_model_body(model));
    kkh_model_destroy(model);
}

static void shoes_meet_the_floor(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look *look = look_of(SHORT_BODY);
    assert_ok(kkh_look_wear(look, "boots", NULL, &error), error);
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &options, &error);
    const kkh_body *body = kkh_human_body(human);
    assert_string_equal(body->surfaces[body->surface_count - 1].name, "boots");
    kkh_clips *clips = must_load_clips(NULL);
    kkh_motion *motion = must_bind(clips, "walk", body, 0);
    posed pose;
    for (int moment = 0; moment < 23; moment++) {
        pose_by_motion(&pose, body->rig, motion, 0.047f * (float)moment);
        assert_within(lowest_point(body, &pose), 0.0f, 0.005f);
    }
    check_standing(body);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void our_own_glb_comes_back_with_its_skeleton(void **state)
{
    (void)state;
    kkh_error error;
    subject who = load_subject((kkh_bake_options){0});
    kkh_buffer *file = kkh_body_save_glb_memory(who.body, NULL, &error);
    kkh_load_options options = {.size = sizeof options};
    assert_null(kkh_model_load_memory(kkh_buffer_data(file), kkh_buffer_size(file), &options, &error));
    assert_contains(error.message, "not skinned to UAL");
    options.flags = KKH_LOAD_ANY_SKELETON;
    kkh_model *model = kkh_model_load_memory(kkh_buffer_data(file), kkh_buffer_size(file), &options, &error);
    assert_non_null(model);
    const kkh_body *bodies[] = {who.body, kkh_model_body(model)};
    assert_int_equal(bodies[1]->rig->joint_count, who.body->rig->joint_count);
    posed poses[2];
    float heights[2][2];
    for (size_t at = 0; at < 2; at++) {
        kkh_motion *motion = must_bind(who.clips, "walk", bodies[at], 0);
        pose_by_motion(&poses[at], bodies[at]->rig, motion, 0.3f);
        lowest_points(bodies[at], &poses[at], heights[at]);
        kkh_motion_destroy(motion);
    }
    assert_within(heights[1][1], heights[0][1], 1e-4f); /* the foot in the air */
    assert_within(kkh_v3_distance(place_of(&poses[0], WRIST, 0), place_of(&poses[1], WRIST, 0)), 0.0f,
                  0.002f);
    kkh_model_destroy(model);
    kkh_buffer_destroy(file);
    release_subject(&who);
}

static void a_frame_allocates_nothing(void **state)
{
    (void)state;
    kkh_error error;
    test_heap heap = {0};
    const kkh_allocator allocator = test_allocator(&heap);
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){.allocator = allocator});
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *clips = kkh_clips_builtin(&allocator, &error);
    const size_t before_binding = heap.allocations;
    kkh_motion *motion = must_bind(clips, "walk", body, 0);
    kkh_clips_destroy(clips); /* which the motion must not need */
    const size_t allocations = heap.allocations;
    assert_true(allocations > before_binding);

    posed pose;
    pose_by_motion(&pose, body->rig, motion, 0.4f);
    kkh_pose_blend(body->rig, pose.local, body->rig->rest, 0.3f, NULL);
    assert_ok(kkh_pose_stand(body, pose.local, &error), error);
    assert_within(lowest_point(body, &pose), 0.0f, 1e-5f);
    assert_int_equal(heap.allocations, allocations);
    kkh_motion_destroy(motion);
    kkh_human_destroy(human);
    assert_int_equal(heap.live_bytes, 0);
}

/* Two keys that lie most of an hour apart. */
static void binding_and_export_cost_follow_the_keys(void **state)
{
    (void)state;
    kkh_error error;
    subject who = load_subject((kkh_bake_options){0});
    test_heap heap = {0};
    const kkh_load_options loading = {.size = sizeof loading, .allocator = test_allocator(&heap)};
    kkh_clips *clips = kkh_clips_load(test_shared_path("cases/frame_time_3500.bvh").text, &loading, &error);
    assert_non_null(clips);
    kkh_motion *motion = must_bind(clips, "frame_time_3500", who.body, 0);
    assert_in_range(kkh_motion_describe(motion)->key_count, 2, 25);
    assert_in_range(heap.peak_bytes, 1, 256 << 10);

    const kkh_motion *motions[] = {motion};
    size_t peaks[2];
    for (uint32_t count = 0; count < 2; count++) {
        test_heap writing = {0};
        const kkh_glb_options saving = {.size = sizeof saving,
                                        .allocator = test_allocator(&writing),
                                        .motions = motions,
                                        .motion_count = count};
        kkh_buffer *file = kkh_body_save_glb_memory(who.body, &saving, &error);
        assert_non_null(file);
        kkh_buffer_destroy(file);
        peaks[count] = writing.peak_bytes;
    }
    assert_in_range(peaks[1], 1, peaks[0] + (512 << 10));
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    release_subject(&who);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    size_t failures = 0;
    for (bool done = false; !done; failures += !done) {
        kkh_error error = {0};
        test_heap heap = {.fail_at = failures + 1};
        const kkh_allocator allocator = test_allocator(&heap);
        kkh_clips *clips = kkh_clips_builtin(&allocator, &error);
        kkh_motion *motion = clips ? kkh_motion_bind(clips, 1, kkh_human_body(human), NULL, &error) : NULL;
        done = motion != NULL;
        assert_true(done ? heap.allocations < heap.fail_at : error.code == KKH_ERROR_MEMORY);
        kkh_motion_destroy(motion);
        kkh_clips_destroy(clips);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(failures > 10);
    kkh_human_destroy(human);
}

static void refuses_bad_requests(void **state)
{
    (void)state;
    kkh_error error;
    subject who = load_subject((kkh_bake_options){0});
    const kkh_motion_options bad[] = {{.size = sizeof *bad, .flags = 64},
                                      {.size = sizeof *bad, .start = 9.0f},
                                      {.size = sizeof *bad, .start = NAN},
                                      {.size = sizeof *bad, .end = -1.0f}};
    for (size_t at = 0; at < KKH_COUNT_OF(bad); at++)
        assert_null(kkh_motion_bind(who.clips, 0, who.body, &bad[at], &error));
    assert_null(kkh_motion_bind(who.clips, KKH_NONE, who.body, NULL, &error));
    assert_null(kkh_motion_bind(NULL, 0, who.body, NULL, &error));
    assert_null(kkh_motion_bind(who.clips, 0, NULL, NULL, &error));

    kkh_motion *motion = must_bind(who.clips, "WALK", who.body, 0);
    posed pose;
    pose_at_rest(&pose, who.body->rig);
    assert_int_equal(kkh_motion_sample(motion, &who.clips->skeleton, 0.0f, KKH_PLAY_LOOP, pose.local, &error),
                     KKH_ERROR_MISMATCH);
    assert_int_equal(kkh_motion_sample(motion, pose.rig, NAN, KKH_PLAY_LOOP, pose.local, &error),
                     KKH_ERROR_ARGUMENT);
    assert_memory_equal(pose.local, pose.rig->rest, pose.rig->joint_count * sizeof *pose.local);
    kkh_motion_destroy(motion);
    release_subject(&who);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_linear_step_and_cubic_keys),
                                       cmocka_unit_test(loops_clamps_and_takes_a_part),
                                       cmocka_unit_test(blends_the_short_way_and_by_a_mask),
                                       cmocka_unit_test(follows_a_reshape_without_binding_again),
                                       cmocka_unit_test(stands_any_body_on_the_floor),
                                       cmocka_unit_test(shoes_meet_the_floor),
                                       cmocka_unit_test(our_own_glb_comes_back_with_its_skeleton),
                                       cmocka_unit_test(a_frame_allocates_nothing),
                                       cmocka_unit_test(binding_and_export_cost_follow_the_keys),
                                       cmocka_unit_test(each_allocation_may_fail),
                                       cmocka_unit_test(refuses_bad_requests)};
    return RUN_TESTS(tests);
}
