/* The skin that is still drawn under the edges of a top, trousers or gloves, and how cloth keeps clear of it.
 */
#include "body/roles.h"
#include "garment/cut/cut.h"

#define SKIN_JOINTS_SHARE 0.8f /* at an edge; with more it would be ragged in a deep bend */
#define SKIN_UNDER_ROLL 0.052f /* metres of its height over skin that is kept */
#define NECK_HALF_WIDTH 0.095f /* at most */
#define BUST_ROOM 0.0025f
#define NECKLINE_ROOM 0.004f
#define PLUNGING_NECK 0.12f  /* of a piece's `neck_front` */
#define BELLY_ON_THIGHS 0.3f /* the share of the thighs' weights that cloth keeps there */
#define SHIRT_SPAN 0.075f

static const kkh_interval wrists = {1.75f, 1.9f};       /* of KKH_GAUGE_ARM */
static const kkh_interval near_edges = {0.045f, 0.09f}; /* of KKH_GAUGE_EDGE */

/* Ranges of KKH_GAUGE_ACROSS. */
static const kkh_interval beside_breastbone = {0.03f, 0.05f};
static const kkh_interval beside_bust = {0.08f, 0.11f};

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval above_groin = {2.5f, 2.85f};
static const kkh_interval upper_chest = {0.6f, 0.9f};
static const kkh_interval below_collar = {0.3f, 0.6f};
static const kkh_interval above_bust = {0.75f, 0.95f};
static const kkh_interval below_bust = {1.35f, 1.55f};
static const kkh_interval guard_ends = {1.05f, 1.55f}; /* in the middle, and at the sides */
static const kkh_interval above_hips = {1.92f, 2.02f};
static const kkh_interval below_belly = {2.0f, 2.2f};
static const kkh_interval thigh_tops = {3.0f, 3.1f};
static const kkh_interval above_knees = {3.8f, 4.0f};

/* 1 on the bust, where cloth that was held clear of the skin would show its shape. So less skin is kept
 * there, and less cloth is guarded. */
static float on_bust(const float *values)
{
    return kkh_smoothstep(0.3f, 0.5f, values[KKH_POINT_TRUNK_V]) *
           kkh_fade_in(above_bust, values[KKH_GAUGE_LEVEL]) *
           kkh_fade_in(beside_breastbone, values[KKH_GAUGE_ACROSS]) *
           kkh_smoothstep(0.6f, 0.4f, values[KKH_GAUGE_SLEEVE]);
}

/* The form follows the shoulders and chest only roughly, so near an edge, where their skin is drawn,
 * cloth gets a guard that holds it above that skin. Only a pack's bodies need it, since no other changes
 * shape. */
static void guard_edges(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; cutting->mannequin->changes_shape && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float *values = point->values;
        const float reach = kkh_lerp(0.075f, 0.046f, on_bust(values));
        const float lowest =
            kkh_lerp(guard_ends.low, guard_ends.high, kkh_smoothstep(0.08f, 0.1f, values[KKH_GAUGE_ACROSS]));
        const float on_chest = kkh_smoothstep(lowest, lowest - 0.2f, values[KKH_GAUGE_LEVEL]) *
                               kkh_smoothstep(0.2f, 0.1f, values[KKH_GAUGE_ARM]);
        const float need = kkh_smoothstep(reach, 0.6f * reach, values[KKH_GAUGE_EDGE]) * on_chest;
        const kkh_vec3 up = kkh_v3_at(cutting->mannequin->skin.normals, point->anchor);
        const float room = kkh_v3_dot(kkh_v3_sub(point->position, point->skin), up) - cutting->thickness;
        if (need > 0.0f)
            point->values[KKH_POINT_SLACK] =
                kkh_max(room, 0.0f) + kkh_lerp(0.02f, 0.0005f, need) * cutting->size;
    }
}

