#include "skin/survey.h"

#include "base/error.h"
#include "body/pose_frames.h"
#include "geometry/adjacency.h"
#include "image/colour.h"
#include "makehuman/mhclo.h"
#include "pack/prepared.h"
#include "shape/shape.h"
#include "skin/survey_hands.h"

#include <float.h>
#include <string.h>

enum {
    MOST_NEIGHBOURS = 8,
    NAIL_STEPS = 7, /* more than the edges between a nail's opposite corners */
    MOST_EYE_VERTICES = 128
};

static const float default_eye_spacing = 57.8f;

typedef struct node {
    uint16_t count;
    uint16_t neighbours[MOST_NEIGHBOURS];
} node;

/* What is found by walking over the mesh, and is worth preparing. Each is a byte for each of the pack's
 * vertices. */
enum {
    LIP_RINGS,
    LID_RINGS,
    NAIL_RINGS,
    HOLLOWS,
    PLANES
};

/* Its arrays have an item for each of the pack's vertices. */
typedef struct surveyor {
    kkh_arena *scratch;
    const kkh_skin_survey *survey;
    kkh_skin_coords *coords;
    uint8_t *planes[PLANES];
    node *nodes;
    uint8_t *rings;
    uint32_t *reached; /* the queue of a search */
} surveyor;

uint32_t kkh_group_vertices(const kkh_pack *pack, const char *name, uint32_t *vertices, uint32_t most)
{
    uint64_t groups[KKH_MAX_GROUPS / 64] = {0};
    uint64_t members[(KKH_MAX_PACK_VERTICES + 63) / 64] = {0};
    for (uint32_t group = 0; group < pack->group_count; group++)
        if (strcmp(pack->group_names[group], name) == 0)
            kkh_bit_set(groups, group);
    for (size_t face = 0; face < pack->face_count; face++)
        for (size_t corner = 0; corner < 4 && kkh_bit_test(groups, pack->face_groups[face]); corner++)
            kkh_bit_set(members, pack->face_vertices[4 * face + corner]);
    uint32_t count = 0;
    KKH_EACH_BIT (vertex, members, pack->info.vertex_count)
        if (count < most)
            vertices[count++] = vertex;
    return count;
}

kkh_vec3 kkh_survey_joint(const kkh_skin_survey *survey, const char *bone)
{
    const kkh_rig *rig = survey->body->rig;
    const uint32_t joint = kkh_rig_find_joint(rig, bone);
    return kkh_survey_place(survey, kkh_bind_origin(rig->inverse_bind, joint == KKH_NONE ? 0 : joint));
}

static kkh_vec3 group_centre(const kkh_wearer *wearer, const char *name)
{
    uint32_t vertices[MOST_EYE_VERTICES];
    const uint32_t count = kkh_group_vertices(wearer->pack, name, vertices, MOST_EYE_VERTICES);
    kkh_vec3 centre = {0.0f, 0.0f, 0.0f};
    for (uint32_t at = 0; at < count; at++)
        centre =
            kkh_v3_add_scaled(centre, kkh_point_at(wearer->reference_points, wearer->point_of[vertices[at]]),
                              1.0f / (float)count);
    return centre;
}

/* The skin is closed, so the edges that leave a vertex reach each of its neighbours once. */
static void link_nodes(const kkh_pack *pack, node *nodes)
{
    for (uint32_t face = 0; face < pack->face_count; face++) {
        const size_t first = 4 * (size_t)face,
                     sides = kkh_pack_face_kind(pack, face) == KKH_GROUP_SKIN ? 4 : 0;
        for (size_t side = 0; side < sides; side++) {
            node *from = &nodes[pack->face_vertices[first + side]];
            if (from->count < MOST_NEIGHBOURS)
                from->neighbours[from->count++] = (uint16_t)pack->face_vertices[first + (side + 1) % 4];
        }
    }
}

