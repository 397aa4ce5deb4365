#include "geometry/triangles.h"

#include <stdbool.h>

static kkh_vec3 nearest_on_border(const kkh_vec3 corners[3], kkh_vec3 point, const bool beyond[3],
                                  float weights[3])
{
    kkh_vec3 nearest = corners[0];
    float least = INFINITY;
    kkh_v3_put(weights, 0, kkh_v3(1.0f, 0.0f, 0.0f));
    for (size_t opposite = 0; opposite < 3; opposite++) {
        if (!beyond[opposite])
            continue;
        const size_t from = (opposite + 1) % 3;
        const size_t to = (opposite + 2) % 3;
        const float along = kkh_nearest_on_segment(corners[from], corners[to], point);
        const kkh_vec3 on_edge = along < 1.0f ? kkh_v3_lerp(corners[from], corners[to], along) : corners[to];
        const kkh_vec3 gap = kkh_v3_sub(on_edge, point);
        if (kkh_v3_dot(gap, gap) < least) {
            least = kkh_v3_dot(gap, gap);
            nearest = on_edge;
            weights[opposite] = 0.0f;
            weights[from] = 1.0f - along;
            weights[to] = along;
        }
    }
    return nearest;
}

kkh_vec3 kkh_nearest_on_triangle(const kkh_vec3 corners[3], kkh_vec3 point, float weights[3])
{
    const kkh_vec3 first = kkh_v3_sub(corners[1], corners[0]);
    const kkh_vec3 second = kkh_v3_sub(corners[2], corners[0]);
    const kkh_vec3 offset = kkh_v3_sub(point, corners[0]);
    const kkh_vec3 normal = kkh_v3_cross(first, second);
    const float square = kkh_v3_dot(normal, normal);
    /* A sliver's normal is only rounding error, and its edges are all there is of it. */
    if (!(square > 1e-10f * kkh_v3_dot(first, first) * kkh_v3_dot(second, second)))
        return nearest_on_border(corners, point, (const bool[]){true, true, true}, weights);
    weights[1] = kkh_v3_dot(kkh_v3_cross(offset, second), normal) / square;
    weights[2] = kkh_v3_dot(kkh_v3_cross(first, offset), normal) / square;
    weights[0] = 1.0f - weights[1] - weights[2];
    const bool beyond[3] = {weights[0] < 0.0f, weights[1] < 0.0f, weights[2] < 0.0f};
    if (beyond[0] || beyond[1] || beyond[2])
        return nearest_on_border(corners, point, beyond, weights);
    return kkh_v3_add_scaled(kkh_v3_add_scaled(corners[0], first, weights[1]), second, weights[2]);
}

kkh_ray kkh_ray_make(kkh_vec3 origin, kkh_vec3 unit_direction)
{
    const float parts[3] = {unit_direction.x, unit_direction.y, unit_direction.z};
    size_t along = fabsf(parts[1]) > fabsf(parts[0]);
    along = fabsf(parts[2]) > fabsf(parts[along]) ? 2 : along;
    const size_t u = (along + 1) % 3;
    const size_t v = (along + 2) % 3;
    return (kkh_ray){origin,
                     unit_direction,
                     {u, v, along},
                     {parts[u] / parts[along], parts[v] / parts[along], 1.0f / parts[along]}};
}

/* The watertight test of Woop, Benthin and Wald (2013): space is sheared until the ray is an axis. Products
 * of two floats are exact as doubles, so neighbours agree on which side of their edge the ray passes. */
float kkh_ray_meets_triangle(const kkh_ray *ray, const kkh_vec3 corners[3], float weights[3])
{
    double u[3];
    double v[3];
    float depths[3];
    for (size_t corner = 0; corner < 3; corner++) {
        float offset[3];
        kkh_v3_put(offset, 0, kkh_v3_sub(corners[corner], ray->origin));
        depths[corner] = offset[ray->axes[2]];
        u[corner] = (double)(offset[ray->axes[0]] - ray->shear[0] * depths[corner]);
        v[corner] = (double)(offset[ray->axes[1]] - ray->shear[1] * depths[corner]);
    }
    const double areas[3] = {u[1] * v[2] - v[1] * u[2], u[2] * v[0] - v[2] * u[0], u[0] * v[1] - v[0] * u[1]};
    const bool any_below = areas[0] < 0.0 || areas[1] < 0.0 || areas[2] < 0.0;
    const bool any_above = areas[0] > 0.0 || areas[1] > 0.0 || areas[2] > 0.0;
    if (any_below == any_above)
        return -1.0f;
    for (size_t corner = 0; corner < 3; corner++)
        weights[corner] = (float)(areas[corner] / (areas[0] + areas[1] + areas[2]));
    return ray->shear[2] * (weights[0] * depths[0] + weights[1] * depths[1] + weights[2] * depths[2]);
}
