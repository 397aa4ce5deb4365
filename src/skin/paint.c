/* The skin's colour is its material's, times a shared picture, times its vertices'. The vertices carry what
 * depends on the look: each is the look's tone with doses of up to three pigments. */
#include "skin/doses.h"

#include "geometry/simplify.h"
#include "pack/pack.h"

#include <string.h>

enum {
    LAST_LEVEL_WITH_NORMALS = 1
};

/* Long triangles would smear thin lines of pigment over the face, so lower levels fade those out. */
static const float blurs[KKH_LEVELS] = {0.0f, 0.1f, 0.6f, 1.0f};
static const float lined_from_years = 52.0f;
static const float most_gain = 3.0f; /* how much lighter than the tone a palm or a nail may be */

typedef struct skin_part {
    kkh_part part;
    const kkh_skin_plan *plan;
    const kkh_parts *parts;
    uint32_t *mixed; /* for each dosage_of */
    kkh_complexion painted;
} skin_part;

/* Each pigment at full dose, in linear light. Blood shows through fair skin, and dark skin has more contrast
 * between where it has melanin and where it has none. */
static void mix_pigments(const kkh_complexion *who, kkh_vec3 tone, kkh_vec3 colours[KKH_PIGMENTS])
{
    const float dark = kkh_smoothstep(0.36f, 0.04f, kkh_luminance(tone));
    const float old = kkh_smoothstep(35.0f, 80.0f, who->years);
    const float soft = (1.0f - who->manliness) * (1.0f - 0.7f * old);
    const float paleness = kkh_min(kkh_lerp(0.48f, 0.2f, dark), most_gain * kkh_luminance(tone));
    const kkh_vec3 bare = kkh_v3_scale(kkh_v3(1.6f, 0.85f, 0.62f), paleness);
    const kkh_vec3 flesh = kkh_v3_scale(kkh_v3(0.56f, 0.20f, 0.19f), kkh_lerp(1.0f, 0.42f, dark));
    const kkh_vec3 lip =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.80f, 0.92f, 0.95f), kkh_v3(0.94f, 0.84f, 0.90f), soft));
    const kkh_vec3 hair = kkh_linear_colour(who->hair);
    const float stubble =
        who->manliness * kkh_lerp(0.35f, 1.0f, kkh_smoothstep(0.2f, 0.02f, kkh_luminance(hair)));
    colours[KKH_FLUSH] = kkh_tinted(
        tone, kkh_v3_lerp(kkh_v3(0.97f, 0.71f - 0.05f * soft, 0.73f), kkh_v3(1.08f, 0.88f, 0.84f), dark));
    colours[KKH_MELANIN] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.66f, 0.48f, 0.46f), kkh_v3(0.42f, 0.40f, 0.42f), dark));
    colours[KKH_EYE_SHADE] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.70f, 0.61f, 0.64f), kkh_v3(0.56f, 0.47f, 0.52f),
                                     kkh_max(old, 0.7f * dark)));
    colours[KKH_LASH_LINE] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.24f, 0.19f, 0.19f), kkh_v3(0.07f, 0.06f, 0.07f), soft));
    colours[KKH_LID_RIM] = kkh_v3_lerp(tone, flesh, 0.8f);
    colours[KKH_UPPER_LIP] =
        kkh_tinted(lip, kkh_v3_lerp(kkh_v3(0.90f, 0.90f, 0.90f), kkh_v3(0.84f, 1.0f, 1.15f), dark));
    colours[KKH_LOWER_LIP] = kkh_v3_lerp(lip, kkh_v3(0.32f, 0.17f, 0.14f), 0.24f * dark);
    colours[KKH_MOUTH] = kkh_v3(0.16f, 0.035f, 0.035f);
    colours[KKH_BEARD] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(1.0f, 1.0f, 1.0f), kkh_v3(0.66f, 0.68f, 0.75f), stubble));
    colours[KKH_PALM] = kkh_v3_lerp(kkh_tinted(tone, kkh_v3(1.06f, 0.94f, 0.96f)), bare, 0.75f * dark);
    colours[KKH_NAIL] = kkh_v3_lerp(tone, kkh_tinted(bare, kkh_v3(1.0f, 1.05f, 1.3f)), 0.75f);
}

static uint32_t pack_bytes(int red, int green, int blue)
{
    return (uint32_t)red + ((uint32_t)green << 8) + ((uint32_t)blue << 16);
}

/* A colour as the vertex colour that gives it under the material's, from 0 to 255. */
static kkh_vec3 under(kkh_vec3 material, kkh_vec3 colour)
{
    const float scale = 255.0f / KKH_PLAIN_SKIN;
    return kkh_v3_min(
        kkh_v3(scale * colour.x / material.x, scale * colour.y / material.y, scale * colour.z / material.z),
        kkh_v3(255.0f, 255.0f, 255.0f));
}

/* Fills in `mixed`, and returns the material's colour: as much lighter than the tone as the pigments need.
 * A dose's three changes are packed into one number, so that a vertex's colour is a sum of four. */
