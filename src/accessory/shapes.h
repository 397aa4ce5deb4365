/* The generators. Each makes one piece as a grid of vertices, in a site's millimetres. */
#ifndef KKH_ACCESSORY_SHAPES_H
#define KKH_ACCESSORY_SHAPES_H

#include "accessory/site.h"

typedef struct kkh_piece_vertex {
    kkh_vec3 position, normal;
    kkh_vec3 foot; /* the place whose nearby skin it follows */
    float uv[2];   /* in millimetres along the piece */
    float shade;
    uint8_t colour; /* from 0 */
    const kkh_accessory_piece *piece;
} kkh_piece_vertex;

/* Start from zeros, with room for KKH_ACCESSORY_MAX_VERTICES vertices and six indices for each. */
typedef struct kkh_piece_mesh {
    uint32_t vertex_count, index_count;
    kkh_piece_vertex *vertices;
    uint32_t *indices;
} kkh_piece_mesh;

/* Adds a piece, with about `share` of its triangles. */
void kkh_piece_generate(const kkh_site *site, const kkh_accessory_piece *piece, float share,
                        kkh_piece_mesh *mesh);

#endif
