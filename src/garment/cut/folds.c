/* Soft folds: long ones where cloth hangs free, short ones where it bunches, and a skirt's flutes. */

#include "garment/cut/cut.h"
#include "image/noise.h"

/* The share of the light that is lost in a hollow, for each metre of its depth. */
#define FOLD_SHADOW 48.0f
#define FLUTE_SHADOW 13.0f
#define DEEPEST_SHADOW 0.5f

#define QUILT_LOFT 0.01f /* metres from a seam to the middle of a channel */
#define QUILT_SHADOW 0.35f

/* Shares of full wear. */
#define RUBBED_ALL_OVER 0.12f
#define RUBBED_SHOULDERS 0.6f
#define RUBBED_ELBOWS 0.5f
#define RUBBED_CRESTS 0.8f
#define RUBBED_STREAKS 0.45f

#define CAPE_FLUTES_START 0.5f /* a level */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval long_hems = {4.3f, 4.8f};    /* trousers that end lower bunch at the hem */
static const kkh_interval below_seat = {2.8f, 3.3f};   /* trousers begin to hang free */
static const kkh_interval below_chest = {1.15f, 1.7f}; /* a top begins to hang free */

/* Short folds where cloth bunches: how much of the recipe's height they have, their spacing in metres, their
 * fall for each metre outwards, and how far they wander in waves. */
typedef struct bunching {
    float amount, spacing, slant, wander;
} bunching;

static const bunching on_boots = {1.0f, 0.045f, 0.0f, 1.0f};
static const bunching on_legs = {0.5f, 0.075f, 0.5f, 1.3f};
static const bunching on_flanks = {0.3f, 0.07f, 0.6f, 1.2f};

/* Shares of the recipe's height. */
#define HANGING_ON_LEGS 0.6f
#define HANGING_ON_TRUNK 0.8f
#define BUNCHED_ON_SLEEVES 0.5f
#define BUNCHED_AT_KNEES 0.7f /* beside the hem */
#define BUNCHED_AT_CROTCH 0.5f

#define SLEEVE_RIDGES 4.0f /* from the shoulder to the elbow */
#define SLEEVE_WANDER 1.3f
#define HANGING_SLANT 0.22f /* of a top's long folds, outwards for each metre up */
static const kkh_vec3 hanging_grain = {26.0f, 3.5f, 26.0f}; /* folds in a metre */

/* Ridges from 0 to 1 across `phase`, which wander and come and go. */
static float ridges(float phase, kkh_vec3 place, float wander)
{
    const float wave = kkh_sin(2.0f * KKH_PI * (phase + wander * kkh_noise3(kkh_v3_scale(place, 9.0f))));
    const float strength = kkh_noise3(kkh_v3_add(kkh_v3_scale(place, 11.0f), kkh_v3(31.0f, 17.0f, 5.0f)));
    return 0.5f + 0.5f * wave * kkh_smoothstep(0.15f, 0.7f, strength);
}

static float bump(float value, float middle, float half_width)
{
    return kkh_smoothstep(half_width, 0.0f, fabsf(value - middle));
}

typedef struct fold {
    float amount; /* how much of the recipe's height it has here */
    float crest;  /* 0 in a hollow and 1 on a ridge */
} fold;

static fold sum_folds(fold a, fold b)
{
    const float amount = a.amount + b.amount;
    return (fold){kkh_min(amount, 1.0f),
                  amount > 0.0f ? (a.amount * a.crest + b.amount * b.crest) / amount : 0.5f};
}

static fold bunch(const bunching *kind, float amount, kkh_vec3 place)
{
    return (fold){amount,
                  ridges((place.y - kind->slant * fabsf(place.x)) / kind->spacing, place, kind->wander)};
}

