/* Real clips on short, tall and heavy bodies, skinned files and a rigged mesh, measured against the clip's
 * own skeleton. It prints the worst figures, which docs/quality.md quotes. */
#include "anim/disguise.h"

#include <stdio.h>
#include <string.h>

enum {
    MOMENTS = 31, /* a prime, so that most fall between keys */
    BAKES = 3 * PHYSIQUES,
    SUBJECTS = BAKES + 3
};

typedef enum fault {
    SOLE, /* in millimetres, and the rest in degrees */
    LEG,
    ARM,
    SHRUG,
    HEAD_TIP,
    WRIST_TWIST,
    FAULTS
} fault;

typedef struct subjects {
    kkh_human *humans[BAKES];
    kkh_model *models[SUBJECTS - BAKES];
    const kkh_body *bodies[SUBJECTS];
} subjects;

/* A clip, and which feet it has on the floor at each moment. */
typedef struct trial {
    const kkh_clips *clips;
    const char *name;
    bool strict; /* whether slim bodies may spread their arms, and must not; their shoulders then drop too */
    float most_sole; /* the bounds that differ from clip to clip: a little over what is measured */
    float most_leg;
    bool planted[MOMENTS][2];
} trial;

static void load_subjects(subjects *all)
{
    all->models[0] = must_load_model("ual/base-characters/Superhero_Male_FullBody.gltf");
    all->models[1] = must_load_model("ual/ue66/mannequin-female.glb");
    kkh_mesh *mesh =
        kkh_mesh_load(test_shared_path("data/meshes/makehuman_male_muscle.obj").text, NULL, NULL);
    all->models[2] = kkh_autorig(mesh, NULL, NULL);
    assert_non_null(all->models[2]);
    kkh_mesh_destroy(mesh);
    for (size_t at = 0; at < BAKES; at++) {
        const size_t rig = at / PHYSIQUES;
        all->humans[at] =
            bake_bare((physique)(at % PHYSIQUES),
                      (kkh_bake_options){.skeleton = rig > 0 ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN,
                                         .rest_pose = rig == 2 ? KKH_REST_T : KKH_REST_AS_MODELLED});
    }
    for (size_t at = 0; at < SUBJECTS; at++)
        all->bodies[at] =
            at < BAKES ? kkh_human_body(all->humans[at]) : kkh_model_body(all->models[at - BAKES]);
}

static void release_subjects(subjects *all)
{
    for (size_t at = 0; at < BAKES; at++)
        kkh_human_destroy(all->humans[at]);
    for (size_t at = 0; at < SUBJECTS - BAKES; at++)
        kkh_model_destroy(all->models[at]);
}

static float time_of(const trial *run, size_t moment)
{
    const float end = kkh_clips_duration(run->clips, kkh_clips_find(run->clips, run->name));
    return end * (float)moment / (float)MOMENTS;
}

/* By the mannequin's own skin, which the artist saw. */
static void plant_by_mannequin(trial *run, const kkh_body *mannequin)
{
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        posed source, pose;
        float heights[2];
        pose_by_clip(&source, run->clips, run->name, time_of(run, moment));
        pose_by_rotations(&pose, mannequin->rig, &source);
        lowest_points(mannequin, &pose, heights);
        const float lift = place_of(&source, PELVIS, 0).y - place_of(&pose, PELVIS, 0).y;
        for (size_t side = 0; side < 2; side++)
            run->planted[moment][side] = heights[side] + lift < 0.005f;
    }
}

/* With no mesh, a foot is planted while its ankle or its ball keeps pace with the floor. */
static void plant_by_speed(trial *run, kkh_vec3 floor_velocity, float slowest)
{
    const float step = 1.0f / 60.0f;
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        posed before, after;
        const float time = kkh_max(time_of(run, moment), 0.5f * step);
        pose_by_clip(&before, run->clips, run->name, time - 0.5f * step);
        pose_by_clip(&after, run->clips, run->name, time + 0.5f * step);
        for (size_t side = 0; side < 2; side++) {
            run->planted[moment][side] = false;
            for (landmark joint = ANKLE; joint <= BALL; joint++) {
                const kkh_vec3 moved =
                    kkh_v3_sub(place_of(&after, joint, side), place_of(&before, joint, side));
                run->planted[moment][side] |=
                    kkh_v3_distance(kkh_v3_scale(moved, 1.0f / step), floor_velocity) < slowest;
            }
        }
    }
}

