#include "garment/cut/hanging.h"

#include "body/roles.h"
#include "garment/cut/skirt_field.h"
#include "geometry/affine.h"

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval cape_on_thighs = {2.7f, 3.15f};
static const kkh_interval down_thighs = {2.6f, 3.8f};
static const kkh_interval below_seat = {2.7f, 3.3f};
static const kkh_interval under_waistband = {0.1f, 0.33f}; /* from its top, where the belly is drawn */
static const kkh_interval hips_at_sides = {2.5f, 3.1f};
static const kkh_interval hip_length_hems = {3.4f, 3.5f}; /* above them, little drawn skin is covered */
static const kkh_interval short_hems = {3.7f, 3.85f};     /* above them, the thighs are drawn up to the lap */

/* Ranges of KKH_POINT_TRUNK_V. */
static const kkh_interval before_seat = {-0.3f, 0.1f};
static const kkh_interval sides_to_lap = {0.0f, 0.67f};

static const kkh_interval lap_to_sides = {0.3f, 0.5f};     /* of a place's `around` */
static const kkh_interval past_hip_joints = {-0.2f, 0.2f}; /* of its `down` */

#define SHORT_LAP_GAIN 1.1f
#define LAP_FLATTENING 0.7f /* its ramp is flattest in the middle, where folding is nearest */

/* Half the width of the strip down the middle that follows both legs, in metres. A stride shears it, and
 * skinning does not turn normals with a shear. Those that lean sideways would then shade their triangles as
 * if from behind, so they are straightened. */
#define STRIP_AT_HIPS 0.05f
#define STRIP_AT_KNEES 0.09f
#define STRIP_AT_ANKLES 0.17f
#define CAPE_STRIP 0.13f
#define CLOSE_STRIP 0.8f /* the share of that width in a skirt that ends above the calves */
#define FLARED_STRIP 0.88f
#define STRIP_ROUNDING 0.4f

#define STRIDE_ROOM 0.13f /* metres from the knee joints back to the seat */
#define MOST_ADDED_ROOM 0.06f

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
    point->normal.x *= 1.0f - within;
    point->normal = kkh_v3_unit(point->normal);
}

/* The shares of kkh_skirt_bone at a place. */
static void sample_field(kkh_skirt_kind kind, kkh_skirt_place place, bool is_open,
                         float bones[KKH_SKIRT_BONES])
{
    kkh_skirt_tap taps[KKH_SKIRT_TAPS];
    kkh_skirt_taps(kind, place, taps);
    for (uint32_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
        bones[bone] = 0.0f;
        for (const kkh_skirt_tap *tap = taps; tap < taps + KKH_SKIRT_TAPS; tap++)
            bones[bone] += 0.01f * tap->share * (float)kkh_skirt_weights[bone ^ tap->mirror][tap->cell];
    }
    for (uint32_t bone = 0; is_open && bone < KKH_SKIRT_OTHER_LEG; bone++) {
        const uint32_t own = place.around < 0.0f ? bone ^ KKH_SKIRT_OTHER_LEG : bone;
        const float taken = kkh_skirt_parting(place) * bones[own ^ KKH_SKIRT_OTHER_LEG];
        bones[own] += taken;
        bones[own ^ KKH_SKIRT_OTHER_LEG] -= taken;
    }
}

/* The share of the legs in a short skirt, from the field's. The cloth must have all of a thigh's swing where
 * the skin is first drawn. Below a waistband that leaves so little length that only an even ramp will do. */
static float short_lap(const kkh_pattern_piece *piece, bool has_waistband, const kkh_cloth_point *point,
                       kkh_skirt_place place, float legs)
{
    const float ahead = point->values[KKH_POINT_TRUNK_V];
    if (!has_waistband) {
        const float in_lap =
            kkh_fade_out(lap_to_sides, fabsf(place.around)) * kkh_fade_in(past_hip_joints, place.down);
        const float need = in_lap * kkh_fade_in(hip_length_hems, piece->level.high);
        return kkh_min(legs * kkh_lerp(1.0f, SHORT_LAP_GAIN, need), 1.0f);
    }
    const float front = ramp(sides_to_lap.low, sides_to_lap.high, ahead);
    const float lap_top = kkh_min(piece->level.low + under_waistband.low, hips_at_sides.low);
    const float top = kkh_lerp(hips_at_sides.low, lap_top, front);
    const float even =
        rounded(ramp(top, hips_at_sides.high, point->values[KKH_GAUGE_LEVEL]), -LAP_FLATTENING * front);
    return kkh_lerp(legs, even, kkh_fade_in(before_seat, ahead));
}

/* Mends the field's weights for a closed skirt that ends above the calves. Its columns are wedges, too narrow
 * where cloth lies close and too wide where it flares, so the legs' share is parted by `aside` instead: the
 * distance from the middle, in half widths of the strip. A short skirt keeps the wedges, which hold its
 * lining above the inner thighs. */
