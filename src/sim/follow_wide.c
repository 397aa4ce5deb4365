#include "sim/follow.h"
#include "sim/lanes.h"

enum {
    BEND_FLOATS = sizeof(kkh_bend) / sizeof(float)
};

/* Undoes the blend of the head's matrix, which is the identity here, and the chest's. */
WIDE_INLINE wide3 unskinned(const kkh_affine *chest, kkh_point_block *block, size_t lane)
{
    const wide3 point = wide3_load(block->position, lane);
    const wide weight = wide_load(block->chest + lane);
    if (!chest || !wide_any_less(wide_splat(0.0f), weight))
        return point;
    const wide3 x = wide3_lerp(wide3_splat(kkh_v3(1.0f, 0.0f, 0.0f)), wide3_splat(chest->x), weight);
    const wide3 y = wide3_lerp(wide3_splat(kkh_v3(0.0f, 1.0f, 0.0f)), wide3_splat(chest->y), weight);
    const wide3 z = wide3_lerp(wide3_splat(kkh_v3(0.0f, 0.0f, 1.0f)), wide3_splat(chest->z), weight);
    const wide3 moved = wide3_sub(point, wide3_scale(wide3_splat(chest->origin), weight));
    const wide3 first_row = wide3_cross(y, z);
    const wide volume = wide3_dot(x, first_row);
    /* A head turned right round folds the blend flat. */
    const wide least = wide_splat(0.05f);
    const wide3 undone = wide3_scale((wide3){wide3_dot(first_row, moved), wide3_dot(wide3_cross(z, x), moved),
                                             wide3_dot(wide3_cross(x, y), moved)},
                                     wide_div(wide_splat(1.0f), wide_max(volume, least)));
    return wide3_if_less(least, volume, undone, point);
}

/* The shortest arc, which needs neither to be of unit length. */
WIDE_INLINE wide4 turn_between(wide3 was, wide3 is)
{
    const wide3 axis = wide3_cross(was, is);
    const wide lengths = wide_sqrt(wide_mul(wide3_dot(was, was), wide3_dot(is, is)));
    const wide w =
        wide_add(wide_max(wide_add(lengths, wide3_dot(was, is)), wide_splat(0.0f)), wide_splat(1e-12f));
    const wide scale = wide_div(wide_splat(1.0f), wide_sqrt(wide_add(wide3_dot(axis, axis), wide_mul(w, w))));
    return (wide4){wide3_scale(axis, scale), wide_mul(w, scale)};
}

static void bend(const kkh_strands *strands, const kkh_affine *chest, kkh_bend *bends)
{
    const size_t row = strands->block_count;
    const wide zero = wide_splat(0.0f);
    for (size_t guide = 0; guide < row * KKH_BLOCK; guide += WIDE) {
        const size_t lane = guide % KKH_BLOCK;
        kkh_point_block *block = strands->blocks + guide / KKH_BLOCK;
        wide3 before = wide3_load(block->position, lane);
        wide3 here = before;
        for (size_t i = 0; i < strands->point_count; i++) {
            kkh_point_block *next = block + (i + 1 < strands->point_count ? i + 1 : i) * row;
            kkh_bend *to = bends + i * row * KKH_BLOCK + guide;
            const wide3 after = unskinned(chest, next, lane);
            wide4 turn = {{zero, zero, zero}, wide_splat(1.0f)};
            if (i > 0)
                turn = turn_between(
                    wide3_sub(wide3_load(next->rest, lane), wide3_load(block[(i - 1) * row].rest, lane)),
                    wide3_sub(after, before));
            wide4_scatter(&to->position.x, BEND_FLOATS, (wide4){here, zero});
            wide4_scatter(&to->turn.x, BEND_FLOATS, turn);
            before = here;
            here = after;
        }
    }
}

static void write_mesh(const kkh_strands *strands, const kkh_followers *mesh, char *positions, char *normals,
                       size_t stride)
{
    const kkh_bend *nexts = mesh->bends + (size_t)strands->block_count * KKH_BLOCK;
    for (size_t first = 0; first < mesh->vertex_count; first += WIDE) {
        kkh_vertex_block *block = mesh->blocks + first / KKH_BLOCK;
        const size_t lane = first % KKH_BLOCK;
        const size_t count = mesh->vertex_count - first < WIDE ? mesh->vertex_count - first : WIDE;
        const uint32_t *indices = block->bend + lane;
        const wide t = wide_load(block->t + lane);
        const wide4 from = wide4_gather(&mesh->bends->turn.x, indices, BEND_FLOATS);
        const wide4 to = wide4_gather(&nexts->turn.x, indices, BEND_FLOATS);
        const wide4 turn = {wide3_lerp(from.xyz, to.xyz, t),
                            wide_add(from.w, wide_mul(wide_sub(to.w, from.w), t))};
        const wide square = wide_add(wide3_dot(turn.xyz, turn.xyz), wide_mul(turn.w, turn.w));
        const wide twice = wide_div(wide_splat(2.0f), wide_max(square, wide_splat(1e-20f)));
        const wide3 pivot = wide3_lerp(wide_gather_xyz(&mesh->bends->position.x, indices, BEND_FLOATS),
                                       wide_gather_xyz(&nexts->position.x, indices, BEND_FLOATS), t);
        scatter(positions + first * stride, stride, count,
                wide3_add(pivot, wide3_rotate(turn, twice, wide3_load(block->offset, lane))));
        if (normals)
            scatter(normals + first * stride, stride, count,
                    wide3_rotate(turn, twice, wide3_load(block->normal, lane)));
    }
}

const kkh_follow_kernels KKH_WIDE_NAME(kkh_follower) = {bend, write_mesh};
