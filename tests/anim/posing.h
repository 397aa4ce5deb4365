/* Bodies, clips and poses that the tests of animation share. Joints are found by their exact names, so that a
 * fault in the library's own matching cannot hide itself. */
#ifndef KKH_TESTS_ANIM_STAGE_H
#define KKH_TESTS_ANIM_STAGE_H

#include "support/support.h"

#include "anim/clip.h"
#include "base/error.h"
#include "body/transform.h"

typedef enum physique {
    SHORT_BODY,
    TALL_BODY,
    HEAVY_BODY,
    PHYSIQUES
} physique;

kkh_look *look_of(physique which);
/* Bare skin. The options' size and flags are completed here. */
kkh_human *bake_bare(physique which, kkh_bake_options options);

/* Each fails the test if the call does. `path` is under the outside data; NULL means the built-in clips
 * as they are keyed, so that no body changes them. */
kkh_clips *must_load_clips(const char *path);
kkh_model *must_load_model(const char *path);
kkh_motion *must_bind(const kkh_clips *clips, const char *name, const kkh_body *body, uint32_t flags);

#define UAL_LIBRARY "ual/def53/AnimationLibrary_Godot_Standard.gltf"
#define CMU_RUN "bvh/cmu_09_03_run.bvh"

enum {
    MOST_JOINTS = 192
};

typedef struct posed {
    const kkh_rig *rig;
    kkh_transform local[MOST_JOINTS];
    float matrices[16 * MOST_JOINTS]; /* from each joint's space to the model's */
} posed;

void pose_update(posed *pose); /* the matrices, from `local` */
void pose_at_rest(posed *pose, const kkh_rig *rig);
void pose_by_motion(posed *pose, const kkh_rig *rig, const kkh_motion *motion, float time);
void pose_by_clip(posed *pose, const kkh_clips *clips, const char *name, float time);
/* Copies local rotations by name, as an engine does with no retargeting. The rig has UAL's 65 joints. */
void pose_by_rotations(posed *pose, const kkh_rig *rig, const posed *source);

/* Joints that every skeleton here has, though CMU's lacks the knuckles. */
typedef enum landmark {
    PELVIS,
    CHEST,
    HEAD,
    CLAVICLE,
    SHOULDER,
    ELBOW,
    WRIST,
    INDEX_KNUCKLE,
    MIDDLE_KNUCKLE,
    LITTLE_KNUCKLE,
    HIP,
    KNEE,
    ANKLE,
    BALL,
    LANDMARKS
} landmark;

/* `side` is 0 for the left. KKH_NONE if the rig lacks it. */
uint32_t landmark_joint(const kkh_rig *rig, landmark which, size_t side);
kkh_vec3 place_of(const posed *pose, landmark which, size_t side);
kkh_vec3 bone_of(const posed *pose, landmark from, landmark to, size_t side);
/* The joint's rotation away from `rest`, in the model's space. */
kkh_quat change_of(const posed *pose, const posed *rest, landmark which, size_t side);

float degrees_between(kkh_vec3 one, kkh_vec3 other);
float degrees_apart(kkh_quat one, kkh_quat other);

/* Every vertex's position; free it. */
float *skin_positions(const kkh_body *body, const posed *pose);
/* The lowest vertex of each half of the body, as it is divided at rest. */
void lowest_points(const kkh_body *body, const posed *pose, float heights[2]);

#define assert_at_most(value, bound, what) test_at_most(value, bound, what, __FILE__, __LINE__)
#define assert_within(value, wanted, error)                                                                  \
    assert_at_most(fabsf((value) - (wanted)), error, "the error of " #value)
void test_at_most(float value, float bound, const char *what, const char *file, int line);

#endif
