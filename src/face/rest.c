/* Lengths are in the survey's millimetres. */
#include "face/rest.h"

#include "base/error.h"
#include "shape/correctives.h"

#include <kkhuman/look.h>

enum {
    MOST_POINTS = 4096,
    MOST_OFFSETS = 2 * MOST_POINTS,
    MOST_LIP_PAIRS = 192,
    MOST_LASH_VERTICES = 128,
    MARGIN_RING = 2, /* of the lids, where they meet the eyeball */
    FIRST_TOUCHING_RING = 2,
    LAST_TOUCHING_RING = 5 /* of the lips */
};

static const float mouth_reach = 24.0f;    /* from its middle to the last station */
static const float upper_lip_share = 0.4f; /* of closing the gap */
static const float lip_press = 0.35f;

/* Lids close this share of what they are open beyond an easy width, and the lower one does a little of it. */
static const float easy_opening = 6.0f, lid_easing = 0.6f, lower_lid_share = 0.22f;
static const float lid_half_width = 15.5f;

static const float sag_starts = 45.0f, sag_ends = 90.0f;    /* years */
static const float least_push = 0.06f, least_share = 0.01f; /* that are worth an offset */
static const float face_bottom = -160.0f, face_back = -70.0f;

/* Skin that moves as one, on both sides of the face. */
typedef struct push {
    kkh_vec3 centre, radii, by;
} push;

static const push mouth_corner = {{24.0f, -67.0f, 16.0f}, {15.0f, 13.0f, 22.0f}, {0.3f, 1.1f, 0.0f}};

static const push sags[] = {
    {{43.0f, -88.0f, -6.0f}, {24.0f, 28.0f, 34.0f}, {2.6f, -5.0f, 1.2f}},    /* jowl */
    {{33.0f, -50.0f, 18.0f}, {13.0f, 22.0f, 20.0f}, {-0.5f, -2.4f, 2.0f}},   /* over the fold from the nose */
    {{54.0f, -50.0f, -10.0f}, {20.0f, 24.0f, 28.0f}, {-3.6f, -1.0f, -1.5f}}, /* under the cheekbone */
    {{31.0f, -12.0f, 14.0f}, {17.0f, 6.5f, 16.0f}, {0.0f, -1.0f, 1.5f}},     /* the bag under the eye */
    {{27.0f, -21.0f, 16.0f}, {20.0f, 7.0f, 16.0f}, {0.0f, -0.6f, -1.6f}},    /* the trough under that */
    {{44.0f, 14.0f, 8.0f}, {20.0f, 13.0f, 24.0f}, {0.0f, -3.0f, 0.4f}},      /* the brow's outer end */
    {{64.0f, 22.0f, -16.0f}, {16.0f, 24.0f, 26.0f}, {-2.6f, 0.0f, 0.0f}},    /* temple */
    {{0.0f, -36.0f, 44.0f}, {20.0f, 17.0f, 20.0f}, {0.0f, -2.2f, 0.8f}},     /* the nose's tip */
    {{0.0f, -67.0f, 32.0f}, {28.0f, 16.0f, 15.0f}, {0.0f, -0.8f, -2.0f}},    /* lips */
    {{0.0f, -120.0f, -22.0f}, {24.0f, 28.0f, 36.0f}, {0.0f, -5.0f, 3.5f}}};  /* throat */

enum morph {
    MORPH_CORNERS, /* of the mouth */
    MORPH_AGE,
    MORPH_LIDS,                 /* one for each eye, by the length that it closes */
    MORPH_LIPS = MORPH_LIDS + 2 /* one for each station, by the gap there */
};

/* Points that face each other across the mouth or an eye. */
typedef struct facing_pair {
    uint32_t upper, lower;
    uint32_t station;
} facing_pair;

typedef struct kkh_rest_plan {
    kkh_correctives morphs;
    uint32_t vertex_count;
    uint32_t *vertices; /* of the pack, that any of them moves */
    facing_pair lids[2];
    float lid_spacing; /* between the two lower points */
    uint32_t lip_pair_count;
    facing_pair lip_pairs[MOST_LIP_PAIRS];
} kkh_rest_plan;

