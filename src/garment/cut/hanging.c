/* Blended cloth folds over itself on the inside of a bend, unless its weight changes over a length of at
 * least twice its distance from the joint, for a right angle. So each ramp here is straight, which is the
 * gentlest for its length, and is longest in front of the hips and behind the knees. */
#include "garment/cut/hanging.h"

#include "body/roles.h"

/* Ranges of KKH_GAUGE_LEVEL over which a skirt takes on the thighs. */
static const kkh_interval hips_at_sides = {2.5f, 3.1f};
static const kkh_interval hips_behind = {2.7f, 3.15f};
#define LAP_TOP 2.1f
#define SHORTEST_LAP 3.1f
#define LAP_MARGIN 0.1f     /* above the first skin that is drawn */
#define WAISTBAND_DROP 1.0f /* behind, where it must stay under a top that has those weights */
#define LAP_SPREAD 1.5f     /* above 1, the lap's ramp reaches round towards the sides */
#define LAP_FLATTENING 0.7f /* it is flattest in the middle, where folding is nearest */

static const kkh_interval waistband = {2.0f, 2.3f};         /* it lets go of the skin's own weights */
static const kkh_interval shin_length = {4.1f, 4.45f};      /* hems that need the shins to hold them */
static const kkh_interval longest_knee_ramp = {3.4f, 4.5f}; /* a longer one sinks into thigh and calf */
static const kkh_interval cape_on_thighs = {2.7f, 3.15f};
static const kkh_interval below_seat = {2.7f, 3.3f};

/* In levels: half of the knee's ramp beside the knee, and what each metre behind it or before it adds.
 * Behind, it also starts higher, or the calf would come through. */
#define KNEE_RAMP 0.25f
#define KNEE_RAMP_BEHIND 4.5f
#define KNEE_RAMP_BEFORE 0.8f
#define KNEE_RAMP_RISE 1.2f
#define KNEE_FRONT 0.125f /* metres before the bone */

/* Half the width of the strip down the middle that follows both legs, in metres. If it were narrower it would
 * turn inside out as the legs come together, and if wider it would lag behind a knee. */
#define STRIP_AT_HIPS 0.05f
#define STRIP_AT_KNEES 0.09f
#define STRIP_AT_ANKLES 0.17f
#define STRIP_ROUNDING 0.4f
#define CAPE_STRIP 0.13f
/* A stride shears the strip, and skinning does not turn normals with a shear. Those that lean sideways would
 * then shade their triangles as if from behind, so they keep only this share of their lean. */
#define STRIP_LEAN 0.25f

#define CAPE_YIELD 0.7f /* the share of the thighs' swing that it takes */

static float ramp(float from, float to, float value)
{
    return kkh_clamp((value - from) / (to - from), 0.0f, 1.0f);
}

/* Towards an S for a `rounding` above 0, and away from it below. */
static float rounded(float t, float rounding)
{
    return kkh_lerp(t, kkh_smoothstep(0.0f, 1.0f, t), rounding);
}

static float leg_share(const float *values, float lap_end)
{
    const float front = kkh_clamp(LAP_SPREAD * values[KKH_POINT_TRUNK_V], 0.0f, 1.0f);
    const float back = kkh_max(-values[KKH_POINT_TRUNK_V], 0.0f);
    const float from = kkh_lerp(kkh_lerp(hips_at_sides.low, LAP_TOP, front), hips_behind.low, back);
    const float to = kkh_lerp(kkh_lerp(hips_at_sides.high, lap_end, front), hips_behind.high, back);
    return rounded(ramp(from, to, values[KKH_GAUGE_LEVEL]), -LAP_FLATTENING * front);
}

/* In metres, from the leg's bones at the point's level. */
static float ahead_of_leg(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    const kkh_vec3 *leg = cutting->mannequin->joints[KKH_TUBE_LEFT_LEG];
    const float bone =
        kkh_lerp(leg[0].z, leg[1].z, ramp(KKH_LEVEL_CROTCH, KKH_LEVEL_KNEES, point->values[KKH_GAUGE_LEVEL]));
    return (point->position.z - bone) / cutting->size;
}