static void note(float *worst, fault kind, float size)
{
    worst[kind] = isnan(size) ? INFINITY : kkh_max(worst[kind], size);
}

static float bone_gap(const posed pair[2], landmark from, landmark to, size_t side)
{
    return degrees_between(bone_of(&pair[0], from, to, side), bone_of(&pair[1], from, to, side));
}

/* How far the collar bone has turned on the chest. */
static kkh_quat shrug_of(const posed *pose, const posed *rest, size_t side)
{
    return kkh_quat_mul(kkh_quat_inverse(change_of(pose, rest, CHEST, 0)),
                        change_of(pose, rest, CLAVICLE, side));
}

static kkh_vec3 palm_of(const posed *pose, size_t side)
{
    return kkh_v3_cross(bone_of(pose, WRIST, MIDDLE_KNUCKLE, side),
                        bone_of(pose, LITTLE_KNUCKLE, INDEX_KNUCKLE, side));
}

/* Each pair is the source and then the body. */
static void compare_poses(const posed now[2], const posed rest[2], float *worst)
{
    note(worst, HEAD_TIP,
         degrees_apart(change_of(&now[0], &rest[0], HEAD, 0), change_of(&now[1], &rest[1], HEAD, 0)));
    for (size_t side = 0; side < 2; side++) {
        note(worst, LEG, kkh_max(bone_gap(now, HIP, KNEE, side), bone_gap(now, KNEE, ANKLE, side)));
        note(worst, ARM, kkh_max(bone_gap(now, SHOULDER, ELBOW, side), bone_gap(now, ELBOW, WRIST, side)));
        note(worst, SHRUG,
             degrees_apart(shrug_of(&now[0], &rest[0], side), shrug_of(&now[1], &rest[1], side)));
        if (landmark_joint(now[0].rig, INDEX_KNUCKLE, side) != KKH_NONE)
            note(worst, WRIST_TWIST, degrees_between(palm_of(&now[0], side), palm_of(&now[1], side)));
    }
}

static void measure(const trial *run, const kkh_body *body, uint32_t flags, float *worst)
{
    kkh_motion *motion = must_bind(run->clips, run->name, body, flags);
    posed now[2], rest[2];
    pose_at_rest(&rest[0], &run->clips->skeleton);
    pose_at_rest(&rest[1], body->rig);
    size_t contacts = 0;
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        pose_by_clip(&now[0], run->clips, run->name, time_of(run, moment));
        pose_by_motion(&now[1], body->rig, motion, time_of(run, moment));
        compare_poses(now, rest, worst);
        float heights[2];
        lowest_points(body, &now[1], heights);
        for (size_t side = 0; side < 2; side++) {
            const float height = 1000.0f * (heights[side] - body->root[1]);
            note(worst, SOLE, run->planted[moment][side] ? fabsf(height) : -height);
            contacts += run->planted[moment][side];
        }
    }
    assert_true(contacts >= MOMENTS / 8);
    kkh_motion_destroy(motion);
}

static void check_trial(const trial *run, const subjects *all)
{
    static const char *const names[FAULTS] = {"sole", "leg", "arm", "shrug", "head", "wrist"};
    const float bounds[FAULTS] = {run->most_sole, run->most_leg, 0.1f, run->strict ? 4.5f : 0.1f, 0.1f, 0.1f};
    float worst[FAULTS] = {0.0f};
    for (size_t at = 0; at < SUBJECTS; at++) {
        const bool broad = at >= BAKES || at % PHYSIQUES == HEAVY_BODY;
        measure(run, all->bodies[at], broad || !run->strict ? KKH_MOTION_NO_ARM_SPREAD : 0, worst);
    }
    printf("%-14s", run->name);
    for (size_t kind = 0; kind < FAULTS; kind++)
        printf(" %s %5.2f", names[kind], (double)worst[kind]);
    printf("\n");
    for (size_t kind = 0; kind < FAULTS; kind++)
        assert_at_most(worst[kind], bounds[kind], names[kind]);
}

