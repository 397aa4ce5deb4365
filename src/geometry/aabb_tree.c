#include "geometry/aabb_tree.h"

#include "geometry/triangles.h"

enum {
    LEAF_TRIANGLES = 4,
    LEAF_POINTS = 12,
    SPATIAL_LEVELS = 40, /* below these, nodes are halved by count, which bounds the depth for any input */
    MOST_LEVELS = SPATIAL_LEVELS + 33
};

/* Widens a box a little for a ray, so that rounding never hides a triangle that lies in its face. */
#define RAY_SLACK 1.00001f

typedef struct entry {
    float centre[3];
    uint32_t item;
} entry;

typedef struct builder {
    const float *positions;
    const uint32_t *indices;
    uint32_t corners_per_item;
    entry *entries;
    uint32_t *items;
    kkh_vec3 *corners;
    kkh_aabb_node *nodes;
    uint32_t node_count;
} builder;

static kkh_vec3 corner_of(const builder *work, size_t item, size_t corner)
{
    const size_t at = item * work->corners_per_item + corner;
    return kkh_v3_at(work->positions, work->indices ? work->indices[at] : at);
}

/* Parts the entries at the middle of their longest extent. Returns how many come first. */
static uint32_t partition(entry *entries, uint32_t count)
{
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < count; at++)
        kkh_box_add(&box, kkh_v3_at(entries[at].centre, 0));
    const kkh_vec3 size = kkh_box_size(box);
    const size_t axis = size.x >= kkh_max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    float middle[3];
    kkh_v3_put(middle, 0, kkh_box_centre(box));
    uint32_t before = 0;
    for (uint32_t at = 0; at < count; at++) { /* always swaps, since a branch here is unpredictable */
        const entry next = entries[at];
        entries[at] = entries[before];
        entries[before] = next;
        before += next.centre[axis] < middle[axis];
    }
    return before;
}

static kkh_aabb_node make_leaf(const builder *work, uint32_t first, uint32_t count)
{
    kkh_aabb_node leaf = {KKH_BOX_EMPTY, first, count};
    for (size_t at = first; at < first + count; at++) {
        work->items[at] = work->entries[at].item;
        for (size_t corner = 0; corner < work->corners_per_item; corner++) {
            const kkh_vec3 position = corner_of(work, work->items[at], corner);
            work->corners[at * work->corners_per_item + corner] = position;
            kkh_box_add(&leaf.box, position);
        }
    }
    return leaf;
}

static kkh_aabb_node make_node(builder *work, uint32_t first, uint32_t count, uint32_t level)
{
    KKH_ASSERT(count > 0 && level < MOST_LEVELS);
    if (count <= (work->corners_per_item == 1 ? LEAF_POINTS : LEAF_TRIANGLES))
        return make_leaf(work, first, count);
    uint32_t before = level < SPATIAL_LEVELS ? partition(work->entries + first, count) : 0;
    if (before == 0 || before == count)
        before = count / 2;
    const uint32_t child = work->node_count;
    work->node_count += 2;
    work->nodes[child] = make_node(work, first, before, level + 1);
    work->nodes[child + 1] = make_node(work, first + before, count - before, level + 1);
    return (kkh_aabb_node){kkh_box_union(work->nodes[child].box, work->nodes[child + 1].box), child, 0};
}

static bool build(kkh_arena *arena, builder work, uint32_t count, kkh_aabb_tree *tree)
{
    *tree = (kkh_aabb_tree){0};
    if (count == 0)
        return true;
    work.entries = KKH_NEW_RAW(arena, entry, count);
    work.nodes = KKH_NEW_RAW(arena, kkh_aabb_node, 2 * (size_t)count);
    work.items = KKH_NEW_RAW(arena, uint32_t, count);
    work.corners = KKH_NEW_RAW(arena, kkh_vec3, (size_t)count * work.corners_per_item);
    if (!work.entries || !work.nodes || !work.items || !work.corners)
        return false;
    for (uint32_t item = 0; item < count; item++) {
        kkh_vec3 sum = corner_of(&work, item, 0);
        for (size_t corner = 1; corner < work.corners_per_item; corner++)
            sum = kkh_v3_add(sum, corner_of(&work, item, corner));
        work.entries[item] = (entry){{sum.x, sum.y, sum.z}, item};
    }
    work.node_count = 1;
    work.nodes[0] = make_node(&work, 0, count, 0);
    kkh_arena_free(arena, work.entries);
    const kkh_aabb_node *nodes = kkh_arena_copy(arena, work.nodes, work.node_count, sizeof *nodes);
    kkh_arena_free(arena, work.nodes);
    if (nodes)
        *tree = (kkh_aabb_tree){count, work.corners_per_item, nodes, work.items, work.corners};
    return nodes != NULL;
}

