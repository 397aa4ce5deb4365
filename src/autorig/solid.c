#include "autorig/solid.h"

#include <string.h>

enum {
    MARGIN = 2,
    VOTES_FOR_INSIDE = 4, /* of six rays; a hole spoils one, and an open tube two */
    LONGEST_THREAD = 8,
    REACHED = 8 /* a flag of cells, while the outside is flooded */
};

/* What filling needs for every cell. */
typedef struct filling {
    const kkh_solid *solid;
    kkh_grid layout; /* a copy of the solid's */
    uint8_t *flags;
    uint8_t *votes;
    uint8_t *windings; /* modulo 256 */
    uint32_t *triangles;
    uint32_t *queue;
} filling;

/* A point in cells, with centres at whole numbers. */
typedef struct place {
    float at[3];
} place;

static place place_of(const kkh_solid *solid, kkh_vec3 point)
{
    const kkh_vec3 cells = kkh_grid_coordinates(&solid->grid, point);
    return (place){{cells.x, cells.y, cells.z}};
}

/* -1 outside the grid and in its outermost cells. */
static inline int32_t cell_at(const kkh_solid *solid, kkh_vec3 point)
{
    const place where = place_of(solid, point);
    int32_t cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (!(where.at[axis] >= 0.5f && where.at[axis] < (float)solid->grid.size[axis] - 1.51f))
            return -1;
        cell = cell * (int32_t)solid->grid.size[axis] + (int32_t)(where.at[axis] + 0.5f);
    }
    return cell;
}

const kkh_voxel *kkh_solid_at(const kkh_solid *solid, kkh_vec3 point)
{
    const int32_t cell = cell_at(solid, point);
    return cell < 0 || solid->voxel_of[cell] == KKH_NONE ? NULL : &solid->voxels[solid->voxel_of[cell]];
}

uint32_t kkh_solid_nearest(const kkh_solid *solid, kkh_vec3 point)
{
    const kkh_voxel *here = kkh_solid_at(solid, point);
    if (here)
        return (uint32_t)(here - solid->voxels);
    KKH_ASSERT(solid->count > 0);
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t voxel = 0; voxel < solid->count; voxel++) {
        const float distance = kkh_v3_distance(solid->voxels[voxel].centre, point);
        if (distance < least) {
            least = distance;
            nearest = voxel;
        }
    }
    return nearest;
}

float kkh_solid_run(const kkh_solid *solid, kkh_vec3 from, kkh_vec3 direction, float limit)
{
    float run = 0.0f;
    while (run < limit) {
        const kkh_voxel *voxel = kkh_solid_at(solid, kkh_v3_add_scaled(from, direction, run));
        if (!voxel)
            return run;
        run += kkh_max(0.5f * solid->grid.step, 0.8f * voxel->depth - solid->grid.step);
    }
    return limit;
}

static void touch_point(const filling *cells, kkh_vec3 point, uint32_t triangle)
{
    const int32_t cell = cell_at(cells->solid, point);
    if (cell >= 0 && !cells->flags[cell]) {
        cells->flags[cell] = KKH_CELL_SURFACE;
        cells->triangles[cell] = triangle;
    }
}

static void touch_line(const filling *cells, kkh_vec3 from, kkh_vec3 to, uint32_t triangle)
{
    const int count = 1 + (int)(2.0f * kkh_v3_distance(from, to) / cells->solid->grid.step);
    for (int sample = 0; sample <= count; sample++)
        touch_point(cells, kkh_v3_lerp(from, to, (float)sample / (float)count), triangle);
}

/* Samples half a cell apart leave no gap that a flood could pass. */
static void touch_triangle(const filling *cells, const kkh_triangles *triangles, uint32_t triangle)
{
    const kkh_vec3 apex = kkh_corner(triangles, triangle, 0);
    const kkh_vec3 left = kkh_corner(triangles, triangle, 1);
    const kkh_vec3 right = kkh_corner(triangles, triangle, 2);
    const float reach = kkh_max(kkh_v3_distance(apex, left), kkh_v3_distance(apex, right));
    if (2.0f * reach < cells->solid->grid.step) {
        touch_point(cells, apex, triangle);
        touch_point(cells, left, triangle);
        touch_point(cells, right, triangle);
        return;
    }
    const int count = 1 + (int)(2.0f * reach / cells->solid->grid.step);
    for (int row = 0; row <= count; row++) {
        const float share = (float)row / (float)count;
        touch_line(cells, kkh_v3_lerp(apex, left, share), kkh_v3_lerp(apex, right, share), triangle);
    }
}

