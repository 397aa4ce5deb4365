/* Clothes, belts and segments move as the surface under them does, so that neither shows through the other.
 */
#include "autorig/bind.h"
#include "body/roles.h"

#include <string.h>

#define SLACK 0.008f /* the distance over which a tied piece comes to agree with the one under it */

enum {
    REACH = 3, /* in cells */
    MOST_STEPS = 12
};

/* The triangles round each point. */
typedef struct fans {
    uint32_t *starts;
    uint32_t *triangles;
} fans;

typedef struct footing {
    uint32_t triangle;
    float shares[3];
    float distance;
} footing;

static bool list_fans(kkh_figure *figure, fans *around)
{
    const size_t corner_count = 3 * (size_t)figure->triangles.count;
    const uint32_t *corners = figure->triangles.corners;
    around->starts = KKH_NEW(&figure->arena, uint32_t, (size_t)figure->welded->point_count + 1);
    around->triangles = KKH_NEW(&figure->arena, uint32_t, corner_count);
    if (figure->arena.failed)
        return false;
    for (size_t corner = 0; corner < corner_count; corner++)
        around->starts[corners[corner]]++;
    for (uint32_t point = 0; point < figure->welded->point_count; point++)
        around->starts[point + 1] += around->starts[point];
    for (size_t corner = 0; corner < corner_count; corner++)
        around->triangles[--around->starts[corners[corner]]] = (uint32_t)(corner / 3);
    return true;
}

/* The point dropped onto a triangle's plane, and drawn in to the triangle if it falls beside it. */
static footing drop_onto(const kkh_triangles *triangles, uint32_t triangle, kkh_vec3 point)
{
    const kkh_vec3 normal = kkh_v3_unit(kkh_triangle_cross(triangles, triangle));
    footing found = {.triangle = triangle};
    float total = 0.0f;
    for (size_t corner = 0; corner < 3; corner++) {
        const kkh_vec3 cross =
            kkh_v3_cross(kkh_v3_sub(kkh_corner(triangles, triangle, (corner + 1) % 3), point),
                         kkh_v3_sub(kkh_corner(triangles, triangle, (corner + 2) % 3), point));
        found.shares[corner] = kkh_max(kkh_v3_dot(cross, normal), 1e-20f);
        total += found.shares[corner];
    }
    kkh_vec3 foot = {0};
    for (size_t corner = 0; corner < 3; corner++) {
        found.shares[corner] /= total;
        foot = kkh_v3_add_scaled(foot, kkh_corner(triangles, triangle, corner), found.shares[corner]);
    }
    found.distance = kkh_v3_distance(foot, point);
    return found;
}

/* Cloth may cross from the trunk to a limb's first bone, but a sleeve must not follow the hip beside it. */
static bool may_follow(const kkh_hold *outer, const kkh_hold *under)
{
    if (under->rigid)
        return outer->limb == KKH_LIMB_HEAD;
    if (kkh_role_is_finger(outer->joint) || kkh_role_is_finger(under->joint))
        return outer->joint == under->joint;
    return outer->limb == under->limb || kkh_ual_parents[outer->joint] == under->joint ||
           kkh_ual_parents[under->joint] == outer->joint;
}

/* A triangle of a larger piece in the nearest cell that has one, or KKH_NONE. */
static uint32_t find_under(const kkh_figure *figure, const kkh_hold *holds, uint32_t point)
{
    const kkh_solid *solid = &figure->solid;
    for (int steps = 0; steps <= REACH; steps++)
        for (int which = 0; which < (steps ? KKH_NEIGHBOURS : 1); which++) {
            const kkh_vec3 way = kkh_neighbour_way(which);
            const kkh_voxel *voxel = kkh_solid_at(
                solid, kkh_v3_add_scaled(figure->points[point], way, (float)steps * solid->step));
            if (!voxel || voxel->triangle == KKH_NONE)
                continue;
            const uint32_t under = figure->triangles.corners[3 * (size_t)voxel->triangle];
            if (figure->welded->piece_of[under] < figure->welded->piece_of[point] &&
                may_follow(&holds[point], &holds[under]))
                return voxel->triangle;
        }
    return KKH_NONE;
}

