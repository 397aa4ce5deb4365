/* Poses what cloth hangs from and collides with, and steps it. */
#include "sim/cloth/motion.h"

#include <string.h>

#define LONGEST_STEP (1.0f / 150.0f) /* in which a running foot goes less than its own width */
#define CUT_SPEED 30.0f /* a limb that moves faster against the pelvis is in another clip, with no blend */
#define SWEEP_SPEED 0.6f
#define FLUTTER 0.2f
/* Cloth for each metre between the legs: there and back, and with slack for a skirt that must stay down. */
#define STRIDE_GIRTH 2.0f
#define HELD_STRIDE_GIRTH 2.3f
#define FLATTEST_FOLDS 0.2f
#define CRUSHED_FOLDS 0.1f
#define CRUSHED_AREA 0.1f /* of the area at rest */
#define UNCRUSHED_AREA 0.9f

/* In metres, on an ordinary person. */
#define FLOOR_MARGIN 0.012f
#define PAUSED_CUT 0.03f /* a limb that moves farther while time stands still has been posed anew */
#define HIP_RADIUS 0.17f
#define LAYER_SLIDE 0.1f /* cloth that has slid farther over a layer is no longer held by the same place */

enum {
    SETTLING_STEPS = 4
};

kkh_status kkh_cloth_motion_offer(kkh_cloth_motion *cloth, const kkh_moment *moment, kkh_error *error)
{
    KKH_TRY(kkh_moment_joint(moment, cloth->joints[0], "pelvis's", &cloth->offered_pelvis, error));
    const kkh_affine to_pelvis = kkh_affine_inverse(&cloth->offered_pelvis);
    for (size_t at = 0; at < cloth->joint_count; at++) {
        kkh_affine joint;
        KKH_TRY(kkh_moment_joint(moment, cloth->joints[at], "trunk's or a limb's", &joint, error));
        cloth->offered[at] = kkh_affine_mul(&to_pelvis, &joint);
    }
    return KKH_OK;
}

void kkh_sheet_place_thigh(const kkh_sheet *sheet, bool is_right, const kkh_affine *matrix)
{
    sheet->wrap.nodes[kkh_sheet_thigh_node(sheet, is_right)] =
        (kkh_wrap_node){.position = matrix->origin,
                        .relief = 1.0f,
                        .normal = matrix->z,
                        .down = kkh_v3_scale(matrix->y, -1.0f)};
}

static void accept_offer(kkh_cloth_motion *cloth)
{
    const size_t size = cloth->joint_count * sizeof *cloth->matrices;
    cloth->is_stale |= memcmp((const void *)cloth->matrices, (const void *)cloth->offered, size) != 0;
    memcpy(cloth->matrices, cloth->offered, size);
    for (size_t at = 0; at < cloth->joint_count; at++) {
        const kkh_affine *m = &cloth->matrices[at];
        cloth->matrix_rows[at] = (kkh_wrap_matrix){{{m->x.x, m->y.x, m->z.x, m->origin.x},
                                                    {m->x.y, m->y.y, m->z.y, m->origin.y},
                                                    {m->x.z, m->y.z, m->z.z, m->origin.z}}};
    }
    for (size_t at = 0; at < 2 * (size_t)cloth->sheet_count; at++)
        kkh_sheet_place_thigh(&cloth->sheets[at / 2], at % 2, &cloth->matrices[cloth->limb_matrices[at % 2]]);
}

/* The floor is the model's own, or lower if a foot is, as on stairs. */
static kkh_cloth_pose find_pose(const kkh_cloth_motion *cloth)
{
    const kkh_affine *pelvis = &cloth->carrier.now.joint;
    const kkh_vec3 rise = {pelvis->x.y, pelvis->y.y, pelvis->z.y};
    kkh_cloth_pose pose = {.up = kkh_v3_unit(rise)};
    pose.floor = (cloth->ground - pelvis->origin.y) / kkh_v3_length(rise);
    for (size_t at = 0; at < KKH_LIMBS; at++) {
        const kkh_affine *joint = &cloth->matrices[cloth->limb_matrices[at]];
        kkh_limb *limb = &pose.limbs[at];
        *limb = cloth->limbs[at];
        limb->capsule.start = kkh_affine_point(joint, limb->capsule.start);
        limb->capsule.run = kkh_affine_direction(joint, limb->capsule.run);
        if (at >= KKH_LEG_LIMBS) /* a cape stays behind an arm, however that is turned */
            continue;
        limb->turn = *joint;
        pose.floor = kkh_min(pose.floor, kkh_v3_dot(pose.up, limb->capsule.start) - limb->capsule.radius);
    }
    pose.floor += FLOOR_MARGIN * cloth->scale;
    return pose;
}

