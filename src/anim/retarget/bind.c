/* Retargeting, in three passes over the keys: when the clip's feet are on the floor, how the body is posed
 * about its hips, and where the hips go. */
#include "anim/motion.h"
#include "anim/retarget/arm_clearance.h"
#include "anim/retarget/floor_contact.h"
#include "anim/retarget/foot_planting.h"
#include "anim/retarget/ground.h"
#include "anim/retarget/key_times.h"
#include "anim/retarget/root_path.h"
#include "anim/retarget/soles.h"
#include "anim/retarget/source.h"
#include "anim/retarget/touch.h"
#include "base/error.h"
#include "body/floor.h"

/* What later passes need of a key. The clip's lengths are in legs, and the body's in its own unit. */
typedef struct key_record {
    kkh_vec3 clip_stride;
    float clip_lowest;
    kkh_vec3 pelvis; /* from the hips */
    float height;    /* of the hips over the floor */
    bool on_sole;
    kkh_vec3 slip; /* the velocity since the last key of what was then the lowest point of a sole */
    float heading; /* of the hips */
} key_record;

typedef struct bind_context {
    kkh_arena scratch;
    kkh_motion_options options;
    const kkh_body *body;
    kkh_motion *motion;
    kkh_retarget_source source;
    kkh_retarget_target target;
    kkh_arm_clearance clearance;
    kkh_soles soles;
    kkh_contact contact; /* at the last key */
    float gaps[2];       /* likewise; see settling_gap */
    kkh_source_build build;
    kkh_hull hull; /* found when it is first needed */
    key_record *records;
    kkh_travel_key *travel;
    float *lifts;     /* of each key, from kkh_find_lifts */
    float clip_floor; /* likewise */
} bind_context;

static const float too_far = 1e9f;
static const float usual_lying_height = 0.13f; /* of a person's hips, as a part of their standing height */

static kkh_status fail_too_far(kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_FORMAT, "it moves a joint too far to follow");
}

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

static kkh_status allocate_keys(bind_context *bind, const kkh_clip *clip, kkh_error *error)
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
    bind->records = KKH_NEW(&bind->scratch, key_record, keys);
    bind->lifts = KKH_NEW(&bind->scratch, float, keys);
    return motion->arena.failed || bind->scratch.failed ? kkh_fail_memory(error) : KKH_OK;
}

/* False if the clip's numbers were too large to work with. */
static bool store_rotations(const bind_context *bind, size_t key)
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

static kkh_vec3 slip_since_last_key(const bind_context *bind, size_t key)
{
    if (key == 0 || bind->contact.vertex == KKH_NONE)
        return kkh_v3(0.0f, 0.0f, 0.0f);
    const float *times = bind->motion->info.key_times;
    const kkh_vec3 now = kkh_retarget_target_skin(&bind->target, bind->body, bind->contact.vertex);
    return kkh_v3_scale(kkh_v3_sub(now, bind->contact.point), 1.0f / (times[key] - times[key - 1]));
}

/* The clip's legs to one unit of height off the floor. A stubby figure's legs would make every hop a leap. */
static float height_unit(const bind_context *bind)
{
    return 1.0f + bind->build.stubbiness;
}

static kkh_status survey_clip(bind_context *bind, kkh_error *error)
{
    const kkh_motion_info *info = &bind->motion->info;
    for (size_t key = 0; key < info->key_count; key++) {
        kkh_source_pose sampled;
        kkh_retarget_source_sample(&bind->source, bind->options.start + info->key_times[key], &sampled);
        const float lowest = kkh_source_lowest(&bind->source, &sampled);
        bind->lifts[key] = lowest / height_unit(bind);
        bind->records[key] = (key_record){.clip_stride = sampled.stride, .clip_lowest = lowest};
        bind->travel[key] = (kkh_travel_key){
            sampled.hips, sampled.root, kkh_heading_of(sampled.turns[KKH_UAL_PELVIS]), sampled.root_heading};
        if (!(fabsf(bind->lifts[key]) + kkh_v3_length(sampled.hips) + kkh_v3_length(sampled.root) < too_far))
            return fail_too_far(error);
    }
    KKH_TRY(kkh_find_lifts(&bind->scratch, info->key_times, bind->lifts, info->key_count,
                           bind->source.on_floor, &bind->clip_floor, error));
    bind->clip_floor *= height_unit(bind);
    return KKH_OK;
}

