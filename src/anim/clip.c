#include "anim/clip.h"

#include "anim/keys.h"
#include "base/text.h"
#include "body/transform.h"

#include <string.h>

kkh_clips *kkh_clips_create(const kkh_allocator *allocator, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_clips *clips = KKH_NEW(&arena, kkh_clips, 1);
    if (!clips) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    clips->arena = arena;
    return clips;
}

void kkh_clips_destroy(kkh_clips *clips)
{
    if (clips)
        kkh_arena_release(&clips->arena);
}

const kkh_rig *kkh_clips_rig(const kkh_clips *clips)
{
    return clips ? &clips->skeleton : NULL;
}

uint32_t kkh_clips_count(const kkh_clips *clips)
{
    return clips ? clips->clip_count : 0;
}

const char *kkh_clips_name(const kkh_clips *clips, uint32_t clip)
{
    return clip < kkh_clips_count(clips) ? clips->clips[clip].name : NULL;
}

float kkh_clips_duration(const kkh_clips *clips, uint32_t clip)
{
    return clip < kkh_clips_count(clips) ? clips->clips[clip].duration : 0.0f;
}

uint32_t kkh_clips_find(const kkh_clips *clips, const char *name)
{
    uint32_t found = KKH_NONE;
    for (uint32_t clip = 0; name && clip < kkh_clips_count(clips); clip++) {
        if (strcmp(clips->clips[clip].name, name) == 0)
            return clip;
        if (found == KKH_NONE && kkh_span_equals_any_case(kkh_span_of(name), clips->clips[clip].name))
            found = clip;
    }
    return found;
}

static bool all_finite(const float *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (!isfinite(numbers[at]))
            return false;
    return true;
}

static kkh_status check_skeleton(const kkh_rig *skeleton, kkh_error *error)
{
    if (skeleton->joint_count > KKH_MAX_JOINTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the skeleton has %u joints, and the limit is %d",
                        (unsigned)skeleton->joint_count, KKH_MAX_JOINTS);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const kkh_transform *rest = &skeleton->rest[joint];
        if (skeleton->parents[joint] != KKH_NONE && skeleton->parents[joint] >= joint)
            return kkh_fail(error, KKH_ERROR_FORMAT, "joint \"%.80s\" comes before its parent",
                            skeleton->names[joint]);
        if (!all_finite(rest->translation, 3) || !all_finite(rest->rotation, 4) ||
            !all_finite(rest->scale, 3))
            return kkh_fail(error, KKH_ERROR_FORMAT, "joint \"%.80s\" has a rest pose that is not finite",
                            skeleton->names[joint]);
    }
    return KKH_OK;
}

/* What is wrong with the track, or NULL. */
static const char *track_fault(const kkh_track *track)
{
    if (track->key_count == 0)
        return "has no keys";
    for (uint32_t key = 0; key < track->key_count; key++)
        if (!isfinite(track->times[key]) || track->times[key] < (key > 0 ? track->times[key - 1] : 0.0f))
            return "has key times that do not ascend from 0";
    return all_finite(track->values, track->key_count * kkh_track_stride(track))
               ? NULL
               : "has a key that is not finite";
}

kkh_status kkh_clips_check(const kkh_clips *clips, kkh_error *error)
{
    KKH_TRY(check_skeleton(&clips->skeleton, error));
    for (uint32_t index = 0; index < clips->clip_count; index++) {
        const kkh_clip *clip = &clips->clips[index];
        for (uint32_t at = 0; at < clip->track_count; at++) {
            const kkh_track *track = &clip->tracks[at];
            if (track->joint >= clips->skeleton.joint_count)
                return kkh_fail(error, KKH_ERROR_FORMAT, "clip \"%.80s\" moves a joint that is not there",
                                clip->name);
            const char *fault = track_fault(track);
            if (fault)
                return kkh_fail(error, KKH_ERROR_FORMAT, "clip \"%.80s\": the track of \"%.80s\" %s",
                                clip->name, clips->skeleton.names[track->joint], fault);
        }
        if (!(clip->duration >= 0.0f && clip->duration <= (float)KKH_MAX_CLIP_SECONDS))
            return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                            "clip \"%.80s\" is longer than the limit of %d seconds", clip->name,
                            KKH_MAX_CLIP_SECONDS);
    }
    return KKH_OK;
}

/* Spherical interpolation, as glTF asks for rotations. */
static kkh_quat slerp(kkh_quat from, kkh_quat to, float share)
{
    const float cosine = fabsf(from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w);
    if (cosine < 0.995f) {
        const float angle = kkh_acos(cosine);
        const float of_to = kkh_sin(share * angle);
        share = of_to / (of_to + kkh_sin((1.0f - share) * angle));
    }
    return kkh_quat_nlerp(from, to, share);
}

static void sample_cubic(const kkh_track *track, kkh_key_span span, float *value)
{
    const size_t width = kkh_track_width(track);
    const float *from = track->values + span.key * kkh_track_stride(track) + width;
    const float *to = track->values + span.next * kkh_track_stride(track) + width;
    const float *to_tangent = to - width;
    const float seconds = track->times[span.next] - track->times[span.key];
    const float left = 1.0f - span.share;
    for (size_t part = 0; part < width; part++) {
        const float lean = left * from[width + part] - span.share * to_tangent[part];
        value[part] = kkh_lerp(from[part], to[part], kkh_smoothstep(0.0f, 1.0f, span.share)) +
                      seconds * span.share * left * lean;
    }
}

void kkh_track_sample(const kkh_track *track, float time, float *value)
{
    /* Keys are retargeted at the nearest tick, which may fall just short of a step. */
    if (track->interpolation == KKH_KEYS_STEP)
        time += 0.5f / (float)KKH_TICKS_A_SECOND;
    const kkh_key_span span = kkh_find_keys(track->times, track->key_count, time);
    const size_t width = kkh_track_width(track);
    const float *from = track->values + span.key * width;
    const float *to = track->values + span.next * width;
    if (track->interpolation == KKH_KEYS_CUBIC)
        sample_cubic(track, span, value);
    else if (track->interpolation == KKH_KEYS_STEP || span.share == 0.0f)
        memcpy(value, from, width * sizeof *value);
    else if (track->path == KKH_TRACK_ROTATION)
        kkh_quat_store(
            value, slerp(kkh_quat_unit(kkh_quat_load(from)), kkh_quat_unit(kkh_quat_load(to)), span.share));
    else
        kkh_v3_put(value, 0, kkh_v3_lerp(kkh_v3_at(from, 0), kkh_v3_at(to, 0), span.share));
}

void kkh_clip_sample(const kkh_rig *skeleton, const kkh_clip *clip, float time, kkh_transform *pose)
{
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++)
        pose[joint] = skeleton->rest[joint];
    for (uint32_t at = 0; at < clip->track_count; at++) {
        const kkh_track *track = &clip->tracks[at];
        KKH_ASSERT(track->joint < skeleton->joint_count);
        kkh_transform *local = &pose[track->joint];
        if (track->path == KKH_TRACK_ROTATION) {
            kkh_track_sample(track, time, local->rotation);
            kkh_quat_store(local->rotation, kkh_quat_unit(kkh_quat_load(local->rotation)));
        } else {
            kkh_track_sample(track, time, track->path == KKH_TRACK_SCALE ? local->scale : local->translation);
        }
    }
}