static fold fold_at(const kkh_pattern_piece *piece, const float *values, kkh_vec3 place)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float arm = values[KKH_GAUGE_ARM];
    const float hem = kkh_min(piece->level.high, KKH_LEVEL_ANKLES);
    const float slant = (place.x < 0.0f ? -HANGING_SLANT : HANGING_SLANT) *
                        kkh_smoothstep(0.0f, 0.06f, fabsf(place.x)) * (place.y - 1.0f);
    const float hanging = kkh_smoothstep(
        0.2f, 0.8f,
        kkh_noise3(kkh_v3((place.x - (piece->shape == KKH_PIECE_TOP ? slant : 0.0f)) * hanging_grain.x,
                          place.y * hanging_grain.y, place.z * hanging_grain.z)));
    if (piece->shape == KKH_PIECE_SHOES)
        return bunch(&on_boots, on_boots.amount * bump(level, KKH_LEVEL_LOWER_SHINS, 0.3f), place);
    if (piece->shape == KKH_PIECE_SKIRT || piece->shape == KKH_PIECE_CAPE)
        return (fold){kkh_smoothstep(piece->level.low, piece->level.low + 0.6f, level), hanging};
    if (piece->shape == KKH_PIECE_TROUSERS) {
        const float bunched = bump(level, hem - 0.2f, 0.35f) * kkh_fade_in(long_hems, hem) +
                              BUNCHED_AT_KNEES * bump(level, KKH_LEVEL_KNEES, 0.3f) +
                              BUNCHED_AT_CROTCH * bump(level, KKH_LEVEL_CROTCH, 0.25f);
        return sum_folds((fold){HANGING_ON_LEGS * kkh_fade_in(below_seat, level), hanging},
                         bunch(&on_legs, on_legs.amount * bunched, place));
    }
    const float on_arm =
        kkh_smoothstep(0.1f, 0.4f, arm) * (0.4f + 0.6f * (bump(arm, 1.0f, 0.4f) + bump(arm, 1.7f, 0.25f)));
    const float on_trunk = values[KKH_POINT_TRUNK_WEIGHT] * kkh_fade_in(below_chest, level);
    const fold trunk = sum_folds(
        (fold){HANGING_ON_TRUNK * on_trunk, hanging},
        bunch(&on_flanks,
              on_flanks.amount * on_trunk * bump(level, hem - 0.35f, 0.5f) * fabsf(values[KKH_POINT_TRUNK_U]),
              place));
    return sum_folds(trunk,
                     (fold){BUNCHED_ON_SLEEVES * on_arm, ridges(arm * SLEEVE_RIDGES, place, SLEEVE_WANDER)});
}

/* From 0 to 1 around a skirt. The flutes are uneven, and drift a little on their way down. */
static float flute_at(const kkh_pattern_piece *piece, const float *values)
{
    const float u = values[KKH_POINT_TRUNK_U];
    const float v = values[KKH_POINT_TRUNK_V];
    const float drift = kkh_noise3(kkh_v3(2.0f * u + 9.0f, 0.6f * values[KKH_GAUGE_LEVEL], 2.0f * v + 9.0f));
    return 0.5f + 0.5f * kkh_sin(floorf(piece->flute_count) * kkh_atan2(u, v) + 5.0f * drift);
}

void kkh_cut_folds(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_groups *neighbours,
                   kkh_cloth *cloth)
{
    const float folds = cutting->lod < 2 ? cutting->recipe->folds : 0.0f;
    const float quilt = cutting->lod < 2 ? piece->quilt : 0.0f;
    if (folds == 0.0f && piece->flutes == 0.0f && quilt == 0.0f)
        return;
    const kkh_vec3 *before = kkh_cloth_normals(cloth, neighbours);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const kkh_vec3 place = kkh_v3_scale(point->position, 1.0f / cutting->size);
        const fold soft = fold_at(piece, point->values, place);
        float height = folds * soft.amount * soft.crest;
        float hollow = FOLD_SHADOW * folds * soft.amount * (1.0f - soft.crest);
        if (piece->shape == KKH_PIECE_SKIRT || piece->shape == KKH_PIECE_CAPE) {
            const float start = piece->shape == KKH_PIECE_CAPE
                                    ? CAPE_FLUTES_START
                                    : kkh_max(piece->level.low, KKH_LEVEL_HIP_BONES);
            const float depth =
                piece->flutes *
                kkh_clamp((point->values[KKH_GAUGE_LEVEL] - start) / (piece->level.high - start), 0.0f, 1.0f);
            const float crest = flute_at(piece, point->values);
            height += depth * crest;
            hollow += FLUTE_SHADOW * depth * (1.0f - crest);
        }
        if (quilt > 0.0f) {
            const float channel = fabsf(kkh_sin(KKH_PI * point->values[KKH_GAUGE_LEVEL] / quilt));
            height += QUILT_LOFT * (channel - 0.5f);
            hollow += QUILT_SHADOW * (1.0f - channel);
        }
        point->position = kkh_v3_add_scaled(point->position, point->normal, height * cutting->size);
        point->values[KKH_POINT_SHADE] *= 1.0f - kkh_min(hollow, DEEPEST_SHADOW);
    }
    const kkh_vec3 *after = kkh_cloth_normals(cloth, neighbours);
    for (uint32_t index = 0; before && after && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        if (kkh_v3_dot(before[index], point->normal) > 0.5f)
            point->normal =
                kkh_v3_unit(kkh_v3_add_scaled(point->normal, kkh_v3_sub(after[index], before[index]), 2.0f));
    }
}

