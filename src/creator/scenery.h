/* The lights and backdrops of assets/creator/scenery.json. */
#ifndef KKH_CREATOR_SCENERY_H
#define KKH_CREATOR_SCENERY_H

#include "creator/creator.h"

/* Running out of memory is left in the creator's arena. */
void kkh_scenery_read(kkh_creator *creator, const cJSON *root);

#endif