static kkh_vec3 mix_dosages(const skin_part *skin, uint32_t level)
{
    const kkh_vec3 tone = kkh_v3_max(kkh_linear_colour(skin->painted.skin), kkh_v3(1e-4f, 1e-4f, 1e-4f));
    kkh_vec3 colours[KKH_PIGMENTS];
    mix_pigments(&skin->painted, tone, colours);
    colours[KKH_LASH_LINE] = kkh_v3_lerp(colours[KKH_LASH_LINE], colours[KKH_EYE_SHADE], blurs[level]);
    colours[KKH_LID_RIM] = kkh_v3_lerp(colours[KKH_LID_RIM], colours[KKH_EYE_SHADE], blurs[level]);
    colours[KKH_MOUTH] = kkh_v3_lerp(colours[KKH_MOUTH], colours[KKH_UPPER_LIP], blurs[level]);
    const kkh_vec3 lightest = kkh_v3_max(kkh_v3_max(tone, colours[KKH_PALM]), colours[KKH_NAIL]);
    const kkh_vec3 material =
        kkh_v3_min(kkh_v3_scale(lightest, 1.0f / KKH_PLAIN_SKIN), kkh_v3(1.0f, 1.0f, 1.0f));
    const kkh_vec3 exact = under(material, tone);
    const kkh_vec3 plain = {roundf(exact.x), roundf(exact.y), roundf(exact.z)};
    uint32_t changes[KKH_PIGMENTS * (KKH_DOSE_STEPS + 1)];
    for (size_t each = 0; each < KKH_PIGMENTS; each++) {
        const kkh_vec3 full = kkh_v3_sub(under(material, colours[each]), plain);
        for (int step = 0; step <= KKH_DOSE_STEPS; step++)
            changes[each * (KKH_DOSE_STEPS + 1) + (size_t)step] =
                pack_bytes((int)full.x * step / KKH_DOSE_STEPS, (int)full.y * step / KKH_DOSE_STEPS,
                           (int)full.z * step / KKH_DOSE_STEPS);
    }
    const uint32_t ground = pack_bytes((int)plain.x, (int)plain.y, (int)plain.z) | 0xFF000000u;
    uint32_t *mixed = skin->mixed;
    for (uint32_t shade = 0; shade < KKH_SHADES; shade++) {
        const int light = 255 - (int)(shade * 240 / KKH_SHADES);
        *mixed++ = pack_bytes(light, light, light) | 0xFF000000u;
    }
    for (const kkh_dosage *each = skin->plan->dosages; each < skin->plan->dosages + skin->plan->dosage_count;
         each++)
        *mixed++ = ground + changes[each->doses[0]] + changes[each->doses[1]] + changes[each->doses[2]];
    return material;
}

/* Returns whether any changed. */
static bool write_colours(const skin_part *skin, size_t count, uint8_t *restrict colours)
{
    const uint32_t *mixed = skin->mixed;
    const uint16_t *dosage_of = skin->plan->dosage_of;
    uint32_t differences = 0;
    for (size_t vertex = 0; vertex < count; vertex++) {
        uint32_t before;
        memcpy(&before, colours + 4 * vertex, 4);
        differences |= before ^ mixed[dosage_of[vertex]];
        memcpy(colours + 4 * vertex, &mixed[dosage_of[vertex]], 4);
    }
    return differences != 0;
}

/* A low-polygon body in the skin's place takes these colours, and counts as the level of its size. */
static uint32_t level_drawn(const skin_part *skin, const kkh_wearer *wearer)
{
    const float full = (float)wearer->body->surfaces[KKH_GROUP_SKIN].index_count;
    uint32_t level = wearer->options->lod;
    for (uint32_t at = 0; at < skin->parts->count; at++) {
        const kkh_part *part = skin->parts->items[at];
        while (strcmp(part->name, "skin") == 0 && level + 1 < KKH_LEVELS &&
               (float)part->index_count < kkh_level_share(level + 1) * full)
            level++;
    }
    return level;
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    static const float tongue[3] = {0.70f, 0.37f, 0.38f};
    skin_part *skin = (skin_part *)part;
    if (!kkh_complexion_update(&skin->painted, look, paint))
        return;
    const kkh_skin_pictures *pictures = &skin->plan->pictures;
    const kkh_skin_age age = skin->painted.years < lined_from_years ? KKH_SKIN_SMOOTH : KKH_SKIN_LINED;
    const kkh_vec3 colour = mix_dosages(skin, level_drawn(skin, wearer));
    kkh_material *material = &paint->body_materials[KKH_GROUP_SKIN];
    kkh_changes *changes = paint->changes;
    changes->colours_changed |= write_colours(skin, wearer->body->vertex_count, paint->body_colours);
    changes->images_changed |= part->material.colour_image != &pictures->colours[age];
    changes->materials_changed |= part->material.colour_image != &pictures->colours[age] ||
                                  kkh_v3_distance(colour, kkh_v3_at(part->material.colour, 0)) != 0.0f;
    kkh_v3_put(part->material.colour, 0, colour);
    part->material.colour_image = &pictures->colours[age];
    part->material.normal_image =
        wearer->options->lod <= LAST_LEVEL_WITH_NORMALS ? &pictures->normals[age] : NULL;
    *material = part->material;
    paint->body_materials[KKH_GROUP_TONGUE] = kkh_plain_material(tongue, 0.42f);
}

kkh_status kkh_add_skin(const kkh_wearer *wearer, const kkh_face_survey *survey, kkh_parts *parts,
                        kkh_error *error)
{
    const kkh_skin_plan *plan = NULL;
    KKH_TRY(kkh_skin_plan_get(wearer->cache, survey, &plan, error));
    skin_part skin = {
        .part = kkh_face_mesh_part(&(kkh_face_mesh){0}, "complexion", 1.0f), .plan = plan, .parts = parts};
    skin.part.material.metallic_roughness_image = skin.part.material.occlusion_image =
        &skin.plan->pictures.sheen;
    skin.part.paint = paint;
    skin.part.replaces = NULL;
    skin.mixed = KKH_NEW_RAW(parts->arena, uint32_t, KKH_SHADES + (size_t)skin.plan->dosage_count);
    return skin.mixed ? kkh_face_add(parts, &skin, sizeof skin, error) : kkh_fail_memory(error);
}
