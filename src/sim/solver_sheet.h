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

WIDE_INLINE wide3 within_length(wide3 point, wide3 parent, wide length, float gather)
{
    const wide3 link = wide3_sub(point, parent);
    const wide to_full = wide_div(length, safe_length(link));
    return wide3_add_scaled(parent, link,
                            wide_max(wide_min(to_full, wide_splat(1.0f)), wide_times(to_full, gather)));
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

/* Draws together the points, `span` columns apart, that are farther apart than their tie allows. Returns
 * whether any was by more than the tolerance. */
WIDE_INLINE bool tie(const float *ties, float give, size_t span, ring *points)
{
    ring pulls;
    bool is_strained = false;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide3 link =
            wide3_sub(COLUMNS_AT(points->axes, column + span), COLUMNS_AT(points->axes, column));
        const wide excess = wide_sub(wide_splat(1.0f),
                                     wide_div(wide_times(wide_load(ties + column), give), safe_length(link)));
        is_strained |= wide_any_less(wide_splat(KKH_SOLVER_TIE_TOLERANCE), excess);
        ring_put(&pulls, column, wide3_scale(link, wide_times(above_zero(excess), KKH_SOLVER_TIE)));
    }
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(points, column,
                 wide3_add(COLUMNS_AT(points->axes, column),
                           wide3_sub(COLUMNS_AT(pulls.axes, column),
                                     COLUMNS_AT(pulls.axes, column + KKH_SHEET_COLUMNS - span))));
    return is_strained;
}

/* In one order at every width. */
WIDE_INLINE float sum_of_columns(const float columns[KKH_SHEET_COLUMNS])
{
    float values[KKH_BLOCK];
    for (size_t column = 0; column < KKH_BLOCK; column += WIDE)
        wide_store(values + column,
                   wide_add(wide_load(columns + column), wide_load(columns + KKH_BLOCK + column)));
    float sums[4];
    for (size_t at = 0; at < 4; at++)
        sums[at] = (values[at] + values[at + 4]) + (values[at + 8] + values[at + 12]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The links from each column to the next. */
typedef struct links {
    ring ways;
    float lengths[KKH_SHEET_COLUMNS];
} links;

/* Returns the length of the row, less its gaps. */
WIDE_INLINE float measure_links(const kkh_sheet_row *row, const ring *points, links *found)
{
    float cloth[KKH_SHEET_COLUMNS];
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide3 link = wide3_sub(COLUMNS_AT(points->axes, column + 1), COLUMNS_AT(points->axes, column));
        const wide length = safe_length(link);
        wide_store(found->lengths + column, length);
        wide_store(cloth + column, wide_mul(length, wide_load(row->tied + column)));
        ring_put(&found->ways, column, wide3_scale(link, wide_div(wide_splat(1.0f), length)));
    }
    return sum_of_columns(cloth);
}

/* Ties alone shorten a ring very slowly, since the two pulls on a point all but cancel. So a ring that is too
 * long also gets the one tension, all the way round, that would bring it to its length. That draws in its
 * corners, which lie on the legs, and so it slides up them. */
WIDE_INLINE void cinch(const kkh_sheet_row *row, float haste, float excess, const ring *ways, ring *points)
{
    wide3 bends[KKH_SHEET_COLUMNS / WIDE];
    float squares[KKH_SHEET_COLUMNS];
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        bends[column / WIDE] =
            wide3_sub(COLUMNS_AT(ways->axes, column), COLUMNS_AT(ways->axes, column + KKH_SHEET_COLUMNS - 1));
        wide_store(squares + column, wide3_dot(bends[column / WIDE], bends[column / WIDE]));
    }
    const float tension = kkh_cinch_tension(row->girth * row->give, haste, excess, sum_of_columns(squares));
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(
            points, column,
            wide3_add_scaled(COLUMNS_AT(points->axes, column), bends[column / WIDE], wide_splat(tension)));
}

