/* The .glb writer's entry points: the skeleton, the scene and the container. */
#include "export/writer.h"

#include "base/file.h"
#include "body/transform.h"

#include <string.h>

enum {
    FILTER_LINEAR = 9729,
    FILTER_TRILINEAR = 9987
};

static void write_children(kkh_json_writer *json, const kkh_rig *rig, uint32_t parent)
{
    bool any = false;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        if (rig->parents[joint] != parent)
            continue;
        if (!any)
            kkh_json_begin_array(json, "children");
        any = true;
        kkh_json_integer(json, NULL, joint);
    }
    if (any)
        kkh_json_end_array(json);
}

static kkh_status add_joint(kkh_glb_writer *glb, uint32_t joint)
{
    const kkh_rig *rig = glb->body->rig;
    const kkh_transform *rest = &rig->rest[joint];
    const kkh_vec3 sum = kkh_v3_add(kkh_v3_at(rest->translation, 0), kkh_v3_at(rest->scale, 0));
    if (!isfinite(sum.x + sum.y + sum.z) || (rig->parents[joint] >= joint && rig->parents[joint] != KKH_NONE))
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT,
                        "the joint \"%s\" is not finite, or precedes its parent", rig->names[joint]);
    float rotation[4];
    kkh_quat_store(rotation, kkh_quat_unit(kkh_quat_load(rest->rotation)));
    for (int part = 0; part < 4; part++)
        rotation[part] = kkh_clamp(rotation[part], -1.0f, 1.0f);
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_NODES, NULL);
    kkh_json_string(json, "name", rig->names[joint]);
    kkh_json_floats(json, "translation", rest->translation, 3);
    kkh_json_floats(json, "rotation", rotation, 4);
    if (rest->scale[0] != 1.0f || rest->scale[1] != 1.0f || rest->scale[2] != 1.0f)
        kkh_json_floats(json, "scale", rest->scale, 3);
    write_children(json, rig, joint);
    kkh_json_end_object(json);
    return KKH_OK;
}

/* After the joints come one node above all their roots, and the mesh's, which glTF wants at the top. */
static kkh_status add_nodes(kkh_glb_writer *glb)
{
    const kkh_rig *rig = glb->body->rig;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        KKH_TRY(add_joint(glb, joint));
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_NODES, NULL);
    kkh_json_string(json, "name", "Armature");
    write_children(json, rig, KKH_NONE);
    kkh_json_end_object(json);
    kkh_glb_begin(glb, KKH_GLB_NODES, NULL);
    kkh_json_string(json, "name", glb->options.name);
    kkh_json_integer(json, "mesh", 0);
    kkh_json_integer(json, "skin", 0);
    kkh_json_end_object(json);
    return KKH_OK;
}

static kkh_status add_skin(kkh_glb_writer *glb)
{
    const kkh_rig *rig = glb->body->rig;
    const kkh_glb_array matrices = {
        .data = rig->inverse_bind, .count = rig->joint_count, .width = 16, .component = KKH_GLB_FLOAT};
    uint32_t accessor = 0;
    KKH_TRY(kkh_glb_add_array(glb, &matrices, &accessor));
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_SKINS, NULL);
    kkh_json_string(json, "name", "Armature");
    kkh_json_integer(json, "inverseBindMatrices", accessor);
    kkh_json_begin_array(json, "joints");
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        kkh_json_integer(json, NULL, joint);
    kkh_json_end_array(json);
    kkh_json_end_object(json);
    return KKH_OK;
}

static void write_document(const kkh_glb_writer *glb, kkh_writer *out)
{
    static const char *const list_names[KKH_GLB_LISTS] = {"nodes",      "skins",     "meshes",
                                                          "materials",  "textures",  "images",
                                                          "animations", "accessors", "bufferViews"};
    const unsigned joint_count = glb->body->rig->joint_count;
    kkh_json_writer json = {.out = out};
    kkh_json_begin_object(&json, NULL);
    kkh_json_begin_object(&json, "asset");
    kkh_json_string(&json, "version", "2.0");
    kkh_json_string(&json, "generator", "libkkhuman");
    if (glb->options.copyright)
        kkh_json_string(&json, "copyright", glb->options.copyright);
    kkh_json_end_object(&json);
    kkh_write_format(out, ",\"scene\":0,\"scenes\":[{\"nodes\":[%u,%u]}]", joint_count, joint_count + 1);
    if (glb->lists[KKH_GLB_TEXTURES].count > 0)
        kkh_write_format(out, ",\"samplers\":[{\"magFilter\":%d,\"minFilter\":%d}]", FILTER_LINEAR,
                         FILTER_TRILINEAR);
    for (int list = 0; list < KKH_GLB_LISTS; list++) {
        if (glb->lists[list].count == 0)
            continue;
        kkh_write_format(out, ",\"%s\":", list_names[list]);
        kkh_write_bytes(out, glb->lists[list].text.data, glb->lists[list].text.size);
    }
    kkh_write_format(out, ",\"buffers\":[{\"byteLength\":%u}]", (unsigned)glb->binary.size);
    kkh_json_end_object(&json);
}

