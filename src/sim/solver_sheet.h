/* The solver's stages for cloth. Only solver_wide.c includes it. */
#ifndef KKH_SIM_SOLVER_SHEET_H
#define KKH_SIM_SOLVER_SHEET_H

#include "sim/lanes.h"
#include "sim/solver.h"

enum {
    SHEET_BLOCKS = KKH_SHEET_COLUMNS / KKH_BLOCK
};

WIDE_INLINE wide3 turn(const kkh_affine *m, wide3 v)
{
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(wide3_splat(m->x), v.x), wide3_splat(m->y), v.y),
                            wide3_splat(m->z), v.z);
}

/* From three rows of KKH_SHEET_COLUMNS. */
#define COLUMNS_AT(rows, column)                                                                             \
    ((wide3){wide_load((rows)[0] + (column)), wide_load((rows)[1] + (column)),                               \
             wide_load((rows)[2] + (column))})

/* A row twice over, so that a load at any offset wraps round it. */
typedef struct ring {
    float axes[3][2 * KKH_SHEET_COLUMNS];
} ring;

WIDE_INLINE void ring_put(ring *to, size_t column, wide3 value)
{
    for (size_t at = column; at < (size_t)2 * KKH_SHEET_COLUMNS; at += KKH_SHEET_COLUMNS) {
        wide_store(to->axes[0] + at, value.x);
        wide_store(to->axes[1] + at, value.y);
        wide_store(to->axes[2] + at, value.z);
    }
}

WIDE_INLINE wide safe_length(wide3 v)
{
    return wide_sqrt(wide_max(wide3_dot(v, v), wide_splat(1e-16f)));
}

WIDE_INLINE wide above_zero(wide value)
{
    return wide_max(value, wide_splat(0.0f));
}

WIDE_INLINE wide3 above_plane(wide3 point, wide3 normal, wide height)
{
    return wide3_add_scaled(point, normal, above_zero(wide_sub(height, wide3_dot(point, normal))));
}

WIDE_INLINE wide3 between_neighbours(const ring *points, size_t column)
{
    return wide3_lerp(COLUMNS_AT(points->axes, column + 1),
                      COLUMNS_AT(points->axes, column + KKH_SHEET_COLUMNS - 1), wide_splat(0.5f));
}

WIDE_INLINE wide3 within_length(wide3 point, wide3 parent, wide length)
{
    const wide3 link = wide3_sub(point, parent);
    const wide to_full = wide_div(length, safe_length(link));
    return wide3_add_scaled(
        parent, link, wide_max(wide_min(to_full, wide_splat(1.0f)), wide_times(to_full, KKH_SOLVER_GATHER)));
}

WIDE_INLINE wide3 skinned_at(const kkh_sheet_row *row, const kkh_substep *substep, size_t column)
{
    return wide3_lerp(COLUMNS_AT(row->skinned[0], column), COLUMNS_AT(row->skinned[1], column),
                      wide_splat(substep->progress));
}

/* The roots are skinned, and the rest are drawn towards where skinning would put them. */
static void place_goals(const kkh_strands *strands, const kkh_substep *substep)
{
    for (size_t point = 0; point < strands->point_count; point++) {
        const kkh_sheet_row *row = strands->weave->rows + point;
        for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
            kkh_point_block *block = strands->blocks + point * SHEET_BLOCKS + column / KKH_BLOCK;
            store3(point == 0 ? block->position : block->rest, column % KKH_BLOCK,
                   wide3_add(skinned_at(row, substep, column), COLUMNS_AT(row->flare, column)));
        }
    }
}

/* Evens out a row's shape and its speed, which keeps it from crumpling. */
WIDE_INLINE void smooth(const kkh_substep *substep, const kkh_sheet_row *row, kkh_point_block *blocks,
                        const ring *from, ring *to)
{
    const float spring = KKH_SOLVER_BENDING * substep->seconds * substep->seconds;
    const float friction = KKH_SOLVER_VISCOSITY * substep->seconds;
    ring moves;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(&moves, column,
                 wide3_sub(COLUMNS_AT(from->axes, column),
                           wide3_load(blocks[column / KKH_BLOCK].velocity, column % KKH_BLOCK)));
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide bends = wide_load(row->bends + column);
        const wide3 above = wide3_scale(
            wide3_load((blocks + column / KKH_BLOCK - SHEET_BLOCKS)->velocity, column % KKH_BLOCK),
            wide_splat(substep->seconds));
        const wide3 usual =
            wide3_lerp(above, between_neighbours(&moves, column), wide_times(bends, KKH_SOLVER_SIDEWAYS));
        const wide3 point =
            wide3_lerp(COLUMNS_AT(from->axes, column),
                       wide3_add(between_neighbours(from, column), COLUMNS_AT(row->bulge, column)),
                       wide_times(bends, spring / (1.0f + spring)));
        ring_put(to, column,
                 wide3_add_scaled(point, wide3_sub(usual, COLUMNS_AT(moves.axes, column)),
                                  wide_splat(friction / (1.0f + friction))));
    }
}

