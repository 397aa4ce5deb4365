#include "anim/keys.h"
#include "anim/motion.h"
#include "base/error.h"
#include "body/transform.h"

static const float most_laps = 1e6f;

static kkh_root_key followed_by(kkh_root_key first, kkh_root_key then)
{
    const float sine = kkh_sin(first.heading);
    const float cosine = kkh_cos(first.heading);
    return (kkh_root_key){first.x + cosine * then.x + sine * then.z,
                          first.z - sine * then.x + cosine * then.z, first.heading + then.heading};
}

kkh_root_key kkh_root_between(kkh_root_key from, kkh_root_key to)
{
    return followed_by((kkh_root_key){0.0f, 0.0f, -from.heading},
                       (kkh_root_key){to.x - from.x, to.z - from.z, to.heading});
}

static kkh_root_key path_at(const kkh_motion *motion, float time)
{
    const kkh_key_span span = kkh_find_keys(motion->info.key_times, motion->info.key_count, time);
    const kkh_root_key from = motion->path[span.key];
    const kkh_root_key to = motion->path[span.next];
    return (kkh_root_key){kkh_lerp(from.x, to.x, span.share), kkh_lerp(from.z, to.z, span.share),
                          kkh_lerp(from.heading, to.heading, span.share)};
}

/* `laps` is a whole number, which may be negative. */
static kkh_root_key after_laps(const kkh_motion *motion, float laps)
{
    kkh_root_key total = {0.0f, 0.0f, 0.0f};
    kkh_root_key lap = motion->path[motion->info.key_count - 1];
    if (laps < 0.0f)
        lap = kkh_root_between(lap, total);
    for (uint32_t left = (uint32_t)fabsf(laps); left > 0; left /= 2) {
        if (left % 2)
            total = followed_by(total, lap);
        lap = followed_by(lap, lap);
    }
    return total;
}

kkh_status kkh_motion_step(const kkh_motion *motion, const kkh_rig *rig, float from, float to,
                           kkh_playback playback, kkh_transform *step, kkh_error *error)
{
    if (!motion || !rig || !step)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step needs a motion, a rig and room for the result");
    KKH_TRY(kkh_motion_check_rig(motion, rig, error));
    float times[2] = {from, to};
    KKH_TRY(kkh_motion_wrap_time(motion, playback, &times[0], error));
    KKH_TRY(kkh_motion_wrap_time(motion, playback, &times[1], error));
    const float duration = motion->info.duration;
    const float laps = duration > 0.0f ? roundf(((to - times[1]) - (from - times[0])) / duration) : 0.0f;
    if (!(fabsf(laps) <= most_laps))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the two times are over a million loops apart");
    const kkh_root_key moved = kkh_root_between(
        path_at(motion, times[0]), followed_by(after_laps(motion, laps), path_at(motion, times[1])));
    const float leg = kkh_motion_leg(motion, rig) * motion->path_scale;
    *step = (kkh_transform){.scale = {1.0f, 1.0f, 1.0f}};
    kkh_v3_put(step->translation, 0,
               kkh_quat_rotate(motion->from_upright, kkh_v3(moved.x * leg, 0.0f, moved.z * leg)));
    kkh_quat_store(step->rotation,
                   kkh_quat_from_axis_angle(kkh_quat_rotate(motion->from_upright, kkh_v3(0.0f, 1.0f, 0.0f)),
                                            moved.heading));
    return KKH_OK;
}
