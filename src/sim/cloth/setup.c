/* From cages to sheets that the solver can step, and meshes that follow them. */
#include "sim/cloth/motion.h"

#include <string.h>

/* In metres, on an ordinary person. */
#define LIMB_MARGIN 0.016f /* for the cloth that sags between two points */
#define TIGHT_MARGIN 0.01f
#define LAYER_MARGIN 0.012f
#define TRUNK_GIVE 0.006f
#define CLINGING_LENGTH 0.2f /* below its top, over which cloth comes loose from its skinned place */

/* For each metre below the top. The front is held closer, or it would slide off a raised knee. */
#define CLINGING_LEASH 0.35f
#define FRONT_LEASH 0.25f

#define LAP_GAIN 1.25f
#define UNTIED 1e6f
#define EARTH_GRAVITY 9.81f

#define UNFOLDING 0.6f   /* the share of the cloth in its folds that a row can pay out */
#define HELD_LENGTH 0.8f /* the share of a skirt that must stay round both legs, if it may not ride up */

typedef struct habit {
    float stiffness; /* of the spring to the skinned place, far from the top, per second squared */
    float sail;      /* the air's drag, beside hair's */
    float leash;     /* for each metre below the top */
    float hitch;     /* likewise */
} habit;

static habit habit_of(const kkh_cloth_cage *cage)
{
    return cage->is_cape ? (habit){3.0f, 1.8f, 1.0f, UNTIED} : (habit){8.0f, 1.2f, 0.5f, 0.06f};
}

typedef struct setup {
    kkh_arena *arena;
    kkh_cloth_motion *cloth;
    const kkh_figure *figure;
    uint16_t *matrix_of; /* for each joint of the rig; UINT16_MAX until it is needed */
} setup;

static uint16_t matrix_for(const setup *it, uint32_t joint)
{
    if (it->matrix_of[joint] == UINT16_MAX) {
        it->matrix_of[joint] = (uint16_t)it->cloth->joint_count;
        it->cloth->joints[it->cloth->joint_count++] = joint;
    }
    return it->matrix_of[joint];
}

/* A point keeps no more distance than it has at rest, so that the garment as it was cut is free of
 * collisions.
 */
static float limb_clearance(const setup *it, const kkh_sheet *sheet, const kkh_cloth_cage_point *point)
{
    float clearance = LIMB_MARGIN * it->figure->scale + 0.5f * point->depth;
    for (uint32_t limb = 0; limb < sheet->weave.limb_count; limb++)
        clearance = kkh_min(clearance, kkh_limb_distance(&it->figure->limbs[limb], point->position));
    return clearance;
}

/* How far a point is below the knee without following the shin. It must be free to fall over a bent knee. */
static float overhang(const kkh_figure *figure, const kkh_cloth_cage_point *point)
{
    float free = 1.0f;
    for (size_t slot = 0; slot < 4; slot++) {
        const uint32_t role = figure->roles.carrier[point->joints[slot]];
        free -= role == KKH_UAL_CALF_L || role == KKH_UAL_CALF_R ? point->weights[slot] : 0.0f;
    }
    return free * kkh_max(figure->knees.y - point->position.y, 0.0f);
}

/* In a stride that its hem cannot span a skirt gathers evenly, and rides up. */
static float room_to_rise(const kkh_cloth_cage *cage, float height)
{
    return (cage->highest_hem - cage->hem) * (cage->top - height) / (cage->top - cage->hem);
}

static void set_ties(const kkh_cloth_cage *cage, uint32_t row, uint32_t column, kkh_sheet_row *to)
{
    const kkh_cloth_cage_point *points = cage->points[row];
    float length = 0.0f;
    for (int step = 1; step <= KKH_LONG_TIE; step++) {
        length += kkh_lerp(1.0f, cage->spare[row], UNFOLDING) *
                  kkh_v3_distance(points[kkh_column_beside(cage->is_closed, column, step - 1)].position,
                                  points[kkh_column_beside(cage->is_closed, column, step)].position);
        const bool is_tied = cage->is_closed || column + (uint32_t)step < KKH_SHEET_COLUMNS;
        to->ties[step > 1][column] = is_tied ? length : UNTIED;
    }
}

/* A skinned skirt blends its joints widely, so that it does not fold over. Stepped cloth needs goals that
 * keep closer to the legs: a chain that started deep in the lap would be caught under a raised thigh, and
 * slip off the knee. */
