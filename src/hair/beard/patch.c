#include "hair/beard/patch.h"

#include "base/error.h"
#include "geometry/triangles.h"

static const float least_depth = -0.5f;   /* hairs reach a little past the edge of their roots */
static const float least_lip_ring = 3.5f; /* further in, the lips curl out of sight */
static const float lowest = -165.0f, highest = 16.0f, rearmost = -85.0f;
static const kkh_vec3 uv_origin = {0.0f, -50.0f, -62.0f};
static const kkh_vec3 uv_axis = {0.0f, -0.5f, 0.8660254f}, uv_down = {0.0f, -0.8660254f, -0.5f};

static const float shares[KKH_LEVELS] = {1.0f, 0.36f, 0.16f, 0.055f}; /* of the triangles */

typedef enum skin_kind {
    OUT_OF_BOUNDS,
    SHAVED,
    BEARDED
} skin_kind;

static uint8_t kind_at(const kkh_beard_style *style, const kkh_skin_coords *coords)
{
    if (coords->at.y < lowest || coords->at.y > highest || coords->at.z < rearmost ||
        coords->lip_ring < least_lip_ring)
        return OUT_OF_BOUNDS;
    return kkh_beard_growth_at(style, coords->at, coords->lip_ring).depth > least_depth ? BEARDED : SHAVED;
}

static bool is_bearded(const uint8_t *kinds, const uint32_t *corners)
{
    return kinds[corners[0]] * kinds[corners[1]] * kinds[corners[2]] >= BEARDED;
}

static bool find_patch(kkh_arena *arena, kkh_arena *scratch, const kkh_beard_request *request,
                       kkh_beard_patch *patch)
{
    const kkh_body *body = request->survey->body;
    const uint32_t *end = body->indices + body->surfaces[0].index_count;
    uint32_t *numbers = KKH_NEW_RAW(scratch, uint32_t, body->vertex_count);
    uint8_t *kinds = KKH_NEW_RAW(scratch, uint8_t, body->vertex_count);
    if (scratch->failed)
        return false;
    size_t vertex_room = 0, triangle_count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        kinds[vertex] = kind_at(request->style, kkh_coords_of(request->survey, vertex));
        vertex_room += kinds[vertex] != OUT_OF_BOUNDS;
        numbers[vertex] = KKH_NONE;
    }
    for (const uint32_t *corners = body->indices; corners < end; corners += 3)
        triangle_count += is_bearded(kinds, corners);
    patch->vertices = KKH_NEW_RAW(arena, uint32_t, vertex_room);
    patch->places = KKH_NEW_RAW(arena, kkh_vec3, vertex_room);
    patch->indices = KKH_NEW_RAW(arena, uint32_t, 3 * triangle_count);
    patch->areas = KKH_NEW_RAW(arena, float, triangle_count);
    if (arena->failed)
        return false;
    float area = 0.0f;
    for (const uint32_t *corners = body->indices; corners < end; corners += 3) {
        if (!is_bearded(kinds, corners))
            continue;
        uint32_t *own = patch->indices + 3 * (size_t)patch->triangle_count;
        for (size_t i = 0; i < 3; i++) {
            if (numbers[corners[i]] == KKH_NONE) {
                patch->vertices[patch->vertex_count] = corners[i];
                patch->places[patch->vertex_count] = kkh_coords_of(request->survey, corners[i])->at;
                numbers[corners[i]] = patch->vertex_count++;
            }
            own[i] = numbers[corners[i]];
        }
        area += 0.5f * kkh_v3_length(kkh_area_normal(patch->places[own[0]], patch->places[own[1]],
                                                     patch->places[own[2]]));
        patch->areas[patch->triangle_count++] = area;
    }
    return triangle_count == 0 || kkh_aabb_tree_of_triangles(arena, &patch->places->x, patch->indices,
                                                             patch->triangle_count, &patch->tree);
}

