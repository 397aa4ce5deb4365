#include "garment/styling.h"

#include "garment/figure.h"

#include <string.h>

/* Metres, and metres of narrowing for each that cloth falls. */
#define LOOSE_TRUNK_EASE 0.012f
#define LOOSE_LIMB_EASE 0.006f
#define CLOSE_TAPER 0.45f
#define TUCKED_TAPER 1.2f
#define LOOSE_TAPER_SHARE 0.25f
#define CLOSE_SQUEEZE 0.004f /* into skin that is hidden, so that the folds lie where it was */

#define COARSE_SQUEEZE 0.014f /* at the lowest level */
#define SHIRT_ROOM 0.007f     /* under a coat */
#define SKIRT_ROOM 0.02f

#define CHEST_HEIGHT 0.14f  /* metres from level 0 to level 1 */
#define SEEN_UNDER_HEM 0.4f /* levels */
#define LEAST_TUCKED_LEVELS 0.17f
enum {
    SEEN_HEM_RINGS = 3, /* the last of a coarse top, where the trousers under it keep their size */
    HEM_RINGS = 6,      /* the last on the trunk, under which skin may be drawn */
    CUFF_RINGS = 5      /* the last of an outer sleeve, where the inner one can be seen and must be cleared */
};

static const kkh_interval below_chest = {0.9f, 1.6f}; /* a loose garment has its ease from here */
static const kkh_interval upper_arms = {0.3f, 0.7f};  /* and a loose sleeve */
static const kkh_interval below_bust = {1.35f, 1.65f};
static const kkh_interval hips = {1.9f, 2.3f};
static const kkh_interval thighs = {3.0f, 3.8f};
static const kkh_interval waistband = {1.85f, 2.1f}; /* a tucked top is drawn in */

bool kkh_can_tuck(const kkh_recipe *top, const kkh_recipe *bottom)
{
    float waist = KKH_UNBOUNDED;
    float hem = 0.0f;
    for (uint32_t index = 0; index < bottom->piece_count; index++)
        waist = kkh_min(waist, bottom->pieces[index].level.low);
    for (uint32_t index = 0; index < top->piece_count; index++)
        if (top->pieces[index].shape != KKH_PIECE_HOOD)
            hem = kkh_max(hem, top->pieces[index].level.high - top->pieces[index].tail);
    return hem > waist + LEAST_TUCKED_LEVELS && hem <= KKH_LEVEL_SEAT;
}

/* A flare stays as it is, and so does a cuff or a waistband, where cloth narrows faster than a close fit. */
static void apply_fit(float fit, bool is_top, kkh_tube tube, kkh_tube_drape *drape)
{
    for (uint32_t ring = drape->span.first; ring < drape->span.first + drape->span.count; ring++) {
        float *taper = &drape->taper[ring];
        if (*taper < 0.0f || *taper > 2.0f * CLOSE_TAPER)
            continue;
        const float room =
            kkh_fade_in(kkh_tube_is_arm(tube) ? upper_arms : below_chest, kkh_ring_place(tube, ring));
        if (fit < 0.0f) {
            *taper -= fit * CLOSE_TAPER;
            const float place = kkh_ring_place(tube, ring);
            const bool is_hidden =
                tube == KKH_TUBE_TRUNK && ring + HEM_RINGS < drape->span.first + drape->span.count;
            drape->ease[ring] =
                kkh_lerp(drape->ease[ring], kkh_min(drape->ease[ring], drape->ease[drape->span.first]), -fit);
            if (is_hidden && is_top)
                drape->ease[ring] += fit * CLOSE_SQUEEZE * kkh_fade_in(below_bust, place);
        } else {
            *taper *= kkh_lerp(1.0f, LOOSE_TAPER_SHARE, fit);
            drape->ease[ring] += fit * room * (tube == KKH_TUBE_TRUNK ? LOOSE_TRUNK_EASE : LOOSE_LIMB_EASE);
        }
    }
}

static void tuck_in(kkh_tube_drape *drape)
{
    for (uint32_t ring = drape->span.first; ring < drape->span.first + drape->span.count; ring++) {
        const float share = kkh_fade_in(waistband, kkh_ring_place(KKH_TUBE_TRUNK, ring));
        drape->taper[ring] = kkh_lerp(drape->taper[ring], TUCKED_TAPER, share);
        drape->ease[ring] = kkh_lerp(drape->ease[ring], drape->ease[drape->span.first], share);
    }
}

/* A sleeve that is hidden inside another takes no room there, or the outer one would look padded. */
static void slip_into(const kkh_tube_drape *outer, kkh_tube_drape *sleeve)
{
    for (uint32_t ring = outer->span.first; ring + CUFF_RINGS < outer->span.first + outer->span.count; ring++)
        sleeve->bulk[ring] = -1.0f;
}

