/* Tops, trousers and gloves: pieces that take their triangles from the body's own skin. */
#include "garment/cut/drawn_skin.h"
#include "part/layering.h"

enum {
    RELAXING_PASSES = 30,
    TROUSER_RELAXING_PASSES = 45,
    FORK_BLURRING_PASSES = 8
};

#define LONGEST_EDGE 0.04f
#define CUTAWAY_LEVELS 0.6f  /* above the hem, where the fronts begin to part */
#define CUTAWAY_SLANT 0.4f   /* the shares of its width that come from a straight slant */
#define CUTAWAY_ROUND 0.6f   /* and from rounding its corner */
#define SHORTEST_SLEEVE 0.7f /* on the arm, of those that hide a shirt's shoulders */

/* As a piece's `neck_curve`. */
#define NAPE_CURVE 2.2f
#define ARMHOLE_CURVE 2.6f

/* The closest neckline on a wrap, which follows the neck only roughly. */
#define WRAP_NECK_WIDTH 0.012f
#define WRAP_NECK_FRONT 0.064f

/* Thicknesses in metres. */
#define LEAST_STRAP 0.005f
#define STRAP_FLATTENING 0.0025f
#define MOST_THINNING 0.006f
#define WRAP_EDGE_ROOM 0.003f
#define LEAST_SLEEVE 0.0055f /* to which a thicker one is thinned */

/* Cloth is drawn in where nothing shows beneath it. */
#define SLIMMING_START 0.035f /* metres beyond the skin that is kept */
#define SLIMMING_END 0.09f
#define COARSE_SLIMMING_DELAY 0.05f /* long triangles reach further under it */
#define SLIMMED_THICKNESS 0.9f      /* shares of the recipe's */
#define SLIMMED_FOLDS 0.4f
#define MOST_SLIMMING 0.012f
#define MOST_COARSE_SLIMMING 0.016f

/* The fork of trousers, in metres. */
#define FORK_DROP 0.012f       /* below the body */
#define OUTER_FORK_DROP 0.016f /* and below what is worn under them */
#define FORK_HALF_WIDTH 0.09f
#define FORK_DEPTH 0.06f
#define FORK_SET_BACK 0.003f /* behind the line across both thighs */
#define SEAT_SET_BACK 0.025f

/* Ranges of KKH_GAUGE_ARM. */
static const kkh_interval sleeve_tops = {0.1f, 0.5f};
static const kkh_interval sleeve_bags = {0.25f, 1.85f};
static const kkh_interval down_forearms = {0.7f, 1.9f};

static const kkh_interval beyond_collar = {0.095f, 0.15f}; /* of KKH_GAUGE_ACROSS */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval hips_to_legs = {2.72f,
                                          3.04f};    /* trousers go over from the trunk's form to the legs' */
static const kkh_interval strap_ends = {0.5f, 0.9f}; /* a strap is no longer lifted */
static const kkh_interval above_crotch = {2.5f, 2.75f}; /* trousers lift out of hollows from here */
static const kkh_interval below_crotch = {3.1f, 3.3f};  /* to here */
static const kkh_interval groin = {2.65f, 2.85f};       /* their joints are smoothed in front from here */
static const kkh_interval fork_valley = {2.65f, 3.3f};
static const kkh_interval armpit_tops = {0.6f, 0.9f};
static const kkh_interval shoulder_slopes = {0.15f, 0.5f}; /* a top begins to lift out of hollows */
static const kkh_interval shoulder_ends = {0.8f, 1.3f};
static const kkh_interval below_chest = {1.1f, 1.5f};
static const kkh_interval down_shins = {4.1f, 5.0f};

static bool is_near(float value, kkh_interval interval, float slack)
{
    return value > interval.low - slack && value < interval.high + slack;
}

static bool is_cut_from_wrap(const kkh_mannequin *mannequin, const kkh_pattern_piece *piece)
{
    return mannequin->wrap_of && piece->shape != KKH_PIECE_GLOVES;
}