static kkh_status build_patch(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_beard_patch *patch = KKH_NEW(arena, kkh_beard_patch, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool found = patch && find_patch(arena, &scratch, context, patch);
    kkh_arena_release(&scratch);
    *item = patch;
    return found ? KKH_OK : kkh_fail_memory(error);
}

/* Names what a style shaves: nothing, the cheeks, or the cheeks and the chin. */
static char shaving_of(const kkh_beard_style *style)
{
    return (char)('0' + (style->cheeks > 0.0f ? 0 : style->chin > 0.0f ? 1 : 2));
}

kkh_status kkh_beard_patch_get(const kkh_beard_request *request, kkh_beard_patch *patch, kkh_error *error)
{
    const char key[] = {shaving_of(request->style), '\0'};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(request->cache, build_patch, key, request, &item, error));
    *patch = *(const kkh_beard_patch *)item;
    patch->survey = request->survey;
    patch->style = request->style;
    return KKH_OK;
}

static kkh_status build_thinned(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_beard_request *request = context;
    kkh_beard_patch patch;
    KKH_TRY(kkh_beard_patch_get(request, &patch, error));
    kkh_index_list *kept = KKH_NEW(arena, kkh_index_list, 1);
    if (!kept)
        return kkh_fail_memory(error);
    *item = kept;
    *kept = (kkh_index_list){3 * patch.triangle_count, patch.indices};
    const kkh_simplify_mesh whole = {.vertex_count = patch.vertex_count,
                                     .positions = &patch.places->x,
                                     .index_count = kept->count,
                                     .indices = kept->indices};
    return request->level == 0
               ? KKH_OK
               : kkh_simplify(arena, &whole, (uint32_t)((float)patch.triangle_count * shares[request->level]),
                              kept, error);
}

kkh_status kkh_beard_patch_thin(const kkh_beard_request *request, kkh_index_list *triangles, kkh_error *error)
{
    const char key[] = {shaving_of(request->style), (char)('0' + request->level), '\0'};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(request->cache, build_thinned, key, request, &item, error));
    *triangles = *(const kkh_index_list *)item;
    return KKH_OK;
}

kkh_beard_root kkh_beard_root_at(const kkh_beard_patch *patch, uint32_t triangle, const float weights[3])
{
    kkh_beard_root root = {.at = {0.0f, 0.0f, 0.0f}};
    float lip_ring = 0.0f;
    for (size_t i = 0; i < 3; i++) {
        const uint32_t vertex = patch->vertices[patch->indices[3 * (size_t)triangle + i]];
        const kkh_skin_coords *coords = kkh_coords_of(patch->survey, vertex);
        root.anchor.vertices[i] = vertex;
        root.anchor.weights[i] = weights[i];
        root.at = kkh_v3_add_scaled(root.at, coords->at, weights[i]);
        root.normal =
            kkh_v3_add_scaled(root.normal, kkh_v3_at(patch->survey->body->normals, vertex), weights[i]);
        lip_ring += coords->lip_ring * weights[i];
    }
    root.normal = kkh_v3_unit(root.normal);
    root.growth = kkh_beard_growth_at(patch->style, root.at, lip_ring);
    return root;
}

kkh_beard_root kkh_beard_scatter(const kkh_beard_patch *patch, float t, kkh_random *random)
{
    KKH_ASSERT(patch->triangle_count > 0);
    const float area = t * kkh_beard_patch_area(patch);
    uint32_t low = 0;
    for (uint32_t high = patch->triangle_count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (patch->areas[middle] < area)
            low = middle + 1;
        else
            high = middle;
    }
    const float out = sqrtf(kkh_random_between(random, 0.0f, 1.0f));
    const float across = kkh_random_between(random, 0.0f, out);
    return kkh_beard_root_at(patch, low, (const float[]){1.0f - out, across, out - across});
}

void kkh_beard_uv(kkh_vec3 at, float uv[2])
{
    const kkh_vec3 direction = kkh_v3_unit(kkh_v3_sub(at, uv_origin));
    const float scale = 0.45f / sqrtf(kkh_max(1.0f + kkh_v3_dot(direction, uv_axis), 1e-3f));
    uv[0] = 0.01f + 2.0f * scale * fabsf(direction.x);
    uv[1] = 0.5f + scale * kkh_v3_dot(direction, uv_down);
}
