/* A mark's image: its picture in the middle of a clear margin. Images repeat, so a triangle may overhang the
 * picture by the whole margin on any side before it meets the next copy. */
#ifndef KKH_SKIN_MARKS_PICTURE_H
#define KKH_SKIN_MARKS_PICTURE_H

#include "skin/marks/mark.h"

#include <kkhuman/body.h>

enum {
    KKH_MARK_MAX_PNG_SIDE = 4096,
    KKH_MARK_MAX_SIDE = 1024 /* of the image that is made of a PNG */
};

typedef struct kkh_mark_picture {
    kkh_image image;
    float extent[2]; /* of the image, in millimetres */
    kkh_vec3 mean;   /* of its colours, in linear light */
} kkh_mark_picture;

/* Makes a clear image of at least so many texels, or KKH_MARK_MAX_SIDE. NULL if memory ran out. */
uint8_t *kkh_mark_picture_start(kkh_arena *arena, const kkh_mark *mark, const float texels_to_millimetre[2],
                                kkh_mark_picture *picture);

kkh_status kkh_mark_picture_from_png(kkh_arena *arena, const kkh_mark *mark, kkh_bytes png,
                                     kkh_mark_picture *picture, kkh_error *error);

/* From the "layers" of a built-in mark. */
/* `fineness` scales its texels to a millimetre. */
kkh_status kkh_mark_picture_draw(kkh_arena *arena, const kkh_mark *mark, float fineness,
                                 kkh_mark_picture *picture, kkh_error *error);

#endif
