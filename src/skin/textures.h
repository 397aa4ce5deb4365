/* The skin's textures, in MakeHuman's UV layout. They hold what is alike in every tone, as factors near 1:
 * lips, nails, creases, mottling and pores. */
#ifndef KKH_SKIN_TEXTURES_H
#define KKH_SKIN_TEXTURES_H

#include "skin/survey.h"

#define KKH_PLAIN_SKIN 0.92f /* the colour textures' mean on plain skin, in linear light */
#define KKH_LIP_TINT kkh_v3(0.84f, 0.57f, 0.62f) /* what the lips have in them, against that */

/* The normal map has the relief of a face of 90 at this fraction of its depth, which is about that of 20. */
#define KKH_OLDEST_RELIEF 8.0f

typedef struct kkh_skin_textures {
    kkh_image colour;
    kkh_image normal; /* without data in the distant set */
    kkh_image sheen;  /* occlusion in red and roughness in green */
} kkh_skin_textures;

/* From the wearer's cache. Distant levels of detail share a set of half the size, with no normal maps. */
kkh_status kkh_skin_textures_get(const kkh_wearer *wearer, const kkh_skin_survey *survey,
                                 const kkh_skin_textures **textures, kkh_error *error);

#endif
