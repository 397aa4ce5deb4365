#include "skin/marks/decal.h"

#include "image/image.h"
#include "part/skin_map.h"
#include "skin/marks/areas.h"

#include <stdio.h>
#include <string.h>

/* A vertex's tint is the picture's mean over a square, this share of the margin each way, which stands for
 * the size of the triangles there. */
static const float wash_reach = 0.12f;

typedef struct request {
    const kkh_marked_skin *skin;
    const kkh_found_mark *found;
    const uint64_t *guarded; /* or NULL */
} request;

/* The picture in one of its places. */
typedef struct projection {
    const request *wanted;
    const kkh_body *body;
    kkh_area_point *points; /* for each of the pack's vertices, from the picture's middle */
} projection;

/* False if the wearer does not get this place. */
static bool project(const projection *work, const kkh_mark_place *place)
{
    const kkh_skin_survey *survey = work->wanted->skin->survey;
    if (work->wanted->skin->wearer->minor && !kkh_area_suits_minors(place->area))
        return false;
    kkh_area_unwrap(survey, place->area, place->on_right, work->points);
    const float way = place->on_right && !place->mirrored ? -1.0f : 1.0f;
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        kkh_area_point *point = &work->points[work->body->source_vertex[*vertex]];
        if (point->x != KKH_OFF_AREA)
            *point = (kkh_area_point){way * (point->x - place->at[0]), point->y - place->at[1]};
    }
    return true;
}

static void uv_of(const kkh_mark_picture *picture, kkh_area_point point, float uv[2])
{
    uv[0] = 0.5f + point.x / picture->extent[0];
    uv[1] = 0.5f - point.y / picture->extent[1];
}

/* Over a box, of which the part beyond the image counts as clear. */
static float mean_alpha(const kkh_mark_picture *picture, kkh_area_point low, kkh_area_point high)
{
    const kkh_image *image = &picture->image;
    const float sides[2] = {(float)image->width, (float)image->height};
    float from[2], to[2], area = 1.0f;
    size_t first[2], end[2];
    uv_of(picture, (kkh_area_point){low.x, high.y}, from);
    uv_of(picture, (kkh_area_point){high.x, low.y}, to);
    for (size_t axis = 0; axis < 2; axis++) {
        if (to[axis] < 0.0f || from[axis] > 1.0f)
            return 0.0f;
        const float start = floorf(from[axis] * sides[axis]), stop = floorf(to[axis] * sides[axis]) + 1.0f;
        area *= stop - start;
        first[axis] = (size_t)kkh_max(start, 0.0f);
        end[axis] = (size_t)kkh_min(stop, sides[axis]);
    }
    uint32_t sum = 0;
    for (size_t row = first[1]; row < end[1]; row++) {
        for (size_t column = first[0]; column < end[0]; column++) {
            uint32_t texel; /* whole, so that the loop is vectorised */
            memcpy(&texel, image->data + 4 * (row * image->width + column), sizeof texel);
            sum += texel >> 24;
        }
    }
    return (float)sum / area;
}

/* A long triangle that reaches guarded skin is trimmed there, and its copy would come through the clothes. */
static bool is_marked(const projection *work, const uint32_t *corners, kkh_mark_area area)
{
    kkh_area_point low = {KKH_OFF_AREA, KKH_OFF_AREA}, high = {-KKH_OFF_AREA, -KKH_OFF_AREA};
    for (size_t corner = 0; corner < 3; corner++) {
        const uint32_t id = work->body->source_vertex[corners[corner]];
        const kkh_area_point point = work->points[id];
        if (point.x == KKH_OFF_AREA || (work->wanted->guarded && kkh_bit_test(work->wanted->guarded, id)))
            return false;
        low = (kkh_area_point){kkh_min(low.x, point.x), kkh_min(low.y, point.y)};
        high = (kkh_area_point){kkh_max(high.x, point.x), kkh_max(high.y, point.y)};
    }
    return high.x - low.x < kkh_area_widest(area) &&
           mean_alpha(work->wanted->found->picture, low, high) > 0.5f;
}

typedef struct decal_builder {
    kkh_arena *scratch;
    uint32_t vertex_count, index_count;
    uint32_t *roots, *indices;
    float *uvs;
    uint32_t *copy_of; /* for each of the pack's vertices, in the place in hand */
} decal_builder;