static bool was_cut(const kkh_cloth_motion *cloth, const kkh_cloth_pose *pose, bool is_paused, float seconds)
{
    const float farthest =
        is_paused ? PAUSED_CUT : CUT_SPEED * kkh_clamp(seconds, 1.0f / 120.0f, 1.0f / 30.0f);
    for (size_t at = 0; at < KKH_LEG_LIMBS; at++)
        if (kkh_v3_distance(pose->limbs[at].capsule.start, cloth->simulated.limbs[at].capsule.start) >
            cloth->scale * farthest)
            return true;
    return false;
}

static void skin_sheet(const kkh_cloth_motion *cloth, const kkh_sheet *sheet)
{
    for (uint32_t row = 0; row < sheet->strands.point_count; row++) {
        kkh_sheet_row *to = &sheet->weave.rows[row];
        memcpy(to->skinned[0], to->skinned[1], sizeof to->skinned[0]);
        cloth->wrapper->skin_row(&sheet->bindings[row], cloth->matrix_rows, to);
    }
}

/* A row that cannot span the stride, even as high as it may ride, stretches by as much as it lacks. Otherwise
 * the legs would come through, or an artist's hem would rise past the end of what is drawn of them. */
static void make_room(const kkh_cloth_pose *pose, const kkh_sheet *sheet)
{
    const float per_stride = sheet->may_ride_up ? STRIDE_GIRTH : HELD_STRIDE_GIRTH;
    for (uint32_t row = 0; row < sheet->girth_count; row++) {
        const kkh_sheet_girth *girth = &sheet->girths[row];
        const kkh_collider *left = &pose->limbs[girth->limb].capsule;
        const kkh_collider *right = &pose->limbs[girth->limb + 1].capsule;
        const float stride = kkh_v3_distance(kkh_v3_add_scaled(left->start, left->run, girth->along),
                                             kkh_v3_add_scaled(right->start, right->run, girth->along));
        sheet->weave.rows[row].give =
            kkh_max((girth->legs + per_stride * stride) / sheet->weave.rows[row].girth, 1.0f);
    }
}

kkh_vec3 kkh_sheet_surface(const kkh_sheet *sheet, const kkh_cloth_cage_place *place, kkh_vec3 *normal)
{
    const uint32_t next = (place->column + 1) % KKH_SHEET_COLUMNS;
    const kkh_vec3 corners[4] = {kkh_sheet_position(sheet, place->row, place->column),
                                 kkh_sheet_position(sheet, place->row, next),
                                 kkh_sheet_position(sheet, place->row + 1, place->column),
                                 kkh_sheet_position(sheet, place->row + 1, next)};
    *normal =
        kkh_v3_unit(kkh_v3_cross(kkh_v3_sub(corners[2], corners[1]), kkh_v3_sub(corners[3], corners[0])));
    return kkh_v3_lerp(kkh_v3_lerp(corners[0], corners[1], place->around),
                       kkh_v3_lerp(corners[2], corners[3], place->around), place->down);
}

