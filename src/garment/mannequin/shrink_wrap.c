/* One closed, even skin around a body of any make: loose shells, open seams, a scan or a few boxes.
 *
 * A grid holds the distance to the body's triangles. The surface a little way off them, as seen from outside,
 * is meshed as a surface net (Gibson, 1998) and drawn back onto the body, so it spans only the narrow gaps.
 */
#include "garment/mannequin/shrink_wrap.h"

#include "geometry/box.h"
#include "geometry/grid.h"

enum {
    MOST_NODES = 3000000,
    MOST_SAMPLES = 50000000, /* were every triangle huge */
    MARGIN = 4,              /* nodes */
    SMOOTHING_PASSES = 2,
    BLURRING_PASSES = 5
};

#define STEP 0.019f   /* metres on a person of ordinary size */
#define OFFSET 1.05f  /* in steps */
#define FAR 2.2f      /* in steps: no greater distance is measured */
#define LAST_ARM 1.2f /* of a forearm's length from the elbow; the wrap leaves off the fingers */

/* Parts that must not be joined, however near they are. */
typedef enum side {
    SIDE_ANY,
    SIDE_TRUNK,
    SIDE_LEFT_LEG,
    SIDE_RIGHT_LEG,
    SIDE_ARM
} side;

enum {
    NEAR_BODY = 1,
    OUTSIDE = 2
};

typedef struct node {
    float square; /* of the distance in steps to the nearest sample, which the next three give */
    uint32_t triangle;
    float along, across;
    uint32_t point; /* of the cell that starts here, or KKH_NONE */
    uint8_t side;
} node;

typedef struct lattice {
    const kkh_wrap_source *source;
    const kkh_mannequin *mannequin;
    kkh_grid layout;
    node *nodes;
    uint8_t *states; /* NEAR_BODY, OUTSIDE, or 0 for a node that is closed in */
} lattice;

/*  False if the grid would be too large. */
static bool lay_out(lattice *grid)
{
    const kkh_body *body = grid->source->body;
    kkh_box box = kkh_box_of(body->positions, NULL, body->vertex_count);
    const float step = STEP * grid->mannequin->plan.size;
    const float middle = grid->mannequin->middle; /* a layer of nodes lies on it, to part the legs evenly */
    box.low.x = middle - (floorf((middle - box.low.x) / step) + 1.0f) * step;
    const kkh_vec3 origin = kkh_v3_add_scaled(box.low, kkh_v3(step, step, step), -(float)MARGIN);
    const kkh_vec3 span = kkh_v3_scale(kkh_v3_sub(box.high, origin), 1.0f / step);
    const float counts[3] = {span.x + MARGIN + 1, span.y + MARGIN + 1, span.z + MARGIN + 1};
    if (!(counts[0] > MARGIN && counts[0] * counts[1] * counts[2] < MOST_NODES))
        return false;
    const uint32_t size[3] = {(uint32_t)counts[0], (uint32_t)counts[1], (uint32_t)counts[2]};
    grid->layout = kkh_grid_make(origin, step, size, 1);
    return true;
}

static bool is_outside(const lattice *grid, size_t index)
{
    return grid->states[index] == OUTSIDE;
}

/* How far a place is along the arm's bone that starts at this landmark, from 0 to 1. */
static float along_arm(const kkh_mannequin *mannequin, kkh_vec3 place, int landmark)
{
    const kkh_vec3 *arm =
        mannequin->joints[place.x < mannequin->middle ? KKH_TUBE_RIGHT_ARM : KKH_TUBE_LEFT_ARM];
    const kkh_vec3 bone = kkh_v3_sub(arm[landmark + 1], arm[landmark]);
    return kkh_v3_dot(kkh_v3_sub(place, arm[landmark]), bone) / kkh_max(kkh_v3_dot(bone, bone), 1e-12f);
}

