/* How much each vertex of a body belongs to the picked area. */
#include "sculpt/pull.h"

#include <string.h>

#define FAINTEST_GLOW 0.02f /* of a skin vertex's; what lies farther from the skin than that stays dark */

static const size_t glow_size[3] = {KKH_GLOW_X, KKH_GLOW_Y, KKH_GLOW_Z};

/* The eight nodes around a point, and its share of each. */
typedef struct cell {
    size_t nodes[8];
    float shares[8];
} cell;

static cell cell_at(const kkh_body *body, uint32_t vertex)
{
    cell found = {.shares = {1.0f}};
    for (size_t axis = 0, stride = 1, count = 1; axis < 3; stride *= glow_size[axis++], count *= 2) {
        const float along = (body->positions[3 * (size_t)vertex + axis] - body->bounds_min[axis]) /
                            (body->bounds_max[axis] - body->bounds_min[axis]);
        const float place = kkh_clamp(along, 0.0f, 0.999f) * (float)(glow_size[axis] - 1);
        const size_t low = (size_t)place;
        for (size_t at = 0; at < count; at++) {
            found.nodes[at] += low * stride;
            found.nodes[count + at] = found.nodes[at] + stride;
            found.shares[count + at] = found.shares[at] * (place - (float)low);
            found.shares[at] -= found.shares[count + at];
        }
    }
    return found;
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
        lit += around->shares[at] * pull->glow[around->nodes[at]].lit;
        all += around->shares[at] * pull->glow[around->nodes[at]].all;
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
    memset(pull->glow, 0, sizeof *pull->glow * KKH_GLOW_X * KKH_GLOW_Y * KKH_GLOW_Z);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!is_on_skin(pull, body->source_vertex[vertex]))
            continue;
        weights[vertex] = skin_weight(pull, body->source_vertex[vertex], mirrored);
        const cell around = cell_at(body, vertex);
        for (size_t at = 0; at < 8; at++) {
            pull->glow[around.nodes[at]].lit += around.shares[at] * weights[vertex];
            pull->glow[around.nodes[at]].all += around.shares[at];
        }
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (is_on_skin(pull, body->source_vertex[vertex]))
            continue;
        const cell around = cell_at(body, vertex);
        weights[vertex] = worn_weight(pull, &around);
    }
}
