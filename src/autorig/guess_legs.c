/* Legs are followed up from the feet, one level cut after another. */
#include "autorig/guess.h"

#define FOOT_HEIGHT 0.04f
#define HIGHEST_ANKLE 0.065f /* wide trousers never draw in */
#define HIGHEST_GROIN 0.72f

enum {
    LEG_ROWS = 25
};

/* Climbs the legs until the space between them has closed and stays closed. 0 if there is none. */
static float find_parting(kkh_slicer *slicer, const kkh_vec3 feet[2])
{
    const float step = slicer->solid->grid.step;
    kkh_vec3 centres[2] = {feet[0], feet[1]};
    float closed_at = 0.0f;
    int open_rows = 0; /* one or two are only a hem or a belt, lying across the body */
    while (centres[0].y < HIGHEST_GROIN) {
        float joined = 0.0f;
        for (int side = 0; side < 2; side++) {
            const kkh_slice slice =
                kkh_slice_follow(slicer, centres[side], centres[side].y + step, kkh_side_sign(side));
            centres[side] = slice.centre;
            joined += 0.5f * slice.joined;
        }
        open_rows = joined < (closed_at > 0.0f ? 0.15f : 0.35f) ? open_rows + 1 : 0;
        if (open_rows > 2)
            closed_at = 0.0f;
        else if (open_rows == 0 && closed_at == 0.0f)
            closed_at = centres[0].y;
        else if (open_rows == 0 && centres[0].y > closed_at + 0.05f)
            break;
    }
    return closed_at > FOOT_HEIGHT + 3.0f * step ? closed_at - 2.0f * step : 0.0f;
}

bool kkh_find_legs(kkh_slicer *slicer, kkh_box box, kkh_legs *legs)
{
    const kkh_vec3 floor = kkh_v3(0.0f, FOOT_HEIGHT, 0.5f * (box.low.z + box.high.z));
    for (int side = 0; side < 2; side++) {
        const kkh_slice foot = kkh_slice_near(slicer, floor, kkh_box_longest_side(box), kkh_side_sign(side));
        if (foot.area == 0.0f)
            return false;
        legs->feet[side] = foot.centre;
    }
    legs->parting = find_parting(slicer, legs->feet);
    for (int side = 0; side < 2; side++)
        legs->tops[side] =
            kkh_slice_follow(slicer, legs->feet[side], kkh_max(legs->parting, 0.25f), kkh_side_sign(side))
                .centre;
    const kkh_slice below =
        kkh_slice_follow(slicer, legs->feet[0], kkh_max(legs->parting - 0.08f, FOOT_HEIGHT), 1.0f);
    legs->flare =
        kkh_slice_follow(slicer, below.centre, legs->parting + 0.03f, 1.0f).area / kkh_max(below.area, 1e-6f);
    return true;
}

kkh_vec3 kkh_derive_hip(kkh_slicer *slicer, kkh_vec3 knee, float groin_height, float shoulder_height,
                        int side)
{
    /* The thigh's axis, carried on to one radius above the groin. */
    const float sign = kkh_side_sign(side);
    const kkh_slice lower = kkh_slice_follow(slicer, knee, 0.8f * groin_height, sign);
    const kkh_slice thigh = kkh_slice_follow(slicer, lower.centre, 0.96f * groin_height, sign);
    const float rise =
        kkh_clamp(kkh_slice_radius(&thigh), 0.01f, 0.19f * (shoulder_height - groin_height) + 0.01f);
    const float height = groin_height + rise;
    const float lean =
        kkh_clamp((thigh.centre.x - lower.centre.x) * sign / (0.16f * groin_height), -0.25f, 0.0f);
    const float depth = kkh_slice_follow(slicer, thigh.centre, height, sign).centre.z;
    return kkh_v3(thigh.centre.x + 0.5f * sign * lean * rise, height, kkh_lerp(thigh.centre.z, depth, 0.7f));
}

