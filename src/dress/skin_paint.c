/* The skin's colour is its material's, times a shared picture, times its vertices'. The vertices carry what
 * depends on the look: each is the look's tone with doses of up to three pigments. */
#include "dress/skin_pictures.h"

#include "body/simplify.h"
#include "pack/pack.h"

#include <string.h>

typedef enum pigment {
    FLUSH,
    MELANIN,
    EYE_SHADE,
    LASH_LINE,
    LID_RIM,
    UPPER_LIP,
    LOWER_LIP,
    MOUTH,
    BEARD,
    PALM,
    NAIL,
    PIGMENTS
} pigment;

enum {
    STEPS = 32, /* of a dose above none */
    DOSES = 3,
    SHADES = 32, /* from white, for the tongue and whatever else is not skin */
    LAST_LEVEL_WITH_NORMALS = 1
};

/* Long triangles would smear thin lines of pigment over the face, so lower levels fade those out. */
static const float blurs[KKH_LEVELS] = {0.0f, 0.1f, 0.6f, 1.0f};
static const float lined_from_years = 52.0f;
static const float most_gain = 3.0f; /* how much lighter than the tone a palm or a nail may be */

typedef struct dosage {
    uint16_t doses[DOSES]; /* pigment x (STEPS + 1) + step, the strongest first */
} dosage;

/* Vertices share few dosages, and those are mixed once. */
typedef struct skin_plan {
    kkh_skin_pictures pictures;
    uint32_t dosage_count;
    const dosage *dosages;
    const uint16_t *dosage_of; /* for each of the body's vertices, after the SHADES */
} skin_plan;

typedef struct skin_part {
    kkh_part part;
    const skin_plan *plan;
    uint32_t *mixed; /* for each dosage_of */
    kkh_complexion painted;
} skin_part;

static float beard_share(const kkh_site *site)
{
    const kkh_vec3 at = site->at;
    const float cheek_line = kkh_lerp(-50.0f, -20.0f, kkh_smoothstep(38.0f, 72.0f, fabsf(at.x))) -
                             6.0f * kkh_patch(at, kkh_v3(36.0f, -52.0f, 12.0f), kkh_v3(18.0f, 30.0f, 40.0f));
    return kkh_smoothstep(cheek_line + 5.0f, cheek_line - (fabsf(at.x) < 22.0f ? 3.0f : 14.0f), at.y) *
           kkh_smoothstep(-142.0f, -112.0f, at.y) * kkh_smoothstep(-66.0f, -46.0f, at.z) *
           (1.0f - kkh_lip_share(site)) * kkh_smoothstep(-2.0f, 10.0f, site->lip_ring) *
           (1.0f - 0.6f * kkh_patch(at, kkh_v3(14.0f, -83.0f, 22.0f), kkh_v3(12.0f, 10.0f, 20.0f)));
}

static void dose_face(const kkh_face_survey *survey, const kkh_site *site, kkh_vec3 normal, float *shares)
{
    static const float upper_line[] = {0.0f, 0.3f, 0.8f, 1.0f, 0.7f, 0.15f};
    static const float lower_line[] = {0.0f, 0.0f, 0.0f, 0.35f, 0.25f, 0.05f};
    const kkh_vec3 at = site->at;
    const float upper = kkh_smoothstep(-0.8f, 0.8f, kkh_above_eye(survey, site));
    const float lashed = kkh_smoothstep(-12.5f, -6.0f, fabsf(at.x) - survey->eye.x);
    const size_t ring = (size_t)site->lid_ring;
    shares[FLUSH] = 0.6f * kkh_patch(at, kkh_v3(40.0f, -29.0f, 10.0f), kkh_v3(36.0f, 33.0f, 42.0f)) +
                    0.5f * kkh_patch(at, kkh_v3(0.0f, -35.0f, 38.0f), kkh_v3(27.0f, 27.0f, 26.0f)) +
                    0.35f * kkh_patch(at, kkh_v3(0.0f, -98.0f, 22.0f), kkh_v3(26.0f, 20.0f, 26.0f)) +
                    0.65f * kkh_smoothstep(66.0f, 78.0f, fabsf(at.x)) * kkh_smoothstep(16.0f, 4.0f, at.y) *
                        kkh_smoothstep(-70.0f, -55.0f, at.y);
    shares[EYE_SHADE] = 0.75f * kkh_patch(at, kkh_v3(29.0f, 1.0f, 14.0f), kkh_v3(26.0f, 17.0f, 26.0f)) +
                        0.55f * kkh_patch(at, kkh_v3(18.0f, -6.0f, 14.0f), kkh_v3(15.0f, 13.0f, 16.0f));
    if (ring < KKH_COUNT_OF(upper_line))
        shares[LASH_LINE] = lashed * kkh_lerp(lower_line[ring], upper_line[ring], upper);
    shares[LID_RIM] = kkh_smoothstep(3.3f, 1.0f, site->lid_ring) * (1.0f - shares[LASH_LINE]);
    shares[EYE_SHADE] *= 1.0f - kkh_max(shares[LID_RIM], shares[LASH_LINE]);
    shares[MOUTH] = site->lip_ring > 0.0f ? kkh_smoothstep(3.0f, -0.5f, site->lip_ring) * 0.5f
                                          : kkh_lerp(0.6f, 1.0f, kkh_smoothstep(26.0f, 15.0f, at.z));
    shares[kkh_above_mouth(site, normal) ? UPPER_LIP : LOWER_LIP] =
        kkh_lip_share(site) * (1.0f - shares[MOUTH]);
    shares[BEARD] = beard_share(site);
}