static kkh_buffer *write_container(const kkh_glb_writer *glb)
{
    static const uint8_t header[20] = {'g', 'l', 'T', 'F', 2, [16] = 'J', 'S', 'O', 'N'};
    kkh_writer out = {.arena = kkh_arena_make(&glb->options.allocator)};
    kkh_write_bytes(&out, header, sizeof header);
    write_document(glb, &out);
    kkh_write_padding(&out, ' ');
    const uint64_t whole_size = (uint64_t)out.size + 8 + glb->binary.size;
    if (whole_size > UINT32_MAX) {
        kkh_arena_release(&out.arena);
        kkh_set_error(glb->error, KKH_ERROR_TOO_LARGE, "a .glb cannot be larger than 4 GiB");
        return NULL;
    }
    const uint32_t sizes[2] = {(uint32_t)whole_size, (uint32_t)(out.size - sizeof header)};
    kkh_write_u32(&out, (uint32_t)glb->binary.size);
    kkh_write_bytes(&out, "BIN", 4);
    kkh_write_bytes(&out, glb->binary.data, glb->binary.size);
    if (!out.arena.failed)
        memcpy(out.data + 8, sizes, sizeof sizes);
    return kkh_writer_finish(&out, glb->error);
}

static kkh_status fill_lists(kkh_glb_writer *glb)
{
    KKH_TRY(add_nodes(glb));
    KKH_TRY(add_skin(glb));
    KKH_TRY(kkh_glb_add_mesh(glb));
    KKH_TRY(kkh_glb_add_motions(glb));
    bool failed = glb->binary.arena.failed;
    for (int list = 0; list < KKH_GLB_LISTS; list++) {
        kkh_json_end_array(&glb->lists[list].json);
        failed = failed || glb->lists[list].text.arena.failed;
    }
    return failed ? kkh_fail_memory(glb->error) : KKH_OK;
}

kkh_buffer *kkh_body_save_glb_memory(const kkh_body *body, const kkh_glb_options *options, kkh_error *error)
{
    kkh_glb_writer glb = {.body = body, .error = error};
    if (kkh_read_options(&glb.options, sizeof glb.options, options, error) != KKH_OK)
        return NULL;
    if (!body || !body->positions || !body->normals || !body->uvs || !body->joints || !body->weights ||
        !body->indices || !body->rig || body->rig->joint_count == 0) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the body is NULL, or lacks its rig or one of its arrays");
        return NULL;
    }
    if (!glb.options.name)
        glb.options.name = "human";
    glb.scratch = glb.binary.arena = kkh_arena_make(&glb.options.allocator);
    for (int list = 0; list < KKH_GLB_LISTS; list++) {
        glb.lists[list].text.arena = kkh_arena_make(&glb.options.allocator);
        glb.lists[list].json.out = &glb.lists[list].text;
        kkh_json_begin_array(&glb.lists[list].json, NULL);
    }
    kkh_buffer *file = fill_lists(&glb) == KKH_OK ? write_container(&glb) : NULL;
    for (int list = 0; list < KKH_GLB_LISTS; list++)
        kkh_arena_release(&glb.lists[list].text.arena);
    kkh_arena_release(&glb.binary.arena);
    kkh_arena_release(&glb.scratch);
    return file;
}

kkh_status kkh_body_save_glb(const kkh_body *body, const char *path, const kkh_glb_options *options,
                             kkh_error *error)
{
    if (!path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the path is NULL");
    kkh_error cause = {0};
    kkh_buffer *file = kkh_body_save_glb_memory(body, options, &cause);
    if (!file)
        return kkh_fail(error, cause.code, "%s: %s", path, cause.message);
    const kkh_status status = kkh_file_replace(path, kkh_buffer_data(file), kkh_buffer_size(file), error);
    kkh_buffer_destroy(file);
    return status;
}
