/* Animations. Every joint gets a rotation, so that one clip leaves nothing behind for the next; a translation
 * or a scale is written only where it leaves the rest pose. What never moves has two step keys. */
#include "export/writer.h"

#include "anim/motion.h"
#include "base/text.h"
#include "body/transform.h"

#include <stdio.h>
#include <string.h>

typedef struct property {
    const char *path;
    size_t offset;
    uint32_t width;
} property;

static const property properties[] = {{"translation", offsetof(kkh_transform, translation), 3},
                                      {"rotation", offsetof(kkh_transform, rotation), 4},
                                      {"scale", offsetof(kkh_transform, scale), 3}};

typedef struct channel {
    uint32_t joint;
    const property *moved;
} channel;

typedef struct animation {
    kkh_glb_writer *glb;
    const kkh_rig *rig;
    kkh_json_writer *json;
    const kkh_motion_info *info;
    kkh_transform *poses; /* of one joint, at each key */
    float *values;        /* room for 4 a key */
    uint32_t times[2];    /* the accessors of all keys, and of the ends; KKH_NONE until they are used */
    channel *channels;
    uint32_t channel_count;
} animation;

static const float *part_of(const kkh_transform *transform, const property *moved)
{
    return (const float *)(const void *)((const char *)transform + moved->offset);
}

static bool all_near(const float *values, size_t count, const float *to, uint32_t width)
{
    for (size_t at = 0; at < count * width; at++)
        if (!(fabsf(values[at] - to[at % width]) <= 1e-6f))
            return false;
    return true;
}

/* Keeps each quaternion in the hemisphere of the one before, for engines that interpolate without checking.
 */
static void tidy_rotations(float *values, uint32_t count)
{
    kkh_quat before = KKH_QUAT_IDENTITY;
    for (size_t key = 0; key < count; key++) {
        kkh_quat q = kkh_quat_unit(kkh_quat_load(values + 4 * key));
        if (key > 0 && q.x * before.x + q.y * before.y + q.z * before.z + q.w * before.w < 0.0f)
            q = (kkh_quat){-q.x, -q.y, -q.z, -q.w};
        kkh_quat_store(values + 4 * key, q);
        before = q;
    }
}

static kkh_status add_sampler(animation *clip, uint32_t width, bool still)
{
    const kkh_motion_info *info = clip->info;
    const float ends[2] = {info->key_times[0], info->key_times[info->key_count - 1]};
    const uint32_t count = still && info->key_count > 2 ? 2 : info->key_count;
    const kkh_glb_array times = {.data = still ? ends : info->key_times,
                                 .count = count,
                                 .width = 1,
                                 .component = KKH_GLB_FLOAT,
                                 .bounded = true};
    const kkh_glb_array values = {
        .data = clip->values, .count = count, .width = width, .component = KKH_GLB_FLOAT};
    uint32_t output = 0;
    if (clip->times[still] == KKH_NONE)
        KKH_TRY(kkh_glb_add_array(clip->glb, &times, &clip->times[still]));
    KKH_TRY(kkh_glb_add_array(clip->glb, &values, &output));
    kkh_json_begin_object(clip->json, NULL);
    kkh_json_integer(clip->json, "input", clip->times[still]);
    kkh_json_integer(clip->json, "output", output);
    kkh_json_string(clip->json, "interpolation", still ? "STEP" : "LINEAR");
    kkh_json_end_object(clip->json);
    return KKH_OK;
}

static kkh_status add_channel(animation *clip, uint32_t joint, const property *moved)
{
    const kkh_rig *rig = clip->rig;
    const uint32_t count = clip->info->key_count;
    for (size_t key = 0; key < count; key++)
        memcpy(clip->values + key * moved->width, part_of(&clip->poses[key], moved),
               moved->width * sizeof(float));
    if (moved->width == 4)
        tidy_rotations(clip->values, count);
    else if (all_near(clip->values, count, part_of(&rig->rest[joint], moved), moved->width))
        return KKH_OK;
    clip->channels[clip->channel_count++] = (channel){joint, moved};
    return add_sampler(clip, moved->width, all_near(clip->values, count, clip->values, moved->width));
}

static void write_channels(const animation *clip)
{
    kkh_json_begin_array(clip->json, "channels");
    for (uint32_t index = 0; index < clip->channel_count; index++) {
        kkh_json_begin_object(clip->json, NULL);
        kkh_json_integer(clip->json, "sampler", index);
        kkh_json_begin_object(clip->json, "target");
        kkh_json_integer(clip->json, "node", clip->channels[index].joint);
        kkh_json_string(clip->json, "path", clip->channels[index].moved->path);
        kkh_json_end_object(clip->json);
        kkh_json_end_object(clip->json);
    }
    kkh_json_end_array(clip->json);
}

