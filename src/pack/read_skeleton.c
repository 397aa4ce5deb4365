/* The skeleton in META, and its skin weights. */
#include "pack/read.h"

#include <math.h>
#include <string.h>

enum {
    MAX_JOINT_VERTICES = 1024
};

static uint32_t find_name(const kkh_pack_name *sorted, uint32_t count, const char *name)
{
    return name ? kkh_names_find(sorted, count, name, strlen(name)) : KKH_NONE;
}

static kkh_status read_joint(kkh_pack *pack, const cJSON *list, kkh_pack_joint *joint, kkh_error *error)
{
    uint32_t count;
    KKH_TRY(kkh_pack_count(list, MAX_JOINT_VERTICES, "vertices in one joint", &count, error));
    uint32_t *vertices = KKH_NEW(&pack->arena, uint32_t, count);
    joint->name = kkh_arena_string(&pack->arena, list->string ? list->string : "");
    if (!vertices || !joint->name)
        return kkh_fail_memory(error);
    const cJSON *vertex;
    cJSON_ArrayForEach (vertex, list)
        if (!kkh_json_to_index(vertex, pack->info.vertex_count, &vertices[joint->count++]))
            return kkh_fail(error, KKH_ERROR_FORMAT, "the joint \"%s\" names a vertex beyond the mesh",
                            joint->name);
    joint->vertices = vertices;
    return count > 0 ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "the joint \"%s\" is empty", joint->name);
}

static kkh_status read_joints(kkh_pack *pack, const cJSON *lists, kkh_pack_name **sorted, kkh_error *error)
{
    KKH_TRY(kkh_pack_count(lists, KKH_MAX_PACK_JOINTS, "joints", &pack->joint_count, error));
    kkh_pack_joint *joints = KKH_NEW(&pack->arena, kkh_pack_joint, pack->joint_count);
    *sorted = KKH_NEW(&pack->arena, kkh_pack_name, pack->joint_count);
    if (!joints || !*sorted)
        return kkh_fail_memory(error);
    uint32_t index = 0;
    const cJSON *list;
    cJSON_ArrayForEach (list, lists) {
        KKH_TRY(read_joint(pack, list, &joints[index], error));
        (*sorted)[index] = (kkh_pack_name){joints[index].name, index};
        index++;
    }
    pack->joints = joints;
    const char *twice = kkh_names_sort(*sorted, index);
    return twice ? kkh_fail(error, KKH_ERROR_FORMAT, "two joints are named \"%s\"", twice) : KKH_OK;
}

static uint32_t find_bone(const kkh_pack_bone *bones, uint32_t count, const char *name)
{
    for (uint32_t bone = 0; bone < count; bone++)
        if (strcmp(bones[bone].name, name) == 0)
            return bone;
    return KKH_NONE;
}

static void read_plane(const kkh_pack *pack, const cJSON *plane, const kkh_pack_name *joints,
                       kkh_pack_bone *bone)
{
    bool whole = plane && cJSON_GetArraySize(plane) == 3;
    for (int corner = 0; whole && corner < 3; corner++) {
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(plane, corner));
        bone->plane[corner] = find_name(joints, pack->joint_count, name);
        whole = bone->plane[corner] != KKH_NONE;
    }
    if (!whole)
        bone->plane[0] = bone->plane[1] = bone->plane[2] = KKH_NONE;
}

