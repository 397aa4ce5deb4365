#include "garment/cut/grid.h"

#include "geometry/aabb_tree.h"

kkh_form_grid kkh_form_grid_lay_out(kkh_tube tube, uint32_t columns, float top, float bottom)
{
    kkh_form_grid layout = {.tube = tube, .columns = columns, .rows = 1, .levels = {top}};
    for (uint32_t ring = 0; ring < KKH_RINGS; ring++) {
        const float level = kkh_ring_place(tube, ring);
        if (level > top + 0.02f && level < bottom - 0.02f)
            layout.levels[layout.rows++] = level;
    }
    KKH_ASSERT(layout.rows < KKH_MOST_GRID_ROWS);
    layout.levels[layout.rows++] = bottom;
    return layout;
}

uint32_t kkh_form_grid_gather(const kkh_cloth *mannequin, kkh_tube tube, float level, float reach,
                              uint32_t *found)
{
    uint32_t count = 0;
    for (int attempt = 0; count == 0 && attempt < 8; attempt++) {
        for (uint32_t index = 0; index < mannequin->point_count; index++) {
            const kkh_cloth_point *point = &mannequin->points[index];
            if (fabsf(point->values[KKH_GAUGE_LEVEL] - level) < reach &&
                (tube == KKH_TUBE_TRUNK ? point->values[KKH_GAUGE_SLEEVE] < 0.25f
                                        : kkh_point_limb(point) == tube))
                found[count++] = index;
        }
        reach *= 2.0f;
    }
    if (count == 0)
        found[count++] = 0;
    return count;
}

static kkh_cloth_point grid_point(const kkh_cutting *cutting, const kkh_form_grid *layout, float level,
                                  uint32_t column)
{
    const float angle = 2.0f * KKH_PI * (float)column / (float)layout->columns;
    kkh_cloth_point point = {0};
    float *values = point.values;
    values[KKH_GAUGE_LEVEL] = level;
    values[KKH_GAUGE_EDGE] = values[KKH_GAUGE_NECK] = values[KKH_POINT_SHADE] = 1.0f;
    values[KKH_POINT_SCRATCH] = 0.5f; /* for blurring its joints */
    values[KKH_POINT_SIDE] = layout->tube == KKH_TUBE_RIGHT_LEG ? -1.0f : 1.0f;
    values[KKH_POINT_LIMB_CHART] = layout->tube == KKH_TUBE_TRUNK ? 0.0f : 1.0f;
    values[KKH_POINT_TRUNK_U] = values[KKH_POINT_LIMB_U] = kkh_sin(angle);
    values[KKH_POINT_TRUNK_V] = values[KKH_POINT_LIMB_V] = kkh_cos(angle);
    values[layout->tube == KKH_TUBE_TRUNK ? KKH_POINT_TRUNK_WEIGHT : KKH_POINT_LIMB_WEIGHT] = 1.0f;
    const kkh_cloth_binding binding = kkh_cut_binding(cutting, &point);
    point.normal = kkh_v3_unit(binding.normal);
    point.position = kkh_v3_add_scaled(binding.position, point.normal, cutting->thickness);

    return point;
}

/* Adds a row of points, each of which takes its joints and anchor from the nearest skin at about its level.
 */
static void add_row(const kkh_cutting *cutting, const kkh_form_grid *layout, float level, uint32_t *near,
                    kkh_cloth *cloth)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    const uint32_t count =
        kkh_form_grid_gather(mannequin, layout->tube, level, level > KKH_LEVEL_ANKLES ? 0.3f : 0.1f, near);
    kkh_arena scratch = kkh_arena_make(&cutting->arena->allocator);
    float *positions = KKH_NEW_RAW(&scratch, float, 3 * (size_t)count);
    for (uint32_t index = 0; positions && index < count; index++)
        kkh_v3_put(positions, index, mannequin->points[near[index]].skin);
    kkh_aabb_tree tree = {0};
    if (!positions || !kkh_aabb_tree_of_points(&scratch, positions, NULL, count, &tree))
        cutting->arena->failed = true;
    for (uint32_t column = 0; column < layout->columns; column++) {
        kkh_cloth_point point = grid_point(cutting, layout, level, column);
        const uint32_t found = kkh_nearest(&tree, point.position, INFINITY, NULL).item;
        const kkh_cloth_point *nearest = &mannequin->points[near[found == KKH_NONE ? 0 : found]];
        point.skin = nearest->skin;
        point.anchor = nearest->anchor;
        point.follows = nearest->follows;
        point.joints = nearest->joints;
        kkh_cloth_add_point(cloth, point);
    }
    kkh_arena_release(&scratch);
}