/* An inner layer pushes an outer one, and is not pushed back. */
static void lay_over(const kkh_cloth_motion *cloth, const kkh_sheet *sheet)
{
    for (uint32_t row = 1; row < sheet->strands.point_count; row++) {
        for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
            const kkh_sheet_point *point = &sheet->points[row][column];
            if (!point->beneath)
                continue;
            kkh_vec3 normal;
            const kkh_vec3 place = kkh_sheet_surface(point->beneath, &point->over, &normal);
            const float slid = kkh_v3_length(
                kkh_v3_reject(kkh_v3_sub(kkh_sheet_position(sheet, row, column), place), normal));
            kkh_column_set(sheet->weave.rows[row].beneath, column, normal);
            sheet->weave.rows[row].beneath[3][column] =
                kkh_v3_dot(normal, place) + point->gap - kkh_max(slid - LAYER_SLIDE * cloth->scale, 0.0f);
        }
    }
}

/* Runs the substeps from the pose that was last simulated to this one, and returns the top speed in the last.
 */
static float simulate(kkh_cloth_motion *cloth, const kkh_cloth_pose *pose, const kkh_passage *passage,
                      uint32_t count, float cushion)
{
    kkh_substep substeps[KKH_MOST_CAGES];
    for (uint32_t at = 0; at < cloth->sheet_count; at++) {
        const kkh_sheet *sheet = &cloth->sheets[at];
        substeps[at] = kkh_carrier_substep(&cloth->carrier, passage, count, sheet->sail);
        kkh_carrier_stir(&cloth->carrier, passage, HIP_RADIUS * cloth->scale, FLUTTER, &sheet->strands);
        skin_sheet(cloth, sheet);
        make_room(pose, sheet);
    }
    const kkh_cloth_pose *old = &cloth->simulated;
    kkh_limb limbs[KKH_LIMBS];
    float haste = 0.0f;
    for (size_t at = 0; at < KKH_LIMBS; at++) {
        const kkh_collider *from = &old->limbs[at].capsule, *to = &pose->limbs[at].capsule;
        const float way = kkh_v3_distance(kkh_v3_add(from->start, from->run), kkh_v3_add(to->start, to->run));
        limbs[at] = pose->limbs[at];
        limbs[at].sweep = kkh_smoothstep(0.0f, SWEEP_SPEED * cloth->scale, way / passage->seconds);
        haste = at < KKH_LEG_LIMBS ? kkh_max(haste, limbs[at].sweep) : haste;
    }
    float farthest = 0.0f;
    for (uint32_t step = 1; step <= count; step++) {
        const float t = (float)step / (float)count;
        for (size_t at = 0; at < KKH_LIMBS; at++) {
            limbs[at].capsule.start =
                kkh_v3_lerp(old->limbs[at].capsule.start, pose->limbs[at].capsule.start, t);
            limbs[at].capsule.run = kkh_v3_lerp(old->limbs[at].capsule.run, pose->limbs[at].capsule.run, t);
        }
        farthest = 0.0f;
        for (uint32_t at = 0; at < cloth->sheet_count; at++) {
            kkh_substep *substep = &substeps[at];
            substep->cushion = cushion;
            substep->progress = t;
            substep->limbs = limbs;
            substep->haste = haste;
            substep->up = kkh_v3_unit(kkh_v3_lerp(old->up, pose->up, t));
            substep->floor = kkh_lerp(old->floor, pose->floor, t);
            if (cloth->sheets[at].weave.is_layered)
                lay_over(cloth, &cloth->sheets[at]);
            farthest = kkh_max(farthest, cloth->kernels->step(&cloth->sheets[at].strands, substep));
        }
    }
    cloth->simulated = *pose;
    cloth->is_stale = false;
    return sqrtf(farthest) * (float)count / passage->seconds;
}

static void stop(const kkh_cloth_motion *cloth)
{
    for (const kkh_sheet *sheet = cloth->sheets; sheet < cloth->sheets + cloth->sheet_count; sheet++)
        for (size_t at = 0; at < (size_t)sheet->strands.block_count * sheet->strands.point_count; at++)
            memset(sheet->strands.blocks[at].velocity, 0, sizeof sheet->strands.blocks[at].velocity);
}

