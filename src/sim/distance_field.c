#include "sim/distance_field.h"

#include "geometry/box.h"

enum {
    BORDER = 4,      /* cells of air round the solid */
    MOST_CELLS = 64, /* along a side; a larger solid gets larger cells */
    MOST_STEPS = 128 /* along a triangle's edge */
};

/* In cells. Distances between these two are measured, and the rest follow from them. */
#define NEAREST 0.55f
#define FARTHEST 1.95f
#define FAR_AWAY 1000.0f

typedef enum voxel_kind {
    MEASURED,
    INSIDE,
    OUTSIDE
} voxel_kind;

typedef struct voxels {
    const kkh_distance_field *field;
    float *distances; /* in cells; squared until they are classified */
    uint8_t *kinds;
    float (*columns)[2]; /* the least and the greatest z of the surface */
} voxels;

static bool takes(const kkh_field_source *source, const uint32_t *corners)
{
    for (uint32_t i = 0; i < 3; i++)
        if ((source->wanted >> source->segments[corners[i]] & 1) &&
            kkh_v3_at(source->body->positions, corners[i]).y > source->lowest)
            return true;
    return false;
}

static kkh_grid lay_out(const kkh_field_source *source)
{
    const kkh_body *body = source->body;
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t i = 0; i + 2 < body->index_count; i += 3)
        if (takes(source, body->indices + i))
            box = kkh_box_union(box, kkh_box_of(body->positions, body->indices + i, 3));
    uint32_t size[3] = {1, 1, 1};
    if (kkh_box_is_empty(box))
        return kkh_grid_make(kkh_v3(0.0f, 0.0f, 0.0f), source->cell, size, 2);
    const float cell = kkh_max(source->cell, kkh_box_longest_side(box) / (MOST_CELLS - 2 * BORDER - 2));
    float spans[3];
    kkh_v3_put(spans, 0, kkh_box_size(box));
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = (uint32_t)kkh_clamp(spans[axis] / cell, 0.0f, MOST_CELLS) + 2 * BORDER + 2;
    return kkh_grid_make(kkh_v3_add_scaled(box.low, kkh_v3(1.0f, 1.0f, 1.0f), -BORDER * cell), cell, size, 2);
}

static void add_sample(const voxels *grid, kkh_vec3 at)
{
    const uint32_t *size = grid->field->grid.size;
    const size_t x = (uint32_t)kkh_clamp(at.x, 1.0f, (float)size[0] - 3.0f);
    const size_t y = (uint32_t)kkh_clamp(at.y, 1.0f, (float)size[1] - 3.0f);
    const size_t z = (uint32_t)kkh_clamp(at.z, 1.0f, (float)size[2] - 3.0f);
    float *column = grid->columns[x + (at.x - (float)x > 0.5f) + size[0] * (y + (at.y - (float)y > 0.5f))];
    column[0] = kkh_min(column[0], at.z);
    column[1] = kkh_max(column[1], at.z);
    float across[4];
    for (uint32_t i = 0; i < 4; i++)
        across[i] = (at.x - (float)(x + i - 1)) * (at.x - (float)(x + i - 1));
    for (size_t k = z - 1; k < z + 3; k++) {
        for (size_t j = y - 1; j < y + 3; j++) {
            const float square =
                (at.y - (float)j) * (at.y - (float)j) + (at.z - (float)k) * (at.z - (float)k);
            float *row = grid->distances + x - 1 + size[0] * (j + size[1] * k);
            for (uint32_t i = 0; i < 4; i++)
                row[i] = kkh_min(row[i], square + across[i]);
        }
    }
}

/* Samples the middles of small triangles that tile this one, under half a cell apart. */
static void add_triangle(const voxels *grid, const float *positions, const uint32_t *corners)
{
    kkh_vec3 at[3];
    for (uint32_t i = 0; i < 3; i++)
        at[i] = kkh_grid_coordinates(&grid->field->grid, kkh_v3_at(positions, corners[i]));
    const kkh_vec3 first = kkh_v3_sub(at[1], at[0]);
    const kkh_vec3 second = kkh_v3_sub(at[2], at[0]);
    const float longest =
        kkh_max(kkh_v3_distance(at[1], at[2]), kkh_max(kkh_v3_length(first), kkh_v3_length(second)));
    const uint32_t steps = 1 + (uint32_t)kkh_clamp(1.8f * longest, 0.0f, MOST_STEPS);
    for (uint32_t i = 0; i < steps; i++)
        for (uint32_t j = 0; i + j < steps; j++)
            add_sample(grid,
                       kkh_v3_add_scaled(kkh_v3_add_scaled(at[0], first, ((float)i + 0.333f) / (float)steps),
                                         second, ((float)j + 0.333f) / (float)steps));
}

static void classify(const voxels *grid)
{
    const uint32_t *size = grid->field->grid.size;
    const size_t layer = (size_t)size[0] * size[1];
    for (size_t z = 0; z < size[2]; z++) {
        for (size_t i = 0; i < layer; i++) {
            const size_t at = z * layer + i;
            const float distance = sqrtf(grid->distances[at]);
            const bool inside =
                distance < NEAREST || ((float)z >= grid->columns[i][0] && (float)z <= grid->columns[i][1]);
            grid->kinds[at] = inside ? INSIDE : distance < FARTHEST ? MEASURED : OUTSIDE;
            grid->distances[at] = inside ? -FAR_AWAY : distance < FARTHEST ? distance : FAR_AWAY;
        }
    }
}

