#include "budget/decimate.h"

#include "base/error.h"
#include "geometry/box.h"
#include "geometry/simplify.h"
#include "geometry/weld.h"

#include <string.h>

enum {
    ROUNDS = 4,
    FEWEST_TRIANGLES = 12 /* that collapsing leaves of a surface */
};

static const float head_importance = 2.5f;

/* One surface over only the vertices that it uses. */
typedef struct submesh {
    kkh_simplify_mesh mesh;
    const uint32_t *source_vertex;
    bool is_spared;
} submesh;

uint64_t kkh_drawn_triangles(const kkh_body *body)
{
    uint64_t count = 0;
    for (uint32_t at = 0; at < body->surface_count; at++)
        count += body->surfaces[at].index_count / 3;
    return count;
}

/* `local_of` is all KKH_NONE, before and after. */
static bool extract(kkh_arena *scratch, const kkh_body *body, const kkh_surface *surface, const bool *on_head,
                    uint32_t *local_of, submesh *part)
{
    uint32_t *indices = KKH_NEW_RAW(scratch, uint32_t, surface->index_count);
    uint32_t *source = KKH_NEW_RAW(scratch, uint32_t, surface->index_count);
    if (scratch->failed)
        return false;
    uint32_t count = 0;
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const uint32_t vertex = body->indices[surface->first_index + at];
        if (local_of[vertex] == KKH_NONE) {
            local_of[vertex] = count;
            source[count++] = vertex;
        }
        indices[at] = local_of[vertex];
    }
    float *positions = KKH_NEW_RAW(scratch, float, 3 * (size_t)count);
    float *weights = KKH_NEW_RAW(scratch, float, 4 * (size_t)count);
    uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, 4 * (size_t)count);
    float *importance = KKH_NEW_RAW(scratch, float, count);
    for (size_t at = 0; !scratch->failed && at < count; at++) {
        const size_t vertex = source[at];
        kkh_v3_put(positions, at, kkh_v3_at(body->positions, vertex));
        memcpy(weights + 4 * at, body->weights + 4 * vertex, 4 * sizeof *weights);
        memcpy(joints + 4 * at, body->joints + 4 * vertex, 4 * sizeof *joints);
        importance[at] = on_head[joints[4 * at]] ? head_importance : 1.0f;
        local_of[vertex] = KKH_NONE;
    }
    *part = (submesh){{.vertex_count = count,
                       .positions = positions,
                       .joints = joints,
                       .weights = weights,
                       .importance = importance,
                       .index_count = surface->index_count,
                       .indices = indices},
                      source,
                      false};
    return !scratch->failed;
}

static uint64_t count_triangles(const submesh *parts, uint32_t count)
{
    uint64_t total = 0;
    for (uint32_t at = 0; at < count; at++)
        total += parts[at].mesh.index_count / 3;
    return total;
}

/* Each surface gives up the same share. Some cannot, and the next round asks the others for more. */
static kkh_status collapse_edges(kkh_arena *scratch, submesh *parts, uint32_t count, uint32_t limit,
                                 kkh_error *error)
{
    uint64_t total = count_triangles(parts, count);
    for (uint64_t round = 0; round < ROUNDS && total > limit; round++) {
        const uint64_t excess = (total - limit) << round;
        const uint64_t goal = excess < total && total - excess > limit / 2 ? total - excess : limit / 2;
        for (submesh *part = parts; part < parts + count; part++) {
            const uint32_t share = (uint32_t)(part->mesh.index_count / 3 * goal / total);
            kkh_index_list fewer;
            if (part->is_spared || part->mesh.index_count / 3 <= FEWEST_TRIANGLES)
                continue;
            KKH_TRY(kkh_simplify(scratch, &part->mesh, share > FEWEST_TRIANGLES ? share : FEWEST_TRIANGLES,
                                 &fewer, error));
            part->mesh.indices = fewer.indices;
            part->mesh.index_count = fewer.count;
        }
        total = count_triangles(parts, count);
    }
    return KKH_OK;
}

/* Snaps vertices together on a grid (Rossignac and Borrel, 1993). It is ugly, but no mesh can resist it, and
 * it opens no holes. Loose bits smaller than a cell vanish. */
