#include "anim/posing.h"

#include "body/ual.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

kkh_look *look_of(physique which)
{
    static const struct {
        const char *slider;
        float values[PHYSIQUES];
    } settings[] = {{"macrodetails/Gender", {0.0f, 1.0f, 1.0f}},
                    {"macrodetails-height/Height", {0.25f, 0.75f, 0.5f}},
                    {"macrodetails-universal/Weight", {0.4f, 0.4f, 1.0f}},
                    {"macrodetails-universal/Muscle", {0.5f, 0.6f, 0.2f}},
                    {"hip/hip-scale-horiz-decr|incr", {0.0f, 0.0f, 0.7f}},
                    {"torso/torso-scale-horiz-decr|incr", {0.0f, 0.0f, 0.3f}}};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    for (size_t at = 0; at < KKH_COUNT_OF(settings); at++)
        assert_int_equal(kkh_look_set(look, settings[at].slider, settings[at].values[which]), KKH_OK);
    return look;
}

static void *made(void *thing, const kkh_error *error)
{
    if (!thing)
        fail_msg("%s", error->message);
    return thing;
}

kkh_human *bake_bare(physique which, kkh_bake_options options)
{
    kkh_error error;
    kkh_look *look = look_of(which);
    options.size = sizeof options;
    options.flags |= KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    kkh_human *human = kkh_bake(look, &options, &error);
    kkh_look_destroy(look);
    return made(human, &error);
}

kkh_clips *must_load_clips(const char *path)
{
    kkh_error error;
    if (path)
        return made(kkh_clips_load(test_shared_path("data/%s", path).text, NULL, &error), &error);
    kkh_clips *clips = made(kkh_clips_builtin(NULL, &error), &error);
    for (uint32_t clip = 0; clip < clips->clip_count; clip++)
        ((kkh_clip *)clips->clips)[clip].gait = NULL;
    return clips;
}

kkh_model *must_load_model(const char *path)
{
    kkh_error error;
    const kkh_load_options options = {.size = sizeof options, .flags = KKH_LOAD_ANY_SKELETON};
    return made(kkh_model_load(test_shared_path("data/%s", path).text, &options, &error), &error);
}

kkh_motion *must_bind(const kkh_clips *clips, const char *name, const kkh_body *body, uint32_t flags)
{
    kkh_error error;
    const kkh_motion_options options = {.size = sizeof options, .flags = flags};
    return made(kkh_motion_bind(clips, kkh_clips_find(clips, name), body, &options, &error), &error);
}

void pose_update(posed *pose)
{
    kkh_pose_joint_matrices(pose->rig, pose->local, pose->matrices);
}

void pose_at_rest(posed *pose, const kkh_rig *rig)
{
    assert_true(rig->joint_count <= MOST_JOINTS);
    pose->rig = rig;
    memcpy(pose->local, rig->rest, rig->joint_count * sizeof *rig->rest);
    pose_update(pose);
}

void pose_by_motion(posed *pose, const kkh_rig *rig, const kkh_motion *motion, float time)
{
    kkh_error error;
    pose_at_rest(pose, rig);
    assert_ok(kkh_motion_sample(motion, rig, time, KKH_PLAY_CLAMP, pose->local, &error), error);
    pose_update(pose);
}

void pose_by_clip(posed *pose, const kkh_clips *clips, const char *name, float time)
{
    pose_at_rest(pose, &clips->skeleton);
    kkh_clip_sample(&clips->skeleton, &clips->clips[kkh_clips_find(clips, name)], time, pose->local);
    pose_update(pose);
}

void pose_by_rotations(posed *pose, const kkh_rig *rig, const posed *source)
{
    pose_at_rest(pose, rig);
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        if (kkh_ual_is_leaf((uint32_t)joint))
            continue;
        const uint32_t from = kkh_rig_find_joint(source->rig, kkh_ual_def_names[joint]);
        assert_int_not_equal(from, KKH_NONE);
        memcpy(pose->local[joint].rotation, source->local[from].rotation, sizeof pose->local->rotation);
    }
    pose_update(pose);
}

typedef struct naming {
    const char *sides[2];
    const char *names[LANDMARKS]; /* a # stands for the side */
} naming;

