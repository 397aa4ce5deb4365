/* Dropping the skin that clothes hide, a run of triangles at a time. Nearly every run is all drawn or all
 * hidden, which a few words of the hidden set can tell. */
#ifndef KKH_HUMAN_SKIN_PATCHES_H
#define KKH_HUMAN_SKIN_PATCHES_H

#include "part/layering.h"

typedef struct kkh_skin_patches kkh_skin_patches;

/* For the skin's triangles at the level of a wearer with a pack, once trimmed, from its cache. */
kkh_status kkh_skin_patches_get(const kkh_layering *layering, kkh_index_list skin,
                                const kkh_skin_patches **patches, kkh_error *error);

/* Writes the triangles that are not wholly hidden, and returns the count of indices. */
uint32_t kkh_drop_hidden_skin(kkh_index_list skin, const kkh_skin_patches *patches,
                              const kkh_layering *layering, uint32_t *to);

#endif
