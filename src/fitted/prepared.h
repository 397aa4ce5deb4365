/* A fitted asset made ready for one pack, or one other body, at one level of detail. */
#ifndef KKH_FITTED_PREPARED_H
#define KKH_FITTED_PREPARED_H

#include "fitted/load.h"
#include "makehuman/fit.h"
#include "shape/surfacer.h"

/* The asset's points on a wearer's reference body. */
typedef struct kkh_laid_mesh {
    const float *positions;
    uint16_t *joints;
    float *weights;
    uint32_t *anchors;
    uint32_t cover_count;
    const uint32_t *covers;
} kkh_laid_mesh;

/* Fills in the joints and weights, from the binding. For a wearer with a pack. */
kkh_status kkh_fitted_weigh(kkh_arena *arena, const kkh_wearer *wearer, const kkh_fitted *asset,
                            kkh_laid_mesh *laid, kkh_error *error);

/* Fills in all of it, by carrying the asset over to a wearer with no pack. Skin is hidden only under the
 * triangles of points in `opaque`. */
kkh_status kkh_fitted_lay_on_body(kkh_arena *arena, const kkh_wearer *wearer, const kkh_fitted *asset,
                                  const uint32_t *opaque, uint32_t opaque_count, kkh_laid_mesh *laid,
                                  kkh_error *error);

/* Normals are smooth around a node. A point has one node, or several where a hard edge runs through it. */
typedef struct kkh_prepared_fitted {
    const kkh_loaded_fitted *loaded;
    kkh_part parts[KKH_FITTED_MAX_SURFACES]; /* with no `fit` or `paint` */
    uint32_t node_count;
    const uint32_t *point_of_node;
    const kkh_surfacer *surfacer;

    const float *fixed_points; /* on a body that keeps its shape; then the rest is not set */
    kkh_fitter fitter;
    kkh_groups pieces; /* of points */
} kkh_prepared_fitted;

/* It is made once: in the catalogue's cache for a pack, or else in the wearer's. */
kkh_status kkh_fitted_prepare(const kkh_wearer *wearer, const kkh_loaded_fitted *loaded,
                              const kkh_prepared_fitted **prepared, kkh_error *error);

/* Writes the points as they lie on the wearer now, unless none has moved. No allocation. */
bool kkh_prepared_follow(const kkh_prepared_fitted *prepared, const kkh_wearer *wearer, kkh_fitting *fitting,
                         float *points);

#endif
