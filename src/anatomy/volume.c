/* Rays run along Z through a grid of columns. What lies between an entry and an exit is inside, and each half
 * of such a span belongs to the limb of its nearer end. */
#include "anatomy/volume.h"

#include "base/error.h"
#include "geometry/box.h"
#include "geometry/groups.h"

#include <stdlib.h>

enum {
    COLUMNS_ACROSS = 160,
    MOST_TRIES = 1 << 24 /* of a triangle against a column; a person takes about 50,000 */
};

typedef struct crossing {
    float z;
    int8_t winding;
    uint8_t limb;
} crossing;

typedef struct column_grid {
    const kkh_undressed *undressed;
    const uint8_t *limb_of_role;
    kkh_vec3 origin; /* of the first column */
    float step;
    uint32_t *starts;
    crossing *crossings; /* NULL while they are counted */
    size_t tries;
} column_grid;

static float edge_side(kkh_vec3 from, kkh_vec3 to, float x, float y)
{
    return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
}

static uint32_t column_after(float coordinate)
{
    return (uint32_t)kkh_clamp(floorf(coordinate) + 1.0f, 0.0f, (float)COLUMNS_ACROSS);
}

static void cross_triangle(column_grid *grid, const uint32_t *vertices)
{
    kkh_vec3 corners[3];
    kkh_box box = KKH_BOX_EMPTY;
    for (size_t at = 0; at < 3; at++) {
        const kkh_vec3 point = kkh_v3_at(grid->undressed->body->positions, vertices[at]);
        corners[at] =
            kkh_v3((point.x - grid->origin.x) / grid->step, (point.y - grid->origin.y) / grid->step, point.z);
        kkh_box_add(&box, corners[at]);
    }
    for (uint32_t y = column_after(box.low.y); y < column_after(box.high.y); y++) {
        for (uint32_t x = column_after(box.low.x); x < column_after(box.high.x); x++, grid->tries++) {
            const float a = edge_side(corners[1], corners[2], (float)x, (float)y);
            const float b = edge_side(corners[2], corners[0], (float)x, (float)y);
            const float c = edge_side(corners[0], corners[1], (float)x, (float)y);
            if (!(a > 0.0f && b > 0.0f && c > 0.0f) && !(a < 0.0f && b < 0.0f && c < 0.0f))
                continue;
            const size_t column = (size_t)y * COLUMNS_ACROSS + x;
            if (!grid->crossings) {
                kkh_groups_count(grid->starts, column);
                continue;
            }
            const size_t nearest = fabsf(a) > kkh_max(fabsf(b), fabsf(c)) ? 0 : fabsf(b) > fabsf(c) ? 1 : 2;
            grid->crossings[kkh_groups_place(grid->starts, column)] = (crossing){
                (a * corners[0].z + b * corners[1].z + c * corners[2].z) / (a + b + c), a > 0.0f ? -1 : 1,
                grid->limb_of_role[kkh_undressed_role(grid->undressed, vertices[nearest])]};
        }
    }
}

static void cross_mesh(column_grid *grid)
{
    const kkh_body *body = grid->undressed->body;
    grid->tries = 0;
    for (uint32_t at = 0; at + 2 < body->index_count && grid->tries <= MOST_TRIES; at += 3)
        cross_triangle(grid, body->indices + at);
}

static int by_depth(const void *one, const void *other)
{
    const crossing *a = one;
    const crossing *b = other;
    if (a->z != b->z)
        return a->z < b->z ? -1 : 1;
    return a->winding != b->winding ? b->winding - a->winding : a->limb - b->limb;
}

static void add_rod(kkh_moments *moments, kkh_vec3 centre, float length, float step)
{
    const double volume = (double)(length * step * step);
    const double at[3] = {(double)centre.x, (double)centre.y, (double)centre.z};
    const double sides[3] = {(double)step, (double)step, (double)length};
    moments->volume += volume;
    for (size_t row = 0; row < 3; row++) {
        moments->first[row] += volume * at[row];
        moments->second[row][row] += volume * sides[row] * sides[row] / 12.0;
        for (size_t column = 0; column < 3; column++)
            moments->second[row][column] += volume * at[row] * at[column];
    }
}