/* The linings of the mouth and of each socket are UV islands of their own. */
static void seed_lining(const surveyor *work, const uint32_t *islands, kkh_vec3 deep_within)
{
    const kkh_skin_survey *survey = work->survey;
    uint32_t nearest = 0;
    float least = FLT_MAX;
    for (uint32_t at = 0; at < survey->skin_count; at++) {
        const kkh_vec3 gap = kkh_v3_sub(kkh_coords_of(survey, survey->skin[at])->at, deep_within);
        nearest = kkh_v3_dot(gap, gap) < least ? survey->skin[at] : nearest;
        least = kkh_min(kkh_v3_dot(gap, gap), least);
    }
    const uint32_t lining = islands[nearest];
    for (uint32_t vertex = 0; vertex < survey->body->vertex_count; vertex++)
        if (islands[vertex] == lining)
            work->rings[survey->body->source_vertex[vertex]] = 0;
}

/* Searches outwards from the `count` vertices that are queued, whose ring is 0, and numbers the rings up to
 * `last`. Returns how many it has then reached. */
static size_t walk(const surveyor *work, size_t count, uint8_t last)
{
    uint32_t *reached = work->reached;
    for (size_t next = 0; next < count && work->rings[reached[next]] < last; next++) {
        const node *from = &work->nodes[reached[next]];
        for (size_t at = 0; at < from->count; at++) {
            if (work->rings[from->neighbours[at]] != KKH_FAR_RING)
                continue;
            work->rings[from->neighbours[at]] = (uint8_t)(work->rings[reached[next]] + 1);
            reached[count++] = from->neighbours[at];
        }
    }
    return count;
}

/* Counts edges out from the vertices whose ring is 0 into a plane, and clears the rings. */
static void spread_rings(const surveyor *work, size_t plane)
{
    const uint32_t count = work->survey->pack->info.vertex_count;
    size_t seeds = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (work->rings[vertex] == 0)
            work->reached[seeds++] = vertex;
    (void)walk(work, seeds, KKH_FAR_RING - 1);
    memcpy(work->planes[plane], work->rings, count);
    memset(work->rings, KKH_FAR_RING, count);
}

static bool is_nail_corner(const surveyor *work, size_t vertex)
{
    const kkh_body *body = work->survey->body;
    const char *bone = body->rig->names[body->joints[4 * vertex]];
    return work->nodes[body->source_vertex[vertex]].count == 3 &&
           ((strncmp(bone, "finger", 6) == 0 && strstr(bone, "-3")) ||
            (strncmp(bone, "toe", 3) == 0 && strstr(bone, "-3")) || strncmp(bone, "toe1-2", 6) == 0);
}

/* Lists the vertices within NAIL_STEPS edges, and leaves their distances in the rings. */
static size_t walk_from(const surveyor *work, uint32_t start)
{
    work->reached[0] = start;
    work->rings[start] = 0;
    return walk(work, 1, NAIL_STEPS);
}

/* A nail is a grid of quads whose four corners have three edges each. The sum of the distances to those is
 * the same all over the grid, and greater outside it. */
static bool seed_nails(const surveyor *work)
{
    const kkh_skin_survey *survey = work->survey;
    const uint32_t count = survey->pack->info.vertex_count;
    const uint32_t *reached = work->reached;
    uint32_t *nearness = KKH_NEW(work->scratch, uint32_t, count);
    uint32_t *of_corners = KKH_NEW(work->scratch, uint32_t, count);
    if (work->scratch->failed)
        return false;
    for (int pass = 0; pass < 2; pass++) {
        for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
            const uint32_t corner = survey->body->source_vertex[*vertex];
            for (size_t at = is_nail_corner(work, *vertex) ? walk_from(work, corner) : 0; at-- > 0;) {
                if (pass == 0)
                    nearness[reached[at]] += NAIL_STEPS - (uint32_t)work->rings[reached[at]];
                else
                    of_corners[reached[at]] = nearness[corner];
                work->rings[reached[at]] = KKH_FAR_RING;
            }
        }
    }
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (of_corners[vertex] > 0 && nearness[vertex] >= of_corners[vertex])
            work->rings[vertex] = 0;
    return true;
}

