/* The skin's texels, one in each lane. Lengths are in millimetres, and colours in linear light. */
#include "skin/shader.h"

#include "base/wide/maths.h"
#include "geometry/box.h"
#include "image/noise.h"

#include <string.h>

static const kkh_vec3 blood_tint = {0.97f, 0.84f, 0.85f};
static const kkh_vec3 melanin_tint = {0.72f, 0.62f, 0.54f};
static const kkh_vec3 shadow_tint = {0.56f, 0.40f, 0.37f};

static const float fleck_melanin = 0.17f, spot_melanin = 0.28f, pore_melanin = 0.3f;
/* Relief at the age of 90. Crepe is a net of fine lines, along the contours of the flecks. */
static const float pore_depth = 0.17f, fleck_depth = 0.06f, crepe_depth = 0.07f, furrow_depth = 0.3f;
static const float knuckle_depth = 2.5f; /* against the weight of its shadow */

static const float blotch_blood = 0.55f;
static const float crease_shadow = 0.85f, darkest_crease = 0.34f;
static const float fleck_roughness = 0.07f, pore_roughness = 0.12f;
static const float crease_wander = 0.5f, forehead_wander = 1.3f;
static const float neck_top = -110.0f, forehead_bottom = 25.0f;

/* Which features a triangle may show, so that most skip all of them. */
typedef struct features {
    bool lips, nails, hand;
    uint32_t crease_count; /* of the face's */
    const kkh_crease *creases[KKH_FACE_CREASES];
} features;

typedef struct lanes {
    const kkh_skin_fragments *fragments;
    wide second, third; /* the corners' weights */
    wide3 colour;
    wide plain;         /* 0 on lips and nails, which have no pores or spots */
    wide relief;        /* of the lips */
    wide shadow, depth; /* of creases */
} lanes;

WIDE_INLINE wide interpolate(const lanes *it, float first, float second, float third)
{
    return wide_add(wide_mix(first, second, it->second), wide_times(it->third, third - first));
}

#define COORD(it, field)                                                                                     \
    interpolate(it, (it)->fragments->corners[0]->field, (it)->fragments->corners[1]->field,                  \
                (it)->fragments->corners[2]->field)

WIDE_INLINE wide3 stain(wide3 colour, kkh_vec3 tint, wide weight)
{
    return (wide3){wide_mul(colour.x, wide_mix(1.0f, tint.x, weight)),
                   wide_mul(colour.y, wide_mix(1.0f, tint.y, weight)),
                   wide_mul(colour.z, wide_mix(1.0f, tint.z, weight))};
}

WIDE_INLINE wide groove(wide off, float half_width)
{
    const wide within = wide_max(wide_mix(1.0f, 1.0f - 1.0f / half_width, wide_abs(off)), wide_splat(0.0f));
    return wide_mul(within, within);
}

static void add_crease(lanes *it, const kkh_crease *crease, const wide *place, const wide *strength)
{
    const float run[2] = {crease->to[0] - crease->from[0], crease->to[1] - crease->from[1]};
    const float square = run[0] * run[0] + run[1] * run[1];
    const wide x = wide_sub(place[0], wide_splat(crease->from[0]));
    const wide y = wide_sub(place[1], wide_splat(crease->from[1]));
    const wide along = wide_clamp(
        wide_times(wide_add(wide_times(x, run[0]), wide_times(y, run[1])), 1.0f / square), 0.0f, 1.0f);
    const wide aside =
        wide_times(wide_sub(wide_times(y, run[0]), wide_times(x, run[1])), 1.0f / sqrtf(square));
    const wide swell = wide_mul(along, wide_mix(4.0f, 0.0f, along));
    const wide depth =
        wide_mul(wide_mul(*strength, swell),
                 groove(wide_sub(aside, wide_times(swell, crease->bow)), 1.4f * crease->half_width));
    it->shadow = wide_add(it->shadow, wide_times(depth, crease->shadow));
    it->depth = wide_add(it->depth, wide_times(depth, crease->depth));
}

