/* Presses grown hair under a hat. */
#ifndef KKH_HAIR_GROW_HAT_H
#define KKH_HAIR_GROW_HAT_H

#include "hair/grow/cap.h"
#include "hair/grow/groom.h"

/* Moves the groom inside whichever of the parts covers the top of the head, and trims the cap there. False if
 * memory ran out. */
bool kkh_press_under_hats(kkh_grower *grower, kkh_cap *cap, const kkh_parts *parts);

/* Whether a hat also wraps the back of the neck, so that no hair can hang there. */
bool kkh_parts_include_hood(const kkh_scalp *scalp, const kkh_parts *parts);

#endif
