/* Which zones of the body an asset keeps from view. Many have no delete_verts, so their shape counts too. */
#ifndef KKH_MAKEHUMAN_COVER_H
#define KKH_MAKEHUMAN_COVER_H

#include "makehuman/bind.h"

/* Fills bound->hidden_samples from the rest of it. */
void kkh_asset_find_hidden_samples(const kkh_body *reference, const kkh_asset_base *base,
                                   kkh_bound_asset *bound);

/* Whether it lies under the feet, as a shoe does and a long gown does not. */
bool kkh_asset_has_soles(const kkh_asset_base *base, const kkh_bound_asset *bound);

#endif