bool kkh_aabb_tree_of_triangles(kkh_arena *arena, const float *positions, const uint32_t *indices,
                                uint32_t triangle_count, kkh_aabb_tree *tree)
{
    return build(arena, (builder){.positions = positions, .indices = indices, .corners_per_item = 3},
                 triangle_count, tree);
}

bool kkh_aabb_tree_of_segments(kkh_arena *arena, const float *positions, const uint32_t *indices,
                               uint32_t segment_count, kkh_aabb_tree *tree)
{
    return build(arena, (builder){.positions = positions, .indices = indices, .corners_per_item = 2},
                 segment_count, tree);
}

bool kkh_aabb_tree_of_points(kkh_arena *arena, const float *positions, const uint32_t *indices,
                             uint32_t point_count, kkh_aabb_tree *tree)
{
    return build(arena, (builder){.positions = positions, .indices = indices, .corners_per_item = 1},
                 point_count, tree);
}

/* A query ranks boxes and hits by a cost: the distance along a ray, or the squared distance from a point. */
typedef struct query {
    const kkh_aabb_tree *tree;
    const kkh_hit_filter *filter;
    kkh_vec3 from;
    const kkh_ray *ray; /* NULL for the nearest point */
    float inverse[3];   /* of the ray's direction; 0 where it does not move along the axis */
    float best_cost;
    kkh_hit best;
} query;

static float ray_entry(const query *search, const kkh_box *box)
{
    float lows[3];
    float highs[3];
    kkh_v3_put(lows, 0, kkh_v3_sub(box->low, search->from));
    kkh_v3_put(highs, 0, kkh_v3_sub(box->high, search->from));
    float enters = 0.0f;
    float leaves = FLT_MAX;
    for (size_t axis = 0; axis < 3; axis++) {
        const float inverse = search->inverse[axis];
        if (inverse != 0.0f) {
            enters = kkh_max(enters, kkh_min(lows[axis] * inverse, highs[axis] * inverse));
            leaves = kkh_min(leaves, kkh_max(lows[axis] * inverse, highs[axis] * inverse));
        } else if (lows[axis] > 0.0f || highs[axis] < 0.0f) {
            return INFINITY;
        }
    }
    enters *= 1.0f / RAY_SLACK;
    return enters <= leaves ? enters : INFINITY;
}

static inline float box_cost(const query *search, const kkh_aabb_node *node)
{
    return search->ray ? ray_entry(search, &node->box) : kkh_box_distance_squared(node->box, search->from);
}

static void offer(query *search, uint32_t at, float cost, kkh_hit *hit)
{
    const kkh_aabb_tree *tree = search->tree;
    hit->item = tree->items[at];
    if (cost == search->best_cost && hit->item > search->best.item)
        return;
    hit->distance = search->ray ? cost : sqrtf(cost);
    if (tree->corners_per_item == 3) {
        const kkh_vec3 *corners = tree->corners + 3 * (size_t)at;
        const kkh_vec3 back =
            search->ray ? kkh_v3_scale(search->ray->direction, -1.0f) : kkh_v3_sub(search->from, hit->point);
        hit->front = kkh_v3_dot(kkh_area_normal(corners[0], corners[1], corners[2]), back) >= 0.0f;
    }
    if (search->filter && !search->filter->accepts(search->filter->context, hit))
        return;
    search->best = *hit;
    search->best_cost = cost;
}

static void visit_points(query *search, const kkh_aabb_node *leaf)
{
    for (uint32_t at = leaf->first; at < leaf->first + leaf->count; at++) {
        const kkh_vec3 point = search->tree->corners[at];
        const kkh_vec3 gap = kkh_v3_sub(point, search->from);
        if (kkh_v3_dot(gap, gap) <= search->best_cost)
            offer(search, at, kkh_v3_dot(gap, gap), &(kkh_hit){.point = point, .weights = {1.0f}});
    }
}

