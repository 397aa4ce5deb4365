/* Which controls and options are listed: for a tab, for a search, and for the person as they are. */
#ifndef KKH_CREATOR_SEARCH_H
#define KKH_CREATOR_SEARCH_H

#include "creator/creator.h"

/* Whether a slider's twin has a row of its own: mirroring is off, or would hide that the two differ. */
bool kkh_sides_are_apart(const kkh_creator *creator, const kkh_binding *slider);

#endif
