#include "garment/cut/bind.h"

#include "garment/cut/fabric.h"
#include "garment/cut/seams.h"
#include "geometry/index_table.h"
#include "geometry/simplify.h"
#include "image/colour.h"
#include "pack/archive_mesh.h"

#include <string.h>

enum {
    MOST_DENSE_TRIANGLES = 60000 /* of a cut that has more vertices than a garment may */
};

#define SHADE_RELIEF 0.012f /* metres: to the simplifier, a shadow is a dent that is worth keeping */

/* Creases must not take their triangles from cloth that has skin drawn under it. */
#define EDGE_IMPORTANCE 3.0f
static const kkh_interval beyond_drawn_skin = {0.06f, 0.08f}; /* of KKH_GAUGE_EDGE */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval hips_to_legs = {
    2.7f, 3.3f}; /* the fabric goes over from around the hips to around each leg */
static const kkh_interval chest_sides = {0.3f, 1.2f};   /* it begins to wrap round the sides */
static const kkh_interval shoulder_tops = {0.2f, 1.2f}; /* it stops lying over the shoulders */

typedef enum chart {
    CHART_FRONT, /* and all of the trunk, where it has no side seams */
    CHART_BACK,
    CHART_LIMB,
    CHART_WRAPPED /* a repeat further round a sleeve, where its triangles span the seam under the arm */
} chart;

/* A point has a vertex for each paint, and each chart of UVs, that meets there. */
typedef struct vertex {
    uint32_t point;
    uint32_t paint;
    chart chart;
} vertex;

typedef struct binder {
    const kkh_cutting *cutting;
    const kkh_cloth *cloth;
    const kkh_seam *seams;
    kkh_index_table table;
    uint32_t vertex_count;
    vertex *vertices;
    uint32_t index_count;
    uint32_t *indices;
} binder;

/* In turns from the top of the arm, forwards. */
static float round_sleeve(const kkh_cloth_point *point)
{
    const float *values = point->values;
    const float upward = values[KKH_POINT_SIDE] < 0.0f ? -values[KKH_POINT_LIMB_U] : values[KKH_POINT_LIMB_U];
    return kkh_atan2(values[KKH_POINT_LIMB_V], upward) / (2.0f * KKH_PI);
}

/* From afar a sleeve's fabric is mirrored as a leg's is, which needs no seam. */
static bool is_wrapped_round(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    return cutting->lod < 2 && point->values[KKH_GAUGE_SLEEVE] > 0.25f;
}

static chart chart_of(const binder *work, const kkh_cloth_point *point, const kkh_cloth_triangle *triangle)
{
    if (kkh_cloth_middle(work->cloth, triangle, KKH_POINT_LIMB_CHART) <= 0.5f)
        return kkh_cloth_middle(work->cloth, triangle, KKH_POINT_BEHIND) > 0.0f ? CHART_BACK : CHART_FRONT;
    if (!is_wrapped_round(work->cutting, point) || point->values[KKH_POINT_LIMB_V] >= 0.0f)
        return CHART_LIMB;
    const float across_seam = round_sleeve(point) + 0.5f;
    for (size_t at = 0; at < 3; at++)
        if (round_sleeve(&work->cloth->points[triangle->corners[at]]) > across_seam)
            return CHART_WRAPPED;
    return CHART_LIMB;
}

