#include "garment/cloth/cloth.h"

#include "geometry/adjacency.h"
#include "geometry/index_table.h"

#include <string.h>

enum {
    REFINING_ROUNDS = 5,
    MOST_REFINED_TRIANGLES = 60000
};

#define ON_THE_LINE 1e-5f

kkh_cloth_point kkh_cloth_blend(const kkh_cloth_point *from, const kkh_cloth_point *to, float share)
{
    kkh_cloth_point point = {.position = kkh_v3_lerp(from->position, to->position, share),
                             .normal = kkh_v3_unit(kkh_v3_lerp(from->normal, to->normal, share)),
                             .skin = kkh_v3_lerp(from->skin, to->skin, share),
                             .anchor = share < 0.5f ? from->anchor : to->anchor,
                             .origin = KKH_NONE,
                             .follows = kkh_influences_blend(&from->follows, &to->follows, share),
                             .joints = kkh_influences_blend(&from->joints, &to->joints, share)};
    for (int value = 0; value < KKH_POINT_VALUES; value++)
        point.values[value] = kkh_lerp(from->values[value], to->values[value], share);
    return point;
}

uint32_t kkh_cloth_add_point(kkh_cloth *cloth, kkh_cloth_point point)
{
    kkh_cloth_point *points =
        kkh_arena_grow(cloth->arena, cloth->points, (size_t)cloth->point_count + 1, sizeof point);
    if (!points)
        return 0;
    cloth->points = points;
    points[cloth->point_count] = point;
    return cloth->point_count++;
}

void kkh_cloth_add_triangle(kkh_cloth *cloth, uint32_t a, uint32_t b, uint32_t c, uint32_t paint)
{
    if (cloth->arena->failed || a == b || b == c || c == a)
        return;
    KKH_ASSERT(a < cloth->point_count && b < cloth->point_count && c < cloth->point_count);
    kkh_cloth_triangle *triangles =
        kkh_arena_grow(cloth->arena, cloth->triangles, (size_t)cloth->triangle_count + 1, sizeof *triangles);
    if (!triangles)
        return;
    cloth->triangles = triangles;
    triangles[cloth->triangle_count++] = (kkh_cloth_triangle){{a, b, c}, paint};
}

void kkh_cloth_add_quad(kkh_cloth *cloth, const uint32_t corners[4], uint32_t paint)
{
    kkh_cloth_add_triangle(cloth, corners[0], corners[1], corners[2], paint);
    kkh_cloth_add_triangle(cloth, corners[0], corners[2], corners[3], paint);
}

void kkh_cloth_append(kkh_cloth *cloth, const kkh_cloth *from, const bool *wanted)
{
    uint32_t *copies = KKH_NEW(cloth->arena, uint32_t, from->point_count); /* each index, plus 1 */
    for (uint32_t index = 0; copies && index < from->triangle_count; index++) {
        if (wanted && !wanted[index])
            continue;
        const uint32_t *corners = from->triangles[index].corners;
        for (int corner = 0; corner < 3; corner++)
            if (copies[corners[corner]] == 0)
                copies[corners[corner]] = kkh_cloth_add_point(cloth, from->points[corners[corner]]) + 1;
        kkh_cloth_add_triangle(cloth, copies[corners[0]] - 1, copies[corners[1]] - 1, copies[corners[2]] - 1,
                               from->triangles[index].paint);
    }
    kkh_arena_free(cloth->arena, copies);
}