static const naming namings[] = {
    {{"l", "r"},
     {"pelvis", "spine_03", "Head", "clavicle_#", "upperarm_#", "lowerarm_#", "hand_#", "index_01_#",
      "middle_01_#", "pinky_01_#", "thigh_#", "calf_#", "foot_#", "ball_#"}},
    {{"L", "R"},
     {"DEF-hips", "DEF-spine.003", "DEF-head", "DEF-shoulder.#", "DEF-upper_arm.#", "DEF-forearm.#",
      "DEF-hand.#", "DEF-f_index.01.#", "DEF-f_middle.01.#", "DEF-f_pinky.01.#", "DEF-thigh.#", "DEF-shin.#",
      "DEF-foot.#", "DEF-toe.#"}},
    {{"L", "R"},
     {"root", "spine01", "head", "clavicle.#", "upperarm01.#", "lowerarm01.#", "wrist.#", "finger2-1.#",
      "finger3-1.#", "finger5-1.#", "upperleg01.#", "lowerleg01.#", "foot.#", "toe2-1.#"}},
    {{"Left", "Right"},
     {"Hips", "Spine1", "Head", "#Shoulder", "#Arm", "#ForeArm", "#Hand", "", "", "", "#UpLeg", "#Leg",
      "#Foot", "#ToeBase"}}};

static uint32_t named_joint(const kkh_rig *rig, const naming *style, landmark which, size_t side)
{
    const char *pattern = style->names[which];
    const size_t before = strcspn(pattern, "#");
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s%s%s", (int)before, pattern,
                   pattern[before] ? style->sides[side] : "", pattern[before] ? pattern + before + 1 : "");
    return kkh_rig_find_joint(rig, name);
}

uint32_t landmark_joint(const kkh_rig *rig, landmark which, size_t side)
{
    for (size_t style = 0; style < KKH_COUNT_OF(namings); style++)
        if (named_joint(rig, &namings[style], SHOULDER, 0) != KKH_NONE)
            return named_joint(rig, &namings[style], which, side);
    return KKH_NONE;
}

static const float *matrix_of(const posed *pose, landmark which, size_t side)
{
    const uint32_t joint = landmark_joint(pose->rig, which, side);
    assert_int_not_equal(joint, KKH_NONE);
    return pose->matrices + 16 * (size_t)joint;
}

kkh_vec3 place_of(const posed *pose, landmark which, size_t side)
{
    return kkh_v3_at(matrix_of(pose, which, side) + 12, 0);
}

kkh_vec3 bone_of(const posed *pose, landmark from, landmark to, size_t side)
{
    return kkh_v3_sub(place_of(pose, to, side), place_of(pose, from, side));
}

static kkh_quat rotation_of(const float *matrix)
{
    return kkh_quat_from_axes(kkh_v3_unit(kkh_v3_at(matrix, 0)), kkh_v3_unit(kkh_v3_at(matrix + 4, 0)),
                              kkh_v3_unit(kkh_v3_at(matrix + 8, 0)));
}

kkh_quat change_of(const posed *pose, const posed *rest, landmark which, size_t side)
{
    return kkh_quat_mul(rotation_of(matrix_of(pose, which, side)),
                        kkh_quat_inverse(rotation_of(matrix_of(rest, which, side))));
}

float degrees_between(kkh_vec3 one, kkh_vec3 other)
{
    return atan2f(kkh_v3_length(kkh_v3_cross(one, other)), kkh_v3_dot(one, other)) * 180.0f / KKH_PI;
}

float degrees_apart(kkh_quat one, kkh_quat other)
{
    const kkh_quat gap = kkh_quat_mul(one, kkh_quat_inverse(other));
    return atan2f(kkh_v3_length(kkh_v3(gap.x, gap.y, gap.z)), fabsf(gap.w)) * 360.0f / KKH_PI;
}

float *skin_positions(const kkh_body *body, const posed *pose)
{
    kkh_error error;
    float matrices[16 * MOST_JOINTS];
    kkh_pose_skinning_matrices(body->rig, pose->local, matrices);
    const kkh_skinning job = {.size = sizeof job,
                              .matrices = matrices,
                              .positions = malloc(3 * sizeof(float) * body->vertex_count)};
    assert_ok(kkh_skin(body, &job, &error), error);
    return job.positions;
}

void lowest_points(const kkh_body *body, const posed *pose, float heights[2])
{
    float *positions = skin_positions(body, pose);
    heights[0] = heights[1] = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        float *height = &heights[body->positions[3 * vertex] < 0.0f];
        *height = kkh_min(positions[3 * vertex + 1], *height);
    }
    free(positions);
}

void test_at_most(float value, float bound, const char *what, const char *file, int line)
{
    if (!(value <= bound))
        fail_msg("%s:%d: %s is %g, over %g", file, line, what, (double)value, (double)bound);
}