/* What the strained links had too much is shared among the slack ones, or failing those among all. */
WIDE_INLINE void slide_ring(const float *spares, const float *strains, float strain, float excess,
                            float *slides)
{
    float changes[KKH_SHEET_COLUMNS];
    const float taken = strain / (strain - kkh_min(excess, 0.0f)); /* of each link's slack */
    const wide left_over = wide_splat(kkh_max(excess, 0.0f) / KKH_SHEET_COLUMNS);
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        wide_store(changes + column,
                   wide_sub(wide_add(wide_times(wide_load(spares + column), taken), left_over),
                            wide_load(strains + column)));
    float slide = 0.0f;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
        slides[column] = slide;
        slide += changes[column];
    }
    const wide mean = wide_splat(sum_of_columns(slides) / KKH_SHEET_COLUMNS);
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        wide_store(slides + column, wide_sub(wide_load(slides + column), mean));
}

/* The same for each panel of a row that has gaps. One that runs out of slack draws in its edges. */
static void slide_panels(const kkh_sheet_row *row, const float *spares, const float *strains, float *slides)
{
    const uint32_t gaps = row->gaps;
    const float most_taken = row->give > 1.0f ? 1.0f : KKH_SOLVER_PANEL_SLACK;
    size_t first = kkh_bit_next(&(uint64_t){gaps}, 0, KKH_SHEET_COLUMNS) + 1;
    for (const size_t end = first + KKH_SHEET_COLUMNS; first < end;) {
        size_t last = first;
        float spare = 1e-9f, strain = 0.0f;
        for (; !(gaps >> last % KKH_SHEET_COLUMNS & 1); last++) {
            spare += spares[last % KKH_SHEET_COLUMNS];
            strain += strains[last % KKH_SHEET_COLUMNS];
        }
        const float taken = kkh_min(strain / spare, most_taken);
        float slide = 0.0f, sum = 0.0f;
        for (size_t at = first; at <= last; at++) {
            const size_t column = at % KKH_SHEET_COLUMNS;
            slides[column] = slide;
            sum += slide;
            slide += taken * spares[column] - strains[column];
        }
        const float mean = sum / (float)(last + 1 - first);
        for (; first <= last; first++)
            slides[first % KKH_SHEET_COLUMNS] -= mean;
    }
}

/* Ties are as slow to fetch slack from the far side of a row. So its points slide along it. */
WIDE_INLINE void share_strain(const kkh_sheet_row *row, float excess, const links *now, ring *points)
{
    float spares[KKH_SHEET_COLUMNS], strains[KKH_SHEET_COLUMNS], slides[KKH_SHEET_COLUMNS];
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide length = wide_load(now->lengths + column);
        const wide most = wide_times(wide_load(row->ties[0] + column), row->give);
        wide_store(spares + column, above_zero(wide_sub(most, length)));
        wide_store(strains + column, above_zero(wide_sub(length, most)));
    }
    const float strain = sum_of_columns(strains);
    if (strain < KKH_SOLVER_SLIDE_TOLERANCE * row->girth)
        return;
    if (row->gaps == 0)
        slide_ring(spares, strains, strain, excess, slides);
    else
        slide_panels(row, spares, strains, slides);
    const float most = KKH_SOLVER_MOST_SLIDE * row->girth / KKH_SHEET_COLUMNS;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        const wide by = wide_clamp(wide_load(slides + column), -most, most);
        const wide3 way =
            wide3_if_less(by, wide_splat(0.0f), COLUMNS_AT(now->ways.axes, column + KKH_SHEET_COLUMNS - 1),
                          COLUMNS_AT(now->ways.axes, column));
        ring_put(points, column, wide3_add_scaled(COLUMNS_AT(points->axes, column), way, by));
    }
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
                          size_t column, wide clearance, wide3 point)
{
    if (weave->is_layered)
        point = above_plane(point, COLUMNS_AT(row->beneath, column), wide_load(row->beneath[3] + column));
    point = above_plane(point, wide3_splat(substep->up), wide_splat(substep->floor));
    for (uint32_t limb = 0; limb < weave->limb_count; limb++)
        point = outside_limb(substep->limbs + limb, point, clearance, COLUMNS_AT(weave->outward, column));
    return point;
}

