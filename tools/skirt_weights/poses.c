#include "poses.h"

enum {
    KEYS = 8
};

#define DEGREE (KKH_PI / 180.0f)
#define BEND_SPREAD 4.0f /* degrees, the deviation of what is added to each angle */
#define TWIST_SPREAD 3.0f
#define WAIST_HEIGHT 1.18f /* beside that of the hips */
#define LEAST_STRIDE 0.7f  /* of the hips' swing */

/* Degrees, through one leg's cycle from the strike of its heel. */
typedef struct gait {
    float hip[KEYS], knee[KEYS];
    float least_splay, most_splay, stoop;
    float importance;
} gait;

static const gait gaits[] = {
    {{30, 25, 5, -5, -15, -5, 30, 45}, {10, 30, 15, 20, 25, 45, 80, 60}, -5, 3, 6, 3.0f},
    {{45, 40, -20, -35, -35, 50, 85, 75}, {10, 75, 40, 30, 55, 125, 90, 55}, -6, 3, 12, 2.0f},
    {{120, 120, 105, 85, 65, 35, 105, 120}, {90, 100, 110, 125, 135, 115, 120, 95}, 0, 18, 20, 1.0f},
    {{90, 90, 90, 90, 90, 90, 90, 90}, {85, 85, 85, 85, 85, 85, 85, 85}, 0, 12, 8, 1.5f}};

static float key_at(const float keys[KEYS], float phase, float stride)
{
    float mean = 0.0f;
    for (int key = 0; key < KEYS; key++)
        mean += keys[key] / KEYS;
    const int key = (int)(phase * KEYS);
    return kkh_lerp(mean, kkh_lerp(keys[key % KEYS], keys[(key + 1) % KEYS], phase * KEYS - (float)key),
                    stride);
}

static kkh_affine turn_about(kkh_vec3 pivot, kkh_quat rotation)
{
    kkh_affine turn = kkh_affine_rotation(rotation);
    turn.origin = kkh_v3_sub(pivot, kkh_affine_direction(&turn, pivot));
    return turn;
}

static kkh_quat about(float x, float y, float z, float degrees)
{
    return kkh_quat_from_axis_angle(kkh_v3(x, y, z), degrees * DEGREE);
}

leg_pose random_pose(const kkh_vec3 legs[6], kkh_random *random)
{
    const gait *chosen = &gaits[kkh_random_below(random, sizeof gaits / sizeof *gaits)];
    const float phase = kkh_random_between(random, 0.0f, 1.0f);
    const float stride = kkh_min(kkh_random_between(random, LEAST_STRIDE, 2.0f - LEAST_STRIDE), 1.0f);
    leg_pose pose = {.importance = chosen->importance};
    for (size_t side = 0; side < 2; side++) {
        const float out = side == 0 ? 1.0f : -1.0f;
        const float own_phase = phase + 0.5f * (float)side;
        const float hip = key_at(chosen->hip, own_phase, stride) + BEND_SPREAD * kkh_random_bell(random);
        const float knee = key_at(chosen->knee, own_phase, stride) + BEND_SPREAD * kkh_random_bell(random);
        const float splay = kkh_random_between(random, chosen->least_splay, chosen->most_splay);
        const float twist = TWIST_SPREAD * kkh_random_bell(random) - 0.7f * kkh_max(splay, 0.0f);
        const kkh_vec3 *joints = legs + 3 * side;
        const kkh_vec3 thigh = kkh_v3_unit(kkh_v3_sub(joints[1], joints[0]));
        const kkh_quat upright = kkh_quat_between(thigh, kkh_v3(0.0f, -1.0f, 0.0f));
        const kkh_quat swing = kkh_quat_mul(about(-1, 0, 0, hip),
                                            kkh_quat_mul(about(0, 0, out, splay), about(0, out, 0, twist)));
        const kkh_quat straight = kkh_quat_between(kkh_v3_unit(kkh_v3_sub(joints[2], joints[1])), thigh);
        const kkh_vec3 hinge = kkh_quat_rotate(kkh_quat_inverse(upright), kkh_v3(1.0f, 0.0f, 0.0f));
        const kkh_affine bend = turn_about(
            joints[1], kkh_quat_mul(about(hinge.x, hinge.y, hinge.z, kkh_max(knee, 0.0f)), straight));
        pose.bones[2 * side] = turn_about(joints[0], kkh_quat_mul(swing, upright));
        pose.bones[2 * side + 1] = kkh_affine_mul(&pose.bones[2 * side], &bend);
    }
    const kkh_vec3 waist = {0.0f, WAIST_HEIGHT * legs[0].y, 0.0f};
    pose.bones[SPINE] =
        turn_about(waist, about(1, 0, 0, kkh_random_between(random, 0.3f, 1.1f) * chosen->stoop));
    return pose;
}