static uint32_t clamp_index(float value, uint32_t count)
{
    return (uint32_t)(int32_t)kkh_clamp(value, 0.0f, (float)(count - 1));
}

/* Notes where the rays along `axis` enter and leave through one triangle. The rays are a little off the
 * centres, where modelled seams lie. An edge's two triangles get opposite signs, so no ray slips between. */
static void cross_triangle(const filling *cells, const place corners[3], int axis)
{
    const uint32_t *sides = cells->solid->grid.size;
    const int across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    const float nudges[2] = {0.0137f, 0.0071f};
    uint32_t first[2];
    uint32_t last[2];
    for (int way = 0; way < 2; way++) {
        const float a = corners[0].at[across[way]] - nudges[way];
        const float b = corners[1].at[across[way]] - nudges[way];
        const float c = corners[2].at[across[way]] - nudges[way];
        first[way] = clamp_index(kkh_min(a, kkh_min(b, c)) + 0.999f, sides[across[way]]);
        last[way] = clamp_index(kkh_max(a, kkh_max(b, c)) + 0.001f, sides[across[way]]);
    }
    for (uint32_t v = first[1]; v <= last[1]; v++)
        for (uint32_t u = first[0]; u <= last[0]; u++) {
            const float ray[2] = {(float)u + nudges[0], (float)v + nudges[1]};
            float shares[3];
            for (int corner = 0; corner < 3; corner++) {
                const float *from = corners[(corner + 1) % 3].at;
                const float *to = corners[(corner + 2) % 3].at;
                shares[corner] = (from[across[0]] - ray[0]) * (to[across[1]] - ray[1]) -
                                 (from[across[1]] - ray[1]) * (to[across[0]] - ray[0]);
            }
            const int positive = (shares[0] > 0.0f) + (shares[1] > 0.0f) + (shares[2] > 0.0f);
            const float sum = shares[0] + shares[1] + shares[2];
            if (positive % 3 != 0 || sum == 0.0f)
                continue;
            const float along = (shares[0] * corners[0].at[axis] + shares[1] * corners[1].at[axis] +
                                 shares[2] * corners[2].at[axis]) /
                                sum;
            const size_t cell = u * cells->layout.strides[across[0]] + v * cells->layout.strides[across[1]] +
                                clamp_index(along + 1.0f, sides[axis]) * cells->layout.strides[axis];
            cells->windings[cell] = (uint8_t)(cells->windings[cell] + (positive ? 255 : 1));
        }
}

/* A cell gets a vote from each end of its ray from which more surfaces were entered than left. */
static void count_votes(const filling *cells, int axis)
{
    const size_t stride = cells->layout.strides[axis];
    const size_t span = stride * (size_t)cells->solid->grid.size[axis];
    for (size_t block = 0; block < cells->layout.cell_count; block += span) {
        uint8_t *windings = cells->windings + block;
        uint8_t *votes = cells->votes + block;
        for (size_t cell = stride; cell < span; cell++)
            windings[cell] = (uint8_t)(windings[cell] + windings[cell - stride]);
        const uint8_t *totals = windings + span - stride;
        for (size_t layer = 0; layer < span; layer += stride)
            for (size_t ray = 0; ray < stride; ray++)
                votes[layer + ray] = (uint8_t)(votes[layer + ray] + (windings[layer + ray] != 0) +
                                               (windings[layer + ray] != totals[ray]));
    }
}

/* A bit for each axis along which a triangle lies wholly before or beyond the grid. */
static unsigned misses_grid(const kkh_solid *solid, const place corners[3])
{
    unsigned misses = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float a = corners[0].at[axis];
        const float b = corners[1].at[axis];
        const float c = corners[2].at[axis];
        if (kkh_max(a, kkh_max(b, c)) < 0.0f || kkh_min(a, kkh_min(b, c)) > (float)solid->grid.size[axis])
            misses |= 1u << axis;
    }
    return misses;
}

/* The upward rays go last, and leave their windings. Few triangles are in line with a hand's grid, so the
 * first pass notes where each lies. */
static void scan_triangles(const filling *cells, const kkh_triangles *triangles, uint8_t *misses)
{
    static const int axes[3] = {0, 2, 1};
    for (int pass = 0; pass < 3; pass++) {
        const unsigned across = ~(1u << axes[pass]);
        memset(cells->windings, 0, cells->layout.cell_count);
        for (uint32_t triangle = 0; triangle < triangles->count; triangle++) {
            if (misses[triangle] & across)
                continue;
            place corners[3];
            for (size_t corner = 0; corner < 3; corner++)
                corners[corner] = place_of(cells->solid, kkh_corner(triangles, triangle, corner));
            if (pass == 0)
                misses[triangle] = (uint8_t)misses_grid(cells->solid, corners);
            if (!(misses[triangle] & across))
                cross_triangle(cells, corners, axes[pass]);
            if (pass == 0 && !misses[triangle])
                touch_triangle(cells, triangles, triangle);
        }
        count_votes(cells, axes[pass]);
    }
}

