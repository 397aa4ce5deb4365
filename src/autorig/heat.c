#include "autorig/heat.h"

#include "geometry/groups.h"

#include <string.h>

enum {
    MOST_LEVELS = 12,
    CYCLES = 3
};

/* Flat aggregates make a level too stiff. Softening by less than half makes up for it and still converges. */
#define SOFTENING 0.6f

typedef struct link {
    uint32_t to;
    float weight;
} link;

typedef struct level {
    uint32_t count;
    uint32_t *starts; /* of each node's links, and their end */
    link *links;
    float *strengths;
    uint32_t *groups; /* each node's on the next level; KKH_NONE if it has no link */
    kkh_heat *heat;
    kkh_heat *loads; /* the right-hand side; the first level has `channels` instead */
    const uint8_t *channels;
} level;

static bool allocate_level(level *nodes, uint32_t count, size_t link_count, kkh_arena *arena)
{
    *nodes = (level){.count = count};
    nodes->starts = kkh_groups_begin(arena, count);
    nodes->links = KKH_NEW_RAW(arena, link, link_count);
    nodes->strengths = KKH_NEW(arena, float, count);
    nodes->groups = KKH_NEW(arena, uint32_t, count);
    return !arena->failed;
}

static void add_link(const level *nodes, uint32_t from, uint32_t to, float weight)
{
    nodes->links[kkh_groups_place(nodes->starts, from)] = (link){to, weight};
}

/* Sums each node's links to the same node. Obtuse triangles would make a link negative. */
static void merge_links(const level *nodes)
{
    uint32_t *places = nodes->groups; /* of the latest link to each node, plus 1 */
    uint32_t kept = 0;
    for (uint32_t node = 0; node < nodes->count; node++) {
        const uint32_t first = kept;
        for (uint32_t at = nodes->starts[node]; at < nodes->starts[node + 1]; at++) {
            const link next = nodes->links[at];
            if (places[next.to] > first) {
                nodes->links[places[next.to] - 1].weight += next.weight;
            } else {
                nodes->links[kept++] = next;
                places[next.to] = kept;
            }
        }
        nodes->starts[node] = first;
        for (uint32_t at = first; at < kept; at++)
            nodes->links[at].weight = kkh_max(nodes->links[at].weight, 1e-3f);
    }
    nodes->starts[nodes->count] = kept;
}

static void link_points(const kkh_triangles *triangles, const kkh_layer_links *layer_links,
                        const level *nodes)
{
    for (size_t end = 0; end < 6 * (size_t)triangles->count; end++) /* two edges meet at each corner */
        kkh_groups_count(nodes->starts, triangles->corners[end / 2]);
    for (size_t corner = 0; corner < 3 * (size_t)layer_links->count; corner++) {
        kkh_groups_count(nodes->starts, layer_links->items[corner / 3].point);
        kkh_groups_count(nodes->starts, layer_links->items[corner / 3].corners[corner % 3]);
    }
    kkh_groups_sum(nodes->starts, nodes->count);
    for (size_t corner = 0; corner < 3 * (size_t)layer_links->count; corner++) {
        const kkh_layer_link *layer_link = &layer_links->items[corner / 3];
        add_link(nodes, layer_link->point, layer_link->corners[corner % 3],
                 layer_link->strength * layer_link->shares[corner % 3]);
        add_link(nodes, layer_link->corners[corner % 3], layer_link->point,
                 layer_link->strength * layer_link->shares[corner % 3]);
    }
    for (size_t triangle = 0; triangle < triangles->count; triangle++) {
        const float twice_area = kkh_max(kkh_v3_length(kkh_triangle_cross(triangles, triangle)), 1e-20f);
        for (size_t corner = 0; corner < 3; corner++) {
            const kkh_vec3 apex = kkh_corner(triangles, triangle, corner);
            const uint32_t a = triangles->corners[3 * triangle + (corner + 1) % 3];
            const uint32_t b = triangles->corners[3 * triangle + (corner + 2) % 3];
            const float cotangent =
                kkh_v3_dot(kkh_v3_sub(triangles->points[a], apex), kkh_v3_sub(triangles->points[b], apex)) /
                twice_area;
            add_link(nodes, a, b, 0.5f * kkh_clamp(cotangent, -30.0f, 30.0f));
            add_link(nodes, b, a, 0.5f * kkh_clamp(cotangent, -30.0f, 30.0f));
        }
    }
    merge_links(nodes);
}

/* A node whose strong neighbours are all free starts a group with them. The rest join their strongest. */
static uint32_t group_nodes(const level *nodes)
{
    uint32_t count = 0;
    memset(nodes->groups, 0xFF, nodes->count * sizeof *nodes->groups);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t node = 0; node < nodes->count; node++) {
            const link *first = &nodes->links[nodes->starts[node]];
            const link *end = &nodes->links[nodes->starts[node + 1]];
            if (first == end || nodes->groups[node] != KKH_NONE)
                continue;
            float strongest = 0.0f;
            for (const link *next = first; next < end; next++)
                strongest = kkh_max(strongest, next->weight);
            const link *taken = NULL;
            for (const link *next = first; next < end; next++)
                if (nodes->groups[next->to] != KKH_NONE && next->weight > 0.2f * strongest &&
                    (!taken || next->weight > taken->weight))
                    taken = next;
            if (taken) {
                nodes->groups[node] = pass ? nodes->groups[taken->to] : KKH_NONE;
                continue;
            }
            for (const link *next = first; next < end; next++)
                if (next->weight > 0.2f * strongest)
                    nodes->groups[next->to] = count;
            nodes->groups[node] = count++;
        }
    return count;
}

