/* The writer's entry points, and the document that joins its lists. */
#include "export/writer.h"

#include "base/file.h"
#include "export/container.h"
#include "export/vrm/springs.h"
#include "export/vrm/vrm.h"
#include "io/folder.h"

#include <kkhuman/dress.h>
#include <kkhuman/human.h>

#include <math.h>
#include <string.h>

enum {
    FILTER_LINEAR = 9729,
    FILTER_TRILINEAR = 9987,
    USUAL_BYTES_PER_VERTEX = 192, /* with its share of the images */
    MOST_CREDIT_VALUES = 1 << 16
};

/* The share code and the credits of the look that made or dressed the body. */
static kkh_status describe_look(kkh_glb_writer *glb)
{
    const kkh_made *made = glb->body->made;
    if (!made || !made->look)
        return KKH_OK;
    char *code = KKH_NEW_RAW(&glb->scratch, char, KKH_LOOK_CODE_SIZE);
    if (!code)
        return kkh_fail_memory(glb->error);
    if (made->producer == KKH_MADE_FROM_LOOK &&
        kkh_look_to_code(made->look, code, KKH_LOOK_CODE_SIZE, NULL) == KKH_OK)
        glb->code = code;
    kkh_buffer *text =
        kkh_look_credits(made->look, made->bake_options ? made->bake_options->assets : NULL, glb->error);
    if (!text)
        return glb->error->code;
    const kkh_status status = kkh_json_parse(kkh_buffer_data(text), kkh_buffer_size(text), MOST_CREDIT_VALUES,
                                             &glb->options.allocator, &glb->credits, glb->error);
    kkh_buffer_destroy(text);
    return status;
}

static void write_asset(const kkh_glb_writer *glb, kkh_json_writer *json)
{
    kkh_json_begin_object(json, "asset");
    kkh_json_string(json, "version", "2.0");
    kkh_json_string(json, "generator", "libkkhuman");
    if (glb->options.copyright)
        kkh_json_string(json, "copyright", glb->options.copyright);
    if (glb->credits) {
        kkh_json_begin_object(json, "extras");
        if (glb->code)
            kkh_json_string(json, "code", glb->code);
        kkh_json_copy(json, "credits", kkh_json_get(glb->credits, "assets"));
        kkh_json_end_object(json);
    }
    kkh_json_end_object(json);
}

static void write_extensions(const kkh_glb_writer *glb, kkh_json_writer *json)
{
    kkh_json_begin_array(json, "extensionsUsed");
    if (glb->options.level_count > 0)
        kkh_json_string(json, NULL, "MSFT_lod");
    if (glb->options.springs)
        kkh_json_string(json, NULL, "VRMC_springBone");
    kkh_json_end_array(json);
    if (!glb->options.springs)
        return;
    kkh_json_begin_object(json, "extensions");
    kkh_glb_write_springs(glb, json);
    kkh_json_end_object(json);
}

static kkh_status write_document(kkh_glb_writer *glb, kkh_writer *out)
{
    static const char *const list_names[KKH_GLB_LISTS] = {"scenes",    "nodes",      "skins",  "meshes",
                                                          "materials", "textures",   "images", "animations",
                                                          "accessors", "bufferViews"};
    kkh_json_writer json = {.out = out};
    kkh_json_begin_object(&json, NULL);
    write_asset(glb, &json);
    if (glb->vrm)
        KKH_TRY(kkh_vrm_write_extensions(glb, &json));
    else if (glb->options.level_count > 0 || glb->options.springs)
        write_extensions(glb, &json);
    kkh_json_integer(&json, "scene", 0);
    if (glb->lists[KKH_GLB_TEXTURES].count > 0)
        kkh_write_format(out, ",\"samplers\":[{\"magFilter\":%d,\"minFilter\":%d}]", FILTER_LINEAR,
                         FILTER_TRILINEAR);
    bool failed = glb->binary.arena.failed;
    for (int list = 0; list < KKH_GLB_LISTS; list++) {
        kkh_json_end_array(&glb->lists[list].json);
        failed = failed || glb->lists[list].text.arena.failed;
        if (glb->lists[list].count == 0)
            continue;
        kkh_write_format(out, ",\"%s\":", list_names[list]);
        kkh_write_bytes(out, glb->lists[list].text.data, glb->lists[list].text.size);
    }
    kkh_write_format(out, ",\"buffers\":[{\"byteLength\":%u}]", (unsigned)glb->binary.size);
    kkh_json_end_object(&json);
    return failed || out->arena.failed ? kkh_fail_memory(glb->error) : KKH_OK;
}

static bool is_whole(const kkh_body *body)
{
    return body && body->positions && body->normals && body->uvs && body->joints && body->weights &&
           body->indices && body->rig && body->rig->joint_count > 0;
}

/* Whether the joints of `b` are the first so many of `a`. */
static bool share_rig(const kkh_rig *a, const kkh_rig *b)
{
    bool same = a->joint_count >= b->joint_count;
    for (size_t joint = 0; same && joint < b->joint_count; joint++) {
        same = a->parents[joint] == b->parents[joint] && strcmp(a->names[joint], b->names[joint]) == 0;
        for (size_t at = 16 * joint; at < 16 * joint + 16; at++)
            same = same && fabsf(a->inverse_bind[at] - b->inverse_bind[at]) < 1e-3f;
    }
    return same;
}