/* A place where cloth rubs: its level, half its length in levels, and how hard on the front and the back. */
typedef struct rub {
    float level, reach, front, back;
} rub;

static const rub top_rubs[] = {{KKH_LEVEL_ARMPITS, 0.9f, 0.6f, 0.6f}};
static const rub bottom_rubs[] = {{KKH_LEVEL_SEAT, 0.4f, 0.0f, 0.8f},
                                  {3.4f, 0.9f, 1.05f, 0.5f},
                                  {4.1f, 0.6f, 0.6f, 0.0f},
                                  {4.4f, 0.45f, 0.2f, 0.6f}};
static const kkh_interval facing_square = {0.45f, 1.0f};    /* of a normal's part to the front or the back */
static const kkh_vec3 streak_grain = {14.0f, 30.0f, 14.0f}; /* patches in a metre */

/* From 0 to 1: the thighs, knees, seat, elbows and shoulders, in streaks, and the crests of folds. */
static float rubbed(const kkh_pattern_piece *piece, const float *values, kkh_vec3 normal, kkh_vec3 place)
{
    const bool is_top = piece->shape == KKH_PIECE_TOP;
    const rub *rubs = is_top ? top_rubs : bottom_rubs;
    float spots = is_top ? RUBBED_SHOULDERS * kkh_max(normal.y, 0.0f) +
                               RUBBED_ELBOWS * bump(values[KKH_GAUGE_ARM], 1.0f, 0.4f)
                         : 0.0f;
    for (size_t at = 0; at < (is_top ? KKH_COUNT_OF(top_rubs) : KKH_COUNT_OF(bottom_rubs)); at++)
        spots += bump(values[KKH_GAUGE_LEVEL], rubs[at].level, rubs[at].reach) *
                 (normal.z > 0.0f ? rubs[at].front : rubs[at].back) *
                 kkh_fade_in(facing_square, fabsf(normal.z));
    const float streaks =
        kkh_noise3(kkh_v3(place.x * streak_grain.x, place.y * streak_grain.y, place.z * streak_grain.z)) -
        0.5f;
    const fold soft = fold_at(piece, values, place);
    const float crests = RUBBED_CRESTS * soft.amount * (soft.crest - 0.5f);
    return kkh_clamp(RUBBED_ALL_OVER + crests + spots + RUBBED_STREAKS * streaks * (0.5f + spots), 0.0f,
                     1.0f);
}

void kkh_cut_shading(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const float darkest_hollow = 0.22f; /* between the legs, and between an arm and the ribs */
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        float *values = point->values;
        const kkh_vec3 place = kkh_v3_scale(point->position, 1.0f / cutting->size);
        const float outward = values[KKH_POINT_SIDE] < 0.0f ? -point->normal.x : point->normal.x;
        const float level = values[KKH_GAUGE_LEVEL];
        float hollow = 0.0f;
        if (piece->shape == KKH_PIECE_TROUSERS)
            hollow = kkh_smoothstep(0.4f, 1.0f, -outward) * bump(level, 3.7f, 0.8f);
        else if (piece->shape == KKH_PIECE_TOP)
            hollow = kkh_smoothstep(0.6f, 1.0f, outward) * bump(level, 1.2f, 0.9f) *
                     (1.0f - values[KKH_GAUGE_SLEEVE]);
        const float dyed =
            cutting->recipe->wear > 0.0f ? 1.0f - rubbed(piece, values, point->normal, place) : 0.0f;
        values[KKH_POINT_SHADE] *=
            (1.0f - darkest_hollow * hollow) * (1.0f - KKH_UNRUBBED_DARKENING * cutting->recipe->wear * dyed);
    }
}
