/* Carrying a mesh from the humanoid that it was made for to another. */
#ifndef KKH_FITTED_CARRY_CARRY_H
#define KKH_FITTED_CARRY_CARRY_H

#include "fitted/carry/scan.h"

/* Moves the points through the two skeletons, then by the difference between the two skins where `from` has
 * any, and then out of the new skin. They end in the scan's space. False if memory ran out. */
bool kkh_carry(const kkh_allocator *allocator, kkh_point_mesh *mesh, uint32_t slot, const kkh_physique *from,
               const kkh_body_scan *to);

/* Scales and shifts hair, a beard or a hat that is roughly in place, until it lies just outside the head.
 * False if memory ran out. */
bool kkh_seat_on_head(const kkh_allocator *allocator, kkh_point_mesh *mesh, uint32_t slot, bool may_shrink,
                      const kkh_body_scan *body);

#endif
