#include "autorig/slices.h"

bool kkh_slicer_create(const kkh_solid *solid, kkh_arena *arena, kkh_slicer *slicer)
{
    *slicer = (kkh_slicer){.solid = solid};
    slicer->stamps = KKH_NEW(arena, uint32_t, solid->count);
    slicer->queue = KKH_NEW(arena, uint32_t, solid->count);
    return !arena->failed;
}

static bool counts(const kkh_solid *solid, const kkh_voxel *voxel, float sign)
{
    return voxel->centre.x * sign > -0.5f * solid->grid.step;
}

/* On one side, x = 0 counts as a surface, so that legs that touch still have a middle each. */
static float thickness(const kkh_solid *solid, const kkh_voxel *voxel, float sign)
{
    return sign == 0.0f ? voxel->depth
                        : kkh_min(voxel->depth, fabsf(voxel->centre.x) + 0.5f * solid->grid.step);
}

static const kkh_voxel *find_seed(const kkh_solid *solid, kkh_vec3 seed, float reach, float sign)
{
    const int cells = (int)(reach / solid->grid.step) + 1;
    const kkh_voxel *best = NULL;
    float most = -INFINITY;
    for (int z = -cells; z <= cells; z++)
        for (int x = -cells; x <= cells; x++) {
            const kkh_vec3 offset = kkh_v3((float)x * solid->grid.step, 0.0f, (float)z * solid->grid.step);
            const kkh_voxel *voxel = kkh_solid_at(solid, kkh_v3_add(seed, offset));
            if (!voxel || !counts(solid, voxel, sign))
                continue;
            const float score = thickness(solid, voxel, sign) - 0.015f * kkh_v3_length(offset) / reach;
            if (score > most) {
                most = score;
                best = voxel;
            }
        }
    return best;
}

/* Queues the island's voxels and returns their count. Cells that only touch the surface count if it starts in
 * one. */
static uint32_t flood_island(kkh_slicer *slicer, const kkh_voxel *start, float sign)
{
    const kkh_solid *solid = slicer->solid;
    const int32_t layer = (int32_t)solid->grid.strides[2];
    const int32_t offsets[4] = {-1, 1, -layer, layer};
    const uint8_t needed = start->flags & KKH_CELL_INSIDE;
    uint32_t count = 1;
    slicer->queue[0] = (uint32_t)(start - solid->voxels);
    slicer->stamps[slicer->queue[0]] = ++slicer->stamp;
    for (uint32_t at = 0; at < count; at++)
        for (int way = 0; way < 4; way++) {
            const uint32_t next =
                solid->voxel_of[(int32_t)solid->voxels[slicer->queue[at]].cell + offsets[way]];
            if (next == KKH_NONE || slicer->stamps[next] == slicer->stamp ||
                (solid->voxels[next].flags & needed) != needed || !counts(solid, &solid->voxels[next], sign))
                continue;
            slicer->stamps[next] = slicer->stamp;
            slicer->queue[count++] = next;
        }
    return count;
}

kkh_slice kkh_slice_near(kkh_slicer *slicer, kkh_vec3 seed, float reach, float sign)
{
    const kkh_solid *solid = slicer->solid;
    kkh_slice slice = {.centre = seed, .box = {seed, seed}};
    const kkh_voxel *start = find_seed(solid, seed, reach, sign);
    if (!start)
        return slice;
    const uint32_t count = flood_island(slicer, start, sign);
    kkh_vec3 sum = {0};
    float total = 0.0f;
    slice.box = (kkh_box){start->centre, start->centre};
    for (uint32_t at = 0; at < count; at++) {
        const kkh_voxel *voxel = &solid->voxels[slicer->queue[at]];
        const float thick = thickness(solid, voxel, sign) + 0.1f * solid->grid.step;
        sum = kkh_v3_add_scaled(sum, voxel->centre, thick * thick);
        total += thick * thick;
        kkh_box_add(&slice.box, voxel->centre);
        if (fabsf(voxel->centre.x) < 0.5f * solid->grid.step &&
            voxel->flags == (KKH_CELL_INSIDE | KKH_CELL_FLOORED))
            slice.joined += solid->grid.step;
    }
    slice.joined /= slice.box.high.z - slice.box.low.z + solid->grid.step;
    slice.area = (float)count * solid->grid.step * solid->grid.step;
    slice.centre = kkh_v3(sum.x / total, seed.y, sum.z / total);
    return slice;
}

kkh_slice kkh_slice_follow(kkh_slicer *slicer, kkh_vec3 from, float height, float sign)
{
    const int count = 1 + (int)(kkh_min(fabsf(height - from.y), 2.0f) / (2.0f * slicer->solid->grid.step));
    kkh_slice slice = {.centre = from};
    for (int row = 1; row <= count; row++) {
        slice.centre.y = kkh_lerp(from.y, height, (float)row / (float)count);
        slice = kkh_slice_near(slicer, slice.centre, 0.04f, sign);
        if (slice.area == 0.0f) /* stepped off a ledge */
            slice = kkh_slice_near(slicer, slice.centre, 0.12f, sign);
    }
    return slice;
}

float kkh_slice_radius(const kkh_slice *slice)
{
    return sqrtf(slice->area / KKH_PI);
}
