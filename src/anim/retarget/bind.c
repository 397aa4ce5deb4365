/* Retargeting, in three passes over the keys: when the clip is on the floor, how the body is posed about its
 * hips, and where the hips go. */
#include "anim/gait/gait.h"
#include "anim/retarget/context.h"
#include "anim/retarget/key_times.h"
#include "body/floor.h"

static kkh_status read_request(const kkh_clips *clips, uint32_t clip, const kkh_motion_options *given,
                               kkh_motion_options *options, kkh_error *error)
{
    KKH_TRY(kkh_read_options(options, sizeof *options, given, error));
    if (clip >= kkh_clips_count(clips))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no such clip among the %u of this set",
                        (unsigned)kkh_clips_count(clips));
    if (options->flags & ~(uint32_t)(KKH_MOTION_IN_PLACE | KKH_MOTION_NO_GROUNDING |
                                     KKH_MOTION_NO_ARM_SPREAD | KKH_MOTION_ROOT_MOTION))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the motion's flags have a bit that is not known");
    if (options->end == 0.0f || options->end > clips->clips[clip].duration)
        options->end = clips->clips[clip].duration;
    if (!(options->start >= 0.0f && options->start <= options->end))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the start must lie between 0 and the end of \"%.80s\"",
                        clips->clips[clip].name);
    if (!options->allocator.allocate)
        options->allocator = clips->arena.allocator;
    return KKH_OK;
}

static kkh_status allocate_keys(kkh_bind_context *bind, const kkh_clip *clip, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    float *times = NULL;
    KKH_TRY(kkh_choose_key_times(&motion->arena, clip, bind->options.start, bind->options.end, &times,
                                 &motion->info.key_count, error));
    const size_t keys = motion->info.key_count;
    motion->info.key_times = times;
    motion->info.duration = times[keys - 1];
    motion->info.name = kkh_arena_string(&motion->arena, clip->name);
    motion->rotated = KKH_NEW(&motion->arena, uint32_t, motion->joint_count);
    for (uint32_t joint = 0; motion->rotated && joint < motion->joint_count; joint++)
        if (bind->target.moves[joint])
            motion->rotated[motion->rotated_count++] = joint;
    motion->rotations = KKH_NEW_RAW(&motion->arena, kkh_quat, keys * motion->rotated_count);
    motion->travel = KKH_NEW(&motion->arena, kkh_vec3, keys * KKH_TRANSLATED_JOINTS);
    motion->path = KKH_NEW(&motion->arena, kkh_root_key, keys);
    bind->travel = KKH_NEW(&bind->scratch, kkh_travel_key, keys);
    bind->records = KKH_NEW(&bind->scratch, kkh_key_record, keys);
    bind->lifts = KKH_NEW(&bind->scratch, float, keys);
    return motion->arena.failed || bind->scratch.failed ? kkh_fail_memory(error) : KKH_OK;
}

/* False if the clip's numbers were too large to work with. */
static bool store_rotations(const kkh_bind_context *bind, size_t key)
{
    const kkh_motion *motion = bind->motion;
    kkh_quat *rotations = motion->rotations + key * motion->rotated_count;
    const kkh_quat *before = key > 0 ? rotations - motion->rotated_count : rotations;
    bool sound = true;
    for (uint32_t slot = 0; slot < motion->rotated_count; slot++) {
        const kkh_quat q = kkh_retarget_target_local(&bind->target, motion->rotated[slot]);
        rotations[slot] = q;
        if (q.x * before[slot].x + q.y * before[slot].y + q.z * before[slot].z + q.w * before[slot].w < 0.0f)
            rotations[slot] = (kkh_quat){-q.x, -q.y, -q.z, -q.w};
        sound &= q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w > 0.5f;
    }
    return sound;
}

static kkh_vec3 slip_since_last_key(const kkh_bind_context *bind, size_t key)
{
    if (key == 0 || bind->contact.vertex == KKH_NONE)
        return kkh_v3(0.0f, 0.0f, 0.0f);
    const float *times = bind->motion->info.key_times;
    const kkh_vec3 now = kkh_retarget_target_skin(&bind->target, bind->body, bind->contact.vertex);
    return kkh_v3_scale(kkh_v3_sub(now, bind->contact.point), 1.0f / (times[key] - times[key - 1]));
}

