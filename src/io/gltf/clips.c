#include "io/gltf/clips.h"

#include "io/gltf/bind_pose.h"
#include "io/gltf/human_bones.h"
#include "io/gltf/rig.h"

#include <stdio.h>
#include <string.h>

typedef struct clip_reader {
    kkh_gltf *gltf;
    kkh_clips *clips;
    uint32_t *joint_of; /* each node's joint, or KKH_NONE */
    const float **kept; /* each accessor's copy in the set, which tracks share */
    bool moves_other_things;
} clip_reader;

static const cJSON *first_channel(const cJSON *animation)
{
    const cJSON *channels = kkh_json_get(animation, "channels");
    return channels ? channels->child : NULL;
}

static kkh_status mark_targets(const kkh_gltf *gltf, const cJSON *animation, bool *wanted)
{
    for (const cJSON *channel = first_channel(animation); channel; channel = channel->next) {
        uint32_t node = KKH_NONE;
        KKH_TRY(kkh_gltf_link(gltf, kkh_json_get(channel, "target"), "node", KKH_GLTF_NODE, &node));
        if (node != KKH_NONE)
            wanted[node] = true;
    }
    return KKH_OK;
}

/* With no skin to list the joints, any node with no mesh in the tree of a moving one may be a joint that
 * keeps still. */
static kkh_status choose_nodes(kkh_gltf *gltf, bool *wanted)
{
    const kkh_gltf_list *animations = &gltf->lists[KKH_GLTF_ANIMATION];
    KKH_TRY(kkh_gltf_mark_joints(gltf, wanted));
    for (uint32_t at = 0; at < animations->count; at++)
        KKH_TRY(
            kkh_gltf_locate(gltf, mark_targets(gltf, animations->items[at], wanted), KKH_GLTF_ANIMATION, at));
    for (uint32_t at = gltf->node_count; at-- > 0;) {
        const uint32_t node = gltf->node_order[at];
        if (wanted[node] && gltf->nodes[node].parent != KKH_NONE)
            wanted[gltf->nodes[node].parent] = true;
    }
    for (uint32_t at = 0; gltf->lists[KKH_GLTF_SKIN].count == 0 && at < gltf->node_count; at++) {
        const uint32_t node = gltf->node_order[at];
        if (gltf->nodes[node].parent != KKH_NONE && wanted[gltf->nodes[node].parent] &&
            !kkh_json_get(gltf->lists[KKH_GLTF_NODE].items[node], "mesh"))
            wanted[node] = true;
    }
    return KKH_OK;
}

/* The nodes' own transforms, with their scales, since tracks replace those. NULL if memory runs out. */
static kkh_transform *copy_locals(const clip_reader *reader, kkh_arena *arena)
{
    kkh_transform *locals = KKH_NEW(arena, kkh_transform, reader->clips->skeleton.joint_count);
    for (uint32_t node = 0; locals && node < reader->gltf->node_count; node++)
        if (reader->joint_of[node] != KKH_NONE)
            locals[reader->joint_of[node]] = reader->gltf->nodes[node].local;
    return locals;
}

static kkh_status read_skeleton(clip_reader *reader, bool *wanted, kkh_clip_origin *origin)
{
    kkh_gltf *gltf = reader->gltf;
    kkh_arena *arena = &reader->clips->arena;
    kkh_rig *skeleton = &reader->clips->skeleton;
    KKH_TRY(kkh_gltf_read_human_bones(gltf, origin->given, wanted));
    KKH_TRY(choose_nodes(gltf, wanted));
    KKH_TRY(kkh_gltf_make_rig(gltf, wanted, arena, reader->joint_of, skeleton));
    kkh_gltf_roles_to_joints(origin->given, reader->joint_of);
    kkh_arena_free(arena, skeleton->rest);
    kkh_arena_free(arena, skeleton->inverse_bind);
    skeleton->inverse_bind = NULL;
    skeleton->rest = copy_locals(reader, arena);
    if (!skeleton->rest)
        return kkh_fail_memory(gltf->load->error);
    const kkh_gltf_list *skins = &gltf->lists[KKH_GLTF_SKIN];
    if (skins->count == 0 || !kkh_json_get(skins->items[0], "inverseBindMatrices"))
        return KKH_OK;
    KKH_TRY(kkh_gltf_take_bind_pose(gltf));
    origin->bind_pose = copy_locals(reader, &gltf->load->scratch);
    return origin->bind_pose ? KKH_OK : kkh_fail_memory(gltf->load->error);
}

static kkh_status keep_floats(clip_reader *reader, const cJSON *item, uint32_t width, kkh_gltf_array *array)
{
    kkh_load *load = reader->gltf->load;
    uint32_t accessor = 0;
    KKH_TRY(kkh_gltf_index(reader->gltf, item, KKH_GLTF_ACCESSOR, &accessor));
    KKH_TRY(kkh_gltf_floats(reader->gltf, item, width, array));
    KKH_TRY(kkh_load_spend(load, array->count, width)); /* every track that shares it is walked */
    if (!reader->kept[accessor])
        reader->kept[accessor] =
            kkh_arena_copy(&reader->clips->arena, array->floats, array->count, width * sizeof(float));
    array->floats = reader->kept[accessor];
    return array->floats ? KKH_OK : kkh_fail_memory(load->error);
}

static uint32_t find_word(const char *word, const char *const words[3])
{
    for (uint32_t at = 0; at < 3; at++)
        if (strcmp(word, words[at]) == 0)
            return at;
    return KKH_NONE;
}

