/* A body in a game's world: root motion, feet on its ground, and a hand at its things. */
#include "anim/posing.h"

#include "body/roles.h"

#include <stdio.h>
#include <stdlib.h>

static kkh_frame stepped(kkh_frame body, const kkh_motion *motion, const kkh_rig *rig, float from, float to)
{
    kkh_error error;
    kkh_transform step;
    assert_ok(kkh_motion_step(motion, rig, from, to, KKH_PLAY_LOOP, &step, &error), error);
    return (kkh_frame){
        kkh_v3_add(body.origin, kkh_quat_rotate(body.rotation, kkh_v3_at(step.translation, 0))),
        kkh_quat_unit(kkh_quat_mul(body.rotation, kkh_quat_load(step.rotation)))};
}

static const kkh_frame start = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}};

/* Moved by its steps, a body must be where the clip that keeps its travel has it, but for where it starts. */
static void check_steps(const kkh_clips *clips, const char *name, const kkh_body *body, uint32_t flags,
                        float least_travel)
{
    kkh_motion *whole = must_bind(clips, name, body, 0);
    kkh_motion *motion = must_bind(clips, name, body, flags);
    const float duration = kkh_motion_describe(motion)->duration;
    kkh_frame frame = start;
    kkh_vec3 places[2][2][31];
    for (size_t moment = 0; moment <= 30; moment++) {
        const float time = duration * (float)moment / 30.0f;
        if (moment > 0)
            frame = stepped(frame, motion, body->rig, duration * (float)(moment - 1) / 30.0f, time);
        posed poses[2];
        pose_by_motion(&poses[0], body->rig, whole, time);
        pose_by_motion(&poses[1], body->rig, motion, time);
        for (size_t side = 0; side < 2; side++) {
            places[0][side][moment] = place_of(&poses[0], ANKLE, side);
            places[1][side][moment] =
                kkh_v3_add(frame.origin, kkh_quat_rotate(frame.rotation, place_of(&poses[1], ANKLE, side)));
            assert_within(kkh_v3_distance(places[1][side][moment], places[1][0][0]),
                          kkh_v3_distance(places[0][side][moment], places[0][0][0]), 0.003f);
        }
        const kkh_vec3 hips = place_of(&poses[1], PELVIS, 0);
        if (flags == KKH_MOTION_ROOT_MOTION)
            assert_at_most(kkh_v3_length(kkh_v3(hips.x, 0.0f, hips.z)), 0.6f,
                           "the hips' distance from the root");
    }
    assert_true(frame.origin.z > least_travel);

    /* Many small steps over the loop's end are one large one, and the way back undoes it. */
    frame = start;
    for (int at = 0; at < 37; at++)
        frame = stepped(frame, motion, body->rig, (0.4f + 0.1f * (float)at) * duration,
                        (0.4f + 0.1f * (float)(at + 1)) * duration);
    assert_within(kkh_v3_distance(frame.origin,
                                  stepped(start, motion, body->rig, 0.4f * duration, 4.1f * duration).origin),
                  0.0f, 0.002f);
    assert_within(kkh_v3_length(stepped(frame, motion, body->rig, 4.1f * duration, 0.4f * duration).origin),
                  0.0f, 0.002f);
    kkh_motion_destroy(whole);
    kkh_motion_destroy(motion);
}

static void steps_put_back_the_travel_that_was_taken_out(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    kkh_clips *library = must_load_clips(UAL_LIBRARY);
    kkh_clips *capture = must_load_clips(CMU_RUN);
    static const uint32_t flags[] = {KKH_MOTION_ROOT_MOTION, KKH_MOTION_IN_PLACE};
    for (size_t at = 0; at < KKH_COUNT_OF(flags); at++) {
        check_steps(library, "Roll_RM", kkh_human_body(human), flags[at], 2.0f);
        check_steps(capture, kkh_clips_name(capture, 0), kkh_human_body(human), flags[at], 3.0f);
    }
    kkh_clips_destroy(library);
    kkh_clips_destroy(capture);
    kkh_human_destroy(human);
}

