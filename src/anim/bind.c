/* Retargeting, in three passes over the keys: when the clip's feet are on the floor, how the body is posed
 * about its hips, and where the hips go. */
#include "anim/flanks.h"
#include "anim/footing.h"
#include "anim/ground.h"
#include "anim/motion.h"
#include "anim/performer.h"
#include "anim/schedule.h"
#include "anim/soles.h"
#include "base/error.h"
#include "body/floor.h"

/* What later passes need of a key. The clip's lengths are in legs, and the body's in its own unit. */
typedef struct key_record {
    kkh_vec3 clip_hips;
    kkh_vec3 clip_root;
    kkh_vec3 clip_stride;
    kkh_vec3 pelvis; /* from the hips */
    float sole;      /* likewise, the lower one's height */
    kkh_vec3 slip;   /* the velocity since the last key of what was then the lowest point, as the hips face */
} key_record;

typedef struct binder {
    kkh_arena scratch;
    kkh_motion_options options;
    const kkh_body *body;
    kkh_motion *motion;
    kkh_performer performer;
    kkh_puppet puppet;
    kkh_flanks flanks;
    kkh_soles soles;
    kkh_contact contact; /* at the last key */
    float gaps[2];       /* likewise; see settling_gap */
    key_record *records;
    float *lifts;     /* of each key, from kkh_find_lifts */
    float clip_floor; /* likewise */
} binder;

static const float too_far = 1e9f;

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
    if (options->flags &
        ~(uint32_t)(KKH_MOTION_IN_PLACE | KKH_MOTION_NO_GROUNDING | KKH_MOTION_NO_ARM_SPREAD))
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

static kkh_status allocate_keys(binder *bind, const kkh_clip *clip, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    float *times = NULL;
    KKH_TRY(kkh_schedule_keys(&motion->arena, clip, bind->options.start, bind->options.end, &times,
                              &motion->info.key_count, error));
    const size_t keys = motion->info.key_count;
    if (keys > KKH_MAX_MOTION_KEYS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "it has %zu keys, and the limit is %d; bind it in parts",
                        keys, KKH_MAX_MOTION_KEYS);
    motion->info.key_times = times;
    motion->info.duration = times[keys - 1];
    motion->info.name = kkh_arena_string(&motion->arena, clip->name);
    motion->movers = KKH_NEW(&motion->arena, uint32_t, motion->joint_count);
    for (uint32_t joint = 0; motion->movers && joint < motion->joint_count; joint++)
        if (bind->puppet.moves[joint])
            motion->movers[motion->mover_count++] = joint;
    motion->rotations = KKH_NEW_RAW(&motion->arena, kkh_quat, keys * motion->mover_count);
    motion->travel = KKH_NEW(&motion->arena, kkh_vec3, keys * KKH_TRAVELLERS);
    bind->records = KKH_NEW(&bind->scratch, key_record, keys);
    bind->lifts = KKH_NEW(&bind->scratch, float, keys);
    return motion->arena.failed || bind->scratch.failed ? kkh_fail_memory(error) : KKH_OK;
}

/* False if the clip's numbers were too large to work with. */
static bool store_rotations(const binder *bind, size_t key)
{
    const kkh_motion *motion = bind->motion;
    kkh_quat *rotations = motion->rotations + key * motion->mover_count;
    const kkh_quat *before = key > 0 ? rotations - motion->mover_count : rotations;
    bool sound = true;
    for (uint32_t mover = 0; mover < motion->mover_count; mover++) {
        const kkh_quat q = kkh_puppet_local(&bind->puppet, motion->movers[mover]);
        rotations[mover] = q;
        if (q.x * before[mover].x + q.y * before[mover].y + q.z * before[mover].z + q.w * before[mover].w <
            0.0f)
            rotations[mover] = (kkh_quat){-q.x, -q.y, -q.z, -q.w};
        sound &= q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w > 0.5f;
    }
    return sound;
}

static kkh_vec3 slip_since_last_key(const binder *bind, const kkh_moment *moment, size_t key)
{
    if (key == 0 || bind->contact.vertex == KKH_NONE)
        return kkh_v3(0.0f, 0.0f, 0.0f);
    const float *times = bind->motion->info.key_times;
    const kkh_vec3 now = kkh_soles_place(&bind->soles, &bind->puppet, bind->contact.vertex);
    const kkh_vec3 slip =
        kkh_v3_scale(kkh_v3_sub(now, bind->contact.point), 1.0f / (times[key] - times[key - 1]));
    kkh_vec3 left = kkh_quat_rotate(moment->turns[KKH_UAL_PELVIS], kkh_v3(1.0f, 0.0f, 0.0f));
    left = kkh_v3_unit(kkh_v3(left.x, 0.0f, left.z));
    return kkh_v3(kkh_v3_dot(slip, left), 0.0f, slip.z * left.x - slip.x * left.z);
}