static bool add_corner(const projection *work, decal_builder *built, uint32_t vertex)
{
    const uint32_t id = work->body->source_vertex[vertex];
    if (built->copy_of[id] == KKH_NONE) {
        const size_t at = built->copy_of[id] = built->vertex_count++;
        built->roots = kkh_arena_grow(built->scratch, built->roots, at + 1, sizeof *built->roots);
        built->uvs = kkh_arena_grow(built->scratch, built->uvs, at + 1, 2 * sizeof *built->uvs);
        if (!built->roots || !built->uvs)
            return false;
        const kkh_mark *mark = work->wanted->found->mark;
        const float reach[2] = {0.5f * mark->size[0] + kkh_mark_margin(mark),
                                0.5f * mark->size[1] + kkh_mark_margin(mark)};
        const kkh_area_point point = {kkh_clamp(work->points[id].x, -reach[0], reach[0]),
                                      kkh_clamp(work->points[id].y, -reach[1], reach[1])};
        built->roots[at] = vertex;
        uv_of(work->wanted->found->picture, point, built->uvs + 2 * at);
    }
    built->indices =
        kkh_arena_grow(built->scratch, built->indices, built->index_count + 1, sizeof *built->indices);
    if (built->indices)
        built->indices[built->index_count++] = built->copy_of[id];
    return built->indices != NULL;
}

static bool keep_decal(kkh_arena *arena, const kkh_body *body, const decal_builder *built, kkh_decal *decal)
{
    const size_t count = built->vertex_count;
    if (count == 0)
        return true;
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * count);
    float *weights = KKH_NEW_RAW(arena, float, 4 * count);
    uint32_t *anchors = KKH_NEW_RAW(arena, uint32_t, count);
    decal->roots = kkh_arena_copy(arena, built->roots, count, sizeof *built->roots);
    decal->part = (kkh_part){.vertex_count = built->vertex_count,
                             .joints = joints,
                             .weights = weights,
                             .index_count = built->index_count,
                             .anchors = anchors};
    decal->part.uvs = kkh_arena_copy(arena, built->uvs, 2 * count, sizeof *built->uvs);
    decal->part.indices = kkh_arena_copy(arena, built->indices, built->index_count, sizeof *built->indices);
    for (size_t at = 0; at < count && !arena->failed; at++) {
        const size_t root = built->roots[at];
        memcpy(joints + 4 * at, body->joints + 4 * root, 4 * sizeof *joints);
        memcpy(weights + 4 * at, body->weights + 4 * root, 4 * sizeof *weights);
        anchors[at] = body->source_vertex[root];
    }
    return !arena->failed;
}

bool kkh_decal_is_fine(const kkh_wearer *wearer, const kkh_mark *mark)
{
    return wearer->options->lod >= KKH_FIRST_DISTANT_LEVEL && mark->places[0].area == KKH_ON_LIPS;
}

static bool thin_decal(const kkh_body *body, decal_builder *built)
{
    enum {
        FINE_TRIANGLES = 200
    };
    float *positions = KKH_NEW_RAW(built->scratch, float, 3 * (size_t)built->vertex_count);
    for (size_t at = 0; positions && at < built->vertex_count; at++)
        kkh_v3_put(positions, at, kkh_v3_at(body->positions, built->roots[at]));
    const kkh_simplify_mesh mesh = {.vertex_count = built->vertex_count,
                                    .positions = positions,
                                    .index_count = built->index_count,
                                    .indices = built->indices};
    kkh_index_list fewer;
    if (!positions || kkh_simplify(built->scratch, &mesh, FINE_TRIANGLES, &fewer, NULL) != KKH_OK)
        return false;
    memcpy(built->indices, fewer.indices, fewer.count * sizeof *built->indices);
    built->index_count = fewer.count;
    return true;
}

static bool fill_decal(kkh_arena *arena, kkh_arena *scratch, const projection *work, kkh_decal *decal)
{
    const kkh_mark *mark = work->wanted->found->mark;
    const bool is_fine = kkh_decal_is_fine(work->wanted->skin->wearer, mark);
    const kkh_index_list triangles =
        is_fine ? (kkh_index_list){work->body->surfaces[0].index_count, work->body->indices}
                : work->wanted->skin->triangles;
    const size_t id_count = work->wanted->skin->survey->pack->info.vertex_count;
    decal_builder built = {.scratch = scratch, .copy_of = KKH_NEW_RAW(scratch, uint32_t, id_count)};
    if (!built.copy_of)
        return false;
    for (const kkh_mark_place *place = mark->places; place < mark->places + mark->place_count; place++) {
        if (!project(work, place))
            continue;
        memset(built.copy_of, 0xFF, id_count * sizeof *built.copy_of);
        for (const uint32_t *at = triangles.indices; at < triangles.indices + triangles.count; at += 3)
            if (is_marked(work, at, place->area) &&
                !(add_corner(work, &built, at[0]) && add_corner(work, &built, at[1]) &&
                  add_corner(work, &built, at[2])))
                return false;
    }
    if (is_fine && built.index_count > 0 && !thin_decal(work->body, &built))
        return false;
    return keep_decal(arena, work->body, &built, decal);
}