/* How fast one foot passes the other, in legs a second. */
static float passing_speed(const bind_context *bind, size_t key)
{
    const float *times = bind->motion->info.key_times;
    const float half_window = 0.03f; /* seconds, to smooth a capture's jitter */
    size_t before = key;
    size_t after = key;
    while (before > 0 && times[key] - times[before] < half_window)
        before--;
    while (after + 1 < bind->motion->info.key_count && times[after] - times[key] < half_window)
        after++;
    const kkh_vec3 moved = kkh_v3_sub(bind->records[after].clip_stride, bind->records[before].clip_stride);
    return kkh_v3_length(moved) / kkh_max(times[after] - times[before], half_window);
}

/* The gap under the higher foot, but closing no faster than a foot settles. Otherwise the hips would duck to
 * bring down a heel that is about to land by itself. */
static float settling_gap(bind_context *bind, size_t key, size_t higher, float gap)
{
    const float *times = bind->motion->info.key_times;
    const float fall = key > 0 ? 0.5f * (times[key] - times[key - 1]) : 0.0f; /* at half a leg a second */
    for (size_t side = 0; side < 2; side++)
        bind->gaps[side] = kkh_max(bind->gaps[side] - fall, side == higher ? kkh_min(gap, 0.08f) : 0.0f);
    return bind->gaps[higher];
}

/* The higher foot is planted too if it is low and keeps pace with the other. A lower foot that digs into the
 * clip's floor does not make it any higher. */
static void plant_feet(bind_context *bind, const kkh_source_pose *sampled, size_t key)
{
    const size_t higher = sampled->soles[1] > sampled->soles[0];
    const float level =
        kkh_max(sampled->soles[1 - higher], bind->clip_floor + bind->lifts[key] * height_unit(bind));
    const float gap = sampled->soles[higher] - level;
    const float grounded = kkh_smoothstep(0.1f, 0.0f, fabsf(bind->lifts[key]));
    const float planted = kkh_smoothstep(0.08f, KKH_TOUCHING, settling_gap(bind, key, higher, gap)) *
                          kkh_smoothstep(3.8f, 1.8f, passing_speed(bind, key));
    const float clear = kkh_max(planted, kkh_smoothstep(0.0f, KKH_TOUCHING, gap));
    kkh_plant_feet(&bind->soles, &bind->target, higher, grounded * planted, grounded * clear);
}

static float floor_of(const bind_context *bind)
{
    return kkh_quat_rotate(bind->target.humanoid.upright, kkh_v3_at(bind->body->root, 0)).y;
}

/* The clip's own height of the hips, scaled. Below its standing height, it is the room under the trunk that
 * is scaled, since a stubby figure's hips never get as low as a person's. */
static float scaled_height(const bind_context *bind, float clip_height)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const float clip_stature = 1.0f + bind->source.ankle_height / bind->source.humanoid.leg;
    const float stature =
        humanoid->leg + kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_FOOT_L).y - floor_of(bind);
    const float lying = kkh_min(bind->build.trunk_radius / clip_stature, 0.7f);
    const float share = clip_height / clip_stature;
    if (share > 1.0f)
        return stature * (1.0f + (share - 1.0f) / height_unit(bind));
    const float lowered = usual_lying_height + (1.0f - usual_lying_height) * (share - lying) / (1.0f - lying);
    return stature * kkh_lerp(share, kkh_min(share, lowered), bind->build.stubbiness);
}

/* Near the floor the soles set the hips' height, or whatever else rests on it. Well off it, the hips keep the
 * clip's own path. */
