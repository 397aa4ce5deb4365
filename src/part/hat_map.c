#include "part/hat_map.h"

#include <string.h>

enum {
    SIDE = KKH_HAT_MAP_SIDE,
    MOST_STEPS = 12,     /* across one triangle of a hat */
    WIDEST_TRIANGLE = 24 /* in samples; a wider one lies across the place opposite the crown */
};

#define STEP 0.3f
#define FLARE 0.055f   /* how fast hair may spread below the hat, for each cell of the chart */
#define LOWEST (-1.5f) /* below this, a hood is the garment that it is sewn to */

void kkh_hat_map_begin(kkh_hat_map *map, kkh_vec3 centre, float radius)
{
    map->centre = centre;
    map->radius = radius;
    map->has_hood = false;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        map->reach[i] = KKH_NO_HAT;
}

/* A point of a hat: where it lies among the chart's samples, and how far hair may reach there. */
static kkh_vec3 chart_point(kkh_vec3 offset)
{
    const float length = kkh_max(kkh_v3_length(offset), 1e-6f);
    const kkh_chart_point point = kkh_chart_of(kkh_v3_scale(offset, 1.0f / length));
    return kkh_v3(kkh_clamp(point.u, 0.0f, 1.0f) * (SIDE - 1), kkh_clamp(point.v, 0.0f, 1.0f) * (SIDE - 1),
                  length - KKH_HAT_LINING);
}

static void mark_point(kkh_hat_map *map, kkh_vec3 point)
{
    float *reach = &map->reach[(int32_t)(point.y + 0.5f) * SIDE + (int32_t)(point.x + 0.5f)];
    *reach = kkh_min(*reach, point.z);
}

static void mark_edge(kkh_hat_map *map, kkh_vec3 from, kkh_vec3 to)
{
    const int32_t steps = (int32_t)(1.5f * kkh_max(fabsf(to.x - from.x), fabsf(to.y - from.y))) + 1;
    for (int32_t step = 1; step < steps; step++)
        mark_point(map, kkh_v3_lerp(from, to, (float)step / (float)steps));
}

/* Marks the samples inside a triangle that is small enough to be straight on the chart. One that is seen edge
 * on, as a brim is, may slip between them, so its edges mark their nearest. */
static void fill_triangle(kkh_hat_map *map, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(a, b), c), high = kkh_v3_max(kkh_v3_max(a, b), c);
    const kkh_vec3 ab = kkh_v3_sub(b, a), ac = kkh_v3_sub(c, a);
    const float area = ab.x * ac.y - ab.y * ac.x;
    if (!(kkh_max(high.x - low.x, high.y - low.y) <= WIDEST_TRIANGLE))
        return;
    if (high.z - low.z > 0.5f * KKH_HAT_LINING) {
        mark_edge(map, a, b);
        mark_edge(map, b, c);
        mark_edge(map, c, a);
    }
    if (fabsf(area) < 1e-3f)
        return;
    const float per_area = 1.0f / area;
    for (int32_t row = (int32_t)(low.y + 0.999f); row <= (int32_t)high.y; row++) {
        for (int32_t column = (int32_t)(low.x + 0.999f); column <= (int32_t)high.x; column++) {
            const float x = (float)column - a.x, y = (float)row - a.y;
            const float to_b = (x * ac.y - y * ac.x) * per_area, to_c = (y * ab.x - x * ab.y) * per_area;
            /* Outside, this is more than KKH_NO_HAT. */
            const float outside = kkh_max(kkh_max(-to_b, -to_c), to_b + to_c - 1.0f) - 1e-3f;
            const float reach = kkh_max(a.z + to_b * ab.z + to_c * ac.z, 1e9f * outside);
            map->reach[row * SIDE + column] = kkh_min(map->reach[row * SIDE + column], reach);
        }
    }
}

static void mark_triangle(kkh_hat_map *map, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const float longest = kkh_max(kkh_v3_distance(a, b), kkh_v3_distance(a, c));
    const uint32_t steps = (uint32_t)kkh_min(longest / STEP + 1.0f, MOST_STEPS);
    const kkh_vec3 along = kkh_v3_scale(kkh_v3_sub(b, a), 1.0f / (float)steps);
    const kkh_vec3 across = kkh_v3_scale(kkh_v3_sub(c, a), 1.0f / (float)steps);
    kkh_vec3 rows[2][MOST_STEPS + 1];
    for (uint32_t i = 0; i <= steps; i++) {
        kkh_vec3 *row = rows[i % 2];
        const kkh_vec3 *before = rows[1 - i % 2];
        for (uint32_t j = 0; i + j <= steps; j++) {
            row[j] = chart_point(kkh_v3_add_scaled(kkh_v3_add_scaled(a, along, (float)i), across, (float)j));
            mark_point(map, row[j]);
            if (i > 0)
                fill_triangle(map, before[j], before[j + 1], row[j]);
            if (i > 0 && j > 0)
                fill_triangle(map, before[j], row[j - 1], row[j]);
        }
    }
}

void kkh_hat_map_add(kkh_hat_map *map, const kkh_part *hat, const float *positions)
{
    for (size_t at = 0; at < hat->index_count; at += 3) {
        kkh_vec3 corners[3];
        for (size_t i = 0; i < 3; i++)
            corners[i] = kkh_hat_map_offset(map, kkh_v3_at(positions, kkh_part_index(hat, at + i)));
        if (corners[0].y > LOWEST)
            mark_triangle(map, corners[0], corners[1], corners[2]);
        else
            map->has_hood |= kkh_is_on_hood(corners[0]);
    }
}

/* Lowers a row to what the one next to it allows. */
static void ease_from_row(float *restrict row, const float *restrict next)
{
    row[0] = kkh_min(row[0], next[0] + FLARE);
    for (size_t at = 1; at + 1 < SIDE; at++)
        row[at] =
            kkh_min(kkh_min(row[at], next[at] + FLARE), kkh_min(next[at - 1], next[at + 1]) + 1.4f * FLARE);
    row[SIDE - 1] = kkh_min(row[SIDE - 1], next[SIDE - 1] + FLARE);
}

/* A distance transform. Each sweep takes a whole row or column
 * at a step, so that no sample waits for the one before it. */
void kkh_hat_map_finish(kkh_hat_map *map)
{
    float *reach = map->reach;
    memcpy(map->hat, reach, sizeof map->hat);
    for (size_t row = 1; row < SIDE; row++)
        ease_from_row(reach + row * SIDE, reach + (row - 1) * SIDE);
    for (size_t row = SIDE - 1; row-- > 0;)
        ease_from_row(reach + row * SIDE, reach + (row + 1) * SIDE);
    for (size_t column = 1; column < SIDE; column++)
        for (size_t at = column; at < (size_t)SIDE * SIDE; at += SIDE)
            reach[at] = kkh_min(reach[at], reach[at - 1] + FLARE);
    for (size_t column = SIDE - 1; column-- > 0;)
        for (size_t at = column; at < (size_t)SIDE * SIDE; at += SIDE)
            reach[at] = kkh_min(reach[at], reach[at + 1] + FLARE);
}
