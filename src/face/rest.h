/* The face at rest. MakeHuman's stares with parted lips, and hardly ages after 65. This closes the lips,
 * eases the lids and lets old flesh sag, by moving the shape's own points after the sliders have. So it needs
 * no slider, and every level of detail, lashes, beards and face shapes follow it. */
#ifndef KKH_FACE_REST_H
#define KKH_FACE_REST_H

#include "shape/shape.h"
#include "skin/survey.h"

enum {
    KKH_LIP_STATIONS = 9,
    KKH_REST_MORPHS = 4 + KKH_LIP_STATIONS
};

/* One person's. Start it as zeros, which leave the shape alone. */
typedef struct kkh_face_rest {
    const struct kkh_rest_plan *plan;
    float weights[KKH_REST_MORPHS];
} kkh_face_rest;

/* It does nothing for a mesh that is not MakeHuman's. The wearer's body need have no shape yet. */
kkh_status kkh_face_rest_prepare(const kkh_wearer *wearer, kkh_face_rest *rest, kkh_error *error);

/* The two steps of shape/correctives.h. The first returns whether it moved any point. No allocation. */
bool kkh_face_rest_reweigh(kkh_face_rest *rest, kkh_shape *shape);
void kkh_face_rest_add(const kkh_face_rest *rest, kkh_shape *shape);

/* In three floats for each of the pack's vertices, puts those that it moves back where the sliders have them.
 */
void kkh_face_unsettle_vertices(const kkh_face_rest *rest, const kkh_shape *shape, float *xyz);

#endif
