/* How far hair may reach from the middle of the skull under the hats that are worn, in each direction of the
 * head's chart. A brim stands far from any skin, so heights above the skin cannot tell this. Grown and
 * modelled hair are both pressed by it. Offsets and reaches are in radii of the skull. */
#ifndef KKH_PART_HAT_MAP_H
#define KKH_PART_HAT_MAP_H

#include "part/head_chart.h"
#include "part/part.h"

enum {
    KKH_HAT_MAP_SIDE = 81
};

#define KKH_NO_HAT 100.0f
#define KKH_HAT_LINING                                                                                       \
    0.07f /* taken off, for the hat's thickness and the chords between the hair's vertices */

typedef struct kkh_hat_map {
    kkh_vec3 centre;
    float radius;
    bool has_hood;
    float reach[KKH_HAT_MAP_SIDE * KKH_HAT_MAP_SIDE];
    float hat[KKH_HAT_MAP_SIDE * KKH_HAT_MAP_SIDE]; /* the same, but KKH_NO_HAT where no hat is overhead */
} kkh_hat_map;

void kkh_hat_map_begin(kkh_hat_map *map, kkh_vec3 centre, float radius);
void kkh_hat_map_add(kkh_hat_map *map, const kkh_part *hat, const float *positions);
/* Spreads the reach past the hats' edges, so that hair leaves them gradually. */
void kkh_hat_map_finish(kkh_hat_map *map);

static inline kkh_vec3 kkh_hat_map_offset(const kkh_hat_map *map, kkh_vec3 position)
{
    return kkh_v3_scale(kkh_v3_sub(position, map->centre), 1.0f / map->radius);
}

/* Whether a point of a hat lies so far down behind the neck that the hat is a hood. */
static inline bool kkh_is_on_hood(kkh_vec3 offset)
{
    return offset.y < -1.4f && offset.z < -0.5f && fabsf(offset.x) < 0.5f;
}

static inline kkh_chart_cell kkh_hat_map_cell(kkh_vec3 offset)
{
    return kkh_chart_cell_of(kkh_chart_of(kkh_v3_unit(offset)), KKH_HAT_MAP_SIDE);
}

static inline bool kkh_hat_map_covers(const kkh_hat_map *map, kkh_vec3 offset)
{
    return map->hat[kkh_chart_nearest(kkh_hat_map_cell(offset), KKH_HAT_MAP_SIDE)] != KKH_NO_HAT;
}

#endif
