#include "anim/disguise.h"

#include "body/ual.h"

#include <stdlib.h>

/* Any saving of one walk must give the same poses. */
static void absorbs_names_unit_axes_roll_and_rest_pose(void **state)
{
    (void)state;
    const disguise disguises[] = {
        {.names = NAMES_DEF},
        {.names = NAMES_MIXAMO},
        {.names = NAMES_UNREAL},
        {.names = NAMES_CMU},
        {.unit = 0.01f},
        {.turn = {1.0f, 0.0f, 0.0f, 1.0f}}, /* Z up */
        {.turn = {0.0f, 1.0f, 0.0f, 0.0f}}, /* facing -Z */
        {.rolled = true},
        {.arms_down = 0.8f},
        {NAMES_MIXAMO, 0.01f, true, {1.0f, 0.0f, 0.0f, 1.0f}, true, 0.0f, false},
        {NAMES_UNREAL, 0.0254f, false, {0.5f, 0.5f, 0.5f, 0.5f}, true, 0.9f, false}};
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *plain = must_load_clips(NULL);
    kkh_motion *expected = must_bind(plain, "walk", body, 0);
    for (size_t at = 0; at < KKH_COUNT_OF(disguises); at++) {
        kkh_clips *clips = disguised_walk(disguises[at]);
        kkh_motion *motion = must_bind(clips, "walk", body, 0);
        for (int tenth = 0; tenth < 11; tenth++) {
            posed one, other;
            pose_by_motion(&one, body->rig, expected, 0.1f * (float)tenth);
            pose_by_motion(&other, body->rig, motion, 0.1f * (float)tenth);
            for (size_t joint = 0; joint < body->rig->joint_count; joint++) {
                const float angle = degrees_apart(kkh_quat_load(one.local[joint].rotation),
                                                  kkh_quat_load(other.local[joint].rotation));
                const float distance = kkh_v3_distance(kkh_v3_at(one.matrices + 16 * joint + 12, 0),
                                                       kkh_v3_at(other.matrices + 16 * joint + 12, 0));
                if (!(angle < 1.0f && distance < 0.003f))
                    fail_msg("disguise %zu: %s is %g degrees and %g m off", at, body->rig->names[joint],
                             (double)angle, (double)distance);
            }
        }
        kkh_motion_destroy(motion);
        kkh_clips_destroy(clips);
    }
    kkh_motion_destroy(expected);
    kkh_clips_destroy(plain);
    kkh_human_destroy(human);
}

static void finds_roles_on_every_skeleton(void **state)
{
    (void)state;
    static const char *const roles[] = {"pelvis",     "spine_03", "HEAD",  "clavicle_r",
                                        "upperarm_l", "hand_l",   "calf_r"};
    static const char *const expected[][KKH_COUNT_OF(roles)] = {
        {"root", "spine01", "head", "clavicle.R", "upperarm01.L", "wrist.L", "lowerleg01.R"},
        {"Hips", "Spine1", "Head", "RightShoulder", "LeftArm", "LeftHand", "RightLeg"},
        {"pelvis", "spine_03", "head", "clavicle_r", "upperarm_l", "hand_l", "calf_r"}};
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){0});
    kkh_clips *sets[] = {must_load_clips(CMU_RUN), disguised_walk((disguise){.names = NAMES_UNREAL})};
    const kkh_rig *rigs[] = {kkh_human_body(human)->rig, &sets[0]->skeleton, &sets[1]->skeleton};
    for (size_t rig = 0; rig < KKH_COUNT_OF(rigs); rig++)
        for (size_t role = 0; role < KKH_COUNT_OF(roles); role++)
            assert_int_equal(kkh_rig_find_role(rigs[rig], roles[role]),
                             kkh_rig_find_joint(rigs[rig], expected[rig][role]));
    assert_string_equal(rigs[0]->names[kkh_rig_find_role(rigs[0], "eye_r")], "eye.R");
    assert_int_equal(kkh_rig_find_role(rigs[1], "eye_r"), KKH_NONE);
    assert_int_equal(kkh_rig_find_role(rigs[0], "tail"), KKH_NONE);
    kkh_clips_destroy(sets[0]);
    kkh_clips_destroy(sets[1]);
    kkh_human_destroy(human);
}