/* Takes a little more of the mannequin than the piece needs, so that it is trimmed where it lies smoothly. */
static void rough_out(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    bool *wanted = KKH_NEW(cutting->arena, bool, mannequin->triangle_count);
    const bool from_wrap = is_cut_from_wrap(cutting->mannequin, piece);
    const uint32_t own_count = cutting->mannequin->own_triangle_count;
    const uint32_t end = from_wrap ? mannequin->triangle_count : own_count;
    for (uint32_t index = from_wrap ? own_count : 0; wanted && index < end; index++) {
        for (int corner = 0; corner < 3; corner++) {
            const float *values = mannequin->points[mannequin->triangles[index].corners[corner]].values;
            wanted[index] |= is_near(values[KKH_GAUGE_LEVEL], piece->level, 0.08f) &&
                             is_near(values[KKH_GAUGE_ARM], piece->arm, 0.08f) &&
                             values[KKH_GAUGE_ARM] < (piece->armhole > 0.0f           ? 0.4f
                                                      : piece->shape == KKH_PIECE_TOP ? 2.3f
                                                                                      : 4.0f);
        }
    }
    if (wanted)
        kkh_cloth_append(cloth, mannequin, wanted);
    if (cutting->lod < 2)
        kkh_cloth_refine(cloth, LONGEST_EDGE * cutting->size);
}

static void weigh_on_form(const kkh_pattern_piece *piece, float *values)
{
    if (piece->shape == KKH_PIECE_GLOVES) {
        values[KKH_POINT_TRUNK_WEIGHT] = values[KKH_POINT_LIMB_WEIGHT] = 0.0f;
    } else if (piece->shape == KKH_PIECE_TROUSERS) {
        /* The hips give way to the legs, and between the legs the cloth follows the skin. */
        const float level = values[KKH_GAUGE_LEVEL];
        const float legs = kkh_fade_in(hips_to_legs, level);
        const float clear = values[KKH_GAUGE_ACROSS] + 0.25f * kkh_max(level - KKH_LEVEL_CROTCH, 0.0f);
        values[KKH_POINT_TRUNK_WEIGHT] = 1.0f - legs;
        values[KKH_POINT_LIMB_WEIGHT] = legs * kkh_smoothstep(0.005f, 0.06f, clear);
    }
}

static float form_weight(const kkh_cloth_point *point)
{
    return kkh_min(point->values[KKH_POINT_TRUNK_WEIGHT] + point->values[KKH_POINT_LIMB_WEIGHT], 1.0f);
}

/* A strap lies flat on top of the shoulder. In front of it and behind it a thin one is lifted, because the
 * skin under it is drawn and bulges as the shoulder rolls. */
static float strap_thickness(const kkh_cutting *cutting, const float *values)
{
    const kkh_recipe *recipe = cutting->recipe;
    const float high = kkh_fade_out(strap_ends, values[KKH_GAUGE_LEVEL]);
    const float excess = (recipe->thickness - LEAST_STRAP) * cutting->size;
    if (recipe->slot == KKH_GARMENT_OUTER && excess > 0.0f && cutting->lod < 2)
        return cutting->thickness - kkh_min(excess, MOST_THINNING * cutting->size) * high *
                                        kkh_fade_in(beyond_collar, values[KKH_GAUGE_ACROSS]);
    const float on_top =
        excess > 0.0f || cutting->lod >= 2 ? 0.0f : kkh_fade_out(shoulder_slopes, values[KKH_GAUGE_LEVEL]);
    return cutting->thickness - kkh_min(excess, 0.0f) * high - on_top * STRAP_FLATTENING * cutting->size;
}

/* A jacket is thick to clear a shirt at its edges; on the shoulders and arms the shirt is hidden, and it
 * would look padded. */
static float thickness_at(const kkh_cutting *cutting, const kkh_pattern_piece *piece,
                          const kkh_cloth_point *point)
{
    const float *values = point->values;
    if (piece->armhole > 0.0f)
        return strap_thickness(cutting, values);
    if (piece->shape != KKH_PIECE_TOP || piece->arm.high <= SHORTEST_SLEEVE)
        return cutting->thickness;
    const float excess = (cutting->recipe->thickness - LEAST_SLEEVE) * cutting->size;
    const float on_shoulder = cutting->lod >= 2 ? 0.0f
                                                : kkh_fade_in(beyond_collar, values[KKH_GAUGE_ACROSS]) *
                                                      kkh_fade_out(shoulder_ends, values[KKH_GAUGE_LEVEL]);
    const float on_sleeve = kkh_max(on_shoulder, kkh_min(2.0f * values[KKH_GAUGE_SLEEVE], 1.0f));
    return cutting->thickness - kkh_clamp(excess, 0.0f, MOST_THINNING * cutting->size) * on_sleeve;
}

