#include "part/heels.h"

#include "base/error.h"

/* Sines. Ordinary shoes stay flat, though their toes spring up a little. */
#define LEAST_PITCH 0.15f
#define PITCH_STEP (1.0f / 128.0f)
#define BEND 0.15f /* half the length over which the toes bend, as a share of that from ankle to ball */

enum {
    MOST_PITCH_STEPS = 100
};

static kkh_vec3 joint_place(const kkh_rig *rig, size_t joint)
{
    const float *matrix = rig->inverse_bind + 16 * joint;
    const kkh_vec3 shift = kkh_v3_scale(kkh_v3_at(matrix + 12, 0), -1.0f);
    return kkh_v3(kkh_v3_dot(kkh_v3_at(matrix, 0), shift), kkh_v3_dot(kkh_v3_at(matrix + 4, 0), shift),
                  kkh_v3_dot(kkh_v3_at(matrix + 8, 0), shift));
}

/* A direction of the model, in a joint's axes. */
static kkh_vec3 in_joint_axes(const kkh_rig *rig, size_t joint, kkh_vec3 direction)
{
    const float *matrix = rig->inverse_bind + 16 * joint;
    const kkh_vec3 x = kkh_v3_scale(kkh_v3_at(matrix, 0), direction.x);
    return kkh_v3_add_scaled(kkh_v3_add_scaled(x, kkh_v3_at(matrix + 4, 0), direction.y),
                             kkh_v3_at(matrix + 8, 0), direction.z);
}

static kkh_vec3 pitched(const kkh_pitched_feet *feet, kkh_vec3 v)
{
    return kkh_v3(v.x, v.y * feet->cosine - v.z * feet->sine, v.y * feet->sine + v.z * feet->cosine);
}

static kkh_foot find_foot(const kkh_pitched_feet *feet, const char *name, const char *ual_name)
{
    const kkh_rig *rig = feet->rig;
    kkh_foot foot = {.joint = kkh_rig_find_joint(rig, name)};
    if (foot.joint == KKH_NONE)
        foot.joint = kkh_rig_find_joint(rig, ual_name);
    float toes = 0.0f;
    for (uint32_t joint = 0; foot.joint != KKH_NONE && joint < rig->joint_count; joint++) {
        if (rig->parents[joint] == foot.joint) {
            foot.ball = kkh_v3_add(foot.ball, joint_place(rig, joint));
            toes += 1.0f;
        }
    }
    if (toes == 0.0f)
        return (kkh_foot){.joint = KKH_NONE};
    foot.ankle = joint_place(rig, foot.joint);
    foot.ball = kkh_v3_scale(foot.ball, 1.0f / toes);
    const kkh_vec3 instep = kkh_v3_sub(foot.ball, foot.ankle);
    foot.toe_shift = kkh_v3_sub(pitched(feet, instep), instep);
    return foot;
}

kkh_pitched_feet kkh_feet_pitch(const kkh_rig *rig, float sine)
{
    kkh_pitched_feet feet = {.sine = sine, .cosine = sqrtf(1.0f - sine * sine), .rig = rig};
    feet.feet[0] = find_foot(&feet, "foot.L", "foot_l");
    feet.feet[1] = find_foot(&feet, "foot.R", "foot_r");
    return feet;
}

/* By place and not by weight, since many shoes have no weights for the toes inside them. */
static float toe_share(const kkh_foot *foot, kkh_vec3 place)
{
    const float bend = kkh_max(BEND * (foot->ball.z - foot->ankle.z), 1e-4f);
    return kkh_smoothstep(foot->ball.z - bend, foot->ball.z + bend, place.z);
}

static kkh_vec3 moved_with(const kkh_pitched_feet *feet, const kkh_foot *foot, kkh_vec3 place)
{
    return kkh_v3_lerp(kkh_v3_add(foot->ankle, pitched(feet, kkh_v3_sub(place, foot->ankle))),
                       kkh_v3_add(place, foot->toe_shift), toe_share(foot, place));
}

