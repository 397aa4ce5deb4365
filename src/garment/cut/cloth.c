#include "garment/cut/cloth.h"

enum {
    REFINING_ROUNDS = 5,
    MOST_REFINED_TRIANGLES = 60000
};

#define ON_THE_LINE 1e-5f

void kkh_mix_add(kkh_mix *mix, uint32_t id, float weight)
{
    if (!(weight > 0.0f))
        return;
    uint32_t at = 0;
    while (at < mix->count && mix->ids[at] != id)
        at++;
    if (at < mix->count)
        weight += mix->weights[at];
    else if (mix->count < KKH_MIX_SIZE)
        mix->count++;
    else if (weight <= mix->weights[--at])
        return;
    for (; at > 0 && mix->weights[at - 1] < weight; at--) {
        mix->ids[at] = mix->ids[at - 1];
        mix->weights[at] = mix->weights[at - 1];
    }
    mix->ids[at] = id;
    mix->weights[at] = weight;
}

void kkh_mix_add_all(kkh_mix *mix, const kkh_mix *other, float weight)
{
    for (uint32_t at = 0; at < other->count; at++)
        kkh_mix_add(mix, other->ids[at], other->weights[at] * weight);
}

void kkh_mix_settle(kkh_mix *mix, uint32_t most)
{
    float sum = 0.0f;
    mix->count = mix->count < most ? mix->count : most;
    for (uint32_t at = 0; at < mix->count; at++)
        sum += mix->weights[at];
    for (uint32_t at = 0; at < mix->count; at++)
        mix->weights[at] /= sum;
}

kkh_mix kkh_mix_blend(const kkh_mix *from, const kkh_mix *to, float share)
{
    kkh_mix mix = {0};
    kkh_mix_add_all(&mix, from, 1.0f - share);
    kkh_mix_add_all(&mix, to, share);
    kkh_mix_settle(&mix, KKH_MIX_SIZE);
    return mix;
}

