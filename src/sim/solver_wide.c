#include "sim/solver_sheet.h"

#include <string.h>

WIDE_INLINE wide3 move(const kkh_affine *m, wide3 point)
{
    return wide3_add(turn(m, point), wide3_splat(m->origin));
}

WIDE_INLINE wide nearest_cell(wide at, float origin, float scale, uint32_t size)
{
    const wide cells =
        wide_clamp(wide_mul(wide_sub(at, wide_splat(origin)), wide_splat(scale)), 0.0f, (float)(size - 1));
    return wide_round(cells);
}

WIDE_INLINE wide trail(float *probe, wide at, float slack)
{
    const wide moved = wide_min(wide_max(wide_load(probe), wide_sub(at, wide_splat(slack))),
                                wide_add(at, wide_splat(slack)));
    wide_store(probe, moved);
    return moved;
}

/* What takes each point to its clearance from the solid. */
WIDE_INLINE wide3 way_out(const kkh_distance_field *field, float probes[3][KKH_BLOCK], size_t first,
                          wide3 point, wide clearance)
{
    const float slack = KKH_SOLVER_PROBE_SLACK * field->grid.step;
    const wide3 probe = {trail(probes[0] + first, point.x, slack), trail(probes[1] + first, point.y, slack),
                         trail(probes[2] + first, point.z, slack)};
    const float scale = 1.0f / field->grid.step;
    wide cell = nearest_cell(probe.z, field->grid.origin.z, scale, field->grid.size[2]);
    cell = wide_add(wide_mul(cell, wide_splat((float)field->grid.size[1])),
                    nearest_cell(probe.y, field->grid.origin.y, scale, field->grid.size[1]));
    cell = wide_add(wide_mul(cell, wide_splat((float)field->grid.size[0])),
                    nearest_cell(probe.x, field->grid.origin.x, scale, field->grid.size[0]));
    float whole[WIDE];
    uint32_t cells[WIDE];
    wide_store(whole, wide_add(cell, wide_splat(WIDE_ROUNDER)));
    memcpy(cells, whole, sizeof cells);
    for (size_t lane = 0; lane < WIDE; lane++)
        cells[lane] -= WIDE_ROUNDER_BITS;
    const wide4 plane = wide4_gather(field->planes, cells, 4);
    const wide distance = wide_add(wide3_dot(plane.xyz, point), plane.w);
    return wide3_scale(plane.xyz, wide_max(wide_sub(clearance, distance), wide_splat(0.0f)));
}

WIDE_INLINE wide3 outside_arm(const kkh_collider *arm, wide3 point, wide clearance)
{
    const wide3 run = wide3_splat(arm->run);
    const wide3 from_start = wide3_sub(point, wide3_splat(arm->start));
    const wide t = wide_mul(wide3_dot(from_start, run),
                            wide_splat(-1.0f / kkh_max(kkh_v3_dot(arm->run, arm->run), 1e-12f)));
    const wide3 offset = wide3_add_scaled(from_start, run, wide_clamp(t, -1.0f, 0.0f));
    const wide square = wide_max(wide3_dot(offset, offset), wide_splat(1e-12f));
    const wide reach = wide_max(wide_add(wide_splat(arm->radius), clearance), wide_splat(0.0f));
    const wide reach_square = wide_mul(reach, reach);
    if (!wide_any_less(square, reach_square))
        return point;
    const wide lacking = wide_sub(wide_div(reach, wide_sqrt(square)), wide_splat(1.0f));
    return wide3_add_scaled(point, offset, wide_if_less(square, reach_square, lacking, wide_splat(0.0f)));
}

WIDE_INLINE wide3 at_length(const kkh_strands *strands, wide3 point, wide3 parent, wide length)
{
    if (strands->weave)
        return within_length(point, parent, length, KKH_SOLVER_GATHER);
    const wide3 link = wide3_sub(point, parent);
    const wide square = wide_max(wide3_dot(link, link), wide_splat(1e-16f));
    return wide3_add_scaled(parent, link, wide_div(length, wide_sqrt(square)));
}

/* A row goes through in stages, each a short loop over its blocks, so that the processor overlaps many
 * blocks' square roots and loads. Between the stages, `velocity` holds where a point started. */
