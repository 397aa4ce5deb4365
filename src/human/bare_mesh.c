#include "human/bare_mesh.h"

#include "budget/runs.h"
#include "human/bare_order.h"

#include <string.h>

static bool is_drawn(const kkh_pack *pack, uint32_t corner)
{
    return kkh_pack_face_kind(pack, corner / 4) <= KKH_GROUP_TONGUE;
}

/* Numbers the distinct pairs of a point and a UV, and returns each one's point. */
static const uint32_t *split_vertices(kkh_arena *arena, kkh_arena *scratch, kkh_bare_mesh *mesh)
{
    const kkh_shape_plan *plan = mesh->plan;
    const kkh_pack *pack = plan->pack;
    const uint32_t corner_count = 4 * pack->face_count;
    uint32_t *vertex_of = KKH_NEW_RAW(arena, uint32_t, corner_count);
    uint32_t *first_at_point = KKH_NEW_RAW(scratch, uint32_t, plan->point_count);
    uint32_t *next_at_point = KKH_NEW_RAW(scratch, uint32_t, corner_count);
    uint32_t *newest_with_uv = KKH_NEW(scratch, uint32_t, pack->uv_count); /* a vertex, plus 1 */
    uint32_t *point_of = KKH_NEW_RAW(scratch, uint32_t, corner_count);
    if (!vertex_of || scratch->failed)
        return NULL;
    memset(vertex_of, 0xFF, corner_count * sizeof *vertex_of);
    memset(first_at_point, 0xFF, plan->point_count * sizeof *first_at_point);
    for (uint32_t corner = corner_count; corner-- > 0;) {
        uint32_t *first = &first_at_point[plan->point_of[pack->face_vertices[corner]]];
        next_at_point[corner] = *first;
        *first = is_drawn(pack, corner) ? corner : *first;
    }
    for (uint32_t point = 0; point < plan->point_count; point++) {
        const uint32_t first_vertex = mesh->vertex_count;
        for (uint32_t corner = first_at_point[point]; corner != KKH_NONE; corner = next_at_point[corner]) {
            uint32_t *newest = &newest_with_uv[pack->face_uvs[corner]];
            if (*newest <= first_vertex) {
                point_of[mesh->vertex_count++] = point;
                *newest = mesh->vertex_count;
            }
            vertex_of[corner] = *newest - 1;
        }
    }

    uint32_t *source = KKH_NEW_RAW(arena, uint32_t, mesh->vertex_count);
    float *uvs = KKH_NEW_RAW(arena, float, 2 * (size_t)mesh->vertex_count);
    for (uint32_t corner = 0; source && uvs && corner < corner_count; corner++) {
        const size_t vertex = vertex_of[corner];
        if (vertex == KKH_NONE)
            continue;
        source[vertex] = pack->face_vertices[corner];
        uvs[2 * vertex] = pack->uvs[2 * (size_t)pack->face_uvs[corner]];
        uvs[2 * vertex + 1] = 1.0f - pack->uvs[2 * (size_t)pack->face_uvs[corner] + 1];
    }
    mesh->vertex_of_corner = vertex_of;
    mesh->source_vertex = source;
    mesh->uvs = uvs;
    return arena->failed ? NULL : point_of;
}

static kkh_status cut_triangles(kkh_arena *arena, kkh_bare_mesh *mesh, kkh_error *error)
{
    const kkh_pack *pack = mesh->plan->pack;
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, 6 * (size_t)pack->face_count);
    if (!indices)
        return kkh_fail_memory(error);
    uint32_t count = 0;
    for (kkh_group_kind kind = 0; kind <= KKH_GROUP_TONGUE; kind++) {
        const uint32_t first = count;
        for (uint32_t face = 0; face < pack->face_count; face++) {
            if (kkh_pack_face_kind(pack, face) != kind)
                continue;
            const uint32_t *corners = mesh->vertex_of_corner + 4 * (size_t)face;
            const uint32_t both[] = {corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]};
            memcpy(indices + count, both, sizeof both);
            count += mesh->source_vertex[corners[2]] == mesh->source_vertex[corners[3]] ? 3 : 6;
        }
        KKH_TRY(
            kkh_order_bare_triangles(pack, kind, indices + first, count - first, mesh->vertex_count, error));
        mesh->triangles.first_index[kind + 1] = count;
    }
    mesh->triangles.indices = indices;
    return KKH_OK;
}

static kkh_status fill_mesh(kkh_arena *arena, kkh_arena *scratch, kkh_bare_mesh *mesh, kkh_error *error)
{
    const kkh_pack *pack = mesh->plan->pack;
    const uint32_t *point_of_vertex = split_vertices(arena, scratch, mesh);
    uint32_t *faces = KKH_NEW_RAW(scratch, uint32_t, 4 * (size_t)pack->face_count);
    if (!point_of_vertex || !faces)
        return kkh_fail_memory(error);
    mesh->has_unit_uvs = kkh_uvs_are_unit(mesh->uvs, mesh->vertex_count);
    uint32_t corner_count = 0;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (is_drawn(pack, corner))
            faces[corner_count++] = mesh->plan->point_of[pack->face_vertices[corner]];
    const kkh_surfacer_mesh welded = {mesh->plan->point_count, corner_count / 4, faces, mesh->vertex_count,
                                      point_of_vertex};
    KKH_TRY(kkh_surfacer_build(arena, &welded, &mesh->surfacer, error));
    KKH_TRY(cut_triangles(arena, mesh, error));
    return kkh_bare_regions(arena, mesh, error);
}

static kkh_status build_mesh(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_bare_mesh *mesh = KKH_NEW(arena, kkh_bare_mesh, 1);
    if (!mesh)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_shape_plan_get(context, &mesh->plan, error));
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = fill_mesh(arena, &scratch, mesh, error);
    kkh_arena_release(&scratch);
    *item = mesh;
    return status;
}

kkh_status kkh_bare_mesh_get(const kkh_pack *pack, const kkh_bare_mesh **mesh, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_mesh, "", pack, &item, error));
    *mesh = item;
    return KKH_OK;
}
