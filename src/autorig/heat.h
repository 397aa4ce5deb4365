/* Heat that spreads over a surface from sources that hold it: (L + H) w = H p, after Baran and Popovic 2007.
 * All channels are solved at once by aggregation multigrid, in time linear in the points. */
#ifndef KKH_AUTORIG_HEAT_H
#define KKH_AUTORIG_HEAT_H

#include "autorig/welded.h"

enum {
    KKH_HEAT_CHANNELS = 40
};

typedef struct kkh_heat {
    float of[KKH_HEAT_CHANNELS];
} kkh_heat;

/* A way for heat between a point and a place on another piece's triangle. */
typedef struct kkh_tie {
    uint32_t point;
    uint32_t corners[3];
    float shares[3];
    float strength;
    float closeness; /* from 0 to 1 */
} kkh_tie;

typedef struct kkh_ties {
    uint32_t count;
    kkh_tie *items;
} kkh_ties;

/* Each point is drawn to 1 in its channel and to 0 in the others, with a positive strength. Returns each
 * point's heat, or NULL when out of memory. */
kkh_heat *kkh_spread_heat(const kkh_triangles *triangles, const kkh_ties *ties, uint32_t point_count,
                          const uint8_t *channels, const float *strengths, kkh_arena *arena);

#endif
