/* Clips as their file has them: in its own unit, axes and rest pose. A reader fills these from the set's
 * arena and then calls kkh_clips_check. */
#ifndef KKH_ANIM_CLIP_H
#define KKH_ANIM_CLIP_H

#include "base/arena.h"
#include "body/rig.h"

#include <kkhuman/anim.h>

enum {
    KKH_MAX_CLIP_SECONDS = 3600,
    KKH_TICKS_A_SECOND = 1200 /* how finely keys are told apart; the usual frame rates all divide it */
};

typedef enum kkh_track_path {
    KKH_TRACK_TRANSLATION,
    KKH_TRACK_ROTATION,
    KKH_TRACK_SCALE
} kkh_track_path;

typedef enum kkh_interpolation {
    KKH_KEYS_LINEAR,
    KKH_KEYS_STEP,
    KKH_KEYS_CUBIC
} kkh_interpolation;

/* It replaces that part of the joint's rest transform. */
typedef struct kkh_track {
    uint32_t joint;
    kkh_track_path path;
    kkh_interpolation interpolation;
    uint32_t key_count; /* at least 1 */
    const float *times; /* seconds from 0, never descending; tracks may share them */
    /* 3 floats a key, or 4 for a rotation, which need not be of unit length. A cubic key has three such
     * values as in glTF: in-tangent, value, out-tangent. */
    const float *values;
} kkh_track;

typedef struct kkh_clip {
    const char *name; /* never NULL */
    float duration;   /* the last key's time */
    uint32_t track_count;
    const kkh_track *tracks;
    const struct kkh_gait *gait; /* for a built-in clip, which can be keyed again to suit a body; else NULL */
} kkh_clip;

struct kkh_clips {
    kkh_arena arena;
    /* The joints and all their ancestors, joints or not, so that an armature's scale and turn count. At most
     * KKH_MAX_JOINTS, parents first; no name is NULL; inverse_bind is not used. For BVH, the rest is the
     * offsets with no rotation, and an End Site is a joint named as its parent plus "_End". */
    kkh_rig skeleton;
    /* Both are set by kkh_clips_prepare. */
    const kkh_transform *neutral; /* the pose in which the skeleton just stands; NULL means its rest */
    bool floor_unknown;           /* even if that pose stands on y = 0 */
    uint32_t clip_count;
    const kkh_clip *clips;
};

/* An empty set. */
kkh_clips *kkh_clips_create(const kkh_allocator *allocator, kkh_error *error);

/* Checks the limits and the orders above, and that every number is finite. */
kkh_status kkh_clips_check(const kkh_clips *clips, kkh_error *error);

/* Writes 3 floats, or 4 for a rotation. `time` is clamped to the keys. */
void kkh_track_sample(const kkh_track *track, float time, float *value);

/* The skeleton's own pose at `time`, which is clamped to each track's keys. */
void kkh_clip_sample(const kkh_rig *skeleton, const kkh_clip *clip, float time, kkh_transform *pose);

#endif
