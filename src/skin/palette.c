/* Blood shows through fair skin, and dark skin has more contrast between where it has melanin and where it
 * has none. Colours are in linear light, and a tint multiplies the skin's tone. */
#include "skin/palette.h"

#include "image/colour.h"

/* Luminances. */
static const float fair_tone = 0.36f, dark_tone = 0.04f;
static const float fair_hair = 0.2f, dark_hair = 0.02f;
static const float unpigmented_on_fair = 0.48f, unpigmented_on_dark = 0.2f;
static const float most_gain = 3.0f; /* how much lighter than the tone a palm or a nail may be */

static const float ageing_starts = 28.0f, ageing_ends = 90.0f; /* years */
static const kkh_vec3 sunken_tint = {0.5f, 0.43f, 0.45f}, aged_lip = {0.92f, 1.12f, 1.12f};
static const kkh_vec3 spot_tint = {0.52f, 0.42f, 0.33f};
static const float young_hollows = 0.22f, young_spots = 0.1f; /* of those at 90 */

static const kkh_vec3 flush_on_fair = {0.96f, 0.67f, 0.67f}, flush_on_dark = {1.08f, 0.88f, 0.84f};
static const float youthful_flush = 0.05f; /* taken from the green */
static const kkh_vec3 melanin_on_fair = {0.66f, 0.48f, 0.46f}, melanin_on_dark = {0.42f, 0.40f, 0.42f};
static const kkh_vec3 faint_eye_shade = {0.70f, 0.61f, 0.64f}, deep_eye_shade = {0.56f, 0.47f, 0.52f};
static const kkh_vec3 faint_lash_line = {0.24f, 0.19f, 0.19f}, deep_lash_line = {0.07f, 0.06f, 0.07f};
static const kkh_vec3 plain_lip = {0.80f, 0.92f, 0.95f}, youthful_lip = {0.94f, 0.84f, 0.90f};
static const kkh_vec3 upper_lip_on_fair = {0.90f, 0.90f, 0.90f}, upper_lip_on_dark = {0.84f, 1.0f, 1.15f};
static const kkh_vec3 stubble_tint = {0.66f, 0.68f, 0.75f};
static const float fair_stubble = 0.35f; /* against dark hair's */
static const kkh_vec3 palm_tint = {1.06f, 0.94f, 0.96f}, nail_tint = {1.0f, 1.05f, 1.3f};

/* These are colours of their own, which the tone is mixed towards by the weight beside each. */
static const kkh_vec3 unpigmented_hue = {1.6f, 0.85f, 0.62f};
static const float unpigmented_weight = 0.75f;
static const kkh_vec3 lid_rim = {0.56f, 0.20f, 0.19f};
static const float lid_rim_weight = 0.8f, lid_rim_on_dark = 0.42f;
static const kkh_vec3 lower_lip_on_dark = {0.32f, 0.17f, 0.14f};
static const float lower_lip_weight = 0.24f;
static const kkh_vec3 mouth = {0.16f, 0.035f, 0.035f};

static kkh_vec3 tinted_between(kkh_vec3 colour, kkh_vec3 from, kkh_vec3 to, float t)
{
    return kkh_tinted(colour, kkh_v3_lerp(from, to, t));
}

float kkh_tone_darkness(kkh_vec3 tone)
{
    return kkh_smoothstep(fair_tone, dark_tone, kkh_luminance(tone));
}

void kkh_pigment_colours(const kkh_complexion *complexion, kkh_vec3 tone, kkh_vec3 colours[KKH_PIGMENTS])
{
    const float dark = kkh_tone_darkness(tone);
    const float old =
        kkh_clamp((complexion->years - ageing_starts) / (ageing_ends - ageing_starts), 0.0f, 1.0f);
    const float grown = kkh_smoothstep(10.0f, 22.0f, complexion->years);
    const float youthful = (1.0f - complexion->masculinity) * (1.0f - 0.7f * old);
    const kkh_vec3 unpigmented =
        kkh_v3_scale(unpigmented_hue, kkh_min(kkh_lerp(unpigmented_on_fair, unpigmented_on_dark, dark),
                                              most_gain * kkh_luminance(tone)));
    const kkh_vec3 lip =
        tinted_between(tone, kkh_v3_lerp(plain_lip, youthful_lip, youthful), aged_lip, old * old);
    const float hair = kkh_luminance(kkh_linear_colour(complexion->hair));
    const float stubble =
        complexion->masculinity * kkh_lerp(fair_stubble, 1.0f, kkh_smoothstep(fair_hair, dark_hair, hair));
    const kkh_vec3 flush = kkh_v3_sub(flush_on_fair, kkh_v3(0.0f, youthful_flush * youthful, 0.0f));

    colours[KKH_FLUSH] = tinted_between(tone, flush, flush_on_dark, dark);
    colours[KKH_MELANIN] = tinted_between(tone, melanin_on_fair, melanin_on_dark, dark);
    colours[KKH_EYE_SHADE] = tinted_between(tone, faint_eye_shade, deep_eye_shade, kkh_max(old, 0.7f * dark));
    colours[KKH_LASH_LINE] = tinted_between(tone, faint_lash_line, deep_lash_line, youthful);
    colours[KKH_LID_RIM] =
        kkh_v3_lerp(tone, kkh_v3_scale(lid_rim, kkh_lerp(1.0f, lid_rim_on_dark, dark)), lid_rim_weight);
    colours[KKH_UPPER_LIP] = tinted_between(lip, upper_lip_on_fair, upper_lip_on_dark, dark);
    colours[KKH_LOWER_LIP] = kkh_v3_lerp(lip, lower_lip_on_dark, lower_lip_weight * dark);
    colours[KKH_MOUTH] = mouth;
    colours[KKH_BEARD] = tinted_between(tone, KKH_WHITE, stubble_tint, stubble);
    colours[KKH_SUNKEN] =
        tinted_between(tone, KKH_WHITE, sunken_tint, kkh_lerp(grown * young_hollows, 1.0f, old));
    colours[KKH_SPOTTED] =
        tinted_between(tone, KKH_WHITE, spot_tint, kkh_lerp(grown * young_spots, 1.0f, old * old));
    colours[KKH_PALM] = kkh_v3_lerp(kkh_tinted(tone, palm_tint), unpigmented, unpigmented_weight * dark);
    colours[KKH_NAIL] = kkh_v3_lerp(tone, kkh_tinted(unpigmented, nail_tint), unpigmented_weight);
}
