/* From cages to sheets that the solver can step, and meshes that follow them. */
#include "sim/cloth/motion.h"
#include "sim/cloth/slits.h"

#include <string.h>

/* In metres, on an ordinary person. */
#define LIMB_MARGIN 0.016f /* for the cloth that sags between two points */
#define TIGHT_MARGIN 0.01f
#define HIP_MARGIN 0.006f
#define UPPER_THIGH 0.1f /* below the crotch */
#define LOWER_THIGH 0.3f
#define THINNEST_FOLDS 0.003f /* or the turn of a hem would come through the cloth */
#define LAYER_MARGIN 0.012f
#define SLIT_REACH 0.15f
#define TRUNK_GIVE 0.006f
#define CLINGING_LENGTH 0.2f /* below its top, over which cloth comes loose from its skinned place */

/* For each metre below the top. The front is held closer, or it would slide off a raised knee. */
#define CLINGING_LEASH 0.35f
#define FRONT_LEASH 0.25f
#define RISE_ABOVE_SLITS 0.3f
#define RISE_BESIDE_SLITS 0.1f

#define SLIT_STIFFNESS 600.0f /* per second squared */
#define LAP_GAIN 1.25f
#define EARTH_GRAVITY 9.81f

#define PANEL_GATHER 0.8f     /* KKH_SOLVER_GATHER, beside slits and in a skirt that must stay down */
#define UNFOLDING 0.6f        /* the share of the cloth in its folds that a row can pay out */
#define HELD_SLIT_SPREAD 0.5f /* for each metre of a slit, in a skirt that may not ride up */
#define HELD_LENGTH 0.8f      /* the share of a skirt that must stay round both legs, if it may not ride up */

typedef struct habit {
    float stiffness; /* of the spring to the skinned place, far from the top, per second squared */
    float sail;      /* the air's drag, beside hair's */
    float leash;     /* for each metre below the top */
    float hitch;     /* likewise */
} habit;

