#include "autorig/guess.h"

#define FOOT_HEIGHT 0.04f
#define HIGHEST_GROIN 0.72f

/* Climbs the legs until the space between them has closed and stays closed. 0 if there is none. */
static float find_groin(kkh_slicer *slicer, const kkh_vec3 feet[2])
{
    const float step = slicer->solid->step;
    kkh_vec3 centres[2] = {feet[0], feet[1]};
    float closed_at = 0.0f;
    while (centres[0].y < HIGHEST_GROIN) {
        float joined = 0.0f;
        for (int side = 0; side < 2; side++) {
            const kkh_slice slice =
                kkh_slice_follow(slicer, centres[side], centres[side].y + step, kkh_side_sign(side));
            centres[side] = slice.centre;
            joined += 0.5f * slice.joined;
        }
        if (joined < (closed_at > 0.0f ? 0.15f : 0.35f))
            closed_at = 0.0f;
        else if (closed_at == 0.0f)
            closed_at = centres[0].y;
        else if (centres[0].y > closed_at + 0.05f)
            break;
    }
    return closed_at > FOOT_HEIGHT + 3.0f * step ? closed_at - 2.0f * step : 0.0f;
}

kkh_vec3 kkh_derive_hip(kkh_slicer *slicer, kkh_vec3 knee, float groin_height, float shoulder_height,
                        int side)
{
    /* The thigh's axis, carried on to one radius above the groin. */
    const kkh_slice thigh = kkh_slice_follow(slicer, knee, 0.96f * groin_height, kkh_side_sign(side));
    const float rise = kkh_min(kkh_slice_radius(&thigh), 0.25f * (shoulder_height - groin_height));
    kkh_vec3 hip = thigh.centre;
    hip.y = groin_height + kkh_max(rise, 0.01f);
    return hip;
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
    for (int percent = 11; percent <= 24; percent++) {
        slice = kkh_slice_follow(slicer, slice.centre, hip_height * (float)percent / 100.0f, sign);
        if (slice.box.high.z - slice.box.low.z <= drawn_in + slicer->solid->step)
            break;
    }
    kkh_vec3 ankle = kkh_slice_follow(slicer, slice.centre, slice.centre.y + 0.03f * hip_height, sign).centre;
    ankle.y = slice.centre.y;
    return ankle;
}

/* Toes reach further from the shin than heels do. */
static float forwardness(kkh_slicer *slicer, kkh_vec3 ankle, int side)
{
    const kkh_slice shin = kkh_slice_follow(slicer, ankle, ankle.y + 0.02f, kkh_side_sign(side));
    const kkh_slice sole = kkh_slice_follow(slicer, ankle, 0.012f, kkh_side_sign(side));
    return (sole.box.high.z - shin.box.high.z) - (shin.box.low.z - sole.box.low.z);
}

static kkh_arm mirrored_arm(kkh_arm arm)
{
    arm.shoulder = kkh_mirrored(arm.shoulder);
    arm.elbow = kkh_mirrored(arm.elbow);
    arm.wrist = kkh_mirrored(arm.wrist);
    arm.tip = kkh_mirrored(arm.tip);
    return arm;
}

static bool is_arm(const kkh_arm *arm)
{
    return arm->length > 0.15f && arm->length > 3.2f * arm->radius && arm->tip.y > 0.08f &&
           fabsf(arm->shoulder.x) < 0.9f * arm->length && arm->shoulder.y > 0.25f;
}

/* An arm much longer than its twin holds something. One much shorter touches the body. */
static kkh_status settle_arms(kkh_arm arms[2], kkh_error *error)
{
    if (!is_arm(&arms[0]) && !is_arm(&arms[1]))
        return kkh_no_humanoid(error, "it has no arms that stand clear of its body and of the floor");
    const int shorter = arms[1].length < arms[0].length;
    if (is_arm(&arms[0]) && is_arm(&arms[1]) && arms[shorter].length > 0.88f * arms[!shorter].length)
        return KKH_OK;
    const int sound = is_arm(&arms[shorter]) && (arms[shorter].length > 0.3f || !is_arm(&arms[!shorter]))
                          ? shorter
                          : !shorter;
    arms[!sound] = mirrored_arm(arms[sound]);
    return KKH_OK;
}

typedef struct head {
    kkh_vec3 chin;
    float top;
    float narrowing; /* the neck's area over the head's */
} head;

static head find_head(kkh_slicer *slicer, kkh_vec3 chest)
{
    enum {
        ROWS = 160
    };
    const float step = slicer->solid->step;
    kkh_slice slices[ROWS];
    int count = 0;
    for (kkh_vec3 at = chest; count < ROWS && at.y < 1.0f; count++) {
        slices[count] = kkh_slice_near(slicer, at, 0.03f, 0.0f);
        at = kkh_v3(0.0f, at.y + step, slices[count].centre.z);
    }
    while (count > 0 && slices[count - 1].area == 0.0f)
        count--;
    head found = {chest, chest.y + (float)count * step, 1.0f};
    int neck = count / 4;
    float widest = 0.0f;
    for (int row = count - 1; row >= 0; row--) {
        widest = kkh_max(widest, slices[row].area);
        if (row < 2 * count / 3 && slices[row].area < kkh_min(found.narrowing, 0.95f) * widest &&
            widest > 0.1f * slices[0].area * (float)(2 * row > count)) {
            found.narrowing = slices[row].area / widest;
            neck = row;
        }
    }
    if (count == 0)
        return found;
    /* The chin is where the face starts to stand out in front of the neck. */
    const int last = neck + (count - neck) / 3;
    float face = slices[neck].box.high.z;
    for (int row = neck; row <= last; row++)
        face = kkh_max(face, slices[row].box.high.z);
    int chin = neck;
    while (slices[chin].box.high.z < kkh_lerp(slices[neck].box.high.z, face, 0.4f) - 0.1f * step)
        chin++;
    found.chin = kkh_v3(0.0f, slices[chin].centre.y, slices[chin].box.high.z);
    return found;
}

