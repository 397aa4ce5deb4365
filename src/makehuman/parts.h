/* MakeHuman's assets, as parts. */
#ifndef KKH_MAKEHUMAN_PARTS_H
#define KKH_MAKEHUMAN_PARTS_H

#include "part/part.h"

/* Adds what the look names and the catalogue in the wearer's options has. It reports what is broken, and the
 * look's slots that are missing; missing garments and hair are for the wardrobe and src/hair to report. */
kkh_status kkh_asset_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                           kkh_error *error);

#endif
