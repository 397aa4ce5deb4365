/* Matrices with no projection, as three axes and an origin. */
#ifndef KKH_HAIR_AFFINE_H
#define KKH_HAIR_AFFINE_H

#include "base/maths.h"

typedef struct kkh_affine {
    kkh_vec3 x, y, z, origin;
} kkh_affine;

#define KKH_AFFINE_IDENTITY ((kkh_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline kkh_affine kkh_affine_load(const float matrix[16])
{
    return (kkh_affine){kkh_v3_at(matrix, 0), kkh_v3_at(matrix + 4, 0), kkh_v3_at(matrix + 8, 0),
                        kkh_v3_at(matrix + 12, 0)};
}

static inline kkh_vec3 kkh_affine_turn(const kkh_affine *m, kkh_vec3 v)
{
    return kkh_v3_add_scaled(kkh_v3_add_scaled(kkh_v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline kkh_vec3 kkh_affine_move(const kkh_affine *m, kkh_vec3 point)
{
    return kkh_v3_add(kkh_affine_turn(m, point), m->origin);
}

/* `second` after `first`. */
static inline kkh_affine kkh_affine_after(const kkh_affine *second, const kkh_affine *first)
{
    return (kkh_affine){kkh_affine_turn(second, first->x), kkh_affine_turn(second, first->y),
                        kkh_affine_turn(second, first->z), kkh_affine_move(second, first->origin)};
}

static inline kkh_affine kkh_affine_lerp(const kkh_affine *from, const kkh_affine *to, float share)
{
    return (kkh_affine){kkh_v3_lerp(from->x, to->x, share), kkh_v3_lerp(from->y, to->y, share),
                        kkh_v3_lerp(from->z, to->z, share), kkh_v3_lerp(from->origin, to->origin, share)};
}

static inline float kkh_affine_determinant(const kkh_affine *m)
{
    return kkh_v3_dot(m->x, kkh_v3_cross(m->y, m->z));
}

/* The identity for a matrix that has no inverse. */
static inline kkh_affine kkh_affine_inverse(const kkh_affine *m)
{
    const float determinant = kkh_affine_determinant(m);
    if (!(fabsf(determinant) > 1e-18f))
        return KKH_AFFINE_IDENTITY;
    const kkh_vec3 a = kkh_v3_scale(kkh_v3_cross(m->y, m->z), 1.0f / determinant);
    const kkh_vec3 b = kkh_v3_scale(kkh_v3_cross(m->z, m->x), 1.0f / determinant);
    const kkh_vec3 c = kkh_v3_scale(kkh_v3_cross(m->x, m->y), 1.0f / determinant);
    return (kkh_affine){{a.x, b.x, c.x},
                        {a.y, b.y, c.y},
                        {a.z, b.z, c.z},
                        {-kkh_v3_dot(a, m->origin), -kkh_v3_dot(b, m->origin), -kkh_v3_dot(c, m->origin)}};
}

static inline kkh_affine kkh_affine_rotation(kkh_quat q)
{
    const kkh_vec3 twice = kkh_v3(2.0f * q.x, 2.0f * q.y, 2.0f * q.z);
    return (kkh_affine){
        {1.0f - twice.y * q.y - twice.z * q.z, twice.x * q.y + twice.z * q.w, twice.x * q.z - twice.y * q.w},
        {twice.x * q.y - twice.z * q.w, 1.0f - twice.x * q.x - twice.z * q.z, twice.y * q.z + twice.x * q.w},
        {twice.x * q.z + twice.y * q.w, twice.y * q.z - twice.x * q.w, 1.0f - twice.x * q.x - twice.y * q.y},
        {0.0f, 0.0f, 0.0f}};
}

#endif
