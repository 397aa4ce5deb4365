#include "garment/cut/bind.h"

#include "garment/cut/fabric.h"
#include "geometry/index_table.h"
#include "geometry/simplify.h"
#include "image/colour.h"

#include <string.h>

enum {
    KINDS = 9 /* of vertex: guarded, with terms of skin or with neither; and with 0, 4 or 8 nodes */
};

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval hips_to_legs = {
    2.7f, 3.3f}; /* the fabric goes over from around the hips to around each leg */
static const kkh_interval chest_sides = {0.3f, 1.2f};   /* it begins to wrap round the sides */
static const kkh_interval shoulder_tops = {0.2f, 1.2f}; /* it stops lying over the shoulders */

/* A point has a vertex for each paint, and each chart of UVs, that meets there. */
typedef struct vertex {
    uint32_t point;
    uint32_t paint;
    bool on_limb;
} vertex;

typedef struct binder {
    const kkh_cutting *cutting;
    const kkh_cloth *cloth;
    kkh_index_table table;
    uint32_t vertex_count;
    vertex *vertices;
    uint32_t index_count;
    uint32_t *indices;
    kkh_cloth_binding *bindings; /* for each point */
} binder;

static uint32_t vertex_of(binder *work, uint32_t point, uint32_t triangle_index)
{
    const kkh_cloth_triangle *triangle = &work->cloth->triangles[triangle_index];
    const bool on_limb = kkh_cloth_middle(work->cloth, triangle, KKH_POINT_LIMB_CHART) > 0.5f;
    uint32_t *index =
        kkh_index_table_at(&work->table, (uint64_t)point << 32 | triangle->paint << 1 | (on_limb ? 1u : 0u));
    if (*index == KKH_NONE) {
        *index = work->vertex_count++;
        work->vertices[*index] = (vertex){point, triangle->paint, on_limb};
    }
    return *index;
}

/* The cloth's triangles, and a wall wherever one paint stands above the next. */
static bool list_triangles(binder *work)
{
    const kkh_cloth *cloth = work->cloth;
    const uint32_t corner_count = 3 * cloth->triangle_count;
    const kkh_cloth_edge *edges = kkh_cloth_edges(cloth);
    work->vertices = KKH_NEW_RAW(cloth->arena, vertex, corner_count);
    work->indices = KKH_NEW_RAW(cloth->arena, uint32_t, 7 * (size_t)corner_count);
    if (cloth->arena->failed || !kkh_index_table_make(cloth->arena, corner_count, &work->table))
        return false;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        work->indices[work->index_count++] = vertex_of(work, edges[corner].from, corner / 3);
    for (const kkh_cloth_edge *edge = edges; edge < edges + corner_count; edge++) {
        if (edge->beyond == KKH_NONE ||
            kkh_paint_raise(work->cutting, cloth->triangles[edge->triangle].paint) <=
                kkh_paint_raise(work->cutting, cloth->triangles[edge->beyond].paint))
            continue;
        const uint32_t top_to = vertex_of(work, edge->to, edge->triangle);
        const uint32_t top_from = vertex_of(work, edge->from, edge->triangle);
        const uint32_t foot_from = vertex_of(work, edge->from, edge->beyond);
        const uint32_t foot_to = vertex_of(work, edge->to, edge->beyond);
        const uint32_t wall[6] = {top_to, top_from, foot_from, top_to, foot_from, foot_to};
        memcpy(work->indices + work->index_count, wall, sizeof wall);
        work->index_count += 6;
    }
    return true;
}

static kkh_vec3 position_of(const binder *work, const vertex *at)
{
    const kkh_cloth_point *point = &work->cloth->points[at->point];
    kkh_vec3 raise = kkh_v3_scale(point->normal, kkh_paint_raise(work->cutting, at->paint));
    if (point->values[KKH_POINT_RIGID] > 0.5f) /* a sole widens, and stays on the floor */
        raise.y = 0.0f;
    return kkh_v3_add(point->position, raise);
}

