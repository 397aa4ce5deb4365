/* From the simulated guides to what a game draws. */
#include "sim/hair/motion.h"

void kkh_hair_write_vertices(kkh_hair *hair, float *positions, float *normals, size_t stride)
{
    if (!hair || !positions)
        return;
    hair->follower->bend(&hair->strands, &hair->pose.chest, hair->mesh.bends);
    hair->follower->write(&hair->strands, &hair->mesh, (char *)positions, (char *)normals,
                          stride ? stride : sizeof(kkh_vec3));
}

void kkh_hair_write_guides(kkh_hair *hair, float *points, float *normals)
{
    if (!hair || !points)
        return;
    hair->follower->bend(&hair->strands, NULL, hair->mesh.bends);
    size_t at = 0;
    for (uint32_t guide = 0; guide < hair->guides.guide_count; guide++) {
        for (uint32_t i = 0; i < hair->guides.points_per_guide; i++, at++) {
            const kkh_bend *bend = &hair->mesh.bends[kkh_hair_bend_index(hair, guide, i)];
            kkh_v3_put(points, at, kkh_affine_point(&hair->carrier.now.joint, bend->position));
            if (!normals)
                continue;
            const kkh_vec3 normal = kkh_quat_rotate(bend->turn, kkh_v3_at(hair->guides.normals, at));
            kkh_v3_put(normals, at, kkh_v3_unit(kkh_affine_direction(&hair->carrier.now.joint, normal)));
        }
    }
}
