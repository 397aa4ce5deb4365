/* Under 18, what lies over the body must be visibly not the skin's colour. */
#ifndef KKH_PART_CONTRAST_H
#define KKH_PART_CONTRAST_H

#include "part/coverage.h"

typedef enum kkh_recolouring {
    KKH_COLOUR_KEPT,
    KKH_COLOUR_TINTED,
    KKH_COLOUR_FLATTENED /* no tint was enough, so its image and its vertices' colours are gone too */
} kkh_recolouring;

/* Judges the colours that are drawn: the material's, times its image's, times the vertices'. `material`
 * starts as the part's, `colours` are its vertices' and `skin` is in linear light. No allocation. */
kkh_recolouring kkh_keep_apart_from_skin(const kkh_part *part, kkh_vec3 skin, kkh_material *material,
                                         uint8_t *colours);

#endif
