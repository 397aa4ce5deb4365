/* The skin's colour is its material's, times a shared texture, times its vertices'. The vertices carry what
 * depends on the look: each is the look's tone with up to three pigments. */
#include "skin/skin.h"

#include "base/error.h"
#include "geometry/simplify.h"
#include "image/colour.h"
#include "look/limits.h"
#include "pack/pack.h"
#include "skin/marks/marks.h"
#include "skin/palette.h"
#include "skin/textures.h"

#include <string.h>

/* Long triangles would smear thin lines of pigment over the face, so lower levels fade those out. */
static const float blurs[KKH_LEVELS] = {0.0f, 0.1f, 0.6f, 1.0f};
static const float lip_blurs[KKH_LEVELS] = {0.0f, 0.0f, 0.0f, 0.6f}; /* the lower one reaches the chin */
static const float beard_shadow = 0.45f;
/* The scale of the normal map rises from the first to KKH_OLDEST_RELIEF, slowly at first. */
static const float youngest_relief = 0.5f, smooth_until_years = 16.0f;
/* Pores open in the teens. Without them a young face is wax. */
static const float adult_relief = 1.1f, pores_from_years = 12.0f, pores_by_years = 20.0f;
static const float tongue_colour[3] = {0.70f, 0.37f, 0.38f}; /* sRGB */
static const float tongue_roughness = 0.42f;

typedef struct skin_part {
    kkh_part part;
    const kkh_pigment_map *map;
    const kkh_parts *parts;
    uint32_t *mixed; /* the colour of each shade, and then of each mix */
    kkh_complexion painted;
    kkh_washes washes;
    float beard[3]; /* sRGB, if it shadows the skin */
} skin_part;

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
 * A pigment's three changes are packed into one number, so that a vertex's colour is a sum of four. */
static kkh_vec3 colour_mixes(const skin_part *skin, uint32_t level)
{
    const kkh_vec3 tone = kkh_v3_max(kkh_linear_colour(skin->painted.skin), kkh_v3(1e-4f, 1e-4f, 1e-4f));
    kkh_vec3 colours[KKH_PIGMENTS];
    kkh_pigment_colours(&skin->painted, tone, colours);
    colours[KKH_LASH_LINE] = kkh_v3_lerp(colours[KKH_LASH_LINE], colours[KKH_EYE_SHADE], blurs[level]);
    colours[KKH_LID_RIM] = kkh_v3_lerp(colours[KKH_LID_RIM], colours[KKH_EYE_SHADE], blurs[level]);
    colours[KKH_MOUTH] = kkh_v3_lerp(colours[KKH_MOUTH], colours[KKH_UPPER_LIP], blurs[level]);
    colours[KKH_LOWER_LIP] = kkh_v3_lerp(colours[KKH_LOWER_LIP], tone, lip_blurs[level]);
    if (skin->parts->has_beard_shadow)
        colours[KKH_BEARD] = kkh_v3_lerp(colours[KKH_BEARD], kkh_linear_colour(skin->beard), beard_shadow);
    const kkh_vec3 lightest = kkh_v3_max(kkh_v3_max(tone, colours[KKH_PALM]), colours[KKH_NAIL]);
    const kkh_vec3 material =
        kkh_v3_min(kkh_v3_scale(lightest, 1.0f / KKH_PLAIN_SKIN), kkh_v3(1.0f, 1.0f, 1.0f));
    const kkh_vec3 exact = under(material, tone);
    const kkh_vec3 plain = {roundf(exact.x), roundf(exact.y), roundf(exact.z)};
    uint32_t changes[KKH_PIGMENTS * (KKH_WEIGHT_STEPS + 1)];
    for (size_t each = 0; each < KKH_PIGMENTS; each++) {
        const kkh_vec3 full = kkh_v3_sub(under(material, colours[each]), plain);
        for (int step = 0; step <= KKH_WEIGHT_STEPS; step++)
            changes[each * (KKH_WEIGHT_STEPS + 1) + (size_t)step] =
                pack_bytes((int)full.x * step / KKH_WEIGHT_STEPS, (int)full.y * step / KKH_WEIGHT_STEPS,
                           (int)full.z * step / KKH_WEIGHT_STEPS);
    }
    const uint32_t ground = pack_bytes((int)plain.x, (int)plain.y, (int)plain.z) | 0xFF000000u;
    uint32_t *mixed = skin->mixed;
    for (uint32_t shade = 0; shade < KKH_SHADES; shade++) {
        const int light = 255 - (int)(shade * 240 / KKH_SHADES);
        *mixed++ = pack_bytes(light, light, light) | 0xFF000000u;
    }
    for (const kkh_pigment_mix *each = skin->map->mixes; each < skin->map->mixes + skin->map->mix_count;
         each++)
        *mixed++ = ground + changes[each->weights[0]] + changes[each->weights[1]] + changes[each->weights[2]];
    return material;
}

