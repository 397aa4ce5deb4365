#include "anim/flanks.h"

static const float most_spread = 0.6f; /* radians */

static void add_to_slices(kkh_flanks *flanks, kkh_vec3 point)
{
    const float place = (point.y - flanks->bottom) / flanks->slice_height;
    if (!(place >= 0.0f && place < (float)KKH_FLANK_SLICES))
        return;
    kkh_flank_slice *slice = &flanks->slices[(size_t)place];
    slice->half_width = kkh_max(slice->half_width, fabsf(point.x));
    slice->back = kkh_min(slice->back, point.z);
    slice->front = kkh_max(slice->front, point.z);
}

/* A coarse mesh has few vertices in a slice, or none, so no slice is narrower than both of its neighbours. */
static void fill_slices(kkh_flanks *flanks)
{
    kkh_flank_slice *slices = flanks->slices;
    for (size_t at = 1; at + 1 < KKH_FLANK_SLICES; at++) {
        size_t next = at + 1;
        while (next + 1 < KKH_FLANK_SLICES && slices[next].half_width == 0.0f)
            next++;
        const size_t narrower = slices[at - 1].half_width < slices[next].half_width ? at - 1 : next;
        if (slices[at].half_width < slices[narrower].half_width)
            slices[at] = slices[narrower];
    }
}

void kkh_flanks_measure(kkh_flanks *flanks, const kkh_figure *figure, const kkh_body *body)
{
    const kkh_vec3 hips = kkh_figure_hips(figure, figure->rest);
    const float top = kkh_role_origin(figure, figure->rest, KKH_UAL_UPPERARM_L).y - hips.y;
    *flanks = (kkh_flanks){.bottom = -0.5f * figure->leg};
    flanks->slice_height = kkh_max(top - flanks->bottom, 0.1f * figure->leg) / (float)KKH_FLANK_SLICES;
    const kkh_vec3 elbow = kkh_role_origin(figure, figure->rest, KKH_UAL_LOWERARM_L);
    const kkh_vec3 forearm = kkh_v3_unit(kkh_role_bone(figure, figure->rest, KKH_UAL_LOWERARM_L));
    float radii = 0.0f;
    float radius_count = 0.0f;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const size_t role = figure->roles.carrier[body->joints[4 * vertex]];
        const bool thigh = role == KKH_UAL_THIGH_L || role == KKH_UAL_THIGH_R;
        if (!thigh && role != KKH_UAL_LOWERARM_L && (role < KKH_UAL_PELVIS || role > KKH_UAL_SPINE_03))
            continue;
        kkh_vec3 point = kkh_quat_rotate(figure->upright, kkh_v3_at(body->positions, vertex));
        if (role == KKH_UAL_LOWERARM_L) {
            radii += kkh_v3_length(kkh_v3_reject(kkh_v3_sub(point, elbow), forearm));
            radius_count += 1.0f;
            continue;
        }
        if (thigh) { /* as if the legs were together */
            const kkh_vec3 hip = kkh_role_origin(figure, figure->rest, role);
            point = kkh_v3_add(
                hip, kkh_quat_rotate(kkh_quat_inverse(figure->rest_turns[role]), kkh_v3_sub(point, hip)));
        }
        add_to_slices(flanks, kkh_v3_sub(point, hips));
    }
    flanks->forearm_radius = radii / kkh_max(radius_count, 1.0f);
    fill_slices(flanks);
}

/* How far from the middle a ball at `point` must be to clear the flank. The rounded outline has no steep
 * edge, so that an arm which swings past it does not jump. */
