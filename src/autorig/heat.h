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

/* Each point is drawn to 1 in its channel and to 0 in the others, with a positive strength. Returns each
 * point's heat, or NULL when out of memory. */
kkh_heat *kkh_spread_heat(const kkh_triangles *triangles, uint32_t point_count, const uint8_t *channels,
                          const float *strengths, kkh_arena *arena);

#endif