static bool fill_wash(kkh_arena *arena, kkh_arena *scratch, const projection *work, kkh_wash *wash)
{
    const kkh_skin_survey *survey = work->wanted->skin->survey;
    const kkh_mark *mark = work->wanted->found->mark;
    const uint32_t *ids = work->body->source_vertex;
    const float reach = wash_reach * kkh_mark_margin(mark);
    uint8_t *weights = KKH_NEW(scratch, uint8_t, survey->pack->info.vertex_count);
    if (!weights)
        return false;
    for (const kkh_mark_place *place = mark->places; place < mark->places + mark->place_count; place++) {
        for (uint32_t at = project(work, place) ? survey->skin_count : 0; at-- > 0;) {
            const uint32_t id = ids[survey->skin[at]];
            const kkh_area_point point = work->points[id];
            const float alpha =
                mean_alpha(work->wanted->found->picture, (kkh_area_point){point.x - reach, point.y - reach},
                           (kkh_area_point){point.x + reach, point.y + reach});
            weights[id] = (uint8_t)kkh_max(weights[id], alpha);
        }
    }
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < work->body->vertex_count; vertex++)
        count += weights[ids[vertex]] > 0;
    wash->vertices = KKH_NEW_RAW(arena, uint32_t, count);
    wash->weights = KKH_NEW_RAW(arena, uint8_t, count);
    for (uint32_t vertex = 0; vertex < work->body->vertex_count && !arena->failed; vertex++) {
        if (weights[ids[vertex]] == 0)
            continue;
        wash->vertices[wash->count] = vertex;
        wash->weights[wash->count++] = weights[ids[vertex]];
    }
    return !arena->failed;
}

/* Fills whichever of the two is not NULL. */
static kkh_status build(kkh_arena *arena, const request *wanted, kkh_decal *decal, kkh_wash *wash,
                        kkh_error *error)
{
    const kkh_skin_survey *survey = wanted->skin->survey;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const projection work = {wanted, survey->body,
                             KKH_NEW(&scratch, kkh_area_point, survey->pack->info.vertex_count)};
    const bool filled = work.points && ((decal && fill_decal(arena, &scratch, &work, decal)) ||
                                        (wash && fill_wash(arena, &scratch, &work, wash)));
    kkh_arena_release(&scratch);
    return filled ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status build_decal(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    request wanted = *(const request *)context;
    if (wanted.skin->wearer->options->lod > 0) {
        const kkh_skin_map *map = NULL;
        KKH_TRY(kkh_skin_map_get(wanted.skin->wearer, &map, error));
        wanted.guarded = map->guarded_on_adults;
    }
    kkh_decal *decal = KKH_NEW(arena, kkh_decal, 1);
    *item = decal;
    return build(arena, &wanted, decal, NULL, error);
}

static kkh_status build_wash(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_wash *wash = KKH_NEW(arena, kkh_wash, 1);
    *item = wash;
    return build(arena, context, NULL, wash, error);
}

uint32_t kkh_mark_places_on(const kkh_wearer *wearer, const kkh_mark *mark)
{
    uint32_t count = 0;
    for (size_t at = 0; at < mark->place_count; at++)
        count += !wearer->minor || kkh_area_suits_minors(mark->places[at].area);
    return count;
}

/* A catalogue's cache may serve several packs. */
static kkh_status get(const kkh_marked_skin *skin, const kkh_found_mark *found, kkh_cache_builder *builder,
                      char detail, const void **item, kkh_error *error)
{
    char key[KKH_LOOK_NAME_SIZE + 24];
    (void)snprintf(key, sizeof key, "%llx %c%u %s", (unsigned long long)skin->survey->pack->info.id, detail,
                   (unsigned)kkh_mark_places_on(skin->wearer, found->mark), found->mark->name);
    return kkh_cache_get(found->cache, builder, key, &(request){skin, found, NULL}, item, error);
}

kkh_status kkh_decal_get(const kkh_marked_skin *skin, const kkh_found_mark *found, const kkh_decal **decal,
                         kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(get(skin, found, build_decal, kkh_detail_digit(skin->wearer), &item, error));
    *decal = item;
    return KKH_OK;
}

kkh_status kkh_wash_get(const kkh_marked_skin *skin, const kkh_found_mark *found, const kkh_wash **wash,
                        kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(
        get(skin, found, build_wash, skin->wearer->options->lod + 1 == KKH_LEVELS ? 'c' : 'f', &item, error));
    *wash = item;
    return KKH_OK;
}