/* Windings see through holes, and the flood copes with faces that are doubled or turned. */
static void classify(const filling *cells)
{
    const uint32_t *sides = cells->solid->grid.size;
    size_t cell = 0;
    for (uint32_t z = 0; z < sides[2]; z++)
        for (uint32_t y = 0; y < sides[1]; y++) {
            const bool border_row = z == 0 || y == 0 || z == sides[2] - 1 || y == sides[1] - 1;
            for (uint32_t x = 0; x < sides[0]; x++, cell++) {
                const bool enclosed = !cells->flags[cell];
                const bool voted = cells->votes[cell] >= VOTES_FOR_INSIDE;
                uint8_t flags = cells->flags[cell] & KKH_CELL_SURFACE;
                if ((enclosed || voted) && !border_row && x > 0 && x < sides[0] - 1)
                    flags |= KKH_CELL_INSIDE | (enclosed || cells->windings[cell] ? KKH_CELL_FLOORED : 0);
                cells->flags[cell] = flags;
            }
        }
}

/* The search for loose pieces. It takes over the grid's votes and windings. */
typedef struct joining {
    const filling *cells;
    /* 0 for a cell not yet reached, 1 for a filled one, and 1 more for each empty one passed. */
    uint8_t *ages;
    uint8_t *faces; /* through which an empty cell was reached */
    size_t queued;
    size_t loose; /* filled cells not yet reached */
} joining;

static void absorb_island(joining *search, size_t start)
{
    const filling *cells = search->cells;
    size_t next = search->queued;
    search->ages[start] = 1;
    cells->queue[search->queued++] = (uint32_t)start;
    for (; next < search->queued; next++, search->loose--)
        for (int face = 0; face < 6; face++) {
            const size_t cell = kkh_grid_neighbour(&cells->layout, cells->queue[next], face);
            if (cells->flags[cell] && !search->ages[cell]) {
                search->ages[cell] = 1;
                cells->queue[search->queued++] = (uint32_t)cell;
            }
        }
}

static bool is_border(const filling *cells, size_t cell)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t index = kkh_grid_index_along(&cells->layout, cell, axis);
        if (index == 0 || index == cells->solid->grid.size[axis] - 1)
            return true;
    }
    return false;
}

static void search_from(joining *search, size_t from)
{
    const filling *cells = search->cells;
    for (int face = 0; face < 6; face++) {
        const size_t cell = kkh_grid_neighbour(&cells->layout, from, face);
        if (search->ages[cell])
            continue;
        if (cells->flags[cell]) {
            for (size_t thread = from; !cells->flags[thread];
                 thread = kkh_grid_neighbour(&cells->layout, thread, search->faces[thread] ^ 1)) {
                cells->flags[thread] = KKH_CELL_SURFACE;
                cells->triangles[thread] = KKH_NONE;
            }
            absorb_island(search, cell);
        } else if (search->ages[from] <= LONGEST_THREAD && !is_border(cells, cell)) {
            search->ages[cell] = (uint8_t)(search->ages[from] + 1);
            search->faces[cell] = (uint8_t)face;
            cells->queue[search->queued++] = (uint32_t)cell;
        }
    }
}

static void join_islands(const filling *cells)
{
    joining search = {cells, cells->votes, cells->windings, 0, 0};
    size_t start = 0;
    uint32_t first_triangle = KKH_NONE;
    for (size_t cell = 0; cell < cells->layout.cell_count; cell++) {
        search.loose += cells->flags[cell] != 0;
        if (cells->flags[cell] & KKH_CELL_SURFACE && cells->triangles[cell] < first_triangle) {
            first_triangle = cells->triangles[cell];
            start = cell;
        }
    }
    if (first_triangle == KKH_NONE)
        return;
    memset(search.ages, 0, cells->layout.cell_count);
    absorb_island(&search, start);
    for (size_t next = 0; search.loose && next < search.queued; next++)
        search_from(&search, cells->queue[next]);
}