/* Replaces a triangle by those between its corners and the points on its sides, `middles`. */
static void divide(kkh_cloth *cloth, uint32_t index, const uint32_t middles[3])
{
    const kkh_cloth_triangle whole = cloth->triangles[index];
    int first = 0; /* a split side that follows one that is not, if there is one */
    for (int side = 0; side < 3; side++)
        if (middles[side] != KKH_NONE && middles[(side + 2) % 3] == KKH_NONE)
            first = side;
    const uint32_t a = whole.corners[first];
    const uint32_t b = whole.corners[(first + 1) % 3];
    const uint32_t c = whole.corners[(first + 2) % 3];
    const uint32_t ab = middles[first];
    const uint32_t bc = middles[(first + 1) % 3];
    const uint32_t ca = middles[(first + 2) % 3];
    cloth->triangles[index] = (kkh_cloth_triangle){{ab, b, bc == KKH_NONE ? c : bc}, whole.paint};
    if (bc == KKH_NONE) {
        kkh_cloth_add_triangle(cloth, a, ab, c, whole.paint);
    } else if (ca == KKH_NONE) {
        const kkh_cloth_point *points = cloth->points;
        const bool from_a = kkh_v3_distance(points[a].position, points[bc].position) <
                            kkh_v3_distance(points[ab].position, points[c].position);
        kkh_cloth_add_quad(cloth, from_a ? (uint32_t[]){a, ab, bc, c} : (uint32_t[]){ab, bc, c, a},
                           whole.paint);
    } else {
        kkh_cloth_add_quad(cloth, (uint32_t[]){ab, bc, ca, a}, whole.paint);
        kkh_cloth_add_triangle(cloth, bc, c, ca, whole.paint);
    }
}

static float split_of_side(const kkh_cloth *cloth, uint32_t triangle, int side, kkh_edge_splitter *splitter,
                           const void *context, uint32_t ends[2])
{
    const uint32_t a = cloth->triangles[triangle].corners[side];
    const uint32_t b = cloth->triangles[triangle].corners[(side + 1) % 3];
    ends[0] = a < b ? a : b;
    ends[1] = a < b ? b : a;
    return splitter(&cloth->points[ends[0]], &cloth->points[ends[1]], context);
}

bool kkh_cloth_split_edges(kkh_cloth *cloth, uint32_t first, kkh_edge_splitter *splitter, const void *context)
{
    const uint32_t count = cloth->triangle_count;
    uint32_t *crossed = KKH_NEW_RAW(cloth->arena, uint32_t, count);
    uint32_t crossed_count = 0;
    uint32_t ends[2];
    for (uint32_t triangle = first; crossed && triangle < count; triangle++) {
        int side = 0;
        while (side < 3 && split_of_side(cloth, triangle, side, splitter, context, ends) < 0.0f)
            side++;
        if (side < 3)
            crossed[crossed_count++] = triangle;
    }
    kkh_index_table made = {0};
    if (!crossed || !kkh_index_table_make(cloth->arena, (size_t)crossed_count * 3, &made))
        return false;
    for (uint32_t index = 0; index < crossed_count && !cloth->arena->failed; index++) {
        uint32_t middles[3] = {KKH_NONE, KKH_NONE, KKH_NONE};
        for (int side = 0; side < 3; side++) {
            const float share = split_of_side(cloth, crossed[index], side, splitter, context, ends);
            if (share < 0.0f)
                continue;
            uint32_t *middle = kkh_index_table_at(&made, kkh_edge_key(ends[0], ends[1]));
            if (*middle == KKH_NONE)
                *middle = kkh_cloth_add_point(
                    cloth, kkh_cloth_blend(&cloth->points[ends[0]], &cloth->points[ends[1]], share));
            middles[side] = *middle;
        }
        divide(cloth, crossed[index], middles);
    }
    kkh_arena_free(cloth->arena, made.slots);
    kkh_arena_free(cloth->arena, crossed);
    return crossed_count > 0;
}

static float halve_if_long(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *length)
{
    const float most = *(const float *)length;
    const float distance = kkh_v3_distance(from->position, to->position);
    /* Cloth is wider than the leg inside it, so an edge that turns far around one will be long. */
    const float *a = from->values;
    const float *b = to->values;
    const bool turns_far =
        a[KKH_GAUGE_LEVEL] > KKH_LEVEL_THIGH_TOPS && a[KKH_GAUGE_LEVEL] < KKH_LEVEL_CALVES &&
        distance > 0.5f * most &&
        a[KKH_POINT_LIMB_U] * b[KKH_POINT_LIMB_U] + a[KKH_POINT_LIMB_V] * b[KKH_POINT_LIMB_V] < 0.94f;
    return distance > most || turns_far ? 0.5f : -1.0f;
}

void kkh_cloth_refine(kkh_cloth *cloth, float length)
{
    for (int round = 0; round < REFINING_ROUNDS && cloth->triangle_count < MOST_REFINED_TRIANGLES; round++)
        if (!kkh_cloth_split_edges(cloth, 0, halve_if_long, &length))
            break;
}

typedef struct line {
    int value;
    float at;
    const kkh_detail *near;
} line;

