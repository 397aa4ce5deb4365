#include "anim/motion.h"

#include "anim/keys.h"
#include "base/error.h"
#include "body/transform.h"

#include <string.h>

void kkh_motion_destroy(kkh_motion *motion)
{
    if (motion)
        kkh_arena_release(&motion->arena);
}

const kkh_motion_info *kkh_motion_describe(const kkh_motion *motion)
{
    return motion ? &motion->info : NULL;
}

uint32_t kkh_rig_key(const kkh_rig *rig)
{
    uint32_t key = 0;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        key = key * 31U + rig->parents[joint];
    return key;
}

float kkh_motion_leg(const kkh_motion *motion, const kkh_rig *rig)
{
    float length = 0.0f;
    for (uint32_t joint = motion->ankle; joint != motion->hip && joint != KKH_NONE;
         joint = rig->parents[joint])
        length += kkh_v3_length(kkh_v3_at(rig->rest[joint].translation, 0));
    return length;
}

static void sample_rotations(const kkh_motion *motion, kkh_key_span span, kkh_transform *pose)
{
    const kkh_quat *from = motion->rotations + span.key * motion->rotated_count;
    const kkh_quat *to = motion->rotations + span.next * motion->rotated_count;
    for (uint32_t slot = 0; slot < motion->rotated_count; slot++) {
        const kkh_quat q = {
            kkh_lerp(from[slot].x, to[slot].x, span.share), kkh_lerp(from[slot].y, to[slot].y, span.share),
            kkh_lerp(from[slot].z, to[slot].z, span.share), kkh_lerp(from[slot].w, to[slot].w, span.share)};
        const float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        kkh_quat_store(pose[motion->rotated[slot]].rotation,
                       (kkh_quat){q.x / length, q.y / length, q.z / length, q.w / length});
    }
}

static void sample_travel(const kkh_motion *motion, const kkh_rig *rig, kkh_key_span span,
                          kkh_transform *pose)
{
    const float leg = kkh_motion_leg(motion, rig);
    for (size_t at = 0; at < KKH_TRANSLATED_JOINTS; at++) {
        if (motion->translated[at] == KKH_NONE)
            continue;
        float *translation = pose[motion->translated[at]].translation;
        const kkh_vec3 travel =
            kkh_v3_lerp(motion->travel[span.key * KKH_TRANSLATED_JOINTS + at],
                        motion->travel[span.next * KKH_TRANSLATED_JOINTS + at], span.share);
        kkh_v3_put(translation, 0, kkh_v3_add_scaled(kkh_v3_at(translation, 0), travel, leg));
    }
}

kkh_transform kkh_motion_key(const kkh_motion *motion, const kkh_rig *rig, size_t key, uint32_t joint)
{
    KKH_ASSERT(key < motion->info.key_count && joint < motion->joint_count);
    kkh_transform local = rig->rest[joint];
    size_t slot = 0;
    for (size_t left = motion->rotated_count; left > 1; left -= left / 2)
        slot += motion->rotated[slot + left / 2] <= joint ? left / 2 : 0;
    if (motion->rotated[slot] == joint)
        kkh_quat_store(local.rotation, kkh_quat_unit(motion->rotations[key * motion->rotated_count + slot]));
    for (size_t at = 0; at < KKH_TRANSLATED_JOINTS; at++)
        if (motion->translated[at] == joint)
            kkh_v3_put(local.translation, 0,
                       kkh_v3_add_scaled(kkh_v3_at(local.translation, 0),
                                         motion->travel[key * KKH_TRANSLATED_JOINTS + at],
                                         kkh_motion_leg(motion, rig)));
    return local;
}

kkh_status kkh_motion_check_rig(const kkh_motion *motion, const kkh_rig *rig, kkh_error *error)
{
    if (rig->joint_count != motion->joint_count || kkh_rig_key(rig) != motion->rig_key)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "\"%.80s\" was bound to a body with another skeleton",
                        motion->info.name);
    return KKH_OK;
}

kkh_status kkh_motion_wrap_time(const kkh_motion *motion, kkh_playback playback, float *time,
                                kkh_error *error)
{
    if (!isfinite(*time))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the time to sample is not finite");
    if (playback != KKH_PLAY_LOOP && playback != KKH_PLAY_CLAMP)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no playback mode %d", (int)playback);
    if (playback == KKH_PLAY_LOOP && motion->info.duration > 0.0f) {
        *time = fmodf(*time, motion->info.duration);
        if (*time < 0.0f)
            *time += motion->info.duration;
    }
    return KKH_OK;
}

kkh_status kkh_motion_sample(const kkh_motion *motion, const kkh_rig *rig, float time, kkh_playback playback,
                             kkh_transform *pose, kkh_error *error)
{
    if (!motion || !rig || !pose)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "sampling needs a motion, a rig and a pose");
    KKH_TRY(kkh_motion_wrap_time(motion, playback, &time, error));
    KKH_TRY(kkh_motion_check_rig(motion, rig, error));
    const kkh_key_span span = kkh_find_keys(motion->info.key_times, motion->info.key_count, time);
    memcpy(pose, rig->rest, rig->joint_count * sizeof *pose);
    sample_rotations(motion, span, pose);
    sample_travel(motion, rig, span, pose);
    return KKH_OK;
}