static float clear_distance(const kkh_flanks *flanks, kkh_vec3 point, float radius)
{
    const float last = (float)(KKH_FLANK_SLICES - 1);
    const float place = kkh_clamp((point.y - flanks->bottom) / flanks->slice_height - 0.5f, 0.0f, last);
    const size_t below = (size_t)kkh_min(place, last - 1.0f);
    const float share = place - (float)below;
    const kkh_flank_slice *slices = flanks->slices + below;
    const float back = kkh_lerp(slices[0].back, slices[1].back, share) - radius;
    const float front = kkh_lerp(slices[0].front, slices[1].front, share) + radius;
    const float along = front > back ? (2.0f * point.z - front - back) / (front - back) : 2.0f;
    const float width = kkh_lerp(slices[0].half_width, slices[1].half_width, share) + radius;
    return width * kkh_max(1.0f - 0.3f * along * along, 0.0f);
}

/* The spread that takes a point of the arm out of the part of the trunk that `trunk` carries. A point that is
 * across the body, or that is not below the shoulder, is where the clip means it to be. */
static float spread_for(const kkh_flanks *flanks, const kkh_puppet *puppet, uint32_t trunk, kkh_vec3 shoulder,
                        kkh_vec3 point, float outward, float radius)
{
    const kkh_figure *figure = &puppet->figure;
    const kkh_quat to_rest = kkh_quat_inverse(puppet->posed[trunk].rotation);
    const kkh_vec3 from_hips = kkh_v3_sub(figure->rest[trunk].origin, kkh_figure_hips(figure, figure->rest));
    const kkh_vec3 at_rest =
        kkh_v3_add(from_hips, kkh_quat_rotate(to_rest, kkh_v3_sub(point, puppet->posed[trunk].origin)));
    const kkh_vec3 arm = kkh_quat_rotate(to_rest, kkh_v3_sub(point, shoulder));
    const float clear = clear_distance(flanks, at_rest, radius);
    const float out = at_rest.x * outward;
    if (!(out > 0.0f && out < clear && arm.y < 0.0f))
        return 0.0f;
    const float hanging = kkh_smoothstep(0.3f, 0.7f, -arm.y / kkh_v3_length(arm));
    return (clear - out) / -arm.y * hanging * kkh_smoothstep(0.25f, 0.6f, out / clear);
}

void kkh_flanks_spread_arms(const kkh_flanks *flanks, kkh_puppet *puppet)
{
    const kkh_figure *figure = &puppet->figure;
    const uint32_t pelvis = figure->roles.joint[KKH_UAL_PELVIS];
    const uint32_t waist =
        kkh_figure_has(figure, KKH_UAL_SPINE_02) ? figure->roles.joint[KKH_UAL_SPINE_02] : pelvis;
    const float radius = flanks->forearm_radius;
    for (size_t side = 0; side < 2; side++) {
        const size_t arm = KKH_UAL_UPPERARM_L + side * KKH_UAL_ARM_JOINTS;
        const float outward = side == 0 ? 1.0f : -1.0f;
        const kkh_vec3 shoulder = kkh_role_origin(figure, puppet->posed, arm);
        const kkh_vec3 elbow = kkh_role_origin(figure, puppet->posed, arm + 1);
        const kkh_vec3 wrist = kkh_role_origin(figure, puppet->posed, arm + 2);
        /* Flesh gives at the elbow, but loose fingers curl inwards from the line of the forearm. */
        float angle = spread_for(flanks, puppet, waist, shoulder, elbow, outward, 0.8f * radius);
        angle = kkh_max(angle, spread_for(flanks, puppet, pelvis, shoulder, kkh_v3_lerp(elbow, wrist, 0.5f),
                                          outward, radius));
        angle = kkh_max(angle, spread_for(flanks, puppet, pelvis, shoulder, wrist, outward, radius));
        angle = kkh_max(angle, spread_for(flanks, puppet, pelvis, shoulder, kkh_v3_lerp(elbow, wrist, 1.55f),
                                          outward, 1.6f * radius));
        if (angle > 0.0f) {
            const kkh_vec3 ahead =
                kkh_quat_rotate(puppet->posed[waist].rotation, kkh_v3(0.0f, 0.0f, outward));
            kkh_puppet_swing(puppet, arm, kkh_quat_from_axis_angle(ahead, kkh_min(angle, most_spread)));
        }
    }
}