/* No crease is straight or of one depth, and the two sides differ. */
static void add_face_creases(lanes *it, const features *shown, const wide *wander)
{
    const wide y = COORD(it, at.y);
    const wide across = wide_if_less(y, wide_splat(neck_top), wide_abs(COORD(it, at.x)), COORD(it, across));
    const wide rise =
        wide_if_less(wide_splat(forehead_bottom), y, wide_splat(forehead_wander), wide_splat(crease_wander));
    const wide place[2] = {wide_add(across, wide_times(*wander, crease_wander)),
                           wide_add(y, wide_mul(*wander, rise))};
    const wide strength = wide_mix(1.0f, 1.3f, *wander);
    for (size_t at = 0; at < shown->crease_count; at++)
        add_crease(it, shown->creases[at], place, &strength);
}

/* A finger has one sharp crease inside each joint, and several shallow ones over it. */
static void add_hand_creases(lanes *it)
{
    const float ripple_spacing = 3.4f;
    const wide palm = COORD(it, palm);
    const wide place[2] = {COORD(it, on_hand[0]), COORD(it, on_hand[1])};
    for (const kkh_crease *each = kkh_palm_creases; each < kkh_palm_creases + KKH_PALM_CREASES; each++)
        add_crease(it, each, place, &palm);
    const wide along = COORD(it, knuckles[1]);
    const wide off = wide_min(wide_times(wide_abs(COORD(it, knuckles[0])), 1.3f), wide_abs(along));
    const wide ripple =
        wide_sub(off, wide_times(wide_round(wide_times(off, 1.0f / ripple_spacing)), ripple_spacing));
    const wide over = wide_mul(wide_times(groove(ripple, 2.0f), 0.22f), wide_smoothstep(8.0f, 1.0f, off));
    const wide depth = wide_add(over, wide_mul(wide_sub(wide_times(groove(off, 2.8f), 0.45f), over), palm));
    it->shadow = wide_if_less(wide_splat(KKH_KNUCKLE_REACH), along, depth, it->shadow);
    it->depth =
        wide_if_less(wide_splat(KKH_KNUCKLE_REACH), along, wide_times(depth, knuckle_depth), it->depth);
}

/* The furrows fan out from the middle of the mouth. */
static void add_lips(lanes *it)
{
    float x[WIDE], y[WIDE], rings[WIDE], lips[WIDE], furrows[WIDE];
    const wide ring = COORD(it, lip_ring);
    wide_store(x, COORD(it, at.x));
    wide_store(y, COORD(it, at.y));
    wide_store(rings, ring);
    for (size_t lane = 0; lane < WIDE; lane++) {
        const float fan = x[lane] * (1.0f + 0.03f * (7.0f - rings[lane]));
        const float noise = kkh_noise2(kkh_clamp(0.62f * fan + 40.0f, 0.0f, 128.0f),
                                       kkh_clamp(0.12f * y[lane] + 20.0f, 0.0f, 128.0f), 128, 128, 2);
        lips[lane] = kkh_lip_weight(x[lane], rings[lane]);
        furrows[lane] = lips[lane] * (2.0f * noise - 1.0f);
    }
    const wide lip = wide_load(lips);
    const wide furrow = wide_load(furrows);
    it->colour = stain(it->colour, KKH_LIP_TINT, wide_mul(lip, wide_mix(1.0f, 0.84f, furrow)));
    it->colour = stain(it->colour, shadow_tint, wide_smoothstep(3.4f, 1.2f, ring));
    it->relief = wide_times(furrow, furrow_depth);
    it->plain = wide_mix(1.0f, 0.0f, lip);
}

static void add_nails(lanes *it)
{
    const wide ring = COORD(it, nail_ring);
    const wide cuticle = wide_smoothstep(1.2f, 0.0f, wide_abs(wide_sub(ring, wide_splat(2.0f))));
    it->colour = stain(it->colour, shadow_tint, wide_times(cuticle, 0.4f));
    it->plain = wide_smoothstep(KKH_NAIL_INSIDE, KKH_NAIL_OUTSIDE, ring);
}