void kkh_form_grid_join_rows(uint32_t columns, uint32_t first_row, uint32_t end_row, kkh_cloth *cloth)
{
    for (uint32_t row = first_row; row + 1 < end_row; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t here = row * columns + column;
            const uint32_t next = row * columns + (column + 1) % columns;
            kkh_cloth_add_quad(cloth,
                               column < columns / 2
                                   ? (uint32_t[]){here, here + columns, next + columns, next}
                                   : (uint32_t[]){next, here, here + columns, next + columns},
                               0);
        }
    }
}

bool kkh_form_grid_add(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t *near,
                       kkh_cloth *cloth, kkh_groups *neighbours)
{
    for (uint32_t row = 0; row < layout->rows; row++)
        add_row(cutting, layout, layout->levels[row], near, cloth);
    kkh_form_grid_join_rows(layout->columns, 0, layout->rows, cloth);
    return !cutting->arena->failed && kkh_cloth_neighbours(cloth, neighbours);
}

void kkh_form_grid_close_row(uint32_t columns, uint32_t first_point, uint32_t pole, kkh_cloth *cloth)
{
    for (uint32_t step = 0; step < columns / 2; step++) {
        const uint32_t corners[4] = {first_point + (pole + step + 1) % columns,
                                     first_point + (pole + step) % columns,
                                     first_point + (pole + columns - step) % columns,
                                     first_point + (pole + columns - step - 1) % columns};
        kkh_cloth_add_quad(cloth, corners, 0);
    }
}

void kkh_form_grid_cover_levels(const kkh_cutting *cutting, kkh_tube tube, float top, float bottom,
                                float opening)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    for (uint32_t index = 0; index < mannequin->point_count; index++) {
        const kkh_cloth_point *point = &mannequin->points[index];
        const float *values = point->values;
        const bool bare =
            opening > 0.0f && values[KKH_GAUGE_DEPTH] > 0.0f &&
            values[KKH_GAUGE_ACROSS] < opening + (cutting->lod == 3 ? 5.0f : 2.0f) * KKH_KEPT_SKIN;
        if (values[KKH_GAUGE_LEVEL] > top && values[KKH_GAUGE_LEVEL] < bottom && !bare &&
            (tube == KKH_TUBE_TRUNK ? values[KKH_GAUGE_SLEEVE] < 0.25f : kkh_point_limb(point) == tube))
            cutting->covered[index] = true;
    }
}

void kkh_form_grid_gauge_rows(const kkh_cutting *cutting, const kkh_form_grid *layout, kkh_cloth *cloth)
{
    const bool is_skirt = layout->tube == KKH_TUBE_TRUNK;
    const kkh_vec3 ankle = cutting->mannequin->joints[layout->tube][2];
    for (uint32_t first = 0; first < cloth->point_count; first += layout->columns) {
        kkh_cloth_point *row = &cloth->points[first];
        const kkh_vec3 middle = kkh_v3_lerp(row[0].position, row[layout->columns / 2].position, 0.5f);
        const float side_z = row[layout->columns / 4].position.z;
        for (uint32_t column = 0; column < layout->columns; column++) {
            const kkh_vec3 position = row[column].position;
            row[column].values[KKH_GAUGE_ACROSS] = fabsf(position.x - middle.x) / cutting->size;
            row[column].values[KKH_GAUGE_DEPTH] =
                (position.z - (is_skirt ? side_z : ankle.z)) / cutting->size;
        }
    }
}