/* Likewise a waistband that a top hides, or the top would stand out from it like a box. */
static void slip_under(const kkh_recipe *top, kkh_tube_drape *waist)
{
    const kkh_pattern_piece *piece = &top->pieces[0];
    if (top->slot != KKH_GARMENT_TOP || piece->shape != KKH_PIECE_TOP || piece->opening > 0.0f)
        return;
    for (uint32_t ring = 0;
         kkh_ring_place(KKH_TUBE_TRUNK, ring) < piece->level.high - piece->tail - SEEN_UNDER_HEM; ring++)
        waist->bulk[ring] = -1.0f;
}

/* Coarse cloth stands off the skin, and layer on layer that would make a coat a size too large. So what lies
 * under another garment, with no skin drawn under itself, is drawn in. */
static void squeeze_under(const kkh_worn_garment *outer, const kkh_recipe *recipe, float depth,
                          kkh_tube_drape drapes[KKH_TUBES])
{
    const kkh_pattern_piece *piece = &recipe->pieces[0];
    const bool is_top = piece->shape == KKH_PIECE_TOP;
    const float neckline = piece->neck_front / CHEST_HEIGHT;
    const kkh_interval below_neckline = {neckline + 0.1f, neckline + 0.5f};
    if (outer->recipe->slot == KKH_GARMENT_BACK || outer->recipe->pieces[0].shape != KKH_PIECE_TOP ||
        (is_top && recipe->piece_count == 1 && piece->level.high < KKH_LEVEL_HIP_BONES))
        return;
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        const kkh_ring_span over = outer->garment->drapes[tube].span;
        const bool is_arm = kkh_tube_is_arm((kkh_tube)tube);
        const uint32_t seen = is_arm ? 1 : is_top ? 0 : SEEN_HEM_RINGS;
        for (uint32_t ring = over.first; ring + seen < over.first + over.count; ring++) {
            const float place = kkh_ring_place((kkh_tube)tube, ring);
            float *ease = &drapes[tube].ease[ring], *taper = &drapes[tube].taper[ring];
            *ease =
                kkh_min(*ease, kkh_lerp(*ease, -depth, is_arm ? 1.0f : kkh_fade_in(below_neckline, place)));
            *taper = *taper < 0.0f ? *taper : kkh_max(*taper, CLOSE_TAPER);
        }
    }
}

static bool ends_in_skirt(const kkh_recipe *recipe)
{
    return recipe->pieces[recipe->piece_count - 1].shape == KKH_PIECE_SKIRT;
}

/* A coat's skirt does not move quite as a shirt or a skirt under it does, so they need room to part. */
static void leave_room_under_coat(const kkh_recipe *recipe, kkh_tube_drape *inner)
{
    for (uint32_t ring = inner->span.first; ring < inner->span.first + inner->span.count; ring++)
        if (inner->bulk[ring] >= 0.0f)
            inner->bulk[ring] += ends_in_skirt(recipe)
                                     ? SKIRT_ROOM * kkh_fade_in(thighs, kkh_ring_place(KKH_TUBE_TRUNK, ring))
                                     : SHIRT_ROOM * kkh_fade_in(hips, kkh_ring_place(KKH_TUBE_TRUNK, ring));
}

void kkh_style_drapes(const kkh_worn_garment *worn, uint32_t outer_count, const kkh_wearer *wearer,
                      kkh_tube_drape drapes[KKH_TUBES])
{
    const uint32_t lod = wearer->options->lod;
    memcpy(drapes, worn->garment->drapes, KKH_TUBES * sizeof *drapes);
    for (int tube = 0; worn->fit != 0.0f && tube < KKH_TUBES; tube++)
        apply_fit(worn->fit, worn->recipe->slot == KKH_GARMENT_TOP, (kkh_tube)tube, &drapes[tube]);
    if (worn->is_tucked)
        tuck_in(&drapes[KKH_TUBE_TRUNK]);
    if (!wearer->minor)
        kkh_shape_to_figure(worn, outer_count, lod, drapes);
    for (const kkh_worn_garment *outer = worn + 1; outer <= worn + outer_count; outer++) {
        if (outer->layer <= worn->layer || kkh_recipe_has_holes(outer->recipe))
            continue;
        for (int arm = KKH_TUBE_LEFT_ARM; arm <= KKH_TUBE_RIGHT_ARM; arm++)
            slip_into(&outer->garment->drapes[arm], &drapes[arm]);
        if (outer->recipe->slot == KKH_GARMENT_OUTER && ends_in_skirt(outer->recipe) &&
            outer->recipe->folds > 0.0f && lod < 2 &&
            (worn->recipe->slot == KKH_GARMENT_TOP || ends_in_skirt(worn->recipe)))
            leave_room_under_coat(worn->recipe, &drapes[KKH_TUBE_TRUNK]);
        if (lod >= 2)
            squeeze_under(outer, worn->recipe, lod == 2 ? 0.4f * COARSE_SQUEEZE : COARSE_SQUEEZE, drapes);
        if (worn->recipe->slot == KKH_GARMENT_BOTTOM && lod < 2) /* coarser cloth is drawn further up */
            slip_under(outer->recipe, &drapes[KKH_TUBE_TRUNK]);
    }
}
