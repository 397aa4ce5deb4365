#include "face/cage.h"

#include "shape/shape.h"

/* The inverse transpose, but for the determinant. */
static kkh_affine cofactors(const kkh_affine *m)
{
    return (kkh_affine){
        kkh_v3_cross(m->y, m->z), kkh_v3_cross(m->z, m->x), kkh_v3_cross(m->x, m->y), {0.0f, 0.0f, 0.0f}};
}

void kkh_cage_find(const kkh_skin_survey *survey, const char *group, kkh_cage *cage)
{
    *cage = (kkh_cage){0};
    cage->count = kkh_group_vertices(survey->pack, group, cage->points, KKH_CAGE_POINTS);
    for (uint32_t at = 0; at < cage->count; at++) {
        cage->points[at] = survey->point_of[cage->points[at]];
        cage->weights[at] = kkh_survey_place(survey, kkh_point_at(survey->points, cage->points[at]));
        cage->centre = kkh_v3_add_scaled(cage->centre, cage->weights[at], 1.0f / (float)cage->count);
    }
    kkh_affine moments = {.origin = {0.0f, 0.0f, 0.0f}};
    for (uint32_t at = 0; at < cage->count; at++) {
        const kkh_vec3 off = cage->weights[at] = kkh_v3_sub(cage->weights[at], cage->centre);
        moments.x = kkh_v3_add_scaled(moments.x, off, off.x);
        moments.y = kkh_v3_add_scaled(moments.y, off, off.y);
        moments.z = kkh_v3_add_scaled(moments.z, off, off.z);
    }
    const kkh_affine inverse = kkh_affine_inverse(&moments);
    for (uint32_t at = 0; at < cage->count; at++)
        cage->weights[at] = kkh_affine_direction(&inverse, cage->weights[at]);
}

bool kkh_cage_has_moved(const kkh_cage *cage, const kkh_wearer *wearer)
{
    bool moved = !wearer->moved_points;
    for (uint32_t at = 0; !moved && at < cage->count; at++)
        moved = kkh_bit_test(wearer->moved_points, cage->points[at] / KKH_BLOCK);
    return moved;
}

kkh_affine kkh_cage_fit(const kkh_cage *cage, const kkh_wearer *wearer)
{
    const kkh_vec3 first = kkh_point_at(wearer->points, cage->points[0]);
    kkh_affine map = {.origin = {0.0f, 0.0f, 0.0f}};
    for (uint32_t at = 0; at < cage->count; at++) {
        const kkh_vec3 off = kkh_v3_sub(kkh_point_at(wearer->points, cage->points[at]), first);
        map.origin = kkh_v3_add(map.origin, off);
        map.x = kkh_v3_add_scaled(map.x, off, cage->weights[at].x);
        map.y = kkh_v3_add_scaled(map.y, off, cage->weights[at].y);
        map.z = kkh_v3_add_scaled(map.z, off, cage->weights[at].z);
    }
    map.origin = kkh_v3_add_scaled(first, map.origin, 1.0f / kkh_max((float)cage->count, 1.0f));
    return map;
}

void kkh_cage_carry(const kkh_cage *cage, kkh_kernel kernel, const kkh_affine *map, const kkh_face_mesh *mesh,
                    uint32_t first, uint32_t count, const kkh_part_shape *shape)
{
    KKH_ASSERT(first + count <= mesh->built.vertex_count);
    kkh_affine place = *map;
    place.origin = kkh_v3_sub(map->origin, kkh_affine_direction(map, cage->centre));
    const kkh_affine turn = cofactors(map);
    if (count > 0)
        KKH_PICK_WIDE(kkh_cage_carrier, kernel)
            ->carry(&place, &turn, &mesh->built, (kkh_range){first, count}, shape);
    for (uint32_t block = first / KKH_BLOCK; block < kkh_blocks_for(first + count); block++)
        kkh_bit_set(shape->moved, block);
}