/* Returns whether any changed. */
static bool write_colours(const skin_part *skin, size_t count, kkh_index_list drawn,
                          uint8_t *restrict colours)
{
    const uint32_t *mixed = skin->mixed;
    const uint16_t *mix_of = skin->map->mix_of;
    if (drawn.count > 0 && drawn.count < count) {
        for (const uint32_t *vertex = drawn.indices; vertex < drawn.indices + drawn.count; vertex++)
            memcpy(colours + 4 * (size_t)*vertex, &mixed[mix_of[*vertex]], 4);
        return true;
    }
    uint32_t differences = 0;
    for (size_t vertex = 0; vertex < count; vertex++) {
        uint32_t before;
        memcpy(&before, colours + 4 * vertex, 4);
        differences |= before ^ mixed[mix_of[vertex]];
        memcpy(colours + 4 * vertex, &mixed[mix_of[vertex]], 4);
    }
    return differences != 0;
}

static void paint_washes(const kkh_washes *washes, kkh_vec3 material, uint8_t *colours)
{
    for (uint32_t mark = 0; mark < washes->count; mark++) {
        const kkh_worn_wash *worn = &washes->items[mark];
        const kkh_vec3 full = under(material, kkh_v3_at(worn->colour, 0));
        const int target[3] = {(int)full.x, (int)full.y, (int)full.z};
        const int cover = kkh_unit_byte(worn->colour[3]);
        for (uint32_t at = 0; at < worn->wash->count; at++) {
            uint8_t *colour = colours + 4 * (size_t)worn->wash->vertices[at];
            const int weight = cover * worn->wash->weights[at];
            for (size_t channel = 0; channel < 3; channel++)
                colour[channel] =
                    (uint8_t)(colour[channel] + (target[channel] - colour[channel]) * weight / (255 * 255));
        }
    }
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

static float relief_at(float years)
{
    const float aged =
        kkh_clamp((years - smooth_until_years) / (KKH_OLDEST_YEARS - smooth_until_years), 0.0f, 1.0f);
    const float young =
        kkh_lerp(youngest_relief, adult_relief, kkh_smoothstep(pores_from_years, pores_by_years, years));
    return kkh_lerp(young, KKH_OLDEST_RELIEF, aged * aged);
}

/* Returns whether its colour changed. */
static bool update_beard(skin_part *skin, const kkh_look *look)
{
    if (!skin->parts->has_beard_shadow)
        return false;
    const kkh_vec3 before = kkh_v3_at(skin->beard, 0);
    memcpy(skin->beard, kkh_item_colour(kkh_look_at(look, KKH_LOOK_BEARD, 0), 0, skin->painted.hair),
           sizeof skin->beard);
    return kkh_v3_distance(before, kkh_v3_at(skin->beard, 0)) != 0.0f;
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    skin_part *skin = (skin_part *)part;
    const bool washes_changed = kkh_washes_update(&skin->washes, look);
    const bool complexion_changed = kkh_complexion_update(&skin->painted, look, paint);
    if (!update_beard(skin, look) && !complexion_changed && !washes_changed)
        return;
    const float relief = part->material.normal_image ? relief_at(skin->painted.years) : 0.0f;
    const kkh_vec3 colour = colour_mixes(skin, level_drawn(skin, wearer));
    kkh_material *material = &paint->body_materials[KKH_GROUP_SKIN];
    kkh_changes *changes = paint->changes;
    changes->colours_changed |=
        write_colours(skin, wearer->body->vertex_count, paint->drawn, paint->body_colours) || washes_changed;
    paint_washes(&skin->washes, colour, paint->body_colours);
    changes->materials_changed |= relief != part->material.normal_scale ||
                                  kkh_v3_distance(colour, kkh_v3_at(part->material.colour, 0)) != 0.0f;
    kkh_v3_put(part->material.colour, 0, colour);
    part->material.normal_scale = relief;
    *material = part->material;
    paint->body_materials[KKH_GROUP_TONGUE] = kkh_plain_material(tongue_colour, tongue_roughness);
}

kkh_status kkh_add_skin(const kkh_marked_skin *marked, const kkh_look *look, kkh_parts *parts,
                        kkh_error *error)
{
    const kkh_wearer *wearer = marked->wearer;
    const kkh_skin_survey *survey = marked->survey;
    skin_part *skin = KKH_NEW(parts->arena, skin_part, 1);
    if (!skin)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_pigment_map_get(wearer->cache, survey, &skin->map, error));
    const kkh_skin_textures *textures = NULL;
    KKH_TRY(kkh_skin_textures_get(wearer, survey, &textures, error));
    skin->parts = parts;
    skin->part = (kkh_part){.name = "complexion",
                            .material = {.colour = {1.0f, 1.0f, 1.0f, 1.0f},
                                         .roughness = 1.0f,
                                         .alpha_cutoff = 0.5f,
                                         .colour_image = &textures->colour,
                                         .normal_image = textures->normal.data ? &textures->normal : NULL,
                                         .metallic_roughness_image = &textures->sheen,
                                         .occlusion_image = &textures->sheen},
                            .paint = paint};
    skin->mixed = KKH_NEW_RAW(parts->arena, uint32_t, KKH_SHADES + (size_t)skin->map->mix_count);
    KKH_TRY(skin->mixed ? kkh_parts_add(parts, &skin->part, error) : kkh_fail_memory(error));
    return kkh_add_marks(marked, look, parts, &skin->washes, error);
}
