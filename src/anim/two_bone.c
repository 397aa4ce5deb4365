#include "anim/two_bone.h"

kkh_two_bone_swings kkh_solve_two_bone(const kkh_vec3 joints[3], kkh_vec3 goal, kkh_vec3 pole)
{
    const kkh_vec3 upper = kkh_v3_sub(joints[1], joints[0]);
    const kkh_vec3 lower = kkh_v3_sub(joints[2], joints[1]);
    const float first = kkh_v3_length(upper);
    const float second = kkh_v3_length(lower);
    if (!(first > 0.0f && second > 0.0f))
        return (kkh_two_bone_swings){KKH_QUAT_IDENTITY, KKH_QUAT_IDENTITY};
    const kkh_vec3 line = kkh_v3_unit(kkh_v3_add(upper, lower));
    const kkh_vec3 new_line = kkh_v3_unit_or(kkh_v3_sub(goal, joints[0]), line);
    const kkh_quat arc = kkh_quat_between(line, new_line);

    const kkh_vec3 bend = kkh_v3_reject(upper, line);
    const float straightness = kkh_smoothstep(0.08f * first, 0.0f, kkh_v3_length(bend));
    const kkh_vec3 side =
        kkh_v3_unit_or(kkh_v3_add_scaled(bend, kkh_v3_reject(pole, line), 0.1f * first * straightness),
                       kkh_v3_perpendicular(line));

    const float tightest = fabsf(first - second) + 0.05f * (first + second);
    const float reach = kkh_min(kkh_max(kkh_v3_distance(goal, joints[0]), tightest), first + second);
    const float along = (reach * reach + first * first - second * second) / (2.0f * reach);
    const kkh_vec3 hinge = kkh_v3_add_scaled(kkh_v3_scale(new_line, along), kkh_quat_rotate(arc, side),
                                             sqrtf(kkh_max(first * first - along * along, 0.0f)));
    kkh_two_bone_swings swings;
    swings.upper =
        kkh_quat_mul(kkh_quat_between(kkh_v3_unit(kkh_quat_rotate(arc, upper)), kkh_v3_unit(hinge)), arc);
    swings.lower = kkh_quat_between(kkh_v3_unit(kkh_quat_rotate(swings.upper, lower)),
                                    kkh_v3_unit(kkh_v3_sub(kkh_v3_scale(new_line, reach), hinge)));
    return swings;
}