static dosage strongest_doses(float *shares)
{
    dosage found = {{0}};
    float chosen[DOSES];
    float total = 0.0f;
    for (size_t dose = 0; dose < DOSES; dose++) {
        size_t best = 0;
        for (size_t each = 1; each < PIGMENTS; each++)
            best = shares[each] > shares[best] ? each : best;
        found.doses[dose] = (uint16_t)(best * (STEPS + 1));
        chosen[dose] = kkh_clamp(shares[best], 0.0f, 1.0f);
        total += chosen[dose];
        shares[best] = 0.0f;
    }
    /* They never add up to more than one, so their mix cannot overflow a channel. */
    for (size_t dose = 0; dose < DOSES; dose++) {
        const int step = (int)(chosen[dose] / kkh_max(total, 1.0f) * (STEPS + 0.01f));
        found.doses[dose] = step > 0 ? (uint16_t)(found.doses[dose] + step) : 0;
    }
    return found;
}

typedef struct planner {
    const kkh_face_survey *survey;
    kkh_vec3 elbow, knee; /* the points of the left ones */
    float *nipples;       /* for each of the body's vertices */
} planner;

static dosage dosage_at(const planner *work, uint32_t vertex)
{
    const kkh_site *site = kkh_site_of(work->survey, vertex);
    float shares[PIGMENTS] = {0.0f};
    if (site->at.y > -160.0f) {
        dose_face(work->survey, site, kkh_v3_at(work->survey->body->normals, vertex), shares);
        return strongest_doses(shares);
    }
    const float knuckle = kkh_min(fabsf(site->knuckles[0]), fabsf(site->knuckles[1]));
    const float joint = kkh_patch(site->at, work->elbow, kkh_v3(50.0f, 50.0f, 45.0f)) +
                        kkh_patch(site->at, work->knee, kkh_v3(60.0f, 75.0f, 60.0f)) +
                        kkh_smoothstep(11.0f, 2.0f, knuckle) * (1.0f - site->palm);
    shares[NAIL] = kkh_nail_share(site);
    shares[PALM] = site->palm * (1.0f - shares[NAIL]);
    shares[MELANIN] = 0.3f * joint + kkh_smoothstep(0.02f, 0.3f, work->nipples[vertex]);
    shares[FLUSH] = 0.45f * joint +
                    0.5f * kkh_smoothstep(7.0f, 2.0f, site->nail_ring) * (1.0f - shares[NAIL] - shares[PALM]);
    return strongest_doses(shares);
}

static kkh_vec3 beside_joint(const kkh_face_survey *survey, const char *bone, kkh_vec3 off)
{
    const kkh_rig *rig = survey->body->rig;
    const uint32_t joint = kkh_rig_find_joint(rig, bone);
    const float *inverse = rig->inverse_bind + 16 * (size_t)(joint == KKH_NONE ? 0 : joint);
    const kkh_vec3 back = kkh_v3_scale(kkh_v3_at(inverse, 4), -1.0f);
    const kkh_vec3 head = {kkh_v3_dot(kkh_v3_at(inverse, 0), back),
                           kkh_v3_dot(kkh_v3_at(inverse + 4, 0), back),
                           kkh_v3_dot(kkh_v3_at(inverse + 8, 0), back)};
    return kkh_v3_add(kkh_survey_place(survey, head), off);
}

