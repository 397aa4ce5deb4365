#include "custom/match.h"

#include "geometry/aabb_tree.h"
#include "geometry/index_table.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

static const float uv_reach = 2e-4f;       /* allows for UVs written to four decimals */
static const float position_reach = 2e-4f; /* metres, likewise */

typedef enum match_method {
    BY_ORDER,
    BY_UV,
    BY_POSITION
} match_method;

typedef struct matcher {
    kkh_arena scratch;
    const kkh_pack *pack;
    const kkh_source_mesh *mesh;
    const float *rest;
    kkh_index_table edges; /* each pair of vertices that share a face, with that face */
    uint32_t skin_uv_count;
    uint32_t *skin_vertices; /* one for each UV of the skin: the items of `tree` */
    uint32_t *skin_uvs;
    kkh_aabb_tree tree;
    uint32_t *source_of;
} matcher;

static kkh_status build_default_body(kkh_arena *arena, const void *context, const void **item,
                                     kkh_error *error)
{
    const kkh_shape_plan *plan = NULL;
    KKH_TRY(kkh_shape_plan_get(context, &plan, error));
    float *positions = KKH_NEW_RAW(arena, float, 3 * (size_t)plan->pack->info.vertex_count);
    void *memory = kkh_arena_raw(arena, kkh_shape_size(plan, false), 1);
    if (!positions || !memory)
        return kkh_fail_memory(error);
    kkh_shape shape;
    kkh_shape_start(&shape, plan, false, memory);
    (void)kkh_shape_update(&shape, plan->default_values);
    for (uint32_t vertex = 0; vertex < plan->pack->info.vertex_count; vertex++)
        kkh_v3_put(positions, vertex, kkh_shape_vertex(&shape, vertex));
    kkh_arena_free(arena, memory);
    *item = positions;
    return KKH_OK;
}

kkh_status kkh_default_body_get(const kkh_pack *pack, const float **positions, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_default_body, "", pack, &item, error));
    *positions = item;
    return KKH_OK;
}

static bool index_faces(matcher *match)
{
    const kkh_pack *pack = match->pack;
    match->skin_vertices = KKH_NEW_RAW(&match->scratch, uint32_t, 4 * (size_t)pack->face_count);
    match->skin_uvs = KKH_NEW_RAW(&match->scratch, uint32_t, 4 * (size_t)pack->face_count);
    bool *has_uv = KKH_NEW(&match->scratch, bool, pack->uv_count);
    if (match->scratch.failed ||
        !kkh_index_table_make(&match->scratch, 6 * (size_t)pack->face_count, &match->edges))
        return false;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        const kkh_group_kind kind = kkh_pack_face_kind(pack, corner / 4);
        for (uint32_t other = corner - corner % 4; other < corner; other++)
            *kkh_index_table_at(&match->edges, kkh_edge_key(pack->face_vertices[corner],
                                                            pack->face_vertices[other])) = corner / 4;
        if (kind != KKH_GROUP_SKIN || has_uv[pack->face_uvs[corner]])
            continue;
        has_uv[pack->face_uvs[corner]] = true;
        match->skin_vertices[match->skin_uv_count] = pack->face_vertices[corner];
        match->skin_uvs[match->skin_uv_count++] = pack->face_uvs[corner];
    }
    return true;
}

static bool build_tree(matcher *match, match_method method)
{
    if (method == BY_POSITION)
        return kkh_aabb_tree_of_points(&match->scratch, match->rest, match->skin_vertices,
                                       match->skin_uv_count, &match->tree);
    float *points = KKH_NEW(&match->scratch, float, 3 * (size_t)match->skin_uv_count);
    for (size_t at = 0; points && at < match->skin_uv_count; at++)
        memcpy(points + 3 * at, match->pack->uvs + 2 * (size_t)match->skin_uvs[at], 2 * sizeof(float));
    return points &&
           kkh_aabb_tree_of_points(&match->scratch, points, NULL, match->skin_uv_count, &match->tree);
}

static uint32_t vertex_for(const matcher *match, match_method method, const kkh_source_corner *corner)
{
    if (method == BY_ORDER)
        return corner->vertex < match->pack->info.vertex_count ? corner->vertex : KKH_NONE;
    if (method == BY_UV && !corner->has_uv)
        return KKH_NONE;
    const kkh_hit hit =
        method == BY_UV
            ? kkh_nearest(&match->tree, kkh_v3(corner->uv[0], corner->uv[1], 0.0f), uv_reach, NULL)
            : kkh_nearest(&match->tree, kkh_v3_at(match->mesh->positions, corner->vertex), position_reach,
                          NULL);
    return hit.item == KKH_NONE ? KKH_NONE : match->skin_vertices[hit.item];
}

/* Takes the triangles that lie in a face of the pack. Returns how many do. */
static uint32_t match_triangles(matcher *match, match_method method)
{
    memset(match->source_of, 0xFF, match->pack->info.vertex_count * sizeof *match->source_of);
    uint32_t matched = 0;
    for (uint32_t first = 0; first < match->mesh->corner_count; first += 3) {
        const kkh_source_corner *corners = match->mesh->corners + first;
        uint32_t vertices[3];
        bool fits = true;
        for (size_t at = 0; fits && at < 3; at++) {
            vertices[at] = vertex_for(match, method, &corners[at]);
            fits = vertices[at] != KKH_NONE;
        }
        for (size_t at = 0; fits && at < 3; at++)
            fits = *kkh_index_table_at(&match->edges, kkh_edge_key(vertices[at], vertices[(at + 1) % 3])) !=
                   KKH_NONE;
        for (size_t at = 0; fits && at < 3; at++)
            if (match->source_of[vertices[at]] == KKH_NONE)
                match->source_of[vertices[at]] = corners[at].vertex;
        matched += fits ? 1 : 0;
    }
    return matched;
}

