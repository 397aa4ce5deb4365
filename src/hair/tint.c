#include "hair/tint.h"

#include "base/maths.h"

/* A flat card's white highlight would turn dark hair grey, above all under a rim light. A metal's highlight
 * takes its colour, and a rough one's is faint at the grazing angles where even that turns white. */
static const float dark_metallic = 0.7f, fair_metallic = 0.08f;
static const float dark_roughening = 0.5f; /* of the way to 1 */
static const float fair_brightness = 0.55f;

void kkh_hair_tint(kkh_material *material, const float linear[3], float gain, float roughness,
                   const kkh_part_paint *paint)
{
    const float brightest = kkh_max(kkh_max(linear[0], linear[1]), kkh_max(linear[2], 1e-6f));
    const float dark = kkh_smoothstep(fair_brightness, 0.0f, brightest);
    const kkh_material was = *material;
    material->metallic = kkh_lerp(fair_metallic, dark_metallic, dark);
    material->roughness = kkh_lerp(roughness, 1.0f, dark_roughening * dark);
    paint->changes->materials_changed |= material->metallic != was.metallic;
    /* The gain is cut short before any channel clips, which would shift the hue of fair hair. */
    gain = kkh_min(gain * (1.0f + 0.6f * material->metallic), 1.0f / brightest);
    for (uint32_t channel = 0; channel < 3; channel++) {
        material->colour[channel] = kkh_min(linear[channel] * gain, 1.0f);
        paint->changes->materials_changed |= material->colour[channel] != was.colour[channel];
    }
}
