#include "geometry/grid.h"

/* Floods whole runs along x at a time. */
void kkh_grid_flood_outside(const kkh_grid *grid, uint8_t *cells, uint8_t mark, uint32_t *stack)
{
    KKH_ASSERT(mark != 0 && grid->cell_count > 0 && grid->cell_count <= UINT32_MAX);
    const kkh_grid layout = *grid; /* a copy, which writing the cells cannot alias */
    size_t waiting = 1;
    stack[0] = 0;
    cells[0] = mark;
    while (waiting) {
        size_t first = stack[--waiting];
        size_t end = first + 1;
        while (first > 0 && !cells[first - 1])
            cells[--first] = mark;
        while (end < layout.cell_count && !cells[end])
            cells[end++] = mark;
        for (int face = 2; face < 6; face++) {
            bool in_run = false;
            for (size_t cell = first; cell < end; cell++) {
                const size_t next = kkh_grid_neighbour(&layout, cell, face);
                const bool open = next < layout.cell_count && !cells[next];
                if (open && !in_run) {
                    cells[next] = mark;
                    stack[waiting++] = (uint32_t)next;
                }
                in_run = open;
            }
        }
    }
}