/* Solves the eikonal equation for a cell, from its nearest neighbour on each axis. */
static float beyond(float a, float b, float c)
{
    const float least = kkh_min(a, kkh_min(b, c));
    const float most = kkh_max(a, kkh_max(b, c));
    const float middle = kkh_max(kkh_min(a, b), kkh_min(kkh_max(a, b), c));
    if (least + 1.0f <= middle)
        return least + 1.0f;
    const float second = middle - least;
    const float from_two = least + 0.5f * (second + sqrtf(2.0f - second * second));
    if (from_two <= most)
        return from_two;
    const float third = most - least;
    const float sum = second + third;
    return least +
           (sum + sqrtf(kkh_max(sum * sum - 3.0f * (second * second + third * third - 1.0f), 0.0f))) / 3.0f;
}

/* Carries the measured distances inward and outward. `flips` has a bit for each axis to run backwards. */
static void sweep(const voxels *grid, uint32_t flips)
{
    const uint32_t *size = grid->field->grid.size;
    const ptrdiff_t row = (ptrdiff_t)size[0];
    const ptrdiff_t layer = row * (ptrdiff_t)size[1];
    for (uint32_t k = 1; k + 1 < size[2]; k++) {
        for (uint32_t j = 1; j + 1 < size[1]; j++) {
            const ptrdiff_t start = (ptrdiff_t)(flips & 4 ? size[2] - 1 - k : k) * layer +
                                    (ptrdiff_t)(flips & 2 ? size[1] - 1 - j : j) * row;
            for (uint32_t i = 1; i + 1 < size[0]; i++) {
                const ptrdiff_t index = start + (ptrdiff_t)(flips & 1 ? size[0] - 1 - i : i);
                if (grid->kinds[index] == MEASURED)
                    continue;
                float *at = grid->distances + index;
                const float sign = grid->kinds[index] == INSIDE ? -1.0f : 1.0f;
                const float x = kkh_min(sign * at[-1], sign * at[1]);
                const float y = kkh_min(sign * at[-row], sign * at[row]);
                const float z = kkh_min(sign * at[-layer], sign * at[layer]);
                const float least = kkh_min(x, kkh_min(y, z));
                /* Far outside is never needed, and an unmeasured cell of the other kind is no source. */
                if (least > -FARTHEST - 1.0f && (sign < 0.0f || least < BORDER))
                    *at = sign * kkh_min(sign * *at, beyond(x, y, z));
            }
        }
    }
}

static void write_planes(const voxels *grid, kkh_distance_field *field)
{
    const uint32_t *size = field->grid.size;
    const ptrdiff_t row = (ptrdiff_t)size[0];
    const ptrdiff_t layer = row * (ptrdiff_t)size[1];
    float *plane = field->planes;
    const float *at = grid->distances;
    for (uint32_t z = 0; z < size[2]; z++) {
        for (uint32_t y = 0; y < size[1]; y++) {
            for (uint32_t x = 0; x < size[0]; x++, at++, plane += 4) {
                plane[3] = FAR_AWAY;
                if (fabsf(*at) == FAR_AWAY || *at > BORDER - 1 || x % (size[0] - 1) == 0 ||
                    y % (size[1] - 1) == 0 || z % (size[2] - 1) == 0)
                    continue;
                const ptrdiff_t steps[3] = {1, row, layer};
                float slopes[3];
                for (uint32_t axis = 0; axis < 3; axis++)
                    slopes[axis] = kkh_clamp(at[steps[axis]] - *at, -1.0f, 1.0f) +
                                   kkh_clamp(*at - at[-steps[axis]], -1.0f, 1.0f);
                const kkh_vec3 normal = kkh_v3_unit(kkh_v3_at(slopes, 0));
                const kkh_vec3 middle = kkh_grid_point(&field->grid, kkh_v3((float)x, (float)y, (float)z));
                kkh_v3_put(plane, 0, normal);
                plane[3] = *at * field->grid.step - kkh_v3_dot(normal, middle);
            }
        }
    }
}

bool kkh_field_build(kkh_arena *arena, const kkh_field_source *source, kkh_distance_field *field)
{
    field->grid = lay_out(source);
    const size_t layer = (size_t)field->grid.size[0] * field->grid.size[1];
    const size_t count = layer * field->grid.size[2];
    voxels grid = {.field = field};
    field->planes = KKH_NEW(arena, float, 4 * count);
    grid.distances = KKH_NEW_RAW(arena, float, count);
    grid.kinds = KKH_NEW_RAW(arena, uint8_t, count);
    grid.columns = kkh_arena_raw(arena, layer, sizeof *grid.columns);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        grid.distances[i] = FAR_AWAY;
    for (size_t i = 0; i < layer; i++) {
        grid.columns[i][0] = FAR_AWAY;
        grid.columns[i][1] = -FAR_AWAY;
    }
    for (uint32_t i = 0; i + 2 < source->body->index_count; i += 3)
        if (takes(source, source->body->indices + i))
            add_triangle(&grid, source->body->positions, source->body->indices + i);
    classify(&grid);
    static const uint32_t orders[] = {0, 7, 1, 6, 2, 5};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        sweep(&grid, orders[i]);
    write_planes(&grid, field);
    kkh_arena_free(arena, grid.columns);
    kkh_arena_free(arena, grid.kinds);
    kkh_arena_free(arena, grid.distances);
    return true;
}