/* The built-in walk, led round a quarter of a circle by its pelvis. */
static void a_step_turns_with_the_clip(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *clips = must_load_clips(NULL);
    float times[17], turns[17 * 4], places[17 * 3];
    const kkh_transform *rest = clips->skeleton.rest;
    const kkh_quat into_root = kkh_quat_inverse(kkh_quat_load(rest[KKH_UAL_ROOT].rotation));
    for (size_t key = 0; key <= 16; key++) {
        const float angle = 0.5f * KKH_PI * (float)key / 16.0f;
        times[key] = (float)key / 8.0f;
        const kkh_quat heading = kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), angle);
        kkh_quat_store(turns + 4 * key,
                       kkh_quat_mul(into_root, kkh_quat_mul(heading, kkh_ual_rest[KKH_UAL_PELVIS].rotation)));
        kkh_v3_put(
            places, key,
            kkh_quat_rotate(into_root, kkh_v3(2.0f - 2.0f * kkh_cos(angle),
                                              kkh_ual_rest[KKH_UAL_PELVIS].origin.y, 2.0f * kkh_sin(angle))));
    }
    const kkh_track tracks[] = {{KKH_UAL_PELVIS, KKH_TRACK_ROTATION, KKH_KEYS_LINEAR, 17, times, turns},
                                {KKH_UAL_PELVIS, KKH_TRACK_TRANSLATION, KKH_KEYS_LINEAR, 17, times, places}};
    const kkh_clip clip = {.name = "arc", .duration = 2.0f, .track_count = 2, .tracks = tracks};
    const kkh_clips set = {.skeleton = clips->skeleton, .clip_count = 1, .clips = &clip};
    check_steps(&set, "arc", body, KKH_MOTION_ROOT_MOTION, 1.0f);
    kkh_motion *motion = must_bind(&set, "arc", body, KKH_MOTION_ROOT_MOTION);
    assert_within(kkh_quat_rotate(stepped(start, motion, body->rig, 0.0f, 2.0f).rotation, kkh_v3(0, 0, 1)).x,
                  1.0f, 0.001f);
    assert_within(kkh_v3_length(stepped(start, motion, body->rig, 0.3f, 8.3f).origin), 0.0f, 0.01f);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

/* The median speed over the ground of the lower ankle, while the body is moved by its steps. */
static float usual_slide(const kkh_motion *motion, const kkh_rig *rig)
{
    const float frame_time = kkh_motion_describe(motion)->duration / 40.0f;
    size_t slower_than[100] = {0};
    for (int frame = 0; frame < 40; frame++) {
        posed before, after;
        pose_by_motion(&before, rig, motion, (float)frame * frame_time);
        pose_by_motion(&after, rig, motion, (float)(frame + 1) * frame_time);
        const kkh_vec3 step =
            stepped(start, motion, rig, (float)frame * frame_time, (float)(frame + 1) * frame_time).origin;
        const size_t side = place_of(&before, ANKLE, 1).y < place_of(&before, ANKLE, 0).y;
        const kkh_vec3 slide =
            kkh_v3_sub(kkh_v3_add(step, place_of(&after, ANKLE, side)), place_of(&before, ANKLE, side));
        for (size_t at = 0; at < 100; at++)
            slower_than[at] += kkh_v3_length(slide) / frame_time < 0.01f * (float)at;
    }
    size_t median = 0;
    while (median < 99 && slower_than[median] < 20)
        median++;
    return 0.01f * (float)median;
}

