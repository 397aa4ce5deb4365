/* A garment as it is cached: cut once on the reference body, and bound so that it fits any shape of it. */
#ifndef KKH_GARMENT_GARMENT_H
#define KKH_GARMENT_GARMENT_H

#include "garment/cut/cut.h"

enum {
    KKH_ALL_PIECES = (1 << KKH_RECIPE_PIECES) - 1,
    KKH_PAINTS = 1 + KKH_RECIPE_DETAILS + KKH_RECIPE_BUTTON_ROWS
};

typedef struct kkh_cut_garment {
    kkh_recipe recipe;
    kkh_part part;  /* all that does not change: its mesh, layer and covers */
    uint32_t zones; /* the kkh_asset_zone bits that it hides */

    kkh_drape drapes[KKH_TUBES];
    uint32_t node_count;
    const kkh_bind_block *blocks;
    const kkh_bind_term *terms;
    const uint64_t *skin_reads; /* a bit for each block of skin that its vertices follow */

    const uint8_t *paints; /* for each vertex */
    const uint8_t *shades;
} kkh_cut_garment;

/* The recipe's `pieces`, a bit for each, at the wearer's level of detail. `key` tells recipes apart. */
kkh_status kkh_garment_get(const kkh_wearer *wearer, const kkh_recipe *recipe, const char *key,
                           uint32_t pieces, const kkh_cut_garment **garment, kkh_error *error);

/* Turns finished cloth into the garment's vertices, triangles and binding, which go into `arena`. */
kkh_status kkh_garment_bind(const kkh_cutting *cutting, const kkh_wearer *wearer, const kkh_cloth *cloth,
                            kkh_arena *arena, kkh_cut_garment *garment, kkh_error *error);

/* Writes every tube's nodes. */
void kkh_garment_drape(const kkh_cut_garment *garment, kkh_form *form, const kkh_cloth_kernels *kernels,
                       float *positions, float *normals);

/* Sets the material's images to the fabric's, which repeat every KKH_FABRIC_REPEAT metres. */
kkh_status kkh_fabric_apply(kkh_cache *cache, const kkh_recipe *recipe, kkh_material *material,
                            kkh_error *error);

#define KKH_FABRIC_REPEAT 0.32f

#endif
