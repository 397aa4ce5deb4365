/* The face at rest. MakeHuman's stares with parted lips, and hardly ages after 65. This closes the lips,
 * eases the lids and lets old flesh sag, by moving the shape's own points after the sliders have. So it needs
 * no slider, and every level of detail, lashes, beards and face shapes follow it. */
#ifndef KKH_FACE_REST_H
#define KKH_FACE_REST_H

#include "shape/shape.h"
#include "skin/survey.h"

enum {
    KKH_LIP_STATIONS = 9
};

/* What one face needs. All but `aged` are in metres. */
typedef struct kkh_rest_amounts {
    float millimetre;     /* in metres, on this face */
    float lip_millimetre; /* the same in coarse steps, so that an eye's slider leaves the mouth alone */
    float aged;           /* from 0 to 1 */
    float lid_drops[2];
    float lip_gaps[KKH_LIP_STATIONS]; /* across the mouth */
} kkh_rest_amounts;

/* One person's. Start it as zeros, which leave the shape alone. */
typedef struct kkh_face_rest {
    const struct kkh_rest_plan *plan;
    uint32_t settled_count;
    kkh_vec3 *unsettled; /* where the sliders put those points */
    kkh_rest_amounts amounts;
} kkh_face_rest;

/* It does nothing for a mesh that is not MakeHuman's. The wearer's body need have no shape yet. */
kkh_status kkh_face_rest_prepare(kkh_arena *arena, const kkh_wearer *wearer, kkh_face_rest *rest,
                                 kkh_error *error);

/* Call the first before each update of the shape, and the second after it. That one adds to the shape's moved
 * blocks, and returns whether it did. No allocation. */
void kkh_face_unsettle(const kkh_face_rest *rest, kkh_shape *shape);
bool kkh_face_settle(kkh_face_rest *rest, kkh_shape *shape);

/* In three floats for each of the pack's vertices, puts back those that it has moved. */
void kkh_face_unsettle_vertices(const kkh_face_rest *rest, float *xyz);

#endif