/* Finds it among those so far by an open hash table, or adds it. */
static uint16_t number_dosage(dosage wanted, uint16_t *table, dosage *dosages, uint32_t *count)
{
    uint32_t slot =
        (wanted.doses[0] * 40503u + wanted.doses[1] * 9973u + wanted.doses[2] * 613u) & UINT16_MAX;
    while (table[slot] != 0 && memcmp(&dosages[table[slot] - 1], &wanted, sizeof wanted) != 0)
        slot = (slot + 1) & UINT16_MAX;
    if (table[slot] == 0) {
        dosages[(*count)++] = wanted;
        table[slot] = (uint16_t)*count;
    }
    return (uint16_t)(SHADES + table[slot] - 1);
}

static bool fill_plan(kkh_arena *arena, kkh_arena *scratch, const kkh_face_survey *survey, skin_plan *plan)
{
    const kkh_body *body = survey->body;
    const planner work = {survey, beside_joint(survey, "lowerarm01.L", kkh_v3(8.0f, 0.0f, -35.0f)),
                          beside_joint(survey, "lowerleg01.L", kkh_v3(0.0f, 5.0f, 50.0f)),
                          KKH_NEW(scratch, float, body->vertex_count)};
    uint16_t *table = KKH_NEW(scratch, uint16_t, UINT16_MAX + 1);
    uint16_t *of_source = KKH_NEW(scratch, uint16_t, survey->pack->info.vertex_count);
    dosage *dosages = KKH_NEW_RAW(scratch, dosage, survey->skin_count);
    uint16_t *dosage_of = KKH_NEW_RAW(arena, uint16_t, body->vertex_count);
    if (scratch->failed || !dosage_of)
        return false;
    const kkh_region *nipples = kkh_body_find_region(body, "nipples");
    for (uint32_t at = 0; nipples && at < nipples->count; at++)
        work.nipples[nipples->vertices[at]] = nipples->values[at];
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++)
        of_source[body->source_vertex[*vertex]] =
            number_dosage(dosage_at(&work, *vertex), table, dosages, &plan->dosage_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        dosage_of[vertex] = of_source[body->source_vertex[vertex]];
    const kkh_surface *tongue = &body->surfaces[KKH_GROUP_TONGUE];
    for (uint32_t at = 0; at < tongue->index_count; at++) {
        const uint32_t vertex = body->indices[tongue->first_index + at];
        const float depth = kkh_smoothstep(12.0f, -38.0f, kkh_site_of(survey, vertex)->at.z);
        dosage_of[vertex] = (uint16_t)((SHADES - 1) * depth);
    }
    plan->dosage_of = dosage_of;
    plan->dosages = kkh_arena_copy(arena, dosages, plan->dosage_count, sizeof *dosages);
    return plan->dosages && kkh_skin_pictures_draw(arena, survey, &plan->pictures);
}

static kkh_status build_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    skin_plan *plan = KKH_NEW(arena, skin_plan, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool filled = plan && fill_plan(arena, &scratch, context, plan);
    kkh_arena_release(&scratch);
    *item = plan;
    return filled ? KKH_OK : kkh_fail_memory(error);
}

/* Each pigment at full dose, in linear light. Blood shows through fair skin, and dark skin has more contrast
 * between where it has melanin and where it has none. */
