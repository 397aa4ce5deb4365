#include "face/cage.h"

#include "base/wide/maths.h"

WIDE_INLINE wide3 direction_by(const kkh_affine *m, wide3 v)
{
    const wide3 sum = wide3_add_scaled(wide3_scale(wide3_splat(m->x), v.x), wide3_splat(m->y), v.y);
    return wide3_add_scaled(sum, wide3_splat(m->z), v.z);
}

static void carry(const kkh_affine *place, const kkh_affine *turn, const kkh_mesh_builder *mesh,
                  kkh_range vertices, const kkh_part_shape *shape)
{
    KKH_ASSERT(vertices.count >= WIDE && vertices.first + vertices.count < mesh->vertex_room);
    uint32_t lanes[WIDE];
    for (uint32_t lane = 0; lane < WIDE; lane++)
        lanes[lane] = lane;
    const size_t last = vertices.first + vertices.count - WIDE;
    for (size_t next = vertices.first; next < last + WIDE; next += WIDE) {
        const size_t first = next < last ? next : last; /* the last run overlaps the one before */
        const wide3 position = direction_by(place, wide_gather_xyz(&mesh->positions[first].x, lanes, 3));
        wide_store_xyz(shape->positions + 3 * first, wide3_add(position, wide3_splat(place->origin)));
        wide_store_xyz(shape->normals + 3 * first,
                       wide3_unit(direction_by(turn, wide_gather_xyz(&mesh->normals[first].x, lanes, 3))));
    }
}

const kkh_cage_kernels KKH_WIDE_NAME(kkh_cage_carrier) = {carry};