typedef struct planner {
    const kkh_skin_survey *survey;
    kkh_rest_plan *plan;
    uint32_t offset_count;
    kkh_corrective_offset *offsets;
    uint64_t *planned; /* a bit for each point */
} planner;

static kkh_vec3 pushed(kkh_vec3 at, const push *by)
{
    const kkh_vec3 offset = kkh_v3_scale(by->by, kkh_patch_weight(at, by->centre, by->radii));
    return kkh_v3(at.x < 0.0f ? -offset.x : offset.x, offset.y, offset.z);
}

static float station_at(float x)
{
    return kkh_clamp(0.5f + 0.5f * x / mouth_reach, 0.0f, 0.9999f) * (KKH_LIP_STATIONS - 1);
}

/* A lid turns about the eyeball, most in its middle. */
static kkh_vec3 lid_move(const kkh_skin_survey *survey, const kkh_skin_coords *coords)
{
    const float across = (fabsf(coords->at.x) - survey->eye.x) / lid_half_width;
    const float upper = kkh_smoothstep(-1.5f, 1.5f, kkh_above_eye(survey, coords));
    const float weight = kkh_max(1.0f - across * across, 0.0f) *
                         kkh_smoothstep(9.0f, 3.5f, coords->lid_ring) *
                         kkh_smoothstep(2.0f, 8.0f, coords->at.z);
    return kkh_v3_scale(kkh_v3_unit(kkh_v3(0.0f, -coords->at.z, coords->at.y)),
                        weight * (upper - lower_lid_share));
}

static bool is_upper_lip(const kkh_skin_survey *survey, uint32_t vertex)
{
    return kkh_above_mouth(kkh_coords_of(survey, vertex), kkh_v3_at(survey->body->normals, vertex));
}

static void add_offset(planner *work, uint32_t point, uint32_t morph, kkh_vec3 offset, float least)
{
    if (kkh_v3_length(offset) > least && work->offset_count < MOST_OFFSETS)
        work->offsets[work->offset_count++] = (kkh_corrective_offset){point, morph, offset};
}

static void plan_vertex(planner *work, uint32_t vertex, const kkh_skin_coords *coords, bool is_upper)
{
    const uint32_t point = work->survey->point_of[vertex], first = work->offset_count;
    if (kkh_bit_test(work->planned, point) || work->plan->vertex_count == MOST_POINTS)
        return;
    kkh_bit_set(work->planned, point);
    const kkh_vec3 at = coords->at;
    add_offset(work, point, MORPH_CORNERS, pushed(at, &mouth_corner), least_push);
    add_offset(work, point, at.x < 0.0f ? MORPH_LIDS + 1 : MORPH_LIDS, lid_move(work->survey, coords),
               least_share);

    const float lip = (is_upper ? -upper_lip_share : 1.0f - upper_lip_share) *
                      kkh_smoothstep(11.0f, 5.0f, coords->lip_ring) *
                      kkh_smoothstep(mouth_reach + 1.0f, mouth_reach - 5.0f, fabsf(at.x)) *
                      kkh_smoothstep(8.0f, 16.0f, at.z);
    const uint32_t station = (uint32_t)station_at(at.x);
    const float past = station_at(at.x) - (float)station;
    add_offset(work, point, MORPH_LIPS + station, kkh_v3(0.0f, lip * (1.0f - past), 0.0f), least_share);
    add_offset(work, point, MORPH_LIPS + station + 1, kkh_v3(0.0f, lip * past, 0.0f), least_share);

    /* The edges of the lids stay on the eyeball. */
    const float loose = kkh_smoothstep(4.0f, 8.0f, coords->lid_ring);
    kkh_vec3 aged = {0.0f, 0.0f, 0.0f};
    for (const push *sag = sags; sag < sags + KKH_COUNT_OF(sags); sag++)
        aged = kkh_v3_add_scaled(aged, pushed(at, sag), loose);
    add_offset(work, point, MORPH_AGE, aged, least_push);
    if (work->offset_count > first)
        work->plan->vertices[work->plan->vertex_count++] = vertex;
}

