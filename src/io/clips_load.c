/* Clips from a file of either kind. */
#include "base/decimal.h"
#include "io/bvh/bvh.h"
#include "io/gltf/clips.h"
#include "io/joint_map.h"

#include <string.h>

static kkh_status skeleton_from_bvh(kkh_load *load, const kkh_bvh *bvh, kkh_clips *clips)
{
    const char **names = KKH_NEW(&clips->arena, const char *, bvh->joint_count);
    uint32_t *parents = KKH_NEW(&clips->arena, uint32_t, bvh->joint_count);
    kkh_transform *rest = KKH_NEW(&clips->arena, kkh_transform, bvh->joint_count);
    if (!names || !parents || !rest)
        return kkh_fail_memory(load->error);
    for (uint32_t at = 0; at < bvh->joint_count; at++) {
        const kkh_bvh_joint *joint = &bvh->joints[at];
        names[at] = joint->name;
        parents[at] = joint->parent;
        rest[at] =
            (kkh_transform){{joint->offset.x, joint->offset.y, joint->offset.z}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    clips->skeleton = (kkh_rig){bvh->joint_count, names, parents, rest, NULL, NULL};
    return KKH_OK;
}

/* No capture of many frames has seconds between them. Its writer meant a frame rate, or milliseconds. */
static float frame_seconds(const kkh_load *load, const kkh_bvh *bvh)
{
    static const float rates[] = {24.0f, 25.0f, 30.0f, 60.0f, 90.0f, 100.0f, 120.0f, 240.0f};
    if (bvh->frame_count < 8 || bvh->frame_time < 4.0f || bvh->frame_time > 250.0f)
        return bvh->frame_time;
    bool is_rate = false;
    for (size_t at = 0; at < KKH_COUNT_OF(rates); at++)
        is_rate |= bvh->frame_time == rates[at];
    kkh_note(&load->options.reporter, KKH_NOTE_REPLACED, load->name,
             "%s: its Frame Time of %s is too long for seconds, and is taken as %s.", load->name,
             kkh_decimal(bvh->frame_time).text, is_rate ? "frames a second" : "milliseconds");
    return is_rate ? 1.0f / bvh->frame_time : bvh->frame_time / 1000.0f;
}

static kkh_status read_bvh(kkh_load *load, kkh_clips *clips)
{
    kkh_bvh bvh;
    KKH_TRY(kkh_bvh_read(&clips->arena, load->bytes.data, load->bytes.size, &bvh, load->error));
    KKH_TRY(skeleton_from_bvh(load, &bvh, clips));
    const kkh_span stem = kkh_path_stem(kkh_span_of(load->options.name ? load->options.name : "clip0"));
    const char *name = kkh_arena_text(&clips->arena, stem.start, stem.length);
    kkh_clip *clip = KKH_NEW(&clips->arena, kkh_clip, 1);
    kkh_track *tracks = KKH_NEW(&clips->arena, kkh_track, 2 * (size_t)bvh.joint_count);
    float *times = KKH_NEW(&clips->arena, float, bvh.frame_count);
    if (!name || !clip || !tracks || !times)
        return kkh_fail_memory(load->error);
    const float frame_time = frame_seconds(load, &bvh);
    for (uint32_t frame = 0; frame < bvh.frame_count; frame++)
        times[frame] = (float)frame * frame_time;
    *clip = (kkh_clip){.name = name, .duration = times[bvh.frame_count - 1], .tracks = tracks};
    for (uint32_t at = 0; at < bvh.joint_count; at++) {
        const kkh_bvh_joint *joint = &bvh.joints[at];
        if (joint->translations)
            tracks[clip->track_count++] = (kkh_track){
                at, KKH_TRACK_TRANSLATION, KKH_KEYS_LINEAR, bvh.frame_count, times, joint->translations};
        if (joint->rotations)
            tracks[clip->track_count++] = (kkh_track){
                at, KKH_TRACK_ROTATION, KKH_KEYS_LINEAR, bvh.frame_count, times, joint->rotations};
    }
    clips->clips = clip;
    clips->clip_count = 1;
    return KKH_OK;
}

typedef struct clips_request {
    kkh_clips *clips;
    kkh_clip_origin origin;
} clips_request;

static kkh_status read_gltf(kkh_gltf *gltf, void *user)
{
    clips_request *request = user;
    return kkh_gltf_read_clips(gltf, request->clips, &request->origin);
}

static kkh_status read_clips(kkh_load *load, kkh_clips *clips)
{
    clips_request request = {clips,
                             {.name = load->name,
                              .reporter = &load->options.reporter,
                              .is_capture = !kkh_is_gltf(load->bytes),
                              .keep_every_frame = (load->options.flags & KKH_LOAD_EVERY_FRAME) != 0}};
    memset(request.origin.given, 0xFF, sizeof request.origin.given);
    if (kkh_is_gltf(load->bytes))
        KKH_TRY(kkh_gltf_with(load, read_gltf, &request));
    else if (kkh_is_bvh(load->bytes))
        KKH_TRY(read_bvh(load, clips));
    else
        return kkh_fail(load->error, KKH_ERROR_FORMAT,
                        "not a .glb, a .gltf or a BVH; if it is UTF-16 text, save it as UTF-8");
    KKH_TRY(kkh_clips_check(clips, load->error));
    KKH_TRY(kkh_load_joint_map(load, &clips->skeleton, request.origin.given));
    return kkh_clips_prepare(clips, &request.origin, load->error);
}

static kkh_status load_clips(kkh_load *load, void *result)
{
    kkh_clips *clips = kkh_clips_create(&load->options.allocator, load->error);
    const kkh_status status = clips ? read_clips(load, clips) : KKH_ERROR_MEMORY;
    if (status == KKH_OK)
        *(kkh_clips **)result = clips;
    else
        kkh_clips_destroy(clips);
    return status;
}

kkh_clips *kkh_clips_load(const char *path, const kkh_load_options *options, kkh_error *error)
{
    kkh_clips *clips = NULL;
    (void)kkh_load_path(path, options, load_clips, (void *)&clips, error);
    return clips;
}

kkh_clips *kkh_clips_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                 kkh_error *error)
{
    kkh_clips *clips = NULL;
    (void)kkh_load_memory(data, size, options, load_clips, (void *)&clips, error);
    return clips;
}
