/* A pattern in one person's colours, as a garment's tiling image. */
#ifndef KKH_GARMENT_PRINT_H
#define KKH_GARMENT_PRINT_H

#include "base/arena.h"
#include "base/maths.h"
#include "garment/recipe/prints.h"

#include <kkhuman/body.h>

typedef struct kkh_printed_cloth {
    const kkh_print *print;
    const kkh_image *weave; /* grey, and of the image's size; or NULL */
    kkh_image image;
    uint8_t *pixels;
} kkh_printed_cloth;

/* `weave` is from kkh_fabric_apply, or NULL. False if memory ran out. */
bool kkh_printed_cloth_make(kkh_arena *arena, const kkh_print *print, const kkh_image *weave, uint32_t lod,
                            kkh_printed_cloth *cloth);

/* Draws the image from the ground's colour and two inks, in linear light. Returns the colour that it must be
 * multiplied by. No allocation. */
kkh_vec3 kkh_printed_cloth_draw(kkh_printed_cloth *cloth, const kkh_vec3 inks[3]);

/* What a print takes for a colour that the look leaves open: 1 stands out from the ground, and 2 lies
 * between.
 */
kkh_vec3 kkh_usual_ink(kkh_vec3 ground, uint32_t ink);

/* The column (axis 0) or the row of a texel that is left white, for what is sewn on over the print. */
uint32_t kkh_printed_cloth_blank(const kkh_printed_cloth *cloth, size_t axis);

#endif
