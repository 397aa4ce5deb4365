#include "lens.hpp"

#include <cglm/cglm.h>

#include <cmath>
#include <cstring>

namespace kkh
{

std::array<Point, 3> axes_of(const kkh_camera &camera)
{
    Point right{std::cos(camera.yaw), 0, -std::sin(camera.yaw)}, up{};
    Point back{std::sin(camera.yaw) * std::cos(camera.pitch), std::sin(camera.pitch),
               std::cos(camera.yaw) * std::cos(camera.pitch)};
    glm_vec3_cross(back.data(), right.data(), up.data());
    return {right, up, back};
}

Lens::Lens(const kkh_camera &camera, const float *world, const Rect &stage)
    : eye{camera.target[0], camera.target[1], camera.target[2]}, axes(axes_of(camera)),
      centre(stage.centre()), focal_length(std::max(stage.h, 1.0f) / 2 / std::tan(camera.field_of_view / 2))
{
    glm_vec3_muladds(axes[2].data(), camera.distance, eye.data());
    if (!world)
        return;
    mat4 to_body;
    std::memcpy(to_body, world, sizeof to_body);
    glm_inv_tr(to_body);
    glm_mat4_mulv3(to_body, eye.data(), 1, eye.data());
    for (Point &axis : axes)
        glm_mat4_mulv3(to_body, axis.data(), 0, axis.data());
}

Point Lens::direction_to(ImVec2 pixel) const
{
    Point direction{};
    for (size_t at = 0; at < 3; at++)
        direction[at] =
            (axes[0][at] * (pixel.x - centre.x) - axes[1][at] * (pixel.y - centre.y)) / focal_length -
            axes[2][at];
    return direction;
}

std::optional<ImVec2> Lens::pixel_of(const float point[3]) const
{
    Point seen{};
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t at = 0; at < 3; at++)
            seen[axis] += axes[axis][at] * (point[at] - eye[at]);
    if (!(seen[2] < -0.01f))
        return std::nullopt;
    return ImVec2{centre.x - focal_length * seen[0] / seen[2], centre.y + focal_length * seen[1] / seen[2]};
}

} // namespace kkh
