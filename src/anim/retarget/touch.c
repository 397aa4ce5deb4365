#include "anim/retarget/touch.h"

#include "anim/retarget/ground.h"

/* In trunk lengths, for a person and for a stubby cartoon, which is as much rounder as it is shorter. */
static const float trunk_radii[2] = {0.24f, 0.42f};
static const float limb_radii[2] = {0.1f, 0.19f};
static const float tolerances[2] = {0.04f, 0.1f};

static kkh_vec3 shoulders_of(const kkh_humanoid *humanoid, const kkh_frame *frames)
{
    return kkh_v3_lerp(kkh_role_origin(humanoid, frames, KKH_UAL_UPPERARM_L),
                       kkh_role_origin(humanoid, frames, KKH_UAL_UPPERARM_R), 0.5f);
}

kkh_source_build kkh_guess_build(const kkh_retarget_source *source)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    const float trunk =
        kkh_v3_distance(shoulders_of(humanoid, humanoid->rest), kkh_humanoid_hips(humanoid, humanoid->rest)) /
        humanoid->leg;
    const float stubbiness = kkh_smoothstep(0.7f, 1.4f, trunk);
    return (kkh_source_build){stubbiness, trunk * kkh_lerp(trunk_radii[0], trunk_radii[1], stubbiness),
                              trunk * kkh_lerp(limb_radii[0], limb_radii[1], stubbiness),
                              kkh_max(trunk * kkh_lerp(tolerances[0], tolerances[1], stubbiness), 0.01f)};
}

static float height_of(const kkh_retarget_source *source, size_t role)
{
    return kkh_humanoid_has(&source->humanoid, role)
               ? kkh_role_origin(&source->humanoid, source->frames, role).y / source->humanoid.leg
               : INFINITY;
}

float kkh_source_lowest(const kkh_retarget_source *source, const kkh_source_pose *sampled)
{
    const float thinnest_flesh = 0.03f;
    float lowest = kkh_min(sampled->soles[0], sampled->soles[1]);
    for (size_t role = KKH_UAL_SPINE_02; role < KKH_UAL_COUNT; role++)
        if (!kkh_role_is_foot((uint32_t)role) && !kkh_role_is_finger(role))
            lowest = kkh_min(lowest, height_of(source, role) - thinnest_flesh);
    return lowest;
}

float kkh_source_dangles(const kkh_retarget_source *source, const kkh_source_build *build, float hips_height)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    const float standing = 1.0f + source->ankle_height / humanoid->leg;
    float seated = build->stubbiness * kkh_smoothstep(1.5f, 1.2f, hips_height / standing) *
                   kkh_smoothstep(0.6f, 0.85f,
                                  kkh_v3_unit(kkh_v3_sub(shoulders_of(humanoid, source->frames),
                                                         kkh_humanoid_hips(humanoid, source->frames)))
                                      .y);
    for (size_t side = 0; side < 2; side++)
        seated *= kkh_smoothstep(
            -0.75f, -0.3f, kkh_v3_unit(kkh_role_bone(humanoid, source->frames, kkh_limb_role(true, side))).y);
    return seated;
}

static float touch(float gap, float tolerance)
{
    return kkh_smoothstep(2.5f * tolerance, tolerance, gap);
}

/* The hips or the shoulders, which lie on the back, or on one side. */
static float girdle_touch(const kkh_retarget_source *source, const kkh_source_build *build, bool hips,
                          float floor)
{
    const float left = height_of(source, kkh_limb_role(hips, 0)) - floor;
    const float right = height_of(source, kkh_limb_role(hips, 1)) - floor;
    return touch(kkh_min(0.5f * (left + right) - build->trunk_radius,
                         kkh_min(left, right) - 0.6f * build->trunk_radius),
                 1.3f * build->tolerance);
}

/* A deep squat brings the hips as low as sitting does, but has a foot under them and the back upright. */
static float squatting(const kkh_retarget_source *source, float rise)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    const kkh_vec3 hips = kkh_humanoid_hips(humanoid, source->frames);
    float under = 0.0f;
    for (size_t side = 0; side < 2; side++) {
        const kkh_vec3 ankle = kkh_role_origin(humanoid, source->frames, kkh_limb_role(true, side) + 2);
        under = kkh_max(under, kkh_smoothstep(0.3f, 0.6f, kkh_v3_unit(kkh_v3_sub(hips, ankle)).y));
    }
    return under * kkh_smoothstep(0.2f, 0.5f, rise);
}

static float hand_height(const kkh_retarget_source *source, const kkh_source_build *build, size_t hand)
{
    float height = height_of(source, hand) - build->limb_radius;
    for (size_t finger = hand + 1; kkh_role_is_finger(finger); finger++)
        height = kkh_min(height, height_of(source, finger));
    return height;
}

void kkh_find_touches(const kkh_retarget_source *source, const kkh_source_build *build,
                      const kkh_source_pose *sampled, float floor, float touches[KKH_BODY_PARTS])
{
    const kkh_humanoid *humanoid = &source->humanoid;
    const float rise = kkh_v3_unit(kkh_v3_sub(shoulders_of(humanoid, source->frames),
                                              kkh_humanoid_hips(humanoid, source->frames)))
                           .y;
    const float seat = girdle_touch(source, build, true, floor) * (1.0f - squatting(source, rise));
    /* A cartoon that lies down is propped up by its large head, where a person would lie flat. */
    const float propped = build->stubbiness * seat * kkh_smoothstep(0.75f, 0.5f, rise);
    const float hips = kkh_humanoid_hips(humanoid, source->frames).y / humanoid->leg;
    touches[KKH_BODY_SEAT] = seat;
    touches[KKH_BODY_CHEST] = kkh_max(girdle_touch(source, build, false, floor), propped);
    touches[KKH_BODY_HEAD] = kkh_max(
        touch(height_of(source, KKH_UAL_HEAD) - floor - build->trunk_radius, build->tolerance), propped);
    for (size_t side = 0; side < 2; side++) {
        const size_t arm = kkh_limb_role(false, side);
        const size_t leg = kkh_limb_role(true, side);
        const float skin = floor + build->limb_radius;
        /* On a figure that is down, so is a hand or a foot that is no higher than its hips. */
        touches[KKH_BODY_ELBOW + side] = touch(height_of(source, arm + 1) - skin, 0.7f * build->tolerance);
        touches[KKH_BODY_HAND + side] =
            kkh_max(touch(hand_height(source, build, arm + 2) - floor, build->tolerance),
                    propped * touch(height_of(source, arm + 2) - hips, 0.3f * build->tolerance));
        /* A knee on the floor is about as low as an ankle over a flat foot, however thick the limbs are. */
        const float knee = kkh_min(1.3f * build->limb_radius, 0.1f + 0.05f * build->stubbiness);
        touches[KKH_BODY_KNEE + side] = touch(height_of(source, leg + 1) - floor - knee, 0.025f);
        touches[KKH_BODY_FOOT + side] =
            kkh_max(touch(sampled->soles[side] - floor, 2.0f * KKH_TOUCHING),
                    seat * kkh_max(touch(height_of(source, leg + 2) - skin, 1.2f * build->tolerance),
                                   touch(height_of(source, leg + 2) - hips, 0.3f * build->tolerance)));
    }
}