static void follow_thighs(const kkh_pattern_piece *piece, bool has_waistband, const kkh_cloth_point *point,
                          kkh_skirt_place place, float aside, float bones[KKH_SKIRT_BONES])
{
    const float shins = bones[KKH_SKIRT_LEFT_SHIN] + bones[KKH_SKIRT_RIGHT_SHIN];
    const float fitted = bones[KKH_SKIRT_LEFT_THIGH] + bones[KKH_SKIRT_RIGHT_THIGH] + shins;
    const float fitted_left =
        fitted > 0.0f ? (bones[KKH_SKIRT_LEFT_THIGH] + bones[KKH_SKIRT_LEFT_SHIN]) / fitted : 0.5f;
    const float shortness = kkh_fade_out(short_hems, piece->level.high);
    const float legs = kkh_lerp(fitted, short_lap(piece, has_waistband, point, place, fitted), shortness);
    const float thighs = kkh_max(legs - shins, 0.0f);
    const float left = kkh_lerp(rounded(ramp(-1.0f, 1.0f, aside), STRIP_ROUNDING), fitted_left, shortness);
    bones[KKH_SKIRT_LEFT_THIGH] = left * thighs;
    bones[KKH_SKIRT_LEFT_SHIN] = left * shins;
    bones[KKH_SKIRT_RIGHT_THIGH] = (1.0f - left) * thighs;
    bones[KKH_SKIRT_RIGHT_SHIN] = (1.0f - left) * shins;
}

/* `skin` is the share of its weights that the point keeps. The pelvis has what `bones` leave of the rest. */
static void set_joints(const kkh_roles *roles, float skin, const float bones[KKH_SKIRT_BONES],
                       kkh_cloth_point *point)
{
    kkh_influences joints = {0};
    kkh_influences_add_all(&joints, &point->joints, skin);
    float pelvis = 1.0f;
    for (size_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
        kkh_influences_add(&joints, roles->joint[kkh_limb_role(true, bone / 2) + bone % 2],
                           (1.0f - skin) * bones[bone]);
        pelvis -= bones[bone];
    }
    kkh_influences_add(&joints, roles->joint[KKH_UAL_PELVIS], (1.0f - skin) * pelvis);
    kkh_influences_normalise(&joints, KKH_MOST_INFLUENCES);
    point->joints = joints;
}

/* Cloth hangs from the seat, and its weights count on the room that this leaves behind the knees. Legs that
 * stand further back are given it. */
static void add_stride_room(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float knee = mannequin->joints[KKH_TUBE_LEFT_LEG][1].z;
    float seat = knee;
    for (const kkh_cloth_point *skin = mannequin->cloth.points;
         skin < mannequin->cloth.points + mannequin->cloth.point_count; skin++)
        if (skin->values[KKH_GAUGE_SLEEVE] < 0.25f && skin->values[KKH_GAUGE_LEVEL] > KKH_LEVEL_HIP_BONES &&
            skin->values[KKH_GAUGE_LEVEL] < KKH_LEVEL_CROTCH)
            seat = kkh_min(seat, skin->skin.z);
    const float lack =
        kkh_clamp(STRIDE_ROOM * cutting->size - (knee - seat), 0.0f, MOST_ADDED_ROOM * cutting->size);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        point->position.z -= lack * kkh_fade_in(down_thighs, point->values[KKH_GAUGE_LEVEL]) *
                             kkh_smoothstep(0.3f, -0.6f, point->values[KKH_POINT_TRUNK_V]);
    }
}

void kkh_cut_skirt_weights(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    kkh_vec3 leg[3];
    for (size_t at = 0; at < 3; at++) {
        const kkh_affine bind = kkh_affine_from_matrix(cutting->body->rig->inverse_bind +
                                                       16 * (size_t)roles.joint[KKH_UAL_THIGH_L + at]);
        leg[at] = kkh_affine_inverse(&bind).origin;
    }
    add_stride_room(cutting, cloth);
    const kkh_skirt_kind kind = kkh_skirt_kind_of(cutting->recipe, piece);
    const bool has_waistband = piece == cutting->recipe->pieces;
    const bool is_open = piece->opening > 0.0f;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const kkh_skirt_place place = kkh_skirt_place_of(leg, mannequin->middle, point->position);
        float bones[KKH_SKIRT_BONES];
        sample_field(kind, place, is_open, bones);
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float aside = (point->position.x - mannequin->middle) / (strip_width(level) * cutting->size);
        if (!is_open && kind != KKH_SKIRT_LONG)
            follow_thighs(piece, has_waistband, point, place,
                          aside / (kind == KKH_SKIRT_FLARED ? FLARED_STRIP : CLOSE_STRIP), bones);
        const float over_skin =
            has_waistband ? kkh_fade_out(under_waistband, level - piece->level.low) : 0.0f;
        set_joints(&roles, kkh_max(kkh_skirt_skin_share(place, is_open), over_skin), bones, point);
        if (!is_open || point->values[KKH_POINT_TRUNK_V] <= 0.0f)
            straighten_normal(point, aside);
    }
}

void kkh_cut_cape_weights(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    add_stride_room(cutting, cloth);
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float aside = (point->position.x - cutting->mannequin->middle) / (CAPE_STRIP * cutting->size);
        const float legs = CAPE_YIELD * kkh_fade_in(cape_on_thighs, level);
        const float left = kkh_smoothstep(-1.0f, 1.0f, aside);
        set_joints(&roles, kkh_smoothstep(KKH_LEVEL_SEAT, KKH_LEVEL_WAIST, level),
                   (float[KKH_SKIRT_BONES]){
                       [KKH_SKIRT_LEFT_THIGH] = legs * left, [KKH_SKIRT_RIGHT_THIGH] = legs * (1.0f - left)},
                   point);
        straighten_normal(point, aside);
    }
}
