/* META's skeleton and the WGHT chunk, from either layout. */
#include "cook/context.h"

#include "base/bits.h"
#include "pack/pack.h"

#include <stdio.h>
#include <string.h>

static const char *const ends[] = {"head", "tail"};

static kkh_status use_weights(cook_context *context, const cJSON *root, kkh_error *error)
{
    const cJSON *bones = kkh_json_get(root, "weights");
    if (!cJSON_IsObject(bones))
        return kkh_fail(error, KKH_ERROR_FORMAT, "it has no \"weights\" object");
    kkh_writer *chunk = &context->chunks[KKH_CHUNK_WEIGHTS];
    kkh_write_u32(chunk, (uint32_t)cJSON_GetArraySize(bones));
    const cJSON *bone;
    cJSON_ArrayForEach (bone, bones) {
        kkh_write_name(chunk, bone->string);
        kkh_write_padding(chunk, 0);
        kkh_write_u32(chunk, (uint32_t)cJSON_GetArraySize(bone));
        const cJSON *pair;
        cJSON_ArrayForEach (pair, bone) {
            float numbers[2];
            uint32_t vertex;
            if (!kkh_json_to_floats(pair, numbers, 2) ||
                !kkh_json_to_index(pair->child, context->mesh.position_count, &vertex))
                return kkh_fail(error, KKH_ERROR_FORMAT,
                                "an entry of \"%s\" is not a vertex of the mesh and a weight", bone->string);
            kkh_write_u16(chunk, (uint16_t)vertex);
        }
        kkh_write_padding(chunk, 0);
        cJSON_ArrayForEach (pair, bone)
            kkh_write_f32(chunk, (float)pair->child->next->valuedouble);
    }
    return KKH_OK;
}

/* MPFB2's joints have no names, so they get those that MakeHuman's have. */
static void name_joint(char name[COOK_NAME_SIZE], const cJSON *bone, const char *end)
{
    (void)snprintf(name, COOK_NAME_SIZE, "%s____%s", bone->string, end);
}

static void write_bone(cook_context *context, const cJSON *bone)
{
    kkh_json_writer *meta = &context->meta;
    const char *parent = kkh_json_get_string(bone, "parent", "");
    kkh_json_begin_object(meta, NULL);
    kkh_json_string(meta, "name", bone->string);
    kkh_json_string(meta, "parent", parent[0] ? parent : NULL);
    for (size_t end = 0; end < KKH_COUNT_OF(ends); end++) {
        char joint[COOK_NAME_SIZE];
        name_joint(joint, bone, ends[end]);
        kkh_json_string(meta, ends[end], kkh_json_get_string(bone, ends[end], joint));
    }
    kkh_json_copy(meta, "plane", kkh_json_get(bone, "rotation_plane"));
    kkh_json_copy(meta, "reference", kkh_json_get(bone, "reference"));
    if (context->is_mpfb)
        kkh_json_float(meta, "roll", kkh_json_get_float(bone, "roll", 0.0f));
    kkh_json_end_object(meta);
}

/* In file order, but each after its ancestors. */
static kkh_status write_bones(cook_context *context, const cJSON *bones, kkh_error *error)
{
    const cJSON *listed[KKH_MAX_BONES];
    bool written[KKH_MAX_BONES] = {false};
    size_t count = 0;
    if (!cJSON_IsObject(bones) || cJSON_GetArraySize(bones) > KKH_MAX_BONES)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the bones must be an object of at most %d", KKH_MAX_BONES);
    for (const cJSON *bone = bones->child; bone; bone = bone->next)
        listed[count++] = bone;

    kkh_json_begin_array(&context->meta, "bones");
    for (size_t first = 0; first < count; first++) {
        size_t chain[KKH_MAX_BONES];
        size_t length = 0;
        for (size_t bone = first; bone < count && !written[bone];) {
            written[bone] = true;
            chain[length++] = bone;
            const char *parent = kkh_json_get_string(listed[bone], "parent", "");
            for (bone = 0; bone < count && strcmp(listed[bone]->string, parent) != 0;)
                bone++;
        }
        while (length > 0)
            write_bone(context, listed[chain[--length]]);
    }
    kkh_json_end_array(&context->meta);
    return KKH_OK;
}

