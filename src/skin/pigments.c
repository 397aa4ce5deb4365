#include "skin/pigments.h"

#include "image/noise.h"
#include "pack/prepared.h"

#include <string.h>

/* In the survey's millimetres. */
static const kkh_skin_patch flushed[] = {{{40.0f, -29.0f, 10.0f}, {36.0f, 33.0f, 42.0f}, 0.6f},  /* cheek */
                                         {{0.0f, -35.0f, 38.0f}, {27.0f, 27.0f, 26.0f}, 0.5f},   /* nose */
                                         {{0.0f, -98.0f, 22.0f}, {26.0f, 20.0f, 26.0f}, 0.35f}}; /* chin */
static const float ear_flush = 0.65f;
static const kkh_skin_patch shaded[] = {
    {{29.0f, 1.0f, 14.0f}, {26.0f, 17.0f, 26.0f}, 0.75f},   /* socket */
    {{18.0f, -6.0f, 14.0f}, {15.0f, 13.0f, 16.0f}, 0.55f}}; /* inner corner */
static const kkh_skin_patch sunken[] = {
    {{28.0f, -15.0f, 14.0f}, {22.0f, 9.0f, 22.0f}, 0.8f},    /* under the eye */
    {{25.0f, -52.0f, 22.0f}, {9.0f, 22.0f, 22.0f}, 0.8f},    /* the fold from the nose */
    {{27.0f, -80.0f, 14.0f}, {9.0f, 20.0f, 22.0f}, 0.7f},    /* before the jowl */
    {{50.0f, -52.0f, -8.0f}, {20.0f, 26.0f, 30.0f}, 0.55f},  /* under the cheekbone */
    {{62.0f, 20.0f, -12.0f}, {18.0f, 26.0f, 28.0f}, 0.6f},   /* temple */
    {{0.0f, -125.0f, -20.0f}, {50.0f, 24.0f, 45.0f}, 0.5f}}; /* throat */
static const kkh_skin_patch weathered[] = {
    {{45.0f, 50.0f, -10.0f}, {70.0f, 70.0f, 90.0f}, 1.3f},  /* forehead and scalp */
    {{56.0f, -25.0f, -8.0f}, {32.0f, 48.0f, 50.0f}, 1.2f}}; /* cheek */
static const float spot_size = 6.5f, spot_threshold = 0.55f;
static const kkh_skin_patch beard_line_dip = {{36.0f, -52.0f, 12.0f}, {18.0f, 30.0f, 40.0f}, 6.0f};
static const kkh_skin_patch beard_gap = {
    {14.0f, -83.0f, 22.0f}, {12.0f, 10.0f, 20.0f}, 0.6f};                                /* under the lip */
static const kkh_vec3 elbow_point = {8.0f, 0.0f, -35.0f}, kneecap = {0.0f, 5.0f, 50.0f}; /* from the joints */
static const kkh_vec3 elbow_radii = {50.0f, 50.0f, 45.0f}, knee_radii = {60.0f, 75.0f, 60.0f};
static const float joint_melanin = 0.3f, joint_flush = 0.45f, fingertip_flush = 0.5f;
static const float neck_bottom = -160.0f;

static float beard_weight(const kkh_skin_coords *coords)
{
    const kkh_vec3 at = coords->at;
    const float cheek_line = kkh_lerp(-50.0f, -20.0f, kkh_smoothstep(38.0f, 72.0f, fabsf(at.x))) -
                             kkh_patches_weight(at, &beard_line_dip, 1);
    return kkh_smoothstep(cheek_line + 5.0f, cheek_line - (fabsf(at.x) < 22.0f ? 3.0f : 14.0f), at.y) *
           kkh_smoothstep(-142.0f, -112.0f, at.y) * kkh_smoothstep(-66.0f, -46.0f, at.z) *
           (1.0f - kkh_lip_weight(at.x, coords->lip_ring)) * kkh_smoothstep(-2.0f, 10.0f, coords->lip_ring) *
           (1.0f - kkh_patches_weight(at, &beard_gap, 1));
}

