#include "hair/style/layout.h"

#define SCALP_AREA 7.3f /* in steradians */
#define ROW_FAN 1.0f    /* radians from the middle row's plane to the edge of the outermost */

static const kkh_vec3 row_start = {0.0f, -0.35f, 0.9367f};
static const kkh_vec3 row_axis = {0.0f, -0.462f, -0.887f};
static const kkh_vec3 row_up = {0.0f, 0.887f, -0.462f};

static const float faded_coverage = 0.16f, clipped_coverage = 0.69f, shorn_coverage = 0.93f;
static const float fade_height = 0.95f, clipped_edge = 0.07f; /* about radians */
/* The cap fades only as smoothly as its vertices can, so it does that under the outermost hair. */
static const float bald_from = -0.02f, bald_to = 0.22f;

/* Baldness spreads as discs on the sphere. Each starts at one stage of the recession, from 0 to 1, and moves
 * and grows until the last. */
static const struct {
    float onset;
    kkh_vec3 from, to;
    float first_radius, last_radius;
} bald_patches[] = {
    {0.0f, {0.55f, 0.2f, 0.81f}, {0.42f, 0.72f, 0.55f}, 0.16f, 0.58f},   /* temples */
    {0.0f, {0.0f, 0.1f, 1.0f}, {0.0f, 0.55f, 0.83f}, 0.26f, 0.62f},      /* forehead */
    {0.45f, {0.0f, 0.85f, -0.52f}, {0.0f, 0.87f, -0.48f}, -0.1f, 0.68f}, /* crown */
    {0.62f, {0.0f, 0.95f, 0.3f}, {0.0f, 0.99f, 0.12f}, -0.1f, 0.9f}};    /* the bridge between them */

float kkh_receded_depth(float recession, kkh_vec3 direction)
{
    float depth = 1.0f;
    direction.x = fabsf(direction.x);
    for (size_t i = 0; i < KKH_COUNT_OF(bald_patches) && recession > bald_patches[i].onset; i++) {
        const float t = (recession - bald_patches[i].onset) / (1.0f - bald_patches[i].onset);
        const kkh_vec3 centre = kkh_v3_lerp(bald_patches[i].from, bald_patches[i].to, t);
        const float radius =
            kkh_lerp(bald_patches[i].first_radius, bald_patches[i].last_radius, t * (1.3f - 0.3f * t));
        depth = kkh_min(depth, kkh_v3_distance(direction, centre) - radius);
    }
    return depth;
}

float kkh_cap_coverage(const kkh_style *style, kkh_vec3 direction)
{
    const float line = kkh_fade_line(style);
    const float faded = style->fade > 0.0f ? kkh_smoothstep(line - fade_height, line, direction.y) : 1.0f;
    const float unclipped = kkh_smoothstep(-clipped_edge, 0.0f, kkh_unclipped_depth(style, direction));
    const float fullest = kkh_style_is_shorn(style) ? shorn_coverage : 1.0f;
    return kkh_lerp(faded_coverage, fullest, faded) * kkh_lerp(clipped_coverage, 1.0f, unclipped) *
           kkh_smoothstep(bald_from, bald_to, kkh_receded_depth(style->recession, direction));
}

static kkh_vec3 onto_parting(const kkh_style *style, kkh_vec3 middle)
{
    /* A side parting curves in towards the crown. */
    const float x = style->part_at * (0.75f + 0.4f * middle.z);
    const float rest = sqrtf(1.0f - x * x);
    return kkh_v3(x, middle.y * rest, middle.z * rest);
}

kkh_vec3 kkh_parting_at(const kkh_style *style, float t)
{
    return onto_parting(style, kkh_chart_polar(0.0f, kkh_lerp(0.172f, -0.088f, t)));
}

kkh_vec3 kkh_parting_nearest(const kkh_style *style, kkh_vec3 direction)
{
    kkh_vec3 middle = kkh_v3_unit(kkh_v3(0.0f, direction.y, direction.z));
    if (middle.z < KKH_PARTING_BACK.z || middle.y < KKH_PARTING_FRONT.y)
        middle = middle.z > 0.3f ? KKH_PARTING_FRONT : KKH_PARTING_BACK;
    return onto_parting(style, middle);
}

uint32_t kkh_section_centres(const kkh_style *style, const kkh_hairline *hairline, uint32_t wanted,
                             kkh_vec3 centres[KKH_MAX_SECTIONS])
{
    uint32_t count = 0;
    if (style->build != KKH_BUILD_ROPES) {
        for (; count < style->tie_count; count++)
            centres[count] = style->ties[count];
        return count;
    }
    /* Courses of bricks, each with a joint on the middle line. */
    wanted = wanted < KKH_MAX_SECTIONS ? wanted : KKH_MAX_SECTIONS;
    const float step = sqrtf(SCALP_AREA / (float)wanted) / (2.0f * KKH_PI);
    for (uint32_t course = 0; ((float)course + 0.6f) * step < 0.41f; course++) {
        const float polar = ((float)course + 0.6f) * step;
        const uint32_t bricks = 2 * (uint32_t)(0.5f * kkh_turn_sin(polar) / step + 0.5f);
        for (uint32_t i = 0; i < bricks; i++) {
            /* Those beside the parting are drawn in to it, or it would be a bare strip. */
            const float even = ((float)i + 0.5f) / (float)bricks;
            const float azimuth = even - (i == 0            ? 0.5f * even
                                          : i + 1 == bricks ? 0.5f * (even - 1.0f)
                                                            : 0.0f);
            /* A brick that the hairline cuts has its root in what is left. */
            const float edge = kkh_hairline_polar(azimuth) - 0.25f * step;
            const kkh_vec3 centre = kkh_chart_polar(azimuth, kkh_min(polar, edge));
            if (polar < edge + 0.3f * step && count < KKH_MAX_SECTIONS &&
                kkh_hairline_depth(hairline, kkh_chart_of(centre)) > 0.03f)
                centres[count++] = centre;
        }
    }
    return count;
}

kkh_vec3 kkh_row_direction(float across, float along)
{
    const float angle = across * ROW_FAN / (2.0f * KKH_PI);
    const kkh_vec3 out =
        kkh_v3_add_scaled(kkh_v3(kkh_turn_sin(angle), 0.0f, 0.0f), row_up, kkh_turn_cos(angle));
    /* The chord from the start at this heading, within the row's plane, meets the sphere again here. */
    const float heading = kkh_lerp(-0.13f, 0.25f, along);
    const kkh_vec3 ray =
        kkh_v3_add_scaled(kkh_v3_scale(out, kkh_turn_cos(heading)), row_axis, kkh_turn_sin(heading));
    return kkh_v3_unit(kkh_v3_add_scaled(row_start, ray, kkh_max(-2.0f * kkh_v3_dot(row_start, ray), 0.0f)));
}

float kkh_row_across(kkh_vec3 direction)
{
    return kkh_atan2(direction.x, kkh_v3_dot(kkh_v3_sub(direction, row_start), row_up)) / ROW_FAN;
}

float kkh_row_spacing(kkh_vec3 direction)
{
    return ROW_FAN * kkh_v3_length(kkh_v3_reject(kkh_v3_sub(direction, row_start), row_axis));
}

uint32_t kkh_row_count(const kkh_style *style)
{
    return (uint32_t)kkh_clamp(style->count, 2.0f, KKH_MAX_ROWS);
}
