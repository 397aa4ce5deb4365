/* A fitted asset: an artist's mesh on one of the pack's people, bound to that person's vertices. */
#ifndef KKH_FITTED_ASSET_H
#define KKH_FITTED_ASSET_H

#include "fitted/carry/physique.h"
#include "fitted/carry/point_mesh.h"
#include "fitted/slots.h"
#include "makehuman/mhclo.h"

enum {
    KKH_FITTED_MAX_VERTICES = 1 << 18,
    KKH_FITTED_MAX_TRIANGLES = 1 << 18,
    KKH_FITTED_MAX_SURFACES = 32,
    KKH_FITTED_MAX_SAMPLES = 1 << 16,
    KKH_FITTED_NAME_SIZE = 128 /* of a material's or an image's */
};

/* One material's vertices and triangles. Those of the surfaces lie one after the other. */
typedef struct kkh_fitted_surface {
    const char *name; /* of the material */
    kkh_material material;
    uint32_t colour; /* which of the look's it takes, or KKH_NONE */
    uint32_t first_vertex, vertex_count;
    uint32_t first_index, index_count;
} kkh_fitted_surface;

typedef struct kkh_fitted {
    uint32_t slot;
    kkh_point_mesh mesh;
    kkh_physique physique; /* of the body that it lies on, with the samples of skin that are near it */

    uint32_t vertex_count;
    uint32_t *point_of_vertex;
    uint32_t *shares_normal; /* the first vertex with its point and its normal, which may be itself */
    float *uvs;
    uint8_t *colours;
    uint32_t *indices; /* as many as the mesh has corners */
    uint32_t surface_count;
    kkh_fitted_surface surfaces[KKH_FITTED_MAX_SURFACES];

    uint32_t pack_vertex_count;
    /* A row for each point, and then perhaps a second for each; a point lies midway between its two. It also
     * has the rulers, and in `deleted` the skin to hide. */
    kkh_mhclo binding;
    /* For each point: 0 where it takes the weights of its rows, up to 1 where it hangs free and keeps
     * its own. */
    float *drape;
} kkh_fitted;

/* What a catalogue lists. All but the name may be NULL. */
typedef struct kkh_fitted_label {
    const char *name, *label, *author, *licence;
} kkh_fitted_label;

kkh_buffer *kkh_fitted_write(const kkh_fitted *asset, const kkh_fitted_label *label,
                             const kkh_allocator *allocator, kkh_error *error);

/* Checks every index and number. Nothing in the result points into `bytes`. */
kkh_status kkh_fitted_read(kkh_arena *arena, kkh_bytes bytes, kkh_fitted *asset, kkh_error *error);

#endif
