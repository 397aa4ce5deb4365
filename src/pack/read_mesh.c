#include "pack/read.h"

#include <math.h>
#include <string.h>

/* In decimetres. Positions are summed in 32 bits with 16 below a tenth of a millimetre. */
static const float farthest_position = 32.0f;
static const float farthest_uv = 1e6f;

static kkh_group_kind kind_of_group(const char *name)
{
    static const struct {
        const char *name;
        kkh_group_kind kind;
    } drawn[] = {{"body", KKH_GROUP_SKIN},
                 {"helper-l-eye", KKH_GROUP_EYES},
                 {"helper-r-eye", KKH_GROUP_EYES},
                 {"helper-upper-teeth", KKH_GROUP_TEETH},
                 {"helper-lower-teeth", KKH_GROUP_TEETH},
                 {"helper-tongue", KKH_GROUP_TONGUE}};
    for (size_t at = 0; at < KKH_COUNT_OF(drawn); at++)
        if (strcmp(name, drawn[at].name) == 0)
            return drawn[at].kind;
    return strncmp(name, "joint-", 6) == 0 ? KKH_GROUP_JOINT : KKH_GROUP_HELPER;
}

static kkh_status read_groups(kkh_pack *pack, const cJSON *groups, kkh_error *error)
{
    KKH_TRY(kkh_pack_count(groups, KKH_MAX_GROUPS, "groups", &pack->group_count, error));
    const char **names = KKH_NEW(&pack->arena, const char *, pack->group_count);
    uint8_t *kinds = KKH_NEW(&pack->arena, uint8_t, pack->group_count);
    if (!names || !kinds)
        return kkh_fail_memory(error);
    size_t index = 0;
    const cJSON *group;
    cJSON_ArrayForEach (group, groups) {
        const char *name = kkh_json_get_string(group, "name", "");
        names[index] = kkh_arena_string(&pack->arena, name);
        kinds[index++] = (uint8_t)kind_of_group(name);
    }
    pack->group_names = names;
    pack->group_kinds = kinds;
    return pack->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status read_floats(kkh_pack *pack, const kkh_chunks *chunks, kkh_chunk chunk, size_t count,
                              float limit, const float **floats, kkh_error *error)
{
    *floats = kkh_arena_copy(&pack->arena, chunks->of[chunk].data, count, sizeof(float));
    if (!*floats)
        return kkh_fail_memory(error);
    for (size_t at = 0; at < count; at++)
        if (!(fabsf((*floats)[at]) <= limit))
            return kkh_fail_chunk(&pack->arena, chunk, "a number is not finite, or is far too large", error);
    return KKH_OK;
}

static kkh_status read_faces(kkh_pack *pack, kkh_bytes chunk, kkh_error *error)
{
    kkh_arena *arena = &pack->arena;
    kkh_reader reader = {.bytes = chunk};
    const uint32_t count = kkh_read_u32(&reader);
    if (count > KKH_MAX_PACK_FACES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the pack has %u faces; the limit is %d", count,
                        KKH_MAX_PACK_FACES);
    const uint8_t *vertices = kkh_read_bytes(&reader, count, 4 * sizeof(uint32_t));
    const uint8_t *uvs = kkh_read_bytes(&reader, count, 4 * sizeof(uint32_t));
    const uint8_t *groups = kkh_read_bytes(&reader, count, sizeof(uint16_t));
    if (reader.overrun)
        return kkh_fail_chunk(arena, KKH_CHUNK_FACES, "it is cut short", error);
    pack->face_count = count;
    pack->face_vertices = kkh_arena_copy(arena, vertices, count, 4 * sizeof(uint32_t));
    pack->face_uvs = pack->uv_count ? kkh_arena_copy(arena, uvs, count, 4 * sizeof(uint32_t))
                                    : kkh_arena_zeroed(arena, count, 4 * sizeof(uint32_t));
    pack->face_groups = kkh_arena_copy(arena, groups, count, sizeof(uint16_t));
    if (pack->uv_count == 0) {
        pack->uv_count = 1;
        pack->uvs = KKH_NEW(arena, float, 2);
    }
    if (arena->failed)
        return kkh_fail_memory(error);

    bool has_skin = false;
    for (uint32_t corner = 0; corner < 4 * count; corner++) {
        if (pack->face_vertices[corner] >= pack->info.vertex_count ||
            pack->face_uvs[corner] >= pack->uv_count || pack->face_groups[corner / 4] >= pack->group_count)
            return kkh_fail_chunk(arena, KKH_CHUNK_FACES,
                                  "a face names a vertex, UV or group that is not there", error);
        has_skin = has_skin || kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_SKIN;
    }
    return has_skin ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "the mesh has no faces in a group \"body\"");
}

kkh_status kkh_pack_read_mesh(kkh_pack *pack, const kkh_chunks *chunks, const cJSON *meta, kkh_error *error)
{
    const size_t vertex_count = chunks->of[KKH_CHUNK_POSITIONS].size / (3 * sizeof(float));
    const size_t uv_count = chunks->of[KKH_CHUNK_UVS].size / (2 * sizeof(float));
    if (vertex_count > KKH_MAX_PACK_VERTICES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the pack has %zu vertices; the limit is %d",
                        vertex_count, KKH_MAX_PACK_VERTICES);
    pack->info.vertex_count = (uint32_t)vertex_count;
    pack->uv_count = (uint32_t)uv_count;
    KKH_TRY(read_floats(pack, chunks, KKH_CHUNK_POSITIONS, 3 * vertex_count, farthest_position,
                        &pack->positions, error));
    KKH_TRY(read_floats(pack, chunks, KKH_CHUNK_UVS, 2 * uv_count, farthest_uv, &pack->uvs, error));
    KKH_TRY(read_groups(pack, kkh_json_get(meta, "groups"), error));
    return read_faces(pack, chunks->of[KKH_CHUNK_FACES], error);
}