static float leg_of(const posed *pose)
{
    return kkh_v3_length(bone_of(pose, HIP, KNEE, 0)) + kkh_v3_length(bone_of(pose, KNEE, ANKLE, 0));
}

/* The floor rises by 6 cm along the way, and the clip does not say where it is. */
static void grounds_a_captured_walk_and_scales_its_travel(void **state)
{
    (void)state;
    kkh_clips *clips = disguised_walk((disguise){.names = NAMES_CMU, .captured = true});
    const float seconds = kkh_clips_duration(clips, 0);
    for (physique which = SHORT_BODY; which < PHYSIQUES; which++) {
        kkh_human *human = bake_bare(which, (kkh_bake_options){0});
        const kkh_body *body = kkh_human_body(human);
        kkh_motion *motion = must_bind(clips, "walk", body, 0);
        posed first, pose;
        for (int moment = 0; moment <= 47; moment++) {
            float heights[2];
            pose_by_motion(&pose, body->rig, motion, seconds * (float)moment / 47.0f);
            lowest_points(body, &pose, heights);
            assert_at_most(fabsf(kkh_min(heights[0], heights[1])), 0.015f, "the lower sole's height");
        }
        pose_at_rest(&first, &clips->skeleton);
        const float speed = WALK_SPEED * leg_of(&pose) / leg_of(&first);
        pose_by_motion(&first, body->rig, motion, 0.0f);
        assert_at_most(fabsf(place_of(&first, PELVIS, 0).x), 0.05f, "the start's distance from the origin");
        assert_within(place_of(&pose, PELVIS, 0).z - place_of(&first, PELVIS, 0).z, speed * seconds, 0.01f);
        kkh_motion_destroy(motion);

        motion = must_bind(clips, "walk", body, KKH_MOTION_IN_PLACE);
        pose_by_motion(&pose, body->rig, motion, seconds);
        assert_at_most(kkh_v3_distance(place_of(&pose, PELVIS, 0), place_of(&first, PELVIS, 0)), 0.02f,
                       "the travel of a walk on the spot");
        assert_within(kkh_motion_describe(motion)->ground_speed, speed, 0.1f * speed);
        kkh_motion_destroy(motion);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

static float knee_bend(const posed *pose)
{
    return degrees_between(bone_of(pose, HIP, KNEE, 0), bone_of(pose, KNEE, ANKLE, 0));
}

/* Bending the legs to keep both feet down must not make a knee or the hips jump. */
static void grounding_is_smooth(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    for (int real = 0; real < 2; real++) {
        kkh_clips *clips = must_load_clips(real ? "ual/def53/clips/Walk_Loop.glb" : NULL);
        const char *name = real ? "Walk_Loop" : "walk";
        kkh_motion *motions[] = {must_bind(clips, name, body, 0),
                                 must_bind(clips, name, body, KKH_MOTION_NO_GROUNDING)};
        float bend = 0.0f;
        float rise = 0.0f;
        for (int frame = 0; frame < 80; frame++) {
            posed poses[2];
            for (size_t at = 0; at < 2; at++)
                pose_by_motion(&poses[at], body->rig, motions[at], (float)frame / 60.0f);
            const float new_bend = knee_bend(&poses[0]) - knee_bend(&poses[1]);
            const float new_rise = place_of(&poses[0], HIP, 0).y - place_of(&poses[1], HIP, 0).y;
            if (frame > 0) {
                assert_at_most(fabsf(new_bend - bend), 4.0f,
                               "a knee's added turn"); /* its own reaches 7 a frame */
                assert_at_most(fabsf(new_rise - rise), 0.008f, "the hips' added rise in a frame");
            }
            bend = new_bend;
            rise = new_rise;
        }
        kkh_motion_destroy(motions[0]);
        kkh_motion_destroy(motions[1]);
        kkh_clips_destroy(clips);
    }
    kkh_human_destroy(human);
}

/* How deep the left wrist is within the outline of the trunk and thighs, seen from the front. */
static float wrist_depth(const kkh_body *body, const kkh_motion *motion)
{
    posed pose;
    pose_by_motion(&pose, body->rig, motion, 0.0f);
    float *positions = skin_positions(body, &pose);
    const kkh_vec3 wrist = place_of(&pose, WRIST, 0);
    float side = 0.0f;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const uint16_t joint = body->joints[4 * vertex];
        if ((joint <= KKH_UAL_SPINE_03 || joint == KKH_UAL_THIGH_L) &&
            fabsf(positions[3 * vertex + 1] - wrist.y) < 0.03f)
            side = kkh_max(side, positions[3 * vertex]);
    }
    free(positions);
    return side - wrist.x;
}

static void spreads_the_arms_only_as_far_as_the_sides_need(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips(NULL);
    kkh_human *human = bake_bare(HEAVY_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    const kkh_body *body = kkh_human_body(human);
    kkh_motion *spread = must_bind(clips, "idle", body, 0);
    kkh_motion *plain = must_bind(clips, "idle", body, KKH_MOTION_NO_ARM_SPREAD);
    assert_true(wrist_depth(body, plain) > -0.02f); /* the wrist's own flesh is in the hip */
    assert_within(wrist_depth(body, spread), -0.05f, 0.025f);
    kkh_motion_destroy(spread);
    kkh_motion_destroy(plain);
    kkh_human_destroy(human);
    kkh_clips_destroy(clips);
}

static float turn_of(const posed *pose, const posed *before, const char *name)
{
    const uint32_t joint = kkh_rig_find_joint(pose->rig, name);
    return degrees_apart(kkh_quat_load(pose->local[joint].rotation),
                         kkh_quat_load(before->local[joint].rotation));
}

static void shares_a_hands_twist_along_the_forearm(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips(NULL);
    float turns[8];
    const float times[] = {0.0f, 1.0f};
    const kkh_quat rest = kkh_quat_load(clips->skeleton.rest[KKH_UAL_HAND_L].rotation);
    kkh_quat_store(turns, rest);
    kkh_quat_store(turns + 4, kkh_quat_mul(rest, kkh_quat_from_axis_angle(kkh_v3(0, 1, 0), KKH_PI / 2.0f)));
    const kkh_track track = {KKH_UAL_HAND_L, KKH_TRACK_ROTATION, KKH_KEYS_LINEAR, 2, times, turns};
    const kkh_clip clip = {"twist", 1.0f, 1, &track, NULL};
    clips->clips = &clip;
    clips->clip_count = 1;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_motion *motion = must_bind(clips, "twist", body, 0);
    posed before, after;
    pose_by_motion(&before, body->rig, motion, 0.0f);
    pose_by_motion(&after, body->rig, motion, 1.0f);
    assert_within(turn_of(&after, &before, "lowerarm01.L"), 22.5f, 3.0f);
    assert_within(turn_of(&after, &before, "lowerarm02.L"), 45.0f, 3.0f);
    assert_within(turn_of(&after, &before, "wrist.L"), 22.5f, 3.0f);
    assert_at_most(kkh_v3_distance(place_of(&after, WRIST, 0), place_of(&before, WRIST, 0)), 0.001f,
                   "the wrist's drift");
    kkh_motion_destroy(motion);
    kkh_human_destroy(human);
    kkh_clips_destroy(clips);
}

static void names_the_limbs_that_a_clip_lacks(void **state)
{
    (void)state;
    kkh_error error;
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){0});
    kkh_clips *clips = kkh_clips_load(test_source_path("tests/fixtures/bvh/arm.bvh").text, NULL, &error);
    assert_null(kkh_motion_bind(clips, 0, kkh_human_body(human), NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_MISMATCH);
    assert_contains(error.message, "thigh_l, calf_l, foot_l");
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(absorbs_names_unit_axes_roll_and_rest_pose),
                                       cmocka_unit_test(finds_roles_on_every_skeleton),
                                       cmocka_unit_test(grounds_a_captured_walk_and_scales_its_travel),
                                       cmocka_unit_test(grounding_is_smooth),
                                       cmocka_unit_test(spreads_the_arms_only_as_far_as_the_sides_need),
                                       cmocka_unit_test(shares_a_hands_twist_along_the_forearm),
                                       cmocka_unit_test(names_the_limbs_that_a_clip_lacks)};
    return RUN_TESTS(tests);
}
