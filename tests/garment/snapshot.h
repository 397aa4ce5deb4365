/* What a player sees of a body: for each pixel, whether the nearest triangle is skin, cloth or the inside of
 * one. */
#ifndef KKH_TESTS_SNAPSHOT_H
#define KKH_TESTS_SNAPSHOT_H

#include "support/support.h"

typedef struct snapshot_tally {
    uint64_t cloth; /* pixels */
    uint64_t holes; /* where the back of a one-sided triangle is nearest, so that a game would draw what is
                       beyond */
    uint64_t pokes; /* of skin or an inner garment, where `expected` has something over it all around */
} snapshot_tally;

/* Looks from the front, the back and two quarters, in pixels of 6 mm. `expected` may be NULL. */
void snapshot_count(const kkh_body *body, const kkh_body *expected, snapshot_tally *sum);

#endif
