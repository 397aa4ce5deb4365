#include "human/levels.h"

#include "geometry/simplify.h"
#include "human/bare.h"
#include "human/coarse_face.h"
#include "image/image.h"
#include "pack/container.h"
#include "pack/prepared.h"

#include <stdio.h>
#include <string.h>

enum {
    VERSION = 1,
    FEWEST_TRIANGLES = 24,    /* of a surface */
    PACK_TRIANGLES = 27000,   /* about as many as MakeHuman's skin has */
    LAST_LEVEL_WITH_MOUTH = 1 /* teeth and tongue */
};

typedef struct request {
    const kkh_pack *pack; /* or NULL */
    const kkh_body *body;
    uint32_t level;
    float share; /* of each surface's triangles */
    bool may_be_cooked;
} request;

/* Where the neck gives way to the head, as shares of the body's height. */
#define HEAD_BOTTOM 0.84f
#define CHIN 0.87f

/* People look at faces, so an error counts for more on the head, and most of all on its front. */
static const float *weigh_vertices(kkh_arena *arena, const kkh_body *body)
{
    float *importance = KKH_NEW_RAW(arena, float, body->vertex_count);
    const float height = body->bounds_max[1] - body->bounds_min[1];
    for (size_t vertex = 0; importance && vertex < body->vertex_count; vertex++) {
        const float up = (body->positions[3 * vertex + 1] - body->bounds_min[1]) / kkh_max(height, 1e-6f);
        const float forward = kkh_smoothstep(-0.4f, 0.2f, body->normals[3 * vertex + 2]);
        importance[vertex] = 1.0f + kkh_smoothstep(HEAD_BOTTOM, CHIN, up) * (0.5f + forward);
    }
    return importance;
}

static kkh_status simplify_surfaces(kkh_arena *scratch, const request *wanted, kkh_index_list *lists,
                                    kkh_error *error)
{
    const kkh_body *body = wanted->body;
    kkh_simplify_mesh mesh = {.vertex_count = body->vertex_count,
                              .positions = body->positions,
                              .joints = body->joints,
                              .weights = body->weights,
                              .importance = weigh_vertices(scratch, body)};
    if (!mesh.importance)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < body->surface_count; at++) {
        if (wanted->pack && at >= KKH_GROUP_TEETH && wanted->level > LAST_LEVEL_WITH_MOUTH)
            continue;
        mesh.indices = body->indices + body->surfaces[at].first_index;
        mesh.index_count = body->surfaces[at].index_count;
        const uint32_t triangles = mesh.index_count / 3;
        const uint32_t share = (uint32_t)((float)triangles * wanted->share);
        KKH_TRY(kkh_simplify(scratch, &mesh, share > FEWEST_TRIANGLES ? share : FEWEST_TRIANGLES, &lists[at],
                             error));
    }
    if (wanted->pack && wanted->level >= KKH_FIRST_DISTANT_LEVEL &&
        !kkh_mend_coarse_face(scratch, body, &lists[KKH_GROUP_SKIN]))
        return kkh_fail_memory(error);
    return KKH_OK;
}

/* The chunk names each vertex by a corner of one of the pack's faces, so that it does not depend on how a
 * release numbers the vertices of a bake. */
static kkh_status read_surfaces(kkh_arena *scratch, const request *wanted, kkh_bytes chunk,
                                kkh_index_list *lists, kkh_error *error)
{
    const kkh_bare_mesh *mesh = NULL;
    KKH_TRY(kkh_bare_mesh_get(wanted->pack, &mesh, error));
    kkh_reader reader = {.bytes = chunk, .at = sizeof(uint32_t)};
    for (uint32_t list = 0; list < wanted->level * KKH_BARE_SURFACES; list++) {
        const uint32_t count = kkh_read_u32(&reader);
        const uint8_t *stored = kkh_read_bytes(&reader, count, sizeof(uint32_t));
        uint32_t *indices = stored ? kkh_arena_copy(scratch, stored, count, sizeof(uint32_t)) : NULL;
        if (!indices || count % 3 != 0)
            return kkh_fail_chunk(scratch, KKH_CHUNK_LEVELS, "a list is cut short", error);
        for (uint32_t at = 0; at < count; at++) {
            indices[at] =
                indices[at] / 4 < wanted->pack->face_count ? mesh->vertex_of_corner[indices[at]] : KKH_NONE;
            if (indices[at] == KKH_NONE)
                return kkh_fail_chunk(scratch, KKH_CHUNK_LEVELS, "it names a corner that is not drawn",
                                      error);
        }
        lists[list % KKH_BARE_SURFACES] = (kkh_index_list){count, indices};
    }
    return KKH_OK;
}

typedef struct stored_lists {
    kkh_arena *arena;
    const kkh_body *body;
    kkh_index_list *lists;
} stored_lists;

static void archive_lists(kkh_archive *archive, void *object)
{
    const stored_lists *stored = object;
    for (uint32_t at = 0; at < stored->body->surface_count; at++) {
        kkh_index_list *list = &stored->lists[at];
        kkh_archive_count(archive, &list->count, stored->body->surfaces[at].index_count);
        uint32_t *indices =
            kkh_archive_array(archive, stored->arena, list->indices, list->count, sizeof *indices);
        kkh_archive_indices(archive, indices, list->count, stored->body->vertex_count);
        list->indices = indices;
    }
}