static kkh_status find_height(bind_context *bind, const kkh_source_pose *sampled, size_t key,
                              kkh_error *error)
{
    key_record *record = &bind->records[key];
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const float clip_floor = record->clip_lowest - bind->lifts[key] * height_unit(bind);
    const float clip_height = sampled->hips.y - bind->clip_floor;
    const float lift =
        (bind->lifts[key] +
         (kkh_min(sampled->soles[0], sampled->soles[1]) - record->clip_lowest) / height_unit(bind)) *
        (1.0f - kkh_source_dangles(&bind->source, &bind->build, clip_height));
    record->on_sole = lift == 0.0f;
    record->height = scaled_height(bind, clip_height);
    if (bind->options.flags & KKH_MOTION_NO_GROUNDING)
        return KKH_OK;
    const float sole = bind->contact.point.y;
    record->height =
        kkh_lerp(record->height, lift * humanoid->leg - sole, kkh_smoothstep(0.5f, 0.15f, fabsf(lift)));
    if (bind->lifts[key] < 0.0f) /* it swims, or has gone downstairs */
        return KKH_OK;
    record->height = kkh_max(record->height, -sole);

    float touches[KKH_BODY_PARTS];
    kkh_find_touches(&bind->source, &bind->build, sampled, clip_floor, touches);
    if (!kkh_is_near_floor(&bind->target, touches, record->height))
        return KKH_OK;
    if (!bind->hull.vertices)
        KKH_TRY(kkh_hull_find(&bind->hull, &bind->scratch, humanoid, bind->body, error));
    record->height = kkh_rest_on_floor(&bind->hull, &bind->target, touches, record->height);
    return KKH_OK;
}

static kkh_status pose_key(bind_context *bind, size_t key, kkh_error *error)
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
        plant_feet(bind, &sampled, key);

    key_record *record = &bind->records[key];
    record->slip = slip_since_last_key(bind, key);
    record->heading = kkh_heading_of(sampled.turns[KKH_UAL_PELVIS]);
    const kkh_contact left = kkh_soles_lowest(&bind->soles, &bind->target, 0);
    const kkh_contact right = kkh_soles_lowest(&bind->soles, &bind->target, 1);
    bind->contact = left.point.y < right.point.y ? left : right;
    KKH_TRY(find_height(bind, &sampled, key, error));
    record->pelvis = kkh_role_origin(&bind->target.humanoid, bind->target.posed, KKH_UAL_PELVIS);
    const bool sound =
        store_rotations(bind, key) && kkh_v3_length(record->slip) + fabsf(record->height) < too_far;
    return sound ? KKH_OK : fail_too_far(error);
}

/* The median, because a foot that lands or skims is not yet moving with the floor. `work` has room for two
 * floats a key. */
static kkh_vec3 usual_slip(const bind_context *bind, bool as_hips_face, float *work)
{
    const size_t keys = bind->motion->info.key_count;
    size_t count = 0;
    for (size_t key = 1; key < keys; key++) {
        const key_record *record = &bind->records[key];
        if (!record->on_sole || !record[-1].on_sole)
            continue;
        const kkh_root_key slip =
            kkh_root_between((kkh_root_key){0.0f, 0.0f, as_hips_face ? record->heading : 0.0f},
                             (kkh_root_key){record->slip.x, record->slip.z, 0.0f});
        work[count] = slip.x;
        work[keys + count++] = slip.z;
    }
    return kkh_v3(kkh_quantile(work, count, 0.5f), 0.0f, kkh_quantile(work + keys, count, 0.5f));
}