kkh_cloth_point kkh_cloth_blend(const kkh_cloth_point *from, const kkh_cloth_point *to, float share)
{
    kkh_cloth_point point = {.position = kkh_v3_lerp(from->position, to->position, share),
                             .normal = kkh_v3_unit(kkh_v3_lerp(from->normal, to->normal, share)),
                             .skin = kkh_v3_lerp(from->skin, to->skin, share),
                             .anchor = share < 0.5f ? from->anchor : to->anchor,
                             .origin = KKH_NONE,
                             .follows = kkh_mix_blend(&from->follows, &to->follows, share),
                             .joints = kkh_mix_blend(&from->joints, &to->joints, share)};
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

bool kkh_cloth_split_edges(kkh_cloth *cloth, kkh_edge_splitter *splitter, const void *context)
{
    const uint32_t count = cloth->triangle_count;
    uint32_t *crossed = KKH_NEW_RAW(cloth->arena, uint32_t, count);
    uint32_t crossed_count = 0;
    uint32_t ends[2];
    for (uint32_t triangle = 0; crossed && triangle < count; triangle++) {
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
            uint32_t *middle = kkh_index_table_at(&made, (uint64_t)ends[0] << 32 | ends[1]);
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
        a[KKH_GAUGE_LEVEL] > 3.1f && a[KKH_GAUGE_LEVEL] < 4.5f && distance > 0.5f * most &&
        a[KKH_POINT_LIMB_U] * b[KKH_POINT_LIMB_U] + a[KKH_POINT_LIMB_V] * b[KKH_POINT_LIMB_V] < 0.94f;
    return distance > most || turns_far ? 0.5f : -1.0f;
}

void kkh_cloth_refine(kkh_cloth *cloth, float length)
{
    for (int round = 0; round < REFINING_ROUNDS && cloth->triangle_count < MOST_REFINED_TRIANGLES; round++)
        if (!kkh_cloth_split_edges(cloth, halve_if_long, &length))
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
    static const float slack[KKH_GAUGES] = {0.12f, 0.12f, 0.3f, 0.025f, 0.025f, 0.025f, 0.025f, 0.025f};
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
        kkh_cloth_split_edges(cloth, cross_line, &(line){value, at, near});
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

kkh_cloth_edge *kkh_cloth_edges(const kkh_cloth *cloth)
{
    const uint32_t count = cloth->triangle_count * 3;
    kkh_cloth_edge *edges = KKH_NEW_RAW(cloth->arena, kkh_cloth_edge, count);
    kkh_index_table firsts;
    if (!edges || !kkh_index_table_make(cloth->arena, count, &firsts))
        return NULL;
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t *corners = cloth->triangles[index / 3].corners;
        const uint32_t from = corners[index % 3];
        const uint32_t to = corners[(index + 1) % 3];
        edges[index] = (kkh_cloth_edge){from, to, index / 3, KKH_NONE};
        uint32_t *first =
            kkh_index_table_at(&firsts, from < to ? (uint64_t)from << 32 | to : (uint64_t)to << 32 | from);
        if (*first == KKH_NONE) {
            *first = index;
        } else {
            edges[index].beyond = *first / 3;
            edges[*first].beyond = index / 3;
        }
    }
    kkh_arena_free(cloth->arena, firsts.slots);
    return edges;
}

bool kkh_cloth_neighbours(const kkh_cloth *cloth, kkh_neighbours *neighbours)
{
    const size_t corner_count = (size_t)cloth->triangle_count * 3;
    uint32_t *starts = KKH_NEW(cloth->arena, uint32_t, (size_t)cloth->point_count + 2);
    uint32_t *points = KKH_NEW_RAW(cloth->arena, uint32_t, corner_count);
    if (!starts || !points)
        return false;
    for (size_t corner = 0; corner < corner_count; corner++)
        starts[cloth->triangles[corner / 3].corners[corner % 3] + 2]++;
    for (uint32_t point = 0; point < cloth->point_count; point++)
        starts[point + 2] += starts[point + 1];
    for (size_t corner = 0; corner < corner_count; corner++) {
        const uint32_t *corners = cloth->triangles[corner / 3].corners;
        points[starts[corners[corner % 3] + 1]++] = corners[(corner + 1) % 3];
    }
    *neighbours = (kkh_neighbours){starts, points};
    return true;
}

kkh_vec3 kkh_cloth_mean_around(const kkh_cloth *cloth, const kkh_neighbours *neighbours, uint32_t point)
{
    kkh_vec3 sum = cloth->points[point].position;
    for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
        sum = kkh_v3_add(sum, cloth->points[neighbours->points[at]].position);
    return kkh_v3_scale(sum, 1.0f / (float)(neighbours->starts[point + 1] - neighbours->starts[point] + 1));
}

void kkh_cloth_blur(kkh_cloth *cloth, const kkh_neighbours *neighbours, int value, int passes)
{
    float *before = KKH_NEW_RAW(cloth->arena, float, cloth->point_count);
    for (int pass = 0; before && pass < passes; pass++) {
        for (uint32_t point = 0; point < cloth->point_count; point++)
            before[point] = cloth->points[point].values[value];
        for (uint32_t point = 0; point < cloth->point_count; point++) {
            float sum = before[point];
            for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
                sum += before[neighbours->points[at]];
            cloth->points[point].values[value] =
                sum / (float)(neighbours->starts[point + 1] - neighbours->starts[point] + 1);
        }
    }
    kkh_arena_free(cloth->arena, before);
}

kkh_vec3 *kkh_cloth_normals(const kkh_cloth *cloth, const kkh_neighbours *neighbours)
{
    kkh_vec3 *areas = KKH_NEW(cloth->arena, kkh_vec3, cloth->point_count);
    kkh_vec3 *normals = KKH_NEW_RAW(cloth->arena, kkh_vec3, cloth->point_count);
    if (!areas || !normals)
        return NULL;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const uint32_t *corners = cloth->triangles[index].corners;
        const kkh_vec3 first = cloth->points[corners[0]].position;
        const kkh_vec3 area = kkh_v3_cross(kkh_v3_sub(cloth->points[corners[1]].position, first),
                                           kkh_v3_sub(cloth->points[corners[2]].position, first));
        for (int corner = 0; corner < 3; corner++)
            areas[corners[corner]] = kkh_v3_add(areas[corners[corner]], area);
    }
    for (uint32_t point = 0; point < cloth->point_count; point++) {
        kkh_vec3 sum = areas[point];
        for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
            sum = kkh_v3_add_scaled(sum, areas[neighbours->points[at]], 0.15f);
        normals[point] = kkh_v3_unit_or(sum, cloth->points[point].normal);
    }
    kkh_arena_free(cloth->arena, areas);
    return normals;
}