/* For a level that the LODS chunk does not have. */
static kkh_status read_or_simplify(kkh_arena *scratch, const request *wanted, kkh_index_list *lists,
                                   kkh_error *error)
{
    char name[32];
    (void)snprintf(name, sizeof name, "skin %u %u", (unsigned)wanted->level,
                   (unsigned)(1000.0f * wanted->share));
    stored_lists stored = {scratch, wanted->body, lists};
    bool found = false;
    KKH_TRY(kkh_prepared_read(wanted->pack, name, archive_lists, &stored, &found, error));
    if (found)
        return KKH_OK;
    memset(lists, 0, wanted->body->surface_count * sizeof *lists);
    KKH_TRY(simplify_surfaces(scratch, wanted, lists, error));
    kkh_prepared_record(wanted->pack, name, 0, archive_lists, &stored);
    return KKH_OK;
}

static kkh_status fill_level(kkh_arena *arena, kkh_arena *scratch, const request *wanted, kkh_level *level,
                             kkh_error *error)
{
    const kkh_body *body = wanted->body;
    kkh_index_list *lists = KKH_NEW(scratch, kkh_index_list, body->surface_count);
    kkh_surface *surfaces = kkh_arena_copy(arena, body->surfaces, body->surface_count, sizeof *surfaces);
    if (!lists || !surfaces)
        return kkh_fail_memory(error);
    kkh_bytes chunk = wanted->may_be_cooked ? wanted->pack->levels : (kkh_bytes){0};
    if (chunk.size > 0 && wanted->pack->levels_are_deflated)
        KKH_TRY(kkh_inflate_levels(scratch, &chunk, error));
    const bool cooked = kkh_read_u32(&(kkh_reader){.bytes = chunk}) == VERSION;
    KKH_TRY(cooked ? read_surfaces(scratch, wanted, chunk, lists, error)
                   : read_or_simplify(scratch, wanted, lists, error));
    for (uint32_t at = 0; at < body->surface_count; at++) {
        surfaces[at].first_index = level->index_count;
        surfaces[at].index_count = lists[at].count;
        level->index_count += lists[at].count;
    }
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, level->index_count);
    if (!indices)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (lists[at].count > 0)
            memcpy(indices + surfaces[at].first_index, lists[at].indices, lists[at].count * sizeof *indices);
    level->indices = indices;
    level->surfaces = surfaces;
    return KKH_OK;
}

static kkh_status build_level(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_level *level = KKH_NEW(arena, kkh_level, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status =
        level ? fill_level(arena, &scratch, context, level, error) : kkh_fail_memory(error);
    kkh_arena_release(&scratch);
    *item = level;
    return status;
}

static kkh_status get_level(kkh_cache *cache, const request *wanted, char digit, kkh_level *level,
                            kkh_error *error)
{
    const char key[] = {digit, '\0'};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, build_level, key, wanted, &item, error));
    *level = *(const kkh_level *)item;
    return KKH_OK;
}

kkh_status kkh_level_of(const kkh_wearer *wearer, kkh_level *level, kkh_error *error)
{
    request wanted = {wearer->pack, wearer->reference, wearer->options->lod, kkh_triangle_share(wearer),
                      wearer->pack && !wearer->thinned};
    if (wearer->budgeted && !wearer->pack)
        wanted.share *= 3.0f * PACK_TRIANGLES / (float)wanted.body->index_count;
    if (wanted.level > 0 && wanted.share < 1.0f)
        return get_level(wearer->cache, &wanted, kkh_detail_digit(wearer), level, error);
    *level = (kkh_level){wanted.body->index_count, wanted.body->indices, wanted.body->surfaces};
    return KKH_OK;
}

kkh_status kkh_levels_write(const kkh_pack *pack, kkh_writer *chunk, kkh_error *error)
{
    const kkh_bare *reference = NULL;
    KKH_TRY(kkh_bare_reference(pack, &reference, error));
    uint32_t *corner_of = KKH_NEW_RAW(&chunk->arena, uint32_t, reference->body.vertex_count);
    if (!corner_of)
        return kkh_fail_memory(error);
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (reference->mesh->vertex_of_corner[corner] != KKH_NONE)
            corner_of[reference->mesh->vertex_of_corner[corner]] = corner;

    kkh_write_u32(chunk, VERSION);
    for (uint32_t lod = 1; lod < KKH_LEVELS; lod++) {
        const request wanted = {pack, &reference->body, lod, kkh_level_share(lod), true};
        kkh_level level;
        KKH_TRY(get_level(pack->cache, &wanted, (char)('0' + lod), &level, error));
        for (const kkh_surface *surface = level.surfaces; surface < level.surfaces + KKH_BARE_SURFACES;
             surface++) {
            kkh_write_u32(chunk, surface->index_count);
            for (uint32_t at = 0; at < surface->index_count; at++)
                kkh_write_u32(chunk, corner_of[level.indices[surface->first_index + at]]);
        }
    }
    kkh_arena_free(&chunk->arena, corner_of);
    return KKH_OK;
}