/* How far the back of the shoe reaches below its front. */
static float heel_excess(const kkh_pitched_feet *feet, const float *positions, uint32_t vertex_count)
{
    const kkh_foot *foot = &feet->feet[0];
    float lowest[2] = {INFINITY, INFINITY};
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_at(positions, vertex);
        float *end = &lowest[place.z > kkh_lerp(foot->ankle.z, foot->ball.z, 0.7f) ? 1 : 0];
        if (place.y < foot->ankle.y)
            *end = kkh_min(*end, moved_with(feet, foot, place).y);
    }
    return lowest[0] < INFINITY && lowest[1] < INFINITY ? lowest[1] - lowest[0] : 0.0f;
}

float kkh_heel_pitch(const kkh_rig *rig, const float *positions, uint32_t vertex_count)
{
    for (int step = 0; step < MOST_PITCH_STEPS; step++) {
        const kkh_pitched_feet feet = kkh_feet_pitch(rig, (float)step * PITCH_STEP);
        if (feet.feet[0].joint == KKH_NONE || heel_excess(&feet, positions, vertex_count) <= 0.0f)
            return feet.sine < LEAST_PITCH ? 0.0f : feet.sine;
    }
    return MOST_PITCH_STEPS * PITCH_STEP;
}

/* Whether a joint is the foot or hangs from it. Parents come before their children. */
static bool belongs_to(const kkh_rig *rig, uint32_t joint, const kkh_foot *foot)
{
    while (joint != KKH_NONE && joint > foot->joint)
        joint = rig->parents[joint];
    return joint == foot->joint && joint != KKH_NONE;
}

void kkh_feet_move_vertices(const kkh_pitched_feet *feet, const uint16_t *joints, const float *weights,
                            size_t count, float *positions, float *normals)
{
    for (const kkh_foot *foot = feet->feet; foot < feet->feet + 2; foot++) {
        const float highest = foot->ankle.y + 2.0f * (foot->ball.z - foot->ankle.z);
        for (size_t vertex = 0; foot->joint != KKH_NONE && vertex < count; vertex++) {
            const kkh_vec3 place = kkh_v3_at(positions, vertex);
            float share = 0.0f;
            for (size_t slot = 4 * vertex; place.y < highest && slot < 4 * vertex + 4; slot++)
                share += belongs_to(feet->rig, joints[slot], foot) ? weights[slot] : 0.0f;
            if (share == 0.0f)
                continue;
            const kkh_vec3 normal = kkh_v3_at(normals, vertex);
            const float turn = share * (1.0f - toe_share(foot, place));
            kkh_v3_put(positions, vertex, kkh_v3_lerp(place, moved_with(feet, foot, place), share));
            kkh_v3_put(normals, vertex, kkh_v3_unit(kkh_v3_lerp(normal, pitched(feet, normal), turn)));
        }
    }
}

void kkh_feet_move_joints(const kkh_pitched_feet *feet, kkh_transform *rest, float *inverse_bind)
{
    const kkh_rig *rig = feet->rig;
    for (const kkh_foot *foot = feet->feet; foot < feet->feet + 2; foot++) {
        for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
            if (joint == foot->joint || !belongs_to(rig, joint, foot))
                continue;
            float *bind_shift = inverse_bind + 16 * (size_t)joint + 12;
            kkh_v3_put(bind_shift, 0,
                       kkh_v3_sub(kkh_v3_at(bind_shift, 0), in_joint_axes(rig, joint, foot->toe_shift)));
            if (rig->parents[joint] == foot->joint)
                kkh_v3_put(rest[joint].translation, 0,
                           kkh_v3_add(kkh_v3_at(rest[joint].translation, 0),
                                      in_joint_axes(rig, foot->joint, foot->toe_shift)));
        }
    }
}