static float cross_line(const kkh_cloth_point *from, const kkh_cloth_point *to, const void *context)
{
    /* About an edge's length in each gauge, so that a detail's corners are cut out whole. */
    static const float slack[KKH_GAUGES] = {0.12f,  0.12f,  0.3f,   0.025f, 0.025f,
                                            0.025f, 0.025f, 0.025f, 0.025f};
    const line *cut = context;
    const float start = from->values[cut->value] - cut->at;
    const float end = to->values[cut->value] - cut->at;
    if (kkh_min(start, end) > -ON_THE_LINE || kkh_max(start, end) < ON_THE_LINE)
        return -1.0f;
    const float share = start / (start - end);
    for (int gauge = 0; cut->near && gauge < KKH_GAUGES; gauge++) {
        const float value = kkh_lerp(from->values[gauge], to->values[gauge], share);
        if (value < cut->near->within[gauge].low - slack[gauge] ||
            value > cut->near->within[gauge].high + slack[gauge])
            return -1.0f;
    }
    return share;
}

void kkh_cloth_split(kkh_cloth *cloth, int value, float at, const kkh_detail *near)
{
    if (fabsf(at) < KKH_UNBOUNDED)
        kkh_cloth_split_edges(cloth, 0, cross_line, &(line){value, at, near});
}

void kkh_cloth_split_up_to(kkh_cloth *cloth, int value, float at, int gauge, float most)
{
    kkh_detail near = {0};
    for (int each = 0; each < KKH_GAUGES; each++)
        near.within[each] = (kkh_interval){-KKH_UNBOUNDED, each == gauge ? most : KKH_UNBOUNDED};
    kkh_cloth_split(cloth, value, at, &near);
}

float kkh_cloth_middle(const kkh_cloth *cloth, const kkh_cloth_triangle *triangle, int value)
{
    float sum = 0.0f;
    for (int corner = 0; corner < 3; corner++)
        sum += cloth->points[triangle->corners[corner]].values[value];
    return sum / 3.0f;
}

void kkh_cloth_trim(kkh_cloth *cloth, int value, kkh_interval kept)
{
    kkh_cloth_split(cloth, value, kept.low, NULL);
    kkh_cloth_split(cloth, value, kept.high, NULL);
    uint32_t count = 0;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const float middle = kkh_cloth_middle(cloth, &cloth->triangles[index], value);
        if (middle >= kept.low && middle <= kept.high)
            cloth->triangles[count++] = cloth->triangles[index];
    }
    cloth->triangle_count = count;
}

uint32_t *kkh_cloth_indices(const kkh_cloth *cloth)
{
    uint32_t *indices = KKH_NEW_RAW(cloth->arena, uint32_t, 3 * (size_t)cloth->triangle_count);
    for (size_t index = 0; indices && index < cloth->triangle_count; index++)
        memcpy(indices + 3 * index, cloth->triangles[index].corners, 3 * sizeof *indices);
    return indices;
}

kkh_cloth_edge *kkh_cloth_edges(const kkh_cloth *cloth)
{
    const uint32_t count = cloth->triangle_count * 3;
    const uint32_t *indices = kkh_cloth_indices(cloth);
    const uint32_t *twins = indices ? kkh_edge_twins(cloth->arena, indices, count) : NULL;
    kkh_cloth_edge *edges = twins ? KKH_NEW_RAW(cloth->arena, kkh_cloth_edge, count) : NULL;
    for (uint32_t corner = 0; edges && corner < count; corner++)
        edges[corner] = (kkh_cloth_edge){indices[corner], indices[kkh_next_corner(corner)], corner / 3,
                                         twins[corner] == KKH_NONE ? KKH_NONE : twins[corner] / 3};
    kkh_arena_free(cloth->arena, twins);
    kkh_arena_free(cloth->arena, indices);
    return edges;
}

bool kkh_cloth_neighbours(const kkh_cloth *cloth, kkh_groups *neighbours)
{
    const uint32_t *indices = kkh_cloth_indices(cloth);
    const bool listed = indices && kkh_vertex_neighbours(cloth->arena, indices, 3 * cloth->triangle_count,
                                                         cloth->point_count, neighbours);
    kkh_arena_free(cloth->arena, indices);
    return listed;
}
