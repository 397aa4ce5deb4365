#include "skin/doses.h"

#include "pack/pack.h"

#include <string.h>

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
    shares[KKH_FLUSH] = 0.6f * kkh_patch(at, kkh_v3(40.0f, -29.0f, 10.0f), kkh_v3(36.0f, 33.0f, 42.0f)) +
                        0.5f * kkh_patch(at, kkh_v3(0.0f, -35.0f, 38.0f), kkh_v3(27.0f, 27.0f, 26.0f)) +
                        0.35f * kkh_patch(at, kkh_v3(0.0f, -98.0f, 22.0f), kkh_v3(26.0f, 20.0f, 26.0f)) +
                        0.65f * kkh_smoothstep(66.0f, 78.0f, fabsf(at.x)) *
                            kkh_smoothstep(16.0f, 4.0f, at.y) * kkh_smoothstep(-70.0f, -55.0f, at.y);
    shares[KKH_EYE_SHADE] = 0.75f * kkh_patch(at, kkh_v3(29.0f, 1.0f, 14.0f), kkh_v3(26.0f, 17.0f, 26.0f)) +
                            0.55f * kkh_patch(at, kkh_v3(18.0f, -6.0f, 14.0f), kkh_v3(15.0f, 13.0f, 16.0f));
    if (ring < KKH_COUNT_OF(upper_line))
        shares[KKH_LASH_LINE] = lashed * kkh_lerp(lower_line[ring], upper_line[ring], upper);
    shares[KKH_LID_RIM] = kkh_smoothstep(3.3f, 1.0f, site->lid_ring) * (1.0f - shares[KKH_LASH_LINE]);
    shares[KKH_EYE_SHADE] *= 1.0f - kkh_max(shares[KKH_LID_RIM], shares[KKH_LASH_LINE]);
    shares[KKH_MOUTH] = site->lip_ring > 0.0f ? kkh_smoothstep(3.0f, -0.5f, site->lip_ring) * 0.5f
                                              : kkh_lerp(0.6f, 1.0f, kkh_smoothstep(26.0f, 15.0f, at.z));
    shares[kkh_above_mouth(site, normal) ? KKH_UPPER_LIP : KKH_LOWER_LIP] =
        kkh_lip_share(site) * (1.0f - shares[KKH_MOUTH]);
    shares[KKH_BEARD] = beard_share(site);
}

static kkh_dosage strongest_doses(float *shares)
{
    kkh_dosage found = {{0}};
    float chosen[KKH_DOSES];
    float total = 0.0f;
    for (size_t dose = 0; dose < KKH_DOSES; dose++) {
        size_t best = 0;
        for (size_t each = 1; each < KKH_PIGMENTS; each++)
            best = shares[each] > shares[best] ? each : best;
        found.doses[dose] = (uint16_t)(best * (KKH_DOSE_STEPS + 1));
        chosen[dose] = kkh_clamp(shares[best], 0.0f, 1.0f);
        total += chosen[dose];
        shares[best] = 0.0f;
    }
    /* They never add up to more than one, so their mix cannot overflow a channel. */
    for (size_t dose = 0; dose < KKH_DOSES; dose++) {
        const int step = (int)(chosen[dose] / kkh_max(total, 1.0f) * (KKH_DOSE_STEPS + 0.01f));
        found.doses[dose] = step > 0 ? (uint16_t)(found.doses[dose] + step) : 0;
    }
    return found;
}

typedef struct planner {
    const kkh_face_survey *survey;
    kkh_vec3 elbow, knee; /* the points of the left ones */
    float *nipples;       /* for each of the body's vertices */
} planner;

static kkh_dosage dosage_at(const planner *work, uint32_t vertex)
{
    const kkh_site *site = kkh_site_of(work->survey, vertex);
    float shares[KKH_PIGMENTS] = {0.0f};
    if (site->at.y > -160.0f) {
        dose_face(work->survey, site, kkh_v3_at(work->survey->body->normals, vertex), shares);
        return strongest_doses(shares);
    }
    const float knuckle = kkh_min(fabsf(site->knuckles[0]), fabsf(site->knuckles[1]));
    const float joint = kkh_patch(site->at, work->elbow, kkh_v3(50.0f, 50.0f, 45.0f)) +
                        kkh_patch(site->at, work->knee, kkh_v3(60.0f, 75.0f, 60.0f)) +
                        kkh_smoothstep(11.0f, 2.0f, knuckle) * (1.0f - site->palm);
    shares[KKH_NAIL] = kkh_nail_share(site);
    shares[KKH_PALM] = site->palm * (1.0f - shares[KKH_NAIL]);
    shares[KKH_MELANIN] = 0.3f * joint + kkh_smoothstep(0.02f, 0.3f, work->nipples[vertex]);
    shares[KKH_FLUSH] = 0.45f * joint + 0.5f * kkh_smoothstep(7.0f, 2.0f, site->nail_ring) *
                                            (1.0f - shares[KKH_NAIL] - shares[KKH_PALM]);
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
static uint16_t number_dosage(kkh_dosage wanted, uint16_t *table, kkh_dosage *dosages, uint32_t *count)
{
    uint32_t slot =
        (wanted.doses[0] * 40503u + wanted.doses[1] * 9973u + wanted.doses[2] * 613u) & UINT16_MAX;
    while (table[slot] != 0 && memcmp(&dosages[table[slot] - 1], &wanted, sizeof wanted) != 0)
        slot = (slot + 1) & UINT16_MAX;
    if (table[slot] == 0) {
        dosages[(*count)++] = wanted;
        table[slot] = (uint16_t)*count;
    }
    return (uint16_t)(KKH_SHADES + table[slot] - 1);
}

static bool fill_plan(kkh_arena *arena, kkh_arena *scratch, const kkh_face_survey *survey,
                      kkh_skin_plan *plan)
{
    const kkh_body *body = survey->body;
    const planner work = {survey, beside_joint(survey, "lowerarm01.L", kkh_v3(8.0f, 0.0f, -35.0f)),
                          beside_joint(survey, "lowerleg01.L", kkh_v3(0.0f, 5.0f, 50.0f)),
                          KKH_NEW(scratch, float, body->vertex_count)};
    uint16_t *table = KKH_NEW(scratch, uint16_t, UINT16_MAX + 1);
    uint16_t *of_source = KKH_NEW(scratch, uint16_t, survey->pack->info.vertex_count);
    kkh_dosage *dosages = KKH_NEW_RAW(scratch, kkh_dosage, survey->skin_count);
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
        dosage_of[vertex] = (uint16_t)((KKH_SHADES - 1) * depth);
    }
    plan->dosage_of = dosage_of;
    plan->dosages = kkh_arena_copy(arena, dosages, plan->dosage_count, sizeof *dosages);
    return plan->dosages && kkh_skin_pictures_draw(arena, survey, &plan->pictures);
}

static kkh_status build_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_skin_plan *plan = KKH_NEW(arena, kkh_skin_plan, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool filled = plan && fill_plan(arena, &scratch, context, plan);
    kkh_arena_release(&scratch);
    *item = plan;
    return filled ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_skin_plan_get(kkh_cache *cache, const kkh_face_survey *survey, const kkh_skin_plan **plan,
                             kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, build_plan, "", survey, &item, error));
    *plan = item;
    return KKH_OK;
}
