/* The built-in clips on people of all ages and weights. */
#include "anim/posing.h"

#include <stdio.h>

enum {
    FRAMES = 48
};

typedef enum person_kind {
    YOUNG,
    ELDER,
    HEAVY,
    CHILD,
    PEOPLE
} person_kind;

typedef struct gait_figures {
    float seconds;
    float stride; /* in legs */
    float width;  /* between the ankles, in metres */
    float stoop;  /* of the chest, in degrees */
    float flight; /* the part of the loop with both feet off the floor */
    float depth;  /* of a sole in the floor, at most */
    float jolt;   /* the largest change in the hips' rise from one frame to the next */
} gait_figures;

static kkh_human *bake_person(person_kind kind)
{
    static const float ages[PEOPLE] = {0.5f, 0.97f, 0.5f, 0.1f};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_set(look, "macrodetails/Age", ages[kind]), KKH_OK);
    assert_int_equal(kkh_look_set(look, "macrodetails-universal/Weight", kind == HEAVY ? 1.0f : 0.5f),
                     KKH_OK);
    const kkh_bake_options options = {.size = sizeof options, .flags = KKH_BAKE_PLAIN_FACE};
    kkh_human *human = kkh_bake(look, &options, NULL);
    assert_non_null(human);
    kkh_look_destroy(look);
    return human;
}

static gait_figures measure(const kkh_clips *clips, const char *name, const kkh_body *body)
{
    kkh_motion *motion = must_bind(clips, name, body, 0);
    const kkh_motion_info *info = kkh_motion_describe(motion);
    posed rest, pose;
    pose_at_rest(&rest, body->rig);
    const float leg =
        kkh_v3_length(bone_of(&rest, HIP, KNEE, 0)) + kkh_v3_length(bone_of(&rest, KNEE, ANKLE, 0));
    gait_figures found = {.seconds = info->duration, .stride = info->ground_speed * info->duration / leg};
    float hips[FRAMES];
    for (size_t frame = 0; frame < FRAMES; frame++) {
        float soles[2];
        pose_by_motion(&pose, body->rig, motion, info->duration * (float)frame / FRAMES);
        lowest_points(body, &pose, soles);
        hips[frame] = place_of(&pose, PELVIS, 0).y;
        found.width += (place_of(&pose, ANKLE, 0).x - place_of(&pose, ANKLE, 1).x) / FRAMES;
        found.stoop += degrees_apart(change_of(&pose, &rest, CHEST, 0), KKH_QUAT_IDENTITY) / FRAMES;
        found.flight += kkh_min(soles[0], soles[1]) > 0.005f ? 1.0f / FRAMES : 0.0f;
        found.depth = kkh_max(found.depth, -kkh_min(soles[0], soles[1]));
    }
    for (size_t frame = 0; frame < FRAMES; frame++)
        found.jolt = kkh_max(
            found.jolt, fabsf(hips[frame] - 2.0f * hips[(frame + 1) % FRAMES] + hips[(frame + 2) % FRAMES]));
    printf("%-4s %.2f s, %.2f m/s, stride %.2f legs, width %.0f mm, flight %.0f%%, depth %.1f mm, jolt %.1f "
           "mm\n",
           name, (double)found.seconds, (double)info->ground_speed, (double)found.stride,
           1000.0 * (double)found.width, 100.0 * (double)found.flight, 1000.0 * (double)found.depth,
           1000.0 * (double)found.jolt);
    assert_at_most(found.depth, 0.005f, "the depth in the floor");
    assert_at_most(found.jolt, 0.012f, "the jolt");
    kkh_motion_destroy(motion);
    return found;
}

static void gaits_suit_age_and_weight(void **state)
{
    (void)state;
    kkh_clips *clips = kkh_clips_builtin(NULL, NULL);
    gait_figures walks[PEOPLE];
    for (person_kind kind = YOUNG; kind < PEOPLE; kind++) {
        kkh_human *human = bake_person(kind);
        walks[kind] = measure(clips, "walk", kkh_human_body(human));
        const gait_figures run = measure(clips, "run", kkh_human_body(human));
        const gait_figures idle = measure(clips, "idle", kkh_human_body(human));
        assert_true(walks[kind].flight == 0.0f && idle.flight == 0.0f && idle.stride == 0.0f);
        assert_true(run.stride / run.seconds > 2.0f * walks[kind].stride / walks[kind].seconds);
        assert_true(run.flight > 0.1f);
        kkh_human_destroy(human);
    }
    assert_true(walks[YOUNG].seconds == kkh_clips_duration(clips, kkh_clips_find(clips, "walk")));
    assert_true(walks[ELDER].stride < 0.75f * walks[YOUNG].stride &&
                walks[ELDER].stoop > walks[YOUNG].stoop + 8.0f);
    assert_true(walks[HEAVY].stride < 0.92f * walks[YOUNG].stride &&
                walks[HEAVY].width > walks[YOUNG].width + 0.04f);
    assert_true(walks[CHILD].seconds < 0.85f * walks[YOUNG].seconds);
    kkh_clips_destroy(clips);
}

static void shoulders_drop_as_the_arms_hang(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips("ual/def53/clips/Walk_Loop.glb");
    for (kkh_skeleton skeleton = KKH_SKELETON_MAKEHUMAN; skeleton <= KKH_SKELETON_UAL; skeleton++) {
        kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){.skeleton = skeleton});
        const kkh_body *body = kkh_human_body(human);
        float heights[2];
        for (size_t plain = 0; plain < 2; plain++) {
            kkh_motion *motion = must_bind(clips, "Walk_Loop", body, plain ? KKH_MOTION_NO_ARM_SPREAD : 0);
            posed pose;
            pose_by_motion(&pose, body->rig, motion, 0.3f);
            heights[plain] = place_of(&pose, SHOULDER, 0).y;
            kkh_motion_destroy(motion);
        }
        printf("the shoulder drops %.0f mm\n", 1000.0 * (double)(heights[1] - heights[0]));
        assert_within(heights[1] - heights[0], 0.02f, 0.012f);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gaits_suit_age_and_weight),
                                       cmocka_unit_test(shoulders_drop_as_the_arms_hang)};
    return RUN_TESTS(tests);
}
