#include "autorig/upright.h"

#include <string.h>

#define HEIGHT_CELLS 150.0f   /* along a slim mesh's height */
#define MOST_VOXELS 70000.0f  /* a stout mesh gets larger cells, and so takes no longer */
#define MOST_CELLS 1500000.0f /* likewise one with a long tail */

kkh_orientation kkh_orientation_of(kkh_vec3 up, kkh_vec3 facing)
{
    kkh_orientation orientation = {.up = kkh_v3_unit(up)};
    orientation.facing = kkh_v3_unit(kkh_v3_reject(facing, orientation.up));
    orientation.left = kkh_v3_cross(orientation.up, orientation.facing);
    return orientation;
}

kkh_vec3 kkh_orient(const kkh_orientation *orientation, kkh_vec3 vector)
{
    return kkh_v3(kkh_v3_dot(vector, orientation->left), kkh_v3_dot(vector, orientation->up),
                  kkh_v3_dot(vector, orientation->facing));
}

static kkh_vec3 from_welded(const kkh_upright_mesh *upright, kkh_vec3 point)
{
    return kkh_v3_scale(kkh_v3_add(kkh_orient(&upright->orientation, point), upright->offset),
                        1.0f / upright->height);
}

kkh_vec3 kkh_upright_from_mesh(const kkh_upright_mesh *upright, kkh_vec3 position)
{
    const kkh_welded *welded = upright->welded;
    return from_welded(upright, kkh_v3_scale(kkh_v3_sub(position, welded->centre), 1.0f / welded->extent));
}

kkh_vec3 kkh_upright_to_mesh(const kkh_upright_mesh *upright, kkh_vec3 point)
{
    const kkh_vec3 turned = kkh_v3_sub(kkh_v3_scale(point, upright->height), upright->offset);
    kkh_vec3 welded = kkh_v3_scale(upright->orientation.left, turned.x);
    welded = kkh_v3_add_scaled(welded, upright->orientation.up, turned.y);
    welded = kkh_v3_add_scaled(welded, upright->orientation.facing, turned.z);
    return kkh_v3_add_scaled(upright->welded->centre, welded, upright->welded->extent);
}

/* A piece of the same size about as far out on the other side: a limb's twin, even if it is posed
 * differently. */
static bool has_twin(const kkh_welded *welded, const kkh_box *boxes, uint32_t island)
{
    const uint32_t reach = 8; /* pieces are sorted by area */
    const kkh_island *ours = &welded->islands[island];
    for (uint32_t other = island < reach ? 0 : island - reach;
         other < welded->island_count && other <= island + reach; other++) {
        const kkh_island *theirs = &welded->islands[other];
        const float tolerance = ours->triangle_count == theirs->triangle_count ? 0.1f : 0.02f;
        const float out =
            -(boxes[other].low.x + boxes[other].high.x) / (boxes[island].low.x + boxes[island].high.x);
        if (fabsf(ours->area - theirs->area) < tolerance * ours->area && out > 0.55f && out < 1.8f)
            return true;
    }
    return false;
}

