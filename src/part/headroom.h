/* Pressing modelled hair under the hats that are worn now. */
#ifndef KKH_PART_HEADROOM_H
#define KKH_PART_HEADROOM_H

#include "part/hat_map.h"
#include "part/skin_map.h"

bool kkh_part_is_hat(const kkh_part *part);

/* The hats among `parts` must have been fitted. No allocation. */
void kkh_headroom_measure(kkh_hat_map *room, const kkh_skin_map *map, const kkh_body *body,
                          const kkh_parts *parts);

/* The point, or the place under the hat that it is pressed to. It stays above `scalp`, the drawn skin
 * below it, which may be NULL. What would hang below a hood is tucked into the neck. */
kkh_vec3 kkh_headroom_press(const kkh_hat_map *room, kkh_vec3 point, const kkh_vec3 *scalp);

#endif
