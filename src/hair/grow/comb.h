/* Combing: the path of one strand from its root to its tip. */
#ifndef KKH_HAIR_GROW_COMB_H
#define KKH_HAIR_GROW_COMB_H

#include "hair/grow/groom.h"
#include "hair/style/layout.h"

typedef struct kkh_strand {
    kkh_vec3 root;
    kkh_vec3 flow; /* there */
    float length;
    float layer;     /* from 0, against the skin, to 1, outermost */
    float clearance; /* what its own thickness needs */
    float flatness;  /* the fraction of the style's lift that it lacks */
    float stray;     /* how far it turns from the flow, in radians */
} kkh_strand;

/* The length that the cut leaves at a root. */
float kkh_comb_length(const kkh_grower *grower, kkh_vec3 root);

/* The layer that hair from a root lies in: higher roots lie over lower ones. */
float kkh_comb_layer(const kkh_style *style, kkh_vec3 root);

/* Fills a guide for each strand, one after another. */
void kkh_comb_strands(const kkh_grower *grower, const kkh_strand *strands, uint32_t count,
                      kkh_guide_point *points);

/* Lets a strand hang from points[first - 1], which it leaves along `heading`, by steps of `step`. */
void kkh_comb_fall(const kkh_grower *grower, const kkh_strand *strand, kkh_vec3 heading, float step,
                   kkh_guide_point *points, uint32_t first);

/* Moves a hanging point out of the body and clothes, towards the side that it is on. */
void kkh_comb_clear(const kkh_grower *grower, float clearance, kkh_guide_point *point);

/* Lays points[0] to points[last] flat on the scalp, from one direction to another. */
void kkh_comb_gather(const kkh_grower *grower, kkh_vec3 from, kkh_vec3 to, kkh_guide_point *points,
                     uint32_t last);

#endif