/* A blow also ends as it began, so a clip loops only if it also covers ground or is named for a gait. */
static bool loops(const animation *clip, const kkh_motion *motion)
{
    static const char *const gaits[] = {"idle", "walk",  "run",    "jog", "sprint",
                                        "swim", "crawl", "strafe", "danc"};
    const float least_cosine = 0.9994f; /* of half of 4 degrees */
    const float least_speed = 0.3f;     /* metres a second */
    const kkh_motion_info *info = clip->info;
    for (uint32_t joint = 0; joint < clip->rig->joint_count; joint++) {
        const kkh_transform first = kkh_motion_key(motion, clip->rig, 0, joint);
        const kkh_transform last = kkh_motion_key(motion, clip->rig, info->key_count - 1, joint);
        const kkh_quat turn =
            kkh_quat_mul(kkh_quat_load(first.rotation), kkh_quat_inverse(kkh_quat_load(last.rotation)));
        if (fabsf(kkh_quat_unit(turn).w) < least_cosine)
            return false;
    }
    bool is_gait = false;
    for (size_t at = 0; at < KKH_COUNT_OF(gaits); at++)
        is_gait |= kkh_span_holds_any_case(kkh_span_of(info->name), gaits[at]);
    return info->duration > 0.0f && (is_gait || info->ground_speed > least_speed);
}

/* Godot loops a clip whose name ends in "loop" or "cycle", and its importer then takes "-loop" off again. */
static kkh_status write_name(const animation *clip, const kkh_motion *motion)
{
    const kkh_span own = kkh_span_of(clip->info->name);
    const bool marked = kkh_span_ends_with_any_case(own, "loop") || kkh_span_ends_with_any_case(own, "cycle");
    const size_t size = own.length + sizeof "-loop";
    char *name = KKH_NEW_RAW(&clip->glb->scratch, char, size);
    if (!name)
        return kkh_fail_memory(clip->glb->error);
    (void)snprintf(name, size, "%s%s", clip->info->name, !marked && loops(clip, motion) ? "-loop" : "");
    kkh_json_string(clip->json, "name", name);
    return KKH_OK;
}

static kkh_status add_motion(kkh_glb_writer *glb, const kkh_rig *rig, const kkh_motion *motion)
{
    animation clip = {
        .glb = glb, .rig = rig, .info = kkh_motion_describe(motion), .times = {KKH_NONE, KKH_NONE}};
    clip.poses = KKH_NEW_RAW(&glb->scratch, kkh_transform, clip.info->key_count);
    clip.values = kkh_arena_raw(&glb->scratch, clip.info->key_count, 4 * sizeof(float));
    clip.channels = KKH_NEW_RAW(&glb->scratch, channel, KKH_COUNT_OF(properties) * rig->joint_count);
    if (glb->scratch.failed)
        return kkh_fail_memory(glb->error);
    KKH_TRY(kkh_motion_check_rig(motion, rig, glb->error));
    clip.json = kkh_glb_begin(glb, KKH_GLB_ANIMATIONS, NULL);
    KKH_TRY(write_name(&clip, motion));
    kkh_json_begin_array(clip.json, "samplers");
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        for (size_t key = 0; key < clip.info->key_count; key++)
            clip.poses[key] = kkh_motion_key(motion, rig, key, joint);
        for (size_t moved = 0; moved < KKH_COUNT_OF(properties); moved++)
            KKH_TRY(add_channel(&clip, joint, &properties[moved]));
    }
    kkh_json_end_array(clip.json);
    write_channels(&clip);
    kkh_json_end_object(clip.json);
    kkh_arena_free(&glb->scratch, clip.channels);
    kkh_arena_free(&glb->scratch, clip.values);
    kkh_arena_free(&glb->scratch, clip.poses);
    return KKH_OK;
}

kkh_status kkh_glb_add_motions(kkh_glb_writer *glb, const kkh_rig *rig)
{
    for (uint32_t motion = 0; motion < glb->options.motion_count; motion++) {
        if (!glb->options.motions || !glb->options.motions[motion])
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "motion %u is NULL", (unsigned)motion);
        KKH_TRY(add_motion(glb, rig, glb->options.motions[motion]));
    }
    return KKH_OK;
}
