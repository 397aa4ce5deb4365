/* Where a piece ends: the course of its edges, and how far each point is from them. */
#include "garment/cut/cut.h"

enum {
    MOST_SEGMENTS = 2000,
    STRETCH_SEGMENTS = 16,
    SHARPENING_ROUNDS = 2
};

#define ON_THE_EDGE 1e-3f
#define FAIRING_REACH 0.03f
#define WIDEST_BAND 0.026f /* of those that follow an edge */

typedef struct segment {
    kkh_vec3 start, run;
    float inverse_square;
    bool is_marked;
} segment;

/* A ball around some segments that follow each other, so that a search can pass them by. */
typedef struct stretch {
    kkh_vec3 middle;
    float radius;
    uint32_t first, end;
    bool has_marked;
} stretch;

typedef struct outline {
    uint32_t count;
    const segment *segments;
    uint32_t stretch_count;
    const stretch *stretches;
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

/* Puts each edge after the one that leads to it. */
static void chain_edges(const kkh_cloth *cloth, kkh_cloth_edge *edges, uint32_t count)
{
    uint32_t *leaving = KKH_NEW(cloth->arena, uint32_t, cloth->point_count);
    for (uint32_t index = 0; leaving && index < count; index++)
        leaving[edges[index].from] = index;
    for (uint32_t index = 1; leaving && index < count; index++) {
        const uint32_t next = leaving[edges[index - 1].to];
        if (next <= index)
            continue;
        const kkh_cloth_edge displaced = edges[index];
        edges[index] = edges[next];
        edges[next] = displaced;
        leaving[edges[index].from] = index;
        leaving[displaced.from] = next;
    }
    kkh_arena_free(cloth->arena, leaving);
}

static stretch bound_segments(const segment *segments, uint32_t first, uint32_t end)
{
    stretch ball = {.middle = segments[(first + end) / 2].start, .first = first, .end = end};
    for (const segment *side = segments + first; side < segments + end; side++) {
        ball.radius =
            kkh_max(ball.radius, kkh_v3_distance(side->start, ball.middle) + kkh_v3_length(side->run));
        ball.has_marked = ball.has_marked || side->is_marked;
    }
    return ball;
}

/* Marks the segments along which `value` is 0. It has none on failure. */
static outline trace_outline(const kkh_cutting *cutting, const kkh_cloth *cloth, int value)
{
    uint32_t edge_count = 0;
    kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &edge_count);
    chain_edges(cloth, edges, edge_count);
    const uint32_t step = edge_count / MOST_SEGMENTS + 1; /* a mesh of loose scraps is all edges */
    segment *segments = KKH_NEW_RAW(cloth->arena, segment, edge_count / step);
    stretch *stretches = KKH_NEW_RAW(cloth->arena, stretch, edge_count / STRETCH_SEGMENTS + 1);
    outline traced = {segments && stretches ? edge_count / step : 0, segments, 0, stretches, cutting->size};
    for (uint32_t index = 0; index < traced.count; index++) {
        const kkh_cloth_edge *edge = &edges[(size_t)index * step];
        const kkh_vec3 start = cloth->points[edge->from].position;
        const kkh_vec3 run = kkh_v3_sub(cloth->points[edge->to].position, start);
        segments[index] = (segment){start, run, 1.0f / kkh_max(kkh_v3_dot(run, run), 1e-20f),
                                    runs_along(cloth, edge, value)};
        if ((index + 1) % STRETCH_SEGMENTS == 0 || index + 1 == traced.count)
            stretches[traced.stretch_count++] =
                bound_segments(segments, index - index % STRETCH_SEGMENTS, index + 1);
    }
    kkh_arena_free(cloth->arena, edges);
    return traced;
}

static kkh_vec3 nearest_on(const segment *side, kkh_vec3 position)
{
    const float share = kkh_v3_dot(kkh_v3_sub(position, side->start), side->run) * side->inverse_square;
    return kkh_v3_add_scaled(side->start, side->run, kkh_clamp(share, 0.0f, 1.0f));
}

typedef struct gaps {
    float any, marked; /* from the outline, in a recipe's metres; at most 1 */
    kkh_vec3 nearest_marked;
} gaps;

static void search_stretch(const outline *edges, const stretch *ball, kkh_vec3 position, gaps *squares)
{
    for (const segment *side = edges->segments + ball->first; side < edges->segments + ball->end; side++) {
        const kkh_vec3 nearest = nearest_on(side, position);
        const kkh_vec3 gap = kkh_v3_sub(position, nearest);
        const float square = kkh_v3_dot(gap, gap);
        squares->any = kkh_min(squares->any, square);
        if (side->is_marked && square < squares->marked)
            *squares = (gaps){squares->any, square, nearest};
    }
}

static gaps gaps_at(const outline *edges, kkh_vec3 position)
{
    gaps squares = {edges->size * edges->size, edges->size * edges->size, position};
    for (uint32_t index = 0; index < edges->stretch_count;
         index++) { /* each ball's middle is on the outline */
        const stretch *ball = &edges->stretches[index];
        const kkh_vec3 gap = kkh_v3_sub(position, ball->middle);
        squares.any = kkh_min(squares.any, kkh_v3_dot(gap, gap));
        if (edges->segments[(ball->first + ball->end) / 2].is_marked && kkh_v3_dot(gap, gap) < squares.marked)
            squares = (gaps){squares.any, kkh_v3_dot(gap, gap), ball->middle};
    }
    for (uint32_t index = 0; index < edges->stretch_count; index++) {
        const stretch *ball = &edges->stretches[index];
        const float least = kkh_max(kkh_v3_distance(position, ball->middle) - ball->radius, 0.0f);
        if (least * least < (ball->has_marked ? squares.marked : squares.any))
            search_stretch(edges, ball, position, &squares);
    }
    return (gaps){sqrtf(squares.any) / edges->size, sqrtf(squares.marked) / edges->size,
                  squares.nearest_marked};
}

/* From a place on the marked edge to the middle of the edge around it. */
static kkh_vec3 kink_at(const outline *edges, kkh_vec3 place)
{
    kkh_vec3 sum = {0};
    float total = 1e-9f;
    for (uint32_t index = 0; index < edges->count; index++) {
        const segment *side = &edges->segments[index];
        for (int third = 0; side->is_marked && third < 3; third++) {
            const kkh_vec3 offset =
                kkh_v3_sub(kkh_v3_add_scaled(side->start, side->run, ((float)third + 0.5f) / 3.0f), place);
            const float weight = kkh_v3_length(side->run) *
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
        const gaps from = gaps_at(&edges, point->position);
        if (from.marked > FAIRING_REACH)
            continue;
        kkh_vec3 move = kink_at(&edges, from.nearest_marked);
        move = kkh_v3_add_scaled(move, point->normal, kkh_max(-kkh_v3_dot(move, point->normal), 0.0f));
        point->position = kkh_v3_add_scaled(point->position, move, 1.0f - from.marked / FAIRING_REACH);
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
    } while (rounds-- > 0 && kkh_cloth_split_edges(cloth, halve_if_misleading, &edges));
}