static kkh_status find_lifts(binder *bind, kkh_error *error)
{
    const kkh_motion_info *info = &bind->motion->info;
    for (size_t key = 0; key < info->key_count; key++) {
        kkh_moment moment;
        kkh_performer_at(&bind->performer, bind->options.start + info->key_times[key], &moment);
        bind->records[key] =
            (key_record){.clip_hips = moment.hips, .clip_root = moment.root, .clip_stride = moment.stride};
        bind->lifts[key] = kkh_min(moment.soles[0], moment.soles[1]);
        if (!(fabsf(bind->lifts[key]) < too_far))
            return fail_too_far(error);
    }
    return kkh_find_lifts(&bind->scratch, info->key_times, bind->lifts, info->key_count,
                          bind->performer.on_floor, &bind->clip_floor, error);
}

/* How fast one foot passes the other, in legs a second. */
static float passing_speed(const binder *bind, size_t key)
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
static float settling_gap(binder *bind, size_t key, size_t higher, float gap)
{
    const float *times = bind->motion->info.key_times;
    const float fall = key > 0 ? 0.5f * (times[key] - times[key - 1]) : 0.0f; /* at half a leg a second */
    for (size_t side = 0; side < 2; side++)
        bind->gaps[side] = kkh_max(bind->gaps[side] - fall, side == higher ? kkh_min(gap, 0.08f) : 0.0f);
    return bind->gaps[higher];
}

/* The higher foot is planted too if it is low and keeps pace with the other. A lower foot that digs into the
 * clip's floor does not make it any higher. */
static void level_feet(binder *bind, const kkh_moment *moment, size_t key)
{
    const size_t higher = moment->soles[1] > moment->soles[0];
    const float level = kkh_max(moment->soles[1 - higher], bind->clip_floor + bind->lifts[key]);
    const float gap = moment->soles[higher] - level;
    const float grounded = kkh_smoothstep(0.1f, 0.0f, fabsf(bind->lifts[key]));
    const float planted = kkh_smoothstep(0.08f, KKH_TOUCHING, settling_gap(bind, key, higher, gap)) *
                          kkh_smoothstep(3.8f, 1.8f, passing_speed(bind, key));
    const float clear = kkh_max(planted, kkh_smoothstep(0.0f, KKH_TOUCHING, gap));
    kkh_level_feet(&bind->soles, &bind->puppet, higher, grounded * planted, grounded * clear);
}

static bool pose_key(binder *bind, size_t key)
{
    const float time = bind->options.start + bind->motion->info.key_times[key];
    kkh_moment moment;
    kkh_performer_at(&bind->performer, time, &moment);
    kkh_puppet_pose(&bind->puppet, moment.turns);
    if (!(bind->options.flags & KKH_MOTION_NO_ARM_SPREAD))
        kkh_flanks_spread_arms(&bind->flanks, &bind->puppet);
    if (!(bind->options.flags & KKH_MOTION_NO_GROUNDING))
        level_feet(bind, &moment, key);

    const kkh_vec3 slip = slip_since_last_key(bind, &moment, key);
    const kkh_contact left = kkh_soles_lowest(&bind->soles, &bind->puppet, 0);
    const kkh_contact right = kkh_soles_lowest(&bind->soles, &bind->puppet, 1);
    bind->contact = left.point.y < right.point.y ? left : right;
    key_record *record = &bind->records[key];
    record->pelvis = kkh_role_origin(&bind->puppet.figure, bind->puppet.posed, KKH_UAL_PELVIS);
    record->sole = bind->contact.point.y;
    record->slip = slip;
    const float size = kkh_v3_length(moment.hips) + kkh_v3_length(moment.root) + kkh_v3_length(slip) +
                       fabsf(bind->contact.point.y);
    return store_rotations(bind, key) && size < too_far;
}

/* The median, because a foot that lands or skims is not yet moving with the floor. */
static kkh_status measure_speed(binder *bind, kkh_error *error)
{
    const size_t keys = bind->motion->info.key_count;
    float *sideways = KKH_NEW(&bind->scratch, float, keys);
    float *forward = KKH_NEW(&bind->scratch, float, keys);
    if (!sideways || !forward)
        return kkh_fail_memory(error);
    size_t count = 0;
    for (size_t key = 1; key < keys; key++) {
        if (bind->lifts[key - 1] == 0.0f && bind->lifts[key] == 0.0f) {
            sideways[count] = bind->records[key].slip.x;
            forward[count++] = bind->records[key].slip.z;
        }
    }
    const kkh_vec3 slip = {kkh_quantile(sideways, count, 0.5f), 0.0f, kkh_quantile(forward, count, 0.5f)};
    const float speed = kkh_v3_length(slip);
    const float sway = 0.05f * bind->puppet.figure.leg; /* of someone who stands still */
    bind->motion->info.ground_speed = speed > sway ? speed : 0.0f;
    return KKH_OK;
}

static void take_out_travel(binder *bind)
{
    const kkh_motion_info *info = &bind->motion->info;
    kkh_vec3 travel = kkh_v3_sub(bind->records[info->key_count - 1].clip_hips, bind->records[0].clip_hips);
    travel.y = 0.0f;
    const kkh_vec3 start = bind->records[0].clip_root;
    for (size_t key = 0; key < info->key_count; key++) {
        key_record *record = &bind->records[key];
        const float share = key > 0 ? info->key_times[key] / info->duration : 0.0f;
        record->clip_hips = kkh_v3_add_scaled(kkh_v3_sub(record->clip_hips, start), travel, -share);
        record->clip_root = kkh_v3(0.0f, 0.0f, 0.0f);
    }
}