/* Trousers hang below the body at the fork, and fall into it from either side by a narrow, deepening valley.
 */
static void shape_fork(const kkh_cutting *cutting, kkh_cloth_point *point)
{
    const float level = point->values[KKH_GAUGE_LEVEL];
    const float across = fabsf(point->position.x - cutting->mannequin->middle) / cutting->size;
    const float near = kkh_fade_in(above_crotch, level) * kkh_fade_out(below_crotch, level);
    if (near == 0.0f || across > FORK_HALF_WIDTH)
        return;
    const float depth = point->values[KKH_GAUGE_DEPTH];
    const float ahead = depth < 0.0f ? -1.0f : 1.0f;
    kkh_cloth_point bridge = {0}; /* on the line across both thighs, or across the seat */
    bridge.values[KKH_GAUGE_LEVEL] = level;
    bridge.values[KKH_POINT_TRUNK_V] = ahead;
    bridge.values[KKH_POINT_TRUNK_WEIGHT] = 1.0f;
    const float inward = 1.0f - across / FORK_HALF_WIDTH;
    const float valley = FORK_DEPTH * kkh_fade_in(fork_valley, level) * inward * inward * inward;
    const float set_back =
        depth < 0.0f ? FORK_SET_BACK + SEAT_SET_BACK * kkh_fade_in(fork_valley, level) : FORK_SET_BACK;
    const float lack = ahead * (kkh_cut_binding(cutting, &bridge).position.z - point->position.z) +
                       cutting->thickness - (valley + set_back) * cutting->size;
    point->position.z += ahead * near * kkh_smoothstep(0.0f, 0.05f, fabsf(depth)) *
                         kkh_smoothstep(0.0f, 0.3f, inward) * kkh_max(lack, 0.0f);
    const float drop = cutting->recipe->layer > KKH_LAYER_LEGGINGS ? OUTER_FORK_DROP : FORK_DROP;
    point->position.y -= near * kkh_smoothstep(0.4f, 1.0f, inward) *
                         kkh_smoothstep(0.0f, -0.8f, point->normal.y) * drop * cutting->size;
}

/* A deep sleeve hangs behind the arm, which is below it once the elbow bends, and clear of the hip. */
static void drop_sleeve(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth_point *point)
{
    if (!kkh_tube_is_arm(kkh_point_limb(point)))
        return;
    const kkh_vec3 *arm = cutting->mannequin->joints[kkh_point_limb(point)];
    const kkh_vec3 behind =
        kkh_v3_unit(kkh_v3_reject(kkh_v3(0.0f, 0.0f, -1.0f), kkh_v3_unit(kkh_v3_sub(arm[2], arm[0]))));
    const float share = kkh_fade_in(sleeve_bags, point->values[KKH_GAUGE_ARM]) *
                        kkh_smoothstep(0.1f, -1.0f, point->values[KKH_POINT_LIMB_V]);
    point->position = kkh_v3_add_scaled(point->position, behind, share * piece->sleeve_drop * cutting->size);
}

static void drape(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        weigh_on_form(piece, point->values);
        const kkh_cloth_binding binding = kkh_cut_binding(cutting, point);
        /* A mean of the skin lies inside it where it bulges, so that is put back. */
        kkh_vec3 mean = {0};
        for (uint32_t term = 0; term < point->follows.count; term++)
            mean = kkh_v3_add_scaled(mean,
                                     kkh_v3_at(cutting->mannequin->skin.positions, point->follows.ids[term]),
                                     point->follows.weights[term]);
        const float sunk = kkh_max(kkh_v3_dot(kkh_v3_sub(point->skin, mean), point->normal), 0.0f);
        point->position =
            kkh_v3_add_scaled(binding.position, point->normal, sunk * (1.0f - form_weight(point)));
        point->normal = kkh_v3_unit_or(binding.normal, point->normal);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, thickness_at(cutting, piece, point));
        if (piece->shape == KKH_PIECE_TROUSERS)
            shape_fork(cutting, point);
        else if (piece->sleeve_drop > 0.0f)
            drop_sleeve(cutting, piece, point);
    }
}

/* How freely a point lifts out of hollows: where the form does not hold it, and around the crotch. Straps and
 * necklines rest on the shoulders. */