static uint32_t vertex_of(binder *work, uint32_t point, uint32_t triangle_index)
{
    const kkh_cloth_triangle *triangle = &work->cloth->triangles[triangle_index];
    const chart chart = chart_of(work, &work->cloth->points[point], triangle);
    uint32_t *index =
        kkh_index_table_at(&work->table, (uint64_t)point << 32 | triangle->paint << 2 | (uint32_t)chart);
    if (*index == KKH_NONE) {
        *index = work->vertex_count++;
        work->vertices[*index] = (vertex){point, triangle->paint, chart};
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

static bool describe_mesh(const binder *work, kkh_simplify_mesh *mesh)
{
    kkh_arena *scratch = work->cloth->arena;
    float *positions = KKH_NEW_RAW(scratch, float, 3 * (size_t)work->vertex_count);
    uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, 4 * (size_t)work->vertex_count);
    float *weights = KKH_NEW_RAW(scratch, float, 4 * (size_t)work->vertex_count);
    float *importance = KKH_NEW_RAW(scratch, float, work->vertex_count);
    if (scratch->failed)
        return false;
    const bool is_creased = work->cutting->crease_triangles > 0;
    for (size_t index = 0; index < work->vertex_count; index++) {
        const kkh_cloth_point *point = &work->cloth->points[work->vertices[index].point];
        const kkh_seam *seam = &work->seams[work->vertices[index].point];
        const float relief = is_creased ? SHADE_RELIEF * work->cutting->size : 0.0f;
        importance[index] =
            kkh_lerp(EDGE_IMPORTANCE, 1.0f, kkh_fade_in(beyond_drawn_skin, point->values[KKH_GAUGE_EDGE]));
        kkh_v3_put(positions, index,
                   kkh_v3_add_scaled(position_of(work, &work->vertices[index]), point->normal,
                                     relief * kkh_seam_shade(work->cutting, seam, point, seam->lower)));
        kkh_influences_keep_four(&point->joints, joints + 4 * index, weights + 4 * index);
    }
    *mesh = (kkh_simplify_mesh){.vertex_count = work->vertex_count,
                                .positions = positions,
                                .joints = joints,
                                .weights = weights,
                                .importance = is_creased ? importance : NULL,
                                .index_count = work->index_count,
                                .indices = work->indices,
                                .swings_wide = work->cutting->part->has_skirt};
    return true;
}

/* The wall under a low trim costs next to nothing to collapse, and its colour would then bleed into the
 * cloth. */
static const uint32_t *list_dyes(const binder *work)
{
    uint32_t *dyes = KKH_NEW_RAW(work->cloth->arena, uint32_t, work->vertex_count);
    for (size_t index = 0; dyes && index < work->vertex_count; index++) {
        const uint32_t paint = work->vertices[index].paint;
        dyes[index] = kkh_paint_tint(work->cutting->recipe, paint).fixed ? paint : 0;
    }
    return dyes;
}

static kkh_status simplify(binder *work, kkh_error *error)
{
    kkh_arena *scratch = work->cloth->arena;
    kkh_simplify_mesh mesh;
    if (!describe_mesh(work, &mesh))
        return kkh_fail_memory(error);
    mesh.dyes = work->cutting->lod == 0 ? list_dyes(work) : NULL;
    if (scratch->failed)
        return kkh_fail_memory(error);
    uint32_t budget = work->cutting->triangle_budget;
    if (budget == 0)
        budget = work->index_count / 3 - work->cutting->crease_triangles;
    if (work->vertex_count > KKH_MAX_PACKED_VERTICES && budget > MOST_DENSE_TRIANGLES)
        budget = MOST_DENSE_TRIANGLES;
    kkh_index_list result;
    KKH_TRY(kkh_simplify(scratch, &mesh, budget < work->index_count / 3 ? budget : work->index_count / 3,
                         &result, error));
    work->index_count = result.count;
    memcpy(work->indices, result.indices, result.count * sizeof *result.indices);
    return KKH_OK;
}

/* Drops the unused vertices, and puts the rest in the order of the table's rows. */
static bool number_vertices(binder *work)
{
    kkh_arena *scratch = work->cloth->arena;
    uint32_t *numbers = KKH_NEW_RAW(scratch, uint32_t, 2 * (size_t)work->vertex_count);
    vertex *used = KKH_NEW_RAW(scratch, vertex, work->vertex_count);
    if (!numbers || !used)
        return false;
    kkh_join_up_triangles(work->indices, work->index_count);
    work->vertex_count = kkh_number_by_first_use(work->indices, work->index_count, work->vertex_count,
                                                 numbers + work->vertex_count, numbers);
    for (size_t index = 0; index < work->vertex_count; index++)
        used[index] = work->vertices[numbers[index]];
    work->vertices = used;
    return true;
}

/* Full detail is thinned to level 1, and each lower level to what a budget asks of it. */
static kkh_status thin(const binder *work, const kkh_garment_table *table, kkh_error *error)
{
    const bool is_full = work->cutting->lod == 0;
    const float triangles = (float)work->index_count / 3.0f * (is_full ? kkh_level_share(1) : 1.0f);
    const uint32_t counts[KKH_MOST_THINNINGS] = {(uint32_t)triangles + 1,
                                                 (uint32_t)(triangles * KKH_THINNED_SHARE) + 1};
    const uint32_t stages = is_full ? 2 : 1;
    kkh_arena *scratch = work->cloth->arena;
    kkh_vertex_fate *fates = KKH_NEW_RAW(scratch, kkh_vertex_fate, work->vertex_count);
    kkh_simplify_mesh mesh;
    if (!fates || !describe_mesh(work, &mesh))
        return kkh_fail_memory(error);
    KKH_TRY(
        kkh_simplify_in_stages(&scratch->allocator, &mesh, counts + (is_full ? 0 : 1), stages, fates, error));
    for (uint32_t row = 0; row < work->vertex_count; row++) {
        const kkh_vertex_fate fate = fates[row];
        kkh_table_column(table, KKH_COLUMN_THINNINGS)[row] =
            fate.thinnings == stages ? KKH_MOST_THINNINGS : (int32_t)fate.thinnings;
        kkh_table_column(table, KKH_COLUMN_HEIR)[row] =
            fate.heir == KKH_NONE ? 0 : (int32_t)fate.heir - (int32_t)row;
    }
    return KKH_OK;
}

/* The fabric lies as if cut in a front and a back, which mirror each other at the side seams. One repeat of
 * it goes once round a sleeve. */
static void write_uv(const kkh_cutting *cutting, const kkh_cloth_point *point, chart chart, float uv[2])
{
    const float *values = point->values;
    const float x = (point->position.x - cutting->mannequin->middle) / cutting->size;
    const float down = (cutting->mannequin->plan.height - point->position.y) / cutting->size;
    const float level = values[KKH_GAUGE_LEVEL];
    if (chart >= CHART_LIMB) {
        const bool is_arm = values[KKH_GAUGE_SLEEVE] > 0.25f;
        const float turn = kkh_atan2(values[KKH_POINT_LIMB_U], fabsf(values[KKH_POINT_LIMB_V]));
        const float leg = (values[KKH_POINT_SIDE] < 0.0f ? -turn : turn) * 0.075f;
        const float hips = fabsf(x) + 0.07f * (1.0f - fabsf(values[KKH_POINT_TRUNK_V])) - 0.1f;
        const kkh_vec3 *arm = cutting->mannequin->joints[x < 0.0f ? KKH_TUBE_RIGHT_ARM : KKH_TUBE_LEFT_ARM];
        const kkh_vec3 along_arm = kkh_v3_unit(kkh_v3_sub(arm[1], arm[0]));
        uv[0] = is_arm ? turn * 0.05f : kkh_lerp(hips, leg, kkh_fade_in(hips_to_legs, level));
        if (is_wrapped_round(cutting, point))
            uv[0] = KKH_FABRIC_REPEAT * (round_sleeve(point) + (chart == CHART_WRAPPED ? 1.0f : 0.0f));
        uv[1] = is_arm ? kkh_lerp(kkh_v3_dot(kkh_v3_sub(point->position, arm[1]), along_arm) / cutting->size,
                                  0.24f * (values[KKH_GAUGE_ARM] - 1.0f),
                                  kkh_smoothstep(0.3f, 0.7f, values[KKH_GAUGE_ARM]))
                       : down + kkh_max(level - KKH_LEVEL_ANKLES, 0.0f) * values[KKH_GAUGE_DEPTH];
    } else if (values[KKH_POINT_ON_BIAS] > 0.5f) {
        uv[0] = sqrtf(0.5f) * (down + fabsf(x));
        uv[1] = sqrtf(0.5f) *
                (down - fabsf(x) + fabsf(values[KKH_GAUGE_DEPTH]) * kkh_fade_out(shoulder_tops, level));
    } else {
        /* This is within a tenth of the distance round an oval, however wide a skirt flares. */
        const float aside = 1.0f - fabsf(values[KKH_POINT_TRUNK_V]);
        /* A skirt is gauged before it is fluted, and at its sides the flutes would smear a print. */
        const float flat_x =
            level < KKH_LEVEL_HIP_BONES ? x : (x < 0.0f ? -1.0f : 1.0f) * values[KKH_GAUGE_ACROSS];
        uv[0] = flat_x * (1.0f + 0.42f * aside * aside * kkh_fade_in(chest_sides, level));
        uv[1] = down + 0.6f * kkh_min(fabsf(values[KKH_GAUGE_DEPTH]) - 0.08f, 0.0f) *
                           kkh_fade_out(shoulder_tops, level);
    }
    uv[0] /= KKH_FABRIC_REPEAT;
    uv[1] /= KKH_FABRIC_REPEAT;
}

static int32_t nearest_step(float steps, float most)
{
    const float kept = kkh_clamp(steps, -most, most);
    return (int32_t)(kept + (kept < 0.0f ? -0.5f : 0.5f));
}

static void write_joints(const kkh_cloth_point *point, int32_t whole, int32_t row[KKH_COLUMNS])
{
    uint16_t joints[4];
    float weights[4];
    kkh_influences_keep_four(&point->joints, joints, weights);
    int32_t steps[4] = {whole};
    for (size_t slot = 4; slot-- > 1;) {
        const int32_t nearest = nearest_step(weights[slot] * (float)whole, (float)whole);
        const int32_t most = steps[0] / (int32_t)(slot + 1); /* so that the weights before it are no less */
        steps[slot] = nearest < most ? nearest : most;
        steps[0] -= steps[slot];
    }
    for (size_t slot = 0; slot < 4; slot++) {
        size_t place = 0;
        for (size_t other = 0; other < 4; other++)
            place += steps[other] > 0 &&
                     (joints[other] != joints[slot] ? joints[other] < joints[slot] : other < slot);
        if (steps[slot] > 0)
            row[KKH_COLUMN_JOINT + place] = joints[slot];
        if (steps[slot] > 0 && place > 0)
            row[KKH_COLUMN_JOINT_WEIGHT + place - 1] = steps[slot];
    }
}

static void write_attributes(const binder *work, const vertex *at, int32_t row[KKH_COLUMNS])
{
    const kkh_cloth_point *point = &work->cloth->points[at->point];
    float uv[2];
    write_uv(work->cutting, point, at->chart, uv);
    kkh_seam_stitch_uv(work->cutting->recipe, at->paint, uv);
    for (size_t axis = 0; axis < 2; axis++)
        row[KKH_COLUMN_UV + axis] = nearest_step(uv[axis] * KKH_UV_STEPS, INT16_MAX);
    write_joints(point, kkh_part_weight_steps(work->cutting->part), row);
    row[KKH_COLUMN_ANCHOR] = (int32_t)point->anchor;
    row[KKH_COLUMN_PAINT] = (int32_t)at->paint;
    row[KKH_COLUMN_SHADE] =
        kkh_unit_byte(kkh_seam_shade(work->cutting, &work->seams[at->point], point, at->paint));
}

/* The points of skin go in rising order, in which they lie close together. */
static void write_terms(const kkh_cloth_binding *binding, uint32_t anchor, int32_t row[KKH_COLUMNS])
{
    int32_t *points = row + KKH_COLUMN_SKIN, *weights = row + KKH_COLUMN_SKIN_WEIGHT;
    row[KKH_COLUMN_SKIN_COUNT] = (int32_t)binding->skin_count;
    for (size_t term = 0; term < binding->skin_count; term++) {
        size_t at = term;
        for (; at > 0 && points[at - 1] > (int32_t)binding->skin[term]; at--) {
            points[at] = points[at - 1];
            weights[at] = weights[at - 1];
        }
        points[at] = (int32_t)binding->skin[term];
        weights[at] = binding->skin_weights[term];
    }
    for (size_t term = binding->skin_count; term-- > 0;)
        points[term] -= term > 0 ? points[term - 1] : (int32_t)anchor;
    row[KKH_COLUMN_CELL_COUNT] = (int32_t)binding->cell_count;
    for (size_t term = 0; term < binding->cell_count; term++) {
        const kkh_cell_place *cell = &binding->cells[term];
        row[KKH_COLUMN_CELL_WEIGHT + term] = cell->weight;
        row[KKH_COLUMN_DOWN + term] = cell->cell / KKH_SPOKES * KKH_RING_STEPS + cell->down;
        row[KKH_COLUMN_AROUND + term] = cell->cell % KKH_SPOKES * KKH_CELL_STEPS + cell->around;
    }
}

/* Stores the offset from the sum of its terms to the vertex, so that on the reference it lies as it was cut.
 */
static void write_binding(const binder *work, const vertex *at, int32_t row[KKH_COLUMNS])
{
    const kkh_cloth_point *point = &work->cloth->points[at->point];
    const kkh_cloth_binding bound = kkh_cut_binding(work->cutting, point);
    const kkh_cloth_binding *binding = &bound;
    const float steps = KKH_LENGTH_STEPS / work->cutting->size;
    const kkh_vec3 offset = kkh_v3_scale(kkh_v3_sub(position_of(work, at), binding->position), steps);
    if (point->values[KKH_POINT_RIGID] <= 0.5f)
        row[KKH_COLUMN_LIFT] = nearest_step(kkh_v3_dot(offset, binding->normal), INT16_MAX);
    float shift[3], turn[3];
    kkh_v3_put(shift, 0, kkh_v3_add_scaled(offset, binding->normal, -(float)row[KKH_COLUMN_LIFT]));
    kkh_v3_put(
        turn, 0,
        kkh_v3_sub(kkh_v3_unit(kkh_v3_add(point->normal, kkh_v3_at(point->values + KKH_POINT_LEAN_X, 0))),
                   binding->normal));
    for (size_t axis = 0; axis < 3; axis++) {
        row[KKH_COLUMN_SHIFT + axis] = nearest_step(shift[axis], INT16_MAX);
        row[KKH_COLUMN_TURN + axis] = nearest_step(turn[axis] * KKH_TURN_STEPS, INT8_MAX);
    }
    write_terms(binding, point->anchor, row);
    if (!binding->is_guarded)
        return;
    const kkh_oriented_points *skin = &work->cutting->mannequin->skin;
    const float height =
        kkh_v3_dot(kkh_v3_sub(position_of(work, at), kkh_v3_at(skin->positions, point->anchor)),
                   kkh_v3_at(skin->normals, point->anchor));
    row[KKH_COLUMN_GUARDED] = 1;
    row[KKH_COLUMN_LEAST_HEIGHT] = nearest_step((height - point->values[KKH_POINT_SLACK]) * steps, INT16_MAX);
}

kkh_status kkh_garment_bind(const kkh_cutting *cutting, const kkh_cloth *cloth, kkh_garment_table *table,
                            kkh_error *error)
{
    binder work = {.cutting = cutting, .cloth = cloth, .seams = kkh_find_seams(cutting, cloth)};
    if (!work.seams || !list_triangles(&work))
        return kkh_fail_memory(error);
    KKH_TRY(simplify(&work, error));
    int32_t *values = number_vertices(&work)
                          ? KKH_NEW_RAW(cutting->arena, int32_t, (size_t)KKH_COLUMNS * work.vertex_count)
                          : NULL;
    if (!values)
        return kkh_fail_memory(error);
    if (work.vertex_count > KKH_MAX_PACKED_VERTICES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the garment \"%s\" has over %d vertices on this body",
                        cutting->recipe->name, KKH_MAX_PACKED_VERTICES);
    *table = (kkh_garment_table){work.vertex_count, values, work.index_count, work.indices};
    for (size_t index = 0; index < work.vertex_count; index++) {
        int32_t row[KKH_COLUMNS] = {0};
        write_attributes(&work, &work.vertices[index], row);
        write_binding(&work, &work.vertices[index], row);
        for (size_t column = 0; column < KKH_COLUMNS; column++)
            kkh_table_column(table, column)[index] = row[column];
    }
    return thin(&work, table, error);
}
