/* Clothes, belts and segments move as the surface under them does, so that neither shows through the other.
 */
#include "autorig/bind.h"
#include "body/roles.h"
#include "geometry/groups.h"

#include <string.h>

#define SLACK 0.008f /* the distance over which a linked piece comes to agree with the one under it */

enum {
    REACH = 3, /* in cells */
    MOST_STEPS = 12
};

typedef struct surface_point {
    uint32_t triangle;
    float shares[3];
    float distance;
} surface_point;

static surface_point nearest_on(const kkh_triangles *triangles, uint32_t triangle, kkh_vec3 point)
{
    const kkh_vec3 corners[3] = {kkh_corner(triangles, triangle, 0), kkh_corner(triangles, triangle, 1),
                                 kkh_corner(triangles, triangle, 2)};
    surface_point found = {.triangle = triangle};
    found.distance = kkh_v3_distance(kkh_nearest_on_triangle(corners, point, found.shares), point);
    return found;
}

/* Cloth may cross from the trunk to a limb's first bone, but a sleeve must not follow the hip beside it. */
static bool may_follow(const kkh_seed_bone *outer, const kkh_seed_bone *under)
{
    if (under->rigid)
        return outer->limb == KKH_CHAIN_HEAD;
    if (kkh_role_is_finger(outer->joint) || kkh_role_is_finger(under->joint))
        return outer->joint == under->joint;
    return outer->limb == under->limb || kkh_ual_parents[outer->joint] == under->joint ||
           kkh_ual_parents[under->joint] == outer->joint;
}

/* A triangle of a larger piece in the nearest cell that has one, or KKH_NONE. */
static uint32_t find_under(const kkh_upright_mesh *upright, const kkh_seed_bone *seeds, uint32_t point)
{
    const kkh_solid *solid = &upright->solid;
    for (int steps = 0; steps <= REACH; steps++)
        for (int which = 0; which < (steps ? KKH_NEIGHBOURS : 1); which++) {
            const kkh_vec3 way = kkh_neighbour_way(which);
            const kkh_voxel *voxel = kkh_solid_at(
                solid, kkh_v3_add_scaled(upright->points[point], way, (float)steps * solid->grid.step));
            if (!voxel || voxel->triangle == KKH_NONE)
                continue;
            const uint32_t under = upright->triangles.corners[3 * (size_t)voxel->triangle];
            if (upright->welded->island_of[under] < upright->welded->island_of[point] &&
                may_follow(&seeds[point], &seeds[under]))
                return voxel->triangle;
        }
    return KKH_NONE;
}

/* Walks over the surface to the triangle nearest to the point. The solid already gives a start close by,
 * which costs less than a tree over every piece would. */
static surface_point walk_to_nearest(const kkh_triangles *triangles, const kkh_groups *around, uint32_t start,
                                     kkh_vec3 point)
{
    enum {
        WIDEST_FAN = 32
    };
    surface_point best = nearest_on(triangles, start, point);
    for (uint32_t step = 0, from = KKH_NONE; step < MOST_STEPS && best.triangle != from; step++) {
        from = best.triangle;
        const size_t corner = best.shares[0] > kkh_max(best.shares[1], best.shares[2]) ? 0
                              : best.shares[1] > best.shares[2]                        ? 1
                                                                                       : 2;
        const uint32_t *fan = &around->starts[triangles->corners[3 * (size_t)from + corner]];
        for (uint32_t at = fan[0]; at < fan[1] && at < fan[0] + WIDEST_FAN; at++) {
            const surface_point next = nearest_on(triangles, around->items[at] / 3, point);
            if (next.distance < best.distance)
                best = next;
        }
    }
    return best;
}

static kkh_layer_link link_point(const kkh_upright_mesh *upright, const kkh_groups *around,
                                 const kkh_seed_bone *seeds, uint32_t point, float area)
{
    const float step = upright->solid.grid.step;
    const uint32_t start = seeds[point].rigid ? KKH_NONE : find_under(upright, seeds, point);
    if (start == KKH_NONE)
        return (kkh_layer_link){0};
    const surface_point under = walk_to_nearest(&upright->triangles, around, start, upright->points[point]);
    kkh_layer_link layer_link = {
        .point = point, .closeness = kkh_smoothstep((REACH + 0.5f) * step, 1.5f * step, under.distance)};
    memcpy(layer_link.corners, &upright->triangles.corners[3 * (size_t)under.triangle],
           sizeof layer_link.corners);
    memcpy(layer_link.shares, under.shares, sizeof layer_link.shares);
    /* A link also joins the triangle's corners to each other, and so must be slack if they are far apart. */
    const float size = kkh_v3_length(kkh_triangle_cross(&upright->triangles, under.triangle));
    layer_link.strength = layer_link.closeness * area / kkh_max(size, SLACK * SLACK);
    return layer_link;
}

bool kkh_link_layers(kkh_upright_mesh *upright, const kkh_seed_bone *seeds, const float *areas,
                     kkh_layer_links *layer_links)
{
    const kkh_welded *welded = upright->welded;
    *layer_links = (kkh_layer_links){0};
    if (welded->island_count == 1)
        return true;
    kkh_groups around; /* the corners at each point */
    bool *done = KKH_NEW(&upright->arena, bool, welded->point_count);
    layer_links->items = KKH_NEW_RAW(&upright->arena, kkh_layer_link, welded->point_count);
    if (!done || !layer_links->items ||
        !kkh_group_by_key(&upright->arena, upright->triangles.corners, 3 * upright->triangles.count,
                          welded->point_count, &around))
        return false;
    for (size_t corner = 0; corner < 3 * (size_t)upright->triangles.count; corner++) {
        const uint32_t point = upright->triangles.corners[corner];
        const bool is_largest = welded->island_of[point] == welded->island_of[upright->triangles.corners[0]];
        const kkh_layer_link layer_link = done[point] || is_largest
                                              ? (kkh_layer_link){0}
                                              : link_point(upright, &around, seeds, point, areas[point]);
        if (layer_link.closeness > 0.0f)
            layer_links->items[layer_links->count++] = layer_link;
        done[point] = true;
    }
    return true;
}

void kkh_copy_layer_weights(const kkh_layer_links *layer_links, kkh_heat *heat)
{
    /* Larger pieces come first, so a belt follows a coat that already follows the skin. */
    for (uint32_t index = 0; index < layer_links->count; index++) {
        const kkh_layer_link *layer_link = &layer_links->items[index];
        for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++) {
            float theirs = 0.0f;
            for (int corner = 0; corner < 3; corner++)
                theirs += layer_link->shares[corner] * heat[layer_link->corners[corner]].of[channel];
            heat[layer_link->point].of[channel] =
                kkh_lerp(heat[layer_link->point].of[channel], theirs, layer_link->closeness);
        }
    }
}
