/* Cut garments as the parts of one person. */
#ifndef KKH_GARMENT_OUTFIT_PART_H
#define KKH_GARMENT_OUTFIT_PART_H

#include "garment/garment.h"

typedef struct kkh_worn_garment {
    const kkh_recipe *recipe;
    const char *key; /* as for kkh_garment_get */
    uint32_t pieces;
    int32_t layer;
    const char *name; /* of its surface */
    uint32_t choice;  /* the look's garment whose colour it takes, or KKH_NONE for the recipe's */
    /* NULL until it is cut. */
    const kkh_cut_garment *garment;
    const kkh_part *part; /* the garment's, with its coverage */
} kkh_worn_garment;

/* Cuts it and measures what it covers, or finds both in the wearer's cache. */
kkh_status kkh_worn_garment_cut(const kkh_wearer *wearer, kkh_worn_garment *worn, kkh_error *error);

/* Adds a part for each, in this order: each lies over those before it. */
kkh_status kkh_outfit_add_parts(const kkh_wearer *wearer, const kkh_worn_garment *worn, uint32_t count,
                                kkh_parts *parts, kkh_error *error);

#endif
