/* The nearest skin is often the wrong limb's: the ribs, for the underside of a wide sleeve. So only the
 * points that leave no doubt take their limb from the skin, and the others take theirs along the cloth. */
#include "fitted/carry/scan.h"
#include "geometry/adjacency.h"

#include <string.h>

#define DOUBT 0.01f /* another limb must be twice as far as the nearest, and this much more */
#define SHORTEST_EDGE 0.005f
#define LONG_EDGE 4.0f /* times the mean. Its two ends may well be on different limbs */

enum {
    SMOOTHING_PASSES = 60,
    SMALLEST_PATCH = 30 /* one part in this many of the sure points on a piece of cloth */
};

typedef struct rival_search {
    const kkh_body_scan *scan;
    kkh_limb_share limb;
} rival_search;

static kkh_limb_share limb_at(const kkh_body_scan *scan, const kkh_hit *hit)
{
    return kkh_limb_share_of(&scan->on[kkh_hit_corner(scan->indices, hit)]);
}

static bool is_rival(void *context, const kkh_hit *hit)
{
    const rival_search *search = context;
    return kkh_limbs_clash(search->limb, limb_at(search->scan, hit));
}

/* Writes every point's nearest limb, and lists those that are sure of it. */
static uint32_t find_sure_points(kkh_arena *scratch, const kkh_body_scan *scan, const kkh_point_mesh *mesh,
                                 kkh_limb_share *limbs, uint32_t *sure)
{
    const kkh_vec3 *normals = kkh_point_mesh_normals(scratch, mesh);
    float *facing = KKH_NEW(scratch, float, mesh->count);
    if (scratch->failed)
        return 0;
    float outward = 0.0f; /* below 0 if the mesh is inside out */
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_vec3 position = kkh_v3_at(mesh->positions, point);
        const kkh_hit hit = kkh_nearest(&scan->tree, position, INFINITY, NULL);
        if (hit.item == KKH_NONE)
            continue;
        rival_search search = {scan, limb_at(scan, &hit)};
        limbs[point] = search.limb;
        const float reach =
            kkh_min(2.0f * hit.distance + DOUBT * scan->metre, hit.distance + 0.1f * scan->metre);
        if (kkh_nearest(&scan->tree, position, reach, &(kkh_hit_filter){is_rival, &search}).item != KKH_NONE)
            continue;
        const kkh_vec3 skin = kkh_v3_at(scan->body->normals, kkh_hit_corner(scan->indices, &hit));
        facing[point] = kkh_v3_dot(normals[point], kkh_affine_direction(&scan->facing, skin));
        outward += facing[point];
    }
    uint32_t count = 0;
    for (uint32_t point = 0; point < mesh->count; point++)
        if ((outward < 0.0f ? -facing[point] : facing[point]) > 0.3f)
            sure[count++] = point;
    return count;
}

static float edge_length(const kkh_point_mesh *mesh, uint32_t a, uint32_t b)
{
    return kkh_v3_distance(kkh_v3_at(mesh->positions, a), kkh_v3_at(mesh->positions, b));
}