static kkh_status check_request(const kkh_glb_writer *glb)
{
    const kkh_glb_options *options = &glb->options;
    const bool shares = (options->flags & KKH_GLB_SHARED_TEXTURES) != 0;
    if (!is_whole(glb->body))
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT,
                        "the body is NULL, or lacks its rig or one of its arrays");
    const kkh_rig *rig = glb->body->rig;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        if (rig->parents[joint] >= joint && rig->parents[joint] != KKH_NONE)
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the joint \"%s\" precedes its parent",
                            rig->names[joint]);
    if ((options->flags & KKH_GLB_VRM) && (shares || options->level_count > 0))
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "a VRM holds one level, and all of its textures");
    if (shares && !options->files.write)
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "shared textures need the options' files to go to");
    if (options->level_count >= KKH_GLB_MOST_LEVELS)
        return kkh_fail(glb->error, KKH_ERROR_TOO_LARGE, "over %d levels", KKH_GLB_MOST_LEVELS);
    for (uint32_t level = 0; level < options->level_count; level++) {
        const kkh_body *lower = options->levels ? options->levels[level] : NULL;
        if (!is_whole(lower))
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT,
                            "level %u is NULL, or lacks its rig or one of its arrays", (unsigned)level + 1);
        if (!share_rig(glb->body->rig, lower->rig) ||
            (lower->morph_count > 0 && lower->morph_count != glb->body->morph_count))
            return kkh_fail(glb->error, KKH_ERROR_MISMATCH,
                            "level %u has another rig or other morphs than the body", (unsigned)level + 1);
    }
    return KKH_OK;
}

static kkh_status fill_lists(kkh_glb_writer *glb)
{
    const kkh_rig *own_rig = glb->body->rig;
    /* Room for a usual file, since growing by doubling would copy it several times. */
    if (kkh_write_space(&glb->binary, (size_t)glb->body->vertex_count * USUAL_BYTES_PER_VERTEX))
        glb->binary.size = 0;
    KKH_TRY(describe_look(glb));
    const kkh_status sockets = kkh_body_sockets(glb->body, glb->sockets, glb->error);
    if (sockets == KKH_ERROR_MEMORY)
        return sockets;
    glb->socket_count = sockets == KKH_OK ? KKH_SOCKET_COUNT : 0;
    KKH_TRY(kkh_glb_prepare_springs(glb));
    if (glb->options.flags & KKH_GLB_VRM)
        KKH_TRY(kkh_vrm_prepare(glb));
    KKH_TRY(kkh_glb_add_skeleton(glb));
    KKH_TRY(kkh_glb_add_meshes(glb));
    kkh_glb_add_scene(glb);
    KKH_TRY(kkh_glb_add_motions(glb, own_rig));
    return kkh_glb_add_speech(glb);
}

static kkh_buffer *write_file(kkh_glb_writer *glb)
{
    kkh_writer json = {.arena = kkh_arena_make(&glb->options.allocator)};
    glb->scratch = glb->binary.arena = json.arena;
    for (int list = 0; list < KKH_GLB_LISTS; list++) {
        glb->lists[list].text.arena = kkh_arena_make(&glb->options.allocator);
        glb->lists[list].json.out = &glb->lists[list].text;
        kkh_json_begin_array(&glb->lists[list].json, NULL);
    }
    kkh_buffer *file = NULL;
    if (fill_lists(glb) == KKH_OK && write_document(glb, &json) == KKH_OK)
        file = kkh_glb_join((kkh_bytes){json.data, json.size}, &glb->binary, glb->error);
    for (int list = 0; list < KKH_GLB_LISTS; list++)
        kkh_arena_release(&glb->lists[list].text.arena);
    cJSON_Delete(glb->credits);
    kkh_arena_release(&json.arena);
    kkh_arena_release(&glb->binary.arena);
    kkh_arena_release(&glb->scratch);
    return file;
}

kkh_buffer *kkh_body_save_glb_memory(const kkh_body *body, const kkh_glb_options *options, kkh_error *error)
{
    kkh_error unheard;
    kkh_glb_writer glb = {.body = body, .error = error ? error : &unheard};
    if (kkh_read_options(&glb.options, sizeof glb.options, options, error) != KKH_OK ||
        check_request(&glb) != KKH_OK)
        return NULL;
    if (!glb.options.name)
        glb.options.name = "human";
    return write_file(&glb);
}

typedef struct texture_folder {
    kkh_arena arena;
    kkh_span path;
    kkh_error error;
} texture_folder;

/* A texture is named by its content, so one that is there already is left alone. */
static bool write_beside(void *user, const char *name, const void *data, size_t size)
{
    texture_folder *folder = user;
    char *path = KKH_NEW(&folder->arena, char, folder->path.length + strlen(name) + 1);
    if (!path)
        return kkh_fail_memory(&folder->error) == KKH_OK;
    memcpy(path, folder->path.start, folder->path.length);
    memcpy(path + folder->path.length, name, strlen(name) + 1);
    return kkh_file_kind_of(path) == KKH_FILE_REGULAR ||
           kkh_file_replace(path, data, size, &folder->error) == KKH_OK;
}

kkh_status kkh_body_save_glb(const kkh_body *body, const char *path, const kkh_glb_options *options,
                             kkh_error *error)
{
    kkh_glb_options chosen;
    if (!path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the path is NULL");
    KKH_TRY(kkh_read_options(&chosen, sizeof chosen, options, error));
    texture_folder folder = {kkh_arena_make(&chosen.allocator), kkh_path_folder(kkh_span_of(path)), {0}};
    chosen.size = sizeof chosen;
    chosen.files = (kkh_file_sink){write_beside, &folder};
    kkh_error cause = {0};
    kkh_buffer *file = kkh_body_save_glb_memory(body, &chosen, &cause);
    kkh_arena_release(&folder.arena);
    cause = folder.error.code != KKH_OK ? folder.error : cause;
    if (!file)
        return kkh_fail(error, cause.code, "%s: %s", path, cause.message);
    const kkh_status status = kkh_file_replace(path, kkh_buffer_data(file), kkh_buffer_size(file), error);
    kkh_buffer_destroy(file);
    return status;
}
