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
    stale = true;
    yaw = pitch = closeness = 0;
}

void Orbit::turn(float across, float down)
{
    yaw = std::remainder(yaw - across, 2 * GLM_PIf);
    pitch = std::clamp(pitch + down, -0.25f, 1.1f);
}

void Orbit::zoom(float inwards)
{
    const float nearest = framed.distance > 0 ? std::log(framed.distance / (0.45f * face.distance)) : 0;
    closeness =
        std::clamp(closeness + inwards, shows_whole(current) ? -0.4f : -1.5f, std::max(nearest, 0.0f));
}

kkh_camera Orbit::wanted(const Animator &animator, const kkh_stage &stage) const
{
    kkh_camera camera = framed;
    camera.yaw += yaw;
    camera.pitch += pitch;
    camera.distance *= std::exp(-closeness);
    if (!shows_whole(current) && current != KKH_VIEW_TORSO) {
        animator.follow_head(stage, camera.target);
    } else if (closeness > 0 &&
               framed.distance > face.distance) { // zooming in ends at the face, not the navel
        float head[3] = {face.target[0], face.target[1], face.target[2]};
        animator.follow_head(stage, head);
        const float share =
            std::min(1.0f, (framed.distance - camera.distance) / (framed.distance - face.distance));
        glm_vec3_lerp(camera.target, head, share, camera.target);
    }
    return camera;
}

void Orbit::step(const kkh_creator *creator, const Animator &animator, bool dragging, float seconds,
                 kkh_stage &stage)
{
    const float shape = stage.width / std::max(stage.height, 1.0f);
    stale = stale || stage.changes.rebuilt || stage.changes.range_count > 0 || shape != aspect;
    aspect = shape;
    if (stale && !dragging) {
        framed = kkh_creator_camera(creator, current, aspect);
        face = current == KKH_VIEW_FACE ? framed : kkh_creator_camera(creator, KKH_VIEW_FACE, aspect);
        stale = false;
    } else if (stale && shows_whole(current)) {
        const kkh_camera now = kkh_creator_camera(creator, current, aspect);
        framed = now.distance > framed.distance ? now : framed;
    }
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
