#include "garment/cut/slits.h"

#include <string.h>

enum {
    COARSEST_LOD = 2 /* beyond it there are too few triangles for the edges */
};

/* In a recipe's metres. */
#define OVERLAP_RAISE 0.004f
#define LAP_SLANT 0.008f /* so that all of an underlap is below the slit's top */
#define LEAST_SINK 0.003f
#define BESIDE_OPENING 0.04f /* a slit that is nearer would leave its underlap in the gap */

#define UNDERLAP_SINK 0.5f /* of the thickness */
#define LAP_SHADE 0.65f

/* Of the grid, so many columns from the slit in the direction of its underlap. */
static uint32_t point_at(const kkh_form_grid *layout, const kkh_grid_slit *slit, uint32_t row, uint32_t steps)
{
    return row * layout->columns +
           (slit->column + (slit->laps_forwards ? steps : layout->columns - steps)) % layout->columns;
}

static kkh_cloth_point raised(kkh_cloth_point point, float height)
{
    point.position.x += height * point.values[KKH_POINT_TRUNK_U];
    point.position.z += height * point.values[KKH_POINT_TRUNK_V];
    return point;
}

/* The edge that lies on top gets points of its own. */
static void part_grid(const kkh_cutting *cutting, const kkh_form_grid *layout, const kkh_grid_slit *slit,
                      kkh_cloth *cloth)
{
    const uint32_t cell = point_at(layout, slit, 0, slit->laps_forwards ? 0 : 1);
    for (uint32_t row = slit->row + 1; row < layout->rows; row++) {
        const uint32_t under = point_at(layout, slit, row, 0);
        const uint32_t over =
            kkh_cloth_add_point(cloth, raised(cloth->points[under], OVERLAP_RAISE * cutting->size));
        cloth->points[under].values[KKH_POINT_SHADE] *= LAP_SHADE;
        for (uint32_t band = row - 1; band <= row && band + 1 < layout->rows; band++) {
            kkh_cloth_triangle *quad = cloth->triangles + 2 * ((size_t)band * layout->columns + cell);
            for (size_t at = 0; at < 6; at++)
                if (quad[at / 3].corners[at % 3] == under)
                    quad[at / 3].corners[at % 3] = over;
        }
    }
}

kkh_slitting kkh_cut_slits(const kkh_cutting *cutting, const kkh_pattern_piece *piece,
                           const kkh_form_grid *layout, kkh_cloth *cloth)
{
    kkh_slitting made = {.highest = KKH_UNBOUNDED};
    for (uint32_t at = 0; cutting->lod <= COARSEST_LOD && at < piece->slits.count; at++) {
        const kkh_slit *wanted = &piece->slits.items[at];
        /* The side that is nearer the front lies on top, and in the middle the left. */
        kkh_grid_slit slit = {.column = (uint32_t)((wanted->turns + 1.0f) * (float)layout->columns + 0.5f) %
                                        layout->columns,
                              .laps_forwards = wanted->turns <= 0.0f && wanted->turns > -0.5f};
        while (slit.row + 2 < layout->rows && layout->levels[slit.row] < wanted->level - 0.05f)
            slit.row++;
        const float *top = cloth->points[point_at(layout, &slit, slit.row, 0)].values;
        if (piece->opening > 0.0f && top[KKH_GAUGE_DEPTH] > 0.0f &&
            top[KKH_GAUGE_ACROSS] < piece->opening + BESIDE_OPENING)
            continue;
        part_grid(cutting, layout, &slit, cloth);
        made.items[made.count++] = slit;
        made.highest = kkh_min(made.highest, layout->levels[slit.row]);
    }
    return made;
}

/* It is one column wide. A top that is nearly square keeps the simplifier from closing the slit. */
static void add_underlap(const kkh_cutting *cutting, const kkh_form_grid *layout, const kkh_grid_slit *slit,
                         kkh_cloth *cloth)
{
    const float sink = kkh_max(LEAST_SINK * cutting->size, UNDERLAP_SINK * cutting->thickness);
    const size_t low = !slit->laps_forwards, high = !low;
    uint32_t above[2];
    for (uint32_t row = slit->row; row < layout->rows; row++) {
        kkh_cloth_point edge = raised(cloth->points[point_at(layout, slit, row, 1)], -sink);
        edge.position.y -= row == slit->row ? LAP_SLANT * cutting->size : 0.0f;
        const uint32_t here[2] = {point_at(layout, slit, row, 0), kkh_cloth_add_point(cloth, edge)};
        if (row > slit->row)
            kkh_cloth_add_quad(cloth, (uint32_t[]){above[low], here[low], here[high], above[high]}, 0);
        memcpy(above, here, sizeof above);
    }
}

void kkh_cut_underlaps(const kkh_cutting *cutting, const kkh_form_grid *layout, const kkh_slitting *slits,
                       kkh_cloth *cloth)
{
    for (uint32_t at = 0; at < slits->count; at++)
        add_underlap(cutting, layout, &slits->items[at], cloth);
}
