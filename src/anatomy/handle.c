#include "anatomy/handle.h"

#include "base/error.h"
#include "geometry/aabb_tree.h"

/* In widths of the palm. */
static const float fist_reach = 0.6f;
static const float thinnest = 0.1f; /* fingers close no further */
static const float thickest = 2.0f;
static const float finger_room = 0.2f; /* a gap this wide parts a handle from a guard over the knuckles */

enum {
    MOST_LAYERS = 8
};

void kkh_handle_round(float radius, float width, kkh_handle_profile *handle)
{
    handle->reach = fist_reach * width;
    handle->mean_radius = kkh_clamp(radius, thinnest * width, thickest * width);
    for (size_t slice = 0; slice < KKH_HANDLE_SLICES; slice++)
        for (size_t spoke = 0; spoke < KKH_HANDLE_SPOKES; spoke++)
            handle->radii[slice][spoke] = handle->mean_radius;
}

/* Out through any layers, such as a tang and its wrapping, to the last. 0 if there is none. */
static float radius_along(const kkh_aabb_tree *tree, kkh_vec3 from, kkh_vec3 out, float width)
{
    float radius = 0.0f;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        const float start = radius + 1e-3f * width;
        const kkh_hit hit = kkh_raycast(tree, kkh_v3_add_scaled(from, out, start), out,
                                        (layer == 0 ? thickest : finger_room) * width, NULL);
        if (hit.item == KKH_NONE)
            break;
        radius = start + hit.distance;
    }
    return radius;
}

kkh_status kkh_handle_measure(kkh_arena *scratch, const kkh_mesh *prop, float width,
                              kkh_handle_profile *handle, kkh_error *error)
{
    kkh_aabb_tree tree;
    if (!kkh_aabb_tree_of_triangles(scratch, prop->positions, prop->indices, prop->index_count / 3, &tree))
        return kkh_fail_memory(error);
    handle->reach = fist_reach * width;
    float sum = 0.0f;
    uint32_t hits = 0;
    for (size_t slice = 0; slice < KKH_HANDLE_SLICES; slice++) {
        const float along = kkh_lerp(-handle->reach, handle->reach, (float)slice / (KKH_HANDLE_SLICES - 1));
        for (size_t spoke = 0; spoke < KKH_HANDLE_SPOKES; spoke++) {
            const float angle = 2.0f * KKH_PI * (float)spoke / KKH_HANDLE_SPOKES;
            const float radius = radius_along(&tree, kkh_v3(0.0f, along, 0.0f),
                                              kkh_v3(kkh_cos(angle), 0.0f, kkh_sin(angle)), width);
            hits += slice == KKH_HANDLE_SLICES / 2 && radius > 0.0f;
            handle->radii[slice][spoke] = kkh_clamp(radius, thinnest * width, thickest * width);
            sum += slice == KKH_HANDLE_SLICES / 2 ? handle->radii[slice][spoke] : 0.0f;
        }
    }
    handle->mean_radius = sum / KKH_HANDLE_SPOKES;
    if (hits <= KKH_HANDLE_SPOKES / 2)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "%s has no handle round its origin; model it in metres, with the handle along Y",
                        prop->source ? prop->source : "the prop");
    return KKH_OK;
}

float kkh_handle_clearance(const kkh_handle_profile *handle, kkh_vec3 point)
{
    const float along =
        kkh_clamp(0.5f + 0.5f * point.y / handle->reach, 0.0f, 1.0f) * (KKH_HANDLE_SLICES - 1);
    const float around = (1.0f + kkh_atan2(point.z, point.x) / (2.0f * KKH_PI)) * KKH_HANDLE_SPOKES;
    if (!(along >= 0.0f && around >= 0.0f)) /* not a number */
        return INFINITY;
    const size_t slice = (size_t)kkh_min(along, KKH_HANDLE_SLICES - 2), spoke = (size_t)around;
    float radii[2];
    for (size_t at = 0; at < 2; at++)
        radii[at] =
            kkh_lerp(handle->radii[slice + at][spoke % KKH_HANDLE_SPOKES],
                     handle->radii[slice + at][(spoke + 1) % KKH_HANDLE_SPOKES], around - (float)spoke);
    return sqrtf(point.x * point.x + point.z * point.z) - kkh_lerp(radii[0], radii[1], along - (float)slice);
}
