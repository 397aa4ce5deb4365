/* The skin's pictures, in MakeHuman's UV layout. They hold what is alike in every tone, as factors near 1:
 * lips, nails, creases, mottling and pores. */
#ifndef KKH_SKIN_PICTURES_H
#define KKH_SKIN_PICTURES_H

#include "face/mesh.h"

#define KKH_PLAIN_SKIN 0.92f /* the colour pictures' mean on plain skin, in linear light */

typedef enum kkh_skin_age {
    KKH_SKIN_SMOOTH,
    KKH_SKIN_LINED,
    KKH_SKIN_AGES
} kkh_skin_age;

typedef struct kkh_skin_pictures {
    kkh_image colours[KKH_SKIN_AGES];
    kkh_image normals[KKH_SKIN_AGES];
    kkh_image sheen; /* occlusion in red and roughness in green */
} kkh_skin_pictures;

/* False if memory ran out. */
bool kkh_skin_pictures_draw(kkh_arena *arena, const kkh_face_survey *survey, kkh_skin_pictures *pictures);

/* How deep the creases and wrinkles are at a site at each age, in millimetres. */
void kkh_skin_lines(const kkh_site *site, float depths[KKH_SKIN_AGES]);

/* 1 on the red of the lips, which narrows to the mouth's corners. */
static inline float kkh_lip_share(const kkh_site *site)
{
    const float edge = kkh_lerp(7.15f, 4.6f, kkh_smoothstep(13.0f, 24.5f, fabsf(site->at.x)));
    return kkh_smoothstep(edge + 0.65f, edge - 0.75f, site->lip_ring);
}

static inline float kkh_nail_share(const kkh_site *site)
{
    return kkh_smoothstep(1.6f, 0.6f, site->nail_ring);
}

#endif
