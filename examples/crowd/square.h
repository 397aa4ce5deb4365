/* The scenery: paving, a monument and a ring of houses, as one body with no rig. */
#ifndef CROWD_SQUARE_H
#define CROWD_SQUARE_H

#include <kkhuman/body.h>

enum {
    SQUARE_HOUSES = 36,
    SQUARE_QUADS = 1 + 5 * (SQUARE_HOUSES + 3),
    SQUARE_TILE = 64
};

typedef struct crowd_square {
    kkh_body body;
    float positions[4 * SQUARE_QUADS][3];
    float normals[4 * SQUARE_QUADS][3];
    float uvs[4 * SQUARE_QUADS][2];
    uint8_t colours[4 * SQUARE_QUADS][4];
    uint32_t indices[6 * SQUARE_QUADS];
    uint8_t pixels[2][SQUARE_TILE * SQUARE_TILE][4];
    kkh_image images[2];
    kkh_material materials[2];
    kkh_surface surfaces[2];
} crowd_square;

/* The body points into the struct, so do not move it afterwards. */
void crowd_square_build(crowd_square *square);

#endif