static side side_of(const kkh_mannequin *mannequin, const kkh_cloth_point *point)
{
    if (point->values[KKH_GAUGE_SLEEVE] > 0.5f)
        return along_arm(mannequin, point->position, 0) > 0.45f ? SIDE_ARM : SIDE_ANY;
    if (point->position.y < mannequin->joints[KKH_TUBE_LEFT_LEG][0].y - 0.005f * mannequin->plan.size)
        return point->values[KKH_POINT_SIDE] >= 0.0f ? SIDE_LEFT_LEG : SIDE_RIGHT_LEG;
    return point->position.y < mannequin->joints[KKH_TUBE_TRUNK][1].y ? SIDE_TRUNK : SIDE_ANY;
}

static void splat(const lattice *grid, kkh_vec3 position, node sample)
{
    const kkh_vec3 place = kkh_grid_coordinates(&grid->layout, position);
    const float coordinates[3] = {place.x, place.y, place.z};
    size_t first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = (size_t)kkh_clamp(coordinates[axis] - 1.0f, 0.0f, (float)(grid->layout.size[axis] - 4));
    for (size_t y = first[1]; y < first[1] + 4; y++) {
        for (size_t z = first[2]; z < first[2] + 4; z++) {
            node *row = grid->nodes + kkh_grid_cell(&grid->layout, 0, y, z);
            for (size_t x = first[0]; x < first[0] + 4; x++) {
                const kkh_vec3 gap = kkh_v3_sub(kkh_v3((float)x, (float)y, (float)z), place);
                sample.square = kkh_v3_dot(gap, gap);
                if (sample.square < row[x].square)
                    row[x] = sample;
            }
        }
    }
}

static void sample_triangle(const lattice *grid, uint32_t triangle)
{
    const kkh_wrap_source *source = grid->source;
    kkh_cloth_point corners[3];
    float longest = 0.0f;
    for (size_t corner = 0; corner < 3; corner++)
        corners[corner] =
            source->point_at(source->context, source->body->indices[3 * (size_t)triangle + corner]);
    for (size_t corner = 0; corner < 3; corner++)
        longest =
            kkh_max(longest, kkh_v3_distance(corners[corner].position, corners[(corner + 1) % 3].position));
    const float most = sqrtf(6.0f * MOST_SAMPLES / (float)source->body->index_count);
    const uint32_t count = (uint32_t)kkh_min(2.0f * longest / grid->layout.step, most) + 1;
    kkh_cloth_point at = corners[0];
    for (uint32_t row = 0; row < count; row++) {
        for (uint32_t column = 0; column < count - row; column++) {
            node sample = {.triangle = triangle,
                           .along = ((float)column + 0.5f) / (float)(count - row),
                           .across = ((float)row + 0.33f) / (float)count,
                           .point = KKH_NONE};
            at.position = kkh_v3_lerp(kkh_v3_lerp(corners[0].position, corners[1].position, sample.along),
                                      corners[2].position, sample.across);
            sample.side = (uint8_t)side_of(grid->mannequin, &at);
            splat(grid, at.position, sample);
        }
    }
}

static bool flood_outside(lattice *grid, kkh_arena *scratch)
{
    uint32_t *stack = KKH_NEW_RAW(scratch, uint32_t, grid->layout.cell_count);
    grid->states = KKH_NEW_RAW(scratch, uint8_t, grid->layout.cell_count);
    if (!stack || !grid->states)
        return false;
    for (size_t index = 0; index < grid->layout.cell_count; index++)
        grid->states[index] = grid->nodes[index].square > OFFSET * OFFSET ? 0 : NEAR_BODY;
    kkh_grid_flood_outside(&grid->layout, grid->states, OUTSIDE, stack);
    kkh_arena_free(scratch, stack);
    return true;
}

static bool must_part(uint8_t a, uint8_t b)
{
    return a != b && a != SIDE_ANY && b != SIDE_ANY &&
           (a == SIDE_ARM || b == SIDE_ARM || (a != SIDE_TRUNK && b != SIDE_TRUNK));
}

