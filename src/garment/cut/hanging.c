/* Three ramps share out a point's weight: from the pelvis to the legs, from the right leg to the left, and
 * from the thighs to the shins.
 *
 * On the inside of a joint that bends by an angle A, cloth at a distance r from it folds back wherever its
 * weight rises faster than 1 / (2 r tan(A / 2)) for each metre. That holds at the middle of the ramp, and
 * towards the ends the limit eases. So the ramps of the lap and of the backs of the knees are as long as the
 * legs allow, and flattest in the middle.
 *
 * Lengths are metres on a person of ordinary size. */
#include "garment/cut/hanging.h"

#include "body/pose_frames.h"
#include "body/roles.h"

/* The lap starts at the top of the skirt, and ends just above where the thighs are drawn. These are from the
 * hip joints down. */
static const kkh_interval lap_tops = {-0.19f, 0.0f};
static const kkh_interval lap_ends = {0.097f, 0.15f};
#define LAP_AT_OPENING 0.1f /* up; any higher, a coat would sink into the shirt that shows there */
#define ABOVE_DRAWN_THIGHS 0.03f
#define ABOVE_LAP 0.045f       /* over which the skin's own weights fade out */
#define UNDER_WAISTBAND 0.135f /* levels, where the belly is drawn */
#define LAP_FLATTENING 0.9f
#define LAP_TILT 0.3f          /* of normals */
#define RESTING_ON_THIGH 0.12f /* from the bone to a front that lies on it */

/* The ramp at the knee, from the joint down: behind it, at its sides and before it. */
static const kkh_interval behind_knee = {-0.21f, 0.28f};
static const kkh_interval beside_knee = {-0.25f, 0.25f};
static const kkh_interval before_knee = {0.0f, 0.17f};
#define LONGER_BETWEEN_CALVES 0.3f
#define SHORTEST_KNEE_RAMP 0.6f /* of its length below the knee, in a narrow long skirt */
#define KNEE_FLATTENING 0.72f

/* Half the width of the strip down the middle that follows both legs. A wider one cuts through the inner
 * thighs in a stride, and a narrower one turns over as the legs close. */
#define STRIP_AT_CROTCH 0.04f
#define THIGH_WIDENING 0.06f   /* for each metre down from there, beyond the legs' own splay */
#define SHIN_WIDENING 0.07f    /* further, from the knees down */
#define FRONT_NARROWING 0.022f /* where the thick of a raised thigh is drawn beside it */
#define NARROWING_RAMP 0.05f
#define STRIP_ROUNDING 0.7f
#define CROTCH_DROP 0.1f /* from the hip joints */

#define STRIDE_ROOM 0.13f /* from the knee joints back to the seat */
#define MOST_ADDED_ROOM 0.06f
#define KNEE_ROOM 0.042f     /* behind a skirt that the calves lift */
#define CALF_ROOM 0.2f       /* of its width there */
#define FLARE_TAKEN_IN 0.75f /* of that in front, which would stand off a seated person's thighs */

/* A cape that took more of the thighs' swing would be drawn in over the heels in a crouch. */
#define CAPE_YIELD 0.52f
#define CAPE_STRIP 0.1f
#define CAPE_TRAIL 0.12f /* backwards, for each metre below the hips */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval cape_on_thighs = {2.7f, 3.15f};
static const kkh_interval down_thighs = {2.6f, 3.8f};
static const kkh_interval towards_knees = {2.9f, 3.9f};
static const kkh_interval towards_calves = {3.3f, 4.1f};
static const kkh_interval to_knees = {3.85f, 4.0f}; /* of hems, as is the next */
static const kkh_interval to_calves = {3.85f, 4.3f};

/* Ranges of a place's `front`. */
static const kkh_interval seat_to_lap = {-0.8f, 0.45f};
static const kkh_interval back_to_sides = {-0.7f, 0.1f};

/* Ranges of its `below_hips`. */
static const kkh_interval round_seat = {-0.1f, 0.22f};
static const kkh_interval under_top = {-0.07f, 0.08f}; /* one may reach down over the seat */
static const kkh_interval below_belly = {-0.17f, 0.1f};
static const kkh_interval past_thick_thighs = {0.2f, 0.42f};
static const kkh_interval along_thighs = {0.1f, 0.3f};

static const kkh_interval nearing_knees = {-0.25f, -0.05f}; /* of its `below_knees` */
static const kkh_interval beside_opening = {0.05f, 0.1f};   /* of its `aside` */
static const kkh_interval roomy_backs = {0.09f, 0.16f};     /* from the knee back to the cloth */
static const kkh_interval full_backs = {0.17f, 0.235f};     /* likewise */
static const kkh_interval strip_edges = {1.1f, 1.5f};       /* in half widths */

