#include "garment/cut/edging.h"

enum {
    FAIRING_PASSES = 8
};

/* The direction off the cloth at each point of the edges, evened out along them. */
static kkh_vec3 *directions_out(const kkh_cloth *cloth, const kkh_cloth_edge *edges, uint32_t count,
                                int passes)
{
    kkh_vec3 *outs = KKH_NEW(cloth->arena, kkh_vec3, cloth->point_count);
    kkh_vec3 *sides = KKH_NEW_RAW(cloth->arena, kkh_vec3, count);
    for (int pass = 0; outs && sides && pass < passes; pass++) {
        for (uint32_t index = 0; index < count; index++) {
            const kkh_cloth_point *from = &cloth->points[edges[index].from];
            const kkh_vec3 run = kkh_v3_sub(cloth->points[edges[index].to].position, from->position);
            sides[index] =
                pass == 0 ? kkh_v3_cross(run, from->normal)
                          : kkh_v3_scale(kkh_v3_add(outs[edges[index].from], outs[edges[index].to]), 0.5f);
        }
        for (uint32_t index = 0; index < count; index++) {
            outs[edges[index].from] = kkh_v3_add(outs[edges[index].from], sides[index]);
            outs[edges[index].to] = kkh_v3_add(outs[edges[index].to], sides[index]);
        }
    }
    return sides ? outs : NULL;
}

typedef struct bend {
    kkh_vec3 position, normal; /* the sums of the ways to a point's neighbours */
    kkh_influences joints;     /* the sum of theirs */
    uint32_t neighbours;
} bend;

/* Evens out each row along the strip, since a collar is stiffer than the cloth that it lies on. */
static void fair_rows(const kkh_edging *kind, const kkh_cloth_edge *edges, uint32_t count,
                      const uint32_t *firsts, uint32_t first, kkh_cloth *cloth)
{
    kkh_cloth_point *points = cloth->points + first;
    const uint32_t point_count = cloth->point_count - first;
    bend *bends = KKH_NEW(cloth->arena, bend, point_count);
    for (int pass = 0; !cloth->arena->failed && pass < FAIRING_PASSES; pass++) {
        for (uint32_t at = 0; at < 2 * count * kind->rows; at++) {
            const kkh_cloth_edge *edge = &edges[at / 2 / kind->rows];
            const uint32_t row = at / 2 % kind->rows;
            const uint32_t own = firsts[at % 2 ? edge->from : edge->to] + row - first;
            const kkh_cloth_point *next = &cloth->points[firsts[at % 2 ? edge->to : edge->from] + row];
            bend *sum = &bends[own];
            sum->position = kkh_v3_add(sum->position, kkh_v3_sub(next->position, points[own].position));
            sum->normal = kkh_v3_add(sum->normal, kkh_v3_sub(next->normal, points[own].normal));
            kkh_influences_add_all(&sum->joints, &next->joints, 0.5f);
            sum->neighbours++;
        }
        for (uint32_t at = 0; at < point_count; at++) {
            const float pull = bends[at].neighbours == 2 ? 0.3f : 0.0f; /* the ends stay */
            points[at].position = kkh_v3_add_scaled(points[at].position, bends[at].position, pull);
            points[at].normal = kkh_v3_unit(kkh_v3_add_scaled(points[at].normal, bends[at].normal, pull));
            if (pull > 0.0f)
                points[at].joints = kkh_influences_blend(&points[at].joints, &bends[at].joints, 2.0f * pull);
            bends[at] = (bend){0};
        }
    }
}

/* Closes a strip at each point where it begins or ends, or the cloth under it would show through there. */
static void close_ends(const kkh_edging *kind, const kkh_cloth_edge *edges, uint32_t count,
                       const uint32_t *firsts, kkh_cloth *cloth)
{
    for (const kkh_cloth_edge *edge = edges; edge < edges + count; edge++) {
        bool begins = true, ends = true;
        for (const kkh_cloth_edge *other = edges; other < edges + count; other++) {
            begins &= other->to != edge->from;
            ends &= other->from != edge->to;
        }
        const uint32_t from = firsts[edge->from], to = firsts[edge->to];
        for (uint32_t row = 0; row < kind->rows / 2 - 1; row++) {
            const uint32_t last = kind->rows - 1 - row;
            if (begins)
                kkh_cloth_add_quad(cloth,
                                   (uint32_t[]){from + row + 1, from + row, from + last, from + last - 1}, 0);
            if (ends)
                kkh_cloth_add_quad(cloth, (uint32_t[]){to + row, to + row + 1, to + last - 1, to + last}, 0);
        }
    }
}

void kkh_edging_extrude(const kkh_edging_context *work, const kkh_edging *kind, const kkh_cloth_edge *edges,
                        uint32_t count)
{
    KKH_ASSERT(kind->rows >= 2 && kind->rows <= KKH_MOST_EDGING_ROWS);
    kkh_cloth *cloth = work->cloth;
    const kkh_vec3 *outs = directions_out(cloth, edges, count, kind->smoothing_passes);
    const uint32_t first = cloth->point_count;
    uint32_t *firsts = KKH_NEW(cloth->arena, uint32_t, cloth->point_count); /* each point's rows, once made */
    for (uint32_t index = 0; index < count && !cloth->arena->failed; index++) {
        const uint32_t ends[2] = {edges[index].from, edges[index].to};
        for (int end = 0; end < 2; end++) {
            if (firsts[ends[end]] != 0)
                continue;
            kkh_cloth_point rows[KKH_MOST_EDGING_ROWS];
            for (uint32_t row = 0; row < kind->rows; row++)
                rows[row] = cloth->points[ends[end]];
            kind->shape(work, kkh_v3_unit(kkh_v3_reject(outs[ends[end]], rows[0].normal)), rows);
            firsts[ends[end]] = cloth->point_count;
            for (uint32_t row = 0; row < kind->rows; row++)
                kkh_cloth_add_point(cloth, rows[row]);
        }
        const uint32_t paint = kind->stands_apart ? 0 : cloth->triangles[edges[index].triangle].paint;
        for (uint32_t row = 0; row + 1 < kind->rows; row++) {
            const bool on_edge = row == 0 && !kind->stands_apart;
            const uint32_t from = firsts[ends[0]] + row;
            const uint32_t to = firsts[ends[1]] + row;
            kkh_cloth_add_quad(
                cloth, (uint32_t[]){on_edge ? ends[1] : to, on_edge ? ends[0] : from, from + 1, to + 1},
                paint);
        }
    }
    if (kind->stands_apart && (work->cutting->recipe->slot == KKH_GARMENT_OUTER ||
                               (work->piece->collar > 0.0f && !work->piece->is_buttoned)))
        fair_rows(kind, edges, count, firsts, first, cloth);
    if (kind->stands_apart && work->cutting->lod < 2 && !cloth->arena->failed)
        close_ends(kind, edges, count, firsts, cloth);
}