static kkh_status simplify(binder *work, kkh_error *error)
{
    kkh_arena *scratch = work->cloth->arena;
    float *positions = KKH_NEW_RAW(scratch, float, 3 * (size_t)work->vertex_count);
    uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, 4 * (size_t)work->vertex_count);
    float *weights = KKH_NEW_RAW(scratch, float, 4 * (size_t)work->vertex_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    for (size_t index = 0; index < work->vertex_count; index++) {
        kkh_v3_put(positions, index, position_of(work, &work->vertices[index]));
        kkh_influences_keep_four(&work->cloth->points[work->vertices[index].point].joints, joints + 4 * index,
                                 weights + 4 * index);
    }
    const kkh_simplify_mesh mesh = {work->vertex_count, positions,    joints, weights, NULL,
                                    work->index_count,  work->indices};
    const uint32_t budget = work->cutting->triangle_budget;
    kkh_index_list result;
    KKH_TRY(kkh_simplify(scratch, &mesh, budget > 0 ? budget : work->index_count / 3, &result, error));
    work->index_count = result.count;
    memcpy(work->indices, result.indices, result.count * sizeof *result.indices);
    return KKH_OK;
}

static uint32_t kind_of(const kkh_cloth_binding *binding)
{
    return (binding->guard != KKH_NONE ? 0u : binding->skin.count > 0 ? 3u : 6u) + binding->node_count / 4;
}

/* Drops the unused vertices, and groups the rest by kind, since a block takes as long as its slowest vertex.
 */
static bool sort_vertices(binder *work)
{
    kkh_arena *scratch = work->cloth->arena;
    uint32_t *places = KKH_NEW_RAW(scratch, uint32_t, work->vertex_count);
    vertex *sorted = KKH_NEW_RAW(scratch, vertex, work->vertex_count);
    work->bindings = KKH_NEW_RAW(scratch, kkh_cloth_binding, work->cloth->point_count);
    if (scratch->failed)
        return false;
    memset(places, 0xFF, work->vertex_count * sizeof *places);
    for (uint32_t point = 0; point < work->cloth->point_count; point++)
        work->bindings[point] = kkh_cut_binding(work->cutting, &work->cloth->points[point]);
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        for (uint32_t at = 0; at < work->index_count; at++) {
            const uint32_t index = work->indices[at];
            if (places[index] == KKH_NONE && kind_of(&work->bindings[work->vertices[index].point]) == kind) {
                places[index] = count;
                sorted[count++] = work->vertices[index];
            }
        }
    }
    for (uint32_t at = 0; at < work->index_count; at++)
        work->indices[at] = places[work->indices[at]];
    work->vertices = sorted;
    work->vertex_count = count;
    return true;
}