typedef struct hanging {
    const kkh_cutting *cutting;
    kkh_roles roles;
    kkh_vec3 hip, knee; /* the left ones */
} hanging;

typedef struct place {
    float below_hips, below_knees;
    float ahead; /* of the leg's bones */
    float aside; /* to the left of the middle */
    float front; /* KKH_POINT_TRUNK_V, which layers have in common */
} place;

typedef struct skirt {
    kkh_interval lap; /* of `below_hips` */
    float drawn_from; /* likewise: the thighs */
    float flare;      /* outwards, for each metre that it falls */
    float splay;      /* likewise, of a thigh at rest */
    float lift;       /* from 0 to 1: how far the calves lift its back */
    float knee_ramp;  /* the share of its length that it has below the knee */
    float over_knees; /* from 0 to 1: how far it covers them */
    bool is_open;
} skirt;

typedef struct shares {
    float skin;        /* of the whole, for the weights that the point came with */
    float legs;        /* of the rest */
    float left, shins; /* of the legs' */
    float trunk;       /* of what the legs leave, for the skin's other joints in the place of the pelvis */
} shares;

static float ramp(float from, float to, float value)
{
    return kkh_clamp((value - from) / (to - from), 0.0f, 1.0f);
}

/* Its slope in the middle falls by half of `flattening`. */
static float flattened(float t, float flattening)
{
    return kkh_lerp(t, kkh_smoothstep(0.0f, 1.0f, t), -flattening);
}

static kkh_vec3 joint_at_rest(const hanging *it, uint32_t role)
{
    return kkh_bind_origin(it->cutting->body->rig->inverse_bind, it->roles.joint[role]);
}

static void start(const kkh_cutting *cutting, hanging *it)
{
    it->cutting = cutting;
    kkh_roles_find(cutting->body->rig, &it->roles);
    it->hip = joint_at_rest(it, KKH_UAL_THIGH_L);
    it->knee = joint_at_rest(it, KKH_UAL_CALF_L);
}

static place place_of(const hanging *it, const kkh_cloth_point *point)
{
    const kkh_vec3 at = point->position;
    const float size = it->cutting->size;
    const float bone = kkh_lerp(it->hip.z, it->knee.z, ramp(it->hip.y, it->knee.y, at.y));
    return (place){(it->hip.y - at.y) / size, (it->knee.y - at.y) / size, (at.z - bone) / size,
                   (at.x - it->cutting->mannequin->middle) / size, point->values[KKH_POINT_TRUNK_V]};
}

static bool is_on_leg(const hanging *it, uint32_t joint)
{
    return it->roles.carrier[joint] >= KKH_UAL_THIGH_L;
}

static float share_on_legs(const hanging *it, const kkh_influences *joints)
{
    float sum = 0.0f;
    for (uint32_t at = 0; at < joints->count; at++)
        sum += is_on_leg(it, joints->ids[at]) ? joints->weights[at] : 0.0f;
    return sum;
}

static void set_joints(const hanging *it, shares of, kkh_cloth_point *point)
{
    const kkh_influences *own = &point->joints;
    const float legs = (1.0f - of.skin) * of.legs, rest = 1.0f - of.skin - legs;
    const float trunk = of.trunk * rest / kkh_max(1.0f - share_on_legs(it, own), 1e-3f);
    kkh_influences joints = {0};
    for (uint32_t at = 0; at < own->count; at++)
        kkh_influences_add(&joints, own->ids[at],
                           own->weights[at] * (of.skin + (is_on_leg(it, own->ids[at]) ? 0.0f : trunk)));
    kkh_influences_add(&joints, it->roles.joint[KKH_UAL_PELVIS], (1.0f - of.trunk) * rest);
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *leg = it->roles.joint + kkh_limb_role(true, side);
        const float share = legs * (side == 0 ? of.left : 1.0f - of.left);
        kkh_influences_add(&joints, leg[0], share * (1.0f - of.shins));
        kkh_influences_add(&joints, leg[1], share * of.shins);
    }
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

static float below_hips(const hanging *it, float level)
{
    return (it->hip.y - kkh_mannequin_height_of_level(it->cutting->mannequin, level)) / it->cutting->size;
}

static float room_behind_knees(const hanging *it, const kkh_cloth *cloth)
{
    float room = 0.0f;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        const place at = place_of(it, &cloth->points[index]);
        if (at.below_knees > behind_knee.low && at.below_knees < 0.0f)
            room = kkh_max(room, -at.ahead);
    }
    return room;
}

