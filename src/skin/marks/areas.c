#include "skin/marks/areas.h"

#include "base/text.h"
#include "pack/pack.h"

enum {
    MOST_BONE_NAMES = 5,
    MOST_LID_EDGES = 128,
    LASH_RING = 3
};

/* The face ends at the ears and under the jaw, and the linings of the mouth and the sockets are left out. */
static const float face_back = -62.0f, face_bottom = -135.0f;
static const float lid_reach = 24.0f, lid_stretch = 1.6f; /* the eye is about that much wider than high */

static const struct {
    float margin;
    float radius;                       /* of the cylinder that x goes round; 0 for a flat area */
    const char *bones[MOST_BONE_NAMES]; /* how the names of those that move it start */
    const char *top, *bottom;           /* the joints at its ends, with its origin midway */
    kkh_vec3 front;                     /* about where x is 0 */
} areas[KKH_MARK_AREAS] = {
    [KKH_ON_FACE] = {.margin = 26.0f},
    [KKH_ON_LIPS] = {.margin = 8.0f},
    [KKH_ON_EYELID] = {.margin = 12.0f, .radius = 11.46f}, /* 5 degrees to a millimetre */
    [KKH_ON_HAND] = {.margin = 30.0f, .bones = {"wrist", "metacarpal", "finger"}},
    [KKH_ON_NECK] = {45.0f, 52.0f, {"neck", "head", "spine01"}, "head", "neck01", {0.0f, 0.0f, 1.0f}},
    [KKH_ON_CHEST] =
        {70.0f, 0.0f, {"spine", "clavicle", "breast", "shoulder", "neck"}, "neck01", "neck01", {0, 0, 1.0f}},
    [KKH_ON_BACK] =
        {70.0f, 0.0f, {"spine", "clavicle", "shoulder", "neck"}, "neck01", "neck01", {0, 0, -1.0f}},
    [KKH_ON_UPPER_ARM] =
        {70.0f, 44.0f, {"upperarm", "shoulder", "lowerarm"}, "upperarm01.L", "lowerarm01.L", {1.0f, 1.0f, 0}},
    [KKH_ON_FOREARM] =
        {70.0f, 33.0f, {"upperarm", "lowerarm", "wrist"}, "lowerarm01.L", "wrist.L", {1.0f, 1.0f, 0}},
    [KKH_ON_THIGH] = {80.0f, 75.0f, {"upperleg", "lowerleg"}, "upperleg01.L", "lowerleg01.L", {1.0f, 0, 0}},
    [KKH_ON_SHIN] = {70.0f, 46.0f, {"upperleg", "lowerleg", "foot"}, "lowerleg01.L", "foot.L", {1.0f, 0, 0}}};

static const kkh_area_point off_area = {KKH_OFF_AREA, 0.0f};

typedef struct unwrapper {
    const kkh_skin_survey *survey;
    kkh_mark_area area;
    uint64_t bones[KKH_MAX_BONES / 64];
    kkh_vec3 origin, right, up, front;
    uint32_t lid_edge_count;
    kkh_vec3 lid_edges[MOST_LID_EDGES][2]; /* where the left eye's lashes root */
} unwrapper;

static void find_frame(unwrapper *work)
{
    const kkh_rig *rig = work->survey->body->rig;
    const char *const *names = areas[work->area].bones;
    for (uint32_t bone = 0; bone < rig->joint_count; bone++)
        for (size_t at = 0; at < MOST_BONE_NAMES && names[at]; at++)
            if (kkh_span_starts_with(kkh_span_of(rig->names[bone]), names[at]))
                kkh_bit_set(work->bones, bone);
    if (!areas[work->area].top)
        return;
    const kkh_vec3 top = kkh_survey_joint(work->survey, areas[work->area].top);
    const kkh_vec3 bottom = kkh_survey_joint(work->survey, areas[work->area].bottom);
    work->origin = kkh_v3_lerp(top, bottom, 0.5f);
    work->up = kkh_v3_unit_or(kkh_v3_sub(top, bottom), kkh_v3(0.0f, 1.0f, 0.0f));
    work->front = kkh_v3_unit(kkh_v3_reject(areas[work->area].front, work->up));
    work->right = kkh_v3_cross(work->up, work->front);
}

static void find_lid_edges(unwrapper *work)
{
    const kkh_body *body = work->survey->body;
    for (uint32_t at = 0; at < body->surfaces[KKH_GROUP_SKIN].index_count; at++) {
        const kkh_skin_coords *from = kkh_coords_of(work->survey, body->indices[at]);
        if (from->lid_ring != LASH_RING || from->at.x < 0.0f || work->lid_edge_count == MOST_LID_EDGES)
            continue;
        const kkh_skin_coords *to = kkh_coords_of(work->survey, body->indices[at / 3 * 3 + (at + 1) % 3]);
        if (to->lid_ring != LASH_RING || to->at.x < from->at.x)
            continue;
        work->lid_edges[work->lid_edge_count][0] = from->at;
        work->lid_edges[work->lid_edge_count++][1] = to->at;
    }
}