static kkh_status match_vertices(matcher *match, bool is_unmoved, kkh_error *error)
{
    if (!index_faces(match))
        return kkh_fail_memory(error);
    /* The skin has about two triangles for each UV, so this is a tenth of it: a head is enough. */
    const uint32_t least = match->skin_uv_count / 5 + 1;
    for (match_method method = BY_ORDER; method <= (is_unmoved ? BY_POSITION : BY_UV); method++) {
        if (method != BY_ORDER && !build_tree(match, method))
            return kkh_fail_memory(error);
        const uint32_t matched = match_triangles(match, method);
        /* An order that holds only in part is chance, or a mesh that was edited further on. */
        if (matched >= least && (method != BY_ORDER || matched == match->mesh->corner_count / 3))
            return KKH_OK;
    }
    return kkh_fail(
        error, KKH_ERROR_MISMATCH,
        "it is not a copy of the default body: keep the body's UVs or the order of its vertices, and do "
        "not remesh or subdivide it");
}

/* For each axis, the size of the mesh over the default body's, as the slope of a least-squares line. */
static void find_slopes(const kkh_body_match *match, const kkh_source_mesh *mesh, double slopes[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        double count = 0.0, ours = 0.0, theirs = 0.0, squares = 0.0, products = 0.0;
        for (size_t vertex = 0; vertex < match->pack->info.vertex_count; vertex++) {
            if (match->source_of[vertex] == KKH_NONE)
                continue;
            const double our = (double)match->rest[3 * vertex + axis];
            const double their = (double)mesh->positions[3 * (size_t)match->source_of[vertex] + axis];
            count += 1.0;
            ours += our;
            theirs += their;
            squares += our * our;
            products += our * their;
        }
        slopes[axis] = (count * products - ours * theirs) / (count * squares - ours * ours);
    }
}

static kkh_status find_unit(kkh_body_match *match, const kkh_source_mesh *mesh, kkh_error *error)
{
    static const float units[] = {1.0f, 0.1f, 0.01f, 0.001f};
    double slopes[3];
    find_slopes(match, mesh, slopes);
    for (size_t at = 0; at < KKH_COUNT_OF(units); at++) {
        bool fits = true;
        for (size_t axis = 0; axis < 3; axis++)
            fits = fits && slopes[axis] * (double)units[at] > 0.45 && slopes[axis] * (double)units[at] < 2.2;
        match->metres_per_unit = units[at];
        if (fits)
            return KKH_OK;
    }
    return kkh_fail(
        error, KKH_ERROR_MISMATCH,
        "it does not stand as the default body does: export it with +Y up and facing +Z, in m, dm, cm or "
        "mm");
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A move that most vertices share is the whole object's, and no part of the sculpt. */
static kkh_status find_shift(kkh_arena *scratch, kkh_body_match *match, const kkh_source_mesh *mesh,
                             kkh_error *error)
{
    const uint32_t vertex_count = match->pack->info.vertex_count;
    float *moves = KKH_NEW_RAW(scratch, float, 3 * (size_t)vertex_count);
    if (!moves)
        return kkh_fail_memory(error);
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        if (match->source_of[vertex] == KKH_NONE)
            continue;
        const kkh_vec3 move = kkh_body_match_move(match, mesh, vertex);
        moves[count] = move.x;
        moves[vertex_count + count] = move.y;
        moves[2 * (size_t)vertex_count + count++] = move.z;
    }
    float shift[3];
    for (size_t axis = 0; axis < 3; axis++) {
        float *sorted = moves + axis * vertex_count;
        qsort(sorted, count, sizeof *sorted, compare_floats);
        const bool is_shared =
            sorted[count / 2 + count / 10] - sorted[count / 2 - count / 10] < position_reach;
        shift[axis] = is_shared ? sorted[count / 2] + 0.0f : 0.0f; /* a sort may put 0 and -0 either way */
    }
    match->shift = kkh_v3_at(shift, 0);
    return KKH_OK;
}

kkh_status kkh_body_match_find(kkh_arena *arena, const kkh_pack *pack, const kkh_source_mesh *mesh,
                               bool is_unmoved, kkh_body_match *match, kkh_error *error)
{
    matcher work = {.scratch = kkh_arena_make(&arena->allocator), .pack = pack, .mesh = mesh};
    KKH_TRY(kkh_default_body_get(pack, &work.rest, error));
    work.source_of = KKH_NEW_RAW(arena, uint32_t, pack->info.vertex_count);
    *match = (kkh_body_match){.pack = pack, .rest = work.rest, .source_of = work.source_of};
    kkh_status status = work.source_of ? match_vertices(&work, is_unmoved, error) : kkh_fail_memory(error);
    if (status == KKH_OK)
        status = find_unit(match, mesh, error);
    if (status == KKH_OK)
        status = find_shift(&work.scratch, match, mesh, error);
    kkh_arena_release(&work.scratch);
    return status;
}

kkh_vec3 kkh_body_match_move(const kkh_body_match *match, const kkh_source_mesh *mesh, uint32_t vertex)
{
    KKH_ASSERT(match->source_of[vertex] < mesh->vertex_count);
    const kkh_vec3 placed =
        kkh_v3_scale(kkh_v3_at(mesh->positions, match->source_of[vertex]), match->metres_per_unit);
    return kkh_v3_sub(kkh_v3_sub(placed, kkh_v3_at(match->rest, vertex)), match->shift);
}
