#include "garment/figure.h"

/* Metres. Cloth is drawn in only where the skin under it is hidden. */
#define WIDEST_DART_GAP 0.05f /* off the body, with the shallowest darts */
#define DART_SQUEEZE 0.005f
#define WAISTBAND_SQUEEZE 0.006f
#define TUCK_SQUEEZE 0.009f
#define LAP_SQUEEZE 0.02f /* inside a skirt, which a raised thigh draws into the belly */
#define BLOUSING 0.018f   /* and half of it with the deepest darts */
#define CUFF_BULK 0.007f

#define BELOW_ARMHOLES 1.45f /* a level; above it their skin is drawn */
#define CUFF_TAPER 1.2f
#define LEAST_HIDDEN_LEVELS 0.22f /* of a waistband under a hem */

/* Where cloth is drawn in: it fades in over one range of places, and out over another. */
typedef struct zone {
    kkh_interval from, to;
} zone;

static const kkh_interval darted_levels = {1.1f, 1.85f};
static const zone midriff = {{1.35f, 1.65f}, {1.8f, 2.1f}};
static const zone seat = {{2.35f, 2.6f}, {2.8f, 3.1f}};
/* Levels from the top of a waistband, */
static const zone over_waistband = {{-0.55f, -0.12f}, {-0.14f, 0.0f}};
static const zone in_waistband = {{-0.3f, -0.1f}, {2.0f, 3.0f}};
static const zone in_lap = {{0.03f, 0.2f}, {2.0f, 3.0f}};
/* and from a hem. */
static const zone under_hem = {{-3.0f, -2.0f}, {-0.05f, 0.3f}};

static float share_of(const zone *where, float place)
{
    return kkh_fade_in(where->from, place) * kkh_fade_out(where->to, place);
}

static void draw_in(const zone *where, float origin, float depth, kkh_tube_drape *drape)
{
    for (uint32_t ring = drape->span.first; ring < drape->span.first + drape->span.count; ring++) {
        const float place = kkh_ring_place(KKH_TUBE_TRUNK, ring) - origin;
        if (place > where->from.low && place < where->to.high)
            drape->ease[ring] -= depth * share_of(where, place);
    }
}

/* A close fit deepens them and a loose one lets them out. A jacket presses a shirt to its own shape. */
static float darts_of(const kkh_worn_garment *worn, uint32_t outer_count)
{
    float darts = worn->recipe->darts * (1.0f - fabsf(worn->fit)) + kkh_max(-worn->fit, 0.0f);
    for (const kkh_worn_garment *outer = worn + 1; outer <= worn + outer_count; outer++)
        if (outer->recipe->slot == KKH_GARMENT_OUTER)
            darts = kkh_max(darts, outer->recipe->darts);
    return darts;
}

static void sew_darts(const kkh_pattern_piece *piece, float darts, kkh_tube_drape *drape)
{
    const uint32_t first = (uint32_t)kkh_ring_at_place(
        KKH_TUBE_TRUNK, piece->armhole > 0.0f ? BELOW_ARMHOLES : darted_levels.low);
    const uint32_t last = (uint32_t)kkh_ring_at_place(KKH_TUBE_TRUNK, darted_levels.high);
    const uint32_t end = drape->span.first + drape->span.count;
    if (first < drape->span.first || first >= end)
        return;
    drape->darted = (kkh_ring_span){first, (last < end ? last + 1 : end) - first};
    drape->dart_gap = WIDEST_DART_GAP * (1.0f - darts) * (1.0f - darts);
}

/* It keeps only the ease that it has at the shoulder. */
static void slim_sleeve(float darts, kkh_tube_drape *sleeve)
{
    const uint32_t first = sleeve->span.first;
    for (uint32_t ring = first + 1; ring < first + sleeve->span.count; ring++)
        sleeve->ease[ring] -= darts * kkh_max(sleeve->ease[ring] - sleeve->ease[first], 0.0f);
}

static bool is_long_jacket(const kkh_recipe *recipe)
{
    return recipe->slot == KKH_GARMENT_OUTER && recipe->piece_count == 1 &&
           recipe->pieces[0].level.high > KKH_LEVEL_SEAT;
}

static void slim_top(const kkh_recipe *recipe, float darts, kkh_tube_drape drapes[KKH_TUBES])
{
    const kkh_pattern_piece *piece = &recipe->pieces[0];
    if (kkh_recipe_has_holes(recipe))
        return;
    if (piece->opening <= 0.0f && piece->level.high > KKH_LEVEL_HIP_BONES)
        draw_in(&midriff, 0.0f, darts * DART_SQUEEZE, &drapes[KKH_TUBE_TRUNK]);
    if (is_long_jacket(recipe))
        draw_in(&seat, 0.0f, darts * DART_SQUEEZE, &drapes[KKH_TUBE_TRUNK]);
    for (int arm = KKH_TUBE_LEFT_ARM; piece->arm.high > 1.0f && arm <= KKH_TUBE_RIGHT_ARM; arm++)
        slim_sleeve(darts, &drapes[arm]);
}

