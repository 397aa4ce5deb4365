#include "autorig/fit.h"

static const kkh_vec3 forwards = {0.0f, 0.0f, 1.0f};
static const kkh_vec3 backwards = {0.0f, 0.0f, -1.0f};

/* A point moved towards the middle of the flesh, by no more than `limit`, so that a pack or a tail does not
 * draw it out. */
static kkh_vec3 centred_in_depth(const kkh_solid *solid, kkh_vec3 point, float limit)
{
    const float shift =
        0.5f * (kkh_solid_run(solid, point, forwards, 0.5f) - kkh_solid_run(solid, point, backwards, 0.5f));
    return kkh_v3_add_scaled(point, forwards, kkh_clamp(shift, -limit, limit));
}

static void fit_head(kkh_slicer *slicer, kkh_vec3 shoulders, kkh_fit *fit)
{
    /* A jowl may hang as low as the shoulders, but the skull is above the tops of the arms. */
    const kkh_voxel *arm = kkh_solid_at(
        slicer->solid, kkh_v3_lerp(fit->origins[KKH_UAL_UPPERARM_L], fit->origins[KKH_UAL_LOWERARM_L], 0.3f));
    const float rise = kkh_max(fit->chin.y - shoulders.y, kkh_max(arm ? 1.4f * arm->depth : 0.0f, 0.01f));
    const kkh_slice neck = kkh_slice_follow(slicer, shoulders, shoulders.y + 0.9f * rise, 0.0f);
    /* A slice that takes in raised arms or hair is not to be trusted far. */
    const float depth = kkh_clamp(neck.centre.z, shoulders.z - 0.5f * rise, shoulders.z + rise);
    kkh_vec3 *origins = fit->origins;
    origins[KKH_UAL_HEAD] = kkh_v3(fit->chin.x, shoulders.y + rise + 0.08f * (1.0f - fit->chin.y), depth);
    origins[KKH_UAL_NECK_01] =
        kkh_v3(shoulders.x, shoulders.y + 0.45f * rise, kkh_lerp(shoulders.z, depth, 0.7f));
    const kkh_vec3 up = kkh_v3(0.0f, 1.0f, 0.0f);
    const float skull = kkh_solid_run(slicer->solid, origins[KKH_UAL_HEAD], up, 1.0f);
    fit->crown =
        centred_in_depth(slicer->solid, kkh_v3_add_scaled(origins[KKH_UAL_HEAD], up, 0.6f * skull), 0.1f);
}

static void fit_spine(const kkh_solid *solid, kkh_vec3 hips, kkh_fit *fit)
{
    kkh_vec3 *origins = fit->origins;
    const kkh_vec3 neck = origins[KKH_UAL_NECK_01];
    const float length = kkh_v3_distance(hips, neck);
    const float low = kkh_ual_rest[KKH_UAL_PELVIS].origin.y;
    const float high = kkh_ual_rest[KKH_UAL_NECK_01].origin.y;
    origins[KKH_UAL_PELVIS] = kkh_v3_add_scaled(hips, backwards, 0.05f * length);
    for (size_t joint = KKH_UAL_SPINE_01; joint <= KKH_UAL_SPINE_03; joint++) {
        const kkh_vec3 straight =
            kkh_v3_lerp(hips, neck, (kkh_ual_rest[joint].origin.y - low) / (high - low));
        origins[joint] =
            kkh_v3_add_scaled(centred_in_depth(solid, straight, 0.06f * length), backwards, 0.03f * length);
    }
    const float shoulders = 0.5f * fabsf(origins[KKH_UAL_UPPERARM_L].x - origins[KKH_UAL_UPPERARM_R].x);
    for (size_t joint = KKH_UAL_PELVIS; joint <= KKH_UAL_SPINE_03; joint++)
        fit->half_widths[joint] = kkh_solid_run(solid, origins[joint], kkh_v3(1.0f, 0.0f, 0.0f),
                                                (joint == KKH_UAL_SPINE_03 ? 0.95f : 1.1f) * shoulders);
}

/* The toe is the sole's furthest point in front of the ankle. */
static void fit_foot(kkh_slicer *slicer, int side, kkh_vec3 *foot)
{
    const kkh_vec3 ankle = foot[0];
    const float height = kkh_clamp(0.25f * ankle.y, 0.008f, 0.02f);
    const kkh_slice sole = kkh_slice_follow(slicer, ankle, height, kkh_side_sign(side));
    const float length = kkh_clamp(sole.box.high.z - ankle.z, 0.03f, 0.25f);
    /* Toes turn out as far as the sole's middle shows, up to about 25 degrees. */
    const float middle = 0.5f * (sole.box.low.x + sole.box.high.x) - ankle.x;
    const kkh_vec3 toe =
        kkh_v3(ankle.x + kkh_clamp(1.5f * middle, -0.45f * length, 0.45f * length), height, ankle.z + length);
    foot[1] = kkh_v3_lerp(kkh_v3(ankle.x, height, ankle.z), toe, 0.65f);
    foot[2] = toe;
}

bool kkh_fit_skeleton(kkh_upright_mesh *upright, const kkh_markers *markers, kkh_fit *fit)
{
    kkh_slicer slicer;
    if (!kkh_slicer_create(&upright->solid, &upright->arena, &slicer))
        return false;
    kkh_vec3 points[KKH_MARKER_COUNT];
    for (size_t marker = 0; marker < KKH_MARKER_COUNT; marker++)
        points[marker] = kkh_upright_from_mesh(upright, kkh_v3_at(markers->points[marker], 0));
    *fit = (kkh_fit){.chin = points[KKH_MARKER_CHIN]};
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        fit->takes_skin[joint] = kkh_ual_takes_skin(joint);

    const kkh_vec3 shoulders =
        kkh_v3_lerp(points[KKH_MARKER_SHOULDER_L], points[KKH_MARKER_SHOULDER_R], 0.5f);
    for (int side = 0; side < 2; side++) {
        kkh_vec3 *arm = &fit->origins[KKH_UAL_CLAVICLE_L + side * KKH_UAL_ARM_JOINTS];
        arm[1] = points[KKH_MARKER_SHOULDER_L + side];
        arm[2] = points[KKH_MARKER_ELBOW_L + side];
        arm[3] = points[KKH_MARKER_WRIST_L + side];
        const float span = kkh_v3_distance(shoulders, arm[1]);
        arm[0] = kkh_v3_add(kkh_v3_lerp(shoulders, arm[1], 0.15f), kkh_v3(0.0f, 0.08f * span, 0.2f * span));
        kkh_vec3 *leg = &fit->origins[KKH_UAL_THIGH_L + side * KKH_UAL_LEG_JOINTS];
        leg[0] = points[KKH_MARKER_HIP_L + side];
        leg[1] = points[KKH_MARKER_KNEE_L + side];
        leg[2] = points[KKH_MARKER_ANKLE_L + side];
        fit_foot(&slicer, side, &leg[2]);
    }
    fit_head(&slicer, shoulders, fit);
    fit_spine(&upright->solid, kkh_v3_lerp(points[KKH_MARKER_HIP_L], points[KKH_MARKER_HIP_R], 0.5f), fit);
    const kkh_vec3 ankles = kkh_v3_lerp(points[KKH_MARKER_ANKLE_L], points[KKH_MARKER_ANKLE_R], 0.5f);
    fit->origins[KKH_UAL_ROOT] = kkh_v3(ankles.x, 0.0f, ankles.z);
    return kkh_fit_hands(upright, fit);
}