static bool list_voxels(const filling *cells, kkh_arena *arena, kkh_solid *solid)
{
    size_t count = 0;
    for (size_t cell = 0; cell < cells->layout.cell_count; cell++)
        count += cells->flags[cell] != 0;
    solid->voxels = KKH_NEW(arena, kkh_voxel, count);
    if (!solid->voxels)
        return false;
    uint32_t cell = 0;
    for (uint32_t row = 0; row < solid->grid.size[1] * solid->grid.size[2]; row++) {
        const uint32_t z = row / solid->grid.size[1];
        const uint32_t y = row % solid->grid.size[1];
        for (uint32_t x = 0; x < solid->grid.size[0]; x++, cell++) {
            const uint8_t flags = cells->flags[cell];
            const uint32_t triangle = flags & KKH_CELL_SURFACE ? cells->triangles[cell] : KKH_NONE;
            solid->voxel_of[cell] = flags ? solid->count : KKH_NONE;
            if (flags)
                solid->voxels[solid->count++] =
                    (kkh_voxel){kkh_grid_point(&solid->grid, kkh_v3((float)x, (float)y, (float)z)),
                                flags & KKH_CELL_INSIDE ? INFINITY : 0.0f, cell, triangle, flags};
        }
    }
    return true;
}

/* A chamfer transform: forwards over the earlier neighbours, then backwards over the later. */
static void measure_depths(const kkh_solid *solid)
{
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t turn = 0; turn < solid->count; turn++) {
            const uint32_t voxel = pass ? solid->count - 1 - turn : turn;
            float depth = solid->voxels[voxel].depth;
            for (int which = pass * KKH_NEIGHBOURS / 2;
                 depth > 0.0f && which < (pass + 1) * KKH_NEIGHBOURS / 2; which++) {
                const uint32_t next = kkh_solid_neighbour(solid, voxel, which);
                const float beyond = next == KKH_NONE ? 0.0f : solid->voxels[next].depth;
                depth = kkh_min(depth, beyond + solid->neighbour_distances[which] * solid->grid.step);
            }
            solid->voxels[voxel].depth = depth;
        }
}

static void lay_out(kkh_box box, float step, kkh_solid *solid)
{
    const kkh_vec3 origin = kkh_v3((floorf(box.low.x / step) - MARGIN) * step,
                                   box.low.y - (MARGIN - 0.51f) * step, box.low.z - (MARGIN - 0.51f) * step);
    const kkh_vec3 high = kkh_v3_scale(kkh_v3_sub(box.high, origin), 1.0f / step);
    const uint32_t size[3] = {(uint32_t)high.x + MARGIN + 2, (uint32_t)high.y + MARGIN + 2,
                              (uint32_t)high.z + MARGIN + 2};
    *solid = (kkh_solid){.grid = kkh_grid_make(origin, step, size, 2)};
    for (int which = 0; which < KKH_NEIGHBOURS; which++) {
        const kkh_vec3 way = kkh_neighbour_way(which);
        solid->neighbour_offsets[which] =
            (int32_t)way.x + (int32_t)size[0] * ((int32_t)way.y + (int32_t)size[1] * (int32_t)way.z);
        solid->neighbour_distances[which] = kkh_v3_length(way);
    }
}

bool kkh_solid_fill(const kkh_triangles *triangles, kkh_box box, float step, kkh_arena *arena,
                    kkh_solid *solid)
{
    lay_out(box, step, solid);
    filling cells = {.solid = solid, .layout = solid->grid};
    cells.flags = KKH_NEW(arena, uint8_t, cells.layout.cell_count);
    cells.votes = KKH_NEW(arena, uint8_t, cells.layout.cell_count);
    cells.windings = KKH_NEW_RAW(arena, uint8_t, cells.layout.cell_count);
    cells.queue = KKH_NEW_RAW(arena, uint32_t, cells.layout.cell_count);
    cells.triangles = solid->voxel_of = KKH_NEW_RAW(arena, uint32_t, cells.layout.cell_count);
    uint8_t *misses = KKH_NEW(arena, uint8_t, triangles->count);
    if (arena->failed)
        return false;
    scan_triangles(&cells, triangles, misses);
    kkh_arena_free(arena, misses);
    kkh_grid_flood_outside(&cells.layout, cells.flags, REACHED, cells.queue);
    classify(&cells);
    join_islands(&cells);
    if (!list_voxels(&cells, arena, solid))
        return false;
    measure_depths(solid);
    kkh_arena_free(arena, cells.flags);
    kkh_arena_free(arena, cells.votes);
    kkh_arena_free(arena, cells.windings);
    kkh_arena_free(arena, cells.queue);
    return true;
}