static void weigh_goal(const kkh_figure *figure, const kkh_cloth_cage_point *point, float front,
                       float weights[4])
{
    size_t groups[4];
    float was[3] = {0.0f}; /* of the trunk, the left leg and the right */
    for (size_t slot = 0; slot < 4; slot++) {
        const uint32_t role = figure->roles.carrier[point->joints[slot]];
        groups[slot] = role < KKH_UAL_THIGH_L ? 0 : role < KKH_UAL_THIGH_R ? 1 : 2;
        was[groups[slot]] += point->weights[slot];
    }
    const float legs = kkh_min((was[1] + was[2]) * kkh_lerp(1.0f, LAP_GAIN, front), 1.0f);
    const float left = kkh_smoothstep(0.1f, 0.9f, was[1] / kkh_max(was[1] + was[2], 1e-6f));
    const float wanted[3] = {1.0f - legs, legs * left, legs * (1.0f - left)};
    for (size_t slot = 0; slot < 4; slot++)
        weights[slot] = point->weights[slot] * wanted[groups[slot]] / kkh_max(was[groups[slot]], 1e-6f);
}

static void set_point(const setup *it, const kkh_cloth_cage *cage, kkh_sheet *sheet, uint32_t row,
                      uint32_t column)
{
    const float scale = it->figure->scale;
    const kkh_cloth_cage_point *from = &cage->points[row][column];
    const kkh_vec3 rest = from->position;
    const kkh_vec3 left = cage->points[row][kkh_column_beside(cage->is_closed, column, -1)].position;
    const kkh_vec3 right = cage->points[row][kkh_column_beside(cage->is_closed, column, 1)].position;
    const kkh_vec3 link = kkh_v3_sub(rest, cage->points[row - (row > 0)][column].position);
    const kkh_vec3 below = cage->points[row + (row + 1 < cage->row_count)][column].position;
    const float drop = (cage->top - rest.y) / scale;
    const float stiffness = habit_of(cage).stiffness + 0.5f / (drop * drop * drop + 1e-4f);

    kkh_sheet_point *point = &sheet->points[row][column];
    *point = (kkh_sheet_point){.rest = rest,
                               .width = kkh_v3_distance(left, right),
                               .area = kkh_v3_length(kkh_v3_cross(kkh_v3_add(link, kkh_v3_sub(below, rest)),
                                                                  kkh_v3_sub(right, left)))};
    kkh_row_binding *binding = &sheet->bindings[row];
    kkh_column_set(binding->rest, column, rest);
    kkh_column_set(binding->facing, column,
                   kkh_v3_unit(kkh_v3_cross(kkh_v3(0.0f, -1.0f, 0.0f), kkh_v3_sub(right, left))));
    float weights[4];
    weigh_goal(it->figure, from,
               cage->is_closed ? kkh_smoothstep(0.0f, 0.5f, kkh_cloth_cage_outward(cage, column).z) : 0.0f,
               weights);
    for (size_t slot = 0; slot < 4 && from->weights[slot] > 0.0f; slot++) {
        binding->matrices[slot][column] = matrix_for(it, from->joints[slot]);
        binding->weights[slot][column] = weights[slot];
    }
    kkh_point_block *block = kkh_sheet_block(sheet, row, column);
    kkh_lane_set(block->position, column % KKH_BLOCK, rest);
    kkh_lane_set(block->rest, column % KKH_BLOCK, rest);
    block->length[column % KKH_BLOCK] = kkh_v3_length(link);
    block->stiffness[column % KKH_BLOCK] = stiffness;

    kkh_sheet_row *to = &sheet->weave.rows[row];
    set_ties(cage, row, column, to);
    to->give = 1.0f;
    /* The spring and gravity together pull along the link, so a flared skirt keeps its cut. */
    if (row > 0)
        kkh_column_set(
            to->flare, column,
            kkh_v3_scale(kkh_v3_add(kkh_v3_unit(link), kkh_v3(0.0f, 1.0f, 0.0f)), EARTH_GRAVITY / stiffness));
    kkh_column_set(to->bulge, column, kkh_v3_sub(rest, kkh_v3_lerp(left, right, 0.5f)));
    to->bends[column] = cage->is_closed || (column > 0 && column + 1 < KKH_SHEET_COLUMNS) ? 1.0f : 0.0f;
    const float front =
        cage->is_closed ? kkh_smoothstep(0.0f, 0.7f, kkh_cloth_cage_outward(cage, column).z) : 0.0f;
    to->leash[column] = scale * drop *
                        kkh_lerp(CLINGING_LEASH, kkh_lerp(habit_of(cage).leash, FRONT_LEASH, front),
                                 kkh_smoothstep(0.0f, CLINGING_LENGTH, drop));
    to->backstop[column] = TRUNK_GIVE * scale + 1.5f * kkh_max(it->figure->crotch - rest.y, 0.0f);
    to->hitch[column] = scale * (LAYER_MARGIN + habit_of(cage).hitch * drop) + overhang(it->figure, from) +
                        room_to_rise(cage, rest.y);
    to->clearance[0][column] = limb_clearance(it, sheet, from);
    to->clearance[1][column] = kkh_max(to->clearance[0][column], TIGHT_MARGIN * scale);
}