/* A calf would pass through a hem that hangs behind the knee, unless it lifts it. A close one that it lifted
 * would sink into the thigh. */
static skirt plan_skirt(const hanging *it, const kkh_pattern_piece *piece, float hidden_to,
                        const kkh_cloth *cloth)
{
    const kkh_recipe *recipe = it->cutting->recipe;
    const float top = below_hips(it, piece->level.low + (piece == recipe->pieces ? UNDER_WAISTBAND : 0.0f));
    const float end = below_hips(it, hidden_to) - ABOVE_DRAWN_THIGHS;
    const float room = room_behind_knees(it, cloth), length = kkh_fade_in(to_calves, piece->level.high);
    return (skirt){
        .lap = {kkh_clamp(top, lap_tops.low, lap_tops.high), kkh_clamp(end, lap_ends.low, lap_ends.high)},
        .drawn_from = below_hips(it, hidden_to),
        .flare = kkh_max(-kkh_curve_at(&recipe->hangs[KKH_HANG_TRUNK].taper, KKH_LEVEL_THIGH_TOPS), 0.0f),
        .splay = kkh_max((it->knee.x - it->hip.x) / (it->hip.y - it->knee.y), 0.0f),
        .lift = kkh_max(kkh_fade_in(roomy_backs, room), length),
        .knee_ramp =
            kkh_lerp(1.0f, kkh_lerp(SHORTEST_KNEE_RAMP, 1.0f, kkh_fade_in(full_backs, room)), length),
        .over_knees = kkh_fade_in(to_knees, piece->level.high),
        .is_open = piece->opening > 0.0f};
}

/* Moves fullness from the front to the back. A calf swings straight back, to where an oval has narrowed, so
 * the back is also squared off. */
static void move_fullness(const hanging *it, const skirt *plan, kkh_cloth_point *point)
{
    const place at = place_of(it, point);
    const float level = point->values[KKH_GAUGE_LEVEL];
    const float flare = plan->flare * kkh_max(at.below_hips - CROTCH_DROP, 0.0f);
    const float back =
        at.front > 0.0f ? FLARE_TAKEN_IN * flare : KNEE_ROOM * plan->lift * kkh_fade_in(towards_knees, level);
    const float wider =
        CALF_ROOM * kkh_fade_out(back_to_sides, at.front) * kkh_fade_in(towards_calves, level);
    point->position.x += wider * at.aside * it->cutting->size;
    point->position.z -= back * fabsf(at.front) * it->cutting->size;
}

/* Skinning does not turn normals with a shear, and a stride shears the strip. Those that lean sideways would
 * then shade their triangles as if from behind. `across` is in half widths of the strip. */
static void straighten_normal(place at, float across, kkh_cloth_point *point)
{
    point->normal.x *=
        1.0f - kkh_fade_out(strip_edges, fabsf(across)) * kkh_fade_in(below_belly, at.below_hips);
    point->normal = kkh_v3_unit(point->normal);
}

/* Nor does it turn them as far as the two sides of the lap's crease turn, so they start part of the way.
 * `along` is a share of the lap's ramp. */
static float crease_tilt(float along)
{
    const float from_middle = 2.0f * along - 1.0f;
    return LAP_TILT * kkh_clamp(3.0f * from_middle, -1.0f, 1.0f) * kkh_smoothstep(0.0f, 0.2f, along) *
           kkh_smoothstep(1.3f, 0.9f, along);
}

/* The share of a thigh's swing that a loose front can go without, and so come to lie on it. */
static float lag(place at)
{
    const float longest_swing = at.ahead + sqrtf(at.ahead * at.ahead + at.below_hips * at.below_hips);
    return at.ahead > RESTING_ON_THIGH
               ? (at.ahead - RESTING_ON_THIGH) / longest_swing * kkh_fade_in(along_thighs, at.below_hips)
               : 0.0f;
}

/* The seat is not drawn, so its shape comes from the skin's weights. */
static float seat_on_legs(const hanging *it, place at, const kkh_cloth_point *point)
{
    return kkh_lerp(share_on_legs(it, &point->joints), kkh_fade_in(round_seat, at.below_hips),
                    kkh_fade_in(under_top, at.below_hips));
}