static void smooth(const surveyor *work, const kkh_vec3 *from, kkh_vec3 *to)
{
    for (uint32_t vertex = 0, count = work->survey->pack->info.vertex_count; vertex < count; vertex++) {
        const node *around = &work->nodes[vertex];
        if (around->count == 0)
            continue;
        kkh_vec3 sum = from[vertex];
        for (size_t next = 0; next < around->count; next++)
            sum = kkh_v3_add(sum, from[around->neighbours[next]]);
        to[vertex] = kkh_v3_scale(sum, 1.0f / (float)(around->count + 1));
    }
}

/* Smoothing lifts the floor of a crease along its normal, by much more than the edges there are long. */
static bool find_hollows(const surveyor *work)
{
    const kkh_skin_survey *survey = work->survey;
    const uint32_t count = survey->pack->info.vertex_count;
    kkh_vec3 *places = KKH_NEW(work->scratch, kkh_vec3, 2 * (size_t)count);
    if (!places)
        return false;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        places[vertex] = work->coords[vertex].at;
    for (int pass = 0; pass < 5; pass++) {
        smooth(work, places, places + count);
        smooth(work, places + count, places);
    }
    for (uint32_t at = 0; at < survey->skin_count; at++) {
        const uint32_t vertex = survey->body->source_vertex[survey->skin[at]];
        const kkh_vec3 place = work->coords[vertex].at;
        float edges = 1e-3f;
        for (size_t next = 0; next < work->nodes[vertex].count; next++)
            edges += kkh_v3_distance(place, work->coords[work->nodes[vertex].neighbours[next]].at);
        const float lift =
            kkh_v3_dot(kkh_v3_sub(places[vertex], place), kkh_v3_at(survey->body->normals, survey->skin[at]));
        places[vertex] = kkh_v3(kkh_clamp(4.0f * lift / edges, 0.0f, 1.5f), 0.0f, 0.0f);
    }
    smooth(work, places, places + count);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        work->planes[HOLLOWS][vertex] =
            work->nodes[vertex].count ? kkh_unit_byte(places[count + vertex].x) : 0;
    return true;
}

static bool fill_planes(surveyor *work)
{
    const kkh_skin_survey *survey = work->survey;
    const uint32_t count = survey->pack->info.vertex_count;
    work->nodes = KKH_NEW(work->scratch, node, count);
    work->reached = KKH_NEW_RAW(work->scratch, uint32_t, count);
    /* The body's vertices are split along UV seams, so its islands are those of its UVs. */
    const uint32_t *islands = kkh_islands(work->scratch, survey->body->indices, survey->body->index_count,
                                          survey->body->vertex_count);
    if (work->scratch->failed)
        return false;
    link_nodes(survey->pack, work->nodes);
    memset(work->rings, KKH_FAR_RING, count);
    seed_lining(work, islands, kkh_v3(0.0f, -60.0f, -68.0f));
    spread_rings(work, LIP_RINGS);
    seed_lining(work, islands, kkh_v3(survey->eye.x, 0.0f, -15.0f));
    seed_lining(work, islands, kkh_v3(-survey->eye.x, 0.0f, -15.0f));
    spread_rings(work, LID_RINGS);
    if (!seed_nails(work))
        return false;
    spread_rings(work, NAIL_RINGS);
    return find_hollows(work);
}

static void archive_planes(kkh_archive *archive, void *object)
{
    const surveyor *work = object;
    const uint32_t count = work->survey->pack->info.vertex_count;
    for (size_t plane = 0; plane < PLANES; plane++) {
        kkh_archive_bytes(archive, work->planes[plane], count);
        unsigned too_far = 0;
        for (uint32_t vertex = 0; plane != HOLLOWS && !archive->failed && vertex < count; vertex++)
            too_far |= work->planes[plane][vertex] > KKH_FAR_RING;
        kkh_archive_require(archive, !too_far);
    }
}

static kkh_status read_or_fill_planes(surveyor *work, kkh_error *error)
{
    static const char name[] = "skin survey";
    bool found = false;
    KKH_TRY(kkh_prepared_read(work->survey->pack, name, archive_planes, work, &found, error));
    if (found)
        return KKH_OK;
    if (!fill_planes(work))
        return kkh_fail_memory(error);
    kkh_prepared_record(work->survey->pack, name, 0, archive_planes, work);
    return KKH_OK;
}

