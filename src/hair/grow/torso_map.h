/* What hanging hair falls over: how far forward and how far back the body and its clothes reach, as two
 * depth maps. Hollows are bridged and ledges get a ramp, so a strand that is kept outside one map slides
 * down that side of the shoulders. */
#ifndef KKH_HAIR_GROW_TORSO_MAP_H
#define KKH_HAIR_GROW_TORSO_MAP_H

#include "hair/grow/head.h"

enum {
    KKH_TORSO_COLUMNS = 33,
    KKH_TORSO_ROWS = 112
};

#define KKH_TORSO_NOTHING (-1000.0f) /* the reach where no body is */

typedef enum kkh_torso_side {
    KKH_TORSO_FRONT,
    KKH_TORSO_BACK
} kkh_torso_side;

typedef struct kkh_torso_map {
    kkh_vec3 origin; /* of the first column, the top row, and depth */
    float cell;
    float per_metre; /* cells */
    uint32_t rows;
    const kkh_wearer *wearer;
    /* Outward, in cells: the front's rows, the back's, and room for a load of four floats. */
    float reach[2 * KKH_TORSO_ROWS * KKH_TORSO_COLUMNS + 4];
} kkh_torso_map;

/* Starts with the bare body, down to where hair of this length can reach. */
void kkh_torso_map_begin(kkh_torso_map *torso, const kkh_head *head, const kkh_scalp *scalp,
                         const kkh_wearer *wearer, float length);
/* What is on the head, such as teeth, is left out. */
void kkh_torso_map_add_part(kkh_torso_map *torso, const kkh_head *head, const kkh_part *part,
                            const float *positions);
void kkh_torso_map_finish(kkh_torso_map *torso);

#endif
