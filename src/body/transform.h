/* Between the public kkh_transform, the vectors of maths.h, and column-major matrices with no projection. */
#ifndef KKH_BODY_TRANSFORM_H
#define KKH_BODY_TRANSFORM_H

#include "base/maths.h"

#include <kkhuman/body.h>

static inline kkh_quat kkh_quat_load(const float parts[4])
{
    return (kkh_quat){parts[0], parts[1], parts[2], parts[3]};
}

static inline void kkh_quat_store(float parts[4], kkh_quat q)
{
    parts[0] = q.x;
    parts[1] = q.y;
    parts[2] = q.z;
    parts[3] = q.w;
}

static inline void kkh_transform_to_matrix(const kkh_transform *transform, float matrix[16])
{
    const kkh_quat q = kkh_quat_load(transform->rotation);
    const kkh_vec3 axes[3] = {{0.5f - (q.y * q.y + q.z * q.z), q.x * q.y + q.z * q.w, q.x * q.z - q.y * q.w},
                              {q.x * q.y - q.z * q.w, 0.5f - (q.x * q.x + q.z * q.z), q.y * q.z + q.x * q.w},
                              {q.x * q.z + q.y * q.w, q.y * q.z - q.x * q.w, 0.5f - (q.x * q.x + q.y * q.y)}};
    for (size_t column = 0; column < 3; column++) {
        kkh_v3_put(matrix + 4 * column, 0, kkh_v3_scale(axes[column], 2.0f * transform->scale[column]));
        matrix[4 * column + 3] = 0.0f;
        matrix[12 + column] = transform->translation[column];
    }
    matrix[15] = 1.0f;
}

/* `product` may be either factor. */
static inline void kkh_matrix_product(const float left[16], const float right[16], float product[16])
{
    float result[16];
    for (size_t column = 0; column < 16; column += 4)
        for (size_t row = 0; row < 4; row++)
            result[column + row] = left[row] * right[column] + left[4 + row] * right[column + 1] +
                                   left[8 + row] * right[column + 2];
    for (size_t row = 0; row < 4; row++)
        result[12 + row] += left[12 + row];
    for (size_t at = 0; at < 16; at++)
        product[at] = result[at];
}

static inline kkh_vec3 kkh_matrix_move(const float matrix[16], kkh_vec3 point)
{
    kkh_vec3 moved = kkh_v3_add_scaled(kkh_v3_at(matrix + 12, 0), kkh_v3_at(matrix, 0), point.x);
    moved = kkh_v3_add_scaled(moved, kkh_v3_at(matrix + 4, 0), point.y);
    return kkh_v3_add_scaled(moved, kkh_v3_at(matrix + 8, 0), point.z);
}

#endif
