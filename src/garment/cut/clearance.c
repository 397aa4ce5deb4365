/* How cloth keeps clear of the skin that is drawn under it. */
#include "body/roles.h"
#include "garment/cut/drawn_skin.h"

#define SKIN_JOINTS_SHARE 0.5f /* with more a neckline is ragged in a stoop, and no less skin shows */
#define BELLY_ON_THIGHS 0.3f   /* the share of the thighs' weights that cloth keeps there */
#define MOST_FREED 0.999f      /* so that a point of the thigh alone keeps a joint */
#define PLUNGING_NECK 0.12f    /* of a piece's `neck_front` */

/* Metres. */
#define JOINT_BLUR 0.003f
#define RIM_ROOM 0.0025f
#define BUST_ROOM 0.0025f
#define NECKLINE_ROOM 0.004f
#define LEAST_SLACK 0.0005f
#define MOST_SLACK 0.02f

/* Distances from the skin that is drawn, over which cloth stops */
static const kkh_interval guarded = {0.012f, 0.04f};    /* being held above it, */
static const kkh_interval following = {0.01f, 0.05f};   /* moving as it does, */
static const kkh_interval given_room = {0.015f, 0.06f}; /* and standing off it */

/* Ranges of KKH_GAUGE_EDGE. */
static const kkh_interval near_edges = {0.045f, 0.09f};
static const kkh_interval inside_edges = {0.0f, 0.04f};

static const kkh_interval bust_fronts = {0.5f, 0.7f};   /* of KKH_POINT_TRUNK_V */
static const kkh_interval wrists = {1.75f, 1.9f};       /* of KKH_GAUGE_ARM */
static const kkh_interval beside_bust = {0.08f, 0.11f}; /* of KKH_GAUGE_ACROSS */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval bust_tops = {0.7f, 1.05f};
static const kkh_interval below_belt = {2.42f, 2.62f};
static const kkh_interval above_groin = {2.5f, 2.85f};
static const kkh_interval below_jackets = {2.85f, 3.2f};
static const kkh_interval above_hips = {1.92f, 2.02f};
static const kkh_interval thigh_tops = {3.0f, 3.1f};

/* 1 from the bust down, where cloth that followed the skin or was held above it would show its shape. */
static float across_bust(const float *values)
{
    return kkh_smoothstep(0.0f, 0.4f, values[KKH_POINT_TRUNK_V]) *
           kkh_fade_in(bust_tops, values[KKH_GAUGE_LEVEL]) *
           kkh_smoothstep(0.6f, 0.4f, values[KKH_GAUGE_SLEEVE]);
}

/* Elsewhere cloth hangs loose, follows the skin anyway, or lies on other cloth. */
static bool may_need_guard(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    if (piece->shape == KKH_PIECE_TOP)
        return level < above_hips.high && values[KKH_GAUGE_ARM] < 1.0f;
    return piece->shape == KKH_PIECE_TROUSERS &&
           (level < KKH_LEVEL_SEAT || (level > KKH_LEVEL_THIGH_TOPS && level < KKH_LEVEL_CALVES));
}

/* The form's rings cut the corners of shoulders, hip bones and muscles, so a guard holds cloth above them. */
static void guard(const kkh_cutting *cutting, kkh_cloth_point *point)
{
    float *values = point->values;
    const float bust = across_bust(values) * kkh_fade_in(bust_fronts, values[KKH_POINT_TRUNK_V]) *
                       kkh_fade_out(kkh_below_bust, values[KKH_GAUGE_LEVEL]);
    const float need = kkh_fade_out(guarded, values[KKH_POINT_SCRATCH] + guarded.high * bust);
    const kkh_vec3 up = kkh_v3_at(cutting->mannequin->skin.normals, point->anchor);
    const float room = kkh_v3_dot(kkh_v3_sub(point->position, point->skin), up) - cutting->thickness;
    if (need > 0.0f)
        values[KKH_POINT_SLACK] =
            kkh_max(room, 0.0f) + kkh_lerp(MOST_SLACK, LEAST_SLACK, need) * cutting->size;
}

/* What a guard does not allow for: the chords of bent cloth, a full bust that bulges under an armhole, and
 * the base layer under a plunging neckline. */