static void visit_segments(query *search, const kkh_aabb_node *leaf)
{
    for (uint32_t at = leaf->first; at < leaf->first + leaf->count; at++) {
        const kkh_vec3 *ends = search->tree->corners + 2 * (size_t)at;
        const float along = kkh_nearest_on_segment(ends[0], ends[1], search->from);
        const kkh_vec3 point = kkh_v3_lerp(ends[0], ends[1], along);
        const kkh_vec3 gap = kkh_v3_sub(point, search->from);
        if (kkh_v3_dot(gap, gap) <= search->best_cost)
            offer(search, at, kkh_v3_dot(gap, gap),
                  &(kkh_hit){.point = point, .weights = {1.0f - along, along}});
    }
}

static void visit_triangles(query *search, const kkh_aabb_node *leaf)
{
    for (uint32_t at = leaf->first; at < leaf->first + leaf->count; at++) {
        const kkh_vec3 *corners = search->tree->corners + 3 * (size_t)at;
        kkh_hit hit = {0};
        float cost;
        if (search->ray) {
            cost = kkh_ray_meets_triangle(search->ray, corners, hit.weights);
            hit.point = kkh_v3_add_scaled(search->from, search->ray->direction, cost);
        } else {
            hit.point = kkh_nearest_on_triangle(corners, search->from, hit.weights);
            const kkh_vec3 gap = kkh_v3_sub(hit.point, search->from);
            cost = kkh_v3_dot(gap, gap);
        }
        if (cost >= 0.0f && cost <= search->best_cost)
            offer(search, at, cost, &hit);
    }
}

/* Depth first, into the cheaper child, so that the other is usually ruled out by the time it comes up. */
static kkh_hit run(query *search)
{
    struct {
        const kkh_aabb_node *node;
        float cost;
    } stack[MOST_LEVELS];
    size_t waiting = 0;
    search->best = (kkh_hit){.item = KKH_NONE, .distance = INFINITY};
    search->best_cost = kkh_min(search->best_cost, FLT_MAX);
    if (search->tree->count == 0)
        return search->best;
    const kkh_aabb_node *node = search->tree->nodes;
    float cost = box_cost(search, node);
    for (;;) {
        if (cost <= search->best_cost) {
            if (node->count == 0) {
                const kkh_aabb_node *children = search->tree->nodes + node->first;
                const float costs[2] = {box_cost(search, children), box_cost(search, children + 1)};
                const size_t nearer = costs[1] < costs[0];
                stack[waiting].node = children + (1 - nearer);
                stack[waiting++].cost = costs[1 - nearer];
                node = children + nearer;
                cost = costs[nearer];
                continue;
            }
            if (search->tree->corners_per_item == 1)
                visit_points(search, node);
            else if (search->tree->corners_per_item == 2)
                visit_segments(search, node);
            else
                visit_triangles(search, node);
        }
        if (waiting == 0)
            return search->best;
        node = stack[--waiting].node;
        cost = stack[waiting].cost;
    }
}

kkh_hit kkh_nearest(const kkh_aabb_tree *tree, kkh_vec3 point, float reach, const kkh_hit_filter *filter)
{
    return run(&(query){.tree = tree, .filter = filter, .from = point, .best_cost = reach * reach});
}

kkh_hit kkh_raycast(const kkh_aabb_tree *tree, kkh_vec3 origin, kkh_vec3 unit_direction, float reach,
                    const kkh_hit_filter *filter)
{
    KKH_ASSERT(tree->count == 0 || tree->corners_per_item == 3);
    const kkh_ray ray = kkh_ray_make(origin, unit_direction);
    query search = {.tree = tree, .filter = filter, .from = origin, .ray = &ray, .best_cost = reach};
    kkh_v3_put(search.inverse, 0, unit_direction);
    for (size_t axis = 0; axis < 3; axis++)
        search.inverse[axis] = fabsf(search.inverse[axis]) > 1e-20f ? 1.0f / search.inverse[axis] : 0.0f;
    return run(&search);
}