/* MakeHuman's own lashes are fitted to these. */
static void add_lash_helpers(planner *work)
{
    const kkh_skin_survey *survey = work->survey;
    static const char *const groups[] = {"helper-l-eyelashes-1", "helper-l-eyelashes-2",
                                         "helper-r-eyelashes-1", "helper-r-eyelashes-2"};
    for (size_t group = 0; group < KKH_COUNT_OF(groups); group++) {
        uint32_t vertices[MOST_LASH_VERTICES];
        for (uint32_t at = kkh_group_vertices(survey->pack, groups[group], vertices, MOST_LASH_VERTICES);
             at-- > 0;) {
            const kkh_skin_coords coords = {
                .at = kkh_survey_place(survey, kkh_point_at(survey->points, survey->point_of[vertices[at]])),
                .lip_ring = KKH_FAR_RING};
            plan_vertex(work, vertices[at], &coords, true);
        }
    }
}

static uint32_t point_of(const kkh_skin_survey *survey, uint32_t body_vertex)
{
    return survey->point_of[survey->body->source_vertex[body_vertex]];
}

/* Pairs each of the upper lip's vertices with the nearest of the lower's in the same ring. */
static void pair_lips(const kkh_skin_survey *survey, const uint32_t *vertices, uint32_t count,
                      kkh_rest_plan *plan)
{
    for (const uint32_t *upper = vertices; upper < vertices + count; upper++) {
        const kkh_skin_coords *from = kkh_coords_of(survey, *upper);
        facing_pair pair = {point_of(survey, *upper), KKH_NONE, (uint32_t)(station_at(from->at.x) + 0.5f)};
        float least = INFINITY;
        for (const uint32_t *lower = vertices; is_upper_lip(survey, *upper) && lower < vertices + count;
             lower++) {
            const kkh_skin_coords *to = kkh_coords_of(survey, *lower);
            if (to->lip_ring != from->lip_ring || fabsf(to->at.x - from->at.x) >= least ||
                is_upper_lip(survey, *lower))
                continue;
            least = fabsf(to->at.x - from->at.x);
            pair.lower = point_of(survey, *lower);
        }
        if (pair.lower != KKH_NONE && plan->lip_pair_count < MOST_LIP_PAIRS)
            plan->lip_pairs[plan->lip_pair_count++] = pair;
    }
}

static void plan_skin(planner *work)
{
    const kkh_skin_survey *survey = work->survey;
    kkh_rest_plan *plan = work->plan;
    uint32_t lips[2 * MOST_LIP_PAIRS];
    uint32_t lip_count = 0;
    float off_middle[2][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, *vertex);
        if (coords->at.y < face_bottom || coords->at.z < face_back)
            continue;
        plan_vertex(work, survey->body->source_vertex[*vertex], coords, is_upper_lip(survey, *vertex));
        if (coords->lip_ring >= FIRST_TOUCHING_RING && coords->lip_ring <= LAST_TOUCHING_RING &&
            lip_count < KKH_COUNT_OF(lips))
            lips[lip_count++] = *vertex;
        const size_t side = coords->at.x<0.0f, is_upper = kkh_above_eye(survey, coords)> 0.0f;
        const float off = fabsf(fabsf(coords->at.x) - survey->eye.x);
        if (coords->lid_ring == MARGIN_RING && off < off_middle[side][is_upper]) {
            off_middle[side][is_upper] = off;
            *(is_upper ? &plan->lids[side].upper : &plan->lids[side].lower) = point_of(survey, *vertex);
        }
    }
    pair_lips(survey, lips, lip_count, plan);
}

static kkh_status build_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_skin_survey *survey = context;
    kkh_rest_plan *plan = KKH_NEW(arena, kkh_rest_plan, 1);
    uint32_t *vertices = KKH_NEW_RAW(arena, uint32_t, MOST_POINTS);
    planner work = {survey, plan, 0, KKH_NEW_RAW(arena, kkh_corrective_offset, MOST_OFFSETS),
                    KKH_NEW(arena, uint64_t, (size_t)KKH_POINT_WORDS * KKH_BLOCK)};
    if (!plan || !vertices || !work.offsets || !work.planned)
        return kkh_fail_memory(error);
    plan->vertices = vertices;
    plan_skin(&work);
    add_lash_helpers(&work);
    if (!kkh_correctives_build(arena, work.offsets, work.offset_count, KKH_REST_MORPHS, &plan->morphs))
        return kkh_fail_memory(error);
    kkh_arena_free(arena, work.offsets);
    kkh_arena_free(arena, work.planned);
    const float spacing = kkh_v3_distance(kkh_point_at(survey->points, plan->lids[0].lower),
                                          kkh_point_at(survey->points, plan->lids[1].lower));
    plan->lid_spacing = kkh_max(spacing / survey->millimetre, 1.0f);
    *item = plan;
    return KKH_OK;
}

