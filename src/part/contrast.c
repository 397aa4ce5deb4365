#include "part/contrast.h"

#include "base/error.h"
#include "image/colour.h"

#include <string.h>

/* Distances in CIELAB. No patch may come within the first of the skin, nor most of a garment within the
 * second. A colour that has to change goes further by the third, so that it plainly differs. */
#define PATCH_DISTANCE 12.0f
#define GARMENT_DISTANCE 20.0f
#define EXTRA_DISTANCE 5.0f

enum {
    /* In swatches. A button may be any colour, and so may hair that falls on the shoulders. */
    LARGEST_PATCH_OF_CLOTH = KKH_SWATCH_RAYS / 64,
    LARGEST_PATCH_OF_HAIR = KKH_SWATCH_RAYS / 4,
    TINT_STEPS = 4
};

/* Linear light. They are so far apart that one of them always stands out from the skin. */
static const kkh_vec3 safe_colours[] = {{0.02f, 0.05f, 0.16f}, {0.45f, 0.65f, 0.9f}};

/* CIELAB's curve. Newton's method finds the cube root, which libm might round differently elsewhere. */
static float lightness_curve(float value)
{
    if (value < 0.008856f)
        return 7.787f * value + 16.0f / 116.0f;
    float root = sqrtf(sqrtf(value));
    for (int step = 0; step < 3; step++)
        root = (2.0f * root + value / (root * root)) / 3.0f;
    return root;
}

static kkh_vec3 lab_of(kkh_vec3 linear)
{
    const float x = lightness_curve(kkh_v3_dot(linear, kkh_v3(0.4339f, 0.3762f, 0.1899f)));
    const float y = lightness_curve(kkh_luminance(linear));
    const float z = lightness_curve(kkh_v3_dot(linear, kkh_v3(0.0177f, 0.1095f, 0.8728f)));
    return kkh_v3(116.0f * y - 16.0f, 500.0f * (x - y), 200.0f * (y - z));
}

/* A file may come in many small parts, and be worn as anything, so a patch must be a small share of its part.
 */
static uint32_t largest_patch(const kkh_part *part)
{
    if (part->role == KKH_PART_HAIR && part->coverage->zones == 0)
        return LARGEST_PATCH_OF_HAIR;
    const uint32_t share = part->coverage->swatch_count / 8;
    return part->tailored || share > LARGEST_PATCH_OF_CLOTH ? LARGEST_PATCH_OF_CLOTH : share;
}

/* `known` has the linear value of each byte that has been met, and 0 for the rest. Most swatches share a few.
 */
static kkh_vec3 linear_texel(kkh_srgb_texel texel, float known[256])
{
    for (const uint8_t *byte = texel.channels; byte < texel.channels + 3; byte++)
        if (known[*byte] == 0.0f)
            known[*byte] = kkh_srgb_to_linear((float)*byte / 255.0f);
    return kkh_v3(known[texel.channels[0]], known[texel.channels[1]], known[texel.channels[2]]);
}

static bool stands_out(const kkh_part *part, const uint8_t *colours, kkh_vec3 colour, kkh_vec3 skin_lab,
                       float extra)
{
    const kkh_coverage *coverage = part->coverage;
    uint32_t alike = 0, near = 0;
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    float known[256] = {0.0f};
    for (uint32_t at = 0; at < coverage->swatch_count; at++) {
        const kkh_swatch *swatch = &coverage->swatches[at];
        const uint8_t *bytes = colours + 4 * (size_t)swatch->vertex;
        const kkh_vec3 painted = kkh_v3_scale(kkh_v3(bytes[0], bytes[1], bytes[2]), 1.0f / 255.0f);
        const kkh_vec3 seen = kkh_tinted(kkh_tinted(colour, linear_texel(swatch->texel, known)), painted);
        float distance = kkh_v3_distance(lab_of(seen), skin_lab);
        /* A file's pattern may lie on only some of it, where the mean of the whole would miss it. */
        if (!part->tailored && coverage->blurred) {
            const kkh_vec3 from_afar = kkh_tinted(kkh_tinted(colour, coverage->blurred[at]), painted);
            distance = kkh_min(distance, kkh_v3_distance(lab_of(from_afar), skin_lab));
        }
        sum = kkh_v3_add(sum, seen);
        alike += distance < PATCH_DISTANCE + extra ? 1 : 0;
        near += distance < GARMENT_DISTANCE + extra ? 1 : 0;
    }
    /* From afar, and in a budget's atlas, a fine pattern becomes its mean. */
    const kkh_vec3 mean = kkh_v3_scale(sum, 1.0f / (float)coverage->swatch_count);
    if (kkh_v3_distance(lab_of(mean), skin_lab) < PATCH_DISTANCE + extra)
        return false;
    return alike <= largest_patch(part) && (near <= largest_patch(part) || 3 * near < coverage->swatch_count);
}

kkh_recolouring kkh_keep_apart_from_skin(const kkh_part *part, kkh_vec3 skin, kkh_material *material,
                                         uint8_t *colours)
{
    if (!part->coverage || part->coverage->swatch_count <= largest_patch(part))
        return KKH_COLOUR_KEPT;
    /* Glow, or a blend with what lies below, would give colours that are not judged here. */
    memset(material->emissive, 0, sizeof material->emissive);
    material->emissive_image = NULL;
    if (material->alpha_mode == KKH_ALPHA_BLEND)
        material->alpha_mode = KKH_ALPHA_MASK;

    const kkh_vec3 skin_lab = lab_of(skin);
    const kkh_vec3 own = kkh_v3_at(material->colour, 0);
    const bool is_known = !part->coverage->has_unknown_colour;
    if (is_known && stands_out(part, colours, own, skin_lab, 0.0f))
        return KKH_COLOUR_KEPT;
    for (size_t step = 1; is_known && step <= TINT_STEPS; step++) {
        for (size_t at = 0; at < KKH_COUNT_OF(safe_colours); at++) {
            const kkh_vec3 tinted = kkh_v3_lerp(own, safe_colours[at], (float)step / TINT_STEPS);
            if (stands_out(part, colours, tinted, skin_lab, EXTRA_DISTANCE)) {
                kkh_v3_put(material->colour, 0, tinted);
                return KKH_COLOUR_TINTED;
            }
        }
    }
    const bool dark_is_further = kkh_v3_distance(lab_of(safe_colours[0]), skin_lab) >
                                 kkh_v3_distance(lab_of(safe_colours[1]), skin_lab);
    kkh_v3_put(material->colour, 0, safe_colours[dark_is_further ? 0 : 1]);
    material->colour_image = NULL;
    memset(colours, 255, 4 * (size_t)part->vertex_count);
    return KKH_COLOUR_FLATTENED;
}