/* A quadratic in the square root, which is within a step of the sRGB curve from 0.09 up. */
WIDE_INLINE wide srgb_byte(wide linear)
{
    const wide root = wide_sqrt(wide_clamp(linear, 0.0f, 1.0f));
    return wide_round(wide_add(wide_splat(1.3f), wide_mul(root, wide_mix(287.7f, 253.7f, root))));
}

WIDE_INLINE wide unit_byte(wide value)
{
    return wide_round(wide_times(wide_clamp(value, 0.0f, 1.0f), 255.0f));
}

/* Three bytes fit a float exactly. */
WIDE_INLINE wide pack_bytes(wide red, wide green, wide blue)
{
    return wide_add(red, wide_times(wide_add(green, wide_times(blue, 256.0f)), 256.0f));
}

WIDE_INLINE void put_opaque(uint8_t *pixels, const uint32_t *texels, wide packed)
{
    float values[WIDE];
    wide_store(values, packed);
    for (size_t lane = 0; lane < WIDE; lane++)
        memcpy(pixels + 4 * (size_t)texels[lane], &(uint32_t){(uint32_t)(int32_t)values[lane] | 0xFF000000u},
               4);
}

static void shade_lanes(const kkh_skin_target *target, const kkh_skin_fragments *fragments,
                        const features *shown, size_t first)
{
    uint32_t texels[WIDE], sheen_texels[WIDE], grains[WIDE];
    const uint32_t side_bits = target->side_bits;
    for (size_t lane = 0; lane < WIDE; lane++) {
        texels[lane] = fragments->texels[first + lane];
        sheen_texels[lane] = kkh_sheen_texel(side_bits, texels[lane]);
        grains[lane] =
            (texels[lane] >> side_bits) % KKH_GRAIN_SIDE * KKH_GRAIN_SIDE + texels[lane] % KKH_GRAIN_SIDE;
    }
    const wide zero = wide_splat(0.0f);
    lanes it = {fragments,
                wide_load(fragments->weights[0] + first),
                wide_load(fragments->weights[1] + first),
                wide3_splat(kkh_v3(KKH_PLAIN_SKIN, KKH_PLAIN_SKIN, KKH_PLAIN_SKIN)),
                wide_splat(1.0f),
                zero,
                zero,
                zero};
    const wide4 grain = wide4_gather(&target->grain->blotch, grains, 4);
    const wide fleck = grain.xyz.y;
    const wide hollow = COORD(&it, hollow);
    it.colour = stain(it.colour, blood_tint, wide_times(grain.xyz.x, blotch_blood));
    it.colour = stain(it.colour, shadow_tint, wide_mul(hollow, wide_mix(0.15f, 1.05f, hollow)));
    if (shown->lips)
        add_lips(&it);
    else if (shown->nails)
        add_nails(&it);
    if (shown->crease_count > 0)
        add_face_creases(&it, shown, &grain.w);
    else if (shown->hand)
        add_hand_creases(&it);
    const wide spots = wide_smoothstep(0.45f, 0.95f, fleck);
    const wide pores = grain.xyz.z;
    const wide melanin = wide_add(wide_add(wide_times(fleck, fleck_melanin), wide_times(spots, spot_melanin)),
                                  wide_times(pores, pore_melanin));
    const wide3 colour = stain(stain(it.colour, melanin_tint, wide_mul(it.plain, melanin)), shadow_tint,
                               wide_min(wide_times(it.shadow, crease_shadow), wide_splat(darkest_crease)));
    put_opaque(target->colours, texels,
               pack_bytes(srgb_byte(colour.x), srgb_byte(colour.y), srgb_byte(colour.z)));
    uint8_t *heights = target->heights;
    if (heights) {
        const wide bumps =
            wide_add(wide_sub(wide_times(fleck, fleck_depth), wide_times(pores, pore_depth)),
                     wide_times(wide_min(wide_abs(fleck), wide_splat(0.25f)), 4.0f * crepe_depth));
        const wide height = wide_add(wide_sub(it.relief, it.depth), wide_mul(it.plain, bumps));
        const float level = KKH_LEVEL_HEIGHT + 0.5f;
        float bytes[WIDE];
        wide_store(bytes, wide_clamp(wide_mix(level, level + KKH_HEIGHT_STEPS, height), 0.0f, 255.0f));
        for (size_t lane = 0; lane < WIDE; lane++)
            heights[texels[lane]] = (uint8_t)bytes[lane];
    }
    const kkh_skin_sheen *sheens = fragments->sheens;
    const wide occlusion = interpolate(&it, sheens[0].occlusion, sheens[1].occlusion, sheens[2].occlusion);
    const wide roughness = wide_add(
        interpolate(&it, sheens[0].roughness, sheens[1].roughness, sheens[2].roughness),
        wide_mul(it.plain, wide_add(wide_times(fleck, fleck_roughness), wide_times(pores, pore_roughness))));
    put_opaque(target->sheen, sheen_texels, pack_bytes(unit_byte(occlusion), unit_byte(roughness), zero));
}