/* Where a sleeve lies against the ribs, a few of its points are sure that they are on the trunk. */
static uint32_t drop_small_patches(kkh_arena *scratch, const kkh_point_mesh *mesh,
                                   const kkh_limb_share *limbs, uint32_t *sure, uint32_t count)
{
    uint32_t *patches =
        KKH_NEW(scratch, uint32_t, mesh->count); /* union-find, with KKH_NONE for the unsure */
    uint32_t *patch_sizes = KKH_NEW(scratch, uint32_t, mesh->count);
    uint32_t *island_sizes = KKH_NEW(scratch, uint32_t, mesh->count);
    const uint32_t *islands = kkh_islands(scratch, mesh->corners, mesh->corner_count, mesh->count);
    if (scratch->failed)
        return 0;
    memset(patches, 0xFF, mesh->count * sizeof *patches);
    for (uint32_t at = 0; at < count; at++)
        patches[sure[at]] = sure[at];
    float mean_edge = 0.0f;
    for (uint32_t at = 0; at < mesh->corner_count; at++)
        mean_edge += edge_length(mesh, mesh->corners[at], mesh->corners[kkh_next_corner(at)]) /
                     (float)mesh->corner_count;
    for (uint32_t at = 0; at < mesh->corner_count; at++) {
        const uint32_t a = mesh->corners[at], b = mesh->corners[kkh_next_corner(at)];
        if (patches[a] == KKH_NONE || patches[b] == KKH_NONE || kkh_limbs_clash(limbs[a], limbs[b]) ||
            edge_length(mesh, a, b) > LONG_EDGE * mean_edge)
            continue;
        const uint32_t root = kkh_set_root(patches, b);
        patches[kkh_set_root(patches, a)] = root;
    }
    for (uint32_t at = 0; at < count; at++) {
        patch_sizes[kkh_set_root(patches, sure[at])]++;
        island_sizes[islands[sure[at]]]++;
    }
    uint32_t kept = 0;
    for (uint32_t at = 0; at < count; at++)
        if (SMALLEST_PATCH * patch_sizes[kkh_set_root(patches, sure[at])] >= island_sizes[islands[sure[at]]])
            sure[kept++] = sure[at];
    return kept;
}

static void spread(kkh_arena *scratch, const kkh_body_scan *scan, const kkh_point_mesh *mesh,
                   kkh_limb_share *limbs)
{
    uint32_t *queue = KKH_NEW(scratch, uint32_t, mesh->count);
    bool *reached = KKH_NEW(scratch, bool, mesh->count);
    kkh_groups neighbours;
    if (!kkh_vertex_neighbours(scratch, mesh->corners, mesh->corner_count, mesh->count, &neighbours) ||
        !queue || !reached)
        return;
    uint32_t sure_count = find_sure_points(scratch, scan, mesh, limbs, queue);
    sure_count = drop_small_patches(scratch, mesh, limbs, queue, sure_count);
    for (uint32_t at = 0; at < sure_count; at++)
        reached[queue[at]] = true;
    uint32_t end = sure_count;
    for (uint32_t at = 0; at < end; at++) {
        for (uint32_t edge = neighbours.starts[queue[at]]; edge < neighbours.starts[queue[at] + 1]; edge++) {
            const uint32_t next = neighbours.items[edge];
            if (reached[next])
                continue;
            reached[next] = true;
            limbs[next] = limbs[queue[at]];
            queue[end++] = next;
        }
    }
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (uint32_t at = sure_count; at < end; at++) {
            const uint32_t point = queue[at];
            kkh_limb_share sum = {0.0f, 0.0f};
            float total = 0.0f;
            for (uint32_t edge = neighbours.starts[point]; edge < neighbours.starts[point + 1]; edge++) {
                const uint32_t other = neighbours.items[edge];
                /* Short edges count for more, so that the result follows the cloth and not its mesh. */
                const float weight = 1.0f / (edge_length(mesh, point, other) + SHORTEST_EDGE * scan->metre);
                sum.arm += weight * weight * limbs[other].arm;
                sum.leg += weight * weight * limbs[other].leg;
                total += weight * weight;
            }
            limbs[point] = (kkh_limb_share){sum.arm / total, sum.leg / total};
        }
    }
    /* Smoothing draws the shoulder's blend out over all of a wide sleeve. */
    for (uint32_t at = sure_count; at < end; at++) {
        float *arm = &limbs[queue[at]].arm;
        *arm = kkh_smoothstep(0.2f, 0.7f, *arm) - kkh_smoothstep(0.2f, 0.7f, -*arm);
    }
}

kkh_limb_share *kkh_scan_find_limbs(kkh_arena *arena, const kkh_body_scan *scan, const kkh_point_mesh *mesh)
{
    kkh_limb_share *limbs = KKH_NEW(arena, kkh_limb_share, mesh->count);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    if (limbs)
        spread(&scratch, scan, mesh, limbs);
    const bool failed = scratch.failed;
    kkh_arena_release(&scratch);
    return failed ? NULL : limbs;
}