/* Walks over the surface to the triangle nearest to the point. */
static footing walk_to_nearest(const kkh_triangles *triangles, const fans *around, uint32_t start,
                               kkh_vec3 point)
{
    enum {
        WIDEST_FAN = 32
    };
    footing best = drop_onto(triangles, start, point);
    for (uint32_t step = 0, from = KKH_NONE; step < MOST_STEPS && best.triangle != from; step++) {
        from = best.triangle;
        const size_t corner = best.shares[0] > kkh_max(best.shares[1], best.shares[2]) ? 0
                              : best.shares[1] > best.shares[2]                        ? 1
                                                                                       : 2;
        const uint32_t *fan = &around->starts[triangles->corners[3 * (size_t)from + corner]];
        for (uint32_t at = fan[0]; at < fan[1] && at < fan[0] + WIDEST_FAN; at++) {
            const footing next = drop_onto(triangles, around->triangles[at], point);
            if (next.distance < best.distance)
                best = next;
        }
    }
    return best;
}

static kkh_tie tie_point(const kkh_figure *figure, const fans *around, const kkh_hold *holds, uint32_t point,
                         float area)
{
    const float step = figure->solid.step;
    const uint32_t start = holds[point].rigid ? KKH_NONE : find_under(figure, holds, point);
    if (start == KKH_NONE)
        return (kkh_tie){0};
    const footing under = walk_to_nearest(&figure->triangles, around, start, figure->points[point]);
    kkh_tie tie = {.point = point,
                   .closeness = kkh_smoothstep((REACH + 0.5f) * step, 1.5f * step, under.distance)};
    memcpy(tie.corners, &figure->triangles.corners[3 * (size_t)under.triangle], sizeof tie.corners);
    memcpy(tie.shares, under.shares, sizeof tie.shares);
    /* A tie also joins the triangle's corners to each other, and so must be slack if they are far apart. */
    const float size = kkh_v3_length(kkh_triangle_cross(&figure->triangles, under.triangle));
    tie.strength = tie.closeness * area / kkh_max(size, SLACK * SLACK);
    return tie;
}

bool kkh_tie_pieces(kkh_figure *figure, const kkh_hold *holds, const float *areas, kkh_ties *ties)
{
    const kkh_welded *welded = figure->welded;
    *ties = (kkh_ties){0};
    if (welded->piece_count == 1)
        return true;
    fans around;
    bool *done = KKH_NEW(&figure->arena, bool, welded->point_count);
    ties->items = KKH_NEW_RAW(&figure->arena, kkh_tie, welded->point_count);
    if (!list_fans(figure, &around))
        return false;
    for (size_t corner = 0; corner < 3 * (size_t)figure->triangles.count; corner++) {
        const uint32_t point = figure->triangles.corners[corner];
        const bool is_largest = welded->piece_of[point] == welded->piece_of[figure->triangles.corners[0]];
        const kkh_tie tie =
            done[point] || is_largest ? (kkh_tie){0} : tie_point(figure, &around, holds, point, areas[point]);
        if (tie.closeness > 0.0f)
            ties->items[ties->count++] = tie;
        done[point] = true;
    }
    return true;
}

void kkh_tighten_ties(const kkh_ties *ties, kkh_heat *heat)
{
    /* Larger pieces come first, so a belt follows a coat that already follows the skin. */
    for (uint32_t index = 0; index < ties->count; index++) {
        const kkh_tie *tie = &ties->items[index];
        for (int channel = 0; channel < KKH_HEAT_CHANNELS; channel++) {
            float theirs = 0.0f;
            for (int corner = 0; corner < 3; corner++)
                theirs += tie->shares[corner] * heat[tie->corners[corner]].of[channel];
            heat[tie->point].of[channel] = kkh_lerp(heat[tie->point].of[channel], theirs, tie->closeness);
        }
    }
}
