#include "hair/grow/torso_map.h"

#include "body/bounds.h"
#include "hair/grow/surroundings.h"

enum {
    BATCH = 256 /* points or edges that go to the kernel together */
};

/* Metres, on the usual head. From as far off as the last level is seen, the larger is about a pixel. */
#define CELL 0.018f
#define DISTANT_CELL 0.032f

static float *row_of(kkh_torso_map *torso, uint32_t side, uint32_t row)
{
    return torso->reach + (size_t)(side * KKH_TORSO_ROWS + row) * KKH_TORSO_COLUMNS;
}

static const kkh_surroundings_kernels *kernels_of(const kkh_torso_map *torso)
{
    return KKH_PICK_WIDE(kkh_surroundings, torso->wearer->kernel);
}

void kkh_torso_map_begin(kkh_torso_map *torso, const kkh_head *head, const kkh_scalp *scalp,
                         const kkh_wearer *wearer, float length)
{
    const bool is_distant = wearer->options->lod + 1 == KKH_LEVELS;
    torso->wearer = wearer;
    torso->cell = (is_distant ? DISTANT_CELL : CELL) * scalp->scale;
    torso->per_metre = 1.0f / torso->cell;
    torso->origin = kkh_v3_add(
        scalp->centre, kkh_v3(-0.5f * (KKH_TORSO_COLUMNS - 1) * torso->cell, -0.7f * scalp->radius, 0.0f));
    torso->rows =
        (uint32_t)kkh_clamp((length + 8.0f * CELL * scalp->scale) / torso->cell, 4.0f, KKH_TORSO_ROWS);
    for (uint32_t side = 0; side < 2; side++) {
        float *cells = row_of(torso, side, 0);
        for (size_t at = 0, count = (size_t)torso->rows * KKH_TORSO_COLUMNS; at < count; at++)
            cells[at] = KKH_TORSO_NOTHING;
    }
    const float *skin = wearer->body->positions;
    const bool is_dense = is_distant && !head->may_be_coarse; /* it has several vertices to a cell */
    kernels_of(torso)->mark_points(torso, skin, head->trunk_vertices,
                                   is_dense ? head->trunk_vertex_count / 2 : head->trunk_vertex_count);
    if (!is_dense)
        kernels_of(torso)->mark_edges(torso, skin, head->trunk_edges, head->trunk_edge_count);
}

/* Edges inside a mesh occur once each way, so the falling one will do. */
static void add_long_edges(kkh_torso_map *torso, const kkh_part *part, const float *positions, float lowest)
{
    const float cell = torso->cell;
    uint32_t ends[2 * (BATCH + 3)];
    size_t count = 0;
    for (size_t first = 0; first + 2 < part->index_count; first += 3) {
        const size_t corners[3] = {kkh_part_index(part, first), kkh_part_index(part, first + 1),
                                   kkh_part_index(part, first + 2)};
        if (kkh_max(kkh_max(positions[3 * corners[0] + 1], positions[3 * corners[1] + 1]),
                    positions[3 * corners[2] + 1]) <= lowest)
            continue;
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t from = corners[corner], to = corners[(corner + 1) % 3];
            const float top = positions[3 * from + 1];
            ends[2 * count] = (uint32_t)from;
            ends[2 * count + 1] = (uint32_t)to;
            count += kkh_min(top - positions[3 * to + 1] - cell, top - lowest) > 0.0f;
        }
        if (count >= BATCH) {
            kernels_of(torso)->mark_edges(torso, positions, ends, count);
            count = 0;
        }
    }
    kernels_of(torso)->mark_edges(torso, positions, ends, count);
}

void kkh_torso_map_add_part(kkh_torso_map *torso, const kkh_head *head, const kkh_part *part,
                            const float *positions)
{
    const float lowest = torso->origin.y - (float)torso->rows * torso->cell;
    const float highest = torso->origin.y + torso->cell;
    bool reached = false;
    for (uint32_t first = 0; first < part->vertex_count; first += BATCH) {
        uint32_t vertices[BATCH];
        size_t count = 0, kept = 0;
        const uint32_t end = part->vertex_count - first < BATCH ? part->vertex_count : first + BATCH;
        const kkh_box box = kkh_box_around(torso->wearer->kernel, positions + 3 * (size_t)first, end - first);
        if (box.high.y <= lowest || box.low.y >= highest)
            continue;
        for (uint32_t vertex = first; vertex < end; vertex++) {
            const float height = positions[3 * (size_t)vertex + 1];
            vertices[count] = vertex;
            count += kkh_min(height - lowest, highest - height) > 0.0f;
        }
        for (size_t at = 0; at < count; at++) {
            vertices[kept] = vertices[at];
            kept += head->joints.segments[kkh_part_joint(part, vertices[at], 0)] != KKH_SEGMENT_HEAD;
        }
        kernels_of(torso)->mark_points(torso, positions, vertices, kept);
        reached = reached || kept > 0;
    }
    /* At full detail, the vertices of our own garments leave no row empty. */
    if (reached && !(part->tailored && torso->wearer->options->lod == 0 && !head->may_be_coarse))
        add_long_edges(torso, part, positions, lowest);
}

void kkh_torso_map_finish(kkh_torso_map *torso)
{
    for (uint32_t row = torso->rows; row-- > 0;)
        for (uint32_t side = 0; side < 2; side++)
            kernels_of(torso)->bridge(row_of(torso, side, row),
                                      row + 1 < torso->rows ? row_of(torso, side, row + 1) : NULL);
}
