/* Directions from the middle of the skull, with +Y the top of the head, +Z the brow and +X the left ear. The
 * chart is their sphere as an equal-area disc in the unit square, with the crown in the middle, so that
 * forehead and nape are stretched alike. */
#ifndef KKH_PART_HEAD_CHART_H
#define KKH_PART_HEAD_CHART_H

#include "base/maths.h"

/* The crown is 30 degrees behind the top. */
#define KKH_CROWN_SINE 0.5f
#define KKH_CROWN_COSINE 0.8660254f

typedef struct kkh_chart_point {
    float u, v;
} kkh_chart_point;

static inline kkh_chart_point kkh_chart_of(kkh_vec3 direction)
{
    const float up = KKH_CROWN_COSINE * direction.y - KKH_CROWN_SINE * direction.z;
    const float forward = KKH_CROWN_SINE * direction.y + KKH_CROWN_COSINE * direction.z;
    const float scale = 0.5f / sqrtf(kkh_max(2.0f + 2.0f * up, 1e-6f));
    return (kkh_chart_point){0.5f + direction.x * scale, 0.5f + forward * scale};
}

/* Points outside the disc give directions near the one opposite the crown. */
static inline kkh_vec3 kkh_chart_direction(kkh_chart_point point)
{
    const float x = 2.0f * point.u - 1.0f;
    const float z = 2.0f * point.v - 1.0f;
    const float square = kkh_min(x * x + z * z, 0.99f);
    const float scale = 2.0f * sqrtf(1.0f - square);
    const float up = 1.0f - 2.0f * square;
    return kkh_v3_unit(kkh_v3(x * scale, KKH_CROWN_COSINE * up + KKH_CROWN_SINE * z * scale,
                              KKH_CROWN_COSINE * z * scale - KKH_CROWN_SINE * up));
}

/* The four samples around a point, in a square grid over the chart. */
typedef struct kkh_chart_cell {
    uint32_t first;
    float across, down;
} kkh_chart_cell;

static inline kkh_chart_cell kkh_chart_cell_of(kkh_chart_point point, uint32_t side)
{
    const float x = kkh_clamp(point.u, 0.0f, 0.9999f) * (float)(side - 1);
    const float y = kkh_clamp(point.v, 0.0f, 0.9999f) * (float)(side - 1);
    const uint32_t column = (uint32_t)x;
    const uint32_t row = (uint32_t)y;
    return (kkh_chart_cell){row * side + column, x - (float)column, y - (float)row};
}

static inline uint32_t kkh_chart_nearest(kkh_chart_cell cell, uint32_t side)
{
    return cell.first + (uint32_t)(cell.across > 0.5f) + (uint32_t)(cell.down > 0.5f) * side;
}

static inline float kkh_chart_value(const float *grid, uint32_t side, kkh_chart_cell cell)
{
    const float *at = grid + cell.first;
    return kkh_lerp(kkh_lerp(at[0], at[1], cell.across), kkh_lerp(at[side], at[side + 1], cell.across),
                    cell.down);
}

static inline kkh_vec3 kkh_chart_blend(const kkh_vec3 *grid, uint32_t side, kkh_chart_cell cell)
{
    const kkh_vec3 *at = grid + cell.first;
    return kkh_v3_lerp(kkh_v3_lerp(at[0], at[1], cell.across),
                       kkh_v3_lerp(at[side], at[side + 1], cell.across), cell.down);
}

#endif