/* The direction of the link above the one that ends at `block`. */
WIDE_INLINE wide3 way_down(const kkh_weave *weave, const kkh_sheet_row *row, kkh_point_block *block,
                           size_t column)
{
    if (row == weave->rows + 1)
        return COLUMNS_AT(row->down, column);
    kkh_point_block *parent = block - SHEET_BLOCKS;
    return wide3_unit(wide3_sub(wide3_load(parent->position, column % KKH_BLOCK),
                                wide3_load((parent - SHEET_BLOCKS)->position, column % KKH_BLOCK)));
}

/* A tight skirt starts inside the capsules, where they are fatter than the legs. That does not hold where it
 * slides to, so it keeps farther off as it leaves its skinned place. */
WIDE_INLINE wide clearance_at(const kkh_substep *substep, const kkh_sheet_row *row, size_t column,
                              wide3 point)
{
    const wide slid = safe_length(wide3_sub(point, skinned_at(row, substep, column)));
    return wide_min(
        wide_add(wide_load(row->clearance[0] + column), wide_times(slid, KKH_SOLVER_SLIDE_CLEARANCE)),
        wide_load(row->clearance[1] + column));
}

/* At its length from the point above, and not doubling back on the `way` that the chain came. */
WIDE_INLINE wide3 hang(const kkh_sheet_row *row, kkh_point_block *block, size_t lane, wide3 way, wide3 point)
{
    const wide3 parent = wide3_load((block - SHEET_BLOCKS)->position, lane);
    return within_length(above_plane(point, way, wide3_dot(parent, way)), parent,
                         wide_load(block->length + lane), row->gather);
}

/* Ties, lengths and collisions undo some of each other's work, so they take turns. */
static void drape(const kkh_weave *weave, const kkh_substep *substep, const kkh_sheet_row *row,
                  kkh_point_block *blocks)
{
    ring predicted, points;
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        ring_put(&predicted, column, wide3_load(blocks[column / KKH_BLOCK].position, column % KKH_BLOCK));
    smooth(substep, row, blocks, &predicted, &points);
    wide3 ways[KKH_SHEET_COLUMNS / WIDE];
    wide clearances[KKH_SHEET_COLUMNS / WIDE];
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        ways[column / WIDE] = way_down(weave, row, blocks + column / KKH_BLOCK, column);
        clearances[column / WIDE] = clearance_at(substep, row, column, COLUMNS_AT(points.axes, column));
    }
    for (uint32_t pass = 0, passes = 1; pass < passes; pass++) {
        links now;
        const float excess = measure_links(row, &points, &now) - row->girth * row->give;
        if (row->gaps == 0 && excess > 0.0f)
            cinch(row, substep->haste, excess, &now.ways, &points);
        if (substep->haste >= KKH_SOLVER_HASTY)
            share_strain(row, excess, &now, &points);
        else
            (void)tie(row->ties[1], row->give, KKH_LONG_TIE, &points);
        const bool is_strained = tie(row->ties[0], row->give, 1, &points);
        passes = kkh_passes_needed(row, substep->haste, excess, is_strained);
        if (pass == 0)
            leash(substep, row, &points);
        for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
            const wide3 held = hang(row, blocks + column / KKH_BLOCK, column % KKH_BLOCK, ways[column / WIDE],
                                    COLUMNS_AT(points.axes, column));
            ring_put(&points, column, collide(weave, substep, row, column, clearances[column / WIDE], held));
        }
    }
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE)
        store3(blocks[column / KKH_BLOCK].position, column % KKH_BLOCK, COLUMNS_AT(points.axes, column));
    for (size_t column = 0; substep->cushion > 0.0f && column < KKH_SHEET_COLUMNS; column += WIDE) {
        kkh_point_block *block = blocks + column / KKH_BLOCK;
        const size_t lane = column % KKH_BLOCK;
        const wide3 push = wide3_sub(wide3_load(block->position, lane), COLUMNS_AT(predicted.axes, column));
        store3(block->velocity, lane,
               wide3_add_scaled(wide3_load(block->velocity, lane), push, wide_splat(substep->cushion)));
    }
}

#endif
