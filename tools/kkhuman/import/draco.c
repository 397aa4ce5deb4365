/* Assimp decodes Draco only while it imports a glTF, and a whole file that has been through its scene loses
 * joints, extensions and material settings. So each primitive goes through alone, in a file where every
 * attribute poses as a set of vertex colours, which Assimp hands back untouched. */
#include "import/decoders.h"

#ifdef KKH_WITH_ASSIMP

#include "export/container.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

/* Accessor 0 is the indices, 1 the vertices' numbers, 2 the positions, and 3 + N attribute N. */
static void write_document(kkh_writer *json, const cli_draco_primitive *primitive, uint32_t first,
                           uint32_t count)
{
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    const unsigned vertices = primitive->vertex_count;
    kkh_write_format(json,
                     "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"" CLI_DRACO "\"],"
                     "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
                     "\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u},"
                     "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%zu}],\"accessors\":["
                     "{\"componentType\":%d,\"count\":%u,\"type\":\"SCALAR\"},"
                     "{\"componentType\":%d,\"count\":%u,\"type\":\"VEC2\",\"bufferView\":0},"
                     "{\"componentType\":%d,\"count\":%u,\"type\":\"VEC3\"}",
                     (size_t)8 * vertices + primitive->packed.size, 8 * vertices, 8 * vertices,
                     primitive->packed.size, KKH_GLTF_U16, (unsigned)primitive->index_count, KKH_GLTF_F32,
                     vertices, KKH_GLTF_F32, vertices);
    for (uint32_t at = 0; at < count; at++)
        kkh_write_format(json, ",{\"componentType\":%d,\"count\":%u,\"type\":\"%s\"}", KKH_GLTF_F32, vertices,
                         types[primitive->attributes[first + at].width]);
    kkh_write_text(json, "],\"meshes\":[{\"primitives\":[{\"indices\":0,\"attributes\":{\"TEXCOORD_0\":1,"
                         "\"POSITION\":2");
    for (unsigned at = 0; at < count; at++)
        kkh_write_format(json, ",\"COLOR_%u\":%u", at, 3 + at);
    kkh_write_format(json,
                     "},\"extensions\":{\"" CLI_DRACO "\":{\"bufferView\":1,\"attributes\":{\"POSITION\":%u",
                     (unsigned)primitive->position_id);
    for (unsigned at = 0; at < count; at++)
        kkh_write_format(json, ",\"COLOR_%u\":%u", at, (unsigned)primitive->attributes[first + at].id);
    kkh_write_text(json, "}}}}]}]}");
}

/* Each vertex carries its own number as a UV, since some releases of Assimp renumber them, and morph targets
 * keep the old order. */
static kkh_buffer *make_file(const cli_draco_primitive *primitive, uint32_t first, uint32_t count,
                             kkh_error *error)
{
    kkh_writer json = {.arena = kkh_arena_make(NULL)};
    kkh_writer binary = {.arena = kkh_arena_make(NULL)};
    write_document(&json, primitive, first, count);
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        kkh_write_f32(&binary, (float)vertex);
        kkh_write_f32(&binary, 0.0f);
    }
    kkh_write_bytes(&binary, primitive->packed.data, primitive->packed.size);
    kkh_write_padding(&binary, 0);
    kkh_buffer *file = NULL;
    if (json.arena.failed || binary.arena.failed)
        (void)kkh_fail_memory(error);
    else
        file = kkh_glb_join((kkh_bytes){json.data, json.size}, &binary, error);
    kkh_arena_release(&json.arena);
    kkh_arena_release(&binary.arena);
    return file;
}

static bool take_mesh(const struct aiMesh *mesh, cli_draco_primitive *primitive, uint32_t first,
                      uint32_t count)
{
    const struct aiVector3D *numbers = mesh->mTextureCoords[0];
    if (!numbers || mesh->mNumVertices > primitive->vertex_count ||
        mesh->mNumFaces != primitive->index_count / 3)
        return false;
    for (size_t vertex = 0; vertex < mesh->mNumVertices; vertex++)
        if (!(numbers[vertex].x >= 0.0f && numbers[vertex].x < (float)primitive->vertex_count))
            return false;
    for (uint32_t at = 0; at < count; at++) {
        const cli_draco_attribute *attribute = &primitive->attributes[first + at];
        if (!mesh->mColors[at])
            return false;
        for (size_t vertex = 0; vertex < mesh->mNumVertices; vertex++) {
            const struct aiColor4D colour = mesh->mColors[at][vertex];
            const float parts[4] = {colour.r, colour.g, colour.b, colour.a};
            for (size_t part = 0; part < attribute->width; part++)
                attribute->values[(size_t)numbers[vertex].x * attribute->width + part] = parts[part];
        }
    }
    for (size_t face = 0; face < mesh->mNumFaces; face++) {
        const struct aiFace *corners = &mesh->mFaces[face];
        for (size_t corner = 0; corner < 3; corner++) {
            if (corners->mNumIndices != 3 || corners->mIndices[corner] >= mesh->mNumVertices)
                return false;
            primitive->indices[3 * face + corner] = (uint32_t)numbers[corners->mIndices[corner]].x;
        }
    }
    return true;
}

kkh_status cli_decode_draco(cli_draco_primitive *primitive, kkh_error *error)
{
    /* Assimp 5.2 loses Draco's indices when they are asked for in 32 bits. */
    if (primitive->vertex_count > UINT16_MAX + 1)
        return kkh_fail(
            error, KKH_ERROR_TOO_LARGE,
            "Assimp cannot decode a Draco primitive of over 65,536 vertices; export without Draco");
    for (uint32_t first = 0; first < primitive->attribute_count; first += AI_MAX_NUMBER_OF_COLOR_SETS) {
        const uint32_t left = primitive->attribute_count - first;
        const uint32_t count = left < AI_MAX_NUMBER_OF_COLOR_SETS ? left : AI_MAX_NUMBER_OF_COLOR_SETS;
        kkh_buffer *file = make_file(primitive, first, count, error);
        if (!file)
            return error->code;
        const struct aiScene *scene =
            aiImportFileFromMemory(kkh_buffer_data(file), (unsigned)kkh_buffer_size(file), 0, "glb");
        kkh_buffer_destroy(file);
        if (!scene)
            return kkh_fail(error, KKH_ERROR_FORMAT, "its Draco data cannot be decoded; Assimp says: %s",
                            aiGetErrorString());
        const bool taken = scene->mNumMeshes == 1 && take_mesh(scene->mMeshes[0], primitive, first, count);
        aiReleaseImport(scene);
        if (!taken)
            return kkh_fail(error, KKH_ERROR_FORMAT, "its Draco data does not match its accessors");
    }
    return KKH_OK;
}

#else

kkh_status cli_decode_draco(cli_draco_primitive *primitive, kkh_error *error)
{
    (void)primitive;
    return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "Draco" CLI_LACKS_ASSIMP);
}

#endif