static void follows_uals_idle_walk_and_jog(void **state)
{
    (void)state;
    static const char *const names[] = {"Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"};
    static const float soles[] = {0.5f, 12.0f, 6.0f};
    static const float legs[] = {0.3f, 4.1f, 0.2f};
    subjects all;
    load_subjects(&all);
    kkh_clips *clips = must_load_clips(UAL_LIBRARY);
    kkh_model *mannequin = must_load_model(UAL_LIBRARY);
    for (size_t at = 0; at < KKH_COUNT_OF(names); at++) {
        trial run = {
            .clips = clips, .name = names[at], .strict = true, .most_sole = soles[at], .most_leg = legs[at]};
        plant_by_mannequin(&run, kkh_model_body(mannequin));
        check_trial(&run, &all);
    }
    kkh_model_destroy(mannequin);
    kkh_clips_destroy(clips);
    release_subjects(&all);
}

static void follows_a_capture(void **state)
{
    (void)state;
    subjects all;
    load_subjects(&all);
    kkh_clips *clips = must_load_clips(CMU_RUN);
    trial run = {.clips = clips,
                 .name = kkh_clips_name(clips, 0),

                 .most_sole = 2.5f,
                 .most_leg = 0.1f};
    plant_by_speed(&run, kkh_v3(0.0f, 0.0f, 0.0f), 9.0f); /* 0.5 m/s in CMU's unit, in a run at 3.5 */
    check_trial(&run, &all);
    kkh_clips_destroy(clips);
    release_subjects(&all);
}

static void follows_the_built_in_clips(void **state)
{
    (void)state;
    subjects all;
    load_subjects(&all);
    kkh_clips *clips = must_load_clips(NULL);
    for (uint32_t clip = 0; clip < 2; clip++) {
        trial run = {.clips = clips,
                     .name = clip ? "walk" : "idle",
                     .most_sole = 2.0f,
                     .most_leg = clip ? 4.1f : 1.2f};
        plant_by_speed(&run, kkh_v3(0.0f, 0.0f, clip ? -WALK_SPEED : 0.0f), 0.2f);
        check_trial(&run, &all);
    }
    kkh_clips_destroy(clips);
    release_subjects(&all);
}

/* As in an engine that binds tracks by name and drops their translations. */
static void uals_own_rotations_play_with_no_retargeting(void **state)
{
    (void)state;
    subjects all;
    load_subjects(&all);
    kkh_clips *clips = must_load_clips(UAL_LIBRARY);
    float worst[FAULTS] = {0.0f};
    posed now[2], rest[2];
    pose_at_rest(&rest[0], &clips->skeleton);
    for (size_t at = PHYSIQUES; at < BAKES; at++) {
        pose_at_rest(&rest[1], all.bodies[at]->rig);
        for (uint32_t clip = 0; clip < kkh_clips_count(clips); clip++) {
            pose_by_clip(&now[0], clips, kkh_clips_name(clips, clip), 0.4f * kkh_clips_duration(clips, clip));
            pose_by_rotations(&now[1], all.bodies[at]->rig, &now[0]);
            compare_poses(now, rest, worst);
        }
    }
    for (fault kind = LEG; kind < FAULTS; kind++)
        assert_at_most(worst[kind], 0.01f, "an angle");
    kkh_clips_destroy(clips);
    release_subjects(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_uals_idle_walk_and_jog),
                                       cmocka_unit_test(follows_a_capture),
                                       cmocka_unit_test(follows_the_built_in_clips),
                                       cmocka_unit_test(uals_own_rotations_play_with_no_retargeting)};
    return RUN_TESTS(tests);
}
