/* The mannequin: a reference body made ready for cutting. Its skin is one welded cloth whose points know
 * their gauges and their places on the dress form. */
#ifndef KKH_GARMENT_MANNEQUIN_MANNEQUIN_H
#define KKH_GARMENT_MANNEQUIN_MANNEQUIN_H

#include "garment/cloth/cloth.h"
#include "part/part.h"

#define KKH_NECK_LEAN 0.45f /* how far a line around the neck falls for each metre forward */

typedef struct kkh_mannequin {
    kkh_cloth cloth; /* positions are smoothed, and each point's `skin` is not */
    kkh_form_plan plan;
    /* What the plan's and the points' indices of skin refer to. A pack's people change shape, so for them it
     * is the body's vertices; any other body keeps its shape, and may need more points than it has. */
    kkh_oriented_points skin;
    uint32_t skin_count;
    bool changes_shape;
    /* A body that is not the pack's has a shrink wrap after its own points and triangles. Tops and trousers
     * are cut from that.
     */
    uint32_t own_point_count, own_triangle_count;
    uint32_t *wrap_of;          /* the wrap's point nearest to each of its own; NULL if there is no wrap */
    uint32_t *point_of_vertex;  /* KKH_NONE for the head */
    const uint64_t *form_reads; /* a bit for each block of skin that the form is measured from */

    kkh_vec3 joints[KKH_TUBES][KKH_LANDMARKS_PER_TUBE]; /* where the landmarks are */
    float middle;                                       /* the x of the body's plane of symmetry */
    float neck_half_width, neck_half_depth, neck_z;
    float shoulder_half_width;
} kkh_mannequin;

/* From the wearer's cache. */
kkh_status kkh_mannequin_get(const kkh_wearer *wearer, const kkh_mannequin **mannequin, kkh_error *error);

float kkh_mannequin_height_of_level(const kkh_mannequin *mannequin, float level);

/* The leg or arm that a point belongs to, or is nearest to. */
static inline kkh_tube kkh_point_limb(const kkh_cloth_point *point)
{
    const bool left = point->values[KKH_POINT_SIDE] >= 0.0f;
    if (point->values[KKH_GAUGE_SLEEVE] > 0.25f)
        return left ? KKH_TUBE_LEFT_ARM : KKH_TUBE_RIGHT_ARM;
    return left ? KKH_TUBE_LEFT_LEG : KKH_TUBE_RIGHT_LEG;
}

#endif