/* x goes round the eye, from 0 at its outer corner up over the top, and y leads away from the lashes. */
static kkh_area_point on_eyelid(const unwrapper *work, const kkh_skin_coords *coords, kkh_vec3 at)
{
    const kkh_skin_survey *survey = work->survey;
    if (at.x < 4.0f || at.z < -15.0f || fabsf(at.y) > lid_reach + 6.0f || coords->lid_ring < 1.0f)
        return off_area;
    float distance = lid_reach;
    for (size_t edge = 0; edge < work->lid_edge_count; edge++) {
        const kkh_vec3 run = kkh_v3_sub(work->lid_edges[edge][1], work->lid_edges[edge][0]);
        const kkh_vec3 off = kkh_v3_sub(at, work->lid_edges[edge][0]);
        const float along =
            kkh_clamp(kkh_v3_dot(off, run) / kkh_max(kkh_v3_dot(run, run), 1e-6f), 0.0f, 1.0f);
        distance = kkh_min(distance, kkh_v3_distance(off, kkh_v3_scale(run, along)));
    }
    if (distance == lid_reach)
        return off_area;
    const float angle = kkh_atan2(lid_stretch * kkh_above_eye(survey, coords), at.x - survey->eye.x);
    return (kkh_area_point){angle * areas[KKH_ON_EYELID].radius,
                            coords->lid_ring < LASH_RING ? -distance : distance};
}

static kkh_area_point on_body(const unwrapper *work, uint32_t vertex, kkh_vec3 at)
{
    const kkh_body *body = work->survey->body;
    const kkh_skin_coords *coords = kkh_coords_of(work->survey, vertex);
    const bool is_paired = work->area == KKH_ON_HAND || work->area >= KKH_ON_UPPER_ARM;
    if (!kkh_bit_test(work->bones, body->joints[4 * (size_t)vertex]) || (is_paired && at.x <= 0.0f))
        return off_area;
    if (work->area == KKH_ON_HAND)
        return coords->palm > 0.9f ? off_area : (kkh_area_point){coords->on_hand[0], coords->on_hand[1]};
    const kkh_vec3 off = kkh_v3_sub(at, work->origin);
    const float x = kkh_v3_dot(off, work->right), y = kkh_v3_dot(off, work->up);
    const float radius = areas[work->area].radius;
    if (radius == 0.0f)
        return body->normals[3 * (size_t)vertex + 2] * work->front.z > 0.0f ? (kkh_area_point){x, y}
                                                                            : off_area;
    if (work->area == KKH_ON_NECK && at.y > -60.0f) /* the head's bone moves the nape, but also the scalp */
        return off_area;
    return (kkh_area_point){radius * kkh_atan2(x, kkh_v3_dot(off, work->front)), y};
}

static kkh_area_point unwrap_vertex(const unwrapper *work, uint32_t vertex, bool on_right)
{
    const kkh_skin_coords *coords = kkh_coords_of(work->survey, vertex);
    const kkh_vec3 at = {on_right ? -coords->at.x : coords->at.x, coords->at.y, coords->at.z};
    if (work->area == KKH_ON_EYELID)
        return on_eyelid(work, coords, at);
    if (work->area == KKH_ON_LIPS)
        return coords->lip_ring < KKH_FAR_RING && at.z > 0.0f ? (kkh_area_point){at.x, coords->lip_ring}
                                                              : off_area;
    if (work->area != KKH_ON_FACE)
        return on_body(work, vertex, at);
    if (at.z < face_back || at.y < face_bottom || coords->lip_ring < 2.0f || coords->lid_ring < 2.0f)
        return off_area;
    return (kkh_area_point){at.x < 0.0f ? -coords->across : coords->across, at.y};
}

void kkh_area_unwrap(const kkh_skin_survey *survey, kkh_mark_area area, bool on_right, kkh_area_point *points)
{
    unwrapper work = {.survey = survey, .area = area};
    find_frame(&work);
    if (area == KKH_ON_EYELID)
        find_lid_edges(&work);
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++)
        points[survey->body->source_vertex[*vertex]] = unwrap_vertex(&work, *vertex, on_right);
}

float kkh_area_widest(kkh_mark_area area)
{
    return areas[area].radius > 0.0f ? KKH_PI * areas[area].radius : 0.5f * KKH_OFF_AREA;
}

float kkh_mark_margin(const kkh_mark *mark)
{
    float margin = 0.0f;
    for (size_t at = 0; at < mark->place_count; at++)
        margin = kkh_max(margin, areas[mark->places[at].area].margin);
    return margin;
}
