#include "anatomy/handle.h"

#include "base/error.h"

/* In widths of the palm. */
static const float fist_reach =
    0.6f;                           /* along the handle. What lies beyond, such as a guard, is not gripped */
static const float thinnest = 0.1f; /* fingers close no further */
static const float thickest = 2.0f;
static const float finger_room = 0.2f; /* a gap this wide parts a handle from a guard over the knuckles */

enum {
    MOST_LAYERS = 8,
    SPOKES = 24
};

static float within_limits(float radius, float width)
{
    return kkh_clamp(radius, thinnest * width, thickest * width);
}

kkh_handle_profile kkh_handle_round(float radius, float width)
{
    return (kkh_handle_profile){.width = width, .mean_radius = within_limits(radius, width)};
}

/* From the axis out through any layers, such as a tang and its wrapping, to the last. 0 if there is none. */
static float radius_at(const kkh_handle_profile *handle, float along, kkh_vec3 out)
{
    float radius = 0.0f;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        const float start = radius + 1e-3f * handle->width;
        const kkh_hit hit = kkh_raycast(&handle->tree, kkh_v3(start * out.x, along, start * out.z), out,
                                        (layer == 0 ? thickest : finger_room) * handle->width, NULL);
        if (hit.item == KKH_NONE)
            break;
        radius = start + hit.distance;
    }
    return radius;
}

kkh_status kkh_handle_measure(kkh_arena *arena, const kkh_mesh *prop, float width, kkh_handle_profile *handle,
                              kkh_error *error)
{
    *handle = (kkh_handle_profile){.width = width};
    if (!kkh_aabb_tree_of_triangles(arena, prop->positions, prop->indices, prop->index_count / 3,
                                    &handle->tree))
        return kkh_fail_memory(error);
    uint32_t hits = 0;
    for (size_t spoke = 0; spoke < SPOKES; spoke++) {
        const float angle = 2.0f * KKH_PI * (float)spoke / SPOKES;
        const float radius = radius_at(handle, 0.0f, kkh_v3(kkh_cos(angle), 0.0f, kkh_sin(angle)));
        hits += radius > 0.0f;
        handle->mean_radius += within_limits(radius, width) / SPOKES;
    }
    if (hits <= SPOKES / 2)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "%s has no handle round its origin; model it in metres, with the handle along Y",
                        prop->source ? prop->source : "the prop");
    return KKH_OK;
}

float kkh_handle_clearance(const kkh_handle_profile *handle, kkh_vec3 point)
{
    const kkh_vec3 out = {point.x, 0.0f, point.z};
    const float distance = kkh_v3_length(out);
    if (handle->tree.count == 0 || !(distance > 0.0f && distance < thickest * handle->width))
        return distance - handle->mean_radius;
    const float along = kkh_clamp(point.y, -fist_reach * handle->width, fist_reach * handle->width);
    return distance -
           within_limits(radius_at(handle, along, kkh_v3_scale(out, 1.0f / distance)), handle->width);
}
