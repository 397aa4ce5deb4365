/* The matrices of one picture: the camera's, and those of the lights' shadow maps. */
#include "studio.h"

#include <string.h>

static const kkh_lighting studio_lighting = {.lights = {{-0.66f, 0.56f, {0.80f, 0.785f, 0.76f}},
                                                        {0.62f, 0.08f, {0.20f, 0.21f, 0.225f}},
                                                        {2.45f, 0.45f, {0.62f, 0.65f, 0.70f}}},
                                             .sky = {0.27f, 0.28f, 0.30f},
                                             .ground = {0.14f, 0.128f, 0.12f}};
static const kkh_backdrop studio_backdrop = {.top = {0.47f, 0.49f, 0.52f}, .bottom = {0.66f, 0.67f, 0.68f}};

static void set_up_colours(const kkh_lighting *lighting, const kkh_backdrop *backdrop, viewer_frame *frame)
{
    for (size_t light = 0; light < LIGHT_COUNT; light++)
        memcpy(frame->light_colours + 3 * light, lighting->lights[light].colour, sizeof(vec3));
    memcpy(frame->light_colours + 3 * LIGHT_COUNT, lighting->ground, sizeof(vec3));
    memcpy(frame->light_colours + 3 * (LIGHT_COUNT + 1), lighting->sky, sizeof(vec3));
    memcpy(frame->backdrop, backdrop->bottom, sizeof(vec3));
    memcpy(frame->backdrop + 3, backdrop->top, sizeof(vec3));
}

/* The view from `distance` away of an eye that orbits `target`. Its third row points back at the eye. */
static void orbit_view(vec3 target, float yaw, float pitch, float distance, mat4 view)
{
    vec3 to_origin;
    glm_vec3_negate_to(target, to_origin);
    glm_translate_make(view, (vec3){0.0f, 0.0f, -distance});
    glm_rotate_x(view, pitch, view);
    glm_rotate_y(view, -yaw, view);
    glm_translate(view, to_origin);
}

static void towards_eye(mat4 view, float direction[3])
{
    glm_vec3_copy((vec3){view[0][2], view[1][2], view[2][2]}, direction);
}

static void orthographic(mat4 view, float half_width, float half_depth, mat4 result)
{
    mat4 projection;
    glm_ortho(-half_width, half_width, -half_width, half_width, -half_depth, half_depth, projection);
    glm_mat4_mul(projection, view, result);
}

/* The floor is shaded from a depth map of the figures as seen from below. */
static void set_up_floor(vec3 box[2], viewer_frame *frame)
{
    vec3 size, centre;
    glm_vec3_sub(box[1], box[0], size);
    glm_aabb_center(box, centre);
    centre[1] = 0.0f;
    const float height = glm_max(size[1], 0.1f);
    const float radius = 0.5f * glm_max(size[0], size[2]) + 0.45f * height;
    mat4 view;
    orbit_view(centre, 0.0f, -GLM_PI_2f, 0.0f, view);
    orthographic(view, radius, 0.5f * height, frame->to_shadow[LIGHT_COUNT]);
    frame->floor[0] = centre[0];
    frame->floor[1] = centre[2];
    frame->floor[2] = radius;
    frame->floor[3] = height;
}

void viewer_set_up_frame(const viewer_scene *scene, float aspect, viewer_frame *frame)
{
    viewer_camera camera = scene->camera;
    vec3 box[2], centre, back;
    glm_aabb_invalidate(box);
    for (size_t figure = 0; figure < scene->figure_count - scene->shadowless_count; figure++)
        viewer_figure_bounds(scene->figures[figure], box);
    if (!glm_aabb_isvalid(box)) {
        glm_vec3_copy(camera.target, box[0]);
        glm_vec3_copy(camera.target, box[1]);
    }
    glm_aabb_center(box, centre);
    const float radius = glm_max(1.1f * glm_aabb_radius(box), 0.05f);
    const float reach = glm_vec3_distance(centre, camera.target) + radius;

    mat4 view, projection;
    orbit_view(camera.target, camera.yaw, camera.pitch, camera.distance, view);
    const float far_plane = scene->far_plane > 0.0f ? scene->far_plane : camera.distance + 3.0f * reach;
    glm_perspective(camera.field_of_view, aspect, 0.05f * camera.distance, far_plane, projection);
    glm_mat4_mul(projection, view, frame->to_screen);
    towards_eye(view, back);
    glm_vec3_copy(camera.target, frame->eye);
    glm_vec3_muladds(back, camera.distance, frame->eye);

    /* In a close-up the maps cover only what is seen, for finer shadows. */
    const float half_diagonal = camera.distance * tanf(0.5f * camera.field_of_view) * hypotf(1.0f, aspect);
    const float seen = glm_max(1.3f * half_diagonal, 0.3f * radius);
    const float half_width = glm_min(seen, radius);
    frame->shadow_texel = 2.0f * half_width / SHADOW_SIZE;
    const kkh_lighting *lighting = scene->lighting ? scene->lighting : &studio_lighting;
    set_up_colours(lighting, scene->backdrop ? scene->backdrop : &studio_backdrop, frame);
    for (size_t light = 0; light < LIGHT_COUNT; light++) {
        orbit_view(seen < radius ? camera.target : centre, camera.yaw + lighting->lights[light].yaw,
                   lighting->lights[light].pitch, 0.0f, view);
        towards_eye(view, frame->towards_light + 3 * light);
        orthographic(view, half_width, 2.0f * reach, frame->to_shadow[light]);
    }
    set_up_floor(box, frame);
}