static float freedom(const kkh_recipe *recipe, const kkh_pattern_piece *piece, const kkh_cloth_point *point)
{
    const float level = point->values[KKH_GAUGE_LEVEL];
    if (piece->shape == KKH_PIECE_TROUSERS)
        return kkh_fade_in(above_crotch, level) * kkh_fade_out(below_crotch, level) *
               kkh_smoothstep(0.13f, 0.08f, point->values[KKH_GAUGE_ACROSS]);
    if (piece->shape == KKH_PIECE_GLOVES)
        return 0.02f;
    const float armpit =
        kkh_fade_in(armpit_tops, level) * kkh_smoothstep(0.02f, 0.2f, point->values[KKH_GAUGE_SLEEVE]);
    /* The hollow on top of a raised shoulder is gone once the arm hangs, and cloth across it would stand up.
     */
    const float over_collar = recipe->slot == KKH_GARMENT_OUTER
                                  ? kkh_fade_out(beyond_collar, point->values[KKH_GAUGE_ACROSS])
                                  : 0.0f;
    const float resting = kkh_smoothstep(0.25f, 0.6f, point->normal.y) * (1.0f - over_collar);
    return (1.0f - resting) * kkh_smoothstep(1.0f, 0.8f, form_weight(point)) *
           kkh_lerp(0.03f, 0.4f, kkh_fade_in(shoulder_slopes, level)) *
           (1.0f - (piece->armhole > 0.0f ? 1.0f : 0.7f) * armpit);
}

/* Lets the cloth act as a membrane, which lifts out of hollows and never sinks below where it was draped. */
static void relax(const kkh_recipe *recipe, const kkh_pattern_piece *piece, const kkh_groups *neighbours,
                  kkh_cloth *cloth)
{
    kkh_vec3 *draped = KKH_NEW_RAW(cloth->arena, kkh_vec3, cloth->point_count);
    if (!draped)
        return;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        draped[index] = cloth->points[index].position;
        cloth->points[index].values[KKH_POINT_SCRATCH] = freedom(recipe, piece, &cloth->points[index]);
    }
    const int passes = piece->shape == KKH_PIECE_TROUSERS ? TROUSER_RELAXING_PASSES : RELAXING_PASSES;
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t index = 0; index < cloth->point_count; index++) {
            kkh_cloth_point *point = &cloth->points[index];
            if (point->values[KKH_POINT_SCRATCH] == 0.0f)
                continue;
            kkh_vec3 pull = kkh_v3_sub(kkh_cloth_mean_around(cloth, neighbours, index), point->position);
            if (piece->shape != KKH_PIECE_TROUSERS) /* edges are yet to be cut, so nothing may slide */
                pull = kkh_v3_scale(point->normal, kkh_v3_dot(pull, point->normal));
            const kkh_vec3 moved = kkh_v3_add_scaled(point->position, pull, point->values[KKH_POINT_SCRATCH]);
            const float sunk = kkh_v3_dot(kkh_v3_sub(draped[index], moved), point->normal);
            point->position = kkh_v3_add_scaled(moved, point->normal, kkh_max(sunk, 0.0f));
        }
    }
    const kkh_vec3 *normals = kkh_cloth_normals(cloth, neighbours);
    for (uint32_t index = 0; normals && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float most =
            kkh_max(point->values[KKH_POINT_TRUNK_WEIGHT], point->values[KKH_POINT_LIMB_WEIGHT]);
        const float formed = most * most * (1.0f - point->values[KKH_POINT_SCRATCH]);
        point->normal = kkh_v3_unit(kkh_v3_lerp(normals[index], point->normal, formed));
    }
}

/* Smooths the joints where the cloth has lifted, so that the fork does not fold as the legs close. Higher up,
 * a share of the thighs would draw it into the belly. */
static void soften_fork(const kkh_groups *neighbours, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        values[KKH_POINT_SCRATCH] *=
            values[KKH_GAUGE_DEPTH] > 0.0f ? kkh_fade_in(groin, values[KKH_GAUGE_LEVEL]) : 1.0f;
    }
    kkh_cloth_blur_joints(cloth, neighbours, FORK_BLURRING_PASSES);
}

/* Below 0 inside a superellipse of these half axes. */
static float outside_oval(float x, float y, float half_x, float half_y, float power)
{
    if (x > 2.0f * half_x || y > 2.0f * half_y)
        return 1.0f;
    return kkh_min(kkh_pow(kkh_pow(x / half_x, power) + kkh_pow(y / half_y, power), 1.0f / power) - 1.0f,
                   1.0f);
}

