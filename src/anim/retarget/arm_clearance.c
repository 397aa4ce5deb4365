#include "anim/retarget/arm_clearance.h"

static const float most_spread = 0.6f; /* radians */
/* The room that points of the arm need, in radii of the forearm. Flesh gives at the elbow, but loose fingers
 * curl inwards from the line of the forearm. */
static const float elbow_room = 0.8f;
static const float fingers_room = 1.6f;
static const float fingers_along_forearm = 1.55f; /* 0 is the elbow and 1 the wrist */

static void add_to_slices(kkh_arm_clearance *clearance, kkh_vec3 point)
{
    const float place = (point.y - clearance->bottom) / clearance->slice_height;
    if (!(place >= 0.0f && place < (float)KKH_TRUNK_SLICES))
        return;
    kkh_trunk_slice *slice = &clearance->slices[(size_t)place];
    slice->half_width = kkh_max(slice->half_width, fabsf(point.x));
    slice->back = kkh_min(slice->back, point.z);
    slice->front = kkh_max(slice->front, point.z);
}

/* A coarse mesh has few vertices in a slice, or none, so no slice is narrower than both of its neighbours. */
static void fill_slices(kkh_arm_clearance *clearance)
{
    kkh_trunk_slice *slices = clearance->slices;
    for (size_t at = 1; at + 1 < KKH_TRUNK_SLICES; at++) {
        size_t next = at + 1;
        while (next + 1 < KKH_TRUNK_SLICES && slices[next].half_width == 0.0f)
            next++;
        const size_t narrower = slices[at - 1].half_width < slices[next].half_width ? at - 1 : next;
        if (slices[at].half_width < slices[narrower].half_width)
            slices[at] = slices[narrower];
    }
}

void kkh_arm_clearance_measure(kkh_arm_clearance *clearance, const kkh_humanoid *humanoid,
                               const kkh_body *body)
{
    const kkh_vec3 hips = kkh_humanoid_hips(humanoid, humanoid->rest);
    const float top = kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_UPPERARM_L).y - hips.y;
    *clearance = (kkh_arm_clearance){.bottom = -0.5f * humanoid->leg};
    clearance->slice_height =
        kkh_max(top - clearance->bottom, 0.1f * humanoid->leg) / (float)KKH_TRUNK_SLICES;
    const kkh_vec3 elbow = kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_LOWERARM_L);
    const kkh_vec3 forearm = kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, KKH_UAL_LOWERARM_L));
    float radii = 0.0f;
    float radius_count = 0.0f;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const size_t role = humanoid->roles.carrier[body->joints[4 * vertex]];
        const bool thigh = role == KKH_UAL_THIGH_L || role == KKH_UAL_THIGH_R;
        if (!thigh && role != KKH_UAL_LOWERARM_L && (role < KKH_UAL_PELVIS || role > KKH_UAL_SPINE_03))
            continue;
        kkh_vec3 point = kkh_quat_rotate(humanoid->upright, kkh_v3_at(body->positions, vertex));
        if (role == KKH_UAL_LOWERARM_L) {
            radii += kkh_v3_length(kkh_v3_reject(kkh_v3_sub(point, elbow), forearm));
            radius_count += 1.0f;
            continue;
        }
        if (thigh) { /* as if the legs were together */
            const kkh_vec3 hip = kkh_role_origin(humanoid, humanoid->rest, role);
            point = kkh_v3_add(
                hip, kkh_quat_rotate(kkh_quat_inverse(humanoid->rest_turns[role]), kkh_v3_sub(point, hip)));
        }
        add_to_slices(clearance, kkh_v3_sub(point, hips));
    }
    clearance->forearm_radius = radii / kkh_max(radius_count, 1.0f);
    fill_slices(clearance);
}

/* How far from the middle a ball at `point` must be to clear the trunk. The rounded outline has no steep
 * edge, so that an arm which swings past it does not jump. */
