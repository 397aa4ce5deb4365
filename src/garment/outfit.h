/* What a look wears from recipes: its garments, and the base layer wherever they leave it bare. */
#ifndef KKH_GARMENT_OUTFIT_H
#define KKH_GARMENT_OUTFIT_H

#include "part/part.h"

/* A kkh_part_maker. The parts are added from the innermost out, and must be fitted in that order. */
kkh_status kkh_outfit_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error);

#endif
