/* base.obj, as the VPOS, VTUV and FACE chunks and META's groups. */
#include "cook/context.h"

#include "pack/pack.h"

static void write_corners(const kkh_obj *mesh, bool uvs, kkh_writer *chunk)
{
    for (const kkh_obj_face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        for (uint32_t at = 0; at < 4; at++) {
            const kkh_obj_corner *corner =
                &mesh->corners[face->first_corner + (at < face->corner_count ? at : 2)];
            kkh_write_u32(chunk, !uvs ? corner->position : corner->uv == KKH_NONE ? 0 : corner->uv);
        }
    }
}

/* Faces before any `g` line make a first group with no name. */
static void write_groups(cook_context *context, kkh_writer *chunk)
{
    const kkh_obj *mesh = &context->mesh;
    const uint32_t nameless = mesh->faces[0].group == KKH_NONE ? 1 : 0;
    kkh_json_begin_array(&context->meta, "groups");
    for (uint32_t group = 0, face = 0; group < mesh->group_count + nameless; group++) {
        const uint32_t first = face;
        for (; face < mesh->face_count && mesh->faces[face].group + nameless == group; face++)
            kkh_write_u16(chunk, (uint16_t)group);
        kkh_json_begin_object(&context->meta, NULL);
        kkh_json_string(&context->meta, "name", group < nameless ? "" : mesh->groups[group - nameless]);
        kkh_json_integer(&context->meta, "firstFace", face > first ? first : 0);
        kkh_json_integer(&context->meta, "faceCount", face - first);
        kkh_json_end_object(&context->meta);
    }
    kkh_json_end_array(&context->meta);
}

static kkh_status read_mesh(cook_context *context, kkh_bytes text, kkh_error *error)
{
    kkh_obj *mesh = &context->mesh;
    KKH_TRY(kkh_obj_read(&context->arena, text.data, text.size, mesh, error));
    if (mesh->position_count > KKH_MAX_PACK_VERTICES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a pack holds at most %d vertices",
                        KKH_MAX_PACK_VERTICES);
    for (uint32_t face = 0; face < mesh->face_count; face++)
        if (mesh->faces[face].corner_count > 4)
            return kkh_fail(error, KKH_ERROR_FORMAT, "line %u: a face has over 4 corners",
                            mesh->faces[face].line);
    return KKH_OK;
}

kkh_status cook_mesh(cook_context *context, kkh_error *error)
{
    kkh_bytes text;
    KKH_TRY(cook_read(context, "3dobjs/base.obj", &text, error));
    const kkh_status status = read_mesh(context, text, error);
    if (status != KKH_OK) {
        kkh_error_locate(error, "%s/3dobjs/base.obj", context->folder);
        return status;
    }
    const kkh_obj *mesh = &context->mesh;
    kkh_write_bytes(&context->chunks[KKH_CHUNK_POSITIONS], mesh->positions,
                    3 * sizeof(float) * mesh->position_count);
    kkh_write_bytes(&context->chunks[KKH_CHUNK_UVS], mesh->uvs, 2 * sizeof(float) * mesh->uv_count);
    kkh_writer *faces = &context->chunks[KKH_CHUNK_FACES];
    kkh_write_u32(faces, mesh->face_count);
    write_corners(mesh, false, faces);
    write_corners(mesh, true, faces);
    write_groups(context, faces);
    kkh_json_integer(&context->meta, "vertexCount", mesh->position_count);
    return KKH_OK;
}