static void mix_pigments(const kkh_complexion *who, kkh_vec3 tone, kkh_vec3 colours[PIGMENTS])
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
    colours[FLUSH] = kkh_tinted(
        tone, kkh_v3_lerp(kkh_v3(0.97f, 0.71f - 0.05f * soft, 0.73f), kkh_v3(1.08f, 0.88f, 0.84f), dark));
    colours[MELANIN] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.66f, 0.48f, 0.46f), kkh_v3(0.42f, 0.40f, 0.42f), dark));
    colours[EYE_SHADE] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.70f, 0.61f, 0.64f), kkh_v3(0.56f, 0.47f, 0.52f),
                                     kkh_max(old, 0.7f * dark)));
    colours[LASH_LINE] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(0.24f, 0.19f, 0.19f), kkh_v3(0.07f, 0.06f, 0.07f), soft));
    colours[LID_RIM] = kkh_v3_lerp(tone, flesh, 0.8f);
    colours[UPPER_LIP] =
        kkh_tinted(lip, kkh_v3_lerp(kkh_v3(0.90f, 0.90f, 0.90f), kkh_v3(0.84f, 1.0f, 1.15f), dark));
    colours[LOWER_LIP] = kkh_v3_lerp(lip, kkh_v3(0.32f, 0.17f, 0.14f), 0.24f * dark);
    colours[MOUTH] = kkh_v3(0.16f, 0.035f, 0.035f);
    colours[BEARD] =
        kkh_tinted(tone, kkh_v3_lerp(kkh_v3(1.0f, 1.0f, 1.0f), kkh_v3(0.66f, 0.68f, 0.75f), stubble));
    colours[PALM] = kkh_v3_lerp(kkh_tinted(tone, kkh_v3(1.06f, 0.94f, 0.96f)), bare, 0.75f * dark);
    colours[NAIL] = kkh_v3_lerp(tone, kkh_tinted(bare, kkh_v3(1.0f, 1.05f, 1.3f)), 0.75f);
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
    kkh_vec3 colours[PIGMENTS];
    mix_pigments(&skin->painted, tone, colours);
    colours[LASH_LINE] = kkh_v3_lerp(colours[LASH_LINE], colours[EYE_SHADE], blurs[level]);
    colours[LID_RIM] = kkh_v3_lerp(colours[LID_RIM], colours[EYE_SHADE], blurs[level]);
    colours[MOUTH] = kkh_v3_lerp(colours[MOUTH], colours[UPPER_LIP], blurs[level]);
    const kkh_vec3 lightest = kkh_v3_max(kkh_v3_max(tone, colours[PALM]), colours[NAIL]);
    const kkh_vec3 material =
        kkh_v3_min(kkh_v3_scale(lightest, 1.0f / KKH_PLAIN_SKIN), kkh_v3(1.0f, 1.0f, 1.0f));
    const kkh_vec3 exact = under(material, tone);
    const kkh_vec3 plain = {roundf(exact.x), roundf(exact.y), roundf(exact.z)};
    uint32_t changes[PIGMENTS * (STEPS + 1)];
    for (size_t each = 0; each < PIGMENTS; each++) {
        const kkh_vec3 full = kkh_v3_sub(under(material, colours[each]), plain);
        for (int step = 0; step <= STEPS; step++)
            changes[each * (STEPS + 1) + (size_t)step] = pack_bytes(
                (int)full.x * step / STEPS, (int)full.y * step / STEPS, (int)full.z * step / STEPS);
    }
    const uint32_t ground = pack_bytes((int)plain.x, (int)plain.y, (int)plain.z) | 0xFF000000u;
    uint32_t *mixed = skin->mixed;
    for (uint32_t shade = 0; shade < SHADES; shade++) {
        const int light = 255 - (int)(shade * 240 / SHADES);
        *mixed++ = pack_bytes(light, light, light) | 0xFF000000u;
    }
    for (const dosage *each = skin->plan->dosages; each < skin->plan->dosages + skin->plan->dosage_count;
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

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    static const float tongue[3] = {0.70f, 0.37f, 0.38f};
    skin_part *skin = (skin_part *)part;
    if (!kkh_complexion_update(&skin->painted, look, paint))
        return;
    const kkh_skin_pictures *pictures = &skin->plan->pictures;
    const kkh_skin_age age = skin->painted.years < lined_from_years ? KKH_SKIN_SMOOTH : KKH_SKIN_LINED;
    const kkh_vec3 colour = mix_dosages(skin, wearer->options->lod);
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
    const void *plan = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build_plan, "", survey, &plan, error));
    skin_part skin = {.part = kkh_face_mesh_part(&(kkh_face_mesh){0}, "complexion", 1.0f), .plan = plan};
    skin.part.material.metallic_roughness_image = skin.part.material.occlusion_image =
        &skin.plan->pictures.sheen;
    skin.part.paint = paint;
    skin.part.replaces = NULL;
    skin.mixed = KKH_NEW_RAW(parts->arena, uint32_t, SHADES + (size_t)skin.plan->dosage_count);
    return skin.mixed ? kkh_face_add(parts, &skin, sizeof skin, error) : kkh_fail_memory(error);
}
