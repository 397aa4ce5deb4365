/* Flat coordinates on each area of the reference body, in the survey's millimetres. Seen from outside on the
 * body's left, x runs to the right and y up. The right side is the left's mirror image. */
#ifndef KKH_SKIN_MARKS_AREAS_H
#define KKH_SKIN_MARKS_AREAS_H

#include "skin/marks/mark.h"
#include "skin/survey.h"

typedef struct kkh_area_point {
    float x, y; /* x is KKH_OFF_AREA for a vertex that lies elsewhere */
} kkh_area_point;

#define KKH_OFF_AREA 1e9f

/* Writes one for each of the pack's vertices. */
void kkh_area_unwrap(const kkh_skin_survey *survey, kkh_mark_area area, bool on_right,
                     kkh_area_point *points);

/* A triangle that is wider than this in x lies across the seam of an area that wraps round. */
float kkh_area_widest(kkh_mark_area area);

/* How far the triangles under a mark may overhang its picture. */
float kkh_mark_margin(const kkh_mark *mark);

#endif