static float share_on_shins(const skirt *plan, place at, float in_strip)
{
    const kkh_interval far = at.front > 0.0f ? before_knee : behind_knee;
    const float back = kkh_max(-at.front, 0.0f);
    const float top = kkh_lerp(beside_knee.low, far.low, fabsf(at.front));
    const float end =
        kkh_lerp(beside_knee.high, far.high, fabsf(at.front)) + LONGER_BETWEEN_CALVES * in_strip * back;
    return plan->lift * flattened(ramp(top, end * plan->knee_ramp, at.below_knees), KNEE_FLATTENING * back);
}

static float strip_width(const skirt *plan, place at)
{
    const float narrowing = at.front > 0.0f
                                ? FRONT_NARROWING * kkh_fade_out(past_thick_thighs, at.below_hips) *
                                      kkh_smoothstep(-NARROWING_RAMP, 0.0f, at.below_hips - plan->drawn_from)
                                : 0.0f;
    return STRIP_AT_CROTCH + (THIGH_WIDENING + plan->splay) * kkh_max(at.below_hips - CROTCH_DROP, 0.0f) +
           SHIN_WIDENING * kkh_max(at.below_knees, 0.0f) - narrowing;
}

static void hang_point(const hanging *it, const skirt *plan, kkh_cloth_point *point)
{
    const place at = place_of(it, point);
    const bool is_parted = plan->is_open && at.front > 0.0f; /* each front of a coat has one leg */
    const float across = at.aside / strip_width(plan, at);
    const float in_strip = is_parted ? 0.0f : kkh_smoothstep(strip_edges.high, 0.0f, fabsf(across));
    const float top = kkh_lerp(plan->lap.low, kkh_max(plan->lap.low, -LAP_AT_OPENING),
                               is_parted ? kkh_fade_out(beside_opening, fabsf(at.aside)) : 0.0f);
    const float along = (at.below_hips - top) / (plan->lap.high - top);
    const float lap = flattened(kkh_clamp(along, 0.0f, 1.0f), LAP_FLATTENING * (1.0f - in_strip));
    const float in_lap = kkh_fade_in(seat_to_lap, at.front);
    /* A vertex has four joints, so in the strip the pelvis must end before the shins begin. */
    const float crowded = is_parted ? 0.0f : plan->over_knees * kkh_fade_in(nearing_knees, at.below_knees);
    set_joints(it,
               (shares){.skin = kkh_smoothstep(top, top - ABOVE_LAP, at.below_hips),
                        .legs = kkh_lerp(seat_on_legs(it, at, point), lap, in_lap) *
                                (1.0f - lag(at) * (1.0f - crowded)),
                        .left = is_parted ? (float)(across > 0.0f)
                                          : flattened(ramp(-1.0f, 1.0f, across), -STRIP_ROUNDING),
                        .shins = share_on_shins(plan, at, in_strip),
                        .trunk = (1.0f - in_lap) * kkh_fade_out(under_top, at.below_hips)},
               point);
    point->normal.y += in_lap * crease_tilt(along);
    straighten_normal(at, is_parted ? strip_edges.high : across, point);
}

void kkh_cut_skirt_weights(const kkh_cutting *cutting, const kkh_pattern_piece *piece, float hidden_to,
                           kkh_cloth *cloth)
{
    hanging it;
    start(cutting, &it);
    add_stride_room(cutting, cloth);
    const skirt plan = plan_skirt(&it, piece, hidden_to, cloth);
    kkh_groups neighbours;
    if (!kkh_cloth_neighbours(cloth, &neighbours))
        return;
    const kkh_vec3 *before = kkh_cloth_normals(cloth, &neighbours);
    for (uint32_t index = 0; index < cloth->point_count; index++)
        move_fullness(&it, &plan, &cloth->points[index]);
    const kkh_vec3 *after = kkh_cloth_normals(cloth, &neighbours);
    for (uint32_t index = 0; before && after && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        point->normal = kkh_v3_unit(kkh_v3_add(point->normal, kkh_v3_sub(after[index], before[index])));
        hang_point(&it, &plan, point);
    }
}

void kkh_cut_cape_weights(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    hanging it;
    start(cutting, &it);
    add_stride_room(cutting, cloth);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const place at = place_of(&it, point);
        const float across = at.aside / CAPE_STRIP;
        point->position.z -= CAPE_TRAIL * cutting->size * kkh_max(at.below_hips, 0.0f);
        set_joints(&it,
                   (shares){.skin = kkh_smoothstep(KKH_LEVEL_SEAT, KKH_LEVEL_WAIST, level),
                            .legs = CAPE_YIELD * kkh_fade_in(cape_on_thighs, level),
                            .left = kkh_smoothstep(-1.0f, 1.0f, across)},
                   point);
        straighten_normal(at, across, point);
    }
}