static void a_walk_on_the_spot_steps_over_the_ground(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    for (int real = 0; real < 2; real++) {
        kkh_clips *clips = must_load_clips(real ? UAL_LIBRARY : NULL);
        kkh_motion *walk = must_bind(clips, real ? "Walk_Loop" : "walk", body, KKH_MOTION_ROOT_MOTION);
        kkh_motion *idle = must_bind(clips, real ? "Idle_Loop" : "idle", body, KKH_MOTION_ROOT_MOTION);
        printf("a planted ankle slides at %.2f m/s\n", (double)usual_slide(walk, body->rig));
        assert_at_most(usual_slide(walk, body->rig), 0.15f, "the slide");
        assert_within(stepped(start, walk, body->rig, 0.0f, 3.0f).origin.z,
                      3.0f * kkh_motion_describe(walk)->ground_speed, 0.05f);
        assert_within(kkh_v3_length(stepped(start, idle, body->rig, 0.0f, 30.0f).origin), 0.0f, 1e-6f);
        kkh_motion_destroy(walk);
        kkh_motion_destroy(idle);
        kkh_clips_destroy(clips);
    }
    kkh_human_destroy(human);
}

/* A slope, or stairs that rise along +Z by 17 cm in each 30, with the body somewhere on them. */
typedef struct terrain {
    float rise_x, rise_z;
    bool stairs;
    float along;
    size_t probes;
} terrain;

static float height_at(const terrain *ground, float x, float z)
{
    if (ground->stairs)
        return copysignf(0.17f, ground->rise_z) *
               (floorf((z + ground->along) / 0.3f) - floorf(ground->along / 0.3f));
    return ground->rise_x * x + ground->rise_z * z;
}

static bool probe(void *user, const float point[3], float *height, float normal[3])
{
    terrain *ground = user;
    ground->probes++;
    *height = height_at(ground, point[0], point[2]);
    kkh_v3_put(normal, 0,
               ground->stairs ? kkh_v3(0, 1, 0) : kkh_v3_unit(kkh_v3(-ground->rise_x, 1, -ground->rise_z)));
    return true;
}

/* Each foot's least height over the ground. A step's edge is taken to be 1 cm further in or, with `generous`,
 * further out, since the aim is to be within that. */
static void sole_gaps(const kkh_body *body, const posed *pose, const terrain *ground, bool generous,
                      float gaps[2])
{
    float *positions = skin_positions(body, pose);
    const float shift = ground->stairs ? copysignf(0.01f, generous ? ground->rise_z : -ground->rise_z) : 0.0f;
    gaps[0] = gaps[1] = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 point = kkh_v3_at(positions, vertex);
        const size_t side = body->positions[3 * vertex] < 0.0f;
        if (body->positions[3 * vertex + 1] < 0.06f)
            gaps[side] = kkh_min(gaps[side], point.y - height_at(ground, point.x, point.z + shift));
    }
    free(positions);
}

