/* Where a piece ends: the course of its edges, and how far each point is from them. */
#include "garment/cut/cut.h"
#include "geometry/aabb_tree.h"

enum {
    MOST_SEGMENTS = 2000,
    SHARPENING_ROUNDS = 2
};

#define ON_THE_EDGE 1e-3f
#define FAIRING_REACH 0.03f
#define WIDEST_BAND 0.026f /* of those that follow an edge */

/* A piece's open edges, as segments. */
typedef struct outline {
    kkh_aabb_tree marked, plain;
    float size;
} outline;

kkh_cloth_edge *kkh_cut_open_edges(const kkh_cloth *cloth, uint32_t *count)
{
    kkh_cloth_edge *edges = kkh_cloth_edges(cloth);
    *count = 0;
    for (uint32_t index = 0; edges && index < 3 * cloth->triangle_count; index++)
        if (edges[index].beyond == KKH_NONE &&
            cloth->points[edges[index].from].values[KKH_GAUGE_EDGE] < KKH_UNBOUNDED)
            edges[(*count)++] = edges[index];
    return edges;
}

static bool runs_along(const kkh_cloth *cloth, const kkh_cloth_edge *edge, int value)
{
    return cloth->points[edge->from].values[value] < ON_THE_EDGE &&
           cloth->points[edge->to].values[value] < ON_THE_EDGE;
}

bool kkh_cut_is_neckline(const kkh_cloth *cloth, const kkh_cloth_edge *edge)
{
    return runs_along(cloth, edge, KKH_GAUGE_NECK);
}

/* Marks the segments along which `value` is 0. It has none on failure. */
static outline trace_outline(const kkh_cutting *cutting, const kkh_cloth *cloth, int value)
{
    uint32_t edge_count = 0;
    const kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &edge_count);
    const uint32_t step = edge_count / MOST_SEGMENTS + 1; /* a mesh of loose scraps is all edges */
    float *ends = KKH_NEW_RAW(cloth->arena, float, 6 * (size_t)edge_count);
    outline traced = {.size = cutting->size};
    for (int marked = 0; ends && marked < 2; marked++) {
        uint32_t count = 0;
        for (uint32_t index = 0; index < edge_count; index += step) {
            if (runs_along(cloth, &edges[index], value) != (marked != 0))
                continue;
            kkh_v3_put(ends, count++, cloth->points[edges[index].from].position);
            kkh_v3_put(ends, count++, cloth->points[edges[index].to].position);
        }
        (void)kkh_aabb_tree_of_segments(cloth->arena, ends, NULL, count / 2,
                                        marked ? &traced.marked : &traced.plain);
    }
    kkh_arena_free(cloth->arena, ends);
    kkh_arena_free(cloth->arena, edges);
    return traced;
}

typedef struct gaps {
    float any, marked; /* from the outline, in a recipe's metres; at most 1 */
} gaps;

static gaps gaps_at(const outline *edges, kkh_vec3 position)
{
    const float marked =
        kkh_min(kkh_nearest(&edges->marked, position, edges->size, NULL).distance, edges->size);
    const float any = kkh_min(kkh_nearest(&edges->plain, position, marked, NULL).distance, marked);
    return (gaps){any / edges->size, marked / edges->size};
}

/* From a place on the marked edge to the middle of the edge around it. */
static kkh_vec3 kink_at(const outline *edges, kkh_vec3 place)
{
    kkh_vec3 sum = {0};
    float total = 1e-9f;
    for (size_t index = 0; index < edges->marked.count; index++) {
        const kkh_vec3 *ends = edges->marked.corners + 2 * index;
        for (int third = 0; third < 3; third++) {
            const kkh_vec3 offset =
                kkh_v3_sub(kkh_v3_lerp(ends[0], ends[1], ((float)third + 0.5f) / 3.0f), place);
            const float weight = kkh_v3_distance(ends[0], ends[1]) *
                                 kkh_smoothstep(FAIRING_REACH * edges->size, 0.0f, kkh_v3_length(offset));
            sum = kkh_v3_add_scaled(sum, offset, weight);
            total += weight;
        }
    }
    return kkh_v3_scale(sum, 1.0f / total);
}

void kkh_cut_fair_edge(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    const outline edges = trace_outline(cutting, cloth, KKH_POINT_SCRATCH);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        if (point->values[KKH_POINT_SCRATCH] > 0.7f)
            continue;
        const float reach = FAIRING_REACH * edges.size;
        const kkh_hit nearest = kkh_nearest(&edges.marked, point->position, reach, NULL);
        if (nearest.item == KKH_NONE)
            continue;
        kkh_vec3 move = kink_at(&edges, nearest.point);
        move = kkh_v3_add_scaled(move, point->normal, kkh_max(-kkh_v3_dot(move, point->normal), 0.0f));
        point->position = kkh_v3_add_scaled(point->position, move, 1.0f - nearest.distance / reach);
    }
}

/* A side that crosses a strap or a corner is further from the edges in its middle than its ends can tell, and
 * a band cut by them would be ragged. */
static float halve_if_misleading(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *edges)
{
    const float expected = 0.5f * (from->values[KKH_GAUGE_EDGE] + to->values[KKH_GAUGE_EDGE]);
    if (expected > WIDEST_BAND)
        return -1.0f;
    const float found = gaps_at(edges, kkh_v3_lerp(from->position, to->position, 0.5f)).any;
    return fabsf(found - expected) > 0.0012f ? 0.5f : -1.0f;
}

void kkh_cut_gauge_edges(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    const outline edges = trace_outline(cutting, cloth, KKH_GAUGE_NECK);
    uint32_t gauged = 0;
    int rounds =
        cutting->lod < 2 && cloth->triangle_count < KKH_MOST_DETAILED_TRIANGLES / 16 ? SHARPENING_ROUNDS : 0;
    do {
        for (; gauged < cloth->point_count; gauged++) {
            const gaps from = gaps_at(&edges, cloth->points[gauged].position);
            cloth->points[gauged].values[KKH_GAUGE_EDGE] = from.any;
            cloth->points[gauged].values[KKH_GAUGE_NECK] = from.marked;
        }
    } while (rounds-- > 0 && kkh_cloth_split_edges(cloth, 0, halve_if_misleading, &edges));
}
