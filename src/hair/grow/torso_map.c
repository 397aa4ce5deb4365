#include "hair/grow/torso_map.h"

#define NOTHING (-1000.0f)
#define RAMP 1.1f      /* how fast hair moves out to clear a ledge below, per unit of fall */
#define FARTHEST 20.0f /* in cells; what is farther, such as a tail, is no ledge for hair */
#define FALL_AWAY 1.2f /* the slope past the edge of the body */

static float *row_of(kkh_torso_map *torso, uint32_t side, uint32_t row)
{
    return torso->reach + (size_t)(side * KKH_TORSO_ROWS + row) * KKH_TORSO_COLUMNS;
}

static kkh_vec3 in_cells(const kkh_torso_map *torso, kkh_vec3 position)
{
    const float scale = torso->per_metre;
    return kkh_v3((position.x - torso->origin.x) * scale, (torso->origin.y - position.y) * scale,
                  (position.z - torso->origin.z) * scale);
}

static void mark(kkh_torso_map *torso, kkh_vec3 at)
{
    if (!(at.y > -0.5f && at.y < (float)torso->rows - 0.5f && at.x > -0.5f &&
          at.x < KKH_TORSO_COLUMNS - 0.6f && fabsf(at.z) < FARTHEST))
        return;
    const uint32_t row = (uint32_t)(int32_t)(at.y + 0.499f);
    const uint32_t column = (uint32_t)(int32_t)(at.x + 0.5f);
    float *front = &row_of(torso, KKH_TORSO_FRONT, row)[column];
    float *back = &row_of(torso, KKH_TORSO_BACK, row)[column];
    *front = kkh_max(*front, at.z);
    *back = kkh_max(*back, -at.z);
}

/* Where an edge crosses the rows that lie between its ends. */
static void mark_edge(kkh_torso_map *torso, const float *positions, uint32_t first, uint32_t second)
{
    const kkh_vec3 a = in_cells(torso, kkh_v3_at(positions, first));
    const kkh_vec3 b = in_cells(torso, kkh_v3_at(positions, second));
    const float top = kkh_clamp(kkh_min(a.y, b.y) + 1.5f, 0.0f, (float)torso->rows);
    const float bottom = kkh_clamp(kkh_max(a.y, b.y) + 0.5f, 0.0f, (float)torso->rows);
    for (uint32_t row = (uint32_t)top; row < (uint32_t)bottom; row++)
        mark(torso, kkh_v3_lerp(a, b, ((float)row - a.y) / (b.y - a.y)));
}

static float bottom_of(const kkh_torso_map *torso)
{
    return torso->origin.y - (float)torso->rows * torso->cell;
}

void kkh_torso_map_begin(kkh_torso_map *torso, const kkh_head *head, const kkh_scalp *scalp,
                         const kkh_body *body, float length)
{
    torso->cell = 0.018f * scalp->scale;
    torso->per_metre = 1.0f / torso->cell;
    torso->origin = kkh_v3_add(
        scalp->centre, kkh_v3(-0.5f * (KKH_TORSO_COLUMNS - 1) * torso->cell, -0.7f * scalp->radius, 0.0f));
    torso->rows = (uint32_t)kkh_clamp(length / torso->cell + 8.0f, 8.0f, KKH_TORSO_ROWS);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t row = 0; row < torso->rows; row++)
            for (uint32_t column = 0; column < KKH_TORSO_COLUMNS; column++)
                row_of(torso, side, row)[column] = NOTHING;
    const float lowest = bottom_of(torso);
    for (uint32_t i = 0; i < head->trunk_vertex_count; i++) {
        const kkh_vec3 position = kkh_v3_at(body->positions, head->trunk_vertices[i]);
        if (position.y > lowest)
            mark(torso, in_cells(torso, position));
    }
    for (size_t i = 0; i < head->trunk_edge_count; i++)
        if (kkh_v3_at(body->positions, head->trunk_edges[2 * i]).y > lowest)
            mark_edge(torso, body->positions, head->trunk_edges[2 * i], head->trunk_edges[2 * i + 1]);
}

void kkh_torso_map_add_part(kkh_torso_map *torso, const kkh_head *head, const kkh_part *part,
                            const float *positions)
{
    const float lowest = bottom_of(torso);
    const float highest = torso->origin.y + torso->cell;
    const float cell = torso->cell;
    bool reached = false;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        const kkh_vec3 position = kkh_v3_at(positions, i);
        if (position.y > lowest && position.y < highest &&
            head->joints.segments[part->joints[4 * (size_t)i]] != KKH_SEGMENT_HEAD) {
            mark(torso, in_cells(torso, position));
            reached = true;
        }
    }
    for (uint32_t i = 0; reached && i + 2 < part->index_count; i += 3) {
        const uint32_t corners[3] = {kkh_part_index(part, i), kkh_part_index(part, i + 1),
                                     kkh_part_index(part, i + 2)};
        const float y[3] = {kkh_v3_at(positions, corners[0]).y, kkh_v3_at(positions, corners[1]).y,
                            kkh_v3_at(positions, corners[2]).y};
        const float top = kkh_max(y[0], kkh_max(y[1], y[2]));
        if (kkh_min(top - lowest, top - kkh_min(y[0], kkh_min(y[1], y[2])) - cell) <= 0.0f)
            continue;
        /* Edges inside a mesh occur once each way, so the falling one will do. */
        for (uint32_t from = 0; from < 3; from++)
            if (y[from] - y[(from + 1) % 3] > cell)
                mark_edge(torso, positions, corners[from], corners[(from + 1) % 3]);
    }
}

/* Raises a row to its convex hull. */
static void bridge(float *row)
{
    uint32_t hull[KKH_TORSO_COLUMNS];
    uint32_t count = 0;
    for (uint32_t column = 0; column < KKH_TORSO_COLUMNS; column++) {
        if (row[column] == NOTHING)
            continue;
        for (; count >= 2; count--) {
            const uint32_t a = hull[count - 2];
            const uint32_t b = hull[count - 1];
            if ((row[b] - row[a]) * (float)(column - a) > (row[column] - row[a]) * (float)(b - a))
                break;
        }
        hull[count++] = column;
    }
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t column = hull[i - 1] + 1; column < hull[i]; column++)
            row[column] = kkh_lerp(row[hull[i - 1]], row[hull[i]],
                                   (float)(column - hull[i - 1]) / (float)(hull[i] - hull[i - 1]));
    for (uint32_t column = 1; column < KKH_TORSO_COLUMNS; column++)
        row[column] = kkh_max(row[column], row[column - 1] - FALL_AWAY);
    for (uint32_t column = KKH_TORSO_COLUMNS - 1; column-- > 0;)
        row[column] = kkh_max(row[column], row[column + 1] - FALL_AWAY);
}

void kkh_torso_map_finish(kkh_torso_map *torso)
{
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t row = torso->rows; row-- > 0;) {
            float *reach = row_of(torso, side, row);
            bridge(reach);
            for (uint32_t column = 0; column < KKH_TORSO_COLUMNS && row + 1 < torso->rows; column++)
                reach[column] = kkh_max(reach[column], row_of(torso, side, row + 1)[column] - RAMP);
        }
    }
}