static void trim_top(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const kkh_interval outside = {0.0f, KKH_UNBOUNDED};
    const bool is_wrap = is_cut_from_wrap(mannequin, piece);
    const float neck = mannequin->neck_half_width / cutting->size +
                       kkh_max(piece->neck_width, is_wrap ? WRAP_NECK_WIDTH : 0.0f);
    const float throat = kkh_max(piece->neck_front, is_wrap ? WRAP_NECK_FRONT : 0.0f);
    const float shoulder =
        kkh_max(mannequin->shoulder_half_width / cutting->size, neck + piece->strap + 0.02f);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        float *values = point->values;
        const float across = fabsf(point->position.x - mannequin->middle) / cutting->size;
        const float down = kkh_max(mannequin->plan.height - point->position.y, 0.0f) / cutting->size;
        const float front = kkh_smoothstep(-0.03f, 0.04f, values[KKH_GAUGE_DEPTH]);
        if (piece->neck_front > 0.0f)
            values[KKH_GAUGE_NECK] =
                outside_oval(across, down, neck, kkh_lerp(piece->neck_back, throat, front),
                             kkh_lerp(NAPE_CURVE, piece->neck_curve, front));
        if (piece->neck_front > 0.0f) /* what is above the shoulders is neck, however wide */
            values[KKH_GAUGE_NECK] =
                kkh_min(values[KKH_GAUGE_NECK],
                        kkh_max(10.0f * (values[KKH_GAUGE_LEVEL] + 0.12f), values[KKH_GAUGE_SLEEVE] - 0.5f));
        if (piece->armhole > 0.0f)
            values[KKH_POINT_SCRATCH] =
                kkh_min(outside_oval(kkh_max(shoulder - across, 0.0f), down, shoulder - neck - piece->strap,
                                     piece->armhole, ARMHOLE_CURVE),
                        2.0f * (0.5f - values[KKH_GAUGE_SLEEVE]));
    }
    kkh_cloth_trim(cloth, KKH_GAUGE_NECK, outside);
    if (piece->armhole > 0.0f) {
        kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, outside);
        kkh_cut_fair_edge(cutting, cloth);
    }
    kkh_cloth_trim(cloth, KKH_POINT_HEAD, (kkh_interval){-KKH_UNBOUNDED, 0.5f});
}

static void open_front(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float across = fabsf(point->position.x - cutting->mannequin->middle) / cutting->size;
        const float down = 1.0f - (piece->level.high - point->values[KKH_GAUGE_LEVEL]) / CUTAWAY_LEVELS;
        const float rounded = kkh_clamp(down, 0.0f, 1.0f) * kkh_clamp(down, 0.0f, 1.0f);
        const float curved =
            piece->cutaway * (CUTAWAY_SLANT * down + CUTAWAY_ROUND * rounded * rounded * rounded);
        const float half_gap = piece->opening > 0.0f ? piece->opening + kkh_max(curved, 0.0f) : curved;
        point->values[KKH_POINT_SCRATCH] = kkh_max(across - half_gap, -point->values[KKH_GAUGE_DEPTH]);
    }
    kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
}

static void curve_hem(const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        values[KKH_POINT_SCRATCH] = kkh_cut_hem_level(piece, values) - values[KKH_GAUGE_LEVEL];
    }
    kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
}

/* Long chords across the trunk would sink into what is drawn there. So beyond its sleeves a coarse shirt is
 * slimmed only on the shoulders, which keeps it inside a jacket, and a jacket only below them. */
static float coarse_slimming(const kkh_recipe *recipe, const float *values)
{
    const float low = kkh_fade_in(below_chest, values[KKH_GAUGE_LEVEL]);
    return kkh_max(kkh_fade_in(sleeve_tops, values[KKH_GAUGE_ARM]),
                   recipe->slot == KKH_GARMENT_OUTER
                       ? 0.5f * low
                       : (1.0f - low) * kkh_fade_in(beyond_collar, values[KKH_GAUGE_ACROSS]));
}

/* Thickness, folds and room for lower layers all add to the outside, which would pad the shoulders and hide
 * the figure. Away from the edges nothing is drawn underneath, so most of that is taken back. */