/* Keeps each point near its skinned place. */
WIDE_INLINE void leash(const kkh_substep *substep, const kkh_sheet_row *row, ring *points)
{
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide3 skinned = skinned_at(row, substep, column);
        wide3 away = wide3_sub(COLUMNS_AT(points->axes, column), skinned);
        away = wide3_scale(
            away, wide_min(wide_div(wide_load(row->leash + column), safe_length(away)), wide_splat(1.0f)));
        away = above_plane(away, COLUMNS_AT(row->down, column),
                           wide_times(wide_load(row->hitch + column), -1.0f));
        away = above_plane(away, COLUMNS_AT(row->facing, column),
                           wide_times(wide_load(row->backstop + column), -1.0f));
        ring_put(points, column, wide3_add(skinned, away));
    }
}

/* Draws together the points, `span` columns apart, that are farther apart than their tie allows. */
WIDE_INLINE void tie(const float *ties, float give, size_t span, ring *points)
{
    ring pulls;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide3 link =
            wide3_sub(COLUMNS_AT(points->axes, column + span), COLUMNS_AT(points->axes, column));
        const wide excess = wide_sub(wide_splat(1.0f),
                                     wide_div(wide_times(wide_load(ties + column), give), safe_length(link)));
        ring_put(&pulls, column, wide3_scale(link, wide_times(above_zero(excess), KKH_SOLVER_TIE)));
    }
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(points, column,
                 wide3_add(COLUMNS_AT(points->axes, column),
                           wide3_sub(COLUMNS_AT(pulls.axes, column),
                                     COLUMNS_AT(pulls.axes, column + KKH_SHEET_COLUMNS - span))));
}

/* A point that has got round to the far side of a moving limb is put back on its own, so that a leg which
 * came through between two substeps does not stay outside. On a still limb that would only make it shiver. */
WIDE_INLINE wide3 outside_limb(const kkh_limb *limb, wide3 point, wide clearance, wide3 outward)
{
    const kkh_collider *capsule = &limb->capsule;
    const wide3 run = wide3_splat(capsule->run);
    const wide3 from_start = wide3_sub(point, wide3_splat(capsule->start));
    const wide t = wide_clamp(wide_times(wide3_dot(from_start, run),
                                         1.0f / kkh_max(kkh_v3_dot(capsule->run, capsule->run), 1e-12f)),
                              0.0f, 1.0f);
    const wide3 offset = wide3_sub(from_start, wide3_scale(run, t));
    const wide reach =
        above_zero(wide_add(wide_add(wide_splat(capsule->radius), wide_times(t, limb->growth)), clearance));
    const wide square = wide3_dot(offset, offset);
    const wide reach_square = wide_mul(reach, reach);
    if (!wide_any_less(square, reach_square))
        return point;
    const wide3 side = turn(&limb->turn, outward);
    const wide beyond =
        wide_sub(wide_times(safe_length(offset), KKH_SOLVER_FAR_SIDE), wide3_dot(offset, side));
    const wide3 way = wide3_add_scaled(offset, side, wide_times(above_zero(beyond), 2.0f * limb->sweep));
    const wide3 out = wide3_add_scaled(wide3_sub(point, offset), way, wide_div(reach, safe_length(way)));
    return wide3_if_less(square, reach_square, out, point);
}

WIDE_INLINE wide3 collide(const kkh_weave *weave, const kkh_substep *substep, const kkh_sheet_row *row,
                          size_t column, wide3 point)
{
    if (weave->is_layered)
        point = above_plane(point, COLUMNS_AT(row->beneath, column), wide_load(row->beneath[3] + column));
    point = above_plane(point, wide3_splat(substep->up), wide_splat(substep->floor));
    for (uint32_t limb = 0; limb < weave->limb_count; limb++)
        point = outside_limb(substep->limbs + limb, point, wide_load(row->clearance + column),
                             COLUMNS_AT(weave->outward, column));
    return point;
}

/* Ties, lengths and collisions undo some of each other's work, so they take turns. */
static void drape(const kkh_weave *weave, const kkh_substep *substep, const kkh_sheet_row *row,
                  kkh_point_block *blocks)
{
    ring predicted, points;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(&predicted, column, wide3_load(blocks[column / KKH_BLOCK].position, column % KKH_BLOCK));
    smooth(substep, row, blocks, &predicted, &points);
    for (uint32_t pass = 0; pass < KKH_SHEET_PASSES; pass++) {
        tie(row->ties[1], row->give, KKH_LONG_TIE, &points);
        tie(row->ties[0], row->give, 1, &points);
        if (pass == 0)
            leash(substep, row, &points);
        for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
            kkh_point_block *block = blocks + column / KKH_BLOCK;
            const size_t lane = column % KKH_BLOCK;
            const wide3 held = within_length(COLUMNS_AT(points.axes, column),
                                             wide3_load((block - SHEET_BLOCKS)->position, lane),
                                             wide_load(block->length + lane));
            const wide3 point = collide(weave, substep, row, column, held);
            if (pass + 1 < KKH_SHEET_PASSES)
                ring_put(&points, column, point);
            else
                store3(block->position, lane, point);
        }
    }
    for (size_t column = 0; substep->cushion > 0.0f && column < KKH_SHEET_COLUMNS; column += WIDE) {
        kkh_point_block *block = blocks + column / KKH_BLOCK;
        const size_t lane = column % KKH_BLOCK;
        const wide3 push = wide3_sub(wide3_load(block->position, lane), COLUMNS_AT(predicted.axes, column));
        store3(block->velocity, lane,
               wide3_add_scaled(wide3_load(block->velocity, lane), push, wide_splat(substep->cushion)));
    }
}

#endif
