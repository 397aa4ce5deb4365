/* The layout of a voxel grid: cubic cells in one array. What a cell holds is the caller's affair.
 * Grid coordinates count cells, with their centres at whole numbers. */
#ifndef KKH_GEOMETRY_GRID_H
#define KKH_GEOMETRY_GRID_H

#include "base/arena.h"
#include "base/maths.h"

typedef struct kkh_grid {
    kkh_vec3 origin; /* the centre of the first cell */
    float step;
    uint32_t size[3];
    size_t strides[3];
    size_t cell_count;
} kkh_grid;

/* x runs fastest, and `slowest_axis` is 1 for y or 2 for z. */
static inline kkh_grid kkh_grid_make(kkh_vec3 origin, float step, const uint32_t size[3], size_t slowest_axis)
{
    KKH_ASSERT(slowest_axis == 1 || slowest_axis == 2);
    kkh_grid grid = {origin, step, {size[0], size[1], size[2]}, {1, size[0], size[0]}, 0};
    grid.strides[slowest_axis] *= size[3 - slowest_axis];
    grid.cell_count = grid.strides[slowest_axis] * size[slowest_axis];
    return grid;
}

static inline kkh_vec3 kkh_grid_coordinates(const kkh_grid *grid, kkh_vec3 point)
{
    return kkh_v3_scale(kkh_v3_sub(point, grid->origin), 1.0f / grid->step);
}

static inline kkh_vec3 kkh_grid_point(const kkh_grid *grid, kkh_vec3 coordinates)
{
    return kkh_v3_add_scaled(grid->origin, coordinates, grid->step);
}

static inline size_t kkh_grid_cell(const kkh_grid *grid, size_t x, size_t y, size_t z)
{
    return x + y * grid->strides[1] + z * grid->strides[2];
}

static inline size_t kkh_grid_index_along(const kkh_grid *grid, size_t cell, size_t axis)
{
    return cell / grid->strides[axis] % grid->size[axis];
}

static inline kkh_vec3 kkh_grid_cell_coordinates(const kkh_grid *grid, size_t cell)
{
    return kkh_v3((float)kkh_grid_index_along(grid, cell, 0), (float)kkh_grid_index_along(grid, cell, 1),
                  (float)kkh_grid_index_along(grid, cell, 2));
}

/* The cell that holds a point, or for a point outside the nearest one. */
static inline size_t kkh_grid_nearest_cell(const kkh_grid *grid, kkh_vec3 point)
{
    const kkh_vec3 at = kkh_grid_coordinates(grid, point);
    return kkh_grid_cell(grid, (uint32_t)kkh_clamp(at.x + 0.5f, 0.0f, (float)(grid->size[0] - 1)),
                         (uint32_t)kkh_clamp(at.y + 0.5f, 0.0f, (float)(grid->size[1] - 1)),
                         (uint32_t)kkh_clamp(at.z + 0.5f, 0.0f, (float)(grid->size[2] - 1)));
}

/* Faces are numbered -x, +x, -y, +y, -z, +z. A step off the grid gives another cell of the border, or else
 * `cell_count` or more. */
static inline size_t kkh_grid_neighbour(const kkh_grid *grid, size_t cell, int face)
{
    return face % 2 ? cell + grid->strides[face / 2] : cell - grid->strides[face / 2];
}

/* Writes `mark` in each cell that can be reached from the border through the faces of cells that hold 0. All
 * the border must hold 0. `stack` has room for every cell. */
void kkh_grid_flood_outside(const kkh_grid *grid, uint8_t *cells, uint8_t mark, uint32_t *stack);

#endif
