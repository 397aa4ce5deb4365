/* Clips, as keys from which GDScript makes an Animation. */
#include "fields.h"

#include <string.h>

GD_LIST(clip_names, at < kkh_clips_count(OBJECT(0)), gd_text(kkh_clips_name(OBJECT(0), at)))

static kkh_clips *load_clips(gd_call *call)
{
    const kkh_load_options options = {.size = sizeof options, .reporter = gd_warnings, .name = TEXT(1)};
    return kkh_clips_load_memory(BYTES(0), &options, FAULT);
}

/* One joint's rotations or translations: `width` floats for each key, or for the first alone if it never
 * moves. */
static gd_value track(const float *first, size_t width, size_t stride, uint32_t key_count, float *keys)
{
    bool moves = false;
    for (size_t key = 0; key < key_count; key++) {
        memcpy(keys + key * width, first + key * stride, width * sizeof *keys);
        moves = moves || memcmp(keys + key * width, keys, width * sizeof *keys) != 0;
    }
    return gd_floats(keys, width * (moves ? key_count : 1));
}

/* From clips, a clip's index, a human, a level and kkh_motion_flags. */
static gd_value bind_motion(gd_call *call, const kkh_body *body)
{
    static const gd_field fields[] = {GD_FIELD(kkh_motion_info, duration),
                                      GD_FIELD(kkh_motion_info, ground_speed), GD_END};
    const kkh_motion_options options = {.size = sizeof options, .flags = INDEX(4)};
    kkh_motion *motion = kkh_motion_bind(OBJECT(0), INDEX(1), body, &options, FAULT);
    if (!motion)
        return GD_NIL;
    const kkh_motion_info *info = kkh_motion_describe(motion);
    const size_t joint_count = body->rig->joint_count,
                 stride = joint_count * sizeof(kkh_transform) / sizeof(float);
    kkh_transform *poses = gd_scratch(call, info->key_count * joint_count * sizeof *poses);
    for (size_t key = 0; key < info->key_count; key++)
        kkh_motion_sample(motion, body->rig, info->key_times[key], KKH_PLAY_CLAMP, poses + key * joint_count,
                          FAULT);

    float *keys = gd_scratch(call, 4 * sizeof *keys * info->key_count);
    gd_value record = gd_record(fields, info), rotations = gd_empty(GD_TYPE(ARRAY)),
             translations = gd_empty(GD_TYPE(ARRAY));
    for (size_t joint = 0; joint < joint_count; joint++) {
        gd_append(&rotations, track(poses[joint].rotation, 4, stride, info->key_count, keys));
        gd_append(&translations, track(poses[joint].translation, 3, stride, info->key_count, keys));
    }
    gd_put(&record, "times", gd_floats(info->key_times, info->key_count));
    gd_put(&record, "rotations", rotations);
    gd_put(&record, "translations", translations);
    kkh_motion_destroy(motion);
    return record;
}

/* clang-format off */
#define ROWS(X) \
    X(clips_builtin, "C:", gd_handle(call, GD_CLIPS, kkh_clips_builtin(NULL, FAULT))) \
    X(clips_load, "C:xs", gd_handle(call, GD_CLIPS, load_clips(call))) \
    X(clips_names, "a:C", clip_names(call)) \
    X(clips_rig, "d:C", gd_rig(call, kkh_clips_rig(OBJECT(0)))) \
    X(motion_bind, "d:CiHii", bind_motion(call, BODY(2)))
/* clang-format on */
GD_METHODS(gd_motion_methods, ROWS);
