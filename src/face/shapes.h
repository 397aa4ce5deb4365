/* ARKit's shapes and the Oculus visemes as blends of pose units, from assets/faces/shapes.json. */
#ifndef KKH_FACE_SHAPES_H
#define KKH_FACE_SHAPES_H

#include "face/units.h"

enum {
    KKH_FACE_SHAPES = 52 + 15,
    KKH_MOST_PUSHES = 3
};

/* What is done to a blend's offsets afterwards. */
typedef enum kkh_shape_finish {
    KKH_SHAPE_AS_BLENDED,
    KKH_SHAPE_HALVED,     /* fades out across the middle of the face, towards the other side */
    KKH_SHAPE_BLINK,      /* goes as far as this face needs to close the eye */
    KKH_SHAPE_UNDONE_LIPS /* reversed, and only around the lips */
} kkh_shape_finish;

/* Moves a soft patch of skin where no unit does. Millimetres on the default face, from between its eyes. */
typedef struct kkh_skin_push {
    kkh_vec3 at, reach, by;
    int lip; /* 1 for only above the mouth's slit, -1 for only below it, or 0 */
} kkh_skin_push;

typedef struct kkh_face_shape {
    const char *name;
    kkh_unit_blend blend;
    kkh_shape_finish finish;
    bool on_right;
    bool is_sided; /* otherwise its pushes act on both sides */
    uint32_t push_count;
    kkh_skin_push pushes[KKH_MOST_PUSHES];
} kkh_face_shape;

/* KKH_FACE_SHAPES of them, from the pack's cache. */
kkh_status kkh_face_shapes_get(const kkh_pose_units *units, const kkh_face_shape **shapes, kkh_error *error);

#endif
