#include "hair/beard/patch.h"

#include "geometry/triangles.h"

#include <string.h>

static const float least_depth = -0.5f;   /* hairs reach a little past the edge of their roots */
static const float least_lip_ring = 3.5f; /* further in, the lips curl out of sight */
static const float lowest = -165.0f, highest = 16.0f, rearmost = -85.0f;
static const kkh_vec3 uv_origin = {0.0f, -50.0f, -62.0f};
static const kkh_vec3 uv_axis = {0.0f, -0.5f, 0.8660254f}, uv_down = {0.0f, -0.8660254f, -0.5f};

static bool is_bearded(const kkh_beard_request *request, const uint32_t *corners)
{
    float depth = least_depth;
    for (size_t i = 0; i < 3; i++) {
        const kkh_skin_coords *coords = kkh_coords_of(request->survey, corners[i]);
        if (coords->at.y < lowest || coords->at.y > highest || coords->at.z < rearmost ||
            coords->lip_ring < least_lip_ring)
            return false;
        depth = kkh_max(depth, kkh_beard_growth_at(request->style, coords->at, coords->lip_ring).depth);
    }
    return depth > least_depth;
}

bool kkh_beard_patch_find(kkh_arena *arena, const kkh_beard_request *request, kkh_beard_patch *patch)
{
    const kkh_body *body = request->survey->body;
    const uint32_t index_count = body->surfaces[0].index_count;
    uint32_t *numbers = KKH_NEW_RAW(arena, uint32_t, body->vertex_count);
    *patch = (kkh_beard_patch){.survey = request->survey, .style = request->style};
    patch->vertices = KKH_NEW_RAW(arena, uint32_t, body->vertex_count);
    patch->places = KKH_NEW_RAW(arena, kkh_vec3, body->vertex_count);
    patch->indices = KKH_NEW_RAW(arena, uint32_t, index_count);
    patch->areas = KKH_NEW_RAW(arena, float, index_count / 3);
    if (arena->failed)
        return false;
    memset(numbers, 0xFF, body->vertex_count * sizeof *numbers);
    float area = 0.0f;
    for (const uint32_t *corners = body->indices; corners < body->indices + index_count; corners += 3) {
        if (!is_bearded(request, corners))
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
    return true;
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