kkh_status kkh_face_rest_prepare(const kkh_wearer *wearer, kkh_face_rest *rest, kkh_error *error)
{
    const kkh_skin_survey *survey = NULL;
    const void *item = NULL;
    KKH_TRY(kkh_skin_survey_get(wearer, &survey, error));
    if (!survey)
        return KKH_OK;
    KKH_TRY(kkh_cache_get(wearer->pack->cache, build_plan, "", survey, &item, error));
    rest->plan = item;
    return KKH_OK;
}

static float gap_of(const facing_pair *pair, const kkh_shape *shape)
{
    return kkh_shape_summed_point(shape, pair->upper).y - kkh_shape_summed_point(shape, pair->lower).y;
}

static void measure(const kkh_rest_plan *plan, const kkh_shape *shape, float weights[KKH_REST_MORPHS])
{
    const uint32_t age = shape->plan->pack->macro_sliders[KKH_MACRO_AGE];
    const float years = age == KKH_NONE ? 0.0f : kkh_age_to_years(shape->values[age]);
    const float aged = kkh_clamp((years - sag_starts) / (sag_ends - sag_starts), 0.0f, 1.0f);
    const float millimetre = kkh_v3_distance(kkh_shape_summed_point(shape, plan->lids[0].lower),
                                             kkh_shape_summed_point(shape, plan->lids[1].lower)) /
                             plan->lid_spacing;
    /* In steps, so that an eye's slider leaves the mouth alone. */
    const float coarse_millimetre = roundf(millimetre * 8000.0f) / 8000.0f;
    weights[MORPH_CORNERS] = coarse_millimetre;
    weights[MORPH_AGE] = aged * aged * millimetre;
    for (size_t side = 0; side < 2; side++)
        weights[MORPH_LIDS + side] =
            lid_easing * kkh_max(gap_of(&plan->lids[side], shape) - easy_opening * millimetre, 0.0f);
    float *gaps = weights + MORPH_LIPS;
    for (size_t at = 0; at < KKH_LIP_STATIONS; at++)
        gaps[at] = INFINITY;
    for (const facing_pair *pair = plan->lip_pairs; pair < plan->lip_pairs + plan->lip_pair_count; pair++)
        gaps[pair->station] = kkh_min(gaps[pair->station], gap_of(pair, shape));
    for (size_t at = 0; at < KKH_LIP_STATIONS; at++)
        gaps[at] = gaps[at] == INFINITY ? 0.0f : kkh_max(gaps[at] + lip_press * coarse_millimetre, 0.0f);
}

bool kkh_face_rest_reweigh(kkh_face_rest *rest, kkh_shape *shape)
{
    if (!rest->plan)
        return false;
    float wanted[KKH_REST_MORPHS];
    measure(rest->plan, shape, wanted);
    return kkh_correctives_reweigh(&rest->plan->morphs, wanted, rest->weights, shape);
}

void kkh_face_rest_add(const kkh_face_rest *rest, kkh_shape *shape)
{
    if (rest->plan)
        kkh_correctives_add(&rest->plan->morphs, rest->weights, shape);
}

void kkh_face_unsettle_vertices(const kkh_face_rest *rest, const kkh_shape *shape, float *xyz)
{
    for (size_t at = 0; rest->plan && at < rest->plan->vertex_count; at++) {
        const uint32_t vertex = rest->plan->vertices[at];
        kkh_vec3 summed = kkh_shape_summed_point(shape, shape->plan->point_of[vertex]);
        summed.y -= shape->floor;
        kkh_v3_put(xyz, vertex, summed);
    }
}