static bool cluster_vertices(kkh_arena *scratch, kkh_simplify_mesh *mesh, float cell)
{
    uint32_t *cluster_of = kkh_weld(scratch, mesh->positions, mesh->vertex_count, cell);
    uint32_t *indices = (uint32_t *)mesh->indices; /* extract or kkh_simplify made them */
    uint32_t count = 0;
    if (!cluster_of)
        return false;
    for (uint32_t at = 0; at < mesh->index_count; at += 3) {
        const uint32_t a = cluster_of[indices[at]], b = cluster_of[indices[at + 1]],
                       c = cluster_of[indices[at + 2]];
        memcpy(indices + count, (const uint32_t[]){a, b, c}, 3 * sizeof *indices);
        count += a == b || b == c || c == a ? 0 : 3;
    }
    mesh->index_count = count;
    kkh_arena_free(scratch, cluster_of);
    return true;
}

static kkh_status reduce_parts(kkh_arena *scratch, submesh *parts, uint32_t count, uint32_t limit,
                               kkh_error *error)
{
    KKH_TRY(collapse_edges(scratch, parts, count, limit, error));
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < count; at++)
        box = kkh_box_union(box, kkh_box_of(parts[at].mesh.positions, NULL, parts[at].mesh.vertex_count));
    const float size = kkh_max(kkh_box_longest_side(box), 1e-6f);
    float cell = size / 500.0f;
    while (count_triangles(parts, count) > limit && cell < size) {
        for (uint32_t at = 0; at < count; at++)
            if (!parts[at].is_spared && !cluster_vertices(scratch, &parts[at].mesh, cell))
                return kkh_fail_memory(error);
        cell *= 1.2f;
    }
    const uint64_t total = count_triangles(parts, count);
    if (total == 0 || total > limit)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the body cannot be drawn with %u triangles",
                        (unsigned)limit);
    return KKH_OK;
}

/* The base layer is what keeps the covering rule, so no dense garment may take its triangles. It is spared if
 * it leaves half of the limit to the rest. */
static void spare_base_layer(const kkh_body *body, submesh *parts, uint32_t limit)
{
    uint32_t left = limit / 2;
    for (uint32_t at = 0; at < body->surface_count; at++) {
        const kkh_surface *surface = &body->surfaces[at];
        parts[at].is_spared =
            surface->index_count / 3 <= left && surface->name && strcmp(surface->name, "base layer") == 0;
        left -= parts[at].is_spared ? surface->index_count / 3 : 0;
    }
}

static kkh_status decimate(kkh_arena *arena, kkh_arena *scratch, kkh_body *body, const bool *on_head,
                           uint32_t limit, kkh_error *error)
{
    submesh *parts = KKH_NEW(scratch, submesh, body->surface_count);
    uint32_t *local_of = KKH_NEW_RAW(scratch, uint32_t, body->vertex_count);
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, 3 * (size_t)limit);
    kkh_surface *surfaces = kkh_arena_copy(arena, body->surfaces, body->surface_count, sizeof *surfaces);
    if (!parts || !local_of || !indices || !surfaces)
        return kkh_fail_memory(error);
    memset(local_of, 0xFF, body->vertex_count * sizeof *local_of);
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (!extract(scratch, body, &surfaces[at], on_head, local_of, &parts[at]))
            return kkh_fail_memory(error);
    spare_base_layer(body, parts, limit);
    KKH_TRY(reduce_parts(scratch, parts, body->surface_count, limit, error));
    body->index_count = 0;
    for (uint32_t at = 0; at < body->surface_count; at++) {
        surfaces[at].first_index = body->index_count;
        surfaces[at].index_count = parts[at].mesh.index_count;
        for (uint32_t corner = 0; corner < surfaces[at].index_count; corner++)
            indices[body->index_count++] = parts[at].source_vertex[parts[at].mesh.indices[corner]];
    }
    body->indices = indices;
    body->surfaces = surfaces;
    return KKH_OK;
}

kkh_status kkh_decimate(kkh_arena *arena, kkh_body *body, const bool *on_head, uint32_t limit,
                        kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = decimate(arena, &scratch, body, on_head, limit, error);
    kkh_arena_release(&scratch);
    return status;
}
