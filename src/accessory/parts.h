/* Accessories on one person. */
#ifndef KKH_ACCESSORY_PARTS_H
#define KKH_ACCESSORY_PARTS_H

#include "accessory/choose.h"

/* Adds a part for each finish of each. They lie over the cloth that is in `parts` already, and read its
 * positions in every fit, so `parts` must stay where it is. */
kkh_status kkh_accessory_parts(const kkh_wearer *wearer, const kkh_worn_accessories *worn, kkh_parts *parts,
                               kkh_error *error);

#endif
