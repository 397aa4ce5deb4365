/* Averaging over the neighbours of each point of a cloth. */
#include "garment/cloth/cloth.h"
#include "geometry/triangles.h"

kkh_vec3 kkh_cloth_mean_around(const kkh_cloth *cloth, const kkh_groups *neighbours, uint32_t point)
{
    kkh_vec3 sum = cloth->points[point].position;
    for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
        sum = kkh_v3_add(sum, cloth->points[neighbours->items[at]].position);
    return kkh_v3_scale(sum, 1.0f / (float)(kkh_group_size(neighbours, point) + 1));
}

void kkh_cloth_blur(kkh_cloth *cloth, const kkh_groups *neighbours, int value, int passes)
{
    float *before = KKH_NEW_RAW(cloth->arena, float, cloth->point_count);
    for (int pass = 0; before && pass < passes; pass++) {
        for (uint32_t point = 0; point < cloth->point_count; point++)
            before[point] = cloth->points[point].values[value];
        for (uint32_t point = 0; point < cloth->point_count; point++) {
            float sum = before[point];
            for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
                sum += before[neighbours->items[at]];
            cloth->points[point].values[value] = sum / (float)(kkh_group_size(neighbours, point) + 1);
        }
    }
    kkh_arena_free(cloth->arena, before);
}

kkh_vec3 *kkh_cloth_normals(const kkh_cloth *cloth, const kkh_groups *neighbours)
{
    kkh_vec3 *areas = KKH_NEW(cloth->arena, kkh_vec3, cloth->point_count);
    kkh_vec3 *normals = KKH_NEW_RAW(cloth->arena, kkh_vec3, cloth->point_count);
    if (!areas || !normals)
        return NULL;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const uint32_t *corners = cloth->triangles[index].corners;
        const kkh_vec3 area =
            kkh_area_normal(cloth->points[corners[0]].position, cloth->points[corners[1]].position,
                            cloth->points[corners[2]].position);
        for (int corner = 0; corner < 3; corner++)
            areas[corners[corner]] = kkh_v3_add(areas[corners[corner]], area);
    }
    for (uint32_t point = 0; point < cloth->point_count; point++) {
        kkh_vec3 sum = areas[point];
        for (uint32_t at = neighbours->starts[point]; at < neighbours->starts[point + 1]; at++)
            sum = kkh_v3_add_scaled(sum, areas[neighbours->items[at]], 0.15f);
        normals[point] = kkh_v3_unit_or(sum, cloth->points[point].normal);
    }
    kkh_arena_free(cloth->arena, areas);
    return normals;
}

void kkh_cloth_blur_joints(kkh_cloth *cloth, const kkh_groups *neighbours, int passes)
{
    kkh_influences *blurred = KKH_NEW_RAW(cloth->arena, kkh_influences, cloth->point_count);
    for (int pass = 0; blurred && pass < passes; pass++) {
        for (uint32_t index = 0; index < cloth->point_count; index++) {
            const float pull = cloth->points[index].values[KKH_POINT_SCRATCH];
            blurred[index] = cloth->points[index].joints;
            if (pull <= 0.0f)
                continue;
            for (uint32_t at = neighbours->starts[index]; at < neighbours->starts[index + 1]; at++)
                kkh_influences_add_all(&blurred[index], &cloth->points[neighbours->items[at]].joints, pull);
            kkh_influences_normalise(&blurred[index], KKH_MOST_INFLUENCES);
        }
        for (uint32_t index = 0; index < cloth->point_count; index++)
            cloth->points[index].joints = blurred[index];
    }
    kkh_arena_free(cloth->arena, blurred);
}