/* A belly or a thigh slides under a hem that the form holds, and a stoop draws a neckline down the
 * breastbone, so more of their skin is kept. */
float kkh_cut_kept_skin(const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float belly = kkh_fade_out(below_belly, level) * (1.0f + kkh_max(values[KKH_POINT_TRUNK_V], 0.0f));
    const float thigh = kkh_fade_in(thigh_tops, level) * kkh_fade_out(above_knees, level) *
                        kkh_smoothstep(0.3f, -0.3f, values[KKH_POINT_LIMB_V]);
    const float breastbone = kkh_fade_in(upper_chest, level) * kkh_max(values[KKH_POINT_TRUNK_V], 0.0f) *
                             kkh_fade_out(beside_breastbone, values[KKH_GAUGE_ACROSS]);
    return KKH_KEPT_SKIN * kkh_lerp(1.0f - 0.5f * on_bust(values) + 1.4f * breastbone,
                                    1.0f + 0.7f * belly + thigh, kkh_fade_in(below_bust, level));
}

/* The joints of the skin at a point, unsmoothed. */
static kkh_influences joints_of_skin(const kkh_body *body, const kkh_cloth_point *point)
{
    kkh_influences joints = {0};
    for (uint32_t term = 0; term < point->follows.count; term++) {
        const size_t vertex = point->follows.ids[term];
        const float apart = kkh_v3_distance(kkh_v3_at(body->positions, vertex), point->skin) + 1e-3f;
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
            kkh_influences_add(&joints, body->joints[slot], body->weights[slot] / (apart * apart * apart));
    }
    kkh_influences_normalise(&joints, KKH_MOST_INFLUENCES);
    return joints;
}

/* Near an edge the skin is drawn, so cloth must bend exactly as that does, but around the hips, where it lies
 * on other cloth. On the back and at the wrists it also takes its shape from the skin, unless it is a jacket.
 */
static void follow_drawn_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const bool is_top = piece->shape == KKH_PIECE_TOP;
    const bool is_over_top =
        cutting->recipe->slot == KKH_GARMENT_OUTER || cutting->recipe->slot == KKH_GARMENT_BACK;
    for (uint32_t index = 0; cutting->mannequin->changes_shape && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        float *values = point->values;
        const float level = values[KKH_GAUGE_LEVEL];
        const float share = kkh_fade_out(near_edges, values[KKH_GAUGE_EDGE]) *
                            (kkh_fade_out(above_hips, level) + kkh_fade_in(thigh_tops, level));
        if (share == 0.0f)
            continue;
        const kkh_influences own = joints_of_skin(cutting->body, point);
        point->joints = kkh_influences_blend(&point->joints, &own, SKIN_JOINTS_SHARE * share);
        if (!is_top || is_over_top)
            continue;
        values[KKH_POINT_TRUNK_WEIGHT] *= 1.0f - share * kkh_fade_out(below_bust, level) *
                                                     kkh_smoothstep(0.4f, 0.0f, values[KKH_POINT_TRUNK_V]);
        values[KKH_POINT_LIMB_WEIGHT] *= 1.0f - kkh_fade_in(wrists, values[KKH_GAUGE_ARM]);
    }
}

/* A full bust bulges under an armhole by more than a guard allows for. */
static void add_bust_room(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; cutting->mannequin->changes_shape && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float *values = point->values;
        const float share = kkh_fade_in(beside_bust, values[KKH_GAUGE_ACROSS]) *
                            kkh_fade_in(upper_chest, values[KKH_GAUGE_LEVEL]) *
                            kkh_fade_out(below_bust, values[KKH_GAUGE_LEVEL]) *
                            kkh_fade_out(near_edges, values[KKH_GAUGE_EDGE]);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, share * BUST_ROOM * cutting->size);
    }
}

