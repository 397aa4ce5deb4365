/* Maths that gives the same bits on every machine: + - x / and sqrt in a fixed order, and series of our own
 * in the place of libm's trigonometry. From libm, a bake may use only sqrtf, fabsf, floorf and roundf. */
#ifndef KKH_BASE_MATHS_H
#define KKH_BASE_MATHS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define KKH_PI 3.14159265358979f

typedef struct kkh_vec3 {
    float x, y, z;
} kkh_vec3;

typedef struct kkh_quat {
    float x, y, z, w;
} kkh_quat;

#define KKH_QUAT_IDENTITY ((kkh_quat){0.0f, 0.0f, 0.0f, 1.0f})

/* Each is within about one float step of the true value. */
float kkh_sin(float angle);
float kkh_cos(float angle);
float kkh_atan2(float y, float x);
float kkh_acos(float cosine); /* clamped to -1..1 */
float kkh_exp(float exponent);
float kkh_pow(float base, float exponent); /* 0 for a base of 0 or less */
float kkh_srgb_to_linear(float channel);
float kkh_linear_to_srgb(float channel);

static inline float kkh_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float kkh_max(float a, float b)
{
    return a > b ? a : b;
}

/* A NaN becomes `low`. */
static inline float kkh_clamp(float value, float low, float high)
{
    return kkh_min(kkh_max(value, low), high);
}

static inline float kkh_lerp(float from, float to, float t)
{
    return from + (to - from) * t;
}

/* 0 at `from`, 1 at `to`, which may be the lower of the two. */
static inline float kkh_smoothstep(float from, float to, float value)
{
    const float t = kkh_clamp((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

static inline kkh_vec3 kkh_v3(float x, float y, float z)
{
    return (kkh_vec3){x, y, z};
}

/* Element `index` of an array with three floats to each. */
static inline kkh_vec3 kkh_v3_at(const float *array, size_t index)
{
    return kkh_v3(array[3 * index], array[3 * index + 1], array[3 * index + 2]);
}

static inline void kkh_v3_put(float *array, size_t index, kkh_vec3 value)
{
    array[3 * index] = value.x;
    array[3 * index + 1] = value.y;
    array[3 * index + 2] = value.z;
}

static inline kkh_vec3 kkh_v3_add(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline kkh_vec3 kkh_v3_sub(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline kkh_vec3 kkh_v3_scale(kkh_vec3 a, float factor)
{
    return kkh_v3(a.x * factor, a.y * factor, a.z * factor);
}

static inline kkh_vec3 kkh_v3_add_scaled(kkh_vec3 a, kkh_vec3 b, float factor)
{
    return kkh_v3_add(a, kkh_v3_scale(b, factor));
}

static inline kkh_vec3 kkh_v3_lerp(kkh_vec3 from, kkh_vec3 to, float t)
{
    return kkh_v3_add_scaled(from, kkh_v3_sub(to, from), t);
}

static inline kkh_vec3 kkh_v3_min(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3(kkh_min(a.x, b.x), kkh_min(a.y, b.y), kkh_min(a.z, b.z));
}

static inline kkh_vec3 kkh_v3_max(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3(kkh_max(a.x, b.x), kkh_max(a.y, b.y), kkh_max(a.z, b.z));
}

static inline float kkh_v3_dot(kkh_vec3 a, kkh_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline kkh_vec3 kkh_v3_cross(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float kkh_v3_length(kkh_vec3 a)
{
    return sqrtf(kkh_v3_dot(a, a));
}

static inline float kkh_v3_distance(kkh_vec3 a, kkh_vec3 b)
{
    return kkh_v3_length(kkh_v3_sub(a, b));
}

/* `fallback` if `a` is too short to have a direction. */
static inline kkh_vec3 kkh_v3_unit_or(kkh_vec3 a, kkh_vec3 fallback)
{
    const float square = kkh_v3_dot(a, a);
    return square > 1e-30f ? kkh_v3_scale(a, 1.0f / sqrtf(square)) : fallback;
}

static inline kkh_vec3 kkh_v3_unit(kkh_vec3 a)
{
    return kkh_v3_unit_or(a, kkh_v3(0.0f, 1.0f, 0.0f));
}

/* What is left of `a` without its part along the unit vector `axis`. */
static inline kkh_vec3 kkh_v3_reject(kkh_vec3 a, kkh_vec3 axis)
{
    return kkh_v3_add_scaled(a, axis, -kkh_v3_dot(a, axis));
}

/* Some unit vector at right angles to the unit vector `axis`. */
static inline kkh_vec3 kkh_v3_perpendicular(kkh_vec3 axis)
{
    const kkh_vec3 other = fabsf(axis.x) < 0.7f ? kkh_v3(1.0f, 0.0f, 0.0f) : kkh_v3(0.0f, 1.0f, 0.0f);
    return kkh_v3_unit(kkh_v3_reject(other, axis));
}

/* The rotation `b` and then `a`. */
static inline kkh_quat kkh_quat_mul(kkh_quat a, kkh_quat b)
{
    return (kkh_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline kkh_quat kkh_quat_inverse(kkh_quat q)
{
    return (kkh_quat){-q.x, -q.y, -q.z, q.w};
}

static inline kkh_vec3 kkh_quat_rotate(kkh_quat q, kkh_vec3 v)
{
    const kkh_vec3 axis = kkh_v3(q.x, q.y, q.z);
    const kkh_vec3 twice = kkh_v3_scale(kkh_v3_cross(axis, v), 2.0f);
    return kkh_v3_add(kkh_v3_add_scaled(v, twice, q.w), kkh_v3_cross(axis, twice));
}

/* The identity if `q` has no length. */
static inline kkh_quat kkh_quat_unit(kkh_quat q)
{
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!(square > 1e-30f))
        return KKH_QUAT_IDENTITY;
    const float length = sqrtf(square); /* dividing keeps every part within -1..1, as glTF demands */
    return (kkh_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

kkh_quat kkh_quat_from_axis_angle(kkh_vec3 unit_axis, float angle);
kkh_quat kkh_quat_from_axes(kkh_vec3 x, kkh_vec3 y, kkh_vec3 z); /* an orthonormal, right-handed frame */
kkh_quat kkh_quat_between(kkh_vec3 unit_from, kkh_vec3 unit_to); /* the shortest arc */
kkh_quat kkh_quat_nlerp(kkh_quat from, kkh_quat to, float t);    /* the shorter way round */

#endif