/* An upright offset, as a change to the joint's translation in the motion's unit. */
static kkh_vec3 as_travel(const binder *bind, uint32_t joint, kkh_vec3 offset)
{
    const kkh_figure *figure = &bind->puppet.figure;
    const uint32_t parent = figure->rig->parents[joint];
    const kkh_quat above = parent == KKH_NONE ? figure->upright : figure->rest[parent].rotation;
    const kkh_vec3 scale =
        kkh_v3_scale(parent == KKH_NONE ? kkh_v3(1.0f, 1.0f, 1.0f) : figure->scales[parent],
                     kkh_motion_leg(bind->motion, figure->rig));
    const kkh_vec3 local = kkh_quat_rotate(kkh_quat_inverse(above), offset);
    return kkh_v3(local.x / scale.x, local.y / scale.y, local.z / scale.z);
}

/* Near the floor the soles set the hips' height. Well off it, the hips keep the clip's own path. */
static void store_travel(const binder *bind)
{
    const kkh_figure *figure = &bind->puppet.figure;
    const kkh_motion *motion = bind->motion;
    const kkh_vec3 rest_hips = kkh_figure_hips(figure, figure->rest);
    const float floor = kkh_quat_rotate(figure->upright, kkh_v3_at(bind->body->root, 0)).y;
    const float clip_stature = 1.0f + bind->performer.ankle_height / bind->performer.figure.leg;
    const float stature = figure->leg + kkh_role_origin(figure, figure->rest, KKH_UAL_FOOT_L).y - floor;
    for (size_t key = 0; key < motion->info.key_count; key++) {
        const key_record *record = &bind->records[key];
        kkh_vec3 hips = kkh_v3_add_scaled(rest_hips, record->clip_hips, figure->leg);
        hips.y = floor + (record->clip_hips.y - bind->clip_floor) * stature / clip_stature;
        if (!(bind->options.flags & KKH_MOTION_NO_GROUNDING))
            hips.y = kkh_lerp(hips.y, floor + bind->lifts[key] * figure->leg - record->sole,
                              kkh_smoothstep(0.5f, 0.15f, fabsf(bind->lifts[key])));
        kkh_vec3 pelvis = kkh_v3_sub(kkh_v3_add(hips, record->pelvis),
                                     kkh_role_origin(figure, figure->rest, KKH_UAL_PELVIS));
        kkh_vec3 *travel = motion->travel + key * KKH_TRAVELLERS;
        if (motion->travellers[1] != KKH_NONE) {
            const kkh_vec3 root = kkh_v3_scale(record->clip_root, figure->leg);
            travel[1] = as_travel(bind, motion->travellers[1], root);
            pelvis = kkh_v3_sub(pelvis, root);
        }
        travel[0] = as_travel(bind, motion->travellers[0], pelvis);
    }
}

static kkh_status retarget(binder *bind, const kkh_rig *skeleton, const kkh_clip *clip, kkh_error *error)
{
    kkh_motion *motion = bind->motion;
    const kkh_figure *figure = &bind->puppet.figure;
    KKH_TRY(kkh_performer_open(&bind->performer, &bind->scratch, skeleton, clip, bind->options.start, error));
    KKH_TRY(kkh_puppet_open(&bind->puppet, &bind->scratch, bind->body->rig, error));
    motion->joint_count = figure->rig->joint_count;
    motion->rig_key = kkh_rig_key(figure->rig);
    motion->ankle = figure->roles.joint[KKH_UAL_FOOT_L];
    motion->hip = figure->roles.joint[KKH_UAL_THIGH_L];
    motion->travellers[0] = figure->roles.joint[KKH_UAL_PELVIS];
    motion->travellers[1] = figure->roles.joint[KKH_UAL_ROOT];
    KKH_TRY(allocate_keys(bind, clip, error));
    kkh_flanks_measure(&bind->flanks, figure, bind->body);
    kkh_soles_find(&bind->soles, figure, bind->body);

    KKH_TRY(find_lifts(bind, error));
    for (size_t key = 0; key < motion->info.key_count; key++)
        if (!pose_key(bind, key))
            return fail_too_far(error);
    KKH_TRY(measure_speed(bind, error));
    if (bind->options.flags & KKH_MOTION_IN_PLACE)
        take_out_travel(bind);
    store_travel(bind);
    return KKH_OK;
}

kkh_motion *kkh_motion_bind(const kkh_clips *clips, uint32_t clip, const kkh_body *body,
                            const kkh_motion_options *options, kkh_error *error)
{
    binder bind = {.body = body};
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
    const kkh_status status = retarget(&bind, &clips->skeleton, &clips->clips[clip], error);
    kkh_arena_release(&bind.scratch);
    if (status == KKH_OK)
        return bind.motion;
    kkh_error_locate(error, "clip \"%.80s\"", clips->clips[clip].name);
    kkh_motion_destroy(bind.motion);
    return NULL;
}