/* A clip that walks on the spot gets the path of the ground that passes under it. */
static kkh_status measure_speed(bind_context *bind, bool on_the_spot, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    float *work = KKH_NEW(&bind->scratch, float, 2 * (size_t)motion->info.key_count);
    if (!work)
        return kkh_fail_memory(error);
    const float leg = bind->target.humanoid.leg;
    const float speed = kkh_v3_length(usual_slip(bind, true, work));
    const float sway = 0.05f * leg; /* of someone who stands still */
    motion->info.ground_speed = speed > sway ? speed : 0.0f;
    const kkh_vec3 velocity = kkh_v3_scale(usual_slip(bind, false, work), -1.0f / leg);
    for (size_t key = 0; on_the_spot && speed > sway && key < motion->info.key_count; key++) {
        motion->path[key].x += velocity.x * motion->info.key_times[key];
        motion->path[key].z += velocity.z * motion->info.key_times[key];
    }
    return KKH_OK;
}

/* An upright offset, as a change to the joint's translation in the motion's unit. */
static kkh_vec3 as_travel(const bind_context *bind, uint32_t joint, kkh_vec3 offset)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const uint32_t parent = humanoid->rig->parents[joint];
    const kkh_quat above = parent == KKH_NONE ? humanoid->upright : humanoid->rest[parent].rotation;
    const kkh_vec3 scale =
        kkh_v3_scale(parent == KKH_NONE ? kkh_v3(1.0f, 1.0f, 1.0f) : humanoid->scales[parent],
                     kkh_motion_leg(bind->motion, humanoid->rig));
    const kkh_vec3 local = kkh_quat_rotate(kkh_quat_inverse(above), offset);
    return kkh_v3(local.x / scale.x, local.y / scale.y, local.z / scale.z);
}

static void store_travel(const bind_context *bind)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const kkh_motion *motion = bind->motion;
    const kkh_vec3 rest_hips = kkh_humanoid_hips(humanoid, humanoid->rest);
    for (size_t key = 0; key < motion->info.key_count; key++) {
        const key_record *record = &bind->records[key];
        kkh_vec3 hips = kkh_v3_add_scaled(rest_hips, bind->travel[key].hips, humanoid->leg);
        hips.y = floor_of(bind) + record->height;
        kkh_vec3 pelvis = kkh_v3_sub(kkh_v3_add(hips, record->pelvis),
                                     kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_PELVIS));
        kkh_vec3 *travel = motion->travel + key * KKH_TRANSLATED_JOINTS;
        if (motion->translated[1] != KKH_NONE) {
            const kkh_vec3 root = kkh_v3_scale(bind->travel[key].root, humanoid->leg);
            travel[1] = as_travel(bind, motion->translated[1], root);
            pelvis = kkh_v3_sub(pelvis, root);
        }
        travel[0] = as_travel(bind, motion->translated[0], pelvis);
    }
}

static kkh_status retarget(bind_context *bind, const kkh_clips *clips, const kkh_clip *clip, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    KKH_TRY(kkh_retarget_source_open(&bind->source, &bind->scratch, clips, clip, bind->options.start, error));
    KKH_TRY(kkh_retarget_target_open(&bind->target, &bind->scratch, bind->body->rig, error));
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

    KKH_TRY(survey_clip(bind, error));
    const size_t keys = motion->info.key_count;
    const bool on_the_spot = !kkh_clip_travels(bind->travel, keys);
    if (bind->options.flags & KKH_MOTION_ROOT_MOTION)
        KKH_TRY(kkh_extract_root_path(&bind->scratch, motion->info.key_times, bind->travel, keys,
                                      !bind->source.on_floor, motion->path, error));
    else if (bind->options.flags & KKH_MOTION_IN_PLACE)
        kkh_extract_steady_path(motion->info.key_times, bind->travel, keys, motion->path);
    for (size_t key = 0; key < keys; key++)
        KKH_TRY(pose_key(bind, key, error));
    KKH_TRY(measure_speed(bind, on_the_spot, error));
    store_travel(bind);
    return KKH_OK;
}

kkh_motion *kkh_motion_bind(const kkh_clips *clips, uint32_t clip, const kkh_body *body,
                            const kkh_motion_options *options, kkh_error *error)
{
    bind_context bind = {.body = body};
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