/* The fabric lies as if cut in a front and a back, which mirror each other at the side seams. */
static void write_uv(const kkh_cutting *cutting, const kkh_cloth_point *point, bool on_limb, float uv[2])
{
    const float *values = point->values;
    const float x = (point->position.x - cutting->mannequin->middle) / cutting->size;
    const float down = (cutting->mannequin->plan.height - point->position.y) / cutting->size;
    const float level = values[KKH_GAUGE_LEVEL];
    if (on_limb) {
        const bool is_arm = values[KKH_GAUGE_SLEEVE] > 0.25f;
        const float turn = kkh_atan2(values[KKH_POINT_LIMB_U], fabsf(values[KKH_POINT_LIMB_V]));
        const float leg = (values[KKH_POINT_SIDE] < 0.0f ? -turn : turn) * 0.075f;
        const float hips = fabsf(x) + 0.07f * (1.0f - fabsf(values[KKH_POINT_TRUNK_V])) - 0.1f;
        const kkh_vec3 *arm = cutting->mannequin->joints[x < 0.0f ? KKH_TUBE_RIGHT_ARM : KKH_TUBE_LEFT_ARM];
        const kkh_vec3 along_arm = kkh_v3_unit(kkh_v3_sub(arm[1], arm[0]));
        uv[0] = is_arm ? turn * 0.05f : kkh_lerp(hips, leg, kkh_fade_in(hips_to_legs, level));
        uv[1] = is_arm ? kkh_lerp(kkh_v3_dot(kkh_v3_sub(point->position, arm[1]), along_arm) / cutting->size,
                                  0.24f * (values[KKH_GAUGE_ARM] - 1.0f),
                                  kkh_smoothstep(0.3f, 0.7f, values[KKH_GAUGE_ARM]))
                       : down + kkh_max(level - KKH_LEVEL_ANKLES, 0.0f) * values[KKH_GAUGE_DEPTH];
    } else {
        const float side =
            0.09f * (1.0f - fabsf(values[KKH_POINT_TRUNK_V])) * kkh_fade_in(chest_sides, level);
        uv[0] = x + (x < 0.0f ? -side : side);
        uv[1] = down + 0.6f * kkh_min(fabsf(values[KKH_GAUGE_DEPTH]) - 0.08f, 0.0f) *
                           kkh_fade_out(shoulder_tops, level);
    }
    uv[0] /= KKH_FABRIC_REPEAT;
    uv[1] /= KKH_FABRIC_REPEAT;
}

static bool write_attributes(const binder *work, const kkh_wearer *wearer, kkh_arena *arena,
                             kkh_cut_garment *garment)
{
    const size_t count = work->vertex_count;
    float *uvs = KKH_NEW_RAW(arena, float, 2 * count);
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * count);
    float *weights = KKH_NEW_RAW(arena, float, 4 * count);
    uint32_t *anchors = KKH_NEW_RAW(arena, uint32_t, count);
    uint8_t *paints = KKH_NEW_RAW(arena, uint8_t, count);
    uint8_t *shades = KKH_NEW_RAW(arena, uint8_t, count);
    kkh_part *part = &garment->part;
    part->indices = kkh_arena_copy(arena, work->indices, work->index_count, sizeof *work->indices);
    if (arena->failed)
        return false;
    for (size_t index = 0; index < count; index++) {
        const vertex *at = &work->vertices[index];
        const kkh_cloth_point *point = &work->cloth->points[at->point];
        write_uv(work->cutting, point, at->on_limb, uvs + 2 * index);
        kkh_influences_keep_four(&point->joints, joints + 4 * index, weights + 4 * index);
        anchors[index] = kkh_skin_id(wearer, point->anchor);
        paints[index] = (uint8_t)at->paint;
        shades[index] = kkh_unit_byte(point->values[KKH_POINT_SHADE]);
    }
    part->vertex_count = work->vertex_count;
    part->index_count = work->index_count;
    part->uvs = uvs;
    part->joints = joints;
    part->weights = weights;
    part->anchors = anchors;
    garment->paints = paints;
    garment->shades = shades;
    return true;
}

/* Stores the offset from the sum of its terms to the vertex, so that on the reference it is exactly as cut.
 */