static void blouse_over(float waist, float darts, kkh_tube_drape *drape)
{
    const uint32_t end = (uint32_t)kkh_ring_at_place(KKH_TUBE_TRUNK, waist) + 1;
    if (end < drape->span.first + KKH_BLOUSED_RINGS || end > drape->span.first + drape->span.count)
        return;
    drape->bloused = (kkh_ring_span){end - KKH_BLOUSED_RINGS, KKH_BLOUSED_RINGS};
    for (uint32_t at = 0; at < KKH_BLOUSED_RINGS; at++)
        drape->blousing[at] =
            BLOUSING * (1.0f - 0.5f * darts) *
            share_of(&over_waistband, kkh_ring_place(KKH_TUBE_TRUNK, drape->bloused.first + at) - waist);
}

/* A waistband that a top hides is drawn in, or the two would add up to a peplum. A flared skirt would lose
 * that much all the way down. */
static void press_waistband(const kkh_recipe *top, const kkh_recipe *bottom, kkh_tube_drape *waist)
{
    const kkh_pattern_piece *piece = &top->pieces[0];
    const float hem = piece->level.high - piece->tail;
    if (top->slot == KKH_GARMENT_TOP && top->piece_count == 1 && piece->opening <= 0.0f &&
        hem > bottom->pieces[0].level.low + LEAST_HIDDEN_LEVELS &&
        kkh_curve_at(&bottom->hangs[KKH_HANG_TRUNK].taper, KKH_LEVEL_CROTCH) >= 0.0f)
        draw_in(&under_hem, hem, WAISTBAND_SQUEEZE, waist);
}

/* A cuff inside another lies flat on the wrist, or the outer sleeve would widen like a bell. */
static void press_cuffs(const kkh_tube_drape outer[KKH_TUBES], kkh_tube_drape drapes[KKH_TUBES])
{
    for (int arm = KKH_TUBE_LEFT_ARM; arm <= KKH_TUBE_RIGHT_ARM; arm++) {
        kkh_tube_drape *sleeve = &drapes[arm];
        for (uint32_t ring = outer[arm].span.first; ring < outer[arm].span.first + outer[arm].span.count;
             ring++) {
            sleeve->ease[ring] = kkh_min(sleeve->ease[ring], 0.0f);
            sleeve->taper[ring] = kkh_max(sleeve->taper[ring], CUFF_TAPER);
            sleeve->bulk[ring] = kkh_min(sleeve->bulk[ring], CUFF_BULK);
        }
    }
}

void kkh_shape_to_figure(const kkh_worn_garment *worn, uint32_t outer_count, uint32_t lod,
                         kkh_tube_drape drapes[KKH_TUBES])
{
    kkh_tube_drape *trunk = &drapes[KKH_TUBE_TRUNK];
    const float darts = worn->recipe->pieces[0].shape == KKH_PIECE_TOP ? darts_of(worn, outer_count) : 0.0f;
    if (darts > 0.0f && lod + 1 < KKH_LEVELS)
        sew_darts(&worn->recipe->pieces[0], darts, trunk);
    if (lod >= 2) /* coarser cloth has skin drawn further under it */
        return;
    if (darts > 0.0f)
        slim_top(worn->recipe, darts, drapes);
    for (const kkh_worn_garment *outer = worn + 1; outer <= worn + outer_count; outer++) {
        if (outer->layer <= worn->layer || kkh_recipe_has_holes(outer->recipe))
            continue;
        if (outer->recipe->slot == KKH_GARMENT_OUTER) {
            press_cuffs(outer->garment->drapes, drapes);
            if (worn->recipe->pieces[0].shape == KKH_PIECE_TROUSERS && is_long_jacket(outer->recipe))
                draw_in(&seat, 0.0f, WAISTBAND_SQUEEZE, trunk); /* or they add up to a bustle */
            trunk->bloused.count = 0; /* it comes after the trousers, and flattens what is tucked in */
        }
        if (worn->is_tucked && outer->recipe->slot == KKH_GARMENT_BOTTOM) {
            const float waist = outer->recipe->pieces[0].level.low;
            draw_in(&in_waistband, waist, TUCK_SQUEEZE, trunk);
            if (outer->garment->part.has_skirt)
                draw_in(&in_lap, waist, LAP_SQUEEZE, trunk);
            blouse_over(waist, darts, trunk);
        }
        if (worn->recipe->slot == KKH_GARMENT_BOTTOM)
            press_waistband(outer->recipe, worn->recipe, trunk);
    }
}
