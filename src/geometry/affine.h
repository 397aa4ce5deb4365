/* Transforms that may scale, mirror and shear but do not project, as three axes and an origin. */
#ifndef KKH_GEOMETRY_AFFINE_H
#define KKH_GEOMETRY_AFFINE_H

#include "base/maths.h"

#include <kkhuman/body.h>

typedef struct kkh_affine {
    kkh_vec3 x, y, z, origin;
} kkh_affine;

#define KKH_AFFINE_IDENTITY ((kkh_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* From 16 floats in columns. */
static inline kkh_affine kkh_affine_from_matrix(const float *matrix)
{
    return (kkh_affine){kkh_v3_at(matrix, 0), kkh_v3_at(matrix + 4, 0), kkh_v3_at(matrix + 8, 0),
                        kkh_v3_at(matrix + 12, 0)};
}

static inline kkh_affine kkh_affine_from_transform(const kkh_transform *transform)
{
    const float *rotation = transform->rotation;
    const kkh_quat q = {rotation[0], rotation[1], rotation[2], rotation[3]};
    return (kkh_affine){kkh_quat_rotate(q, kkh_v3(transform->scale[0], 0, 0)),
                        kkh_quat_rotate(q, kkh_v3(0, transform->scale[1], 0)),
                        kkh_quat_rotate(q, kkh_v3(0, 0, transform->scale[2])),
                        kkh_v3_at(transform->translation, 0)};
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

static inline kkh_vec3 kkh_affine_direction(const kkh_affine *m, kkh_vec3 v)
{
    return kkh_v3_add_scaled(kkh_v3_add_scaled(kkh_v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline kkh_vec3 kkh_affine_point(const kkh_affine *m, kkh_vec3 point)
{
    return kkh_v3_add(kkh_affine_direction(m, point), m->origin);
}

/* `b` and then `a`. */
static inline kkh_affine kkh_affine_mul(const kkh_affine *a, const kkh_affine *b)
{
    return (kkh_affine){kkh_affine_direction(a, b->x), kkh_affine_direction(a, b->y),
                        kkh_affine_direction(a, b->z), kkh_affine_point(a, b->origin)};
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

static inline bool kkh_affine_mirrors(const kkh_affine *m)
{
    return kkh_v3_dot(kkh_v3_cross(m->x, m->y), m->z) < 0.0f;
}

/* Of unit length, or zero if it has no direction. */
static inline kkh_vec3 kkh_affine_normal(const kkh_affine *m, kkh_vec3 normal)
{
    const kkh_affine cofactors = {
        kkh_v3_cross(m->y, m->z), kkh_v3_cross(m->z, m->x), kkh_v3_cross(m->x, m->y), {0, 0, 0}};
    const kkh_vec3 turned = kkh_v3_unit_or(kkh_affine_direction(&cofactors, normal), kkh_v3(0, 0, 0));
    return kkh_affine_mirrors(m) ? kkh_v3_scale(turned, -1.0f) : turned;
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

/* The rotation that keeps the direction of Y, along which bones lie. A mirror is taken to be in X. */
static inline kkh_quat kkh_affine_orientation(const kkh_affine *m)
{
    const kkh_vec3 y = kkh_v3_unit(m->y);
    const kkh_vec3 z = kkh_v3_unit_or(kkh_v3_reject(m->z, y), kkh_v3_perpendicular(y));
    return kkh_quat_unit(kkh_quat_from_axes(kkh_v3_cross(y, z), y, z));
}

#endif
