#include "hair/tint.h"

/* A flat card's white highlight would turn dark hair grey, above all under a rim light. A metal's highlight
 * takes its colour, and a rough one's is faint at the grazing angles where even that turns white. */
static const float dark_metallic = 0.7f, fair_metallic = 0.08f;
static const float dark_roughening = 0.5f; /* of the way to 1 */
static const float least_dark_roughness = 0.83f;
static const float fair_brightness = 0.55f;
/* The sheen is white light off the hair's surface, and light that has been through it once. */
static const float surface_sheen = 0.035f, sheen_from_brightness = 0.08f, inner_sheen = 0.55f;
static const float sheen_hue = 0.45f; /* of the hair's in the first, or red hair would shine pink */

kkh_vec3 kkh_hair_sheen(kkh_vec3 linear)
{
    const float brightest = kkh_max(kkh_max(linear.x, linear.y), linear.z);
    const float white = surface_sheen + sheen_from_brightness * brightest;
    const float most = kkh_max(brightest, fair_brightness); /* past it, kkh_hair_tint would dim the rest */
    const float pure = (1.0f - sheen_hue) * white;
    const kkh_vec3 sheen = kkh_v3_add_scaled(kkh_v3(pure, pure, pure), linear,
                                             inner_sheen + sheen_hue * white / kkh_max(brightest, 1e-3f));
    return kkh_v3_scale(sheen, kkh_min((most - brightest) / (white + inner_sheen * brightest), 1.0f));
}

void kkh_hair_tint(kkh_material *material, const float linear[3], float gain, float roughness,
                   const kkh_part_paint *paint)
{
    const float brightest = kkh_max(kkh_max(linear[0], linear[1]), kkh_max(linear[2], 1e-6f));
    const float dark = kkh_smoothstep(fair_brightness, 0.0f, brightest);
    const kkh_material was = *material;
    material->metallic = kkh_lerp(fair_metallic, dark_metallic, dark);
    material->roughness =
        kkh_max(kkh_lerp(roughness, 1.0f, dark_roughening * dark), least_dark_roughness * dark);
    paint->changes->materials_changed |= material->metallic != was.metallic;
    /* The gain is cut short before any channel clips, which would shift the hue of fair hair. */
    gain = kkh_min(gain * (1.0f + 0.6f * material->metallic), 1.0f / brightest);
    for (uint32_t channel = 0; channel < 3; channel++) {
        material->colour[channel] = kkh_min(linear[channel] * gain, 1.0f);
        paint->changes->materials_changed |= material->colour[channel] != was.colour[channel];
    }
}