/* A hem about the knees hangs free of the calves, but its front still falls over a bent knee. */
static float shin_share(const kkh_pattern_piece *piece, float level, float ahead)
{
    const float half = KNEE_RAMP + kkh_max(-ahead * KNEE_RAMP_BEHIND, ahead * KNEE_RAMP_BEFORE);
    const float middle = KKH_LEVEL_KNEES - KNEE_RAMP_RISE * kkh_max(-ahead, 0.0f);
    const float need = kkh_max(kkh_fade_in(shin_length, piece->level.high), ramp(0.0f, KNEE_FRONT, ahead));
    return need * ramp(kkh_max(middle - half, longest_knee_ramp.low),
                       kkh_min(middle + half, longest_knee_ramp.high), level);
}

static float strip_width(float level)
{
    return level < KKH_LEVEL_KNEES
               ? kkh_lerp(STRIP_AT_HIPS, STRIP_AT_KNEES, ramp(KKH_LEVEL_CROTCH, KKH_LEVEL_KNEES, level))
               : kkh_lerp(STRIP_AT_KNEES, STRIP_AT_ANKLES, level - KKH_LEVEL_KNEES);
}

/* `aside` is in half widths of the strip. */
static void straighten_normal(kkh_cloth_point *point, float aside)
{
    const float within =
        kkh_smoothstep(1.5f, 0.8f, fabsf(aside)) * kkh_fade_in(below_seat, point->values[KKH_GAUGE_LEVEL]);
    point->normal.x *= kkh_lerp(1.0f, STRIP_LEAN, within);
    point->normal = kkh_v3_unit(point->normal);
}

typedef struct shares {
    float own;  /* of the skin's weights, in what the legs leave; the pelvis has the rest */
    float legs; /* of the whole */
    float left; /* of the legs' */
    float shin; /* likewise */
} shares;

static void set_joints(const kkh_roles *roles, shares of, kkh_cloth_point *point)
{
    kkh_influences joints = {0};
    kkh_influences_add_all(&joints, &point->joints, (1.0f - of.legs) * of.own);
    kkh_influences_add(&joints, roles->joint[KKH_UAL_PELVIS], (1.0f - of.legs) * (1.0f - of.own));
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *leg = roles->joint + kkh_limb_role(true, side);
        const float share = of.legs * (side == 0 ? of.left : 1.0f - of.left);
        kkh_influences_add(&joints, leg[0], share * (1.0f - of.shin));
        kkh_influences_add(&joints, leg[1], share * of.shin);
    }
    kkh_influences_normalise(&joints, KKH_MOST_INFLUENCES);
    point->joints = joints;
}

void kkh_cut_skirt_weights(const kkh_cutting *cutting, const kkh_pattern_piece *piece, float hidden_to,
                           kkh_cloth *cloth)
{
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float aside =
            (point->position.x - cutting->mannequin->middle) / (strip_width(level) * cutting->size);
        const float ahead = ahead_of_leg(cutting, point);
        shares of = {
            .own = kkh_fade_out(waistband,
                                level - WAISTBAND_DROP *
                                            kkh_smoothstep(0.2f, -0.5f, point->values[KKH_POINT_TRUNK_V])),
            .legs = leg_share(point->values, kkh_max(hidden_to - LAP_MARGIN, SHORTEST_LAP)),
            .left = rounded(ramp(-1.0f, 1.0f, aside), STRIP_ROUNDING),
            .shin = shin_share(piece, level, ahead)};
        if (piece->opening > 0.0f &&
            point->values[KKH_POINT_TRUNK_V] > 0.0f) /* each front goes with its leg */
            of.left = point->values[KKH_POINT_TRUNK_U] > 0.0f ? 1.0f : 0.0f;
        else
            straighten_normal(point, aside);
        set_joints(&roles, of, point);
    }
}

void kkh_cut_cape_weights(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float aside = (point->position.x - cutting->mannequin->middle) / (CAPE_STRIP * cutting->size);
        set_joints(&roles,
                   (shares){.own = kkh_smoothstep(KKH_LEVEL_SEAT, KKH_LEVEL_WAIST, level),
                            .legs = CAPE_YIELD * kkh_fade_in(cape_on_thighs, level),
                            .left = kkh_smoothstep(-1.0f, 1.0f, aside)},
                   point);
        straighten_normal(point, aside);
    }
}