static void weigh_face(const kkh_skin_survey *survey, const kkh_skin_coords *coords, kkh_vec3 normal,
                       float *weights)
{
    static const float upper_line[] = {0.0f, 0.3f, 0.8f, 1.0f, 0.7f, 0.15f};
    static const float lower_line[] = {0.0f, 0.0f, 0.0f, 0.35f, 0.25f, 0.05f};
    const kkh_vec3 at = coords->at;
    const float upper = kkh_smoothstep(-0.8f, 0.8f, kkh_above_eye(survey, coords));
    const float lashed = kkh_smoothstep(-12.5f, -6.0f, fabsf(at.x) - survey->eye.x);
    const size_t ring = (size_t)coords->lid_ring;
    weights[KKH_FLUSH] = kkh_patches_weight(at, flushed, KKH_COUNT_OF(flushed)) +
                         ear_flush * kkh_smoothstep(66.0f, 78.0f, fabsf(at.x)) *
                             kkh_smoothstep(16.0f, 4.0f, at.y) * kkh_smoothstep(-70.0f, -55.0f, at.y);
    weights[KKH_EYE_SHADE] = kkh_patches_weight(at, shaded, KKH_COUNT_OF(shaded));
    if (ring < KKH_COUNT_OF(upper_line))
        weights[KKH_LASH_LINE] = lashed * kkh_lerp(lower_line[ring], upper_line[ring], upper);
    weights[KKH_LID_RIM] = kkh_smoothstep(3.3f, 1.0f, coords->lid_ring) * (1.0f - weights[KKH_LASH_LINE]);
    weights[KKH_EYE_SHADE] *= 1.0f - kkh_max(weights[KKH_LID_RIM], weights[KKH_LASH_LINE]);
    weights[KKH_MOUTH] = coords->lip_ring > 0.0f ? kkh_smoothstep(3.0f, -0.5f, coords->lip_ring) * 0.5f
                                                 : kkh_lerp(0.6f, 1.0f, kkh_smoothstep(26.0f, 15.0f, at.z));
    weights[kkh_above_mouth(coords, normal) ? KKH_UPPER_LIP : KKH_LOWER_LIP] =
        kkh_lip_weight(at.x, coords->lip_ring) * (1.0f - weights[KKH_MOUTH]);
    weights[KKH_BEARD] = beard_weight(coords);
    const float sun = kkh_min(kkh_patches_weight(at, weathered, KKH_COUNT_OF(weathered)), 1.0f);
    if (sun > 0.1f && coords->lid_ring > 6.0f)
        weights[KKH_SPOTTED] =
            sun * kkh_smoothstep(spot_threshold, 0.9f, kkh_noise3(kkh_v3_scale(at, 1.0f / spot_size)));
    weights[KKH_SUNKEN] =
        kkh_patches_weight(at, sunken, KKH_COUNT_OF(sunken)) * kkh_smoothstep(4.0f, 8.0f, coords->lip_ring);
}

static kkh_pigment_mix strongest_pigments(float *weights)
{
    kkh_pigment_mix found = {{0}};
    float chosen[KKH_MIX_PIGMENTS];
    float total = 0.0f;
    for (size_t slot = 0; slot < KKH_MIX_PIGMENTS; slot++) {
        size_t best = 0;
        for (size_t each = 1; each < KKH_PIGMENTS; each++)
            best = weights[each] > weights[best] ? each : best;
        found.weights[slot] = (uint16_t)(best * (KKH_WEIGHT_STEPS + 1));
        chosen[slot] = kkh_clamp(weights[best], 0.0f, 1.0f);
        total += chosen[slot];
        weights[best] = 0.0f;
    }
    /* They never add up to more than one, so their mix cannot overflow a channel. */
    for (size_t slot = 0; slot < KKH_MIX_PIGMENTS; slot++) {
        const int step = (int)(chosen[slot] / kkh_max(total, 1.0f) * (KKH_WEIGHT_STEPS + 0.01f));
        found.weights[slot] = step > 0 ? (uint16_t)(found.weights[slot] + step) : 0;
    }
    return found;
}

typedef struct mapper {
    const kkh_skin_survey *survey;
    kkh_vec3 elbow, knee; /* the points of the left ones */
    float *nipples;       /* for each of the body's vertices */
} mapper;

static kkh_pigment_mix mix_at(const mapper *work, uint32_t vertex)
{
    const kkh_skin_coords *coords = kkh_coords_of(work->survey, vertex);
    float weights[KKH_PIGMENTS] = {0.0f};
    if (coords->at.y > neck_bottom) {
        weigh_face(work->survey, coords, kkh_v3_at(work->survey->body->normals, vertex), weights);
        return strongest_pigments(weights);
    }
    const float knuckle = kkh_min(fabsf(coords->knuckles[0]), fabsf(coords->knuckles[1]));
    const float joint = kkh_patch_weight(coords->at, work->elbow, elbow_radii) +
                        kkh_patch_weight(coords->at, work->knee, knee_radii) +
                        kkh_smoothstep(11.0f, 2.0f, knuckle) * (1.0f - coords->palm);
    weights[KKH_NAIL] = kkh_nail_weight(coords);
    weights[KKH_PALM] = coords->palm * (1.0f - weights[KKH_NAIL]);
    weights[KKH_MELANIN] = joint_melanin * joint + kkh_smoothstep(0.02f, 0.3f, work->nipples[vertex]);
    weights[KKH_FLUSH] = joint_flush * joint + fingertip_flush *
                                                   kkh_smoothstep(7.0f, 2.0f, coords->nail_ring) *
                                                   (1.0f - weights[KKH_NAIL] - weights[KKH_PALM]);
    return strongest_pigments(weights);
}

