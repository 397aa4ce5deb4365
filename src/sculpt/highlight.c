/* How much each vertex of a body belongs to the picked area. */
#include "sculpt/pull.h"

#include <string.h>

#define FAINTEST_GLOW 0.02f /* of a skin vertex's; what lies farther from the skin than that stays dark */

/* The grid spans the body's bounds, but only the nodes near the lit skin are used. */
typedef struct glow_grid {
    const float *positions;
    kkh_vec3 origin, nodes_per_metre;
    kkh_vec3 low, high; /* of the lit skin, in nodes */
} glow_grid;

/* The eight nodes around a point are `first` and those at `corner_steps` from it. */
typedef struct cell {
    size_t first;
    float shares[8];
} cell;

enum {
    ROW = KKH_GLOW_X,
    LAYER = KKH_GLOW_X * KKH_GLOW_Y
};

static const size_t corner_steps[8] = {0, 1, ROW, ROW + 1, LAYER, LAYER + 1, LAYER + ROW, LAYER + ROW + 1};

static glow_grid grid_over(const kkh_body *body)
{
    const kkh_vec3 origin = kkh_v3_at(body->bounds_min, 0),
                   size = kkh_v3_sub(kkh_v3_at(body->bounds_max, 0), origin);
    return (glow_grid){
        body->positions, origin,
        kkh_v3((KKH_GLOW_X - 1) / size.x, (KKH_GLOW_Y - 1) / size.y, (KKH_GLOW_Z - 1) / size.z),
        kkh_v3(INFINITY, INFINITY, INFINITY), kkh_v3(-INFINITY, -INFINITY, -INFINITY)};
}

static inline kkh_vec3 place_of(const glow_grid *grid, uint32_t vertex)
{
    const kkh_vec3 away = kkh_v3_sub(kkh_v3_at(grid->positions, vertex), grid->origin);
    return kkh_v3(kkh_clamp(away.x * grid->nodes_per_metre.x, 0.0f, KKH_GLOW_X - 1.01f),
                  kkh_clamp(away.y * grid->nodes_per_metre.y, 0.0f, KKH_GLOW_Y - 1.01f),
                  kkh_clamp(away.z * grid->nodes_per_metre.z, 0.0f, KKH_GLOW_Z - 1.01f));
}

/* False for a vertex too far from the lit skin to share a node with it. */
static inline bool find_cell(const glow_grid *grid, uint32_t vertex, cell *found)
{
    const kkh_vec3 place = place_of(grid, vertex);
    if (place.y < grid->low.y || place.y > grid->high.y || place.z < grid->low.z || place.z > grid->high.z ||
        place.x < grid->low.x || place.x > grid->high.x)
        return false;
    const int x = (int)place.x, y = (int)place.y, z = (int)place.z;
    const kkh_vec3 along = kkh_v3(place.x - (float)x, place.y - (float)y, place.z - (float)z);
    const float lines[4] = {(1.0f - along.y) * (1.0f - along.z), along.y * (1.0f - along.z),
                            (1.0f - along.y) * along.z, along.y * along.z};
    found->first = (size_t)x + (size_t)y * ROW + (size_t)z * LAYER;
    for (size_t line = 0; line < 4; line++) {
        found->shares[2 * line] = lines[line] * (1.0f - along.x);
        found->shares[2 * line + 1] = lines[line] * along.x;
    }
    return true;
}

static bool is_on_skin(const kkh_pull *pull, uint32_t source)
{
    return source < pull->pack->info.vertex_count && pull->map->vertices[source].first != KKH_NO_AREA;
}

static float skin_weight(const kkh_pull *pull, uint32_t source, bool mirrored)
{
    const kkh_vertex_areas *areas = &pull->map->vertices[source];
    if (!mirrored && pull->pick.side && kkh_is_on_left(pull->pack, source) != pull->on_left)
        return 0.0f;
    const float second = (float)areas->second_share / 255.0f;
    return areas->first == pull->area ? 1.0f - second : areas->second == pull->area ? second : 0.0f;
}

static float worn_weight(const kkh_pull *pull, const cell *around)
{
    float lit = 0.0f, all = 0.0f;
    for (size_t at = 0; at < 8; at++) {
        lit += around->shares[at] * pull->glow[around->first + corner_steps[at]].lit;
        all += around->shares[at] * pull->glow[around->first + corner_steps[at]].all;
    }
    return kkh_min(lit / kkh_max(all, FAINTEST_GLOW), 1.0f);
}

void kkh_pull_highlight(kkh_pull *pull, const kkh_human *human, bool mirrored, float *weights)
{
    if (!human || !weights)
        return;
    memset(weights, 0, kkh_human_body(human)->vertex_count * sizeof *weights);
    const kkh_body *body = pull && pull->has_pick ? kkh_pull_body(pull, human) : NULL;
    if (!body)
        return;
    glow_grid grid = grid_over(body);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (is_on_skin(pull, body->source_vertex[vertex]))
            weights[vertex] = skin_weight(pull, body->source_vertex[vertex], mirrored);
        if (weights[vertex] > 0.0f) {
            grid.low = kkh_v3_min(grid.low, place_of(&grid, vertex));
            grid.high = kkh_v3_max(grid.high, place_of(&grid, vertex));
        }
    }
    grid.low = kkh_v3_sub(grid.low, kkh_v3(2.0f, 2.0f, 2.0f));
    grid.high = kkh_v3_add(grid.high, kkh_v3(2.0f, 2.0f, 2.0f));
    memset(pull->glow, 0, sizeof *pull->glow * LAYER * KKH_GLOW_Z);
    cell around;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!is_on_skin(pull, body->source_vertex[vertex]) || !find_cell(&grid, vertex, &around))
            continue;
        for (size_t at = 0; at < 8; at++) {
            kkh_glow_node *node = &pull->glow[around.first + corner_steps[at]];
            node->lit += around.shares[at] * weights[vertex];
            node->all += around.shares[at];
        }
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (!is_on_skin(pull, body->source_vertex[vertex]) && find_cell(&grid, vertex, &around))
            weights[vertex] = worn_weight(pull, &around);
}
