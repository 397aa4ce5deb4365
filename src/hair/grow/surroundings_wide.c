#include "base/wide/maths.h"
#include "hair/grow/surroundings.h"

#include <float.h>

enum {
    SLOPES = 16,
    LAST_COLUMN = KKH_TORSO_COLUMNS - 1 /* the others fill whole vectors */
};

#define RAMP 1.1f      /* how fast hair moves out to clear a ledge below, per unit of fall */
#define FARTHEST 20.0f /* in cells; what is farther, such as a tail, is no ledge for hair */
#define FALL_AWAY 1.2f /* the slope past the edge of the body */

#define SPREAD(quads, lane) WIDE_SHUFFLE(quads, quads, lane, lane, lane, lane)

static void blend(const float *values, const uint32_t *vertices, const float *weights, size_t count,
                  float *results)
{
    for (size_t at = 0; at < count; at += WIDE_QUADS) {
        const wide shares = wide_load(weights + 4 * at);
        const wide a = wide_mul(wide_load_quads(values, vertices + 4 * at, 3), SPREAD(shares, 0));
        const wide b = wide_mul(wide_load_quads(values, vertices + 4 * at + 1, 3), SPREAD(shares, 1));
        const wide c = wide_mul(wide_load_quads(values, vertices + 4 * at + 2, 3), SPREAD(shares, 2));
        wide_store_quads(results + 3 * at, 3, wide_add(wide_add(a, b), c));
    }
}

WIDE_INLINE wide3 in_cells(const kkh_torso_map *torso, const float *positions, const uint32_t *vertices)
{
    const wide3 off = wide3_sub(wide_gather_xyz(positions, vertices, 3), wide3_splat(torso->origin));
    return (wide3){wide_times(off.x, torso->per_metre), wide_times(off.y, -torso->per_metre),
                   wide_times(off.z, torso->per_metre)};
}

/* A lane whose `room` is not positive, or that lies outside the map, raises some cell to nothing. */
WIDE_INLINE void mark(kkh_torso_map *torso, wide3 at, wide room)
{
    const float last_row = (float)torso->rows - 1.0f;
    const wide column = wide_clamp(at.x, 0.0f, LAST_COLUMN), row = wide_clamp(at.y, 0.0f, last_row);
    const wide outside = wide_max(wide_abs(wide_sub(at.x, column)), wide_abs(wide_sub(at.y, row)));
    const wide zero = wide_splat(0.0f), nothing = wide_splat(KKH_TORSO_NOTHING);
    room = wide_min(wide_min(wide_sub(wide_splat(0.5f), outside), room),
                    wide_sub(wide_splat(FARTHEST), wide_abs(at.z)));
    if (!wide_any_less(zero, room))
        return;
    float cells[WIDE], fronts[WIDE], backs[WIDE];
    wide_store(cells, wide_add(wide_times(wide_round(row), KKH_TORSO_COLUMNS), wide_round(column)));
    wide_store(fronts, wide_if_less(zero, room, at.z, nothing));
    wide_store(backs, wide_if_less(zero, room, wide_times(at.z, -1.0f), nothing));
    for (size_t lane = 0; lane < WIDE; lane++) {
        float *front = torso->reach + (int32_t)cells[lane];
        float *back = front + (size_t)KKH_TORSO_ROWS * KKH_TORSO_COLUMNS;
        *front = kkh_max(fronts[lane], *front);
        *back = kkh_max(backs[lane], *back);
    }
}

static void mark_points(kkh_torso_map *torso, const float *positions, const uint32_t *vertices, size_t count)
{
    const wide all = wide_splat(1.0f);
    size_t first = 0;
    for (; first + WIDE <= count; first += WIDE)
        mark(torso, in_cells(torso, positions, vertices + first), all);
    if (first == count)
        return;
    uint32_t last[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++)
        last[lane] = vertices[first + lane < count ? first + lane : first];
    mark(torso, in_cells(torso, positions, last), all);
}

static void mark_edges(kkh_torso_map *torso, const float *positions, const uint32_t *ends, size_t count)
{
    const float rows = (float)torso->rows;
    for (size_t first = 0; first < count; first += WIDE) {
        uint32_t uppers[WIDE], lowers[WIDE];
        for (size_t lane = 0; lane < WIDE; lane++) {
            uppers[lane] = ends[2 * (first + lane < count ? first + lane : first)];
            lowers[lane] = ends[2 * (first + lane < count ? first + lane : first) + 1];
        }
        const wide3 top = in_cells(torso, positions, uppers), bottom = in_cells(torso, positions, lowers);
        const wide3 run = wide3_sub(bottom, top);
        const wide per_row = wide_div(wide_splat(1.0f), wide_max(run.y, wide_splat(1e-3f)));
        const wide end = wide_round(wide_clamp(bottom.y, 0.0f, rows));
        wide row = wide_round(wide_clamp(wide_add(top.y, wide_splat(1.0f)), 0.0f, rows));
        for (; wide_any_less(row, end); row = wide_add(row, wide_splat(1.0f))) {
            const wide3 at = wide3_add_scaled(top, run, wide_mul(wide_sub(row, top.y), per_row));
            mark(torso, (wide3){at.x, row, at.z}, wide_sub(end, row));
        }
    }
}

/* For each slope, the lowest line that clears the row; and then the least of those lines. */
static void bridge(float *row, const float *below)
{
    static const float slopes[SLOPES] = {-FALL_AWAY, -0.85f, -0.6f, -0.42f, -0.28f, -0.16f, -0.07f, 0.0f,
                                         FALL_AWAY,  0.85f,  0.6f,  0.42f,  0.28f,  0.16f,  0.07f,  0.0f};
    static const float columns[KKH_TORSO_COLUMNS] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                                     11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                                     22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
    float heights[SLOPES];
    for (size_t first = 0; first < SLOPES; first += WIDE) {
        wide height = wide_splat(-FLT_MAX);
        for (size_t column = 0; column < KKH_TORSO_COLUMNS; column++)
            height = wide_max(height, wide_sub(wide_splat(row[column]),
                                               wide_times(wide_load(slopes + first), columns[column])));
        wide_store(heights + first, height);
    }
    for (size_t first = 0; first < LAST_COLUMN; first += WIDE) {
        wide hull = wide_splat(FLT_MAX);
        for (size_t slope = 0; slope < SLOPES; slope++)
            hull = wide_min(hull, wide_add(wide_splat(heights[slope]),
                                           wide_times(wide_load(columns + first), slopes[slope])));
        wide_store(row + first,
                   below ? wide_max(hull, wide_sub(wide_load(below + first), wide_splat(RAMP))) : hull);
    }
    row[LAST_COLUMN] = kkh_max(row[LAST_COLUMN], row[LAST_COLUMN - 1] - FALL_AWAY);
    if (below)
        row[LAST_COLUMN] = kkh_max(row[LAST_COLUMN], below[LAST_COLUMN] - RAMP);
}

const kkh_surroundings_kernels KKH_WIDE_NAME(kkh_surroundings) = {blend, mark_points, mark_edges, bridge};
