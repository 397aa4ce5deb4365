#include "sim/cloth/wrap.h"
#include "sim/lanes.h"

enum {
    NODE_FLOATS = sizeof(kkh_wrap_node) / sizeof(float),
    MATRIX_FLOATS = sizeof(kkh_wrap_matrix) / sizeof(float)
};

/* Joints that turn right against each other fold their blend flat, and no rest position would do. */
#define LEAST_VOLUME 0.02f

typedef struct axes {
    wide3 origin, around, down, out;
    wide relief;
} axes;

WIDE_INLINE wide4 mix4(wide4 from, wide4 to, wide t)
{
    return (wide4){wide3_lerp(from.xyz, to.xyz, t), wide_add(from.w, wide_mul(wide_sub(to.w, from.w), t))};
}

/* `field` is of the first node. */
WIDE_INLINE wide4 across_cell(const float *field, const kkh_wrap_block *block, size_t lane)
{
    const uint32_t *nodes = block->node + lane;
    const float *below = field + (size_t)KKH_NODE_COLUMNS * NODE_FLOATS;
    const wide around = wide_load(block->around + lane);
    return mix4(mix4(wide4_gather(field, nodes, NODE_FLOATS),
                     wide4_gather(field + NODE_FLOATS, nodes, NODE_FLOATS), around),
                mix4(wide4_gather(below, nodes, NODE_FLOATS),
                     wide4_gather(below + NODE_FLOATS, nodes, NODE_FLOATS), around),
                wide_load(block->down + lane));
}

WIDE_INLINE axes axes_at(const kkh_wrap *wrap, const kkh_wrap_block *block, size_t lane)
{
    const wide4 place = across_cell(&wrap->nodes->position.x, block, lane);
    const wide3 out = wide3_unit(across_cell(&wrap->nodes->normal.x, block, lane).xyz);
    const wide3 around = wide3_unit(wide3_cross(out, across_cell(&wrap->nodes->down.x, block, lane).xyz));
    return (axes){place.xyz, around, wide3_cross(around, out), out, place.w};
}

WIDE_INLINE wide3 into(const wide3 rows[3], wide3 v)
{
    return (wide3){wide3_dot(rows[0], v), wide3_dot(rows[1], v), wide3_dot(rows[2], v)};
}

WIDE_INLINE wide3 out_of(const wide3 columns[3], wide3 v)
{
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(columns[0], v.x), columns[1], v.y), columns[2], v.z);
}

static void bind(const kkh_wrap *wrap)
{
    for (size_t first = 0; first < wrap->vertex_count; first += WIDE) {
        kkh_wrap_block *block = wrap->blocks + first / KKH_BLOCK;
        const size_t lane = first % KKH_BLOCK;
        const axes sheet = axes_at(wrap, block, lane);
        const wide3 frame[3] = {sheet.around, sheet.down, sheet.out};
        store3(block->offset, lane, into(frame, wide3_sub(wide3_load(block->rest, lane), sheet.origin)));
        store3(block->normal, lane, into(frame, wide3_load(block->rest_normal, lane)));
    }
}

/* Adds one weight's share of a matrix to each lane's blend. */
WIDE_INLINE void blend_in(wide4 rows[3], const kkh_wrap_matrix *matrices, const uint32_t *indices,
                          const float *weights)
{
    const wide weight = wide_load(weights);
    for (size_t row = 0; row < 3; row++) {
        const wide4 own = wide4_gather(matrices->rows[row], indices, MATRIX_FLOATS);
        rows[row] = (wide4){wide3_add_scaled(rows[row].xyz, own.xyz, weight),
                            wide_add(rows[row].w, wide_mul(own.w, weight))};
    }
}

WIDE_INLINE void clear_blend(wide4 rows[3])
{
    const wide zero = wide_splat(0.0f);
    rows[0] = rows[1] = rows[2] = (wide4){{zero, zero, zero}, zero};
}