/* Whether anything is near a point's mirror image. A lock of hair or a pocket has the body there. */
static bool has_image(const kkh_symmetry *symmetry, const kkh_mirror *plane, kkh_vec3 point)
{
    static const kkh_vec3 ways[] = {{0, 0, 0},  {1, 0, 0}, {-1, 0, 0}, {0, 1, 0},
                                    {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t way = 0; way < KKH_COUNT_OF(ways); way++)
        if (kkh_mirror_image(symmetry, plane,
                             kkh_v3_add_scaled(point, ways[way], 1.5f * symmetry->solid.grid.step)))
            return true;
    return false;
}

static bool is_lopsided(const kkh_symmetry *symmetry, const kkh_mirror *plane, uint32_t island)
{
    const kkh_triangles triangles =
        kkh_island_triangles(symmetry->welded, symmetry->welded->triangles.points, island);
    float unmatched = 0.0f;
    for (size_t triangle = 0; triangle < triangles.count; triangle++)
        if (!has_image(symmetry, plane, kkh_triangle_centre(&triangles, triangle)))
            unmatched += 0.5f * kkh_v3_length(kkh_triangle_cross(&triangles, triangle));
    return unmatched > 0.35f * symmetry->welded->islands[island].area;
}

/* A blade or a staff, of which each hand may hold one: long, thin across the body, and pointing forwards. */
static bool is_held_level(kkh_box box, kkh_box whole)
{
    const kkh_vec3 size = kkh_box_size(box);
    const float height = whole.high.y - whole.low.y;
    return size.z > 0.22f * height && size.z > 2.0f * kkh_max(size.x, size.y) &&
           box.low.y > whole.low.y + 0.25f * height;
}

/* Lowest of all, flat, and under both feet. The piece that reaches highest is never one. */
static bool is_base(kkh_box box, kkh_box whole)
{
    const kkh_vec3 size = kkh_box_size(box);
    const float height = whole.high.y - whole.low.y;
    return box.low.y < whole.low.y + 0.005f * height && box.high.y < whole.low.y + 0.15f * height &&
           box.low.x < 0.0f && box.high.x > 0.0f &&
           kkh_min(size.x, size.z) > kkh_max(3.0f * size.y, 0.25f * height);
}

static bool find_props(const kkh_symmetry *symmetry, const kkh_mirror *plane, kkh_upright_mesh *upright)
{
    const kkh_welded *welded = symmetry->welded;
    uint8_t *kinds = KKH_NEW(&upright->arena, uint8_t, welded->island_count);
    kkh_box *boxes = KKH_NEW(&upright->arena, kkh_box, welded->island_count);
    uint32_t *corners = KKH_NEW(&upright->arena, uint32_t, 3 * (size_t)welded->triangles.count);
    if (upright->arena.failed)
        return false;
    const kkh_triangles all = {upright->points, welded->triangles.corners, welded->triangles.count};
    const kkh_box whole = kkh_triangles_box(&all);
    for (uint32_t island = 0; island < welded->island_count; island++) {
        const kkh_triangles triangles = kkh_island_triangles(welded, upright->points, island);
        boxes[island] = kkh_triangles_box(&triangles);
    }
    upright->triangles = (kkh_triangles){upright->points, corners, 0};
    for (uint32_t island = 0; island < welded->island_count; island++) {
        const bool to_one_side = boxes[island].low.x > 0.0f || boxes[island].high.x < 0.0f;
        if (is_base(boxes[island], whole))
            kinds[island] = KKH_ISLAND_BASE;
        else if (upright->triangles.count > 0 && to_one_side &&
                 (is_held_level(boxes[island], whole) ||
                  (!has_twin(welded, boxes, island) && is_lopsided(symmetry, plane, island))))
            kinds[island] = KKH_ISLAND_PROP;
        if (kinds[island] != KKH_ISLAND_BODY)
            continue;
        const kkh_triangles triangles = kkh_island_triangles(welded, upright->points, island);
        memcpy(&corners[3 * (size_t)upright->triangles.count], triangles.corners,
               3 * (size_t)triangles.count * sizeof *corners);
        upright->triangles.count += triangles.count;
    }
    upright->kinds = kinds;
    return true;
}

/* The coarse solid gives the mirror plane to within a cell. A symmetric surface's centroid lies on it
 * exactly. */
static float exact_middle(const kkh_upright_mesh *upright, float tolerance)
{
    double moment = 0.0;
    double area = 0.0;
    for (size_t triangle = 0; triangle < upright->triangles.count; triangle++) {
        const double weight = (double)kkh_v3_length(kkh_triangle_cross(&upright->triangles, triangle));
        moment += weight * (double)kkh_triangle_centre(&upright->triangles, triangle).x;
        area += weight;
    }
    return fabs(moment) < (double)tolerance * area ? (float)(moment / area) : 0.0f;
}

static float cell_size(const kkh_symmetry *symmetry, const kkh_upright_mesh *upright, kkh_box box)
{
    uint32_t inside = 0;
    for (uint32_t voxel = 0; voxel < symmetry->solid.count; voxel++)
        inside += (symmetry->solid.voxels[voxel].flags & KKH_CELL_INSIDE) != 0;
    const kkh_vec3 size = kkh_box_size(box);
    const float for_voxels =
        symmetry->solid.grid.step / upright->height * kkh_pow((float)inside / MOST_VOXELS, 1.0f / 3.0f);
    const float for_cells = kkh_pow(size.x * size.y * size.z / MOST_CELLS, 1.0f / 3.0f);
    return kkh_max(1.0f / HEIGHT_CELLS, kkh_max(for_voxels, for_cells));
}

static void place_points(const kkh_upright_mesh *upright, kkh_vec3 *points)
{
    for (uint32_t point = 0; point < upright->welded->point_count; point++)
        points[point] = from_welded(upright, upright->welded->triangles.points[point]);
}

kkh_status kkh_upright_stand(const kkh_symmetry *symmetry, kkh_orientation orientation,
                             kkh_upright_mesh *upright, kkh_error *error)
{
    const kkh_mirror plane = kkh_best_mirror(symmetry, orientation.left, 9);
    kkh_vec3 *points = KKH_NEW(&upright->arena, kkh_vec3, symmetry->welded->point_count);
    if (!points)
        return kkh_fail_memory(error);
    upright->welded = symmetry->welded;
    upright->orientation = orientation;
    upright->offset = kkh_v3(-plane.offset, 0.0f, 0.0f);
    upright->height = 1.0f;
    upright->points = points;
    place_points(upright, points);
    if (!find_props(symmetry, &plane, upright))
        return kkh_fail_memory(error);

    kkh_box box = kkh_triangles_box(&upright->triangles);
    if (!(5.0f * (box.high.y - box.low.y) > kkh_max(kkh_box_longest_side(box), 0.1f)))
        return kkh_no_humanoid(error, "it is over five times as wide as it is tall");
    upright->offset.x -= exact_middle(upright, 0.5f * symmetry->solid.grid.step);
    upright->offset.y = -box.low.y;
    upright->height = box.high.y - box.low.y;
    place_points(upright, points);
    box = kkh_triangles_box(&upright->triangles);
    if (!kkh_solid_fill(&upright->triangles, box, cell_size(symmetry, upright, box), &upright->arena,
                        &upright->solid))
        return kkh_fail_memory(error);
    return KKH_OK;
}