static kkh_status read_keys(clip_reader *reader, const cJSON *sampler, kkh_track *track)
{
    static const char *const kinds[] = {
        [KKH_KEYS_LINEAR] = "LINEAR", [KKH_KEYS_STEP] = "STEP", [KKH_KEYS_CUBIC] = "CUBICSPLINE"};
    const char *kind_name = kkh_json_get_string(sampler, "interpolation", "LINEAR");
    const uint32_t kind = find_word(kind_name, kinds);
    if (kind == KKH_NONE)
        return kkh_gltf_fail(reader->gltf, "there is no interpolation \"%.80s\"", kind_name);
    kkh_gltf_array times;
    kkh_gltf_array values;
    KKH_TRY(keep_floats(reader, kkh_json_get(sampler, "input"), 1, &times));
    KKH_TRY(keep_floats(reader, kkh_json_get(sampler, "output"), track->path == KKH_TRACK_ROTATION ? 4 : 3,
                        &values));
    if (values.count != times.count * (kind == KKH_KEYS_CUBIC ? 3 : 1))
        return kkh_gltf_fail(reader->gltf, "a %s sampler has %u times and %u values", kind_name,
                             (unsigned)times.count, (unsigned)values.count);
    track->interpolation = (kkh_interpolation)kind;
    track->key_count = times.count;
    track->times = times.floats;
    track->values = values.floats;
    return KKH_OK;
}

/* A channel that moves no joint leaves the track with no keys. */
static kkh_status read_channel(clip_reader *reader, const cJSON *channel, const kkh_gltf_list *samplers,
                               kkh_track *track)
{
    static const char *const paths[] = {[KKH_TRACK_TRANSLATION] = "translation",
                                        [KKH_TRACK_ROTATION] = "rotation",
                                        [KKH_TRACK_SCALE] = "scale"};
    const cJSON *target = kkh_json_get(channel, "target");
    const uint32_t path = find_word(kkh_json_get_string(target, "path", ""), paths);
    uint32_t node = KKH_NONE;
    uint32_t sampler = 0;
    KKH_TRY(kkh_gltf_link(reader->gltf, target, "node", KKH_GLTF_NODE, &node));
    if (!kkh_json_to_index(kkh_json_get(channel, "sampler"), samplers->count, &sampler))
        return kkh_gltf_fail(reader->gltf, "a channel's sampler is not one of its %u",
                             (unsigned)samplers->count);
    if (node == KKH_NONE || path == KKH_NONE) {
        reader->moves_other_things = true;
        return KKH_OK;
    }
    track->joint = reader->joint_of[node];
    track->path = (kkh_track_path)path;
    return read_keys(reader, samplers->items[sampler], track);
}

static kkh_status read_clip(clip_reader *reader, uint32_t index, kkh_clip *clip)
{
    kkh_gltf *gltf = reader->gltf;
    const cJSON *json = gltf->lists[KKH_GLTF_ANIMATION].items[index];
    kkh_gltf_list channels;
    kkh_gltf_list samplers;
    KKH_TRY(kkh_gltf_objects(gltf, json, "channels", &channels));
    KKH_TRY(kkh_gltf_objects(gltf, json, "samplers", &samplers));
    char number[24];
    (void)snprintf(number, sizeof number, "clip%u", (unsigned)index);
    kkh_track *tracks = KKH_NEW(&reader->clips->arena, kkh_track, channels.count);
    clip->name = kkh_arena_string(&reader->clips->arena, kkh_json_get_string(json, "name", number));
    if (!tracks || !clip->name)
        return kkh_fail_memory(gltf->load->error);
    clip->tracks = tracks;
    for (uint32_t at = 0; at < channels.count; at++) {
        kkh_track *track = &tracks[clip->track_count];
        KKH_TRY(read_channel(reader, channels.items[at], &samplers, track));
        if (track->key_count > 0) {
            clip->duration = kkh_max(clip->duration, track->times[track->key_count - 1]);
            clip->track_count++;
        }
    }
    return KKH_OK;
}

kkh_status kkh_gltf_read_clips(kkh_gltf *gltf, kkh_clips *clips, kkh_clip_origin *origin)
{
    kkh_load *load = gltf->load;
    const uint32_t count = gltf->lists[KKH_GLTF_ANIMATION].count;
    if (count == 0)
        return kkh_gltf_fail(gltf, "it has no animations");
    clip_reader reader = {.gltf = gltf, .clips = clips};
    reader.joint_of = KKH_NEW(&load->scratch, uint32_t, gltf->node_count);
    reader.kept = KKH_NEW(&load->scratch, const float *, gltf->lists[KKH_GLTF_ACCESSOR].count);
    bool *wanted = KKH_NEW(&load->scratch, bool, gltf->node_count);
    kkh_clip *list = KKH_NEW(&clips->arena, kkh_clip, count);
    if (!reader.joint_of || !reader.kept || !wanted || !list)
        return kkh_fail_memory(load->error);
    KKH_TRY(read_skeleton(&reader, wanted, origin));
    for (uint32_t at = 0; at < count; at++)
        KKH_TRY(kkh_gltf_locate(gltf, read_clip(&reader, at, &list[at]), KKH_GLTF_ANIMATION, at));
    if (reader.moves_other_things)
        kkh_note(&load->options.reporter, KKH_NOTE_SKIPPED, load->name,
                 "%s: channels that move no joint, such as morph weights, are left out.", load->name);
    clips->clips = list;
    clips->clip_count = count;
    return KKH_OK;
}
