/* From slider values to the weights of targets, by MakeHuman's rules. */
#ifndef KKH_SHAPE_WEIGHTS_H
#define KKH_SHAPE_WEIGHTS_H

#include "pack/pack.h"

enum {
    KKH_WEIGHT_ONE = 1 << 16 /* weights are fixed point, so that their sums are exact in any order */
};

typedef void kkh_weight_listener(void *user, uint32_t target, int32_t change);

/* Tells of each target whose weight differs between two sets of values. With NULL for `from`, every weight
 * starts at 0. */
void kkh_weight_changes(const kkh_pack *pack, const float *from, const float *to, kkh_weight_listener *listen,
                        void *user);

#endif
