/* Long pointed ears. They are one of a look's marks, whose strength is their length, and so need no slider
 * and no change to a pack. They move the shape's own points, so every level of detail, a proxy and whatever
 * rests on the ears follow them. */
#ifndef KKH_FACE_EARS_H
#define KKH_FACE_EARS_H

#include "look/look.h"
#include "shape/shape.h"

#define KKH_POINTED_EARS "pointed ears"

/* One person's. Start it as zeros. */
typedef struct kkh_ears {
    const struct kkh_ear_pulls *pulls;
    float weight;
} kkh_ears;

/* From 0, if the look has none, to 1. */
float kkh_ear_length(const kkh_look *look);

/* Call it before a look's ears are first shaped. It does nothing for a look without them. */
kkh_status kkh_ears_prepare(const kkh_look *look, kkh_ears *ears, kkh_error *error);

/* The two steps of shape/correctives.h. The first returns whether it moved any point. No allocation. */
bool kkh_ears_reweigh(kkh_ears *ears, float length, kkh_shape *shape);
void kkh_ears_add(const kkh_ears *ears, kkh_shape *shape);

#endif
