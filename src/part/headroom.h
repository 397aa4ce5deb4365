/* How far modelled hair may reach from the middle of the skull, in each direction, under the hats that are
 * worn now. A brim stands far from any skin, so heights above the skin cannot tell this. */
#ifndef KKH_PART_HEADROOM_H
#define KKH_PART_HEADROOM_H

#include "part/skin_map.h"

enum {
    KKH_HEADROOM_SIDE = 96
};

typedef struct kkh_headroom {
    kkh_vec3 centre;
    float size; /* of the head, beside the reference's */
    float reach[KKH_HEADROOM_SIDE * KKH_HEADROOM_SIDE];
    bool under_hat[KKH_HEADROOM_SIDE * KKH_HEADROOM_SIDE];
} kkh_headroom;

bool kkh_part_is_hat(const kkh_part *part);

/* The hats among `parts` must have been fitted. No allocation. */
void kkh_headroom_measure(kkh_headroom *room, const kkh_skin_map *map, const kkh_body *body,
                          const kkh_parts *parts);

/* The point, or the place under the hat that it is pressed to. It stays above `scalp`, the drawn skin
 * below it, which may be NULL. */
kkh_vec3 kkh_headroom_press(const kkh_headroom *room, kkh_vec3 point, const kkh_vec3 *scalp);

#endif