static void predict(const kkh_strands *strands, const kkh_substep *substep, kkh_point_block *row)
{
    const wide seconds = wide_splat(substep->seconds);
    const wide one = wide_splat(1.0f);
    const wide tension = wide_splat(KKH_SOLVER_TENSION / substep->seconds);
    for (uint32_t i = 0; i < strands->block_count; i++) {
        kkh_point_block *block = row + i;
        kkh_point_block *parent = block - strands->block_count;
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const wide3 start = move(&substep->carry, wide3_load(block->position, lane));
            wide3 velocity = wide3_scale(turn(&substep->carry, wide3_load(block->velocity, lane)),
                                         wide_splat(substep->keep));
            velocity =
                wide3_add_scaled(velocity, wide3_sub(wide3_load(strands->air[i].velocity, lane), velocity),
                                 wide_splat(substep->drag));
            velocity = wide3_add(velocity, wide3_splat(substep->kick));
            velocity.y = wide_add(velocity.y,
                                  wide_mul(wide_load(block->support + lane), wide_splat(substep->upright)));
            const wide3 rest = wide3_load(block->rest, lane);
            const wide3 goal = wide3_add_scaled(rest, wide3_sub(move(&substep->from_chest, rest), rest),
                                                wide_load(block->chest + lane));
            const wide spring = wide_mul(wide_load(block->stiffness + lane), wide_mul(seconds, seconds));
            wide3 point = wide3_add_scaled(start, velocity, seconds);
            point = wide3_add_scaled(point, wide3_sub(goal, point), wide_div(spring, wide_add(one, spring)));
            const wide3 held = at_length(strands, point, wide3_load(parent->position, lane),
                                         wide_load(block->length + lane));
            store3(parent->velocity, lane,
                   wide3_add_scaled(wide3_load(parent->velocity, lane), wide3_sub(point, held), tension));
            store3(block->position, lane, held);
            store3(block->velocity, lane, start);
        }
    }
}

WIDE_INLINE void push_out(const kkh_substep *substep, kkh_point_block *block, size_t lane, wide3 point,
                          wide3 push)
{
    store3(block->position, lane, wide3_add(point, push));
    if (substep->cushion > 0.0f)
        store3(block->velocity, lane,
               wide3_add_scaled(wide3_load(block->velocity, lane), push, wide_splat(substep->cushion)));
}

static void clear_head(const kkh_strands *strands, const kkh_substep *substep, kkh_point_block *row)
{
    for (kkh_point_block *block = row; block < row + strands->block_count; block++) {
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const wide3 point = wide3_load(block->position, lane);
            push_out(substep, block, lane, point,
                     way_out(&strands->head, block->head_probe, lane, point,
                             wide_load(block->head_clearance + lane)));
        }
    }
}

static void clear_trunk(const kkh_strands *strands, const kkh_substep *substep, kkh_point_block *row)
{
    for (kkh_point_block *block = row; block < row + strands->block_count; block++) {
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const wide clearance = wide_load(block->arm_clearance + lane);
            wide3 point = outside_arm(&substep->arms[0], wide3_load(block->position, lane), clearance);
            point = outside_arm(&substep->arms[1], point, clearance);
            const wide3 push =
                way_out(&strands->trunk, block->trunk_probe, lane, move(&substep->to_chest, point),
                        wide_load(block->trunk_clearance + lane));
            push_out(substep, block, lane, point, turn(&substep->from_chest, push));
        }
    }
}

static float finish(const kkh_strands *strands, const kkh_substep *substep, kkh_point_block *row)
{
    const wide rate = wide_splat(1.0f / substep->seconds);
    wide farthest = wide_splat(0.0f);
    for (kkh_point_block *block = row; block < row + strands->block_count; block++) {
        kkh_point_block *parent = block - strands->block_count;
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const wide3 point =
                at_length(strands, wide3_load(block->position, lane), wide3_load(parent->position, lane),
                          wide_load(block->length + lane));
            const wide3 moved = wide3_sub(point, wide3_load(block->velocity, lane));
            const wide3 velocity = wide3_scale(moved, rate);
            farthest = wide_max(farthest, wide3_dot(moved, moved));
            store3(block->position, lane, point);
            store3(block->velocity, lane,
                   (wide3){wide_clamp(velocity.x, -KKH_SOLVER_TOP_SPEED, KKH_SOLVER_TOP_SPEED),
                           wide_clamp(velocity.y, -KKH_SOLVER_TOP_SPEED, KKH_SOLVER_TOP_SPEED),
                           wide_clamp(velocity.z, -KKH_SOLVER_TOP_SPEED, KKH_SOLVER_TOP_SPEED)});
        }
    }
    float lanes[WIDE];
    float most = 0.0f;
    wide_store(lanes, farthest);
    for (size_t lane = 0; lane < WIDE; lane++)
        most = kkh_max(most, lanes[lane]);
    return most;
}

static float step(const kkh_strands *strands, const kkh_substep *substep)
{
    float most = 0.0f;
    for (uint32_t i = 0; i < strands->block_count; i++)
        memset(strands->blocks[i].velocity, 0, sizeof strands->blocks[i].velocity);
    if (strands->weave)
        place_goals(strands, substep);
    for (size_t point = 1; point < strands->point_count; point++) {
        kkh_point_block *row = strands->blocks + point * strands->block_count;
        predict(strands, substep, row);
        if (strands->weave)
            drape(strands->weave, substep, strands->weave->rows + point, row);
        else
            clear_head(strands, substep, row);
        if (strands->hangs)
            clear_trunk(strands, substep, row);
        most = kkh_max(most, finish(strands, substep, row));
    }
    return most;
}

const kkh_solver_kernels KKH_WIDE_NAME(kkh_solver) = {step};
