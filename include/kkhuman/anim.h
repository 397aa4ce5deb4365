/* Moving a body: clips, poses and skinning.
 *
 *     kkh_clips  --kkh_motion_bind-->  kkh_motion  --kkh_motion_sample-->  pose  -->  matrices  -->  skin
 *
 * A pose is an array of yours with one kkh_transform for each joint of a rig, relative to its parent. The
 * rig's `rest` is one. Nothing that a game calls in each frame allocates. io.h loads clips from files. */
#ifndef KKHUMAN_ANIM_H
#define KKHUMAN_ANIM_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A set of clips and the skeleton that they were made on. */
typedef struct kkh_clips kkh_clips;

/* One clip, fitted to one body. */
typedef struct kkh_motion kkh_motion;

/* The joint that plays a role on any humanoid rig, or KKH_NONE. Roles have the names of UAL's joints, in any
 * case ("pelvis", "spine_03", "head", "hand_l", "index_01_r", "foot_l"), or are "eye_l" and "eye_r". It may
 * search the rig's whole structure and names, so keep the result. No allocation; any thread. */
KKH_API uint32_t kkh_rig_find_role(const kkh_rig *rig, const char *role);

/* The library's own clips, "idle", "walk" and "run", which loop on the spot. Binding suits them to a baked
 * person's age and weight, pace included, so take the duration from the motion. `allocator` may be NULL.
 * Allocates. Any thread. */
KKH_API kkh_clips *kkh_clips_builtin(const kkh_allocator *allocator, kkh_error *error);
KKH_API void kkh_clips_destroy(kkh_clips *clips);

/* Past the last clip, the name is NULL and the duration 0. A name lasts as long as the set. kkh_clips_find
 * prefers the exact name to one in another case, and gives KKH_NONE for neither. No allocation; any thread.
 */
KKH_API uint32_t kkh_clips_count(const kkh_clips *clips);
KKH_API const char *kkh_clips_name(const kkh_clips *clips, uint32_t clip);
KKH_API float kkh_clips_duration(const kkh_clips *clips, uint32_t clip);
KKH_API uint32_t kkh_clips_find(const kkh_clips *clips, const char *name);

/* The skeleton that the clips were made on, as for asking kkh_rig_find_role what each joint was taken for. It
 * has no inverse bind matrices, and lasts as long as the set. No allocation; any thread. */
KKH_API const kkh_rig *kkh_clips_rig(const kkh_clips *clips);

typedef enum kkh_motion_flags {
    KKH_MOTION_IN_PLACE = 1,     /* takes out the clip's steady travel, for a game that moves the body */
    KKH_MOTION_NO_GROUNDING = 2, /* the hips keep the clip's height, scaled, wherever that leaves the soles */
    KKH_MOTION_NO_ARM_SPREAD = 4, /* arms and shoulders stay as in the clip, even in a heavy body's sides */
    /* Takes out all of the clip's travel and turning, for a game that moves the body by kkh_motion_step. */
    KKH_MOTION_ROOT_MOTION = 8
} kkh_motion_flags;

typedef struct kkh_motion_options {
    size_t size;
    kkh_allocator allocator; /* zero takes the clips' */
    uint32_t flags;          /* kkh_motion_flags */
    float start;             /* the part of the clip to use, in seconds */
    float end;               /* zero means the clip's end */
} kkh_motion_options;

/* Retargets a clip onto a body, whatever the names, rest pose, unit and axes of either skeleton. Travel is
 * scaled to the body's legs, and what touches the floor in the clip touches it on the body. If either
 * skeleton lacks arms or legs, it is KKH_ERROR_MISMATCH and the message names them. The motion needs neither
 * the clips nor the body afterwards. Allocates. Any thread. */
KKH_API kkh_motion *kkh_motion_bind(const kkh_clips *clips, uint32_t clip, const kkh_body *body,
                                    const kkh_motion_options *options, kkh_error *error);
KKH_API void kkh_motion_destroy(kkh_motion *motion);

typedef struct kkh_motion_info {
    const char *name;
    float duration;
    /* How fast the planted feet pass under the hips, in metres a second. Move a body that walks on the spot
     * at this speed, and its feet do not slide. */
    float ground_speed;
    uint32_t key_count;
    const float *key_times; /* ascending from 0. Linear keys at these times reproduce the motion */
} kkh_motion_info;

/* It lasts as long as the motion, and later releases may add fields. No allocation; any thread. */
KKH_API const kkh_motion_info *kkh_motion_describe(const kkh_motion *motion);

typedef enum kkh_playback {
    KKH_PLAY_LOOP = 0,
    KKH_PLAY_CLAMP = 1 /* holds the first and the last pose */
} kkh_playback;

/* Writes the whole pose at `time`. `rig` is the bound body's, as it is now: after kkh_reshape the motion
 * follows the new limbs, and binding again once the slider rests makes the soles exact. A rig with other
 * joints is KKH_ERROR_MISMATCH. No allocation; any thread. */
KKH_API kkh_status kkh_motion_sample(const kkh_motion *motion, const kkh_rig *rig, float time,
                                     kkh_playback playback, kkh_transform *pose, kkh_error *error);

