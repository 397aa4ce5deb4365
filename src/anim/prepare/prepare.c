#include "anim/prepare/prepare.h"

#include "anim/humanoid.h"
#include "anim/keys.h"
#include "base/error.h"
#include "body/role_search/names.h"

#include <stdio.h>

enum {
    FLOOR_SAMPLES = 32,
    MOST_NAMED = 6 /* joints in one note */
};

/* A BVH's root may have its height in its OFFSET and only changes in its frames. Its rest pose then stands on
 * y = 0, and its frames a whole leg lower. */
static kkh_status check_floor(kkh_clips *clips, kkh_arena *scratch, kkh_error *error)
{
    const kkh_rig *skeleton = &clips->skeleton;
    kkh_humanoid humanoid;
    KKH_TRY(kkh_humanoid_open(&humanoid, scratch, skeleton, "it", error));
    kkh_transform *pose = KKH_NEW(scratch, kkh_transform, skeleton->joint_count);
    kkh_frame *frames = KKH_NEW(scratch, kkh_frame, skeleton->joint_count);
    if (!pose || !frames)
        return kkh_fail_memory(error);
    kkh_humanoid_rest_in(&humanoid, clips->neutral);
    float lowest = INFINITY;
    for (size_t sample = 0; sample <= FLOOR_SAMPLES; sample++) {
        kkh_clip_sample(skeleton, clips->clips, clips->clips->duration * (float)sample / FLOOR_SAMPLES, pose);
        kkh_humanoid_place(&humanoid, pose, frames);
        for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_COUNT; role++)
            if (kkh_humanoid_has(&humanoid, role))
                lowest = kkh_min(lowest, kkh_role_origin(&humanoid, frames, role).y);
    }
    clips->floor_unknown = !(fabsf(lowest) < 0.3f * humanoid.leg);
    return KKH_OK;
}

static bool track_moves(const kkh_track *track)
{
    const size_t width = kkh_track_width(track);
    const size_t stride = kkh_track_stride(track);
    const float *first = track->values + (track->interpolation == KKH_KEYS_CUBIC ? width : 0);
    const float least =
        track->path == KKH_TRACK_ROTATION ? 0.005f : 0.01f * kkh_v3_length(kkh_v3_at(first, 0));
    for (size_t key = 1; key < track->key_count; key++)
        for (size_t part = 0; part < width; part++)
            if (fabsf(fabsf(first[key * stride + part]) - fabsf(first[part])) > least + 1e-5f)
                return true;
    return false;
}

/* A joint drives the body if it or one below it plays a role. */
static kkh_status report_unused_joints(const kkh_clips *clips, const kkh_clip_origin *origin,
                                       kkh_arena *scratch, kkh_error *error)
{
    const kkh_rig *skeleton = &clips->skeleton;
    bool *settled = KKH_NEW(scratch, bool, skeleton->joint_count); /* it drives, or has been counted */
    if (!settled)
        return kkh_fail_memory(error);
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++) {
        if (kkh_role_is_finger(role) && !kkh_roles_have_finger(skeleton->role_joints, role))
            continue;
        for (uint32_t joint = skeleton->role_joints[role]; joint != KKH_NONE;
             joint = skeleton->parents[joint])
            settled[joint] = true;
    }
    for (size_t side = 0; side < 2; side++)
        settled[kkh_palm_joint(skeleton, skeleton->role_joints[kkh_limb_role(false, side) + 2])] = true;
    char names[MOST_NAMED * 32] = "";
    size_t length = 0;
    uint32_t count = 0;
    for (const kkh_clip *clip = clips->clips; clip < clips->clips + clips->clip_count; clip++) {
        for (const kkh_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            if (settled[track->joint] || !track_moves(track) ||
                kkh_read_joint_name(skeleton->names[track->joint]).tip)
                continue;
            settled[track->joint] = true;
            if (count++ < MOST_NAMED)
                length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%.24s\"",
                                           length ? ", " : "", skeleton->names[track->joint]);
        }
    }
    if (count > 0)
        kkh_note(origin->reporter, KKH_NOTE_SKIPPED, origin->name, "%s: %u %s nothing on a body: %s%s.",
                 origin->name, (unsigned)count,
                 count == 1 ? "joint moves but drives" : "joints move but drive", names,
                 count > MOST_NAMED ? " and more" : "");
    return KKH_OK;
}

static kkh_status prepare(kkh_clips *clips, const kkh_clip_origin *origin, kkh_arena *scratch,
                          kkh_error *error)
{
    KKH_TRY(kkh_find_neutral_pose(clips, origin, scratch, error));
    if (!clips->neutral)
        return KKH_OK;
    kkh_clip *list = kkh_arena_copy(&clips->arena, clips->clips, clips->clip_count, sizeof *list);
    if (!list)
        return kkh_fail_memory(error);
    clips->clips = list;
    for (uint32_t clip = 0; !origin->keep_every_frame && clip < clips->clip_count; clip++)
        KKH_TRY(kkh_drop_stray_frames(clips, &list[clip], origin, scratch, error));
    if (origin->is_capture)
        KKH_TRY(check_floor(clips, scratch, error));
    return report_unused_joints(clips, origin, scratch, error);
}

kkh_status kkh_clips_prepare(kkh_clips *clips, const kkh_clip_origin *origin, kkh_error *error)
{
    KKH_ASSERT(clips->clip_count > 0);
    kkh_arena scratch = kkh_arena_make(&clips->arena.allocator);
    const kkh_status status = prepare(clips, origin, &scratch, error);
    kkh_arena_release(&scratch);
    return status;
}