static void start(kkh_skin_target *target)
{
    for (size_t at = 0; at < KKH_FACE_CREASES; at++) {
        const kkh_crease *each = &kkh_face_creases[at];
        const float reach = fabsf(each->bow) + 1.4f * each->half_width + forehead_wander;
        for (size_t axis = 0; axis < 2; axis++) {
            target->crease_lows[axis][at] = kkh_min(each->from[axis], each->to[axis]) - reach;
            target->crease_highs[axis][at] = kkh_max(each->from[axis], each->to[axis]) + reach;
        }
    }
}

WIDE_INLINE wide overlap(const kkh_skin_target *target, size_t axis, size_t first, float low, float high)
{
    return wide_min(wide_sub(wide_splat(high), wide_load(target->crease_lows[axis] + first)),
                    wide_sub(wide_load(target->crease_highs[axis] + first), wide_splat(low)));
}

/* `box` bounds a triangle, by the coordinates of creases. */
static void list_creases(const kkh_skin_target *target, kkh_box box, features *shown)
{
    for (size_t first = 0; first < KKH_FACE_CREASES; first += WIDE) {
        const wide both = wide_min(overlap(target, 0, first, box.low.x, box.high.x),
                                   overlap(target, 1, first, box.low.y, box.high.y));
        if (!wide_any_less(wide_splat(0.0f), both))
            continue;
        float overlaps[WIDE];
        wide_store(overlaps, both);
        for (size_t at = first; at < first + WIDE && at < KKH_FACE_CREASES; at++) {
            shown->creases[shown->crease_count] = &kkh_face_creases[at];
            shown->crease_count += overlaps[at - first] > 0.0f;
        }
    }
}

static void shade(const kkh_skin_target *target, kkh_skin_fragments *fragments)
{
    KKH_ASSERT(fragments->count > 0 && fragments->count <= KKH_MAX_FRAGMENTS);
    features shown;
    shown.lips = shown.nails = shown.hand = false;
    shown.crease_count = 0;
    kkh_box box = KKH_BOX_EMPTY;
    for (size_t corner = 0; corner < 3; corner++) {
        const kkh_skin_coords *coords = fragments->corners[corner];
        shown.lips |= coords->lip_ring < 9.0f;
        shown.nails |= coords->nail_ring < KKH_NAIL_RINGS;
        shown.hand |= kkh_has_hand_creases(coords);
        kkh_box_add(&box, kkh_v3(coords->at.y < neck_top ? fabsf(coords->at.x) : coords->across, coords->at.y,
                                 coords->at.z));
    }
    if (box.high.y > KKH_FACE_BOTTOM && box.high.z > KKH_FACE_BACK && box.low.x < 85.0f)
        list_creases(target, box, &shown);
    const size_t last = fragments->count - 1;
    const uint32_t last_texel = fragments->texels[last];
    for (size_t lane = 0; lane < WIDE; lane++)
        fragments->texels[last + lane] = last_texel;
    wide_store(fragments->weights[0] + last, wide_splat(fragments->weights[0][last]));
    wide_store(fragments->weights[1] + last, wide_splat(fragments->weights[1][last]));
    for (size_t first = 0; first < fragments->count; first += WIDE)
        shade_lanes(target, fragments, &shown, first);
}

const kkh_skin_shader_kernels KKH_WIDE_NAME(kkh_skin_shader) = {start, shade};
