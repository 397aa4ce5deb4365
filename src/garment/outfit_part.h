/* Cut garments as the parts of one person. */
#ifndef KKH_GARMENT_OUTFIT_PART_H
#define KKH_GARMENT_OUTFIT_PART_H

#include "garment/garment.h"

typedef struct kkh_worn_garment {
    const kkh_recipe *recipe;
    const char *key; /* as for kkh_garment_get */
    uint32_t pieces;
    int32_t layer;
    const char *name;       /* of its surface */
    uint32_t choice;        /* the look's garment whose colour it takes, or KKH_NONE for the recipe's */
    const kkh_print *print; /* NULL for the recipe's own fabric */
    float fit;              /* from -1 for close to 1 for loose */
    bool is_tucked;
    const kkh_cut_garment *garment; /* NULL until it is cut */
} kkh_worn_garment;

/* Adds a part for each, in this order: each lies over those before it. */
kkh_status kkh_outfit_add_parts(const kkh_wearer *wearer, const kkh_worn_garment *worn, uint32_t count,
                                kkh_parts *parts, kkh_error *error);

#endif