/* Lists the skin, and gives every vertex its place. `is_unlisted` starts as all zero. */
static void place_vertices(kkh_skin_survey *survey, uint8_t *is_unlisted, uint32_t *skin,
                           kkh_skin_coords *coords)
{
    const kkh_pack *pack = survey->pack;
    const kkh_body *body = survey->body;
    for (uint32_t face = 0; face < pack->face_count; face++)
        for (size_t side = 0; side < 4 && kkh_pack_face_kind(pack, face) == KKH_GROUP_SKIN; side++)
            is_unlisted[pack->face_vertices[4 * (size_t)face + side]] = 1;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const uint32_t source = body->source_vertex[vertex];
        const kkh_vec3 at = kkh_survey_place(survey, kkh_v3_at(body->positions, vertex));
        coords[source].at = at;
        coords[source].across =
            fabsf(at.x) + 0.5f * kkh_max(14.0f - at.z, 0.0f) * kkh_smoothstep(30.0f, 55.0f, fabsf(at.x));
        if (is_unlisted[source])
            skin[survey->skin_count++] = vertex;
        is_unlisted[source] = 0;
    }
    survey->skin = skin;
    survey->coords = coords;
}

static kkh_status fill_survey(kkh_arena *arena, kkh_arena *scratch, kkh_skin_survey *survey, kkh_error *error)
{
    const uint32_t count = survey->pack->info.vertex_count;
    uint32_t *skin = KKH_NEW_RAW(arena, uint32_t, count);
    surveyor work = {.scratch = scratch, .survey = survey, .coords = KKH_NEW(arena, kkh_skin_coords, count)};
    work.rings = KKH_NEW(scratch, uint8_t, count);
    for (size_t plane = 0; plane < PLANES; plane++)
        work.planes[plane] = KKH_NEW_RAW(scratch, uint8_t, count);
    if (!skin || !work.coords || scratch->failed)
        return kkh_fail_memory(error);
    place_vertices(survey, work.rings, skin, work.coords);
    KKH_TRY(read_or_fill_planes(&work, error));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        kkh_skin_coords *coords = &work.coords[vertex];
        coords->lip_ring = work.planes[LIP_RINGS][vertex];
        coords->lid_ring = work.planes[LID_RINGS][vertex];
        coords->nail_ring = work.planes[NAIL_RINGS][vertex];
        coords->hollow = (float)work.planes[HOLLOWS][vertex] * (1.0f / 255.0f);
    }
    return kkh_survey_hands(scratch, survey, work.coords) ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status build_survey(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_wearer *wearer = context;
    const kkh_vec3 left = group_centre(wearer, "helper-l-eye");
    const kkh_vec3 right = group_centre(wearer, "helper-r-eye");
    const float spacing = left.x - right.x;
    *item = NULL;
    if (wearer->pack->info.vertex_count != KKH_BASE_MESH_VERTICES || !(spacing > 0.01f && spacing < 1.0f))
        return KKH_OK;
    kkh_skin_survey *survey = KKH_NEW(arena, kkh_skin_survey, 1);
    if (!survey)
        return kkh_fail_memory(error);
    *survey = (kkh_skin_survey){.pack = wearer->pack,
                                .body = wearer->reference,
                                .points = wearer->reference_points,
                                .point_of = wearer->point_of,
                                .point_count = wearer->point_count,
                                .origin = kkh_v3_lerp(left, right, 0.5f),
                                .millimetre = spacing / default_eye_spacing,
                                .eye = {0.5f * default_eye_spacing, 0.0f, 0.0f}};
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = fill_survey(arena, &scratch, survey, error);
    kkh_arena_release(&scratch);
    *item = survey;
    return status;
}

kkh_status kkh_skin_survey_get(const kkh_wearer *wearer, const kkh_skin_survey **survey, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->pack->cache, build_survey, "", wearer, &item, error));
    *survey = item;
    return KKH_OK;
}