static float room_at(const kkh_recipe *recipe, const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float bust = piece->armhole <= 0.0f
                           ? 0.0f
                           : kkh_fade_in(beside_bust, values[KKH_GAUGE_ACROSS]) *
                                 kkh_fade_in(kkh_upper_chest, level) * kkh_fade_out(kkh_below_bust, level) *
                                 kkh_fade_out(near_edges, values[KKH_GAUGE_EDGE]);
    if (recipe->slot == KKH_GARMENT_OUTER)
        return BUST_ROOM * bust;
    const float rim = kkh_fade_out(given_room, values[KKH_POINT_SCRATCH]) *
                      kkh_fade_in(inside_edges, values[KKH_GAUGE_EDGE]);
    const float on_chest = kkh_max(values[KKH_POINT_TRUNK_V], 0.0f) * kkh_fade_in(kkh_below_collar, level);
    const float neckline =
        piece->neck_front <= PLUNGING_NECK
            ? 0.0f
            : kkh_lerp(0.5f, 1.0f, on_chest) * kkh_fade_out(near_edges, values[KKH_GAUGE_NECK]);
    return RIM_ROOM * rim + BUST_ROOM * bust + NECKLINE_ROOM * neckline;
}

/* The joints of the skin at a point, unsmoothed. */
static kkh_influences joints_of_skin(const kkh_body *body, const kkh_cloth_point *point)
{
    kkh_influences joints = {0};
    for (uint32_t term = 0; term < point->follows.count; term++) {
        const size_t vertex = point->follows.ids[term];
        const float apart = kkh_v3_distance(kkh_v3_at(body->positions, vertex), point->skin) + JOINT_BLUR;
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
            kkh_influences_add(&joints, body->joints[slot], body->weights[slot] / (apart * apart * apart));
    }
    kkh_influences_normalise(&joints, KKH_MOST_INFLUENCES);
    return joints;
}

/* Cloth bends as the skin under it does, but around the hips, where it lies on other cloth. On the chest,
 * back and wrists a top also takes its shape from that skin, so that neither slides over the other. A jacket
 * keeps to the form, which knows what is worn under it. */
static void follow_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth_point *point)
{
    float *values = point->values;
    const float level = values[KKH_GAUGE_LEVEL];
    const float share = kkh_fade_out(following, values[KKH_POINT_SCRATCH]) *
                        (kkh_fade_out(above_hips, level) + kkh_fade_in(thigh_tops, level));
    if (share == 0.0f)
        return;
    const kkh_influences own = joints_of_skin(cutting->body, point);
    point->joints = kkh_influences_blend(&point->joints, &own, SKIN_JOINTS_SHARE * share);
    const kkh_garment_slot slot = cutting->recipe->slot;
    if (piece->shape != KKH_PIECE_TOP || slot == KKH_GARMENT_OUTER || slot == KKH_GARMENT_BACK)
        return;
    values[KKH_POINT_TRUNK_WEIGHT] *=
        1.0f - share * kkh_fade_out(kkh_below_bust, level) * (1.0f - across_bust(values));
    values[KKH_POINT_LIMB_WEIGHT] *= 1.0f - kkh_fade_in(wrists, values[KKH_GAUGE_ARM]);
}

/* A raised thigh draws the belly in. Cloth goes with it less than the skin does, so that it stays outside
 * even where it lies a little lower than it was cut. At a belt it does not go with it at all. A jacket lags
 * all the way down, or its hem would rise clear over a shirt's. */
static void free_belly_from_thighs(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    const kkh_interval lagging = cutting->recipe->slot == KKH_GARMENT_OUTER ? below_jackets : above_groin;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float belly = (1.0f - BELLY_ON_THIGHS) * kkh_fade_out(lagging, level) *
                            kkh_smoothstep(-0.3f, 0.2f, point->values[KKH_POINT_TRUNK_V]);
        const float freed = kkh_lerp(MOST_FREED, belly, kkh_fade_in(below_belt, level));
        if (freed == 0.0f)
            continue;
        kkh_influences joints = {0};
        for (uint32_t at = 0; at < point->joints.count; at++) {
            const uint32_t joint = point->joints.ids[at];
            kkh_influences_add(&joints, joint,
                               point->joints.weights[at] *
                                   (roles.carrier[joint] >= KKH_UAL_THIGH_L ? 1.0f - freed : 1.0f));
        }
        kkh_influences_normalise(&joints, KKH_MOST_INFLUENCES);
        point->joints = joints;
    }
}

void kkh_cut_clear_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    for (uint32_t index = 0; cutting->mannequin->changes_shape && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        if (may_need_guard(piece, point->values))
            guard(cutting, point);
        point->position = kkh_v3_add_scaled(point->position, point->normal,
                                            room_at(cutting->recipe, piece, point->values) * cutting->size);
        follow_skin(cutting, piece, point);
    }
    free_belly_from_thighs(cutting, cloth);
}
