#include "orbit.hpp"

#include <cglm/cglm.h>

#include <algorithm>
#include <cmath>

namespace kkh
{
namespace
{

bool shows_whole(kkh_view view)
{
    return view == KKH_VIEW_BODY || view == KKH_VIEW_BACK;
}

// Eases `value` towards `wanted`. Returns false, and leaves it, once the gap is too small to see.
bool approach(float &value, float wanted, float share, float unseen)
{
    const bool far = std::fabs(wanted - value) > unseen;
    if (far)
        value += (wanted - value) * share;
    return far;
}

} // namespace

void Orbit::look_at(kkh_view view)
{
    current = view;
    stale = switched = true;
    yaw = pitch = closeness = 0;
    shift = {};
}

void Orbit::turn(float across, float down)
{
    yaw = std::remainder(yaw - across, 2 * GLM_PIf);
    pitch = std::clamp(pitch + down, -0.25f, 1.1f);
}

// In heights of the picture.
void Orbit::move_target(float right, float up)
{
    kkh_camera camera = framed;
    camera.yaw += yaw;
    camera.pitch += pitch;
    std::array<Point, 3> axes = axes_of(camera);
    const float span = 2 * framed.distance * std::exp(-closeness) * std::tan(framed.field_of_view / 2);
    glm_vec3_muladds(axes[0].data(), right * span, shift.data());
    glm_vec3_muladds(axes[1].data(), up * span, shift.data());
}

void Orbit::pan(float across, float down)
{
    move_target(-across, down);
}

void Orbit::zoom(float inwards, std::optional<ImVec2> pointer)
{
    const float nearest = framed.distance > 0 ? std::log(framed.distance / (0.45f * face.distance)) : 0;
    const float closer =
        std::clamp(closeness + inwards, shows_whole(current) ? -0.4f : -1.5f, std::max(nearest, 0.0f));
    const float share = 1 - std::exp(closeness - closer); // of the way to what is zoomed in on
    if (share < 0 && closeness > 0) {                     // zooming out returns to the view as it was framed
        glm_vec3_scale(shift.data(), std::max(std::expm1(-closer) / std::expm1(-closeness), 0.0f),
                       shift.data());
    } else if (share > 0 && pointer) {
        move_target(share * pointer->x, -share * pointer->y);
    } else if (share > 0 && shows_whole(current) && closer > 0) {
        const float left = framed.distance * std::exp(-closeness) - face.distance;
        Point to_face{};
        glm_vec3_sub(face.target, framed.target, to_face.data());
        glm_vec3_lerpc(shift.data(), to_face.data(), left > 0 ? share * (left + face.distance) / left : 0,
                       shift.data());
    }
    closeness = closer;
}

kkh_camera Orbit::wanted(const Animator &animator, const kkh_stage &stage) const
{
    kkh_camera camera = framed;
    camera.yaw += yaw;
    camera.pitch += pitch;
    camera.distance *= std::exp(-closeness);
    if (shows_head(current))
        animator.follow_head(stage, camera.target);
    for (size_t axis = 0; axis < 3; axis++)
        camera.target[axis] += shift[axis];
    return camera;
}

void Orbit::step(const kkh_creator *creator, const Animator &animator, bool dragging, float seconds,
                 kkh_stage &stage)
{
    const float shape = std::max(stage.width - 2 * margin, stage.width / 2) / std::max(stage.height, 1.0f);
    stale = stale || stage.changes.rebuilt || stage.changes.range_count > 0 || shape != aspect;
    aspect = shape;
    if (stale && (!dragging || switched)) {
        framed = kkh_creator_camera(creator, current, aspect);
        face = current == KKH_VIEW_FACE ? framed : kkh_creator_camera(creator, KKH_VIEW_FACE, aspect);
        stale = switched = false;
    } else if (stale && shows_whole(current)) {
        const kkh_camera now = kkh_creator_camera(creator, current, aspect);
        framed = now.distance > framed.distance ? now : framed;
    }
    for (size_t axis = 0; axis < 3; axis++) // the figure cannot be panned out of reach
        shift[axis] =
            std::clamp(shift[axis], std::min(stage.body->bounds_min[axis] - framed.target[axis], 0.0f),
                       std::max(stage.body->bounds_max[axis] - framed.target[axis], 0.0f));
    const kkh_camera goal = wanted(animator, stage);
    if (shown.distance == 0)
        shown = goal;
    const float share = 1 - std::exp(-11 * seconds);
    const float unseen = 2e-4f * goal.distance;
    shown.yaw = goal.yaw + std::remainder(shown.yaw - goal.yaw, 2 * GLM_PIf);
    stage.moved |= approach(shown.yaw, goal.yaw, share, 1e-3f);
    stage.moved |= approach(shown.pitch, goal.pitch, share, 1e-3f);
    stage.moved |= approach(shown.distance, goal.distance, share, 5 * unseen);
    for (int axis = 0; axis < 3; axis++)
        stage.moved |= approach(shown.target[axis], goal.target[axis], share, unseen);
    stage.camera = shown;
}

} // namespace kkh