static kkh_status pose_key(kkh_bind_context *bind, size_t key, kkh_error *error)
{
    kkh_source_pose sampled;
    kkh_retarget_source_sample(&bind->source, bind->options.start + bind->motion->info.key_times[key],
                               &sampled);
    if (bind->options.flags & KKH_MOTION_ROOT_MOTION) {
        const kkh_quat back =
            kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), -bind->travel[key].root_heading);
        for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_COUNT; role++)
            sampled.turns[role] = kkh_quat_mul(back, sampled.turns[role]);
    }
    kkh_retarget_target_pose(&bind->target, sampled.turns);
    if (!(bind->options.flags & KKH_MOTION_NO_ARM_SPREAD))
        kkh_spread_arms(&bind->clearance, &bind->target);
    if (!(bind->options.flags & KKH_MOTION_NO_GROUNDING))
        kkh_bind_plant_feet(bind, &sampled, key);

    kkh_key_record *record = &bind->records[key];
    record->slip = slip_since_last_key(bind, key);
    record->heading = kkh_heading_of(sampled.turns[KKH_UAL_PELVIS]);
    const kkh_contact left = kkh_soles_lowest(&bind->soles, &bind->target, 0);
    const kkh_contact right = kkh_soles_lowest(&bind->soles, &bind->target, 1);
    bind->contact = left.point.y < right.point.y ? left : right;
    KKH_TRY(kkh_bind_find_height(bind, &sampled, key, error));
    record->pelvis = kkh_role_origin(&bind->target.humanoid, bind->target.posed, KKH_UAL_PELVIS);
    const bool sound =
        store_rotations(bind, key) && kkh_v3_length(record->slip) + fabsf(record->height) < KKH_TOO_FAR;
    return sound ? KKH_OK : kkh_fail_too_far(error);
}

/* A baked person, or one that came back from a file with MakeHuman's skeleton. */
static bool is_makehumans(const kkh_bind_context *bind)
{
    const kkh_made *made = bind->body->made;
    return (made && made->producer == KKH_MADE_FROM_LOOK) ||
           kkh_rig_find_joint(bind->body->rig, "shoulder01.L") != KKH_NONE;
}

static kkh_status retarget(kkh_bind_context *bind, const kkh_clips *clips, const kkh_clip *keyed,
                           kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const kkh_clip *clip = &bind->clip;
    const bool whole = bind->options.start == 0.0f && bind->options.end == keyed->duration;
    KKH_TRY(kkh_gait_suit_body(&bind->scratch, keyed, bind->body, !whole, &bind->clip, error));
    if (whole)
        bind->options.end = clip->duration;
    KKH_TRY(kkh_retarget_source_open(&bind->source, &bind->scratch, clips, clip, bind->options.start, error));
    KKH_TRY(kkh_retarget_target_open(&bind->target, &bind->scratch, bind->body->rig, error));
    bind->target.drops_shoulders = is_makehumans(bind) && !(bind->options.flags & KKH_MOTION_NO_ARM_SPREAD);
    bind->target.may_wear_heels = is_makehumans(bind);
    motion->joint_count = humanoid->rig->joint_count;
    motion->rig_key = kkh_rig_key(humanoid->rig);
    motion->ankle = humanoid->roles.joint[KKH_UAL_FOOT_L];
    motion->hip = humanoid->roles.joint[KKH_UAL_THIGH_L];
    motion->translated[0] = humanoid->roles.joint[KKH_UAL_PELVIS];
    motion->translated[1] = humanoid->roles.joint[KKH_UAL_ROOT];
    KKH_TRY(allocate_keys(bind, clip, error));
    kkh_arm_clearance_measure(&bind->clearance, humanoid, bind->body);
    kkh_soles_find(&bind->soles, humanoid, bind->body);

    bind->build = kkh_guess_build(&bind->source);
    motion->path_scale = humanoid->leg / kkh_motion_leg(motion, humanoid->rig);
    motion->from_upright = kkh_quat_inverse(humanoid->upright);

    KKH_TRY(kkh_bind_survey_clip(bind, error));
    const size_t keys = motion->info.key_count;
    const bool on_the_spot = !kkh_clip_travels(bind->travel, keys);
    if (bind->options.flags & KKH_MOTION_ROOT_MOTION)
        KKH_TRY(kkh_extract_root_path(&bind->scratch, motion->info.key_times, bind->travel, keys,
                                      !bind->source.on_floor, motion->path, error));
    else if (bind->options.flags & KKH_MOTION_IN_PLACE)
        kkh_extract_steady_path(motion->info.key_times, bind->travel, keys, motion->path);
    for (size_t key = 0; key < keys; key++)
        KKH_TRY(pose_key(bind, key, error));
    kkh_bind_bridge_flights(bind);
    KKH_TRY(kkh_bind_measure_speed(bind, on_the_spot, error));
    kkh_bind_store_travel(bind);
    return KKH_OK;
}

kkh_motion *kkh_motion_bind(const kkh_clips *clips, uint32_t clip, const kkh_body *body,
                            const kkh_motion_options *options, kkh_error *error)
{
    kkh_bind_context bind = {.body = body};
    if (read_request(clips, clip, options, &bind.options, error) != KKH_OK ||
        kkh_require_skinned(body, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(&bind.options.allocator);
    bind.motion = KKH_NEW(&arena, kkh_motion, 1);
    if (!bind.motion) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    bind.motion->arena = arena;
    bind.scratch = kkh_arena_make(&bind.options.allocator);
    const kkh_status status = retarget(&bind, clips, &clips->clips[clip], error);
    kkh_arena_release(&bind.scratch);
    if (status == KKH_OK)
        return bind.motion;
    kkh_error_locate(error, "clip \"%.80s\"", clips->clips[clip].name);
    kkh_motion_destroy(bind.motion);
    return NULL;
}
