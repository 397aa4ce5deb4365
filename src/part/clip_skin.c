#include "part/clip_skin.h"

#include "base/error.h"
#include "geometry/aabb_tree.h"
#include "geometry/adjacency.h"

#include <string.h>

enum {
    FIRST_CLIPPED_LEVEL = 2,
    STOPS = 5
};

#define LONG_EDGE 0.1f /* metres on the reference */

struct kkh_edge_stops {
    uint32_t *row_of;        /* for the edge that leaves each corner, or KKH_NONE if it is short */
    uint32_t (*rows)[STOPS]; /* in order along the edge; KKH_NONE where no vertex suits */
    uint32_t vertex_count;
    uint32_t *vertices; /* the corners and the stops, once each */
};

typedef struct request {
    const kkh_body *body;
    kkh_index_list skin;
} request;

static float uv_gap(const kkh_body *body, size_t vertex, const float uv[2])
{
    return fabsf(body->uvs[2 * vertex] - uv[0]) + fabsf(body->uvs[2 * vertex + 1] - uv[1]);
}

/* The triangles on both sides of an edge find the same point, and on a seam each takes the twin on its side.
 */
static uint32_t find_stop(const kkh_body *body, const kkh_aabb_tree *tree, size_t from, size_t to,
                          size_t stop)
{
    const float near_weight = (float)(STOPS - stop) / (STOPS + 1),
                far_weight = (float)(stop + 1) / (STOPS + 1);
    const kkh_vec3 place = kkh_v3_add(kkh_v3_scale(kkh_v3_at(body->positions, from), near_weight),
                                      kkh_v3_scale(kkh_v3_at(body->positions, to), far_weight));
    const float uv[2] = {body->uvs[2 * from] * near_weight + body->uvs[2 * to] * far_weight,
                         body->uvs[2 * from + 1] * near_weight + body->uvs[2 * to + 1] * far_weight};
    uint32_t best = kkh_nearest(tree, place, INFINITY, NULL).item;
    if (best == KKH_NONE)
        return KKH_NONE;
    const uint32_t id = body->source_vertex[best];
    uint32_t twin = best;
    while (twin > 0 && body->source_vertex[twin - 1] == id)
        twin--;
    for (; twin < body->vertex_count && body->source_vertex[twin] == id; twin++)
        best = uv_gap(body, twin, uv) < uv_gap(body, best, uv) ? twin : best;
    return uv_gap(body, best, uv) < 0.5f * uv_gap(body, from, body->uvs + 2 * to) ? best : KKH_NONE;
}