/* Below a closed skirt the legs part at its hem, which would make a trunk far too long for its width. */
static float believable_groin(float groin, const kkh_arm arms[2])
{
    const float shoulders = 0.5f * (arms[0].shoulder.y + arms[1].shoulder.y);
    const bool too_long = shoulders - groin > 1.9f * (arms[0].armpit_x + arms[1].armpit_x) + 0.06f;
    return groin == 0.0f || (too_long && groin < 0.46f * shoulders)
               ? (shoulders > 0.65f ? 0.58f : 0.4f) * shoulders
               : groin;
}

static void place_legs(kkh_slicer *slicer, const kkh_vec3 feet[2], float groin, float shoulders,
                       kkh_guess *guess)
{
    kkh_vec3 *points = guess->points;
    for (int side = 0; side < 2; side++) {
        const float sign = kkh_side_sign(side);
        const kkh_vec3 leg = kkh_slice_follow(slicer, feet[side], 0.6f * groin, sign).centre;
        const kkh_vec3 hip = kkh_derive_hip(slicer, leg, groin, shoulders, side);
        const kkh_vec3 ankle = kkh_derive_ankle(slicer, leg, hip.y, side);
        points[KKH_MARKER_HIP_L + side] = hip;
        points[KKH_MARKER_ANKLE_L + side] = ankle;
        points[KKH_MARKER_KNEE_L + side] =
            kkh_slice_follow(slicer, leg, kkh_lerp(ankle.y, hip.y, 0.505f), sign).centre;
        guess->forwardness += 0.5f * forwardness(slicer, ankle, side);
    }
    points[KKH_MARKER_GROIN] =
        kkh_v3(0.0f, groin, 0.5f * (points[KKH_MARKER_HIP_L].z + points[KKH_MARKER_HIP_R].z));
}

kkh_status kkh_guess_markers(kkh_figure *figure, kkh_guess *guess, kkh_error *error)
{
    kkh_slicer slicer;
    kkh_paths paths;
    if (!kkh_slicer_create(&figure->solid, &figure->arena, &slicer) ||
        !kkh_paths_create(&figure->solid, &figure->arena, &paths))
        return kkh_fail_memory(error);
    const kkh_box box = kkh_triangles_box(&figure->triangles);
    const kkh_vec3 floor = kkh_v3(0.0f, FOOT_HEIGHT, 0.5f * (box.low.z + box.high.z));
    kkh_vec3 feet[2];
    for (int side = 0; side < 2; side++) {
        const kkh_slice foot = kkh_slice_near(&slicer, floor, kkh_box_longest_side(box), kkh_side_sign(side));
        if (foot.area == 0.0f)
            return kkh_no_humanoid(error, "it does not stand on two feet");
        feet[side] = foot.centre;
    }
    const float parting = find_groin(&slicer, feet);
    kkh_vec3 hips[2];
    for (int side = 0; side < 2; side++)
        hips[side] =
            kkh_slice_follow(&slicer, feet[side], kkh_max(parting, 0.25f), kkh_side_sign(side)).centre;
    kkh_arm arms[2];
    kkh_find_arms(&slicer, &paths, hips, feet, arms);
    KKH_TRY(settle_arms(arms, error));

    const kkh_vec3 chest = kkh_v3_lerp(arms[0].shoulder, arms[1].shoulder, 0.5f);
    const float groin = believable_groin(parting, arms);
    if (chest.y < groin + 0.1f || fabsf(chest.z - hips[0].z) > 1.6f * (chest.y - groin))
        return kkh_no_humanoid(error, "it has no upright trunk between its legs and its arms");
    const head found = find_head(&slicer, kkh_v3(0.0f, chest.y, chest.z));
    if (found.top < chest.y + arms[0].radius + 0.03f)
        return kkh_no_humanoid(error, "it has no head above its shoulders");
    if (parting == 0.0f && found.narrowing > 0.8f)
        return kkh_no_humanoid(error, "it has neither two legs nor a neck");

    *guess = (kkh_guess){.has_legs = parting > 0.0f};
    guess->points[KKH_MARKER_CHIN] = found.chin;
    for (int side = 0; side < 2; side++) {
        guess->points[KKH_MARKER_SHOULDER_L + side] = arms[side].shoulder;
        guess->points[KKH_MARKER_ELBOW_L + side] = arms[side].elbow;
        guess->points[KKH_MARKER_WRIST_L + side] = arms[side].wrist;
    }
    place_legs(&slicer, feet, groin, chest.y, guess);
    return KKH_OK;
}
