/* Solid lengths of loose hair, which wear the texture of its cards: a plait's strands, a bun's core, a band.
 */
#ifndef KKH_HAIR_GROW_TUBE_H
#define KKH_HAIR_GROW_TUBE_H

#include "hair/grow/groom.h"

typedef struct kkh_tube_ring {
    kkh_guide_frame frame;
    float radius;
    float v; /* down the texture, which is solid between KKH_SOLID_TOP and KKH_SOLID_BOTTOM */
    kkh_hair_binding binding;
} kkh_tube_ring;

/* Adds sides + 1 vertices, for kkh_groom_sheet to join. */
void kkh_tube_add_ring(kkh_groom *groom, const kkh_tube_ring *ring, uint32_t sides);

/* Runs to and fro over the solid part of the texture, once for each 1 of `distance`. */
float kkh_tube_solid_v(float distance);

#endif