static void slim(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const bool is_coarse = cutting->lod >= 2;
    if (!cutting->mannequin->changes_shape || piece->shape == KKH_PIECE_GLOVES ||
        kkh_recipe_has_holes(cutting->recipe) || cutting->recipe->slot == KKH_GARMENT_BACK)
        return;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float delay = is_coarse ? COARSE_SLIMMING_DELAY : 0.0f;
        const float clear = is_coarse && piece->shape == KKH_PIECE_TOP
                                ? coarse_slimming(cutting->recipe, point->values)
                                : 1.0f;
        const float hidden =
            kkh_smoothstep(SLIMMING_START, SLIMMING_END,
                           point->values[KKH_GAUGE_EDGE] - kkh_cut_kept_skin(piece, point->values) - delay);
        const float depth = kkh_min(SLIMMED_THICKNESS * thickness_at(cutting, piece, point) +
                                        SLIMMED_FOLDS * cutting->recipe->folds * cutting->size,
                                    (is_coarse ? MOST_COARSE_SLIMMING : MOST_SLIMMING) * cutting->size);
        /* It tails off down a limb, or the hem would flare, and a belly needs its room. */
        const float held = piece->shape == KKH_PIECE_TROUSERS
                               ? form_weight(point) *
                                     kkh_fade_in(above_crotch, point->values[KKH_GAUGE_LEVEL]) *
                                     kkh_fade_out(down_shins, point->values[KKH_GAUGE_LEVEL])
                               : kkh_fade_out(down_forearms, point->values[KKH_GAUGE_ARM]);
        point->position = kkh_v3_add_scaled(point->position, point->normal, -hidden * held * clear * depth);
    }
}

/* A wrap is a little smaller than a body's sharp corners, which are drawn at the neck and cuffs. */
static void loosen_edges(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float share = kkh_smoothstep(SLIMMING_END, KKH_KEPT_SKIN, point->values[KKH_GAUGE_EDGE]);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, share * WRAP_EDGE_ROOM * cutting->size);
    }
}

void kkh_cut_from_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    kkh_groups neighbours;
    rough_out(cutting, piece, cloth);
    if (!kkh_cloth_neighbours(cloth, &neighbours))
        return;
    drape(cutting, piece, cloth);
    relax(cutting->recipe, piece, &neighbours, cloth);
    if (piece->shape == KKH_PIECE_TROUSERS)
        soften_fork(&neighbours, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    kkh_cut_shading(cutting, piece, cloth);

    for (uint32_t index = 0; index < cloth->point_count; index++) { /* so that seams run straight */
        kkh_cloth_point *point = &cloth->points[index];
        if (point->values[KKH_GAUGE_ACROSS] == 0.0f)
            point->position.x = cutting->mannequin->middle;
        point->values[KKH_GAUGE_ACROSS] =
            fabsf(point->position.x - cutting->mannequin->middle) / cutting->size;
        point->values[KKH_POINT_LIMB_CHART] =
            piece->shape == KKH_PIECE_TOP ? point->values[KKH_GAUGE_SLEEVE] : 1.0f;
    }
    if (piece->shape == KKH_PIECE_TOP && piece->tail > 0.0f)
        curve_hem(piece, cloth);
    kkh_cloth_trim(cloth, KKH_GAUGE_LEVEL, piece->level);
    kkh_cloth_trim(cloth, KKH_GAUGE_ARM, piece->arm);
    if (piece->shape == KKH_PIECE_TOP) {
        trim_top(cutting, piece, cloth);
        if (piece->opening + piece->cutaway > 0.0f)
            open_front(cutting, piece, cloth);
        kkh_cloth_split(cloth, KKH_GAUGE_SLEEVE, 0.5f, NULL);
    }
    kkh_cut_gauge_edges(cutting, cloth);
    slim(cutting, piece, cloth);
    if (piece->shape == KKH_PIECE_TOP && is_cut_from_wrap(cutting->mannequin, piece))
        loosen_edges(cutting, cloth);
    kkh_cut_cover_skin(cutting, piece, cloth);
    kkh_cut_clear_skin(cutting, piece, cloth);
    if (piece->shape == KKH_PIECE_TROUSERS)
        kkh_cut_rest_on_feet(cutting, cloth);
    const kkh_mannequin *mannequin = cutting->mannequin;
    for (uint32_t index = 0; is_cut_from_wrap(mannequin, piece) && index < mannequin->own_point_count;
         index++)
        cutting->covered[index] |= cutting->covered[mannequin->wrap_of[index]];
}