static float clear_distance(const kkh_arm_clearance *clearance, kkh_vec3 point, float radius)
{
    const float last = (float)(KKH_TRUNK_SLICES - 1);
    const float place = kkh_clamp((point.y - clearance->bottom) / clearance->slice_height - 0.5f, 0.0f, last);
    const size_t below = (size_t)kkh_min(place, last - 1.0f);
    const float share = place - (float)below;
    const kkh_trunk_slice *slices = clearance->slices + below;
    const float back = kkh_lerp(slices[0].back, slices[1].back, share) - radius;
    const float front = kkh_lerp(slices[0].front, slices[1].front, share) + radius;
    const float along = front > back ? (2.0f * point.z - front - back) / (front - back) : 2.0f;
    const float width = kkh_lerp(slices[0].half_width, slices[1].half_width, share) + radius;
    return width * kkh_max(1.0f - 0.3f * along * along, 0.0f);
}

/* The spread that takes a point of the arm out of the part of the trunk that `trunk` carries. A point that is
 * across the body, or that is not below the shoulder, is where the clip means it to be. */
static float spread_for(const kkh_arm_clearance *clearance, const kkh_retarget_target *target, uint32_t trunk,
                        kkh_vec3 shoulder, kkh_vec3 point, float outward, float radius)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const kkh_quat to_rest = kkh_quat_inverse(target->posed[trunk].rotation);
    const kkh_vec3 from_hips =
        kkh_v3_sub(humanoid->rest[trunk].origin, kkh_humanoid_hips(humanoid, humanoid->rest));
    const kkh_vec3 at_rest =
        kkh_v3_add(from_hips, kkh_quat_rotate(to_rest, kkh_v3_sub(point, target->posed[trunk].origin)));
    const kkh_vec3 arm = kkh_quat_rotate(to_rest, kkh_v3_sub(point, shoulder));
    const float clear = clear_distance(clearance, at_rest, radius);
    const float out = at_rest.x * outward;
    if (!(out > 0.0f && out < clear && arm.y < 0.0f))
        return 0.0f;
    const float hanging = kkh_smoothstep(0.3f, 0.7f, -arm.y / kkh_v3_length(arm));
    return (clear - out) / -arm.y * hanging * kkh_smoothstep(0.25f, 0.6f, out / clear);
}

void kkh_spread_arms(const kkh_arm_clearance *clearance, kkh_retarget_target *target)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const uint32_t pelvis = humanoid->roles.joint[KKH_UAL_PELVIS];
    const uint32_t waist =
        kkh_humanoid_has(humanoid, KKH_UAL_SPINE_02) ? humanoid->roles.joint[KKH_UAL_SPINE_02] : pelvis;
    const float radius = clearance->forearm_radius;
    for (size_t side = 0; side < 2; side++) {
        const size_t arm = KKH_UAL_UPPERARM_L + side * KKH_UAL_ARM_JOINTS;
        const float outward = side == 0 ? 1.0f : -1.0f;
        const kkh_vec3 shoulder = kkh_role_origin(humanoid, target->posed, arm);
        const kkh_vec3 elbow = kkh_role_origin(humanoid, target->posed, arm + 1);
        const kkh_vec3 wrist = kkh_role_origin(humanoid, target->posed, arm + 2);
        float angle = spread_for(clearance, target, waist, shoulder, elbow, outward, elbow_room * radius);
        angle = kkh_max(angle, spread_for(clearance, target, pelvis, shoulder,
                                          kkh_v3_lerp(elbow, wrist, 0.5f), outward, radius));
        angle = kkh_max(angle, spread_for(clearance, target, pelvis, shoulder, wrist, outward, radius));
        angle = kkh_max(angle, spread_for(clearance, target, pelvis, shoulder,
                                          kkh_v3_lerp(elbow, wrist, fingers_along_forearm), outward,
                                          fingers_room * radius));
        if (angle > 0.0f) {
            const kkh_vec3 ahead =
                kkh_quat_rotate(target->posed[waist].rotation, kkh_v3(0.0f, 0.0f, outward));
            kkh_retarget_target_swing(target, arm,
                                      kkh_quat_from_axis_angle(ahead, kkh_min(angle, most_spread)));
        }
    }
}
