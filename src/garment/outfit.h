/* What a look wears from recipes: its garments, and the base layer wherever they leave it bare. */
#ifndef KKH_GARMENT_OUTFIT_H
#define KKH_GARMENT_OUTFIT_H

#include "part/part.h"

/* A kkh_part_maker. The parts are added from the innermost out, and must be fitted in that order. */
kkh_status kkh_outfit_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error);

/* The kkh_garment_slot of the recipe or accessory that would be made for this name, or KKH_NONE. */
kkh_status kkh_outfit_slot_of(const kkh_wearer *wearer, const char *name, uint32_t *slot, kkh_error *error);

void kkh_note_displaced(const kkh_wearer *wearer, const char *name, const char *rival);

#endif