/* A plunging neckline crosses the base layer, which is drawn under its edge and bulges in a stoop. */
static void add_neckline_room(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; cutting->mannequin->changes_shape && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float *values = point->values;
        const float on_chest =
            kkh_max(values[KKH_POINT_TRUNK_V], 0.0f) * kkh_fade_in(below_collar, values[KKH_GAUGE_LEVEL]);
        const float share = kkh_lerp(0.5f, 1.0f, on_chest) * kkh_fade_out(near_edges, values[KKH_GAUGE_NECK]);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, share * NECKLINE_ROOM * cutting->size);
    }
}

/* A raised thigh draws the belly in. Cloth goes with it less than the skin does, so that it stays outside
 * even where it lies a little lower than it was cut. */
static void free_belly_from_thighs(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    kkh_roles roles;
    kkh_roles_find(cutting->body->rig, &roles);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float freed = (1.0f - BELLY_ON_THIGHS) *
                            kkh_fade_out(above_groin, point->values[KKH_GAUGE_LEVEL]) *
                            kkh_smoothstep(-0.3f, 0.2f, point->values[KKH_POINT_TRUNK_V]);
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

/* A rolled neck closes the neckline higher up. */
static void cover_neck(const kkh_cutting *cutting, const kkh_pattern_piece *piece)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float top = mannequin->plan.height + (piece->roll - SKIN_UNDER_ROLL) * cutting->size;
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        cutting->covered[index] |=
            point->values[KKH_GAUGE_ACROSS] < NECK_HALF_WIDTH &&
            point->values[KKH_GAUGE_LEVEL] < kkh_min(upper_chest.low, piece->level.high) &&
            point->skin.y + KKH_NECK_LEAN * (point->skin.z - mannequin->neck_z) < top;
    }
}

static void mark_covered(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    /* At the lowest level one triangle of a shirt may span the whole opening of the jacket over it, though
     * not its hem behind. */
    const float spanned = cutting->lod == 3 && cutting->recipe->slot == KKH_GARMENT_OUTER ? SHIRT_SPAN : 0.0f;
    /* A jacket's neck does not slide, and the shirt under it would only crease through it. */
    const float at_collar = cutting->recipe->slot == KKH_GARMENT_OUTER && cutting->lod < 2 ? 0.5f : 1.0f;
    for (size_t corner = 0; corner < 3 * (size_t)cloth->triangle_count; corner++) {
        const kkh_cloth_point *point = &cloth->points[cloth->triangles[corner / 3].corners[corner % 3]];
        const float behind = kkh_fade_in(below_belly, point->values[KKH_GAUGE_LEVEL]) *
                             kkh_smoothstep(0.8f, 0.5f, point->values[KKH_POINT_TRUNK_V]);
        const float low = kkh_fade_in(below_collar, point->values[KKH_GAUGE_LEVEL]);
        const float kept = kkh_cut_kept_skin(point->values) * kkh_lerp(at_collar, 1.0f, low);
        if (point->origin != KKH_NONE &&
            point->values[KKH_GAUGE_EDGE] > kept + spanned * kkh_lerp(0.3f, 1.0f, low) * (1.0f - behind))
            cutting->covered[point->origin] = true;
    }
    const bool is_rolled =
        piece->roll > 0.0f && piece->collar + piece->hood + piece->armhole + piece->opening <= 0.0f;
    if (is_rolled && mannequin->changes_shape && cutting->lod < 2)
        cover_neck(cutting, piece);
}

void kkh_cut_meet_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    if (piece->shape == KKH_PIECE_TOP)
        guard_edges(cutting, cloth);
    if (piece->armhole > 0.0f)
        add_bust_room(cutting, cloth);
    if (piece->neck_front > PLUNGING_NECK && cutting->recipe->slot != KKH_GARMENT_OUTER)
        add_neckline_room(cutting, cloth);
    follow_drawn_skin(cutting, piece, cloth);
    free_belly_from_thighs(cutting, cloth);
    mark_covered(cutting, piece, cloth);
}
