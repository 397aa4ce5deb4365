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
    uint8_t *is_long;        /* for each triangle, whether any of its edges is */
    uint32_t vertex_count;
    uint32_t (*vertices)[2]; /* the corners, once each, with their skin ids */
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
    if (!seen)
        return false;
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < wanted->skin.count; corner++) {
        count += !kkh_bit_test(seen, wanted->skin.indices[corner]);
        kkh_bit_set(seen, wanted->skin.indices[corner]);
    }
    stops->vertices = kkh_arena_raw(arena, count, sizeof *stops->vertices);
    if (!stops->vertices)
        return false;
    KKH_EACH_BIT (vertex, seen, wanted->body->vertex_count) {
        stops->vertices[stops->vertex_count][0] = vertex;
        stops->vertices[stops->vertex_count++][1] = wanted->body->source_vertex[vertex];
    }
    return true;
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
    stops->is_long = KKH_NEW(arena, uint8_t, skin.count / 3);
    for (uint32_t corner = 0; stops->is_long && corner < skin.count; corner++)
        stops->is_long[corner / 3] |= row_of[corner] != KKH_NONE;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_aabb_tree tree;
    bool has_room = stops->rows && stops->is_long &&
                    kkh_aabb_tree_of_points(&scratch, body->positions, NULL, skin_end, &tree);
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
                            const kkh_layering *layering)
{
    const uint32_t *ids = layering->wearer->body->source_vertex;
    for (size_t step = 0; stops->row_of[corner] != KKH_NONE && step < STOPS; step++) {
        const uint32_t stop = stops->rows[stops->row_of[corner]][backwards ? STOPS - 1 - step : step];
        if (stop != KKH_NONE && !kkh_bit_test(layering->hidden_skin, ids[stop]))
            break;
        end = stop != KKH_NONE ? stop : end;
    }
    return end;
}

/* For a triangle with some corners hidden and some not. Returns the end of what it wrote. */
static uint32_t *clip_triangle(kkh_index_list skin, size_t first, const kkh_edge_stops *stops,
                               const kkh_layering *layering, const uint8_t *hidden, uint32_t *to)
{
    const uint32_t *triangle = skin.indices + first;
    uint32_t corners[5];
    size_t sides = 0;
    for (size_t at = 0; at < 3; at++) {
        const uint32_t from = triangle[at], next = triangle[(at + 1) % 3];
        corners[sides] = from;
        sides += !hidden[from];
        const size_t crosses = hidden[from] ^ hidden[next];
        corners[sides] = hidden[from] ? from : next;
        if (crosses & (stops->row_of[first + at] != KKH_NONE))
            corners[sides] = last_hidden(stops, first + at, corners[sides], hidden[next], layering);
        sides += crosses;
    }
    for (size_t last = 2; last < sides; last++) {
        const uint32_t a = to[0] = corners[0], b = to[1] = corners[last - 1], c = to[2] = corners[last];
        to += 3 * (size_t)((a != b) & (b != c) & (c != a));
    }
    return to;
}

/* Whether a triangle is drawn is a coin toss at a low level, so it is written either way. */
uint32_t kkh_clip_skin(kkh_index_list skin, const kkh_edge_stops *stops, const kkh_layering *layering,
                       uint8_t *restrict hidden, uint32_t *to)
{
    const uint64_t *hidden_ids = layering->hidden_skin;
    for (size_t at = 0, count = stops->vertex_count; at < count; at++)
        hidden[stops->vertices[at][0]] = kkh_bit_test(hidden_ids, stops->vertices[at][1]);
    uint32_t *end = to;
    const uint8_t *is_long = stops->is_long;
    for (size_t first = 0; first < skin.count; first += 3) {
        const uint32_t *triangle = skin.indices + first;
        const size_t a = hidden[triangle[0]], b = hidden[triangle[1]], c = hidden[triangle[2]];
        const size_t all = a & b & c;
        if (((a | b | c) ^ all) & *is_long++) {
            end = clip_triangle(skin, first, stops, layering, hidden, end);
            continue;
        }
        memcpy(end, triangle, 3 * sizeof *end);
        end += 3 - 3 * all;
    }
    return (uint32_t)(end - to);
}