static kkh_status use_makehuman_rig(cook_context *context, const cJSON *root, kkh_error *error)
{
    kkh_json_string(&context->meta, "name", kkh_json_get_string(root, "name", ""));
    KKH_TRY(write_bones(context, kkh_json_get(root, "bones"), error));
    kkh_json_copy(&context->meta, "joints", kkh_json_get(root, "joints"));
    kkh_json_copy(&context->meta, "planes", kkh_json_get(root, "planes"));
    char weights[COOK_NAME_SIZE];
    const char *file = kkh_json_get_string(root, "weights_file", "default_weights.mhw");
    if (strpbrk(file, "/\\"))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the weights file \"%s\" must lie beside it", file);
    (void)snprintf(weights, sizeof weights, "rigs/%s", file);
    return cook_with_json(context, weights, use_weights, error);
}

static void write_group_vertices(cook_context *context, const char *group)
{
    const kkh_obj *mesh = &context->mesh;
    uint64_t used[(KKH_MAX_PACK_VERTICES + 63) / 64] = {0};
    for (const kkh_obj_face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++)
        if (face->group != KKH_NONE && strcmp(mesh->groups[face->group], group) == 0)
            for (uint32_t corner = 0; corner < face->corner_count; corner++)
                kkh_bit_set(used, mesh->corners[face->first_corner + corner].position);
    KKH_EACH_BIT (vertex, used, mesh->position_count)
        kkh_json_integer(&context->meta, NULL, vertex);
}

static kkh_status write_mpfb_joint(cook_context *context, const cJSON *bone, const char *end,
                                   kkh_error *error)
{
    const cJSON *joint = kkh_json_get(bone, end);
    const char *strategy = kkh_json_get_string(joint, "strategy", "");
    char name[COOK_NAME_SIZE];
    name_joint(name, bone, end);
    if (strcmp(strategy, "MEAN") == 0) {
        kkh_json_copy(&context->meta, name, kkh_json_get(joint, "vertex_indices"));
        return KKH_OK;
    }
    kkh_json_begin_array(&context->meta, name);
    if (strcmp(strategy, "VERTEX") == 0)
        kkh_json_copy(&context->meta, NULL, kkh_json_get(joint, "vertex_index"));
    else if (strcmp(strategy, "CUBE") == 0)
        write_group_vertices(context, kkh_json_get_string(joint, "cube_name", ""));
    else
        return kkh_fail(error, KKH_ERROR_FORMAT, "the %s of \"%s\" has the unknown strategy \"%s\"", end,
                        bone->string, strategy);
    kkh_json_end_array(&context->meta);
    return KKH_OK;
}

static kkh_status use_mpfb_rig(cook_context *context, const cJSON *bones, kkh_error *error)
{
    kkh_json_string(&context->meta, "name", "MPFB2 default rig");
    KKH_TRY(write_bones(context, bones, error));
    kkh_json_begin_object(&context->meta, "joints");
    const cJSON *bone;
    cJSON_ArrayForEach (bone, bones)
        for (size_t end = 0; end < KKH_COUNT_OF(ends); end++)
            KKH_TRY(write_mpfb_joint(context, bone, ends[end], error));
    kkh_json_end_object(&context->meta);
    kkh_json_begin_object(&context->meta, "planes");
    kkh_json_end_object(&context->meta);
    return KKH_OK;
}

kkh_status cook_skeleton(cook_context *context, kkh_error *error)
{
    kkh_json_begin_object(&context->meta, "skeleton");
    if (context->is_mpfb) {
        KKH_TRY(cook_with_json(context, "rigs/standard/rig.default.json", use_mpfb_rig, error));
        KKH_TRY(cook_with_json(context, "rigs/standard/weights.default.json", use_weights, error));
    } else {
        KKH_TRY(cook_with_json(context, "rigs/default.mhskel", use_makehuman_rig, error));
    }
    kkh_json_end_object(&context->meta);
    return KKH_OK;
}
