/* Kernels over runs of packed positions. */
#ifndef KKH_BODY_BOUNDS_H
#define KKH_BODY_BOUNDS_H

#include "base/kernel.h"
#include "geometry/box.h"

typedef struct kkh_bounds_kernels {
    kkh_box (*box)(const float *positions, size_t count); /* of one or more */
    /* Copies vertices, raised by `lift`. */
    void (*lift)(const float *from, const float *normals, size_t count, float lift, float *to,
                 float *new_normals);
} kkh_bounds_kernels;

KKH_DECLARE_WIDE(kkh_bounds_kernels, kkh_bounds);

static inline kkh_box kkh_box_around(kkh_kernel kernel, const float *positions, size_t count)
{
    return KKH_PICK_WIDE(kkh_bounds, kernel)->box(positions, count);
}

#endif
