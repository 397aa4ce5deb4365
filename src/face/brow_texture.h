/* The texture of brows and lashes, drawn hair by hair in white, with their coverage in its alpha.
 *
 * Each comes in two layers. Everyone has the first, and the second fades in by its vertices' alpha: it makes
 * brows heavier and lashes longer. */
#ifndef KKH_FACE_BROW_TEXTURE_H
#define KKH_FACE_BROW_TEXTURE_H

#include "face/art.h"

#include <kkhuman/body.h>

/* Bounds on the brows' hairs, by the skin coordinates `across` and y. */
#define KKH_BROW_INNER 7.0f
#define KKH_BROW_OUTER 60.0f
#define KKH_BROW_BOTTOM 7.0f
#define KKH_BROW_TOP 25.0f

/* A small one has half the sides. */
kkh_status kkh_brow_texture_get(kkh_cache *cache, bool is_small, const kkh_image **texture, kkh_error *error);

void kkh_brow_uv(size_t layer, float across, float y, float uv[2]);

/* The y on the plain brow that shows at this place on one of this shape. */
float kkh_brow_unshape(const kkh_brow_shape *shape, float across, float y);

typedef enum kkh_lash_row {
    KKH_LASHES_UPPER,
    KKH_LASHES_LONG, /* the upper ones' second layer */
    KKH_LASHES_LOWER,
    KKH_LASH_ROWS
} kkh_lash_row;

/* `along` the lid from the nose's side, and `out` from the roots, both 0 to 1. */
void kkh_lash_uv(kkh_lash_row row, float along, float out, float uv[2]);

#endif