static bool list_vertices(kkh_arena *arena, kkh_arena *scratch, const request *wanted, kkh_edge_stops *stops)
{
    uint64_t *seen = KKH_NEW(scratch, uint64_t, kkh_words_for(wanted->body->vertex_count));
    uint32_t *vertices = KKH_NEW_RAW(scratch, uint32_t, wanted->body->vertex_count);
    if (!seen || !vertices)
        return false;
    for (uint32_t corner = 0; corner < wanted->skin.count; corner++) {
        kkh_bit_set(seen, wanted->skin.indices[corner]);
        for (size_t stop = 0; stops->row_of[corner] != KKH_NONE && stop < STOPS; stop++)
            if (stops->rows[stops->row_of[corner]][stop] != KKH_NONE)
                kkh_bit_set(seen, stops->rows[stops->row_of[corner]][stop]);
    }
    KKH_EACH_BIT (vertex, seen, wanted->body->vertex_count)
        vertices[stops->vertex_count++] = vertex;
    stops->vertices = kkh_arena_copy(arena, vertices, stops->vertex_count, sizeof *vertices);
    return stops->vertices != NULL;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_body *body = ((const request *)context)->body;
    const kkh_index_list skin = ((const request *)context)->skin;
    kkh_edge_stops *stops = KKH_NEW(arena, kkh_edge_stops, 1);
    uint32_t *row_of = KKH_NEW_RAW(arena, uint32_t, skin.count);
    if (!stops || !row_of)
        return kkh_fail_memory(error);
    uint32_t row_count = 0, skin_end = 0;
    for (uint32_t corner = 0; corner < skin.count; corner++) {
        const float length =
            kkh_v3_distance(kkh_v3_at(body->positions, skin.indices[corner]),
                            kkh_v3_at(body->positions, skin.indices[kkh_next_corner(corner)]));
        row_of[corner] = length > LONG_EDGE ? row_count++ : KKH_NONE;
    }
    for (uint32_t at = 0; at < body->surfaces[0].index_count; at++)
        skin_end = body->indices[at] >= skin_end ? body->indices[at] + 1 : skin_end;
    *stops = (kkh_edge_stops){.row_of = row_of, .rows = kkh_arena_raw(arena, row_count, sizeof *stops->rows)};
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_aabb_tree tree;
    bool has_room = stops->rows && kkh_aabb_tree_of_points(&scratch, body->positions, NULL, skin_end, &tree);
    for (uint32_t corner = 0; has_room && corner < skin.count; corner++)
        for (size_t stop = 0; row_of[corner] != KKH_NONE && stop < STOPS; stop++)
            stops->rows[row_of[corner]][stop] =
                find_stop(body, &tree, skin.indices[corner], skin.indices[kkh_next_corner(corner)], stop);
    has_room = has_room && list_vertices(arena, &scratch, context, stops);
    kkh_arena_release(&scratch);
    *item = stops;
    return has_room ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_edge_stops_get(const kkh_layering *layering, kkh_index_list skin, const kkh_edge_stops **stops,
                              kkh_error *error)
{
    const kkh_wearer *wearer = layering->wearer;
    const void *item = NULL;
    const char key[] = {kkh_detail_digit(wearer),
                        (char)(!layering->guarded ? 'n'
                               : wearer->minor    ? 'm'
                                                  : 'a'),
                        '\0'};
    if (layering->map && wearer->options->lod >= FIRST_CLIPPED_LEVEL)
        KKH_TRY(kkh_cache_get(wearer->cache, build, key, &(request){wearer->reference, skin}, &item, error));
    *stops = item;
    return KKH_OK;
}

/* Walks from the hidden end of an edge towards the other, for as long as the stops are hidden too. */
static uint32_t last_hidden(const kkh_edge_stops *stops, size_t corner, uint32_t end, bool backwards,
                            const uint8_t *hidden)
{
    for (size_t step = 0; stops->row_of[corner] != KKH_NONE && step < STOPS; step++) {
        const uint32_t stop = stops->rows[stops->row_of[corner]][backwards ? STOPS - 1 - step : step];
        if (stop != KKH_NONE && !hidden[stop])
            break;
        end = stop != KKH_NONE ? stop : end;
    }
    return end;
}

uint32_t kkh_clip_skin(kkh_index_list skin, const kkh_edge_stops *stops, const kkh_layering *layering,
                       uint8_t *restrict hidden, uint32_t *to)
{
    const uint32_t *ids = layering->wearer->body->source_vertex;
    for (size_t at = 0; at < stops->vertex_count; at++)
        hidden[stops->vertices[at]] = kkh_bit_test(layering->hidden_skin, ids[stops->vertices[at]]);
    uint32_t count = 0;
    for (size_t first = 0; first < skin.count; first += 3) {
        const uint32_t *triangle = skin.indices + first;
        const int hidden_count = hidden[triangle[0]] + hidden[triangle[1]] + hidden[triangle[2]];
        if (hidden_count == 0 || hidden_count == 3) {
            memcpy(to + count, triangle, 3 * sizeof *to);
            count += hidden_count == 0 ? 3 : 0;
            continue;
        }
        uint32_t corners[4];
        size_t sides = 0;
        for (size_t at = 0; at < 3; at++) {
            const uint32_t from = triangle[at], next = triangle[(at + 1) % 3];
            if (!hidden[from])
                corners[sides++] = from;
            if (hidden[from] != hidden[next])
                corners[sides++] =
                    last_hidden(stops, first + at, hidden[from] ? from : next, hidden[next], hidden);
        }
        for (size_t last = 2; last < sides; last++) {
            const uint32_t a = corners[0], b = corners[last - 1], c = corners[last];
            memcpy(to + count, (const uint32_t[]){a, b, c}, 3 * sizeof *to);
            count += a == b || b == c || c == a ? 0 : 3;
        }
    }
    return count;
}