static kkh_status read_bone(kkh_pack *pack, const cJSON *entry, const cJSON *planes,
                            const kkh_pack_name *joints, kkh_pack_bone *bones, uint32_t index,
                            kkh_error *error)
{
    kkh_pack_bone *bone = &bones[index];
    bone->name = kkh_arena_string(&pack->arena, kkh_json_get_string(entry, "name", ""));
    if (!bone->name)
        return kkh_fail_memory(error);
    if (find_bone(bones, index, bone->name) != KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "two bones are named \"%s\"", bone->name);
    const char *parent = kkh_json_get_string(entry, "parent", NULL);
    bone->parent = parent ? find_bone(bones, index, parent) : KKH_NONE;
    if (parent && bone->parent == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the bone \"%s\" comes before its parent \"%s\"", bone->name,
                        parent);
    bone->head = find_name(joints, pack->joint_count, kkh_json_get_string(entry, "head", NULL));
    bone->tail = find_name(joints, pack->joint_count, kkh_json_get_string(entry, "tail", NULL));
    if (bone->head == KKH_NONE || bone->tail == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the bone \"%s\" ends at an unknown joint", bone->name);
    read_plane(pack, kkh_json_get(planes, kkh_json_get_string(entry, "plane", "")), joints, bone);
    const float roll = kkh_json_get_float(entry, "roll", INFINITY);
    bone->has_roll = fabsf(roll) < 100.0f;
    bone->roll = bone->has_roll ? roll : 0.0f;
    return KKH_OK;
}

static kkh_status read_weights(kkh_pack *pack, kkh_bytes chunk, kkh_pack_bone *bones, kkh_error *error)
{
    kkh_arena *arena = &pack->arena;
    kkh_reader reader = {.bytes = chunk};
    const uint32_t records = chunk.data ? kkh_read_u32(&reader) : 0;
    if (records > KKH_MAX_BONES)
        return kkh_fail_chunk(arena, KKH_CHUNK_WEIGHTS, "it has more records than a pack may have bones",
                              error);
    for (uint32_t record = 0; record < records; record++) {
        const char *name = kkh_read_name(&reader, arena);
        kkh_read_padding(&reader);
        const uint32_t count = kkh_read_u32(&reader);
        const uint8_t *vertices = kkh_read_bytes(&reader, count, sizeof(uint16_t));
        kkh_read_padding(&reader);
        const uint8_t *weights = kkh_read_bytes(&reader, count, sizeof(float));
        if (!name || reader.overrun)
            return kkh_fail_chunk(arena, KKH_CHUNK_WEIGHTS, "it is cut short", error);
        const uint32_t index = find_bone(bones, pack->info.bone_count, name);
        if (index == KKH_NONE)
            continue;
        kkh_pack_bone *bone = &bones[index];
        bone->weight_count = count;
        bone->weight_vertices = kkh_arena_copy(arena, vertices, count, sizeof(uint16_t));
        bone->weights = kkh_arena_copy(arena, weights, count, sizeof(float));
        if (!bone->weight_vertices || !bone->weights)
            return kkh_fail_memory(error);
        for (uint32_t at = 0; at < count; at++)
            if (bone->weight_vertices[at] >= pack->info.vertex_count || !(fabsf(bone->weights[at]) <= 1e6f))
                return kkh_fail_chunk(arena, KKH_CHUNK_WEIGHTS,
                                      "a weight is not finite, or is beyond the mesh", error);
    }
    return KKH_OK;
}

kkh_status kkh_pack_read_skeleton(kkh_pack *pack, const cJSON *skeleton, kkh_bytes weights, kkh_error *error)
{
    kkh_pack_name *joints = NULL;
    const cJSON *entries = kkh_json_get(skeleton, "bones");
    const cJSON *planes = kkh_json_get(skeleton, "planes");
    uint32_t plane_count;
    KKH_TRY(read_joints(pack, kkh_json_get(skeleton, "joints"), &joints, error));
    KKH_TRY(kkh_pack_count(planes, KKH_MAX_PACK_JOINTS, "planes", &plane_count, error));
    KKH_TRY(kkh_pack_count(entries, KKH_MAX_BONES, "bones", &pack->info.bone_count, error));
    if (pack->info.bone_count == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the pack has no bones");
    kkh_pack_bone *bones = KKH_NEW(&pack->arena, kkh_pack_bone, pack->info.bone_count);
    if (!bones)
        return kkh_fail_memory(error);
    uint32_t index = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries)
        KKH_TRY(read_bone(pack, entry, planes, joints, bones, index++, error));
    kkh_arena_free(&pack->arena, joints);
    pack->bones = bones;
    return read_weights(pack, weights, bones, error);
}
