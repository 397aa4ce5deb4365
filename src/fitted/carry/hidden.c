/* The skin to hide is the skin from which no ray gets out. */
#include "fitted/carry/scan.h"

#define DEEPEST 0.025f /* cloth may lie this far inside the skin */
#define FARTHEST 0.12f /* and this far outside */
#define HORIZON 0.6f
#define LIFT 0.001f

/* Across, along, and out from the skin: a ring at 45 degrees from the normal and another at 72. */
static const kkh_vec3 fan[] = {{0.95f, 0.0f, 0.31f},    {-0.95f, 0.0f, 0.31f},   {0.0f, 0.95f, 0.31f},
                               {0.0f, -0.95f, 0.31f},   {0.67f, 0.67f, 0.31f},   {-0.67f, 0.67f, 0.31f},
                               {-0.67f, -0.67f, 0.31f}, {0.67f, -0.67f, 0.31f},  {0.65f, 0.27f, 0.71f},
                               {-0.27f, 0.65f, 0.71f},  {-0.65f, -0.27f, 0.71f}, {0.27f, -0.65f, 0.71f}};

static bool is_hidden(const kkh_body_scan *scan, const kkh_aabb_tree *cloth, uint32_t vertex)
{
    const float metre = scan->metre;
    const kkh_vec3 skin = kkh_v3_at(scan->positions, vertex);
    const kkh_vec3 out =
        kkh_v3_unit(kkh_affine_direction(&scan->facing, kkh_v3_at(scan->body->normals, vertex)));
    const kkh_hit over = kkh_raycast(cloth, kkh_v3_add_scaled(skin, out, -DEEPEST * metre), out,
                                     (DEEPEST + HORIZON) * metre, NULL);
    if (over.item == KKH_NONE || kkh_nearest(cloth, skin, FARTHEST * metre, NULL).item == KKH_NONE)
        return false;
    const float height = over.distance - DEEPEST * metre;
    const bool pokes = height < 2.0f * LIFT * metre;
    const kkh_vec3 start = kkh_v3_add_scaled(skin, out, pokes ? height - 4.0f * LIFT * metre : LIFT * metre);
    const kkh_vec3 across = kkh_v3_perpendicular(out), along = kkh_v3_cross(out, across);
    const kkh_affine frame = {across, along, out, {0.0f, 0.0f, 0.0f}};
    for (size_t at = 0; at < KKH_COUNT_OF(fan); at++) {
        const kkh_vec3 way = kkh_v3_unit(kkh_affine_direction(&frame, fan[at]));
        if (kkh_raycast(cloth, start, way, HORIZON * metre, NULL).item != KKH_NONE)
            continue;
        /* Other skin blocks the view too, but a limb that is far off will move away. */
        if (pokes || kkh_raycast(&scan->tree, start, way, 0.05f * metre, NULL).item == KKH_NONE)
            return false;
    }
    return true;
}

bool *kkh_scan_find_hidden(kkh_arena *arena, const kkh_body_scan *scan, const float *positions,
                           const uint32_t *corners, uint32_t corner_count)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    bool *hidden = KKH_NEW(arena, bool, scan->body->vertex_count);
    bool *tried = KKH_NEW(&scratch, bool, scan->body->vertex_count);
    const kkh_box head = kkh_physique_head(&scan->physique);
    const float brow = kkh_lerp(head.low.y, head.high.y, 0.7f);
    kkh_aabb_tree cloth;
    const bool ready =
        hidden && tried && kkh_aabb_tree_of_triangles(&scratch, positions, corners, corner_count / 3, &cloth);
    for (uint32_t at = 0; ready && at < scan->index_count; at++) {
        const uint32_t vertex = scan->indices[at];
        /* A hole in a face would be seen through the least slit, so only the scalp is ever hidden. */
        const bool is_face =
            scan->on[vertex].roles[0] == KKH_UAL_HEAD && kkh_v3_at(scan->positions, vertex).y < brow;
        if (!tried[vertex] && !is_face)
            hidden[vertex] = is_hidden(scan, &cloth, vertex);
        tried[vertex] = true;
    }
    kkh_arena_release(&scratch);
    return ready ? hidden : NULL;
}
