/* Clips from a file of either kind. */
#include "io/bvh/bvh.h"
#include "io/gltf/clips.h"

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
    clips->skeleton = (kkh_rig){bvh->joint_count, names, parents, rest, NULL};
    return KKH_OK;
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
    for (uint32_t frame = 0; frame < bvh.frame_count; frame++)
        times[frame] = (float)frame * bvh.frame_time;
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

static kkh_status read_gltf(kkh_gltf *gltf, void *clips)
{
    return kkh_gltf_read_clips(gltf, clips);
}

static kkh_status read_clips(kkh_load *load, kkh_clips *clips)
{
    if (kkh_is_gltf(load->bytes))
        KKH_TRY(kkh_gltf_with(load, read_gltf, clips));
    else if (kkh_is_bvh(load->bytes))
        KKH_TRY(read_bvh(load, clips));
    else
        return kkh_fail(load->error, KKH_ERROR_FORMAT,
                        "not a .glb, a .gltf or a BVH; if it is UTF-16 text, save it as UTF-8");
    return kkh_clips_check(clips, load->error);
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