/* Starts again from the skinned garment, which has the legs inside it in any pose. */
static void hang_afresh(kkh_cloth_motion *cloth, const kkh_cloth_pose *pose)
{
    for (const kkh_sheet *sheet = cloth->sheets; sheet < cloth->sheets + cloth->sheet_count; sheet++) {
        skin_sheet(cloth, sheet);
        for (uint32_t row = 0; row < sheet->strands.point_count; row++)
            for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++)
                kkh_lane_set(kkh_sheet_block(sheet, row, column)->position, column % KKH_BLOCK,
                             kkh_column_get(sheet->weave.rows[row].skinned[1], column));
    }
    cloth->simulated = *pose;
    const kkh_passage instant = {.seconds = 1e-3f, .turn = KKH_QUAT_IDENTITY};
    for (int step = 0; step < SETTLING_STEPS; step++) {
        stop(cloth);
        (void)simulate(cloth, pose, &instant, 1, 1.0f);
    }
    stop(cloth);
}

void kkh_cloth_motion_step(kkh_cloth_motion *cloth, const kkh_moment *moment)
{
    const bool first = !cloth->carrier.started;
    accept_offer(cloth);
    const kkh_passage passage =
        kkh_carrier_advance(&cloth->carrier, moment, &cloth->offered_pelvis, cloth->is_stale);
    if (!passage.jumped && passage.seconds == 0.0f && !cloth->is_stale)
        return;
    const kkh_cloth_pose pose = find_pose(cloth);
    if (first || was_cut(cloth, &pose, moment->seconds == 0.0f, passage.jumped ? 0.0f : passage.seconds))
        hang_afresh(cloth, &pose);
    else if (passage.jumped)
        stop(cloth);
    if (passage.seconds == 0.0f)
        return;
    const float speed =
        simulate(cloth, &pose, &passage, 1 + (uint32_t)(passage.seconds / LONGEST_STEP), 0.0f);
    kkh_carrier_settle(&cloth->carrier, &passage, speed / cloth->scale);
}

/* Folds flatten as they are pulled out, like a zigzag whose sides keep their length. They also fade where the
 * sheet is crushed, since it faces no steady way there and they would stick out as shards. */
static float relief_of(const kkh_sheet_point *point, float spare, kkh_vec3 around, float area)
{
    const float pulled = kkh_v3_dot(around, around) / kkh_max(point->width * point->width, 1e-12f);
    const float slack = (spare * spare - pulled) / (spare * spare - 1.0f);
    const float relief =
        sqrtf(kkh_clamp(slack, FLATTEST_FOLDS * FLATTEST_FOLDS, 1.0f)) *
        kkh_lerp(CRUSHED_FOLDS, 1.0f,
                 kkh_smoothstep(CRUSHED_AREA, UNCRUSHED_AREA, area / kkh_max(point->area, 1e-12f)));
    return kkh_max(relief, point->flattest);
}

void kkh_sheet_place_nodes(const kkh_sheet *sheet)
{
    const uint32_t row_count = sheet->strands.point_count;
    kkh_wrap_node(*nodes)[KKH_NODE_COLUMNS] = (kkh_wrap_node(*)[KKH_NODE_COLUMNS])sheet->wrap.nodes;
    for (uint32_t row = 0; row < row_count; row++)
        for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++)
            nodes[row][column].position = kkh_sheet_position(sheet, row, column);
    for (uint32_t row = 0; row < row_count; row++) {
        const float spare = kkh_max(sheet->spare[row], 1.05f);
        const uint32_t gaps = sheet->weave.rows[row].gaps;
        for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
            kkh_wrap_node *node = &nodes[row][column];
            const kkh_vec3 around = kkh_v3_sub(nodes[row][kkh_column_beside(gaps, column, 1)].position,
                                               nodes[row][kkh_column_beside(gaps, column, -1)].position);
            node->down = kkh_v3_sub(nodes[row + (row + 1 < row_count)][column].position,
                                    nodes[row - (row > 0)][column].position);
            const kkh_vec3 facing = kkh_v3_cross(node->down, around);
            node->normal = kkh_v3_unit(facing);
            node->relief =
                relief_of(&sheet->points[row][column], spare, around, kkh_v3_dot(facing, node->normal));
        }
        nodes[row][KKH_SHEET_COLUMNS] = nodes[row][0];
    }
}