/* Opens a gap between the legs, and between an arm and the rest. */
static void part_limbs(const lattice *grid)
{
    for (size_t index = 0; index + grid->layout.strides[1] < grid->layout.cell_count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            const size_t next = index + grid->layout.strides[axis];
            const node *a = &grid->nodes[index];
            const node *b = &grid->nodes[next];
            if (!is_outside(grid, index) && !is_outside(grid, next) && must_part(a->side, b->side))
                grid->states[a->square > b->square ? index : next] = OUTSIDE;
        }
    }
}

static size_t corner_of(const lattice *grid, size_t cell, int corner)
{
    for (int axis = 0; axis < 3; axis++)
        cell += corner >> axis & 1 ? grid->layout.strides[axis] : 0;
    return cell;
}

static kkh_cloth_point sampled_point(const lattice *grid, const node *at)
{
    const kkh_wrap_source *source = grid->source;
    kkh_cloth_point corners[3];
    for (size_t corner = 0; corner < 3; corner++)
        corners[corner] =
            source->point_at(source->context, source->body->indices[3 * (size_t)at->triangle + corner]);
    const kkh_cloth_point side_point = kkh_cloth_blend(&corners[0], &corners[1], at->along);
    return kkh_cloth_blend(&side_point, &corners[2], at->across);
}

/* The point in a cell that the surface crosses. Its `skin` and all it carries are the body's nearby. */
static uint32_t point_in(const lattice *grid, size_t cell, kkh_cloth *wrap)
{
    if (grid->nodes[cell].point != KKH_NONE)
        return grid->nodes[cell].point;
    kkh_vec3 sum = {0};
    float count = 0.0f;
    const node *nearest = NULL;
    for (int edge = 0; edge < 24; edge++) {
        const size_t from = corner_of(grid, cell, edge / 3);
        const size_t to = corner_of(grid, cell, edge / 3 ^ 1 << edge % 3);
        const node *inner = &grid->nodes[from];
        if (is_outside(grid, from) || !is_outside(grid, to))
            continue;
        const float start = sqrtf(inner->square);
        const float rise = sqrtf(grid->nodes[to].square) - start;
        const float share =
            start + rise > OFFSET && rise > 0.0f ? kkh_max((OFFSET - start) / rise, 0.0f) : 0.7f;
        sum = kkh_v3_add(sum, kkh_v3_lerp(kkh_grid_cell_coordinates(&grid->layout, from),
                                          kkh_grid_cell_coordinates(&grid->layout, to), share));
        count += 1.0f;
        if (!nearest || inner->square < nearest->square)
            nearest = inner;
    }
    if (!nearest)
        return 0;
    kkh_cloth_point point = sampled_point(grid, nearest);
    point.position = kkh_v3_add_scaled(grid->layout.origin, sum, grid->layout.step / count);
    return grid->nodes[cell].point = kkh_cloth_add_point(wrap, point);
}

static void mesh_surface(const lattice *grid, kkh_cloth *wrap)
{
    const size_t reach = grid->layout.strides[0] + grid->layout.strides[1] + grid->layout.strides[2];
    for (size_t index = reach; index + reach < grid->layout.cell_count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            const bool outside = is_outside(grid, index);
            if (outside == is_outside(grid, index + grid->layout.strides[axis]))
                continue;
            const size_t u = grid->layout.strides[(axis + (outside ? 2 : 1)) % 3];
            const size_t v = grid->layout.strides[(axis + (outside ? 1 : 2)) % 3];
            const size_t cells[4] = {index - u - v, index - v, index, index - u};
            uint32_t corners[4];
            for (int corner = 0; corner < 4; corner++)
                corners[corner] = point_in(grid, cells[corner], wrap);
            kkh_cloth_add_quad(wrap, corners, 0);
        }
    }
}

