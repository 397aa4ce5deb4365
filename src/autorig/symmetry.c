#include "autorig/symmetry.h"

#define COARSE_CELLS 64.0f /* along the mesh's longest side */

kkh_status kkh_symmetry_measure(const kkh_welded *welded, kkh_arena *arena, kkh_symmetry *symmetry,
                                kkh_error *error)
{
    symmetry->welded = welded;
    const kkh_solid *solid = &symmetry->solid;
    if (!kkh_solid_fill(&welded->triangles, kkh_triangles_box(&welded->triangles), 1.0f / COARSE_CELLS, arena,
                        &symmetry->solid))
        return kkh_fail_memory(error);
    kkh_vec3 sum = {0};
    float total = 0.0f;
    uint32_t touched = 0;
    for (uint32_t index = 0; index < solid->count; index++) {
        const kkh_voxel *voxel = &solid->voxels[index];
        sum = kkh_v3_add_scaled(sum, voxel->centre, voxel->depth * voxel->depth);
        total += voxel->depth * voxel->depth;
        touched += voxel->triangle != KKH_NONE;
    }
    if (total <= 0.0f)
        return kkh_no_humanoid(error, "it is flat or open, and encloses no space");
    symmetry->core = kkh_v3_scale(sum, 1.0f / total);
    const uint32_t stride = touched / KKH_MIRROR_SAMPLES + 1;
    symmetry->sample_count = 0;
    for (uint32_t index = 0, seen = 0; index < solid->count; index++)
        if (solid->voxels[index].triangle != KKH_NONE && seen++ % stride == 0)
            symmetry->samples[symmetry->sample_count++] =
                kkh_triangle_centre(&welded->triangles, solid->voxels[index].triangle);
    return KKH_OK;
}

const kkh_voxel *kkh_mirror_image(const kkh_symmetry *symmetry, const kkh_mirror *plane, kkh_vec3 point)
{
    const float away = kkh_v3_dot(point, plane->normal) - plane->offset;
    return kkh_solid_at(&symmetry->solid, kkh_v3_add_scaled(point, plane->normal, -2.0f * away));
}

kkh_mirror kkh_best_mirror(const kkh_symmetry *symmetry, kkh_vec3 normal, int reach)
{
    kkh_mirror best = {normal, 0.0f, -1.0f};
    for (int shift = -reach; shift <= reach; shift++) {
        kkh_mirror plane = {
            normal, kkh_v3_dot(symmetry->core, normal) + (float)shift * symmetry->solid.grid.step / 3.0f,
            0.0f};
        uint32_t hits = 0;
        for (uint32_t sample = 0; sample < symmetry->sample_count; sample++) {
            const kkh_voxel *image = kkh_mirror_image(symmetry, &plane, symmetry->samples[sample]);
            hits += image && image->flags & KKH_CELL_SURFACE;
        }
        plane.likeness = (float)hits / (float)symmetry->sample_count;
        if (plane.likeness > best.likeness)
            best = plane;
    }
    return best;
}

/* `usual` turned about `up`; exactly so by a right angle. */
static kkh_vec3 heading(kkh_vec3 up, kkh_vec3 usual, int degrees)
{
    const kkh_vec3 left = kkh_v3_cross(up, usual);
    if (degrees % 90 == 0)
        return degrees % 180 ? left : usual;
    const float angle = (float)degrees * KKH_PI / 180.0f;
    return kkh_v3_add_scaled(kkh_v3_scale(usual, kkh_cos(angle)), left, kkh_sin(angle));
}

static float likeness_facing(const kkh_symmetry *symmetry, kkh_vec3 up, kkh_vec3 facing)
{
    return kkh_best_mirror(symmetry, kkh_v3_cross(up, facing), 3).likeness;
}

static int best_heading(const kkh_symmetry *symmetry, kkh_vec3 up, kkh_vec3 usual, int first, int last,
                        int stride)
{
    int best = first;
    float most = -1.0f;
    for (int degrees = first; degrees <= last; degrees += stride) {
        const float likeness = likeness_facing(symmetry, up, heading(up, usual, degrees));
        if (likeness > most) {
            most = likeness;
            best = degrees;
        }
    }
    return best;
}

uint32_t kkh_symmetry_facings(const kkh_symmetry *symmetry, kkh_vec3 up, kkh_vec3 facings[2])
{
    /* Y-up programs face a character along +Z, and Z-up ones along -Y. */
    const kkh_vec3 usual = kkh_v3_unit(
        kkh_v3_reject(fabsf(up.z) < 0.7f ? kkh_v3(0.0f, 0.0f, 1.0f) : kkh_v3(0.0f, -up.z, 0.0f), up));
    int degrees = best_heading(symmetry, up, usual, -85, 90, 5);
    degrees = best_heading(symmetry, up, usual, degrees - 3, degrees + 3, 1);
    const int square = (degrees + 135) / 90 * 90 - 90;
    if (degrees >= square - 4 && degrees <= square + 4)
        degrees = square;
    facings[0] = heading(up, usual, degrees);
    facings[1] = heading(up, usual, degrees > 0 ? degrees - 90 : degrees + 90);
    const float most = likeness_facing(symmetry, up, facings[0]);
    if (most < 0.45f)
        return 0;
    return likeness_facing(symmetry, up, facings[1]) > most - 0.2f ? 2 : 1;
}