/* Finds it among those so far by an open hash table, or adds it. */
static uint16_t number_mix(kkh_pigment_mix wanted, uint16_t *table, kkh_pigment_mix *mixes, uint32_t *count)
{
    uint32_t slot =
        (wanted.weights[0] * 40503u + wanted.weights[1] * 9973u + wanted.weights[2] * 613u) & UINT16_MAX;
    while (table[slot] != 0 && memcmp(&mixes[table[slot] - 1], &wanted, sizeof wanted) != 0)
        slot = (slot + 1) & UINT16_MAX;
    if (table[slot] == 0) {
        mixes[(*count)++] = wanted;
        table[slot] = (uint16_t)*count;
    }
    return (uint16_t)(KKH_SHADES + table[slot] - 1);
}

static bool fill_map(kkh_arena *arena, kkh_arena *scratch, const kkh_skin_survey *survey,
                     kkh_pigment_map *map)
{
    const kkh_body *body = survey->body;
    const mapper work = {survey, kkh_v3_add(kkh_survey_joint(survey, "lowerarm01.L"), elbow_point),
                         kkh_v3_add(kkh_survey_joint(survey, "lowerleg01.L"), kneecap),
                         KKH_NEW(scratch, float, body->vertex_count)};
    uint16_t *table = KKH_NEW(scratch, uint16_t, UINT16_MAX + 1);
    uint16_t *of_source = KKH_NEW(scratch, uint16_t, survey->pack->info.vertex_count);
    kkh_pigment_mix *mixes = KKH_NEW_RAW(scratch, kkh_pigment_mix, survey->skin_count);
    uint16_t *mix_of = KKH_NEW_RAW(arena, uint16_t, body->vertex_count);
    if (scratch->failed || !mix_of)
        return false;
    const kkh_region *nipples = kkh_body_find_region(body, "nipples");
    for (uint32_t at = 0; nipples && at < nipples->count; at++)
        work.nipples[nipples->vertices[at]] = nipples->values[at];
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++)
        of_source[body->source_vertex[*vertex]] =
            number_mix(mix_at(&work, *vertex), table, mixes, &map->mix_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        mix_of[vertex] = of_source[body->source_vertex[vertex]];
    const kkh_surface *tongue = &body->surfaces[KKH_GROUP_TONGUE];
    for (uint32_t at = 0; at < tongue->index_count; at++) {
        const uint32_t vertex = body->indices[tongue->first_index + at];
        const float depth = kkh_smoothstep(12.0f, -38.0f, kkh_coords_of(survey, vertex)->at.z);
        mix_of[vertex] = (uint16_t)((KKH_SHADES - 1) * depth);
    }
    map->mix_of = mix_of;
    map->mixes = kkh_arena_copy(arena, mixes, map->mix_count, sizeof *mixes);
    return map->mixes != NULL;
}

typedef struct stored_map {
    kkh_arena *arena;
    const kkh_skin_survey *survey;
    kkh_pigment_map *map;
} stored_map;

static void archive_map(kkh_archive *archive, void *object)
{
    const stored_map *stored = object;
    kkh_pigment_map *map = stored->map;
    const uint32_t count = stored->survey->body->vertex_count;
    kkh_archive_count(archive, &map->mix_count, stored->survey->skin_count);
    kkh_pigment_mix *mixes =
        kkh_archive_array(archive, stored->arena, map->mixes, map->mix_count, sizeof *mixes);
    kkh_archive_shorts(archive, (uint16_t *)mixes, (size_t)KKH_MIX_PIGMENTS * map->mix_count,
                       KKH_PIGMENTS * (KKH_WEIGHT_STEPS + 1));
    uint16_t *mix_of = kkh_archive_array(archive, stored->arena, map->mix_of, count, sizeof *mix_of);
    kkh_archive_shorts(archive, mix_of, count, KKH_SHADES + map->mix_count);
    map->mixes = mixes;
    map->mix_of = mix_of;
}

static kkh_status build_map(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    static const char name[] = "pigments";
    stored_map stored = {arena, context, KKH_NEW(arena, kkh_pigment_map, 1)};
    *item = stored.map;
    if (!stored.map)
        return kkh_fail_memory(error);
    bool found = false;
    KKH_TRY(kkh_prepared_read(stored.survey->pack, name, archive_map, &stored, &found, error));
    if (found)
        return KKH_OK;
    *stored.map = (kkh_pigment_map){0};
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool filled = fill_map(arena, &scratch, stored.survey, stored.map);
    kkh_arena_release(&scratch);
    if (filled)
        kkh_prepared_record(stored.survey->pack, name, 0, archive_map, &stored);
    return filled ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_pigment_map_get(kkh_cache *cache, const kkh_skin_survey *survey, const kkh_pigment_map **map,
                               kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, build_map, "", survey, &item, error));
    *map = item;
    return KKH_OK;
}
