/* Styles are laid out on the sphere of the head's chart. These are its polar angles, and its hairline. */
#ifndef KKH_HAIR_STYLE_CHART_H
#define KKH_HAIR_STYLE_CHART_H

#include "part/head_chart.h"

#include <stdbool.h>

enum {
    KKH_HAIRLINE_SIDE = 81 /* samples along each side of the chart */
};

/* The sine of a number of whole turns, within 0.002: waves and rings need many, and no more than that. */
static inline float kkh_turn_sin(float turns)
{
    const float shifted = turns + 1024.0f;
    const float x = 1.0f - 2.0f * (shifted - (float)(int32_t)shifted);
    const float arch = 4.0f * x * (1.0f - fabsf(x));
    return arch * (0.775f + 0.225f * fabsf(arch));
}

static inline float kkh_turn_cos(float turns)
{
    return kkh_turn_sin(turns + 0.25f);
}

/* `azimuth` is in turns from the brow towards the left ear, and `polar` in turns down from the top. */
static inline kkh_vec3 kkh_chart_polar(float azimuth, float polar)
{
    const float out = kkh_turn_sin(polar);
    return kkh_v3_unit(kkh_v3(out * kkh_turn_sin(azimuth), kkh_turn_cos(polar), out * kkh_turn_cos(azimuth)));
}

/* How far inside the hairline each sample of the chart is, in radians; negative on bare skin. */
typedef struct kkh_hairline {
    float depth[KKH_HAIRLINE_SIDE * KKH_HAIRLINE_SIDE];
} kkh_hairline;

void kkh_hairline_init(kkh_hairline *hairline);

/* The hairline's polar angle at an azimuth, both in turns. */
float kkh_hairline_polar(float azimuth);

static inline float kkh_hairline_depth(const kkh_hairline *hairline, kkh_chart_point point)
{
    return kkh_chart_value(hairline->depth, KKH_HAIRLINE_SIDE, kkh_chart_cell_of(point, KKH_HAIRLINE_SIDE));
}

/* The next `count` of an endless, even scatter over the scalp, at least `inset` radians inside the hairline.
 * Any run from the start covers the whole scalp. `cursor` starts at 0. */
void kkh_hairline_scatter_points(const kkh_hairline *hairline, float inset, uint32_t *cursor, uint32_t count,
                                 kkh_chart_point *points);

static inline kkh_vec3 kkh_hairline_scatter(const kkh_hairline *hairline, float inset, uint32_t *cursor)
{
    kkh_chart_point point;
    kkh_hairline_scatter_points(hairline, inset, cursor, 1, &point);
    return kkh_chart_direction(point);
}

#endif
