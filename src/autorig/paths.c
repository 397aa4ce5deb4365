#include "autorig/paths.h"

enum {
    STEP_COST = 10,
    RING = 2048 /* more than the dearest step */
};

bool kkh_paths_create(const kkh_solid *solid, kkh_arena *arena, kkh_paths *paths)
{
    *paths = (kkh_paths){.solid = solid};
    paths->lengths = KKH_NEW(arena, float, solid->count);
    paths->parents = KKH_NEW(arena, uint32_t, solid->count);
    paths->order = KKH_NEW(arena, uint32_t, solid->count);
    paths->costs = KKH_NEW(arena, uint32_t, solid->count);
    /* Each list is a loop through its head, which comes after the voxels. */
    paths->earlier = KKH_NEW(arena, uint32_t, (size_t)solid->count + RING);
    paths->later = KKH_NEW(arena, uint32_t, (size_t)solid->count + RING);
    return !arena->failed;
}

void kkh_paths_clear(kkh_paths *paths)
{
    const uint32_t count = paths->solid->count;
    for (uint32_t voxel = 0; voxel < count; voxel++) {
        paths->lengths[voxel] = -1.0f;
        paths->costs[voxel] = KKH_NONE;
    }
    for (uint32_t head = count; head < count + RING; head++)
        paths->earlier[head] = paths->later[head] = head;
    paths->reached = paths->waiting = 0;
}

static void leave_queue(kkh_paths *paths, uint32_t voxel)
{
    paths->later[paths->earlier[voxel]] = paths->later[voxel];
    paths->earlier[paths->later[voxel]] = paths->earlier[voxel];
    paths->waiting--;
}

static void offer(kkh_paths *paths, uint32_t voxel, uint32_t parent, uint32_t cost, float length)
{
    if (paths->costs[voxel] != KKH_NONE)
        leave_queue(paths, voxel);
    const uint32_t head = paths->solid->count + cost % RING;
    paths->earlier[voxel] = head;
    paths->later[voxel] = paths->later[head];
    paths->earlier[paths->later[head]] = voxel;
    paths->later[head] = voxel;
    paths->waiting++;
    paths->costs[voxel] = cost;
    paths->parents[voxel] = parent;
    paths->lengths[voxel] = length;
}

void kkh_paths_add_source(kkh_paths *paths, uint32_t voxel)
{
    offer(paths, voxel, voxel, 0, 0.0f);
}

void kkh_paths_spread(kkh_paths *paths, uint32_t surface_cost)
{
    const kkh_solid *solid = paths->solid;
    const uint32_t surface_costs[4] = {0, 2 * surface_cost, 1,
                                       surface_cost}; /* by KKH_CELL_SURFACE and KKH_CELL_INSIDE */
    uint32_t step_costs[KKH_NEIGHBOURS];
    for (int which = 0; which < KKH_NEIGHBOURS; which++)
        step_costs[which] = (uint32_t)(STEP_COST * solid->neighbour_distances[which] + 0.5f);
    for (uint32_t cost = 0; paths->waiting;) {
        const uint32_t voxel = paths->later[solid->count + cost % RING];
        if (voxel >= solid->count) {
            cost++;
            continue;
        }
        leave_queue(paths, voxel);
        paths->order[paths->reached++] = voxel;
        for (int which = 0; which < KKH_NEIGHBOURS; which++) {
            const uint32_t next = kkh_solid_neighbour(solid, voxel, which);
            if (next == KKH_NONE || paths->costs[next] <= cost + step_costs[which])
                continue;
            const uint32_t total = cost + step_costs[which] * surface_costs[solid->voxels[next].flags & 3];
            if (total < paths->costs[next])
                offer(paths, next, voxel, total,
                      paths->lengths[voxel] + solid->neighbour_distances[which] * solid->grid.step);
        }
    }
}