static void set_girth(const kkh_figure *figure, const kkh_cloth_cage *cage, uint32_t row, kkh_sheet *sheet)
{
    const float share = (float)row / (float)(cage->row_count - 1);
    const float height =
        kkh_lerp(cage->top, cage->highest_hem, cage->may_ride_up ? share : kkh_min(share, HELD_LENGTH));
    kkh_sheet_girth *girth = &sheet->girths[row];
    girth->limb = height > figure->knees.y ? 0 : 2;
    const kkh_limb *limb = &figure->limbs[girth->limb];
    girth->along = kkh_clamp((height - limb->capsule.start.y) / limb->capsule.run.y, 0.0f, 1.0f);
    girth->legs =
        2.0f * KKH_PI * (limb->capsule.radius + girth->along * limb->growth + LIMB_MARGIN * figure->scale);
    for (uint32_t column = 0; column + !cage->is_closed < KKH_SHEET_COLUMNS; column++)
        sheet->weave.rows[row].girth += sheet->weave.rows[row].ties[0][column];
}

/* Finds the outermost of the earlier sheets that each point lies over. */
static void find_beneath(const setup *it, uint32_t index, uint32_t row, uint32_t column)
{
    const kkh_figure *figure = it->figure;
    kkh_sheet *sheet = &it->cloth->sheets[index];
    kkh_sheet_point *point = &sheet->points[row][column];
    for (uint32_t inner = index; inner-- > 0 && !point->beneath;) {
        const kkh_cloth_cage *cage = figure->cages[inner];
        const kkh_cloth_cage_place over = kkh_cloth_cage_locate(figure, cage, point->rest);
        const float spacing = (cage->top - cage->hem) / (float)(cage->row_count - 1);
        if (over.share == 0.0f || point->rest.y < cage->hem - spacing)
            continue;
        kkh_vec3 normal;
        const kkh_vec3 place = kkh_sheet_surface(&it->cloth->sheets[inner], &over, &normal);
        const float wanted = LAYER_MARGIN * figure->scale + cage->points[over.row][over.column].depth +
                             figure->cages[index]->points[row][column].depth;
        point->beneath = &it->cloth->sheets[inner];
        point->over = over;
        point->gap = kkh_min(wanted, kkh_v3_dot(kkh_v3_sub(point->rest, place), normal));
        sheet->weave.is_layered = true;
    }
}

/* The least run of the garment's vertices that has all that swing. */
static kkh_range swinging_vertices(const kkh_figure *figure, const kkh_cloth_cage *cage)
{
    kkh_range range = cage->drawn;
    while (range.count > 1 && kkh_cloth_cage_locate_vertex(figure, cage, range.first).share == 0.0f)
        range = (kkh_range){range.first + 1, range.count - 1};
    while (range.count > 1 &&
           kkh_cloth_cage_locate_vertex(figure, cage, range.first + range.count - 1).share == 0.0f)
        range.count--;
    return range;
}

static void wrap_vertex(const setup *it, const kkh_cloth_cage *cage, const kkh_sheet *sheet, uint32_t index)
{
    const kkh_body *body = it->figure->drawn;
    const size_t vertex = (size_t)sheet->vertices.first + index;
    const kkh_cloth_cage_place place = kkh_cloth_cage_locate_vertex(it->figure, cage, vertex);
    kkh_wrap_block *block = sheet->wrap.blocks + index / KKH_BLOCK;
    const size_t lane = index % KKH_BLOCK;
    kkh_lane_set(block->rest, lane, kkh_v3_at(body->positions, vertex));
    kkh_lane_set(block->rest_normal, lane, kkh_v3_at(body->normals, vertex));
    block->node[lane] = place.row * KKH_NODE_COLUMNS + place.column;
    block->around[lane] = place.around;
    block->down[lane] = place.down;
    block->share[lane] = place.share;
    for (uint32_t slot = 0; place.share > 0.0f && slot < 4 && body->weights[4 * vertex + slot] > 0.0f;
         slot++) {
        block->matrices[slot][lane] = matrix_for(it, body->joints[4 * vertex + slot]);
        block->weights[slot][lane] = body->weights[4 * vertex + slot];
        block->slot_count = slot < block->slot_count ? block->slot_count : slot + 1;
    }
}

