/* Heat diffusion over a surface, from fixed sources: (L + H) w = H p, after Baran and Popovic 2007.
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

/* Joins a point of an outer layer to the place under it on another piece, so that heat passes between them.
 */
typedef struct kkh_layer_link {
    uint32_t point;
    uint32_t corners[3];
    float shares[3];
    float strength;
    float closeness; /* from 0 to 1 */
} kkh_layer_link;

typedef struct kkh_layer_links {
    uint32_t count;
    kkh_layer_link *items;
} kkh_layer_links;

/* Each point is drawn to 1 in its channel and to 0 in the others, with a positive strength. Returns each
 * point's heat, or NULL when out of memory. */
kkh_heat *kkh_spread_heat(const kkh_triangles *triangles, const kkh_layer_links *layer_links,
                          uint32_t point_count, const uint8_t *channels, const float *strengths,
                          kkh_arena *arena);

#endif