static bool coarsen(const level *fine, uint32_t count, kkh_arena *arena, level *coarse)
{
    if (!allocate_level(coarse, count, fine->starts[fine->count], arena))
        return false;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t node = 0; node < fine->count; node++)
            for (uint32_t at = fine->starts[node]; at < fine->starts[node + 1]; at++) {
                const uint32_t from = fine->groups[node];
                const uint32_t to = fine->groups[fine->links[at].to];
                if (from != to && pass)
                    add_link(coarse, from, to, SOFTENING * fine->links[at].weight);
                else if (from != to)
                    kkh_groups_count(coarse->starts, from);
            }
        if (!pass)
            kkh_groups_sum(coarse->starts, count);
    }
    merge_links(coarse);
    for (uint32_t node = 0; node < fine->count; node++)
        if (fine->groups[node] != KKH_NONE)
            coarse->strengths[fine->groups[node]] += fine->strengths[node];
    coarse->heat = KKH_NEW(arena, kkh_heat, count);
    coarse->loads = KKH_NEW(arena, kkh_heat, count);
    return !arena->failed;
}

/* A node's residual. It is summed from differences, which keeps weak sources from being rounded away.
 * Returns the node's diagonal. */
static float find_residual(const level *nodes, uint32_t node, kkh_heat *residual)
{
    const kkh_heat own = nodes->heat[node];
    float diagonal = nodes->strengths[node];
    kkh_heat sum = {{0}};
    if (nodes->loads)
        sum = nodes->loads[node];
    for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++)
        sum.of[channel] -= diagonal * own.of[channel];
    for (uint32_t at = nodes->starts[node]; at < nodes->starts[node + 1]; at++) {
        const link next = nodes->links[at];
        for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++)
            sum.of[channel] += next.weight * (nodes->heat[next.to].of[channel] - own.of[channel]);
        diagonal += next.weight;
    }
    *residual = sum;
    if (nodes->channels)
        residual->of[nodes->channels[node]] += nodes->strengths[node];
    return diagonal;
}

/* One Gauss-Seidel sweep. The sum rounds away what is too small to matter before it becomes denormal. */
static void relax(const level *nodes, bool backwards)
{
    for (uint32_t turn = 0; turn < nodes->count; turn++) {
        const uint32_t node = backwards ? nodes->count - 1 - turn : turn;
        kkh_heat residual;
        const float share = 1.0f / find_residual(nodes, node, &residual);
        for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++)
            nodes->heat[node].of[channel] =
                (nodes->heat[node].of[channel] + share * residual.of[channel] + 1e-3f) - 1e-3f;
    }
}

static void add_heat(kkh_heat *sum, const kkh_heat *more)
{
    const kkh_heat copy = *more;
    for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++)
        sum->of[channel] += copy.of[channel];
}

static void cycle(const level *nodes, uint32_t levels_left)
{
    relax(nodes, false);
    if (levels_left > 1) {
        const level *coarse = nodes + 1;
        memset(coarse->heat, 0, coarse->count * sizeof *coarse->heat);
        memset(coarse->loads, 0, coarse->count * sizeof *coarse->loads);
        for (uint32_t node = 0; node < nodes->count; node++)
            if (nodes->groups[node] != KKH_NONE) {
                kkh_heat residual;
                (void)find_residual(nodes, node, &residual);
                add_heat(&coarse->loads[nodes->groups[node]], &residual);
            }
        cycle(coarse, levels_left - 1);
        cycle(coarse, levels_left - 1);
        for (uint32_t node = 0; node < nodes->count; node++)
            if (nodes->groups[node] != KKH_NONE)
                add_heat(&nodes->heat[node], &coarse->heat[nodes->groups[node]]);
    }
    relax(nodes, true);
}

kkh_heat *kkh_spread_heat(const kkh_triangles *triangles, const kkh_layer_links *layer_links,
                          uint32_t point_count, const uint8_t *channels, const float *strengths,
                          kkh_arena *arena)
{
    level levels[MOST_LEVELS];
    kkh_heat *heat = KKH_NEW(arena, kkh_heat, point_count);
    if (!allocate_level(levels, point_count, 6 * ((size_t)triangles->count + layer_links->count), arena))
        return NULL;
    levels[0].heat = heat;
    levels[0].channels = channels;
    memcpy(levels[0].strengths, strengths, point_count * sizeof *strengths);
    link_points(triangles, layer_links, levels);
    uint32_t count = 1;
    for (; count < MOST_LEVELS; count++) {
        const uint32_t groups = group_nodes(&levels[count - 1]);
        if (!groups)
            break;
        if (!coarsen(&levels[count - 1], groups, arena, &levels[count]))
            return NULL;
    }
    for (uint32_t point = 0; point < point_count; point++) {
        KKH_ASSERT(channels[point] < KKH_HEAT_CHANNELS && strengths[point] > 0.0f);
        heat[point].of[channels[point]] = 1.0f;
    }
    for (int turn = 0; turn < CYCLES; turn++)
        cycle(levels, count);
    relax(levels, false);
    relax(levels, true);
    return heat;
}