static habit habit_of(const kkh_cloth_cage *cage)
{
    return cage->is_cape ? (habit){3.0f, 1.8f, 1.0f, KKH_SOLVER_UNTIED} : (habit){8.0f, 1.2f, 0.5f, 0.06f};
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

/* Round the hips cloth sags little between its points, and a wide margin would use up a close skirt's ease.
 */
static float margin_at(const kkh_figure *figure, float height, float margin)
{
    const float drop = (figure->crotch - height) / figure->scale;
    return figure->scale * kkh_lerp(HIP_MARGIN, margin, kkh_smoothstep(UPPER_THIGH, LOWER_THIGH, drop));
}

/* A point keeps no more distance than it has at rest, so that the garment as it was cut is free of
 * collisions.
 */
static float limb_clearance(const setup *it, const kkh_sheet *sheet, const kkh_cloth_cage_point *point)
{
    float clearance = margin_at(it->figure, point->position.y, LIMB_MARGIN) + 0.5f * point->depth;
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

/* From the top to the last row that no slit parts. */
static float unslit_length(const kkh_cloth_cage *cage, const kkh_sheet *sheet)
{
    uint32_t row = 0;
    while (row + 1 < cage->row_count && sheet->weave.rows[row + 1].gaps == sheet->weave.rows[0].gaps)
        row++;
    return (cage->top - cage->hem) * ((float)row / (float)(cage->row_count - 1));
}

/* In a stride that its hem cannot span a skirt gathers evenly, and rides up. One that has slits parts
 * instead. */
static float room_to_rise(const kkh_cloth_cage *cage, const kkh_sheet *sheet, float height)
{
    const float whole = cage->top - cage->hem, drop = cage->top - height;
    const float unslit = unslit_length(cage, sheet);
    if (!cage->is_closed || !cage->may_ride_up || unslit == whole)
        return (cage->highest_hem - cage->hem) * drop / whole;
    const float ringed = kkh_min(drop, unslit);
    return RISE_ABOVE_SLITS * ringed + RISE_BESIDE_SLITS * (drop - ringed);
}

/* Cloth resists shear, and so a slit falls shut. Ties do not, so below a slit's top the spring is stiffer. */
static float stiffness_at(const kkh_cloth_cage *cage, bool is_parted, float drop, float unslit)
{
    const float below = (drop - unslit) / SLIT_REACH;
    return habit_of(cage).stiffness + 0.5f / (drop * drop * drop + 1e-4f) +
           (cage->is_closed && is_parted ? SLIT_STIFFNESS / (1.0f + below * below) : 0.0f);
}

static void set_ties(const kkh_cloth_cage *cage, uint32_t row, uint32_t column, kkh_sheet_row *to)
{
    const kkh_cloth_cage_point *points = cage->points[row];
    float length = 0.0f;
    for (uint32_t step = 1, from = column; step <= KKH_LONG_TIE; step++) {
        const uint32_t next = kkh_column_beside(to->gaps, from, 1);
        length += kkh_lerp(1.0f, cage->spare[row], UNFOLDING) *
                  kkh_v3_distance(points[from].position, points[next].position);
        to->ties[step > 1][column] = next != from ? length : KKH_SOLVER_UNTIED;
        from = next;
    }
    to->tied[column] = to->gaps >> column & 1 ? 0.0f : 1.0f;
    to->girth += to->tied[column] * to->ties[0][column];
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
    kkh_sheet_row *to = &sheet->weave.rows[row];
    const uint32_t before = kkh_column_beside(to->gaps, column, -1),
                   after = kkh_column_beside(to->gaps, column, 1);
    const kkh_vec3 left = cage->points[row][before].position, right = cage->points[row][after].position;
    const kkh_vec3 link = kkh_v3_sub(rest, cage->points[row - (row > 0)][column].position);
    const kkh_vec3 below = cage->points[row + (row + 1 < cage->row_count)][column].position;
    const float drop = (cage->top - rest.y) / scale;
    const float stiffness = stiffness_at(cage, to->gaps != 0, drop, unslit_length(cage, sheet) / scale);

    kkh_sheet_point *point = &sheet->points[row][column];
    *point = (kkh_sheet_point){
        .rest = rest,
        .flattest = kkh_min(THINNEST_FOLDS * scale / kkh_max(from->depth, 1e-6f), 1.0f),
        .width = kkh_v3_distance(left, right),
        .area =
            kkh_v3_length(kkh_v3_cross(kkh_v3_add(link, kkh_v3_sub(below, rest)), kkh_v3_sub(right, left)))};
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

    set_ties(cage, row, column, to);
    to->give = 1.0f;
    to->gather = cage->is_closed && (to->gaps || !cage->may_ride_up) ? PANEL_GATHER : KKH_SOLVER_GATHER;
    /* The spring and gravity together pull along the link, so a flared skirt keeps its cut. */
    if (row > 0)
        kkh_column_set(
            to->flare, column,
            kkh_v3_scale(kkh_v3_add(kkh_v3_unit(link), kkh_v3(0.0f, 1.0f, 0.0f)), EARTH_GRAVITY / stiffness));
    kkh_column_set(to->bulge, column, kkh_v3_sub(rest, kkh_v3_lerp(left, right, 0.5f)));
    to->bends[column] = before != column && after != column ? 1.0f : 0.0f;
    const float front =
        cage->is_closed ? kkh_smoothstep(0.0f, 0.7f, kkh_cloth_cage_outward(cage, column).z) : 0.0f;
    to->leash[column] = scale * drop *
                        kkh_lerp(CLINGING_LEASH, kkh_lerp(habit_of(cage).leash, FRONT_LEASH, front),
                                 kkh_smoothstep(0.0f, CLINGING_LENGTH, drop));
    to->backstop[column] = TRUNK_GIVE * scale + 1.5f * kkh_max(it->figure->crotch - rest.y, 0.0f);
    to->hitch[column] = scale * (LAYER_MARGIN + habit_of(cage).hitch * drop) + overhang(it->figure, from) +
                        room_to_rise(cage, sheet, rest.y);
    to->clearance[0][column] = limb_clearance(it, sheet, from);
    to->clearance[1][column] = kkh_max(to->clearance[0][column], margin_at(it->figure, rest.y, TIGHT_MARGIN));
}

static void set_girth(const kkh_figure *figure, const kkh_cloth_cage *cage, uint32_t row, kkh_sheet *sheet)
{
    const float share = (float)row / (float)(cage->row_count - 1);
    const float height = kkh_lerp(
        cage->top, cage->hem, cage->may_ride_up ? KKH_SOLVER_GATHER * share : kkh_min(share, HELD_LENGTH));
    kkh_sheet_girth *girth = &sheet->girths[row];
    girth->limb = height > figure->knees.y ? 0 : 2;
    const kkh_limb *limb = &figure->limbs[girth->limb];
    girth->along = kkh_clamp((height - limb->capsule.start.y) / limb->capsule.run.y, 0.0f, 1.0f);
    girth->legs =
        2.0f * KKH_PI *
        (limb->capsule.radius + girth->along * limb->growth +
         (cage->may_ride_up ? margin_at(figure, height, LIMB_MARGIN) : LIMB_MARGIN * figure->scale));
    girth->legs -= HELD_SLIT_SPREAD * (float)kkh_count_bits(sheet->weave.rows[row].gaps) *
                   (share * (cage->top - cage->hem) - unslit_length(cage, sheet));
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
static kkh_range swinging_vertices(kkh_range all, const kkh_cloth_cage_place *places)
{
    uint32_t first = 0, end = all.count;
    while (first + 1 < end && places[first].share == 0.0f && !places[first].is_in_thigh)
        first++;
    while (first + 1 < end && places[end - 1].share == 0.0f && !places[end - 1].is_in_thigh)
        end--;
    return (kkh_range){all.first + first, end - first};
}

static void wrap_vertex(const setup *it, const kkh_sheet *sheet, uint32_t index, kkh_cloth_cage_place place)
{
    const kkh_body *body = it->figure->drawn;
    const size_t vertex = (size_t)sheet->vertices.first + index;
    kkh_wrap_block *block = sheet->wrap.blocks + index / KKH_BLOCK;
    const size_t lane = index % KKH_BLOCK;
    kkh_lane_set(block->rest, lane, kkh_v3_at(body->positions, vertex));
    kkh_lane_set(block->rest_normal, lane, kkh_v3_at(body->normals, vertex));
    block->node[lane] = place.row * KKH_NODE_COLUMNS + place.column;
    if (place.is_in_thigh) {
        block->node[lane] = kkh_sheet_thigh_node(sheet, body->positions[3 * vertex] < it->figure->hips.x);
        place = (kkh_cloth_cage_place){.share = 1.0f};
    }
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

static bool make_sheet(const setup *it, uint32_t index, const kkh_cage_slits *slits)
{
    const kkh_cloth_cage *cage = it->figure->cages[index];
    kkh_sheet *sheet = &it->cloth->sheets[index];
    const uint32_t block_count = KKH_SHEET_COLUMNS / KKH_BLOCK;
    sheet->may_ride_up = cage->may_ride_up;
    sheet->sail = habit_of(cage).sail;
    memcpy(sheet->spare, cage->spare, sizeof sheet->spare);
    sheet->vertices = swinging_vertices(cage->drawn, slits->places);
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
    sheet->wrap.nodes = KKH_NEW(it->arena, kkh_wrap_node, (size_t)KKH_NODE_COLUMNS * (cage->row_count + 2));
    if (it->arena->failed)
        return false;
    for (uint32_t row = 0; row < cage->row_count; row++)
        sheet->weave.rows[row].gaps = slits->gaps[row];
    for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
        kkh_column_set(sheet->weave.outward, column, kkh_cloth_cage_outward(cage, column));
        for (uint32_t row = 0; row < cage->row_count; row++) {
            set_point(it, cage, sheet, row, column);
            find_beneath(it, index, row, column);
        }
    }
    while (cage->is_closed && sheet->girth_count < cage->row_count &&
           !(cage->may_ride_up && slits->gaps[sheet->girth_count]))
        set_girth(it->figure, cage, sheet->girth_count++, sheet);
    for (uint32_t vertex = 0; vertex < sheet->vertices.count; vertex++)
        wrap_vertex(it, sheet, vertex, slits->places[sheet->vertices.first - cage->drawn.first + vertex]);
    kkh_sheet_place_nodes(sheet);
    for (size_t side = 0; side < 2; side++)
        kkh_sheet_place_thigh(sheet, side, &KKH_AFFINE_IDENTITY);
    it->cloth->wrapper->bind(&sheet->wrap);
    return true;
}

static bool add_sheet(const setup *it, uint32_t index)
{
    kkh_arena scratch = kkh_arena_make(&it->arena->allocator);
    kkh_cage_slits slits;
    const bool made = kkh_cage_find_slits(&scratch, it->figure, it->figure->cages[index], &slits) &&
                      make_sheet(it, index, &slits);
    it->arena->failed |= scratch.failed;
    kkh_arena_release(&scratch);
    return made;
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
        if (!add_sheet(it, cloth->sheet_count))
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
