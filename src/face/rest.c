/* Lengths are in the survey's millimetres. */
#include "face/rest.h"

#include "base/error.h"

#include <kkhuman/look.h>

#include <string.h>

enum {
    MOST_POINTS = 4096,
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

static const float sag_starts = 45.0f, sag_ends = 90.0f; /* years */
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

typedef struct rest_point {
    uint32_t point, vertex;
    kkh_vec3 eased, aged;
    kkh_vec3 lid; /* for each unit that its eye closes */
    float lip;    /* how far it rises for each unit of the gap */
    float past_station;
    uint16_t station, side;
} rest_point;

/* Points that face each other across the mouth or an eye. */
typedef struct facing_pair {
    uint32_t upper, lower;
    uint32_t station;
} facing_pair;

typedef struct kkh_rest_plan {
    uint32_t count;
    uint32_t young_count; /* the first so many; the rest move only with age */
    rest_point *points;
    facing_pair lids[2];
    float lid_spacing; /* between the two lower points */
    uint32_t lip_pair_count;
    facing_pair lip_pairs[MOST_LIP_PAIRS];
} kkh_rest_plan;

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

static rest_point plan_point(const kkh_skin_survey *survey, uint32_t vertex, const kkh_skin_coords *coords,
                             bool is_upper)
{
    const kkh_vec3 at = coords->at;
    const float station = station_at(at.x);
    rest_point it = {.point = survey->point_of[vertex],
                     .vertex = vertex,
                     .eased = pushed(at, &mouth_corner),
                     .lid = lid_move(survey, coords),
                     .past_station = station - floorf(station),
                     .station = (uint16_t)station,
                     .side = at.x < 0.0f};
    it.lip = (is_upper ? -upper_lip_share : 1.0f - upper_lip_share) *
             kkh_smoothstep(11.0f, 5.0f, coords->lip_ring) *
             kkh_smoothstep(mouth_reach + 1.0f, mouth_reach - 5.0f, fabsf(at.x)) *
             kkh_smoothstep(8.0f, 16.0f, at.z);
    /* The edges of the lids stay on the eyeball. */
    const float loose = kkh_smoothstep(4.0f, 8.0f, coords->lid_ring);
    for (const push *sag = sags; sag < sags + KKH_COUNT_OF(sags); sag++)
        it.aged = kkh_v3_add_scaled(it.aged, pushed(at, sag), loose);
    return it;
}

/* Those that move on the young fill the list from its start, and the others from its end. */
static void add_point(kkh_rest_plan *plan, rest_point it)
{
    const float least = 0.03f;
    if (plan->count == MOST_POINTS)
        return;
    if (kkh_v3_length(it.eased) + kkh_v3_length(it.lid) + fabsf(it.lip) > least) {
        plan->points[plan->young_count++] = it;
        plan->count++;
    } else if (kkh_v3_length(it.aged) > 4.0f * least) {
        plan->points[MOST_POINTS - (++plan->count - plan->young_count)] = it;
    }
}

/* MakeHuman's own lashes are fitted to these. */
static void add_lash_helpers(const kkh_skin_survey *survey, kkh_rest_plan *plan)
{
    static const char *const groups[] = {"helper-l-eyelashes-1", "helper-l-eyelashes-2",
                                         "helper-r-eyelashes-1", "helper-r-eyelashes-2"};
    for (size_t group = 0; group < KKH_COUNT_OF(groups); group++) {
        uint32_t vertices[MOST_LASH_VERTICES];
        for (uint32_t at = kkh_group_vertices(survey->pack, groups[group], vertices, MOST_LASH_VERTICES);
             at-- > 0;) {
            const kkh_skin_coords coords = {
                .at = kkh_survey_place(survey, kkh_point_at(survey->points, survey->point_of[vertices[at]])),
                .lip_ring = KKH_FAR_RING};
            add_point(plan, plan_point(survey, vertices[at], &coords, true));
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

static void plan_skin(const kkh_skin_survey *survey, kkh_rest_plan *plan)
{
    uint32_t lips[2 * MOST_LIP_PAIRS];
    uint32_t lip_count = 0;
    float off_middle[2][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, *vertex);
        if (coords->at.y < face_bottom || coords->at.z < face_back)
            continue;
        add_point(plan, plan_point(survey, survey->body->source_vertex[*vertex], coords,
                                   is_upper_lip(survey, *vertex)));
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

static float lid_spacing(const kkh_rest_plan *plan, const float *points)
{
    return kkh_v3_distance(kkh_point_at(points, plan->lids[0].lower),
                           kkh_point_at(points, plan->lids[1].lower));
}

static kkh_status build_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_skin_survey *survey = context;
    kkh_rest_plan *plan = KKH_NEW(arena, kkh_rest_plan, 1);
    rest_point *points = KKH_NEW_RAW(arena, rest_point, MOST_POINTS);
    if (!plan || !points)
        return kkh_fail_memory(error);
    plan->points = points;
    plan_skin(survey, plan);
    add_lash_helpers(survey, plan);
    const size_t old_count = plan->count - plan->young_count;
    memmove(points + plan->young_count, points + MOST_POINTS - old_count, old_count * sizeof *points);
    plan->points = kkh_arena_copy(arena, points, plan->count, sizeof *points);
    kkh_arena_free(arena, points);
    if (!plan->points)
        return kkh_fail_memory(error);
    plan->lid_spacing = kkh_max(lid_spacing(plan, survey->points) / survey->millimetre, 1.0f);
    *item = plan;
    return KKH_OK;
}

kkh_status kkh_face_rest_prepare(kkh_arena *arena, const kkh_wearer *wearer, kkh_face_rest *rest,
                                 kkh_error *error)
{
    const kkh_skin_survey *survey = NULL;
    const void *item = NULL;
    KKH_TRY(kkh_skin_survey_get(wearer, &survey, error));
    if (!survey)
        return KKH_OK;
    KKH_TRY(kkh_cache_get(wearer->pack->cache, build_plan, "", survey, &item, error));
    const kkh_rest_plan *plan = item;
    rest->unsettled = KKH_NEW_RAW(arena, kkh_vec3, plan->count);
    if (!rest->unsettled)
        return kkh_fail_memory(error);
    rest->plan = plan;
    return KKH_OK;
}

void kkh_face_unsettle(const kkh_face_rest *rest, kkh_shape *shape)
{
    for (size_t at = 0; at < rest->settled_count; at++)
        kkh_v3_put(shape->points + 4 * (size_t)rest->plan->points[at].point, 0, rest->unsettled[at]);
}

void kkh_face_unsettle_vertices(const kkh_face_rest *rest, float *xyz)
{
    for (size_t at = 0; at < rest->settled_count; at++)
        kkh_v3_put(xyz, rest->plan->points[at].vertex, rest->unsettled[at]);
}

static float gap_of(const facing_pair *pair, const float *points)
{
    return kkh_point_at(points, pair->upper).y - kkh_point_at(points, pair->lower).y;
}

static kkh_rest_amounts measure(const kkh_rest_plan *plan, const kkh_shape *shape)
{
    const uint32_t age = shape->plan->pack->macro_sliders[KKH_MACRO_AGE];
    const float years = age == KKH_NONE ? 0.0f : kkh_age_to_years(shape->values[age]);
    const float aged = kkh_clamp((years - sag_starts) / (sag_ends - sag_starts), 0.0f, 1.0f);
    kkh_rest_amounts found = {.millimetre = lid_spacing(plan, shape->points) / plan->lid_spacing,
                              .aged = aged * aged};
    found.lip_millimetre = roundf(found.millimetre * 8000.0f) / 8000.0f;
    for (size_t side = 0; side < 2; side++)
        found.lid_drops[side] =
            lid_easing *
            kkh_max(gap_of(&plan->lids[side], shape->points) - easy_opening * found.millimetre, 0.0f);
    float *gaps = found.lip_gaps;
    for (size_t at = 0; at < KKH_LIP_STATIONS; at++)
        gaps[at] = INFINITY;
    for (const facing_pair *pair = plan->lip_pairs; pair < plan->lip_pairs + plan->lip_pair_count; pair++)
        gaps[pair->station] = kkh_min(gaps[pair->station], gap_of(pair, shape->points));
    for (size_t at = 0; at < KKH_LIP_STATIONS; at++)
        gaps[at] = gaps[at] == INFINITY ? 0.0f : kkh_max(gaps[at] + lip_press * found.lip_millimetre, 0.0f);
    return found;
}

/* Only the points whose offsets change are marked, since clothes are fitted again when the lips' blocks move.
 */
static void mark_changes(const kkh_face_rest *rest, const kkh_rest_amounts *now, uint32_t count,
                         kkh_shape *shape)
{
    const kkh_rest_amounts *old = &rest->amounts;
    const bool all = rest->settled_count != count || now->aged != old->aged ||
                     now->lip_millimetre != old->lip_millimetre ||
                     (now->aged > 0.0f && now->millimetre != old->millimetre);
    bool lips = false;
    for (size_t at = 0; at < KKH_LIP_STATIONS; at++)
        lips |= now->lip_gaps[at] != old->lip_gaps[at];
    for (size_t at = 0; at < count || at < rest->settled_count; at++) {
        const rest_point *it = &rest->plan->points[at];
        const bool is_lid = it->lid.x != 0.0f || it->lid.y != 0.0f || it->lid.z != 0.0f;
        if (all || (lips && it->lip != 0.0f) ||
            (is_lid && now->lid_drops[it->side] != old->lid_drops[it->side]))
            kkh_bit_set(shape->moved_bits, it->point / KKH_BLOCK);
    }
}

bool kkh_face_settle(kkh_face_rest *rest, kkh_shape *shape)
{
    const kkh_rest_plan *plan = rest->plan;
    if (!plan)
        return false;
    const kkh_rest_amounts now = measure(plan, shape);
    const bool differs = memcmp((const void *)&now, (const void *)&rest->amounts, sizeof now) != 0;
    const uint32_t count = now.aged > 0.0f ? plan->count : plan->young_count;
    if (differs && shape->moved)
        mark_changes(rest, &now, count, shape);
    for (size_t at = 0; at < count; at++) {
        const rest_point *it = &plan->points[at];
        kkh_vec3 offset = kkh_v3_add_scaled(kkh_v3_scale(it->eased, now.lip_millimetre), it->aged,
                                            now.aged * now.millimetre);
        offset = kkh_v3_add_scaled(offset, it->lid, now.lid_drops[it->side]);
        offset.y +=
            it->lip * kkh_lerp(now.lip_gaps[it->station], now.lip_gaps[it->station + 1], it->past_station);
        rest->unsettled[at] = kkh_point_at(shape->points, it->point);
        kkh_v3_put(shape->points + 4 * (size_t)it->point, 0, kkh_v3_add(rest->unsettled[at], offset));
    }
    rest->settled_count = count;
    rest->amounts = now;
    return differs;
}
