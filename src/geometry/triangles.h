/* One triangle at a time: its normal, its nearest point, and where a ray meets it. */
#ifndef KKH_GEOMETRY_TRIANGLES_H
#define KKH_GEOMETRY_TRIANGLES_H

#include "base/maths.h"

/* The normal of a counter-clockwise triangle, twice as long as its area. */
static inline kkh_vec3 kkh_area_normal(kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    return kkh_v3_cross(kkh_v3_sub(b, a), kkh_v3_sub(c, a));
}

/* How far from `from` to `to`, from 0 to 1, the segment comes nearest to `point`. */
static inline float kkh_nearest_on_segment(kkh_vec3 from, kkh_vec3 to, kkh_vec3 point)
{
    const kkh_vec3 run = kkh_v3_sub(to, from);
    return kkh_clamp(kkh_v3_dot(kkh_v3_sub(point, from), run) / kkh_max(kkh_v3_dot(run, run), 1e-30f), 0.0f,
                     1.0f);
}

/* Also writes the corners' weights there. The triangle may have no area. */
kkh_vec3 kkh_nearest_on_triangle(const kkh_vec3 corners[3], kkh_vec3 point, float weights[3]);

/* Made once for all the triangles that it is tested against. */
typedef struct kkh_ray {
    kkh_vec3 origin, direction;
    size_t axes[3]; /* the last is the one that the ray runs most along */
    float shear[3];
} kkh_ray;

kkh_ray kkh_ray_make(kkh_vec3 origin, kkh_vec3 unit_direction);

/* The distance along the ray, with the corners' weights there, or a negative number for a miss. */
float kkh_ray_meets_triangle(const kkh_ray *ray, const kkh_vec3 corners[3], float weights[3]);

#endif