static void bind_vertex(const binder *work, uint32_t index, kkh_bind_block *block, kkh_bind_term *terms,
                        uint64_t *reads)
{
    const vertex *at = &work->vertices[index];
    const kkh_cloth_point *point = &work->cloth->points[at->point];
    const kkh_cloth_binding *binding = &work->bindings[at->point];
    const uint32_t lane = index % KKH_BLOCK;
    KKH_ASSERT(binding->skin.count <= block->skin_terms && binding->node_count <= block->node_terms);
    const kkh_vec3 offset = kkh_v3_sub(position_of(work, at), binding->position);
    const float lift = point->values[KKH_POINT_RIGID] > 0.5f ? 0.0f : kkh_v3_dot(offset, binding->normal);
    const kkh_vec3 shift = kkh_v3_add_scaled(offset, binding->normal, -lift);
    const kkh_vec3 turn = kkh_v3_sub(point->normal, binding->normal);
    block->lift[lane] = lift;
    block->shift[0][lane] = shift.x;
    block->shift[1][lane] = shift.y;
    block->shift[2][lane] = shift.z;
    block->turn[0][lane] = turn.x;
    block->turn[1][lane] = turn.y;
    block->turn[2][lane] = turn.z;
    for (uint32_t term = 0; term < binding->skin.count; term++) {
        terms[term].points[lane] = binding->skin.ids[term];
        terms[term].weights[lane] = binding->skin.weights[term];
        kkh_bit_set(reads, binding->skin.ids[term] / KKH_BLOCK);
    }
    for (uint32_t term = 0; term < binding->node_count; term++) {
        terms[block->skin_terms + term].points[lane] = binding->nodes[term];
        terms[block->skin_terms + term].weights[lane] = binding->node_weights[term];
    }
    if (binding->guard == KKH_NONE)
        return;
    const kkh_oriented_points *skin = &work->cutting->mannequin->skin;
    const float height =
        kkh_v3_dot(kkh_v3_sub(position_of(work, at), kkh_v3_at(skin->positions, binding->guard)),
                   kkh_v3_at(skin->normals, binding->guard));
    kkh_bind_term *guard = &terms[block->skin_terms + block->node_terms];
    guard->points[lane] = binding->guard;
    guard->weights[lane] = height - point->values[KKH_POINT_SLACK];
    kkh_bit_set(reads, binding->guard / KKH_BLOCK);
}

static bool write_binding(const binder *work, kkh_arena *arena, kkh_cut_garment *garment)
{
    const uint32_t block_count = kkh_blocks_for(work->vertex_count);
    kkh_bind_block *blocks = KKH_NEW(arena, kkh_bind_block, block_count);
    uint64_t *reads =
        KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(work->cutting->mannequin->skin_count)));
    if (!blocks || !reads)
        return false;
    for (uint32_t index = 0; index < work->vertex_count; index++) {
        const kkh_cloth_binding *binding = &work->bindings[work->vertices[index].point];
        kkh_bind_block *block = &blocks[index / KKH_BLOCK];
        if (binding->skin.count > block->skin_terms)
            block->skin_terms = (uint16_t)binding->skin.count;
        if (binding->node_count > block->node_terms)
            block->node_terms = (uint16_t)binding->node_count;
        if (binding->guard != KKH_NONE)
            block->guard_terms = 1;
    }
    uint32_t term_count = 0;
    for (kkh_bind_block *block = blocks; block < blocks + block_count; block++) {
        block->first_term = term_count;
        term_count += (uint32_t)block->skin_terms + block->node_terms + block->guard_terms;
    }
    kkh_bind_term *terms = KKH_NEW(arena, kkh_bind_term, term_count);
    for (const kkh_bind_block *block = blocks; terms && block < blocks + block_count; block++)
        for (uint32_t lane = 0; block->guard_terms > 0 && lane < KKH_BLOCK; lane++)
            terms[block->first_term + block->skin_terms + block->node_terms].weights[lane] = KKH_NO_REACH;
    for (uint32_t index = 0; terms && index < work->vertex_count; index++)
        bind_vertex(work, index, &blocks[index / KKH_BLOCK], terms + blocks[index / KKH_BLOCK].first_term,
                    reads);
    garment->blocks = blocks;
    garment->terms = terms;
    garment->skin_reads = reads;
    return terms != NULL;
}

kkh_status kkh_garment_bind(const kkh_cutting *cutting, const kkh_wearer *wearer, const kkh_cloth *cloth,
                            kkh_arena *arena, kkh_cut_garment *garment, kkh_error *error)
{
    binder work = {.cutting = cutting, .cloth = cloth};
    if (!list_triangles(&work))
        return kkh_fail_memory(error);
    KKH_TRY(simplify(&work, error));
    const bool done = sort_vertices(&work) && write_attributes(&work, wearer, arena, garment) &&
                      write_binding(&work, arena, garment);
    return done ? KKH_OK : kkh_fail_memory(error);
}
