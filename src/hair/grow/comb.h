/* Combing: the path of one strand from its root to its tip. */
#ifndef KKH_HAIR_GROW_COMB_H
#define KKH_HAIR_GROW_COMB_H

#include "base/kernel.h"
#include "hair/grow/groom.h"
#include "hair/style/layout.h"

#define KKH_ROOT_HEIGHT 0.0015f /* metres over the skin */

/* The kernel loads it as two runs of four floats. */
typedef struct kkh_strand {
    kkh_vec3 root;
    float length;
    float layer;     /* from 0, against the skin, to 1, outermost */
    float clearance; /* what its own thickness needs */
    float flatness;  /* the fraction of the style's lift that it lacks */
    float stray;     /* how far it turns from the flow, in radians */
} kkh_strand;

/* The length that the cut leaves at a root. */
float kkh_comb_length(const kkh_grower *grower, kkh_vec3 root);

/* The layer that hair lies in, by its root's offset from the parting: nearer roots lie over farther ones. */
float kkh_comb_layer(kkh_vec3 from_parting);

/* Both work on one guide for each strand, one after another, and may overwrite up to KKH_BLOCK more. */
typedef struct kkh_comb_kernels {
    /* Fills the guides. If `placed` is not 0, they start with so many points, at least 2, and a strand's
     * length hangs from those. */
    void (*comb)(const kkh_grower *grower, const kkh_strand *strands, uint32_t count, uint32_t placed,
                 kkh_guide_point *guides);
    /* Draws each guide towards its leader's, more and more on the way to the tip. A leader leads itself. */
    void (*clump)(const kkh_grower *grower, const kkh_strand *strands, const uint32_t *leaders,
                  uint32_t count, kkh_guide_point *guides);
} kkh_comb_kernels;

KKH_DECLARE_WIDE(kkh_comb_kernels, kkh_comber);

/* Lays points[0] to points[last] flat on the scalp, from one direction to another. */
void kkh_comb_gather(const kkh_grower *grower, kkh_vec3 from, kkh_vec3 to, kkh_guide_point *points,
                     uint32_t last);

#endif
