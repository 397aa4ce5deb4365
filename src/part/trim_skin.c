#include "part/trim_skin.h"

#include "base/error.h"

typedef struct trimmer {
    const kkh_layering *layering;
    const kkh_body *body;
    kkh_index_list whole;
    uint64_t *inside; /* the guarded skin without its border */
    uint32_t border_count;
    uint32_t *border; /* vertices of the body */
} trimmer;

static bool is_inside(const trimmer *work, uint32_t vertex)
{
    return kkh_bit_test(work->inside, work->body->source_vertex[vertex]);
}

static float uv_distance(const kkh_body *body, size_t a, size_t b)
{
    return fabsf(body->uvs[2 * a] - body->uvs[2 * b]) + fabsf(body->uvs[2 * a + 1] - body->uvs[2 * b + 1]);
}

/* The vertex of the border that is nearest to an edge which crosses it. The triangles on both sides of the
 * edge find the same point, and on a seam of the UVs each takes the twin on its own side. */
static uint32_t find_crossing(const trimmer *work, uint32_t inner, uint32_t outer)
{
    const kkh_body *body = work->body;
    const kkh_vec3 from = kkh_v3_at(body->positions, outer);
    const kkh_vec3 edge = kkh_v3_sub(kkh_v3_at(body->positions, inner), from);
    uint32_t best = outer;
    float least = kkh_bit_test(work->layering->guarded, body->source_vertex[outer]) ? 0.0f : INFINITY;
    for (const uint32_t *vertex = work->border; vertex < work->border + work->border_count; vertex++) {
        const kkh_vec3 offset = kkh_v3_sub(kkh_v3_at(body->positions, *vertex), from);
        const float along = kkh_clamp(kkh_v3_dot(offset, edge) / kkh_v3_dot(edge, edge), 0.0f, 1.0f);
        const float distance = kkh_v3_distance(offset, kkh_v3_scale(edge, along));
        const bool is_twin = body->source_vertex[*vertex] == body->source_vertex[best];
        if (is_twin ? uv_distance(body, *vertex, outer) < uv_distance(body, best, outer) : distance < least) {
            least = distance;
            best = *vertex;
        }
    }
    return best;
}

/* Writes up to two triangles, and returns their end. */
static uint32_t *trim_triangle(const trimmer *work, const uint32_t *triangle, uint32_t *out)
{
    uint32_t corners[4];
    size_t count = 0;
    for (size_t at = 0; at < 3; at++) {
        const uint32_t from = triangle[at], to = triangle[(at + 1) % 3];
        if (!is_inside(work, from))
            corners[count++] = from;
        if (is_inside(work, from) != is_inside(work, to))
            corners[count++] =
                is_inside(work, from) ? find_crossing(work, from, to) : find_crossing(work, to, from);
    }
    const uint32_t *ids = work->body->source_vertex;
    for (size_t last = 2; last < count; last++) {
        const uint32_t a = corners[0], b = corners[last - 1], c = corners[last];
        if (ids[a] == ids[b] || ids[b] == ids[c] || ids[c] == ids[a])
            continue;
        *out++ = a;
        *out++ = b;
        *out++ = c;
    }
    return out;
}

static bool trim(kkh_arena *arena, kkh_arena *scratch, trimmer *work, kkh_index_list *trimmed)
{
    const kkh_layering *layering = work->layering;
    work->inside = kkh_arena_copy(scratch, layering->guarded, layering->words, sizeof *work->inside);
    work->border = KKH_NEW_RAW(scratch, uint32_t, work->body->vertex_count);
    uint32_t *indices = KKH_NEW_RAW(scratch, uint32_t, 2 * (size_t)work->whole.count);
    if (scratch->failed)
        return false;
    kkh_skin_erode(layering->map, scratch, work->inside, 0.0f);
    for (uint32_t vertex = 0; vertex < work->body->vertex_count; vertex++)
        if (kkh_bit_test(layering->guarded, work->body->source_vertex[vertex]) && !is_inside(work, vertex))
            work->border[work->border_count++] = vertex;
    uint32_t *end = indices;
    for (uint32_t first = 0; first < work->whole.count; first += 3)
        end = trim_triangle(work, work->whole.indices + first, end);
    trimmed->count = (uint32_t)(end - indices);
    trimmed->indices = kkh_arena_copy(arena, indices, trimmed->count, sizeof *indices);
    return trimmed->indices && !scratch->failed;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    trimmer work = *(const trimmer *)context;
    kkh_index_list *trimmed = KKH_NEW(arena, kkh_index_list, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool done = trimmed && trim(arena, &scratch, &work, trimmed);
    kkh_arena_release(&scratch);
    *item = trimmed;
    return done ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_trim_skin(const kkh_layering *layering, kkh_index_list *triangles, kkh_error *error)
{
    const kkh_wearer *wearer = layering->wearer;
    if (!layering->guarded || wearer->options->lod == 0) /* at full detail no triangle crosses the border */
        return KKH_OK;
    const char key[] = {kkh_detail_digit(wearer), wearer->minor ? 'm' : 'a', '\0'};
    const trimmer work = {.layering = layering, .body = wearer->reference, .whole = *triangles};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, key, &work, &item, error));
    *triangles = *(const kkh_index_list *)item;
    return KKH_OK;
}