static void add_span(const column_grid *grid, kkh_vec3 foot, crossing from, crossing to, kkh_moments *moments)
{
    const float half = 0.5f * (to.z - from.z);
    add_rod(&moments[from.limb], kkh_v3(foot.x, foot.y, from.z + 0.5f * half), half, grid->step);
    add_rod(&moments[to.limb], kkh_v3(foot.x, foot.y, to.z - 0.5f * half), half, grid->step);
}

/* A ray that passes through a hole counts as inside from its first crossing to its last. */
static void add_column(const column_grid *grid, size_t column, kkh_moments *moments)
{
    crossing *crossings = grid->crossings + grid->starts[column];
    const size_t count = grid->starts[column + 1] - grid->starts[column];
    if (count < 2)
        return;
    qsort(crossings, count, sizeof *crossings, by_depth);
    const size_t row = column / COLUMNS_ACROSS;
    const kkh_vec3 foot = kkh_v3_add_scaled(
        grid->origin, kkh_v3((float)(column % COLUMNS_ACROSS), (float)row, 0.0f), grid->step);
    int winding = 0;
    for (size_t at = 0; at < count; at++)
        winding += crossings[at].winding;
    if (winding != 0) {
        add_span(grid, foot, crossings[0], crossings[count - 1], moments);
        return;
    }
    for (size_t at = 0, entry = 0; at < count; at++) {
        entry = winding == 0 ? at : entry;
        winding += crossings[at].winding;
        if (winding == 0)
            add_span(grid, foot, crossings[entry], crossings[at], moments);
    }
}

kkh_status kkh_volume_measure(kkh_arena *scratch, const kkh_undressed *undressed,
                              const uint8_t limb_of_role[KKH_UAL_COUNT], kkh_moments *moments,
                              kkh_error *error)
{
    const size_t columns = (size_t)COLUMNS_ACROSS * COLUMNS_ACROSS;
    const kkh_body *body = undressed->body;
    const kkh_box box = kkh_box_of(body->positions, body->indices, body->indices ? body->index_count : 0);
    const float side = kkh_box_is_empty(box) ? 0.0f : kkh_box_longest_side(box);
    if (!(side > 1e-9f && side < 1e9f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body encloses no volume");
    /* The columns lie evenly about the middle, so that the two sides of a symmetric body weigh the same. */
    const float step = side / (COLUMNS_ACROSS - 0.37f);
    const float reach = 0.5f * step * (COLUMNS_ACROSS - 1);
    column_grid grid = {.undressed = undressed,
                        .limb_of_role = limb_of_role,
                        .origin = kkh_v3_sub(kkh_box_centre(box), kkh_v3(reach, reach, 0.0f)),
                        .step = step,
                        .starts = kkh_groups_begin(scratch, columns)};
    if (!grid.starts)
        return kkh_fail_memory(error);
    cross_mesh(&grid);
    if (grid.tries > MOST_TRIES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "the body has too many layers of triangles to be weighed");
    grid.crossings = KKH_NEW_RAW(scratch, crossing, kkh_groups_sum(grid.starts, columns));
    if (!grid.crossings)
        return kkh_fail_memory(error);
    cross_mesh(&grid);
    for (size_t column = 0; column < columns; column++)
        add_column(&grid, column, moments);
    return KKH_OK;
}

kkh_vec3 kkh_moments_centre(const kkh_moments *moments)
{
    return kkh_v3((float)(moments->first[0] / moments->volume), (float)(moments->first[1] / moments->volume),
                  (float)(moments->first[2] / moments->volume));
}

float kkh_moments_variance(const kkh_moments *moments, kkh_vec3 unit_axis)
{
    const double axis[3] = {(double)unit_axis.x, (double)unit_axis.y, (double)unit_axis.z};
    double mean = 0.0;
    double square = 0.0;
    for (size_t row = 0; row < 3; row++) {
        mean += axis[row] * moments->first[row] / moments->volume;
        for (size_t column = 0; column < 3; column++)
            square += axis[row] * axis[column] * moments->second[row][column] / moments->volume;
    }
    return kkh_max((float)(square - mean * mean), 0.0f);
}