static void feet_meet_slopes_and_stairs(void **state)
{
    (void)state;
    const float slope = 0.4663f; /* 25 degrees */
    terrain grounds[] = {{.rise_z = slope},
                         {.rise_z = -slope},
                         {.rise_x = slope},
                         {.rise_x = -0.33f, .rise_z = 0.33f},
                         {.rise_z = 1.0f, .stairs = true},
                         {.rise_z = -1.0f, .stairs = true}};
    float worst[2] = {0.0f, 0.0f}; /* on slopes and on stairs */
    size_t planted = 0;
    size_t misses = 0;
    kkh_clips *clips = must_load_clips(NULL);
    for (size_t kind = 0; kind < 2; kind++) {
        kkh_error error;
        kkh_human *human =
            bake_bare(kind ? TALL_BODY : SHORT_BODY, (kkh_bake_options){.skeleton = (kkh_skeleton)kind});
        const kkh_body *body = kkh_human_body(human);
        kkh_ik *ik = kkh_ik_create(body, NULL, &error);
        kkh_motion *motions[] = {must_bind(clips, "walk", body, 0), must_bind(clips, "idle", body, 0)};
        for (size_t moment = 0; moment < 23; moment++) {
            posed level;
            float before[2];
            pose_by_motion(&level, body->rig, motions[moment >= 20], 0.053f * (float)moment);
            sole_gaps(body, &level, &(terrain){0}, false, before);
            for (terrain *ground = grounds; ground < grounds + KKH_COUNT_OF(grounds); ground++) {
                posed pose = level;
                float over[2], under[2];
                ground->along = 0.07f * (float)moment;
                ground->probes = 0;
                assert_ok(kkh_ik_plant_feet(ik, pose.local, &(kkh_ground){probe, ground}, &error), error);
                assert_in_range(ground->probes, 6, 30);
                sole_gaps(body, &pose, ground, true, over);
                sole_gaps(body, &pose, ground, false, under);
                for (size_t side = 0; side < 2; side++) {
                    const float miss = kkh_max(before[side] < 0.003f ? over[side] : 0.0f, -under[side]);
                    worst[ground->stairs] = kkh_max(worst[ground->stairs], miss);
                    planted += before[side] < 0.003f;
                    misses += miss > 0.01f;
                }
            }
        }
        kkh_motion_destroy(motions[0]);
        kkh_motion_destroy(motions[1]);
        kkh_ik_destroy(ik);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
    printf("%zu planted feet, %zu misses; the worst is %.1f mm on slopes and %.1f mm on stairs\n", planted,
           misses, 1000.0 * (double)worst[0], 1000.0 * (double)worst[1]);
    assert_true(planted > 250);
    assert_int_equal(misses, 0);
}

static void a_hand_reaches_a_point(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips(NULL);
    for (size_t side = 0; side < 2; side++) {
        kkh_error error;
        test_heap heap = {0};
        const kkh_allocator allocator = test_allocator(&heap);
        kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){.skeleton = (kkh_skeleton)side});
        const kkh_body *body = kkh_human_body(human);
        kkh_ik *ik = kkh_ik_create(body, &allocator, &error);
        const size_t allocations = heap.allocations;
        kkh_motion *motion = must_bind(clips, "idle", body, 0);
        posed idle;
        pose_by_motion(&idle, body->rig, motion, 0.0f);
        static const kkh_vec3 offsets[] = {
            {0, 0, 0.4f}, {0.2f, -0.3f, 0.2f}, {-0.2f, 0.1f, 0.3f}, {0.1f, 0.4f, 0.15f}, {0, 0, 3.0f}};
        for (size_t at = 0; at < KKH_COUNT_OF(offsets); at++) {
            posed pose = idle;
            float point[3];
            kkh_v3_put(point, 0, kkh_v3_add(place_of(&idle, SHOULDER, side), offsets[at]));
            assert_ok(kkh_ik_reach(ik, pose.local, (kkh_ik_limb)side, point, 1.0f, &error), error);
            pose_update(&pose);
            if (offsets[at].z > 1.0f)
                assert_at_most(degrees_between(bone_of(&pose, SHOULDER, WRIST, side), offsets[at]), 1.0f,
                               "the aim");
            else
                assert_within(kkh_v3_distance(place_of(&pose, WRIST, side), kkh_v3_at(point, 0)), 0.0f,
                              0.001f);
            if (at == 0) /* the elbow hangs */
                assert_true(place_of(&pose, ELBOW, side).y < point[1] - 0.08f);
        }
        posed pose = idle;
        assert_int_equal(kkh_ik_reach(ik, pose.local, KKH_IK_LEFT_HAND, (float[]){NAN, 0, 0}, 1.0f, &error),
                         KKH_ERROR_ARGUMENT);
        assert_memory_equal(pose.local, idle.local, body->rig->joint_count * sizeof *pose.local);
        assert_int_equal(heap.allocations, allocations);
        kkh_ik_destroy(ik);
        assert_int_equal(heap.live_bytes, 0);
        kkh_motion_destroy(motion);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_put_back_the_travel_that_was_taken_out),
                                       cmocka_unit_test(a_step_turns_with_the_clip),
                                       cmocka_unit_test(a_walk_on_the_spot_steps_over_the_ground),
                                       cmocka_unit_test(feet_meet_slopes_and_stairs),
                                       cmocka_unit_test(a_hand_reaches_a_point)};
    return RUN_TESTS(tests);
}
