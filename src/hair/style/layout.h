/* Where partings, sections, rows and fades lie on the sphere. The cap's texture and the strands both follow
 * it. */
#ifndef KKH_HAIR_STYLE_LAYOUT_H
#define KKH_HAIR_STYLE_LAYOUT_H

#include "hair/style/chart.h"
#include "hair/style/style.h"

enum {
    KKH_MAX_SECTIONS = 256,
    KKH_MAX_ROWS = 32
};

/* The parting's ends, on the middle line. */
#define KKH_PARTING_FRONT ((kkh_vec3){0.0f, 0.3f, 0.954f})
#define KKH_PARTING_BACK ((kkh_vec3){0.0f, 0.85f, -0.527f})

/* The parting runs from the forehead, at 0, to the crown, at 1. */
kkh_vec3 kkh_parting_at(const kkh_style *style, float t);
kkh_vec3 kkh_parting_nearest(const kkh_style *style, kkh_vec3 direction);

/* The middles of the sections that hair is gathered in, for ropes, knots and a puff. Returns their count. */
uint32_t kkh_section_centres(const kkh_style *style, const kkh_hairline *hairline, uint32_t wanted,
                             kkh_vec3 centres[KKH_MAX_SECTIONS]);

/* Cornrows lie in planes that fan out from a line through the nose and the back of the neck. `across` is
 * -1 above the right ear and 1 above the left, and `along` runs from 0 at the nose to 1 under the nape. */
kkh_vec3 kkh_row_direction(float across, float along);
float kkh_row_across(kkh_vec3 direction);
float kkh_row_spacing(kkh_vec3 direction); /* in radians for each unit of `across` */
uint32_t kkh_row_count(const kkh_style *style);

/* Below this height on the sphere a fade leaves only stubble, which the cap shows. */
static inline float kkh_fade_line(const kkh_style *style)
{
    return style->fade > 0.0f ? kkh_lerp(-0.5f, 0.5f, style->fade) : -1.0f;
}

/* How far inside what an undercut or a strip leaves a direction is, in about radians; negative where it is
 * clipped. */
static inline float kkh_unclipped_depth(const kkh_style *style, kkh_vec3 direction)
{
    /* An undercut's line drops a little towards the back. */
    const float above =
        style->undercut > 0.0f ? direction.y - (0.9f * style->undercut - 0.3f) - 0.15f * direction.z : 1.0f;
    return kkh_min(above, style->strip < 1.0f ? style->strip - fabsf(direction.x) : 1.0f);
}

/* Likewise for what a receding hairline leaves, up to 1. */
float kkh_receded_depth(float recession, kkh_vec3 direction);

/* How much of the scalp is left hidden by clipping and baldness, from 0 to 1. */
float kkh_cap_coverage(const kkh_style *style, kkh_vec3 direction);

/* Whether hair longer than stubble grows at a direction inside the hairline. */
static inline bool kkh_grows_at(const kkh_style *style, kkh_vec3 direction)
{
    return direction.y >= kkh_fade_line(style) && kkh_unclipped_depth(style, direction) > 0.03f &&
           (style->recession == 0.0f || kkh_receded_depth(style->recession, direction) > 0.0f);
}

#endif