kkh_vec3 kkh_derive_ankle(kkh_slicer *slicer, kkh_vec3 knee, float hip_height, int side)
{
    /* Where the foot has drawn in to the shin. */
    const float sign = kkh_side_sign(side);
    const kkh_slice shin = kkh_slice_follow(slicer, knee, 0.3f * hip_height, sign);
    const kkh_slice foot = kkh_slice_follow(slicer, shin.centre, 0.04f * hip_height, sign);
    const float drawn_in =
        kkh_lerp(shin.box.high.z - shin.box.low.z, foot.box.high.z - foot.box.low.z, 0.25f);
    kkh_slice slice = foot;
    for (int percent = 10; percent <= 24 && (percent == 10 || slice.centre.y < HIGHEST_ANKLE); percent++) {
        slice = kkh_slice_follow(slicer, slice.centre, hip_height * (float)percent / 100.0f, sign);
        if (slice.box.high.z - slice.box.low.z <= drawn_in + slicer->solid->grid.step)
            break;
    }
    kkh_vec3 ankle = kkh_slice_follow(slicer, slice.centre, slice.centre.y + 0.03f * hip_height, sign).centre;
    ankle.y = slice.centre.y;
    return ankle;
}

/* How far a point is in front of the line between a lower and a higher one. */
static float in_front(kkh_vec3 point, kkh_vec3 low, kkh_vec3 high)
{
    return point.z - kkh_lerp(low.z, high.z, (point.y - low.y) / kkh_max(high.y - low.y, 1e-6f));
}

/* A knee is half way up, unless the leg bends clearly near there. Below it, a beast's leg bends as clearly
 * the other way, and that is its ankle. */
static void find_bends(kkh_slicer *slicer, kkh_vec3 hip, float groin, int side, kkh_vec3 *knee,
                       kkh_vec3 *ankle)
{
    kkh_vec3 axis[LEG_ROWS] = {*ankle};
    int bent = 0;
    float most = -INFINITY;
    for (int row = 1; row < LEG_ROWS; row++) {
        const float share = 0.03f * (float)row + 0.025f;
        axis[row] =
            kkh_slice_follow(slicer, axis[row - 1], kkh_lerp(ankle->y, hip.y, share), kkh_side_sign(side))
                .centre;
        const float score =
            in_front(axis[row], *ankle, hip) - 0.35f * fabsf(share - 0.505f) * (hip.y - ankle->y);
        if (score > most && (axis[row].y < groin || bent == 0)) {
            most = score;
            bent = row;
        }
    }
    *knee = axis[bent];
    most = 0.16f * (knee->y - ankle->y) + slicer->solid->grid.step;
    for (int row = bent / 3; row < bent; row++)
        if (-in_front(axis[row], axis[0], *knee) > most) {
            most = -in_front(axis[row], axis[0], *knee);
            *ankle = axis[row];
        }
}

/* Toes reach further from the shin than heels do. */
static float toes_ahead(kkh_slicer *slicer, kkh_vec3 ankle, int side)
{
    const kkh_slice shin = kkh_slice_follow(slicer, ankle, ankle.y + 0.02f, kkh_side_sign(side));
    const kkh_slice sole = kkh_slice_follow(slicer, ankle, 0.012f, kkh_side_sign(side));
    return kkh_max(sole.box.high.z - shin.box.high.z, 0.0f) - kkh_max(shin.box.low.z - sole.box.low.z, 0.0f);
}

void kkh_place_legs(kkh_slicer *slicer, const kkh_legs *legs, float groin, float shoulders, kkh_guess *guess)
{
    kkh_vec3 *points = guess->points;
    for (int side = 0; side < 2; side++) {
        const kkh_vec3 leg =
            kkh_slice_follow(slicer, legs->feet[side], 0.6f * groin, kkh_side_sign(side)).centre;
        const kkh_vec3 hip = points[KKH_MARKER_HIP_L + side] =
            kkh_derive_hip(slicer, leg, groin, shoulders, side);
        kkh_vec3 *ankle = &points[KKH_MARKER_ANKLE_L + side];
        *ankle = kkh_derive_ankle(slicer, leg, hip.y, side);
        guess->toes_ahead += 0.5f * toes_ahead(slicer, *ankle, side);
        find_bends(slicer, hip, groin, side, &points[KKH_MARKER_KNEE_L + side], ankle);
    }
    points[KKH_MARKER_GROIN] =
        kkh_v3(0.0f, groin, 0.5f * (points[KKH_MARKER_HIP_L].z + points[KKH_MARKER_HIP_R].z));
}