static bool make_sheet(const setup *it, uint32_t index)
{
    const kkh_cloth_cage *cage = it->figure->cages[index];
    kkh_sheet *sheet = &it->cloth->sheets[index];
    const uint32_t block_count = KKH_SHEET_COLUMNS / KKH_BLOCK;
    sheet->weave.is_closed = cage->is_closed;
    sheet->may_ride_up = cage->may_ride_up;
    sheet->sail = habit_of(cage).sail;
    memcpy(sheet->spare, cage->spare, sizeof sheet->spare);
    sheet->vertices = swinging_vertices(it->figure, cage);
    sheet->weave.limb_count = cage->is_cape ? KKH_LIMBS : KKH_LEG_LIMBS;
    sheet->weave.rows = KKH_NEW(it->arena, kkh_sheet_row, cage->row_count);
    sheet->bindings = KKH_NEW(it->arena, kkh_row_binding, cage->row_count);
    sheet->points = kkh_arena_zeroed(it->arena, cage->row_count, sizeof *sheet->points);
    sheet->strands =
        (kkh_strands){.block_count = block_count, .point_count = cage->row_count, .weave = &sheet->weave};
    sheet->strands.blocks = KKH_NEW(it->arena, kkh_point_block, (size_t)block_count * cage->row_count);
    sheet->strands.air = KKH_NEW(it->arena, kkh_air_block, block_count);
    sheet->wrap.vertex_count = sheet->vertices.count;
    sheet->wrap.blocks = KKH_NEW(it->arena, kkh_wrap_block, kkh_blocks_for(sheet->vertices.count));
    sheet->wrap.nodes = KKH_NEW(it->arena, kkh_wrap_node, (size_t)KKH_NODE_COLUMNS * cage->row_count);
    if (it->arena->failed)
        return false;
    for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
        kkh_column_set(sheet->weave.outward, column, kkh_cloth_cage_outward(cage, column));
        for (uint32_t row = 0; row < cage->row_count; row++) {
            set_point(it, cage, sheet, row, column);
            find_beneath(it, index, row, column);
        }
    }
    for (uint32_t row = 0; row < cage->row_count; row++)
        set_girth(it->figure, cage, row, sheet);
    for (uint32_t vertex = 0; vertex < sheet->vertices.count; vertex++)
        wrap_vertex(it, cage, sheet, vertex);
    kkh_sheet_place_nodes(sheet);
    it->cloth->wrapper->bind(&sheet->wrap);
    return true;
}

static bool set_up(const setup *it)
{
    kkh_cloth_motion *cloth = it->cloth;
    const kkh_figure *figure = it->figure;
    memset(it->matrix_of, 0xFF, figure->drawn->rig->joint_count * sizeof *it->matrix_of);
    (void)matrix_for(it, figure->roles.joint[KKH_UAL_PELVIS]);
    for (size_t limb = 0; limb < KKH_LIMBS; limb++) {
        cloth->limbs[limb] = figure->limbs[limb];
        cloth->limb_matrices[limb] = matrix_for(it, figure->limb_joints[limb]);
    }
    for (; cloth->sheet_count < figure->cage_count; cloth->sheet_count++)
        if (!make_sheet(it, cloth->sheet_count))
            return false;
    cloth->offered = KKH_NEW(it->arena, kkh_affine, cloth->joint_count);
    cloth->matrices = KKH_NEW(it->arena, kkh_affine, cloth->joint_count);
    cloth->matrix_rows = KKH_NEW(it->arena, kkh_wrap_matrix, cloth->joint_count);
    for (size_t at = 0; !it->arena->failed && at < cloth->joint_count; at++)
        cloth->matrix_rows[at] = (kkh_wrap_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return !it->arena->failed;
}

kkh_cloth_motion *kkh_cloth_motion_make(kkh_arena *arena, const kkh_figure *figure,
                                        const kkh_carrier *carrier, kkh_kernel kernel)
{
    kkh_cloth_motion *cloth = KKH_NEW(arena, kkh_cloth_motion, 1);
    uint32_t *joints = KKH_NEW_RAW(arena, uint32_t, figure->drawn->rig->joint_count);
    if (!cloth || !joints)
        return NULL;
    cloth->kernels = KKH_PICK_WIDE(kkh_solver, kernel);
    cloth->wrapper = KKH_PICK_WIDE(kkh_wrapper, kernel);
    cloth->scale = figure->scale;
    cloth->ground = figure->drawn->root[1];
    cloth->joints = joints;
    cloth->carrier = *carrier;
    cloth->carrier.centre = figure->hips;
    uint16_t matrix_of[KKH_MAX_JOINTS];
    return set_up(&(setup){arena, cloth, figure, matrix_of}) ? cloth : NULL;
}