static void skin_row(const kkh_row_binding *binding, const kkh_wrap_matrix *matrices, kkh_sheet_row *row)
{
    for (size_t column = 0; column < KKH_SHEET_COLUMNS; column += WIDE) {
        wide4 rows[3];
        clear_blend(rows);
        for (size_t slot = 0; slot < 4; slot++)
            blend_in(rows, matrices, binding->matrices[slot] + column, binding->weights[slot] + column);
        const wide3 turn[3] = {rows[0].xyz, rows[1].xyz, rows[2].xyz};
        store_columns(row->skinned[1], column,
                      wide3_add(into(turn, COLUMNS_AT(binding->rest, column)),
                                (wide3){rows[0].w, rows[1].w, rows[2].w}));
        store_columns(row->facing, column, wide3_unit(into(turn, COLUMNS_AT(binding->facing, column))));
        store_columns(row->down, column, wide3_unit(into(turn, wide3_splat(kkh_v3(0.0f, -1.0f, 0.0f)))));
    }
}

/* The inverse of each vertex's blend of matrices, as columns, and the blend's translation. */
WIDE_INLINE wide3 unskinning(const kkh_wrap_matrix *matrices, const kkh_wrap_block *block, size_t lane,
                             wide3 columns[3])
{
    wide4 rows[3];
    clear_blend(rows);
    for (size_t slot = 0; slot < block->slot_count; slot++)
        blend_in(rows, matrices, block->matrices[slot] + lane, block->weights[slot] + lane);
    const wide3 first = wide3_cross(rows[1].xyz, rows[2].xyz);
    const wide volume = wide3_dot(rows[0].xyz, first);
    const wide scale =
        wide_div(volume, wide_max(wide_mul(volume, volume), wide_splat(LEAST_VOLUME * LEAST_VOLUME)));
    columns[0] = wide3_scale(first, scale);
    columns[1] = wide3_scale(wide3_cross(rows[2].xyz, rows[0].xyz), scale);
    columns[2] = wide3_scale(wide3_cross(rows[0].xyz, rows[1].xyz), scale);
    return (wide3){rows[0].w, rows[1].w, rows[2].w};
}

WIDE_INLINE void follow(const kkh_wrap *wrap, const kkh_wrap_matrix *matrices, kkh_wrap_block *block,
                        size_t lane, wide3 *position, wide3 *normal)
{
    const axes sheet = axes_at(wrap, block, lane);
    const wide3 frame[3] = {sheet.around, sheet.down, sheet.out};
    wide3 offset = wide3_load(block->offset, lane);
    wide3 facing = wide3_load(block->normal, lane);
    offset.z = wide_mul(offset.z, sheet.relief);
    facing.x = wide_mul(facing.x, sheet.relief);
    wide3 undo[3];
    const wide3 shift = unskinning(matrices, block, lane, undo);
    const wide3 target = wide3_add(sheet.origin, out_of(frame, offset));
    const wide share = wide_load(block->share + lane);
    *position = wide3_lerp(*position, out_of(undo, wide3_sub(target, shift)), share);
    *normal = wide3_unit(wide3_lerp(*normal, wide3_unit(out_of(undo, out_of(frame, facing))), share));
}

static void write_mesh(const kkh_wrap *wrap, const kkh_wrap_matrix *matrices, char *positions, char *normals,
                       size_t stride)
{
    for (size_t first = 0; first < wrap->vertex_count; first += WIDE) {
        kkh_wrap_block *block = wrap->blocks + first / KKH_BLOCK;
        const size_t lane = first % KKH_BLOCK;
        const size_t count = wrap->vertex_count - first < WIDE ? wrap->vertex_count - first : WIDE;
        wide3 position = wide3_load(block->rest, lane);
        wide3 normal = wide3_load(block->rest_normal, lane);
        if (block->slot_count > 0)
            follow(wrap, matrices, block, lane, &position, &normal);
        scatter(positions + first * stride, stride, count, position);
        if (normals)
            scatter(normals + first * stride, stride, count, normal);
    }
}

const kkh_wrap_kernels KKH_WIDE_NAME(kkh_wrapper) = {skin_row, bind, write_mesh};