/* Root motion: how to move and turn the body as the motion plays from one time to another, so that its feet
 * keep their places. It is what the flags took out of the clip or, for a clip that walks on the spot, the
 * ground that passes under it. The step is in the body's own space at `from`, in its unit, and is level. When
 * looping, let the times run on past the end; `to` may be the earlier. No allocation; any thread. */
KKH_API kkh_status kkh_motion_step(const kkh_motion *motion, const kkh_rig *rig, float from, float to,
                                   kkh_playback playback, kkh_transform *step, kkh_error *error);

/* Moves `pose` towards `other` by `share`, from 0 to 1. `mask` is NULL, or a further factor for each joint,
 * as for a wave over a walk. No allocation; any thread. */
KKH_API void kkh_pose_blend(const kkh_rig *rig, kkh_transform *pose, const kkh_transform *other, float share,
                            const float *mask);

/* Stands any body on the floor: moves the pose up or down until its lowest sole or shoe is on y = 0. Start
 * from a copy of the rig's `rest`, or from any pose. It reads every vertex's weights, and a bound motion does
 * not need it. No allocation; any thread. */
KKH_API kkh_status kkh_pose_stand(const kkh_body *body, kkh_transform *pose, kkh_error *error);

/* Inverse kinematics for one body, to bend a pose after sampling and blending. Points are in the model's
 * space. The body must outlive it. It follows kkh_reshape; make a new one after a new bake. */
typedef struct kkh_ik kkh_ik;

/* KKH_ERROR_MISMATCH unless the body is a humanoid. `allocator` may be NULL. Allocates. Any thread. */
KKH_API kkh_ik *kkh_ik_create(const kkh_body *body, const kkh_allocator *allocator, kkh_error *error);
KKH_API void kkh_ik_destroy(kkh_ik *ik);

/* The game's ground. `probe` writes the height (y) and the normal of the ground above or below `point`, or
 * returns false if there is none. It runs on the calling thread, 6 to 30 times for a pose. */
typedef struct kkh_ground {
    bool (*probe)(void *user, const float point[3], float *height, float normal[3]);
    void *user;
} kkh_ground;

/* Moves a pose from the level floor to the ground. Each sole tilts with it and keeps its height over it, and
 * the hips go with the lower foot. Ground over 0.7 of a leg's length up or down is taken for none.
 * No allocation; any thread. */
KKH_API kkh_status kkh_ik_plant_feet(const kkh_ik *ik, kkh_transform *pose, const kkh_ground *ground,
                                     kkh_error *error);

typedef enum kkh_ik_limb {
    KKH_IK_LEFT_HAND = 0,
    KKH_IK_RIGHT_HAND = 1,
    KKH_IK_LEFT_FOOT = 2,
    KKH_IK_RIGHT_FOOT = 3
} kkh_ik_limb;

/* Moves a wrist or an ankle towards `point` by `weight`, from 0 to 1, or as near as the limb reaches. A hand
 * keeps its angle to the forearm, and a foot its angle to the floor. No allocation; any thread. */
KKH_API kkh_status kkh_ik_reach(const kkh_ik *ik, kkh_transform *pose, kkh_ik_limb limb, const float point[3],
                                float weight, kkh_error *error);

/* Closes a hand by `weight`, from 0 to 1, around a handle in its grip's socket, a third of the palm's width
 * across. For any other see kkh_body_grip (anatomy.h). A hand with no fingers stays as it is. No allocation;
 * any thread. */
KKH_API kkh_status kkh_ik_grip(const kkh_ik *ik, kkh_transform *pose, kkh_ik_limb hand, float weight,
                               kkh_error *error);

/* Write 16 floats for each joint. A joint matrix goes from the joint's space to the model's, as for holding a
 * sword. A skinning matrix is that times the inverse bind matrix, for a shader or for kkh_skin.
 * No allocation; any thread. */
KKH_API void kkh_pose_joint_matrices(const kkh_rig *rig, const kkh_transform *pose, float *matrices);
KKH_API void kkh_pose_skinning_matrices(const kkh_rig *rig, const kkh_transform *pose, float *matrices);

/* Zero it and set `size`, as with options. */
typedef struct kkh_skinning {
    size_t size;
    const float *matrices;      /* from kkh_pose_skinning_matrices */
    const float *morph_weights; /* one for each of the body's morphs, or NULL */
    /* Where vertex 0 goes, whatever `first_vertex` is. Normals and tangents may be NULL. */
    float *positions;
    float *normals;
    float *tangents; /* 4 floats a vertex; the body must have tangents */
    /* Bytes from one vertex to the next in an interleaved buffer, a multiple of 4. Zero means packed arrays.
     */
    size_t stride;
    uint32_t first_vertex; /* for sharing one body among threads */
    uint32_t vertex_count; /* zero means all the rest */
    kkh_kernel kernel;
} kkh_skinning;

/* Adds the morphs and then skins, on the CPU. It only writes to the outputs, so they may be mapped GPU
 * memory. No allocation; any thread. */
KKH_API kkh_status kkh_skin(const kkh_body *body, const kkh_skinning *skinning, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
