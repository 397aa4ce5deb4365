/* What every bare body of a pack shares: its vertices, triangles, weights and regions. All of it is built on
 * first use and kept in the pack's cache. */
#ifndef KKH_HUMAN_BARE_MESH_H
#define KKH_HUMAN_BARE_MESH_H

#include "shape/shape.h"
#include "shape/surfacer.h"

#include <kkhuman/human.h>

enum {
    KKH_BARE_SURFACES = KKH_GROUP_TONGUE + 1
};

/* Triangles, surface by surface. */
typedef struct kkh_bare_triangles {
    const uint32_t *indices;
    uint32_t first_index[KKH_BARE_SURFACES + 1];
} kkh_bare_triangles;

typedef struct kkh_bare_mesh {
    const kkh_shape_plan *plan;
    const kkh_surfacer *surfacer;
    uint32_t vertex_count; /* one for each pair of a pack vertex and a UV, in the order of the points */
    const uint32_t *source_vertex;
    const float *uvs;
    bool has_unit_uvs; /* all from 0 to 1 */
    const uint32_t
        *vertex_of_corner; /* for the 4 corners of each of the pack's faces; KKH_NONE if not drawn */
    kkh_bare_triangles triangles;
    uint32_t region_count;
    const kkh_region *regions;
} kkh_bare_mesh;

typedef struct kkh_bare_weights {
    const uint16_t *joints;
    const float *weights;
} kkh_bare_weights;

kkh_status kkh_bare_mesh_get(const kkh_pack *pack, const kkh_bare_mesh **mesh, kkh_error *error);
kkh_status kkh_bare_weights_get(const kkh_pack *pack, kkh_skeleton skeleton, const kkh_bare_weights **weights,
                                kkh_error *error);

/* Fills in the mesh's regions: those whose targets the pack has. */
kkh_status kkh_bare_regions(kkh_arena *arena, kkh_bare_mesh *mesh, kkh_error *error);

#endif
