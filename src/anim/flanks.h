/* Keeping the arms out of a body that is wider than the one that the clip was made on. */
#ifndef KKH_ANIM_FLANKS_H
#define KKH_ANIM_FLANKS_H

#include "anim/puppet.h"

enum {
    KKH_FLANK_SLICES = 16
};

typedef struct kkh_flank_slice {
    float half_width;
    float back;
    float front;
} kkh_flank_slice;

/* The trunk and thighs at rest, in level slices from the knees to the shoulders, measured from the hips. */
typedef struct kkh_flanks {
    kkh_flank_slice slices[KKH_FLANK_SLICES];
    float bottom;
    float slice_height;
    float forearm_radius;
} kkh_flanks;

void kkh_flanks_measure(kkh_flanks *flanks, const kkh_figure *figure, const kkh_body *body);

/* Swings each arm of the posed puppet out by as much as it needs. */
void kkh_flanks_spread_arms(const kkh_flanks *flanks, kkh_puppet *puppet);

#endif
