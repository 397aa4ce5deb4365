/* Placing the camera, the lights and their shadow maps. */
#include "studio.h"

#include "creator/framing.h"

#include <float.h>

/* The yaw from the camera's, and the pitch, of the key, fill and rim lights. */
static const float light_angles[LIGHT_COUNT][2] = {{-0.66f, 0.56f}, {0.62f, 0.08f}, {2.45f, 0.45f}};

/* Makes one row of the matrix give scale x (the distance from `origin` along `axis`) + offset. */
static void set_row(viewer_matrix *matrix, int row, kkh_vec3 origin, kkh_vec3 axis, float scale, float offset)
{
    matrix->at[row] = axis.x * scale;
    matrix->at[4 + row] = axis.y * scale;
    matrix->at[8 + row] = axis.z * scale;
    matrix->at[12 + row] = offset - kkh_v3_dot(origin, axis) * scale;
}

static viewer_matrix perspective(kkh_vec3 eye, kkh_axes axes, float slope, float aspect, float nearest,
                                 float farthest)
{
    viewer_matrix matrix;
    set_row(&matrix, 0, eye, axes.right, 1.0f / (slope * aspect), 0.0f);
    set_row(&matrix, 1, eye, axes.up, 1.0f / slope, 0.0f);
    set_row(&matrix, 2, eye, axes.back, (farthest + nearest) / (nearest - farthest),
            2.0f * farthest * nearest / (nearest - farthest));
    set_row(&matrix, 3, eye, axes.back, -1.0f, 0.0f);
    return matrix;
}

static viewer_matrix orthographic(kkh_vec3 centre, kkh_axes axes, float half_width, float half_depth)
{
    viewer_matrix matrix;
    set_row(&matrix, 0, centre, axes.right, 1.0f / half_width, 0.0f);
    set_row(&matrix, 1, centre, axes.up, 1.0f / half_width, 0.0f);
    set_row(&matrix, 2, centre, axes.back, -1.0f / half_depth, 0.0f);
    set_row(&matrix, 3, centre, axes.back, 0.0f, 1.0f);
    return matrix;
}

static void stage_floor(viewer_staging *staging, kkh_vec3 low, kkh_vec3 high)
{
    const float height = kkh_max(high.y - low.y, 0.1f);
    const float radius = 0.5f * kkh_max(high.x - low.x, high.z - low.z) + 0.45f * height;
    const kkh_vec3 centre = kkh_v3(0.5f * (low.x + high.x), 0.0f, 0.5f * (low.z + high.z));
    staging->to_shadow[LIGHT_COUNT] =
        orthographic(centre, kkh_orbit_axes(0.0f, -0.5f * KKH_PI), radius, 0.5f * height);
    staging->floor[0] = centre.x;
    staging->floor[1] = centre.z;
    staging->floor[2] = radius;
    staging->floor[3] = height;
}

viewer_staging viewer_stage(const viewer_scene *scene, float aspect)
{
    const viewer_camera *camera = &scene->camera;
    const kkh_vec3 target = kkh_v3_at(camera->target, 0);
    kkh_vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX};
    kkh_vec3 high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t figure = 0; figure < scene->figure_count; figure++)
        viewer_figure_bounds(scene->figures[figure], &low, &high);
    if (low.x > high.x)
        low = high = target;
    const kkh_vec3 centre = kkh_v3_lerp(low, high, 0.5f);
    const float radius = kkh_max(0.55f * kkh_v3_distance(low, high), 0.05f);
    const float reach = kkh_v3_distance(centre, target) + radius;

    viewer_staging staging;
    const kkh_axes axes = kkh_orbit_axes(camera->yaw, camera->pitch);
    const kkh_vec3 eye = kkh_v3_add_scaled(target, axes.back, camera->distance);
    const float slope = tanf(0.5f * camera->field_of_view);
    kkh_v3_put(staging.eye, 0, eye);
    staging.to_screen =
        perspective(eye, axes, slope, aspect, 0.05f * camera->distance, camera->distance + 3.0f * reach);

    /* In a close-up the maps cover only what is seen, for finer shadows. */
    const float seen = kkh_max(1.3f * camera->distance * slope * hypotf(1.0f, aspect), 0.3f * radius);
    const float half_width = kkh_min(seen, radius);
    staging.shadow_texel = 2.0f * half_width / SHADOW_SIZE;
    for (size_t light = 0; light < LIGHT_COUNT; light++) {
        const kkh_axes from = kkh_orbit_axes(camera->yaw + light_angles[light][0], light_angles[light][1]);
        kkh_v3_put(staging.towards_light, light, from.back);
        staging.to_shadow[light] =
            orthographic(seen < radius ? target : centre, from, half_width, 2.0f * reach);
    }
    stage_floor(&staging, low, high);
    return staging;
}