static void smooth(const kkh_groups *neighbours, kkh_cloth *wrap)
{
    kkh_vec3 *means = KKH_NEW_RAW(wrap->arena, kkh_vec3, wrap->point_count);
    for (int pass = 0; means && pass < SMOOTHING_PASSES; pass++) {
        for (uint32_t index = 0; index < wrap->point_count; index++)
            means[index] = kkh_cloth_mean_around(wrap, neighbours, index);
        for (uint32_t index = 0; index < wrap->point_count; index++)
            wrap->points[index].position = means[index];
    }
}

static void draw_in(const lattice *grid, const kkh_groups *neighbours, kkh_cloth *wrap)
{
    const kkh_vec3 *normals = kkh_cloth_normals(wrap, neighbours);
    if (!normals)
        return;
    for (uint32_t index = 0; index < wrap->point_count; index++) {
        kkh_cloth_point *point = &wrap->points[index];
        const float height = kkh_v3_dot(kkh_v3_sub(point->position, point->skin), normals[index]);
        point->values[KKH_POINT_SCRATCH] =
            kkh_clamp(height - 0.08f * grid->layout.step, 0.0f, OFFSET * grid->layout.step);
    }
    kkh_cloth_blur(wrap, neighbours, KKH_POINT_SCRATCH, 2);
    for (uint32_t index = 0; index < wrap->point_count; index++) {
        kkh_cloth_point *point = &wrap->points[index];
        point->normal = normals[index];
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, -point->values[KKH_POINT_SCRATCH]);
        point->skin = point->position;
        point->values[KKH_POINT_SCRATCH] = 1.0f;
    }
}

/* Tops and trousers need neither the head nor the hands. */
static void keep_needed(const kkh_mannequin *mannequin, const kkh_cloth *whole, kkh_cloth *wrap)
{
    bool *wanted = KKH_NEW(whole->arena, bool, whole->triangle_count);
    for (uint32_t index = 0; wanted && index < whole->triangle_count; index++) {
        const kkh_cloth_point *point = &whole->points[whole->triangles[index].corners[0]];
        wanted[index] =
            point->values[KKH_POINT_HEAD] < 0.8f &&
            (point->values[KKH_GAUGE_SLEEVE] < 0.5f || along_arm(mannequin, point->position, 1) < LAST_ARM);
    }
    if (wanted)
        kkh_cloth_append(wrap, whole, wanted);
}

void kkh_shrink_wrap(const kkh_mannequin *mannequin, const kkh_wrap_source *source, kkh_cloth *wrap)
{
    lattice grid = {.source = source, .mannequin = mannequin};
    if (!lay_out(&grid))
        return;
    grid.nodes = KKH_NEW_RAW(wrap->arena, node, grid.layout.cell_count);
    if (!grid.nodes)
        return;
    for (size_t index = 0; index < grid.layout.cell_count; index++)
        grid.nodes[index] = (node){.square = FAR * FAR, .point = KKH_NONE};
    for (uint32_t triangle = 0; triangle < source->body->index_count / 3; triangle++)
        sample_triangle(&grid, triangle);
    if (!flood_outside(&grid, wrap->arena))
        return;
    part_limbs(&grid);
    kkh_cloth whole = {.arena = wrap->arena};
    kkh_groups neighbours;
    mesh_surface(&grid, &whole);
    kkh_arena_free(wrap->arena, grid.nodes);
    if (wrap->arena->failed || !kkh_cloth_neighbours(&whole, &neighbours))
        return;
    smooth(&neighbours, &whole);
    draw_in(&grid, &neighbours, &whole);
    kkh_cloth_blur_joints(&whole, &neighbours, BLURRING_PASSES);
    kkh_cloth_blur(&whole, &neighbours, KKH_GAUGE_SLEEVE, BLURRING_PASSES);
    for (uint32_t index = 0; index < whole.point_count; index++)
        whole.points[index].values[KKH_POINT_SCRATCH] = whole.points[index].position.x - mannequin->middle;
    kkh_cloth_split(&whole, KKH_POINT_SCRATCH, 0.0f, NULL); /* for the seams down the middle */
    keep_needed(mannequin, &whole, wrap);
}
