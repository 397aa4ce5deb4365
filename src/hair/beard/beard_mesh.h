/* A beard, grown once on the reference face. Each vertex keeps an offset from a point of the skin, so it fits
 * any face, and follows sliders and face shapes. */
#ifndef KKH_HAIR_BEARD_BEARD_MESH_H
#define KKH_HAIR_BEARD_BEARD_MESH_H

#include "geometry/mesh_builder.h"
#include "hair/beard/patch.h"

typedef struct kkh_beard_vertex {
    kkh_beard_anchor anchor;
    uint32_t guard;  /* a vertex of the throat or chest that it stays in front of; or KKH_NONE */
    float clearance; /* from that */
    uint8_t shade, sheen;
    uint8_t pepper; /* how much of a grey beard is still dark here */
} kkh_beard_vertex;

typedef struct kkh_beard_layer {
    kkh_mesh_builder mesh; /* its positions are offsets from the anchors, in millimetres */
    kkh_beard_vertex *vertices;
    uint16_t *joints;
    float *weights;
} kkh_beard_layer;

enum {
    KKH_BEARD_SHELL, /* a copy of the skin, just over it */
    KKH_BEARD_CARDS,
    KKH_BEARD_LAYERS
};

typedef struct kkh_beard_mesh {
    kkh_beard_layer layers[KKH_BEARD_LAYERS];
    uint32_t gauge[2]; /* two of the body's vertices, whose distance sets the length of a millimetre */
    float gauge_length;
    uint64_t *blocks; /* of the body's vertices that it reads */
} kkh_beard_mesh;

kkh_status kkh_beard_mesh_get(const kkh_beard_request *request, const kkh_beard_mesh **mesh,
                              kkh_error *error);

#endif
